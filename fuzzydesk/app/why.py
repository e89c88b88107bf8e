"""Why a given file is a result, is none, or is not in the index at all."""

import os
from dataclasses import dataclass

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.wording import why_unlisted
from fuzzydesk.system.paths import real_path
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.worker.scan.scope import Scope


@dataclass(frozen=True, slots=True)
class Verdict:
    path: str
    not_indexed: str = ""  # why, as a sentence
    hit: Hit | None = None  # None without a query, or if the file has no such member
    rank: int | None = None  # None if it is not listed
    standing: str = ""  # completes a sentence that begins with the file


def why(
    searcher: Searcher, ranking: Ranking | None, file: str, member: str | None = None
) -> Verdict:
    path = real_path(file)
    if not len((ranking.snapshot if ranking else searcher.snapshot()).docs_of([path])):
        return Verdict(path, _why_not_indexed(searcher.home, path))
    if not ranking or (doc := ranking.best_in(path, member)) is None:
        return Verdict(path)
    hit, rank = ranking.hits([doc])[0], ranking.rank(doc)
    if place := ranking.rank(doc, weak=False):
        standing = f"is result {place:,} of {ranking.strong_count:,}."
    elif rank:
        standing = f"is only a guess, at place {rank:,} of all {ranking.total:,} that are listed."
    else:
        standing = f"is not a result. {why_unlisted(hit)}"
    return Verdict(path, hit=hit, rank=rank, standing=standing)


def _why_not_indexed(home: Home, path: str) -> str:
    if not os.path.lexists(path):
        return "There is no such file."
    if os.path.isdir(path):
        return "It is a folder, and only files are results."
    if skip := Scope(load_settings(home), home).skip_of(path, False):
        return skip.why
    if not os.path.isfile(path):
        return "It is not an ordinary file."
    return "It has not been read yet."
