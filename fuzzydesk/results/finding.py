"""Finds any piece of text in one document, as an editor does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice

import numpy as np

from fuzzydesk.analysis import tokens
from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.index.passages import DocumentText
from fuzzydesk.results.highlights import Highlights

_MOST = 10_000
_LONGEST = 500  # characters


def find_in(text: DocumentText, wanted: str, position: int) -> Highlights:
    """The words that hold it. The first one from `position` on is shown first."""
    found = np.array(list(dict.fromkeys(islice(_matches(text, wanted), _MOST))), np.int64)
    first, last = found.reshape(-1, 2).T
    best = int(first.searchsorted(position)) % max(len(first), 1)
    start = first.item(best) if len(first) else position
    return Highlights(first, last, np.zeros(len(first), bool), best, start)


def _matches(text: DocumentText, wanted: str) -> Iterator[tuple[int, int]]:
    hyphen = f"[{LINE_END_HYPHEN}\u00ad]?"
    words = (hyphen.join(map(re.escape, word)) for word in wanted[:_LONGEST].split())
    pattern = re.compile(r"\s+".join(words), re.IGNORECASE)
    for number, base in enumerate(text.first_positions):
        own = text.passage(number)
        # With the start of the next passage, for a match that runs into it.
        both = own + (text.passage(number + 1)[: 2 * _LONGEST] if number + 1 < len(text) else "")
        matches = [it for it in pattern.finditer(both) if it.start() < len(own)]
        if matches and (spans := tokens.spans(both)):
            starts, ends = zip(*spans, strict=True)
            for match in matches:
                first, last = (
                    bisect_right(ends, match.start()),
                    bisect_left(starts, match.end()) - 1,
                )
                first = max(min(first, last), 0)  # for a sign alone, the word before it
                yield base + first, base + max(first, last)
