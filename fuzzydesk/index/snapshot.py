"""An immutable view of the whole index, with documents numbered through all its segments."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from fuzzydesk.analysis.analyser import LANGUAGES
from fuzzydesk.arrays import Bools, Floats, Ints, Sparse, concatenate, locate
from fuzzydesk.filetypes import FileType
from fuzzydesk.index import bm25
from fuzzydesk.index.arrayfile import Arrays, release
from fuzzydesk.index.columns import Column, Columns, entry_id, path_ids
from fuzzydesk.index.counting import NO_POSTINGS, Postings, postings
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.matching import find
from fuzzydesk.index.passages import DocumentText
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.sidecars import Origin
from fuzzydesk.schema import TEXT, Field

_FEW = 5000  # documents, for which it does not pay to rank all


@dataclass(frozen=True, eq=False)
class SegmentReader:
    """A segment with the deletions and sidecars that one commit gives it."""

    segment: Segment
    live: Bools
    sidecars: Mapping[str, Arrays]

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
        self.count = int(self.live.sum())
        # Not a method: a reference cycle would keep deleted files mapped until a collection.
        self.columns = Columns(partial(_column, self.segments))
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

    def release(self, whole_files: bool = True) -> None:
        """Gives back all mapped pages, or only text and positions, which searches rarely share."""
        for reader in self.readers:
            reader.segment.release(whole_files)
            for arrays in reader.sidecars.values() if whole_files else ():
                release(next(iter(arrays.values())), whole_file=True)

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
        wanted = np.sort(path_ids(paths))
        return np.flatnonzero(locate(wanted, self.columns.path_id)[1] & self.live)

    def doc_of(self, entry_id: int) -> int | None:
        docs = np.flatnonzero((self.columns.entry_id == np.uint64(entry_id)) & self.live)
        return int(docs[0]) if len(docs) else None

    def docs_replaced_by(self, entries: list[Entry]) -> dict[int, int]:
        """Maps the index of each entry to the live document with its path and member, if any."""
        ids = np.fromiter(map(entry_id, entries), np.uint64)
        order = np.argsort(ids)
        places, found = locate(ids[order], self.columns.entry_id)
        docs = np.flatnonzero(found & self.live)
        return dict(zip(order[places[docs]].tolist(), docs.tolist(), strict=True))

    def docs_with(self, column: Column) -> Ints:
        """The live documents for which a column is not 0."""
        return np.flatnonzero((column != 0) & self.live)

    @cached_property
    def problem_docs(self) -> Ints:
        return self.docs_with(self.columns.has_problem)

    def tie_ranks(self, docs: Ints) -> Ints:
        """Numbers that put real files first, and then newer ones."""
        return self._ranks_among(docs) if len(docs) < _FEW else self._all_ranks[docs]

    @cached_property
    def _all_ranks(self) -> Ints:
        return self._ranks_among(np.arange(self.size))

    def _ranks_among(self, docs: Ints) -> Ints:
        it, ranks = self.columns, np.empty(len(docs), np.int64)
        order = np.lexsort([it.entry_id[docs], -it.modified_ns[docs], it.is_member[docs]])
        ranks[order] = np.arange(len(docs))
        return ranks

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

    def collection_freqs(self, stem_ids: Ints) -> Ints:
        """For each stem, its occurrences in all text, that of deleted documents too."""
        return sum(
            (it.text.collection_freqs(stem_ids) for it in self.segments),
            np.zeros(len(stem_ids), np.int64),
        )

    def idf(self, doc_freq: int) -> float:
        return float(bm25.idf(np.array(doc_freq), self.docs_with_text))

    # Postings

    def postings(self, stem_ids: Ints) -> tuple[Ints, Ints, Ints]:
        """Each stem's number of postings, and all their documents and term frequencies in a row.

        Deleted documents are among them.
        """
        texts = [segment.text for segment in self.segments]
        spans = np.zeros((len(stem_ids), len(texts), 2), np.int64)
        for number, text in enumerate(texts):
            spans[:, number] = text.posting_spans(stem_ids)
        sizes = spans[:, :, 1] - spans[:, :, 0]
        stems, segments = np.nonzero(sizes)
        slices = list(zip(segments.tolist(), *spans[stems, segments].T.tolist(), strict=True))
        docs = np.repeat(np.array(self.bases)[segments], sizes[stems, segments])
        docs += concatenate([texts[number].docs[start:stop] for number, start, stop in slices])
        counts = concatenate([texts[number].counts[start:stop] for number, start, stop in slices])
        return sizes.sum(1), docs, counts

    def postings_of(self, pattern: Pattern, field: Field = TEXT) -> Postings:
        """In the live documents."""
        fields = (segment.field(field) for segment in self.segments)
        found = [postings(it, pattern) if it else NO_POSTINGS for it in fields]
        numbered = (
            it._replace(docs=it.docs + np.int64(base))
            for base, it in zip(self.bases, found, strict=False)
            if len(it.docs)
        )
        whole = Postings(*map(np.concatenate, zip(NO_POSTINGS, *numbered, strict=True)))
        if self.count < self.size:
            return whole.where(np.flatnonzero(self.live[whole.docs]))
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
