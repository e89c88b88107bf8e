"""Search as you type: all that a front shows for a query that may be unfinished."""

import re
from dataclasses import dataclass

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.query.lexer import TokenType, tokenize
from fuzzydesk.query.tree import Word
from fuzzydesk.results.hits import Hit, Model
from fuzzydesk.results.listing import Listing, View
from fuzzydesk.system import memory

PAGE = 16
_LAST_WORD = re.compile(r"[^\W\d_]{2,}$")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    model: Model
    view: View
    roots: list[str]
    keep: int | None  # the entry id of the document that should stay selected


@dataclass(frozen=True, slots=True)
class Answer:
    question: Question
    query: str  # as it was searched
    listing: Listing
    selected: int  # a row
    pages: dict[int, list[Hit]]
    components: list[str]
    suggestion: str | None
    with_operators: str | None  # if the query has a lower-case `or` or `not`


def answer(searcher: Searcher, question: Question) -> Answer:
    query = question.text.strip()
    # A word that is still being typed stands for all that begin so.
    start = last_word(question.text)
    vocabulary = searcher.vocabulary()
    if start and not vocabulary.knows(start) and vocabulary.completions(start, 1):
        query += "*"
    ranking = searcher.search(query, question.model)
    ranking.snapshot.release()
    memory.trim()
    listing = Listing(ranking, question.view, question.roots)
    selected = (None if question.keep is None else listing.row_of(question.keep)) or 0
    return Answer(
        question,
        query,
        listing,
        selected,
        {number: page(listing, number) for number in {0, selected // PAGE}},
        ranking.components,
        searcher.suggestion(query, ranking),
        _with_operators(query),
    )


def page(listing: Listing, number: int) -> list[Hit]:
    return listing.ranking.hits(listing.docs[number * PAGE : (number + 1) * PAGE])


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
