"""An immutable view of the whole index, with documents numbered through all its segments."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from operator import attrgetter

import numpy as np

from fuzzydesk.analysis.analyser import LANGUAGES
from fuzzydesk.arrays import (
    NO_INTS,
    Bools,
    Floats,
    Ints,
    Sparse,
    among,
    concatenate,
    locate,
    ranges,
)
from fuzzydesk.filetypes import FileType
from fuzzydesk.index import bm25
from fuzzydesk.index.arrayfile import Arrays, release
from fuzzydesk.index.columns import Column, Columns, entry_id, path_ids
from fuzzydesk.index.counting import Postings, postings
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.matching import find
from fuzzydesk.index.ordering import Ordering
from fuzzydesk.index.page_limit import PageLimit
from fuzzydesk.index.passages import DocumentText
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.segment import TOKENS_PER_DOCUMENT, Segment
from fuzzydesk.index.sidecars import Origin
from fuzzydesk.schema import TEXT, Field


@dataclass(frozen=True, eq=False)
class SegmentReader:
    """A segment with the deletions and sidecars that one commit gives it."""

    segment: Segment
    live: Bools
    sidecars: Mapping[str, Arrays]

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.live))

    @cached_property
    def live_share(self) -> float:
        """Of the segment's size."""
        if self.count == self.segment.size:
            return 1
        sizes = np.diff(self.segment.text.starts) + TOKENS_PER_DOCUMENT
        return float(sizes[self.live].sum() / sizes.sum())

    def doc_freqs(self, stems: Ints) -> Ints:
        """For these indices into the text's stems, the number of live documents with each."""
        offsets = self._live_postings
        return offsets[stems + 1] - offsets[stems]

    def full_entry(self, doc: int) -> Entry:
        """The whole document, to be written again. Its rows in the sidecars go with it."""
        entry = self.segment.stored.entry(doc, with_text=True)
        entry.origin = (self.origin, doc)
        return entry

    @cached_property
    def origin(self) -> Origin:
        return Origin(self.sidecars, self.segment.text.stems)

    @cached_property
    def _live_postings(self) -> Ints:
        return self.segment.text.live_postings(self.live)


@dataclass(frozen=True, slots=True)
class Located:
    """Matches, in order: the document of each, and its first and last position there, from 0."""

    docs: Ints
    first: Ints
    last: Ints


