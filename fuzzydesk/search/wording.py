"""Scores and their causes in plain words, for the terminal and the window alike."""

import time
from collections.abc import Sequence

from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.kinds import Kind, extension, kind_of
from fuzzydesk.printable import counted
from fuzzydesk.search.results import ComponentScore, Hit, Model, TermScore, Via

_COMMON = 0.5  # a weight below this is worth a remark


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
    unit = {Kind.SHEET: "sheet", Kind.SLIDES: "slide"}.get(kind_of(extension(name)), "p.")
    return f"{unit} {page:,}"


def listing(words: Sequence[str], conjunction: str = "and", most: int = 4) -> str:
    words = [*words[: most - 1], f"{len(words) - most + 1} more"] if len(words) > most else words
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def sentence(hit: Hit) -> str:
    """Why the file came up, or why not."""
    best = hit.best_component
    if best is None:
        return "The query contradicts itself, so no file can match it."
    terms = [term for term in best.terms if term.role is not Role.STOP_WORD] or best.terms

    def named(present: bool, negated: bool, filters: bool) -> list[str]:
        return [
            term.term if filters else _quoted(term)
            for term in terms
            if (term.present, term.negated, term.role is Role.FILTER) == (present, negated, filters)
        ]

    if banned := named(True, True, False):
        return f"This file has {listing(banned)}, which the query rules out."
    if failed := named(False, False, True) + [f"NOT {term}" for term in named(True, True, True)]:
        return f"This file does not pass {listing(failed)}."
    clauses = [f"has {listing(found)}"] if (found := named(True, False, False)) else []
    if passed := named(True, False, True) + [f"NOT {term}" for term in named(False, True, True)]:
        clauses.append(f"passes {listing(passed)}")
    if avoided := named(False, True, False):
        clauses.append(f"does not have {listing(avoided, 'or')}")
    so_far = f"This file {listing(clauses)}. It" if clauses else "This file"
    if not (missing := named(False, False, False)):
        return f"This file {listing(clauses)}."
    related = hit.related_through[:3]
    lacks = f"{so_far} lacks {listing(missing)}"
    if not related or not hit.score:
        return f"{lacks}."
    return f"{lacks}, but has the related word{'s' * (len(related) > 1)} {listing(related)}."


def why_unlisted(hit: Hit) -> str:
    if not hit.score:
        return "Its score is 0."
    if hit.related_through or any(term.present for c in hit.components for term in c.terms):
        return "Its link to the query is too weak to be listed."
    return "Nothing in it speaks for the query."


def shown_via(term: TermScore) -> tuple[Via, ...]:
    """Where the file has the word itself, a few related words say enough."""
    return term.via if not term.present else () if term.negated else term.via[:3]


def cause(term: TermScore, model: Model) -> str:
    """Where a membership came from, apart from the related words, which are listed beside it."""
    if term.role is Role.FILTER:
        return "passes" if term.present != term.negated else "does not pass"
    places = [counted(term.count, "time")] * bool(term.count)
    places += ["in the name"] * term.in_name + ["in the title"] * term.in_title
    places += ["near the start"] * (term.in_opening and not term.in_name and not term.in_title)
    text = ", ".join(places) or "not in the file"
    if term.negated:
        return text + ", which rules the file out" * term.present
    if term.role is Role.REQUIRED and not term.present:
        return f"{text}, and required"
    if term.grading and term.grading.weight < _COMMON:
        return f"{text}; a common or incidental word, so it weighs little"
    return text + "; any file with it gets 1" * (model is Model.TEXTBOOK and term.present)


def membership_arithmetic(term: TermScore) -> str:
    """Empty if there is nothing to work out."""
    if not (grading := term.grading):
        return ""
    named = {"word": grading.direct, "related": grading.related, "floor": grading.floor}
    parts = [f"{number(value)} {name}" for name, value in named.items() if value]
    if grading.weight == 1:
        return " ⊕ ".join(parts) if len(parts) > 1 else ""
    return f"({' ⊕ '.join(parts)}) ^ {number(grading.weight)}" if parts else ""


def product_arithmetic(component: ComponentScore) -> str:
    factors = " × ".join(number(term.membership) for term in component.terms)
    return f"{factors} = {number(component.score)}"


def sum_arithmetic(components: Sequence[ComponentScore], score: float, most: int = 8) -> str:
    factors = "".join(f"(1 − {number(part.score)})" for part in components[:most])
    return f"1 − {factors}{'…' * (len(components) > most)} = {number(score)}"


LEGEND = "a ⊕ b is 1 − (1 − a)(1 − b). The floor keeps one missing word from zeroing the rest."


def _quoted(term: TermScore) -> str:
    return "“" + term.term.removeprefix("+").strip('"') + "”"
