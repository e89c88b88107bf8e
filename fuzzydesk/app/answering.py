"""Search as you type: all that a front shows for a query that may be unfinished."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.filetypes import TYPE_NAMES
from fuzzydesk.query.lexer import PREFIXES, TokenType, tokenize, unknown_prefix
from fuzzydesk.query.tree import QueryError, Word
from fuzzydesk.results.hits import Hit, Model
from fuzzydesk.results.listing import Listing, View
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.suggestions import completions, is_fragment, is_known
from fuzzydesk.schema import BY_PREFIX, TAGS
from fuzzydesk.userdata.searches import Opening

PAGE = 8
_WITH_COPIES = 30  # documents for each row of a glance, as identical ones share it
_LAST_FILTER = re.compile(rf"(?<![^\s(+-])(?:({'|'.join(PREFIXES)}):|#)([^\W_]*)$", re.IGNORECASE)
_VALUES = {
    "type": [names.split()[0] for names in TYPE_NAMES.values()],
    "date": ["today", "yesterday", "7d", "2w", "3m", "1y"],
}
_LETTERS = re.compile(r"[^\W\d_]+")
_LAST_WORD = re.compile(r"[^\W\d_]{2,}$")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    model: Model
    view: View
    roots: list[str]
    keep: int | None  # the entry id of the document that should stay selected
    openings: Sequence[Opening] | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    question: Question
    query: str  # as it was searched
    listing: Listing
    selected: int  # a row
    pages: dict[int, list[Hit]]
    components: list[str]
    missing: list[str]  # words that no file has
    leading_guess: str | None
    suggestion: str | None
    with_operators: str | None  # if the query has a lower-case `or` or `not`
    hint: str | None


@dataclass(frozen=True, slots=True)
class Glance:
    """The best few results; or if none is strong, the closest guesses."""

    text: str
    query: str
    hits: list[Hit]
    strong: int
    missing: list[str]


def search_as_typed(
    searcher: Searcher,
    text: str,
    model: Model = Model.DEFAULT,
    openings: Sequence[Opening] | None = None,
) -> tuple[str, Ranking]:
    """The last word may be a beginning, until a space ends it. Also returns the query searched."""
    query, start = text.strip(), last_word(text)
    last = list(tokenize(text))[-1].value if start else None  # all of `R-int`, and not just `int`
    if isinstance(last, Word) and is_fragment(searcher.corpus(), last.text):
        query += "*"
    ranking = searcher.search(query, model, with_folders=True, unfinished=start, openings=openings)
    return query, ranking


def answer(searcher: Searcher, question: Question) -> Answer:
    query, ranking = search_as_typed(searcher, question.text, question.model, question.openings)
    listing = Listing(ranking, question.view, question.roots)
    selected = (None if question.keep is None else listing.row_of(question.keep)) or 0
    return Answer(
        question,
        query,
        listing,
        selected,
        {number: page(listing, number) for number in {0, selected // PAGE}},
        ranking.components,
        ranking.missing,
        None if question.view.chosen else ranking.leading_guess(),
        searcher.suggestion(query, ranking),
        _with_operators(query),
        unknown_prefix(query),
    )


def glance(searcher: Searcher, text: str, limit: int) -> Glance:
    query, ranking = search_as_typed(searcher, text)
    best = ranking.order(_WITH_COPIES * limit, weak=not ranking.strong_count)
    hits = ranking.hits(Listing(ranking, View(), [], best).docs[:limit])
    return Glance(text, query, hits, ranking.strong_count, ranking.missing)


def page(listing: Listing, number: int) -> list[Hit]:
    return listing.ranking.hits(listing.docs[number * PAGE : (number + 1) * PAGE])


def completed(searcher: Searcher, text: str) -> list[str]:
    """Longer queries that start so: with a whole word, a filter's name, or one of its values."""
    if filtered := _LAST_FILTER.search(text[-100:]):
        prefix, start = (filtered[1] or TAGS.prefix).lower(), filtered[2]
        if prefix in BY_PREFIX:
            words = completions(searcher.corpus(), start, BY_PREFIX[prefix])
        else:
            words = [
                it
                for it in _VALUES.get(prefix, ())
                if it.startswith(start.lower()) and it != start.lower()
            ]
    else:
        try:
            start = last_word(text)
        except QueryError:
            return []
        words = completions(searcher.corpus(), start) if start else []
        if len(start) > 2 and not text[: -len(start)][-1:].strip(" (-"):
            words += (f"{it}:" for it in PREFIXES if it.startswith(start))
    before = text[: len(text) - len(start)]
    return [
        text + word[len(start) :] if word.startswith(start.lower()) else before + word
        for word in words
    ]


def completed_by(text: str, hit: Hit) -> list[str]:
    """The text with its last word finished as the best result has it, if that can."""
    start = last_word(text).lower()
    marked = (piece for piece, related in hit.snippet.pieces() if related is False)
    words = _LETTERS.findall(" ".join([*marked, hit.heading, hit.name]).lower())
    longer = (it for it in words if start and it.startswith(start) and it != start)
    return [text + it[len(start) :] for it in islice(longer, 1)]


def ghost(searcher: Searcher, text: str, longer: list[str]) -> str:
    """What to show in grey after the text, from the first of the `longer` queries that fits.

    A word that is known already gets no ending, as it is most likely finished.
    """
    try:
        word = "" if _LAST_FILTER.search(text[-100:]) else last_word(text)
    except QueryError:
        word = ""
    finished = bool(word) and is_known(searcher.corpus(), word)
    rests = (it[len(text) :] for it in longer if text and it.startswith(text))
    return next((it for it in rests if not finished or it.startswith(" ")), "")


def last_word(text: str) -> str:
    """The plain word that a valid query ends with, if any."""
    tokens = list(tokenize(text))
    plain = tokens and isinstance(tokens[-1].value, Word)
    return found[0] if plain and (found := _LAST_WORD.search(text[-100:])) else ""


def _with_operators(query: str) -> str | None:
    tokens, changed = list(tokenize(query)), query
    for number, token in enumerate(tokens[:-1]):
        word = query[token.start : token.end]
        joins = number and tokens[number - 1].kind in (
            TokenType.TEXT,
            TokenType.FILTER,
            TokenType.CLOSE,
        )
        if word == "not" or (word == "or" and joins):
            changed = changed[: token.start] + word.upper() + changed[token.end :]
    return changed if changed != query else None
