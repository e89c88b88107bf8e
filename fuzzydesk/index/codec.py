"""The codec that lets Whoosh commit our array segments, and delete from them.

Released tables of contents are pickles that name the two classes here, so they must not move.
"""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from whoosh.codec.whoosh3 import W3Codec, W3Segment

from fuzzydesk.arrays import Bools
from fuzzydesk.index.arrayfile import read_arrays
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.whoosh_adapter import DocumentReader, TermsReader

_OPEN: WeakValueDictionary[Path, Segment] = WeakValueDictionary()  # Whoosh opens each twice


class PackedSegment(W3Segment):
    """A segment's line in the table of contents."""

    sidecars: Mapping[str, str] = MappingProxyType({})  # the file of each

    def should_assemble(self) -> bool:
        return False  # into one of Whoosh's compound files

    @property
    def stored_file(self) -> str:
        return self.make_filename(".arrays")

    @property
    def inverted_file(self) -> str:
        return f"inverted_{self.segid}.arrays"

    @property
    def files(self) -> list[str]:
        return [self.stored_file, self.inverted_file, *self.sidecars.values()]

    def open(self, folder: Path) -> Segment:
        stored, inverted = files = folder / self.stored_file, folder / self.inverted_file
        return Segment(self.segment_id(), read_arrays(stored), read_arrays(inverted), files)

    def live(self) -> Bools:
        live = np.ones(self.doc_count_all(), bool)
        live[list(self.deleted_docs())] = False
        return live


class PackedCodec(W3Codec):
    def new_segment(self, storage: Any, indexname: str) -> PackedSegment:
        # Whoosh's own names come from `random`, and repeat after anyone seeds it.
        return PackedSegment(self, indexname, segid=np.random.default_rng().bytes(8).hex())

    def field_writer(self, storage: Any, segment: PackedSegment) -> "_WholeSegmentsOnly":
        return _WholeSegmentsOnly()

    per_document_writer = field_writer

    def terms_reader(self, storage: Any, segment: PackedSegment) -> TermsReader:
        return TermsReader(_shared(Path(storage.folder), segment))

    def per_document_reader(self, storage: Any, segment: PackedSegment) -> DocumentReader:
        return DocumentReader(_shared(Path(storage.folder), segment), segment)


class _WholeSegmentsOnly:
    """Segments are inverted by NumPy and handed to the commit whole, never posting by posting."""

    is_closed = True


def _shared(folder: Path, listed: PackedSegment) -> Segment:
    key = folder / listed.stored_file
    segment = _OPEN[key] = _OPEN.get(key) or listed.open(folder)
    return segment
