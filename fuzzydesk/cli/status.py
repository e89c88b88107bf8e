"""`status`."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from fuzzydesk.app.folders import FolderState, folder_states
from fuzzydesk.app.indexing import Status, incompleteness, running_status, unreadable_folders
from fuzzydesk.app.meaning import without_meaning
from fuzzydesk.cli import terminal
from fuzzydesk.cli.opening import open_searcher, reading_the_index
from fuzzydesk.cli.terminal import SUCCESS, Style, styled
from fuzzydesk.document import IN_THE_CLOUD, Reason
from fuzzydesk.system.paths import with_member
from fuzzydesk.system.printable import counted, printable
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings


@reading_the_index
def status(home: Home, arguments: Namespace) -> int:
    settings = load_settings(home)
    searcher = open_searcher(home, arguments)
    warning = incompleteness(home)  # before the count, which may grow meanwhile
    folders = [
        {"path": path, "online": state is not FolderState.OFFLINE}
        | ({"missing": True} if state is FolderState.MISSING else {})
        for path, state in folder_states(home).items()
    ]
    problems = [
        (entry.path, entry.member or None, entry.problem.reason, entry.problem.detail)
        for entry in searcher.problems()
        if entry.problem
    ]
    unreadable = unreadable_folders(home)
    for path, why in unreadable.items():
        reason = Reason.CLOUD_ONLY if why == IN_THE_CLOUD else Reason.UNREADABLE
        problems.append((path, None, reason, f"{why}."))
    writer = running_status(home)
    meaning = searcher.meaning()
    report = {
        "documents": searcher.document_count(),
        "complete": warning is None,
        "language": settings.language,
        "meaning": meaning and asdict(meaning),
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
    documents, language = counted(report["documents"], "document"), report["language"].title()
    print(f"{documents}, read as {language} when in doubt")
    if writer:
        progress = f", {writer.done:,} of {writer.total:,}" if writer.total else ""
        doing = writer.error or writer.state.label + progress
        print(printable(f"{doing} ({writer.writer}, process {writer.pid})"))
    print(printable(_about_meaning(report["meaning"])))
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


def _about_meaning(state: dict[str, Any] | None) -> str:
    if not state:
        return "Meaning is off: `fuzzydesk meaning on` also finds files by what they are about."
    if state["problem"]:
        return without_meaning(state["problem"])
    pending = f", which has yet to read {counted(state['pending'], 'document')}" * bool(
        state["pending"]
    )
    return f"Meaning is on, with the model {state['model']}{pending}."
