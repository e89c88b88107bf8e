"""`explain`."""

import os
from argparse import Namespace

from fuzzydesk.app.folders import offline_folders
from fuzzydesk.app.why import why
from fuzzydesk.cli import json_output, terminal, text_output
from fuzzydesk.cli.opening import open_searcher, reading_the_index
from fuzzydesk.cli.searching import report_mistake
from fuzzydesk.cli.terminal import FAILURE, SUCCESS, CommandError
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.hits import Model
from fuzzydesk.system.file_access import system_path
from fuzzydesk.system.printable import printable
from fuzzydesk.userdata.home import Home


@reading_the_index
def explain(home: Home, arguments: Namespace) -> int:
    searcher, query = open_searcher(home, arguments), arguments.query
    try:
        ranking = searcher.search(query, Model(arguments.model))
    except QueryError as error:
        return report_mistake(query, error, arguments.json)
    verdict = why(searcher, ranking, arguments.file, arguments.member)
    path, reason = verdict.path, verdict.not_indexed
    if reason:
        if arguments.json:
            terminal.print_json({"query": query, "indexed": False, "path": path, "why": reason})
        else:
            print(printable(f"{path} is not indexed. {reason}"))
        return SUCCESS if os.path.lexists(system_path(path)) else FAILURE
    if not verdict.hit:
        raise CommandError(f"{path} has no member “{arguments.member}”.")
    if arguments.json:
        found = json_output.hit(verdict.hit, offline_folders(home))
        found["detail"] = verdict.hit.problem and verdict.hit.problem.detail
        found["unread"] = [
            {"member": it.member or None, "reason": it.problem.reason, "detail": it.problem.detail}
            for it in verdict.unread
            if it.problem
        ]
        terminal.print_json({"query": query, "indexed": True, "rank": verdict.rank, **found})
    else:
        text_output.print_explanation(verdict.hit, verdict.standing, ranking.model)
    return SUCCESS
