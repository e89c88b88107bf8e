"""Where a term is in the names of files and folders, as words or as pieces."""

from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import NO_FLOATS, NO_INTS, Floats, Ints, Sparse, concatenate, locate
from fuzzydesk.index.counting import postings
from fuzzydesk.index.matching import find
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.index.pieces import Found
from fuzzydesk.index.segment import FOLDER_NAMES, Segment
from fuzzydesk.index.snapshot import Located, Snapshot
from fuzzydesk.schema import Field

PieceTexts = tuple[tuple[str, bool], ...]  # see `query_analyser.pieces`


class InNames(NamedTuple):
    spans: Located
    shares: Floats  # by span: of its tokens' characters
    possible: Sparse  # by document, the share of a piece that may be there by chance


class InFolders(NamedTuple):
    """By document, the highest share of a folder's name that the term covers."""

    certain: Sparse
    possible: Sparse


def in_names(snapshot: Snapshot, field: Field, pattern: Pattern, pieces: PieceTexts) -> InNames:
    columns = []
    for base, reader in snapshot.with_bases():
        inverted = reader.segment.field(field)
        if inverted and (found := _in_segment(reader.segment, field, pattern, pieces)):
            docs = inverted.docs_at(found.first)
            starts = inverted.starts[docs]
            columns.append(
                (
                    docs + base,
                    found.first - starts,
                    found.last - starts,
                    found.shares,
                    found.certain,
                )
            )
    if not columns:
        return InNames(Located(NO_INTS, NO_INTS, NO_INTS), NO_FLOATS, Sparse.empty())
    docs, first, last, shares, certain = map(np.concatenate, zip(*columns, strict=True))
    kept, rest = certain & snapshot.live[docs], ~certain & snapshot.live[docs]
    return InNames(
        Located(docs[kept], first[kept], last[kept]),
        shares[kept],
        Sparse.highest(docs[rest], shares[rest]),
    )


def in_folders(
    snapshot: Snapshot, pattern: Pattern, pieces: PieceTexts, roots: list[str]
) -> InFolders:
    results: list[list[tuple[Ints, Floats]]] = [[], []]
    for base, reader in snapshot.with_bases():
        segment, names = reader.segment, reader.segment.field(FOLDER_NAMES)
        if not names or not (found := _in_segment(segment, FOLDER_NAMES, pattern, pieces)):
            continue
        own = names.docs_at(found.first)
        shares = found.shares * (found.last - found.first + 1) / np.diff(names.starts)[own]
        words = postings([(0, names)], pattern)
        shares[locate(words.docs[words.distances == int(Distance.FAR)], own)[1]] /= 2
        for result, kept in zip(results, (found.certain, ~found.certain), strict=True):
            if kept.any():
                by_name = np.zeros(len(names.lengths))
                np.maximum.at(by_name, own[kept], shares[kept])
                by_doc = segment.folders.best_below(roots, by_name)
                live = reader.live[by_doc.docs]
                result.append((by_doc.docs[live] + base, by_doc.values[live]))
    return InFolders(
        *(
            Sparse(concatenate([d for d, _ in it]), concatenate([v for _, v in it], float))
            for it in results
        )
    )


def _in_segment(
    segment: Segment, field: Field, pattern: Pattern, pieces: PieceTexts
) -> Found | None:
    inverted, running = segment.field(field), segment.pieces(field)
    assert inverted
    assert running
    parts = [it for text, whole in pieces if len((it := running.find(text, whole)).first)]
    if size := len((spans := find(inverted, pattern)).first):
        parts.append(
            Found(
                spans.first.astype(np.int64),
                spans.last.astype(np.int64),
                np.ones(size),
                np.ones(size, bool),
            )
        )
    if len(parts) < 2:
        return parts[0] if parts else None
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    return Found(*(column[order] for column in columns))
