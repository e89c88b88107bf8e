"""`search` and `explain`."""

import os
import sys
import time
from argparse import Namespace

from fuzzydesk.cli import json_output, terminal, text_output
from fuzzydesk.cli.arguments import DEFAULT_LIMIT
from fuzzydesk.cli.opening import open_searcher, repair
from fuzzydesk.cli.terminal import FAILURE, NOTHING_FOUND, SUCCESS, CommandError
from fuzzydesk.home import Home
from fuzzydesk.printable import printable, without_controls
from fuzzydesk.query.tree import QueryError
from fuzzydesk.search.ranking import Ranking
from fuzzydesk.search.results import Model
from fuzzydesk.search.searcher import Searcher
from fuzzydesk.settings import load_settings, real_path
from fuzzydesk.worker.volumes import check_volumes


def search(home: Home, arguments: Namespace) -> int:
    if arguments.null and arguments.json:
        raise CommandError("-0 goes with --paths, not with --json.")
    offline = _offline(home)
    searcher = open_searcher(home, arguments)
    if arguments.query != "-":
        return _answer(searcher, arguments.query, arguments, offline)
    for line in sys.stdin.buffer:
        repair(searcher, home, arguments)
        _answer(searcher, line.decode("utf-8-sig", "replace").rstrip("\r\n"), arguments, offline)
    return SUCCESS


def explain(home: Home, arguments: Namespace) -> int:
    searcher = open_searcher(home, arguments)
    try:
        ranking = searcher.search(arguments.query, Model(arguments.model))
    except QueryError as error:
        return _report(arguments.query, error, arguments.json)
    path = real_path(arguments.file)
    doc = ranking.best_in(path, arguments.member)
    if doc is not None:
        (hit,), rank = ranking.hits([doc]), ranking.rank(doc)
        if arguments.json:
            found = json_output.hit(hit, _offline(home))
            terminal.print_json({"query": arguments.query, "indexed": True, "rank": rank, **found})
        else:
            text_output.print_explanation(hit, rank, ranking)
        return SUCCESS
    if ranking.best_in(path) is not None:
        raise CommandError(f"{path} has no member “{arguments.member}”.")

    from fuzzydesk.worker.absence import why_not_indexed

    why = why_not_indexed(home, path)
    if arguments.json:
        terminal.print_json({"query": arguments.query, "indexed": False, "path": path, "why": why})
    else:
        print(printable(f"{path} is not indexed. {why}"))
    return SUCCESS if os.path.lexists(path) else FAILURE


def _offline(home: Home) -> list[str]:
    return sorted(check_volumes(home, load_settings(home).folders).offline)


def _answer(searcher: Searcher, query: str, arguments: Namespace, offline: list[str]) -> int:
    started = time.perf_counter()
    try:
        ranking = searcher.search(query, Model(arguments.model), arguments.exact)
    except QueryError as error:
        return _report(query, error, arguments.json)
    if arguments.paths or arguments.null:
        _print_paths(ranking, arguments.limit, arguments.null, arguments.query == "-")
    else:
        limit = DEFAULT_LIMIT if arguments.limit is None else arguments.limit
        hits = ranking.hits(ranking.order(limit or None))
        suggestion = searcher.suggestion(query, ranking)
        if arguments.json:
            elapsed_ms = (time.perf_counter() - started) * 1000
            answer = json_output.answer(query, ranking, hits, elapsed_ms, offline)
            terminal.print_json(answer | {"suggestion": suggestion} if suggestion else answer)
        else:
            text_output.print_hits(hits, ranking, arguments.explain, offline)
            if suggestion:
                terminal.note(f"Did you mean: {suggestion}")
    return SUCCESS if ranking.total else NOTHING_FOUND


def _print_paths(ranking: Ranking, limit: int | None, null: bool, in_batch: bool) -> None:
    places = map(ranking.snapshot.place, ranking.order(limit or None).tolist())
    paths = dict.fromkeys(segment.paths[doc] for segment, doc in places)
    for path in [*paths, *[""] * in_batch]:
        sys.stdout.buffer.write(os.fsencode(f"{path}\0" if null else f"{without_controls(path)}\n"))
    sys.stdout.buffer.flush()


def _report(query: str, error: QueryError, as_json: bool) -> int:
    if as_json:
        details = {"message": error.message, "position": error.position}
        terminal.print_json({"query": query, "error": details})
    else:
        text_output.print_mistake(query, error)
    return FAILURE
