"""`search`."""

import os
import sys
import time
from argparse import Namespace
from functools import partial

from fuzzydesk.app.folders import offline_folders
from fuzzydesk.app.meaning import without_meaning
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.cli import json_output, terminal, text_output
from fuzzydesk.cli.arguments import DEFAULT_LIMIT
from fuzzydesk.cli.opening import despite_damage, open_searcher, reading_the_index
from fuzzydesk.cli.terminal import FAILURE, NOTHING_FOUND, SUCCESS, CommandError
from fuzzydesk.query.lexer import unknown_prefix
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.hits import Model
from fuzzydesk.results.listing import GUESSES
from fuzzydesk.system.printable import without_controls
from fuzzydesk.userdata.home import Home


@reading_the_index
def search(home: Home, arguments: Namespace) -> int:
    if arguments.null and arguments.json:
        raise CommandError("-0 goes with --paths, not with --json.")
    offline = offline_folders(home)
    searcher = open_searcher(home, arguments)
    if arguments.query != "-":
        status = _answer(searcher, arguments.query, arguments, offline)
        if (encoder := searcher.corpus().encoder) and encoder.problem:
            terminal.note(without_meaning(encoder.problem))
        return status
    for line in sys.stdin.buffer:
        query = line.decode("utf-8-sig", "replace").rstrip("\r\n")
        despite_damage(searcher, "search", partial(_answer, searcher, query, arguments, offline))
    return SUCCESS


def _answer(searcher: Searcher, query: str, arguments: Namespace, offline: list[str]) -> int:
    started = time.perf_counter()
    try:
        ranking = searcher.search(query, Model(arguments.model), arguments.exact)
    except QueryError as error:
        return report_mistake(query, error, arguments.json)
    # Output for scripts has no fold, so it has the guesses too.
    weak = (
        arguments.weak or arguments.json or arguments.paths or arguments.null
    ) and not arguments.strong
    is_found = ranking.strong_count or (
        weak and ranking.total and (arguments.weak or ranking.has_any_word)
    )
    limit = (DEFAULT_LIMIT if arguments.limit is None else arguments.limit) or None
    if arguments.paths or arguments.null:
        paths = ranking.paths(arguments.limit or None, weak) if is_found else []
        _print_paths(paths, arguments.null, arguments.query == "-")
    else:
        suggestion, hint = searcher.suggestion(query, ranking), unknown_prefix(query)
        if arguments.json:
            hits = ranking.best(limit, weak)
            elapsed_ms = (time.perf_counter() - started) * 1000
            answer = json_output.answer(query, ranking, hits, elapsed_ms, offline)
            advice = {"suggestion": suggestion, "hint": hint}
            terminal.print_json(answer | {key: text for key, text in advice.items() if text})
        else:
            guesses = 0 if arguments.strong else GUESSES
            text_output.print_results(ranking, limit, weak, guesses, arguments.explain, offline)
            if suggestion:
                terminal.note(f"Did you mean: {suggestion}")
            if hint:
                terminal.note(hint)
    return SUCCESS if is_found else NOTHING_FOUND


def _print_paths(paths: list[str], null: bool, in_batch: bool) -> None:
    for path in [*paths, ""] if in_batch else paths:
        sys.stdout.buffer.write(os.fsencode(f"{path}\0" if null else f"{without_controls(path)}\n"))
    sys.stdout.buffer.flush()


def report_mistake(query: str, error: QueryError, as_json: bool) -> int:
    if as_json:
        details = {"message": error.message, "position": error.position}
        terminal.print_json({"query": query, "error": details})
    else:
        text_output.print_mistake(query, error)
    return FAILURE
