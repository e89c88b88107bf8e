"""Reads a query in the light of the index: where its words begin and end, and its language."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import regex

from fuzzydesk.analysis import values
from fuzzydesk.analysis.analyser import stem_ids, unimportant_stems
from fuzzydesk.analysis.tokens import TOKEN, folded_words, is_unspaced
from fuzzydesk.index.patterns import single_word
from fuzzydesk.query import tree
from fuzzydesk.query.parser import join
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.matches import find_matches
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.plan import Plan, Role, Term, make_plan

_Test = Callable[[tree.Phrase], bool]

_MAX_JOINED = 3  # in one AND, as each doubles its components
_LONGEST_RUN = 10  # words
_LONGEST_PART = 60  # characters
_CODE_PART = re.compile(r"\W*(?:\w*\d[\w./-]*|[A-Z]{1,4})[,.\d]*\W*")
_ALPHABETIC = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Thai, Lao, Burmese, Khmer


def plan_for(query: tree.Node, corpus: Corpus, overrides: Overrides, unfinished: str = "") -> Plan:
    """`unfinished` is a word of the query that may be only the beginning of the one meant."""

    def is_known(phrase: tree.Phrase) -> bool:
        (term,) = make_plan(phrase, corpus.analyser).terms
        return bool(overrides.of(term.pattern).fixed) or len(find_matches(corpus, term).docs) > 0

    read = _rewritten(query, is_known)
    plan = make_plan(read, corpus.analyser, _language_of(read, corpus))
    terms = [
        _as_beginning(term, corpus) if term.text == unfinished and number in plan.wanted else term
        for number, term in enumerate(plan.terms)
    ]
    return Plan(terms, plan.components, query)


def _as_beginning(term: Term, corpus: Corpus) -> Term:
    """Longer words count too: for less than the word itself, unless that is a stop word."""
    if not (word := single_word(term.pattern)) or not any(
        not set(it.stems_of(it.starting_with(word.typed)).tolist()) <= set(word.stems)
        for it in corpus.speller.dictionaries()
    ):
        return term
    stop_stems = unimportant_stems(frozenset(corpus.snapshot.languages[:1])).stop
    if term.role is Role.STOP_WORD or np.isin(term.stems, stop_stems).any():  # as `ins` of "in"
        return make_plan(tree.Prefix(term.text), corpus.analyser).terms[0]
    return replace(term, pattern=replace(word, unfinished=True))


def _rewritten(node: tree.Node, is_known: _Test) -> tree.Node:
    """Only wanted, plain words change."""
    match node:
        case tree.Word():
            return join(tree.And, _with_wholes([node], is_known))
        case tree.Or(children):
            return join(tree.Or, (_rewritten(child, is_known) for child in children))
        case tree.And(children):
            return join(tree.And, _with_wholes(list(children), is_known))
    return node


def _segmented(word: tree.Word) -> tree.Node:
    """Text without spaces becomes overlapping n-grams, as in Lucene's CJK analyser."""
    text, size = word.text, 3 if _ALPHABETIC.search(word.text) else 2
    tokens = [] if text.isascii() else list(TOKEN.finditer(text))
    if len(tokens) <= size or not any(is_unspaced(token[0]) for token in tokens):
        return word
    runs: list[list[regex.Match[str]]] = []
    for token in tokens:
        last = runs[-1][-1] if runs else None
        same = last and is_unspaced(last[0]) == is_unspaced(token[0])
        if last and same and (last.end() == token.start() or not is_unspaced(token[0])):
            runs[-1].append(token)
        else:
            runs.append([token])
    grams: list[str] = []
    for run in runs:
        width = min(size, len(run)) if is_unspaced(run[0][0]) else len(run)
        grams += (text[a.start() : b.end()] for a, b in zip(run, run[width - 1 :], strict=False))
    return join(tree.And, map(tree.Word, grams))


def _with_wholes(nodes: list[tree.Node], is_known: _Test) -> Iterator[tree.Node]:
    """The parts of a date, a number or unspaced text also count as one, if that is known."""
    start = joined = 0
    while start < len(nodes):
        texts = _texts(nodes[start : start + _LONGEST_RUN]) if joined < _MAX_JOINED else []
        size = _value_size(texts)
        own = nodes[start : start + (size or 1)]
        parts = [
            _segmented(it) if isinstance(it, tree.Word) else _rewritten(it, is_known) for it in own
        ]
        cut = texts and isinstance(own[0], tree.Word) and parts != own
        whole = tree.Phrase(" ".join(texts[: len(own)]))
        if (size or cut) and is_known(whole):
            yield join(tree.Or, [whole, join(tree.And, parts)])
            joined += 1
        else:
            yield from parts
        start += len(own)


def _texts(nodes: list[tree.Node]) -> list[str]:
    """Of the plain words at the start. A phone number may open with a plus."""
    first, texts = nodes[0], []
    if (
        isinstance(first, tree.Required)
        and isinstance(first.term, tree.Word)
        and first.term.text.isdecimal()
    ):
        texts, nodes = [f"+{first.term.text}"], nodes[1:]
    for node in nodes:
        if not isinstance(node, tree.Word) or len(node.text) > _LONGEST_PART:
            break
        texts.append(node.text)
    return texts


def _value_size(texts: list[str]) -> int:
    """How many of the first words make a date, an amount or a code; 0 if no two do."""
    if not any(map(str.isdecimal, "".join(texts[:2]))):
        return 0
    for size in (5, 4, 3):
        if (
            len(texts) >= size
            and values.dates(" ".join(texts[:size]))
            and folded_words(texts[0])[0] not in values.DATE_FILLERS
        ):
            return size
    size = next((n for n, text in enumerate(texts) if not _CODE_PART.fullmatch(text)), len(texts))
    return size if size > 1 and sum(map(str.isdecimal, "".join(texts[:size]))) >= 4 else 0


def _language_of(query: tree.Node, corpus: Corpus) -> str:
    """That whose documents have the most of its words. Of equals, the commonest."""
    languages = corpus.snapshot.languages
    if len(languages) == 1:
        return languages[0]
    words = [word for text in _plain_words(query) for word in folded_words(text)]
    ids = np.concatenate([stem_ids(words, language) for language in languages])
    known = corpus.snapshot.doc_freqs(ids).reshape(len(languages), len(words)) > 0
    return languages[int(known.sum(axis=1).argmax())]


def _plain_words(node: tree.Node) -> Iterator[str]:
    if isinstance(node, tree.Word):
        yield node.text
    elif isinstance(node, tree.And | tree.Or):
        for child in node.children:
            yield from _plain_words(child)
