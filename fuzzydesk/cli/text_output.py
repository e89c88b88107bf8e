"""Results, breakdowns and mistakes, laid out for a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterator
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


def print_results(
    ranking: Ranking, limit: int | None, weak: bool, guesses: int, explain: bool, offline: list[str]
) -> None:
    """Without `weak`, so many `guesses` are shown if there is nothing else."""
    only_guesses, weak_too = not ranking.strong_count, weak
    if only_guesses and ranking.snapshot.count:
        headline = "Nothing matches well." if ranking.total else "No results."
        offer = "The closest guesses:" if ranking.total and guesses else ""
        terminal.note(
            " ".join(filter(None, (headline, wording.no_file_has(ranking.missing), offer)))
        )
    if only_guesses and not weak:
        limit, weak_too = min(limit or guesses, guesses), guesses > 0
    hits = ranking.best(limit, weak_too)
    for hit in hits:
        _print_hit(hit, any(is_within(hit.path, folder) for folder in offline))
        if explain:
            _print_breakdown(hit, ranking.model)
        print()
    if hits and explain and ranking.model is Model.DEFAULT:
        _print_legend(hits)
    sys.stdout.flush()
    for line in _summary(len(hits), ranking, weak):
        terminal.note(line)


def print_explanation(hit: Hit, standing: str, model: Model) -> None:
    _print_hit(hit, False)
    _print_breakdown(hit, model)
    print("\n" + printable(f"It {standing}"))
    if model is Model.DEFAULT:
        _print_legend([hit])


def print_mistake(query: str, error: QueryError) -> None:
    terminal.complain(f"{error.message} (at position {error.position})")
    before = printable(query[max(0, error.position - _AROUND_MISTAKE) : error.position])
    if query:
        terminal.note(f"  {before}{query[error.position : error.position + _AROUND_MISTAKE]}")
        terminal.note(f"  {' ' * len(before)}{'^' * min(error.length, _AROUND_MISTAKE)}")


def _summary(shown: int, ranking: Ranking, weak: bool) -> Iterator[str]:
    strong, guesses = ranking.strong_count, ranking.total - ranking.strong_count
    counts = f"{counted(strong, 'result')}, {ranking.exact_count:,} exact"
    more = shown < (ranking.total if weak else strong)
    best = f" These are the best {shown:,}; --limit shows more." if more else ""
    if not ranking.snapshot.count:
        yield "Nothing is indexed yet. Add a folder with `fuzzydesk index FOLDER`."
    elif weak and guesses:
        yield f"{counts}, and {wording.guesses(guesses)}.{best}"
    elif strong:
        yield f"{counts}.{best}"
    if strong and ranking.missing:
        yield wording.no_file_has(ranking.missing)
    if not weak and (folded := guesses if strong else guesses - shown):
        yield f"--weak also lists {wording.guesses(folded, ranking.leading_guess())}."


def _print_hit(hit: Hit, offline: bool) -> None:
    remarks = [wording.page_label(hit.name, hit.snippet.page)] if hit.snippet.page else []
    if hit.weak:
        remarks.append("guess")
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
            _print_term(term, model, bool(hit.problem))
        if len(component.terms) > 1:
            _print_wrapped(wording.product_arithmetic(component), _INDENT + "  ")
    if len(components) > _COMPONENTS:
        print(f"{_INDENT}…and {counted(len(components) - _COMPONENTS, 'weaker component')}")
    if len(components) > 1:
        _print_wrapped(f"score: {wording.sum_arithmetic(components, hit.score)}", _INDENT)


def _print_term(term: TermScore, model: Model, unread: bool) -> None:
    head = f"{number(term.membership):<7} {term.text}"
    print(printable(f"{_INDENT}  {head}: {wording.cause(term, model, unread)}"))
    below = _INDENT + " " * 12
    for label, via, rest in wording.via_lines(term):
        words = " ⊕ ".join(f"{it.word} {number(it.strength)}" for it in via)
        _print_wrapped(f"{label} {words}" + (f" ⊕ others {number(rest)}" if rest else ""), below)
    if arithmetic := wording.membership_arithmetic(term):
        print(below + styled(f"= {arithmetic}", Style.DIM))


def _print_legend(hits: list[Hit]) -> None:
    _print_wrapped(wording.legend(hits), "", Style.DIM)


def _print_wrapped(text: str, indent: str, style: Style | None = None) -> None:
    width = max(60, shutil.get_terminal_size((100, 24)).columns)
    for line in textwrap.wrap(printable(text), width - len(indent)):
        print(indent + styled(line, style))
