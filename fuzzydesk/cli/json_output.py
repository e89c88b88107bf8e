"""Results as JSON. Scripts depend on these names."""

from fuzzydesk.results.hits import Hit, TermScore
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.schema import NAME, TITLE
from fuzzydesk.system.paths import is_within

Json = dict[str, object]


def answer(
    query: str, ranking: Ranking, hits: list[Hit], elapsed_ms: float, offline: list[str]
) -> Json:
    return {
        "query": query,
        "elapsed_ms": elapsed_ms,
        "total": ranking.total,
        "strong": ranking.strong_count,
        "missing": ranking.missing,
        "hits": [hit(found, offline) for found in hits],
    }


def hit(found: Hit, offline: list[str]) -> Json:
    return {
        "path": found.path,
        "member": found.member or None,
        "folder": found.is_folder,
        "score": found.score,
        "exact": found.exact,
        "weak": found.weak,
        "marked": found.verdict,
        "opened": found.opened,
        "close_in_meaning": found.close_words,
        "page": found.snippet.page,
        "snippet": found.snippet.text,
        "highlights": [
            {"start": mark.start, "end": mark.stop, "related": mark.related}
            for mark in found.snippet.highlights
        ],
        "title": found.title or None,
        "author": found.author or None,
        "size": found.size,
        "modified": found.modified,
        "online": not any(is_within(found.path, folder) for folder in offline),
        "problem": found.problem and found.problem.reason,
        "components": [
            {"score": component.score, "terms": list(map(_term, component.terms))}
            for component in found.components
        ],
    }


def _term(term: TermScore) -> Json:
    found = {
        "term": term.term,
        "negated": term.negated,
        "membership": term.membership,
        "count": term.frequency,
        "in_name": NAME.name in term.fields,
        "in_title": TITLE.name in term.fields,
        "fields": term.fields,
        "via": [
            {"word": via.word, "strength": via.strength, "source": via.source} for via in term.via
        ],
        "via_rest": term.via_rest,
        "evidence": [{"source": name, "degree": it} for name, it in term.evidence.items()],
    }
    return found if term.negated else found | {"weight": term.weight}