class Snapshot:
    def __init__(
        self,
        readers: list[SegmentReader],
        language: str,
        sidecars: Mapping[str, Arrays] | None = None,
    ) -> None:
        self.readers, self.language = readers, language
        self.sidecars = sidecars or {}  # those of the whole index
        self.segments = [reader.segment for reader in readers]
        self.bases = list(accumulate((segment.size for segment in self.segments), initial=0))
        self.size = self.bases[-1]  # deleted documents included
        self.live: Bools = concatenate([reader.live for reader in readers], bool)
        self.count = sum(reader.count for reader in readers)
        # Not a method: a reference cycle would keep deleted files mapped until a collection.
        self.columns = Columns(partial(_column, self.segments))
        self.ordering = Ordering(self.segments, self.bases, self.columns)
        self._page_limit = PageLimit()
        self._base_lengths: dict[Field, Ints] = {}

    def with_bases(self) -> Iterator[tuple[int, SegmentReader]]:
        """Each segment with the number that its first document has here."""
        return zip(self.bases, self.readers, strict=False)

    def split(self, docs: Ints) -> Iterator[tuple[int, SegmentReader, Ints]]:
        """Groups ascending documents by segment: its base, its reader, and their numbers in it."""
        cuts = docs.searchsorted(self.bases).tolist()
        for number, (base, reader) in enumerate(self.with_bases()):
            if cuts[number] < cuts[number + 1]:
                yield base, reader, docs[cuts[number] : cuts[number + 1]] - base

    def place(self, doc: int) -> tuple[SegmentReader, int]:
        number = bisect_right(self.bases, doc) - 1
        return self.readers[number], doc - self.bases[number]

    def release(self) -> None:
        """Gives back all mapped pages."""
        for reader in self.readers:
            reader.segment.release()
            for arrays in reader.sidecars.values():
                release(arrays)
        for arrays in self.sidecars.values():
            release(arrays)

    def limit_memory(self) -> None:
        """Call it between the steps of a search."""
        self._page_limit.enforce(self.segments, self.release)

    # Stored documents

    def entry(self, doc: int) -> Entry:
        """Without its text."""
        reader, local = self.place(doc)
        return reader.segment.stored.entry(local)

    def full_entry(self, doc: int) -> Entry:
        reader, local = self.place(doc)
        return reader.full_entry(local)

    def text_of(self, doc: int) -> DocumentText:
        reader, local = self.place(doc)
        return reader.segment.text_of(local)

    def path(self, doc: int) -> str:
        reader, local = self.place(doc)
        return reader.segment.stored.paths[local]

    def paths(self, docs: Ints) -> list[str]:
        """Of ascending documents."""
        return [it for _, r, own in self.split(docs) for it in r.segment.stored.paths.take(own)]

    def members(self, docs: Ints) -> list[str]:
        """Of ascending documents."""
        return [it for _, r, own in self.split(docs) for it in r.segment.stored.members.take(own)]

    def docs_of(self, paths: list[str]) -> Ints:
        return self._docs_among(path_ids(paths), attrgetter("path_id"))[0]

    def doc_of(self, entry_id: int) -> int | None:
        docs = self._docs_among(np.array([entry_id], np.uint64), attrgetter("entry_id"))[0]
        return int(docs[0]) if len(docs) else None

    def docs_replaced_by(self, entries: list[Entry]) -> dict[int, int]:
        """Maps the index of each entry to the live document with its path and member, if any."""
        ids = list(map(entry_id, entries))
        docs, own = self._docs_among(np.array(ids, np.uint64), attrgetter("entry_id"))
        numbers = dict(zip(ids, range(len(ids)), strict=True))
        return dict(zip(map(numbers.__getitem__, own.tolist()), docs.tolist(), strict=True))

    def _docs_among(self, wanted: Ints, column: Callable[[Columns], Column]) -> tuple[Ints, Ints]:
        """The live documents with one of these ids, and the id of each."""
        docs, ids = [], []
        for base, reader in self.with_bases() if len(wanted) else ():
            found = among(wanted, own := column(reader.segment.stored.columns))
            found = found[reader.live[found]]
            docs.append(found + base)
            ids.append(own[found])
        return concatenate(docs), concatenate(ids)

    def docs_with(self, column: Column) -> Ints:
        """The live documents for which a column is not 0."""
        return np.flatnonzero((column != 0) & self.live)

    @cached_property
    def problem_docs(self) -> Ints:
        return self.docs_with(self.columns.has_problem)

    @cached_property
    def originals(self) -> Ints:
        """The same number for documents with the same text and size.

        A member without text, such as an attached photo, goes by its name and size.
        """
        columns = self.columns
        content = columns.digest ^ columns.size.astype(np.uint64)
        keys = np.where(columns.text_size > 0, content, columns.entry_id)
        bare = self.files & (columns.text_size == 0) & (columns.size > 0)
        docs = np.flatnonzero(bare & np.isin(columns.size, columns.size[bare & columns.is_member]))
        places = zip(self.paths(docs), self.members(docs), docs.tolist(), strict=True)
        first: dict[tuple[str, int], int] = {}
        for path, member, doc in sorted(places, key=lambda it: bool(it[1])):
            name = member.rpartition("/")[2] or os.path.basename(path)
            original = first.setdefault((name, columns.size.item(doc)), doc)
            keys[doc] = keys[original if member else doc]
        return np.unique(keys, return_inverse=True)[1]

    @cached_property
    def spreadsheets(self) -> Bools:
        return self.of_type(FileType.SHEET)

    def of_type(self, kind: FileType) -> Bools:
        return self.where(lambda it: it.types.where({kind}.__contains__))

    @cached_property
    def has_folders(self) -> bool:
        return bool(self.columns.is_folder.any())

    def where(self, test: Callable[[Segment], Bools]) -> Bools:
        return concatenate([test(it) for it in self.segments], bool) & self.live

    # Statistics

    @cached_property
    def docs_with_text(self) -> int:
        """The N of idf. Files that have only a name say nothing about words."""
        return max(1, int(np.count_nonzero(self.columns.text_size[self.live])))

    @cached_property
    def languages(self) -> list[str]:
        """Those of the documents, the commonest first, and the default."""
        own = concatenate([segment.text.languages for segment in self.segments], np.uint8)
        counts = np.bincount(
            own[self.live & (self.columns.text_size > 0)], minlength=len(LANGUAGES)
        )
        found = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return list(dict.fromkeys([*(LANGUAGES[it] for it in found), self.language]))

    @cached_property
    def files(self) -> Bools:
        """The live documents that are no folders."""
        return self.live & ~self.columns.is_folder

    @cached_property
    def lengths(self) -> Ints:
        return concatenate([segment.text.lengths for segment in self.segments])

    @cached_property
    def distinct_stems(self) -> Ints:
        return concatenate([segment.text.distinct for segment in self.segments])

    @cached_property
    def length_norms(self) -> Floats:
        return bm25.length_norms(self.lengths, bm25.average_length(self.lengths[self.live]))

    @cached_property
    def length_norms_f32(self) -> Floats:
        return self.length_norms.astype(np.float32)

    def base_lengths(self, field: Field) -> Ints:
        if field not in self._base_lengths:
            lengths = [segment.base_lengths(field) for segment in self.segments]
            self._base_lengths[field] = concatenate(lengths)
        return self._base_lengths[field]

    def doc_freqs(self, stem_ids: Ints) -> Ints:
        """For each stem, the number of live documents whose text has it."""
        total = np.zeros(len(stem_ids), np.int64)
        for reader in self.readers:
            stems, found = locate(reader.segment.text.stems, stem_ids)
            total[found] += reader.doc_freqs(stems[found])
        return total

    def posting_counts(self, stem_ids: Ints) -> Ints:
        """Quicker than `doc_freqs`, as it counts deleted documents too."""
        spans = (segment.text.posting_spans(stem_ids) for segment in self.segments)
        return sum((stops - starts for starts, stops in spans), np.zeros(len(stem_ids), np.int64))

    def collection_freqs(self, stem_ids: Ints) -> Ints:
        """For each stem, its occurrences in all text, that of deleted documents too."""
        return sum(
            (it.text.collection_freqs(stem_ids) for it in self.segments),
            np.zeros(len(stem_ids), np.int64),
        )

    def idf(self, doc_freq: int) -> float:
        return float(bm25.idf(np.int64(doc_freq), self.docs_with_text))

    # Postings

    def postings(self, stem_ids: Ints, wanted: Bools | None = None) -> tuple[Ints, Ints, Ints]:
        """Each posting's index into the stems, document and term frequency, by segment and stem.

        Without a mask of the `wanted` documents, deleted ones are among them.
        """
        found: list[tuple[Ints, Ints, Ints]] = [(NO_INTS, NO_INTS, np.empty(0, np.uint8))]
        for base, reader in self.with_bases() if len(stem_ids) else ():
            text = reader.segment.text
            starts, stops = text.posting_spans(stem_ids)
            docs = text.docs.rows(starts, stops)
            sizes = (stops - starts).astype(np.intp)
            if wanted is None:
                stems, rows = np.arange(len(sizes)).repeat(sizes), ranges(starts, sizes)
            else:
                chosen, ends = wanted[base:].take(docs).nonzero()[0], sizes.cumsum()
                cuts = chosen.searchsorted(ends)
                stems = np.arange(len(sizes)).repeat(cuts - chosen.searchsorted(ends - sizes))
                docs, rows = docs[chosen], chosen + (stops - ends)[stems]
            found.append((stems, np.add(docs, base, dtype=np.intp), text.counts_at(rows)))
        self.limit_memory()
        stems, docs, counts = map(np.concatenate, zip(*found, strict=True))
        return stems, docs, counts

    def postings_of(self, pattern: Pattern, field: Field = TEXT) -> Postings:
        """In the live documents."""

        def fields() -> Iterator[tuple[int, InvertedField]]:
            for base, reader in self.with_bases():
                if inverted := reader.segment.field(field):
                    yield base, inverted
                    self.limit_memory()

        whole = postings(fields(), pattern)
        self.limit_memory()
        if self.count < self.size:
            return whole.where(self.live.take(whole.docs).nonzero()[0])
        return whole

    def term_freqs(self, pattern: Pattern) -> Sparse:
        found = self.postings_of(pattern)
        return Sparse(found.docs, found.counts.astype(float))

    def spans(self, pattern: Pattern, field: Field, within: Ints | None = None) -> Located:
        """Each match in the live documents, or in the ascending documents `within`."""
        groups: Iterable[tuple[int, SegmentReader, Ints | None]]
        everywhere = ((base, reader, None) for base, reader in self.with_bases())
        groups = everywhere if within is None else self.split(within)
        docs, firsts, lasts = [], [], []
        for base, reader, local in groups:
            inverted = reader.segment.field(field)
            if inverted and len((found := find(inverted, pattern, local)).first):
                own = inverted.docs_at(found.first)
                docs.append(own + base)
                firsts.append(found.first.astype(np.int64) - inverted.starts[own])
                lasts.append(found.last.astype(np.int64) - inverted.starts[own])
        live = self.live[concatenate(docs)]
        return Located(*(concatenate(column)[live] for column in (docs, firsts, lasts)))


def _column(segments: list[Segment], name: str, dtype: type) -> Column:
    return concatenate([getattr(segment.stored.columns, name) for segment in segments], dtype)
