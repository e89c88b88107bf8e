"""The packed codec, which lets Whoosh commit, delete from and search our array segments.

Whoosh's table of contents is a pickle that names the classes here: moving or renaming them
needs a new `storage.FORMAT`.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import fields
from whoosh.codec import base
from whoosh.codec.whoosh3 import W3Codec, W3Segment
from whoosh.matching import ListMatcher
from whoosh.reading import TermInfo

from fuzzydesk.fuzzy.arrays import Ints
from fuzzydesk.index.analysis import stem_ids
from fuzzydesk.index.field import Field
from fuzzydesk.index.segment import FIELDS, Segment
from fuzzydesk.index.tokens import fold

SEGMENT_SUFFIX = ".arrays"
# Each field is there twice for Whoosh: by stem, and with this suffix by folded word.
WORDS = "_words"


def schema() -> fields.Schema:
    searchable = {name + suffix: fields.TEXT() for name in FIELDS for suffix in ("", WORDS)}
    return fields.Schema(path=fields.STORED(), **searchable)


class PackedSegment(W3Segment):
    """A segment's line in the table of contents."""

    weights_file = ""

    def should_assemble(self) -> bool:
        return False  # it is one file already

    def file(self, folder: Path) -> Path:
        return folder / self.make_filename(SEGMENT_SUFFIX)


class PackedCodec(W3Codec):
    def new_segment(self, storage: Any, indexname: str) -> PackedSegment:
        # Whoosh's own names come from `random`, and repeat after anyone seeds it.
        return PackedSegment(self, indexname, segid=np.random.default_rng().bytes(8).hex())

    def field_writer(self, storage: Any, segment: PackedSegment) -> "_WholeSegmentsOnly":
        return _WholeSegmentsOnly()

    per_document_writer = field_writer

    def terms_reader(self, storage: Any, segment: PackedSegment) -> "_TermsReader":
        return _TermsReader(Segment(segment.file(Path(storage.folder))))

    def per_document_reader(self, storage: Any, segment: PackedSegment) -> "_DocumentReader":
        return _DocumentReader(Segment(segment.file(Path(storage.folder))), segment)


class _WholeSegmentsOnly:
    """Segments are inverted by NumPy and handed to the commit whole, never posting by posting."""

    is_closed = True


class _TermsReader(base.TermsReader):
    def __init__(self, segment: Segment) -> None:
        self._segment = segment

    def indexed_field_names(self) -> list[str]:
        return sorted(name + suffix for name in FIELDS for suffix in ("", WORDS))

    def _field(self, name: str) -> Field:
        return self._segment.fields[name.removesuffix(WORDS)]

    def _words(self, name: str, term: bytes) -> Ints:
        field, text = self._field(name), term.decode()
        if not name.endswith(WORDS):
            return field.forms(int(stem_ids([text])[0]))
        words = field.starting_with(text)
        return words[[fold(field.spellings[word]) == text for word in words.tolist()]]

    def _postings(self, name: str, term: bytes) -> dict[int, list[int]]:
        field = self._field(name)
        positions = field.positions(self._words(name, term))
        if not len(positions):
            raise KeyError((name, term))
        docs = field.docs_at(positions)
        postings: dict[int, list[int]] = {}
        for doc, at in zip(docs.tolist(), (positions - field.starts[docs]).tolist(), strict=True):
            postings.setdefault(doc, []).append(at)
        return postings

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return len(self._words(*term)) > 0

    def terms(self) -> Iterator[tuple[str, bytes]]:
        for name in self.indexed_field_names():
            field = self._field(name)
            words = name.endswith(WORDS)
            texts = map(fold, field.spellings.to_list()) if words else field.stem_texts.to_list()
            yield from ((name, term) for term in sorted({text.encode() for text in texts}))

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[str, bytes]]:
        return (term for term in self.terms() if term >= (fieldname, prefix))

    def items(self) -> Iterator[tuple[tuple[str, bytes], TermInfo]]:
        return self.items_from("", b"")

    def items_from(self, name: str, prefix: bytes) -> Iterator[tuple[tuple[str, bytes], TermInfo]]:
        return ((term, self.term_info(*term)) for term in self.terms_from(name, prefix))

    def term_info(self, fieldname: str, text: bytes) -> TermInfo:
        info, lengths = TermInfo(), np.diff(self._field(fieldname).starts)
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


class _DocumentReader(base.PerDocumentReader):
    def __init__(self, segment: Segment, listed: PackedSegment) -> None:
        self._segment = segment
        self.doc_count, self.doc_count_all = listed.doc_count, listed.doc_count_all
        self.has_deletions, self.deleted_docs = listed.has_deletions, listed.deleted_docs
        self.is_deleted = listed.is_deleted

    def _lengths(self, fieldname: str) -> Ints:
        return np.diff(self._segment.fields[fieldname.removesuffix(WORDS)].starts)

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int:
        return int(self._lengths(fieldname)[docnum])

    def field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).sum())

    def min_field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).min())

    def max_field_length(self, fieldname: str) -> int:
        return int(self._lengths(fieldname).max())

    def stored_fields(self, docnum: int) -> dict[str, str]:
        return {"path": self._segment.paths[docnum]}
