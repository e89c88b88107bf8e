"""Our schema, analyser and segments as Whoosh sees them, so that its own searcher works:

    index = whoosh.index.open_dir(folder)
    index.searcher().search(QueryParser("text", index.schema).parse("mortgages"))

Whoosh's terms are folded words, as a word's stem depends on each document's language. A term finds
all forms of its stems, or in the field's twin with the suffix `_words` only that very word.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
from whoosh import analysis, fields
from whoosh.codec import base
from whoosh.matching import ListMatcher
from whoosh.reading import TermInfo

from fuzzydesk.analysis.analyser import LANGUAGES, stem_ids
from fuzzydesk.analysis.tokens import TOKEN, fold, spelling
from fuzzydesk.arrays import NO_INTS, Ints
from fuzzydesk.index.lookup import words_of
from fuzzydesk.index.patterns import Word
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.segment import Segment
from fuzzydesk.schema import FIELDS, SHORT_FIELDS

WORDS = "_words"
_FIELDS = {field.name + suffix: field for field in FIELDS for suffix in ("", WORDS)}
_POSITION_GAP = 100_000  # between two values in `TEXT`; more than any query's slop

Term = tuple[str, bytes]  # a field's name, and a folded word


def whoosh_schema() -> fields.Schema:
    searchable = {}
    for name in _FIELDS:
        searchable[name] = fields.TEXT(WhooshAnalyser())
        searchable[name].multitoken_query = "phrase"  # as for `e-mail`, and for Chinese
    return fields.Schema(path=fields.STORED(), member=fields.STORED(), **searchable)


class WhooshAnalyser(analysis.Analyzer):
    def __call__(
        self, value: str, tokenize: bool = True, **options: Any
    ) -> Iterator[analysis.Token]:
        spans = [it.span() for it in TOKEN.finditer(value)] if tokenize else [(0, len(value))]
        terms = [fold(spelling(value[start:stop])) for start, stop in spans]
        for position, (term, (start, stop)) in enumerate(zip(terms, spans, strict=True)):
            yield analysis.Token(text=term, pos=position, startchar=start, endchar=stop, **options)


class TermsReader(base.TermsReader):
    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self._languages = np.unique(segment.text.languages).tolist()
        self._lexicon = cache(self._sorted_terms)
        self._postings = lru_cache(8)(self._read_postings)  # Whoosh asks several times for each

    def indexed_field_names(self) -> list[str]:
        return sorted(name for name, field in _FIELDS.items() if self._segment.field(field))

    def _field(self, name: str) -> InvertedField | None:
        return self._segment.field(_FIELDS[name]) if name in _FIELDS else None

    def _words(self, name: str, term: bytes) -> Ints:
        field, text = self._field(name), term.decode()
        if not field:
            return NO_INTS
        stems = {int(stem_ids([text], LANGUAGES[it])[0]) for it in self._languages}
        only = frozenset([text] if name.endswith(WORDS) else [])
        return words_of(field.dictionary, Word(tuple(stems), only))

    def _read_postings(self, name: str, term: bytes) -> dict[int, list[int]]:
        """Each document's positions."""
        field, words = self._field(name), self._words(name, term)
        if not field or not len(words):
            raise KeyError((name, term))
        positions = field.positions(words)
        docs = field.docs_at(positions)
        starts = field.starts[docs]
        gaps = field.gaps.searchsorted(positions, "right") - field.gaps.searchsorted(
            starts, "right"
        )
        own = positions - starts + _POSITION_GAP * gaps
        postings: dict[int, list[int]] = {}
        for doc, position in zip(docs.tolist(), own.tolist(), strict=True):
            postings.setdefault(doc, []).append(position)
        return postings

    def _sorted_terms(self, name: str) -> list[bytes]:
        field = self._field(name)
        assert field
        return sorted({text.encode() for text in field.dictionary.folded.to_list()})

    def __contains__(self, term: Term) -> bool:
        return len(self._words(*term)) > 0

    def terms(self) -> Iterator[Term]:
        return self.terms_from("", b"")

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[Term]:
        for name in self.indexed_field_names():
            if name >= fieldname:
                terms = self._lexicon(name)
                start = bisect_left(terms, prefix) if name == fieldname else 0
                yield from ((name, term) for term in terms[start:])

    def items(self) -> Iterator[tuple[Term, TermInfo]]:
        return self.items_from("", b"")

    def items_from(self, name: str, prefix: bytes) -> Iterator[tuple[Term, TermInfo]]:
        return ((term, self.term_info(*term)) for term in self.terms_from(name, prefix))

    def term_info(self, fieldname: str, text: bytes) -> TermInfo:
        info, lengths = TermInfo(), _lengths(self._segment, fieldname)
        for doc, positions in self._postings(fieldname, text).items():
            info.add_posting(doc, len(positions), int(lengths[doc]))
        return info

    def matcher(self, fieldname: str, text: bytes, format_: Any, scorer: Any = None) -> ListMatcher:
        postings = self._postings(fieldname, text)
        return ListMatcher(
            list(postings),
            [len(positions) for positions in postings.values()],
            [format_.encode(positions) for positions in postings.values()],
            format_,
            scorer=scorer,
            term=(fieldname, text),
            terminfo=self.term_info(fieldname, text),
        )


class DocumentReader(base.PerDocumentReader):
    def __init__(self, segment: Segment, listed: base.Segment) -> None:
        self._segment = segment
        self._lengths = cache(lambda name: _lengths(segment, name))
        self.doc_count, self.doc_count_all = listed.doc_count, listed.doc_count_all
        self.has_deletions, self.deleted_docs = listed.has_deletions, listed.deleted_docs
        self.is_deleted = listed.is_deleted

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int:
        return int(self._lengths(fieldname)[docnum])

    def field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).sum())

    def min_field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).min())

    def max_field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).max())

    def stored_fields(self, docnum: int) -> dict[str, str]:
        entry = self._segment.stored.entry(docnum)
        values = {field.name: value for field in SHORT_FIELDS if (value := entry.value(field))}
        return {"path": entry.path, "member": entry.member, **values}


def _lengths(segment: Segment, name: str) -> Ints:
    field = segment.field(_FIELDS[name]) if name in _FIELDS else None
    return np.diff(field.starts) if field else np.zeros(segment.size, np.uint8)
