"""Results, breakdowns and mistakes, laid out for a terminal."""

import shutil
import sys
import textwrap
from operator import attrgetter

from fuzzydesk.cli import terminal
from fuzzydesk.cli.terminal import Style, styled
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results import wording
from fuzzydesk.results.hits import Hit, Model, Snippet, TermScore
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.wording import number
from fuzzydesk.system.paths import is_within
from fuzzydesk.system.printable import counted, printable

_INDENT = " " * 7
_COMPONENTS = 12
_AROUND_MISTAKE = 40


def print_hits(
    hits: list[Hit], ranking: Ranking, explain: bool, offline: list[str], documents: int
) -> None:
    for hit in hits:
        _print_hit(hit, any(is_within(hit.path, folder) for folder in offline))
        if explain:
            _print_breakdown(hit, ranking.model)
        print()
    if hits and explain and ranking.model is Model.DEFAULT:
        _print_legend()
    sys.stdout.flush()
    terminal.note(_summary(len(hits), ranking, documents))


def print_explanation(hit: Hit, rank: int | None, ranking: Ranking) -> None:
    _print_hit(hit, False)
    _print_breakdown(hit, ranking.model)
    if rank:
        print(f"\nIt is result {rank:,} of {ranking.total:,}.")
    else:
        print(f"\nIt is not a result. {wording.why_unlisted(hit)}")
    if ranking.model is Model.DEFAULT:
        _print_legend()


def print_mistake(query: str, error: QueryError) -> None:
    terminal.complain(f"{error.message} (at position {error.position})")
    before = printable(query[max(0, error.position - _AROUND_MISTAKE) : error.position])
    if query:
        terminal.note(f"  {before}{query[error.position : error.position + _AROUND_MISTAKE]}")
        terminal.note(f"  {' ' * len(before)}{'^' * min(error.length, _AROUND_MISTAKE)}")


def _summary(shown: int, ranking: Ranking, documents: int) -> str:
    if not documents:
        return "Nothing is indexed yet. Add a folder with `fuzzydesk index FOLDER`."
    if not ranking.total:
        return "No results."
    counts = f"{counted(ranking.total, 'result')}, {ranking.exact_count:,} exact."
    if shown < ranking.total:
        return f"{counts} These are the best {shown:,}; --limit shows more."
    return counts


def _print_hit(hit: Hit, offline: bool) -> None:
    remarks = [wording.page_label(hit.name, hit.snippet.page)] if hit.snippet.page else []
    if hit.is_folder:
        remarks.append("folder")
    if offline:
        remarks.append("offline")
    tail = styled(f"  ({', '.join(remarks)})", Style.DIM) if remarks else ""
    print(f"{number(hit.score):<6} {styled(hit.place, Style.BOLD)}{tail}")
    if hit.snippet.text:
        print(_INDENT + _highlighted(hit.snippet))
    if hit.problem:
        print(_INDENT + styled(hit.problem.detail, Style.DIM))
    if note := wording.link_note(hit):
        print(_INDENT + styled(note, Style.DIM))


def _highlighted(snippet: Snippet) -> str:
    styles = {None: None, False: Style.MATCH, True: Style.RELATED}
    return "".join(styled(text, styles[related]) for text, related in snippet.pieces())


def _print_breakdown(hit: Hit, model: Model) -> None:
    print()
    _print_wrapped(wording.sentence(hit), _INDENT)
    components = sorted(hit.components, key=attrgetter("score"), reverse=True)
    for component in components[:_COMPONENTS]:
        print(f"{_INDENT}{number(component.score):<7} {styled(component.text, Style.BOLD)}")
        for term in component.terms:
            _print_term(term, model)
        if len(component.terms) > 1:
            _print_wrapped(wording.product_arithmetic(component), _INDENT + "  ")
    if len(components) > _COMPONENTS:
        print(f"{_INDENT}…and {counted(len(components) - _COMPONENTS, 'weaker component')}")
    if len(components) > 1:
        _print_wrapped(f"score: {wording.sum_arithmetic(components, hit.score)}", _INDENT)


def _print_term(term: TermScore, model: Model) -> None:
    head = f"{number(term.membership):<7} {term.text}"
    print(printable(f"{_INDENT}  {head}: {wording.cause(term, model)}"))
    below = _INDENT + " " * 12
    via, rest = wording.shown_via(term)
    if via:
        words = " ⊕ ".join(f"{it.word} {number(it.strength)}" for it in via)
        _print_wrapped(f"via {words} ⊕ others {number(rest)}" if rest else f"via {words}", below)
    if arithmetic := wording.membership_arithmetic(term):
        print(below + styled(f"= {arithmetic}", Style.DIM))


def _print_legend() -> None:
    _print_wrapped(wording.LEGEND, "", Style.DIM)


def _print_wrapped(text: str, indent: str, style: Style | None = None) -> None:
    width = max(60, shutil.get_terminal_size((100, 24)).columns)
    for line in textwrap.wrap(printable(text), width - len(indent)):
        print(indent + styled(line, style))
