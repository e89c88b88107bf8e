"""Scores and their causes in plain words, for the terminal and the window alike."""

import math
import os
import time
from collections.abc import Sequence

from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.ranking.plan import Role
from fuzzydesk.results.hits import ComponentScore, DocumentInfo, Hit, Model, TermScore, Via
from fuzzydesk.system.paths import short_path, with_member
from fuzzydesk.system.printable import counted

_COMMON = 0.5  # a weight below this is worth a remark
_MINOR = 0.75  # likewise for a missing word, whose membership it visibly lifts


def number(value: float) -> str:
    """Two decimals, or more where those would round to 0 or 1."""
    if 0 < value < 0.0001:
        return f"{value:.1e}"
    if 0 < value < 0.0995:
        return f"{value:.2g}"
    return f"{min(value, 0.999):.3f}" if 0.995 <= value < 1 else f"{value:.2f}"


def local_time(seconds: float, layout: str) -> str:
    try:
        return time.strftime(layout, time.localtime(seconds))
    except (OSError, OverflowError, ValueError):  # as for dates before 1970 on Windows
        return ""


def page_label(name: str, page: int) -> str:
    unit = {FileType.SHEET: "sheet", FileType.SLIDES: "slide"}.get(file_type(extension(name)), "p.")
    return f"{unit} {page:,}"


def whereabouts(document: DocumentInfo, roots: list[str]) -> str:
    """Ends with its own name, unless the heading says that already."""
    path, member = document.path, document.member
    if document.name.startswith(document.heading):
        path, member = (path, member.rpartition("/")[0]) if member else (os.path.dirname(path), "")
    return with_member(short_path(path, roots), member)


def listing(words: Sequence[str], conjunction: str = "and", most: int = 4) -> str:
    words = [*words[: most - 1], f"{len(words) - most + 1} more"] if len(words) > most else words
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def sentence(hit: Hit) -> str:
    """Why the file came up, or why not."""
    verdicts = {
        True: " You marked it as relevant.",
        False: " You marked it as not relevant, so little of its evidence counts.",
    }
    marked = "" if hit.verdict is None else verdicts[hit.verdict]
    return _reason(hit) + marked + (" You opened it for this query before." if hit.opened else "")


def _reason(hit: Hit) -> str:
    best = hit.best_component
    if best is None:
        return "The query contradicts itself, so no file can match it."
    terms = best.telling_terms

    def named(present: bool, negated: bool, filters: bool) -> list[str]:
        return [
            term.term if filters else _quoted(term)
            for term in terms
            if (term.present, term.negated, term.role is Role.FILTER) == (present, negated, filters)
        ]

    it = "This folder" if hit.is_folder else "This file"
    if banned := named(True, True, False):
        return f"{it} has {listing(banned)}, which the query rules out."
    if failed := named(False, False, True) + [f"NOT {term}" for term in named(True, True, True)]:
        return f"{it} does not pass {listing(failed)}."
    clauses = [f"has {listing(found)}"] if (found := named(True, False, False)) else []
    if passed := named(True, False, True) + [f"NOT {term}" for term in named(False, True, True)]:
        clauses.append(f"passes {listing(passed)}")
    if avoided := named(False, True, False):
        clauses.append(f"does not have {listing(avoided, 'or')}")
    so_far = f"{it} {listing(clauses)}. It" if clauses else it
    if not (missing := named(False, False, False)):
        return f"{it} {listing(clauses)}."
    if hit.problem:
        verb = "could be read only in part" if hit.snippet.text else "is known by its name alone"
        return f"{so_far} {verb}, so it may well have {listing(missing)}. {hit.problem.detail}"
    lacks = f"{so_far} lacks {listing(missing)}"
    return f"{lacks}, but {reason}." if hit.score and (reason := _instead(hit)[0]) else f"{lacks}."


def link_note(hit: Hit) -> str:
    """How a file that is no literal match came up; empty if by some of the words alone."""
    if hit.exact:
        return ""
    if hit.verdict:
        return "you marked it as relevant"
    return _instead(hit)[1] or ("you opened it for this query" if hit.opened else "")


def _instead(hit: Hit) -> tuple[str, str]:
    """What stands in for the missing terms: as the end of a sentence, and as a short note."""
    if spelled := hit.standing_in("spelling"):
        return (
            f"has {listing(spelled)}, which may be what you meant",
            f"close in spelling: {', '.join(spelled)}",
        )
    if words := hit.close_words:
        reason = f"a passage with {listing(words)} is close in meaning to this query"
        return reason, f"close in meaning: {', '.join(words)}"
    if words is not None:
        terms = (term for it in hit.components for term in it.terms)
        if hit.weak and any(it.present and it.can_be_linked for it in terms):
            return "", ""  # those words are all that brings it close
        close = "somewhat close" if hit.weak else "close"
        if not hit.snippet.text:
            return (
                f"its name is {close} in meaning to this query",
                f"its name is {close} in meaning",
            )
        return f"a passage is {close} in meaning to this query", f"{close} in meaning"
    if _has(hit, "name"):
        return "that is a piece of its name or folder", "a piece of its name or folder"
    if related := hit.standing_in("related")[:4]:
        noun = "words" if len(related) > 1 else "word"
        return (
            f"has the related {noun} {listing(related[:3])}",
            f"related through {', '.join(related)}",
        )
    if _has(hit, "mark") and hit.verdict is None:
        return "you marked it for a similar query", "you marked it for a similar query"
    if shared := hit.standing_in("context")[:4]:
        return (
            f"shares {listing(shared[:3])} with the best results of this query",
            f"shares with the best results: {', '.join(shared)}",
        )
    return "", ""


