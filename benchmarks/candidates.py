"""What scoring only candidates changes: python -m benchmarks.candidates HOME…"""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.datasets import SHARED, Collection, Household
from benchmarks.measuring import print_table
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.ranking.parameters import DEFAULTS
from fuzzydesk.userdata.home import Home

_ALL = replace(DEFAULTS, all_scored=sys.maxsize)
_TOP = 20


def queries() -> list[str]:
    """Titles, their longest and their first words, questions, Boolean and everyday queries."""
    titles = list(Collection(SHARED / "linux-doc").queries().values())
    found = [*titles, *(max(it.split(), key=len) for it in titles[:100])]
    found += (" ".join(it.split()[:2]) for it in titles[100:200])
    for name, count in {"nfcorpus": 300, "medline": 30, "cranfield": 100, "xquad-en": 100}.items():
        found += list(Collection(SHARED / name).queries().values())[:count]
    found += Collection(SHARED / "cisi", boolean=True).queries().values()
    found += (text for own in Household().queries().values() for text, _ in own)
    return list(dict.fromkeys(found))


def changes(searcher: Searcher, query: str) -> tuple[bool, bool, int]:
    """Whether the best are other files, or in another order; and the literal matches dropped."""
    some, every = searcher.search(query), searcher.search(query, parameters=_ALL)
    one, other = (it.order(_TOP).tolist() for it in (some, every))
    dropped = np.setdiff1d(np.flatnonzero(every.exact), some.order())
    return set(one) != set(other), one != other, len(dropped)


def _row(home: str) -> Sequence[object]:
    searcher, texts = Searcher(Home.at(home)), queries()
    files, order, dropped = np.sum([changes(searcher, it) for it in texts], axis=0).tolist()
    shares = (f"{it} ({it / len(texts):.1%})" for it in (files, order))
    return f"{searcher.document_count():,}", len(texts), *shares, dropped


if __name__ == "__main__":
    headings = ["files", "queries", "another top twenty", "or order", "literal matches dropped"]
    print_table("Beside scoring every file", headings, map(_row, sys.argv[1:]))
