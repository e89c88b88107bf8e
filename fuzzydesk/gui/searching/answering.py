"""Works out all that the window shows for a query. It runs on the search thread."""

import re
from dataclasses import dataclass

from fuzzydesk.processes import give_back_memory
from fuzzydesk.query.lexer import Kind, tokenize
from fuzzydesk.query.tree import Word
from fuzzydesk.search.listing import Listing, View
from fuzzydesk.search.results import Hit, Model
from fuzzydesk.search.searcher import Searcher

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
    # The window stays open all day, and gives back what a command would keep for its next query.
    ranking.snapshot.release()
    give_back_memory()
    listing = Listing(ranking, question.view, question.roots)
    selected = (None if question.keep is None else listing.row_of(question.keep)) or 0
    return Answer(
        question,
        query,
        listing,
        selected,
        {number: page(listing, number) for number in {0, selected // PAGE}},
        list(map(ranking.plan.describe, ranking.plan.products)),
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
        joins = number and tokens[number - 1].kind in (Kind.TEXT, Kind.FILTER, Kind.CLOSE)
        if word == "not" or (word == "or" and joins):
            changed = changed[: token.start] + word.upper() + changed[token.end :]
    return changed if changed != query else None
