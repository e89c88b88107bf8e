"""`status`."""

from argparse import Namespace
from typing import Any

from fuzzydesk.cli import terminal
from fuzzydesk.cli.opening import incompleteness, open_searcher
from fuzzydesk.cli.terminal import SUCCESS, Style, styled
from fuzzydesk.document import Reason
from fuzzydesk.files import with_member
from fuzzydesk.home import Home
from fuzzydesk.printable import counted, printable
from fuzzydesk.settings import load_settings, real_path
from fuzzydesk.worker import control
from fuzzydesk.worker.control import Status
from fuzzydesk.worker.volumes import check_volumes


def status(home: Home, arguments: Namespace) -> int:
    settings = load_settings(home)
    searcher = open_searcher(home, arguments)
    warning = incompleteness(home)  # before the count, which may grow meanwhile
    volumes = check_volumes(home, settings.folders)
    folders = [
        {"path": path, "online": path not in volumes.offline}
        | ({"missing": True} if path in volumes.missing else {})
        for path in dict.fromkeys([*map(real_path, settings.folders), *sorted(volumes.offline)])
    ]
    problems = [
        (entry.path, entry.member or None, entry.problem.reason, entry.problem.detail)
        for entry in searcher.problems()
        if entry.problem
    ]
    unreadable = (control.read_status(home) or Status()).unreadable
    problems += [(path, None, Reason.UNREADABLE, f"{why}.") for path, why in unreadable.items()]
    writer = control.running_status(home)
    report = {
        "documents": searcher.snapshot().count,
        "complete": warning is None,
        "language": settings.language,
        "folders": folders,
        "problems": [
            {"path": path, "member": member, "reason": reason, "detail": detail}
            for path, member, reason, detail in problems
        ],
        "indexer": writer
        and {
            "state": writer.state,
            "done": writer.done,
            "total": writer.total,
            "pid": writer.pid,
            "error": writer.error or None,
            "unwatched": writer.unwatched or None,
        },
    }
    if arguments.json:
        terminal.print_json(report)
    else:
        _print_report(report, writer, warning)
    return SUCCESS


def _print_report(report: dict[str, Any], writer: Status | None, warning: str | None) -> None:
    print(f"{counted(report['documents'], 'document')}, read as {report['language'].title()}")
    if writer:
        progress = f", {writer.done:,} of {writer.total:,}" * bool(writer.total)
        doing = writer.error or writer.state.label + progress
        print(printable(f"{doing} ({writer.writer}, process {writer.pid})"))
    for remark in filter(None, (warning, writer.unwatched if writer else None)):
        print(printable(remark))
    print(styled("Folders", Style.BOLD) if report["folders"] else "No folders yet.")
    for folder in report["folders"]:
        state = "  (missing)" if "missing" in folder else "" if folder["online"] else "  (offline)"
        print(printable(f"  {folder['path']}{state}"))
    if report["problems"]:
        print(styled("Could not be read", Style.BOLD))
    for problem in report["problems"]:
        place = with_member(problem["path"], problem["member"])
        print(printable(f"  {problem['reason']:<11} {place}"))
        print(styled(f"{'':14}{problem['detail']}", Style.DIM))
    if any(problem["reason"] is Reason.SECRET for problem in report["problems"]):
        print("To search a file of secrets all the same: fuzzydesk exclude '!NAME'")
