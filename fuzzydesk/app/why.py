"""Why a given file is a result, is none, or is not in the index at all."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.results.hits import DocumentInfo, Hit
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.wording import unread_note, why_unlisted
from fuzzydesk.system.bundles import bundle_around, main_part
from fuzzydesk.system.file_access import is_in_the_cloud, system_path
from fuzzydesk.system.paths import real_path, spelled_as_watched
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.worker.scan.scope import Cause, Scope, Skip
from fuzzydesk.worker.scan.walk import hidden_step


@dataclass(frozen=True, slots=True)
class Verdict:
    path: str
    not_indexed: str = ""  # why, as a sentence
    hit: Hit | None = None  # None without a query, or if the file has no such member
    rank: int | None = None  # None if it is not listed
    standing: str = ""  # completes a sentence that begins with the file
    unread: list[DocumentInfo] = field(default_factory=list)  # its other parts that have a problem


def why(
    searcher: Searcher, ranking: Ranking | None, file: str, member: str | None = None
) -> Verdict:
    settings = load_settings(searcher.home)
    roots = [real_path(it) for it in settings.folders]
    path = bundle_around(spelled_as_watched(real_path(file), roots))
    snapshot = ranking.snapshot if ranking else searcher.snapshot()
    if not len(docs := snapshot.docs_of([path])):
        return Verdict(path, _why_not_indexed(Scope(settings, searcher.home), path))
    if not ranking or (doc := ranking.best_in(path, member)) is None:
        return Verdict(path)
    hit, rank = ranking.hits([doc])[0], ranking.rank(doc)
    if place := ranking.rank(doc, weak=False):
        standing = f"is result {place:,} of {ranking.strong_count:,}."
    elif rank:
        standing = f"is only a guess, at place {rank:,} of all {ranking.total:,} that are listed."
    else:
        standing = f"is not a result. {why_unlisted(hit, ranking.is_candidate(doc))}"
    if hit.exact or member:
        return Verdict(path, hit=hit, rank=rank, standing=standing)
    failed = docs[snapshot.columns.has_problem[docs].astype(bool) & (docs != doc)].tolist()
    unread = [DocumentInfo.of(snapshot.entry(it)) for it in failed]
    return Verdict(path, hit=hit, rank=rank, standing=standing + unread_note(unread), unread=unread)


def _why_not_indexed(scope: Scope, path: str) -> str:
    if any(is_in_the_cloud(str(it)) for it in reversed(Path(path).parents)):
        return "Its folder is in the cloud, and not on this computer."
    if not os.path.lexists(system_path(path)):
        return "There is no such file."
    is_bundle = bool(main_part(path))
    if os.path.isdir(system_path(path)) and not is_bundle:
        return "It is a folder, and only files are results."
    if skip := scope.skip_of(path, is_bundle):
        return skip.why
    if hidden := hidden_step(path, scope.root_of(path) or path, scope):
        return Skip(hidden, Cause.MARKED_HIDDEN).why
    if not (is_bundle or os.path.isfile(system_path(path))):
        return "It is not an ordinary file."
    return "It has not been read yet."
