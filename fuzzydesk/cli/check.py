"""`check`."""

from argparse import Namespace
from dataclasses import asdict

from fuzzydesk.app import check as checking
from fuzzydesk.app.indexing import Request, running_status, submit
from fuzzydesk.app.searcher import Searcher, Trouble
from fuzzydesk.cli import terminal
from fuzzydesk.cli.opening import repair
from fuzzydesk.cli.terminal import FAILURE, SUCCESS
from fuzzydesk.system.printable import counted, printable
from fuzzydesk.userdata.home import Home


def check(home: Home, arguments: Namespace) -> int:
    if (searcher := Searcher(home)).trouble() is Trouble.OUTDATED:
        repair(searcher, "check")
    del searcher
    findings = checking.check(home)
    if arguments.json:
        terminal.print_json({"ok": not findings.faults, **asdict(findings)})
    elif findings.faults:
        print(*(printable(f"{fault}.") for fault in findings.faults), sep="\n")
    elif findings.files:
        files = f"its {counted(findings.files, 'file')} have the right checksums"
        queries = f"Whoosh’s own searcher agrees on {findings.queries:,} sample queries"
        print(f"The index is sound: {files}, and {queries}.")
    else:
        print("There is no index yet.")
    if not findings.faults:
        return SUCCESS
    if findings.queries:  # the files are as they were written, so a repair would find nothing
        terminal.complain("The index is inconsistent. `fuzzydesk index --rebuild` starts afresh.")
    elif running_status(home):
        submit(home, Request.CHECK)
        terminal.complain("The index is damaged. The running indexer now repairs it.")
    else:
        terminal.complain("The index is damaged. `fuzzydesk index` repairs it.")
    return FAILURE