def _has(hit: Hit, source: str) -> bool:
    return any(source in term.evidence for it in hit.components for term in it.terms)


def guesses(count: int, leader: str | None = None) -> str:
    """`leader` names one that outscores all strong results."""
    noun = "guess" if count == 1 else "guesses"
    return f"{count:,} {noun}, led by {leader}" if leader else f"{count:,} weaker {noun}"


def no_file_has(missing: Sequence[str]) -> str:
    return f"No file has {listing([f'“{word}”' for word in missing], 'or')}." if missing else ""


def why_unlisted(hit: Hit, is_candidate: bool) -> str:
    if not hit.score:
        return "Its score is 0."
    if link_note(hit) or any(term.present for c in hit.components for term in c.terms):
        if not is_candidate:
            return "It is no literal match, and too many other files come closer."
        return "Its link to the query is too weak to be listed."
    if hit.problem:
        return "Nothing that could be read of it speaks for the query."
    return "Nothing in it speaks for the query."


def unread_note(parts: list[DocumentInfo]) -> str:
    """For a file that holds others, some of which could not be read."""
    if not (parts and (problem := parts[0].problem)):
        return ""
    others = f" and {len(parts) - 1:,} more of its parts" if len(parts) > 1 else ""
    return f" But “{parts[0].name}”{others} could not be read in full. {problem.detail}"


def via_lines(term: TermScore) -> list[tuple[str, list[Via], float]]:
    """Each with its label, the words to name, and on the last one what all other words give."""
    named = 0 if term.present and term.negated else 3 if term.present else len(term.via)
    unnamed = [term.via_rest, *(via.strength for via in term.via[named:])]
    rest = 1 - math.prod(1 - degree for degree in unnamed)
    groups = {
        "via": [via for via in term.via[:named] if via.source != "context"],
        "for this query only, via": [via for via in term.via[:named] if via.source == "context"],
    }
    labels = [label for label, words in groups.items() if words]
    return [(label, groups[label], rest if label == labels[-1] else 0) for label in labels]


def cause(term: TermScore, model: Model, unread: bool) -> str:
    """Where a membership came from, apart from the related words, which are listed beside it."""
    if term.role is Role.FILTER:
        return "passes" if term.is_true else "does not pass"
    places = [counted(term.frequency, "time")] if term.frequency else []
    places += (f"in the {field}" for field in term.fields)
    if term.in_opening and not term.fields:
        places.append("near the start")
    text = ", ".join(places) or ("not in what could be read" if unread else "not in the file")
    if "name" in term.evidence:
        text = "only a piece of its name or folder"
    elif "spelling" in term.evidence:
        text = "in no file, so near spellings stand in"
    if term.negated:
        return f"{text}, which rules the file out" if term.present else text
    if term.role is Role.REQUIRED and not term.present:
        return f"{text}, and required"
    if term.weight < _MINOR and not term.present:
        return f"{text}; it weighs less than the others, so lacking it costs less"
    if term.weight < _COMMON:
        return f"{text}; a common or incidental word, so it weighs little"
    if model is Model.TEXTBOOK and term.present:
        return f"{text}; any file with it gets 1"
    return text


def membership_arithmetic(term: TermScore) -> str:
    """Empty if there is nothing to work out."""
    sources = sorted(term.evidence.items(), key=lambda it: (it[0] != "word", it[0] == "floor"))
    parts = " ⊕ ".join(f"{number(degree)} {source}" for source, degree in sources)
    if not parts or term.evidence.get("word") == 1:
        return ""
    if term.negated:
        return f"1 − ({parts})" if len(sources) > 1 else f"1 − {parts}"
    if term.weight == 1:
        return parts if len(sources) > 1 else ""
    return f"({parts}) ^ {number(term.weight)}"


def product_arithmetic(component: ComponentScore) -> str:
    factors = " × ".join(number(term.membership) for term in component.terms)
    return f"{factors} = {number(component.score)}"


def sum_arithmetic(components: Sequence[ComponentScore], score: float, most: int = 8) -> str:
    factors = "".join(f"(1 − {number(part.score)})" for part in components[:most])
    return f"1 − {factors}{'…' if len(components) > most else ''} = {number(score)}"


_SOURCES = {
    "meaning": "“meaning” is how close its best passage is to this query as a whole.",
    "related": "“related” comes from the thesaurus.",
    "context": "“context” comes from this query’s best files.",
    "mark": "“mark” comes from your marking it.",
    "opened": "“opened” comes from your opening it for this query, until you clear the history.",
    "floor": "The floor keeps one missing word from zeroing the rest.",
}


def legend(hits: Sequence[Hit]) -> str:
    """For the sources of evidence that these have."""
    used = (text for name, text in _SOURCES.items() if any(_has(hit, name) for hit in hits))
    return " ".join(["a ⊕ b is 1 − (1 − a)(1 − b).", *used])


def _quoted(term: TermScore) -> str:
    text = term.term.removeprefix("+").strip('"')
    if term.begun or (text.endswith("*") and text[:-1].isalnum()):
        return f"a word that begins with “{text.removesuffix('*')}”"
    return f"“{text}”"
