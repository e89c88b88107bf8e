"""`mark`."""

from argparse import Namespace

from fuzzydesk.app.why import why
from fuzzydesk.cli.opening import open_searcher, reading_the_index
from fuzzydesk.cli.searching import report_mistake
from fuzzydesk.cli.terminal import SUCCESS, CommandError
from fuzzydesk.query.tree import QueryError
from fuzzydesk.system.printable import printable
from fuzzydesk.userdata.home import Home


@reading_the_index
def mark(home: Home, arguments: Namespace) -> int:
    searcher, query = open_searcher(home, arguments), arguments.query
    try:
        ranking = searcher.search(query)
    except QueryError as error:
        return report_mistake(query, error, as_json=False)
    before = why(searcher, ranking, arguments.file, arguments.member)
    if arguments.undo and not before.hit and searcher.unmark(query, before.path, arguments.member):
        print(printable(f"{before.path} is no longer marked."))
        return SUCCESS
    if before.not_indexed:
        raise CommandError(f"{before.path} is not indexed. {before.not_indexed}")
    if not (hit := before.hit):
        raise CommandError(f"{before.path} has no member “{arguments.member}”.")
    searcher.judge(query, ranking, hit, None if arguments.undo else arguments.relevant)
    after = why(searcher, searcher.search(query), hit.path, hit.member)
    done = "Unmarked" if arguments.undo else "Marked"
    if arguments.undo and hit.verdict is None:
        done = "It was not marked"
    print(printable(f"{done}. {hit.place} {after.standing}"))
    return SUCCESS
