"""Results as a CSV file."""

import csv
import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from fuzzydesk.results.listing import Listing
from fuzzydesk.results.wording import local_time
from fuzzydesk.system.printable import printable

_COLUMNS = ("score", "match", "name", "title", "path", "member", "modified", "bytes")


def write_csv(listing: Listing, target: Path, rows: Iterable[int] | None = None) -> None:
    """By default, the strong ones."""
    ranking = listing.ranking
    with target.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(_COLUMNS)
        for row in range(listing.strong_rows) if rows is None else rows:
            copies = listing.copies_of(row) if listing.copies[row] else []
            for doc in [listing.docs.item(row), *copies]:
                entry = ranking.snapshot.entry(doc)
                texts = map(_as_text, (entry.name, entry.title, entry.path, entry.member))
                score = math.exp(ranking.log_scores(np.array([doc]))[0])
                match = "exact" if ranking.exact[doc] else "related"
                table.writerow(
                    [
                        score,
                        match,
                        *texts,
                        local_time(entry.modified_ns / 1e9, "%Y-%m-%d %H:%M:%S"),
                        entry.size,
                    ]
                )


def _as_text(text: str) -> str:
    """A spreadsheet would run `=SUM(1)`."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
