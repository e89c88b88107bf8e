"""Our schema, analyser and segments as Whoosh sees them, so that its own searcher works:

    index = whoosh.index.open_dir(folder)
    index.searcher().search(QueryParser("text", index.schema).parse("mortgages"))

Each field is there twice: by stem, and with the suffix `_words` by folded word, for wildcards.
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

from fuzzydesk.analysis.analyser import Analyser, stem_ids
from fuzzydesk.analysis.tokens import TOKEN, fold, spelling
from fuzzydesk.arrays import NO_INTS, Ints
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.segment import Segment
from fuzzydesk.schema import FIELDS, SHORT_FIELDS

WORDS = "_words"
_FIELDS = {field.name + suffix: field for field in FIELDS for suffix in ("", WORDS)}
_POSITION_GAP = 100_000  # between two values in `TEXT`; more than any query's slop

Term = tuple[str, bytes]  # a field's name, and a stem or word


def whoosh_schema(language: str) -> fields.Schema:
    searchable = {}
    for name in _FIELDS:
        searchable[name] = fields.TEXT(WhooshAnalyser(language, not name.endswith(WORDS)))
        searchable[name].multitoken_query = "phrase"  # as for `e-mail`, and for Chinese
    return fields.Schema(path=fields.STORED(), member=fields.STORED(), **searchable)


class WhooshAnalyser(analysis.Analyzer):
    """It is pickled into the table of contents, so it holds nothing but its settings."""

    def __init__(self, language: str, stemming: bool) -> None:
        self.language, self.stemming = language, stemming

    def __call__(
        self, value: str, tokenize: bool = True, **options: Any
    ) -> Iterator[analysis.Token]:
        spans = [it.span() for it in TOKEN.finditer(value)] if tokenize else [(0, len(value))]
        terms = [fold(spelling(value[start:stop])) for start, stop in spans]
        if self.stemming:
            terms = Analyser(self.language).stems(terms)
        for position, (term, (start, stop)) in enumerate(zip(terms, spans, strict=True)):
            yield analysis.Token(text=term, pos=position, startchar=start, endchar=stop, **options)


class TermsReader(base.TermsReader):
    def __init__(self, segment: Segment) -> None:
        self._segment = segment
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
        if not name.endswith(WORDS):
            return field.forms(int(stem_ids([text])[0]))
        words = field.starting_with(text)
        return words[[fold(field.spellings[word]) == text for word in words.tolist()]]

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
        words = name.endswith(WORDS)
        texts = map(fold, field.spellings.to_list()) if words else field.stem_texts.to_list()
        return sorted({text.encode() for text in texts})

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
