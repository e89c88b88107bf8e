"""The command line's grammar."""

import argparse
import re
import sys
from itertools import takewhile

from fuzzydesk import __version__
from fuzzydesk.userdata.corrections import DEFAULT_STRENGTH
from fuzzydesk.userdata.settings import LANGUAGES

DEFAULT_LIMIT = 20
_NEGATED_WORD = re.compile(r"-(?!-|$|[0h]$)")
_NOT_AN_OPTION = "\0"


def parse_arguments(words: list[str]) -> argparse.Namespace:
    # `-draft` is a query. No argument can hold a NUL, so one can mark it as such.
    own = takewhile(lambda word: word != "--query", words)
    command = next((word for word in own if word[:1] != "-"), "")
    takes_query = command in ("search", "explain", "mark")
    marked = [_NOT_AN_OPTION + w if takes_query and _NEGATED_WORD.match(w) else w for w in words]
    parser = build_parser()
    arguments = parser.parse_args(marked)
    if takes_query:
        arguments.query = " ".join(arguments.query).replace(_NOT_AN_OPTION, "")
    if arguments.command in ("explain", "mark"):
        arguments.file = arguments.file.removeprefix(_NOT_AN_OPTION)
    return arguments


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fuzzydesk",
        description="Search your own files. Without a command, this opens the window.",
        epilog="FUZZYDESK_HOME names one folder for settings and index. The exit status is 0 on "
        "success, 1 when a single search finds nothing, and 2 on an error.",
    )
    sample_help = "use the bundled sample folder, with a throw-away index"
    parser.add_argument("--version", action="version", version=f"fuzzydesk {__version__}")
    parser.add_argument("--sample", action="store_true", help=sample_help)
    parser.add_argument(
        "--background", action="store_true", help="start in the tray, where there is one"
    )
    parser.add_argument("--quick", action="store_true", help="show the quick search")
    parser.add_argument(
        "--query", dest="window_query", default="", metavar="QUERY", help="start with this query"
    )
    if sys.platform == "linux":
        provider_help = "answer GNOME Shell and KRunner; the session bus starts this"
        parser.add_argument("--provider", action="store_true", help=provider_help)
    parser.set_defaults(provider=False)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument(
            "--sample", action="store_true", default=argparse.SUPPRESS, help=sample_help
        )
        return added

    _indexing(command("index", "remember folders, bring the index up to date, and exit"))
    _indexing(command("watch", "index, then follow changes until stopped"))
    forget = command("forget", "stop watching a folder, and remove its text from the index")
    forget.add_argument("folder", metavar="FOLDER")
    _exclude(command("exclude", "list, add or remove paths and gitignore patterns to skip"))
    _search(command("search", "list the files that match a query, best first"))
    _explain(command("explain", "show how a file scores for a query, or why it is not indexed"))
    _related(command("related", "show the words that go with a word"))
    _mark(command("mark", "mark a file as relevant to a query or not, as the thumbs do"))
    _meaning(command("meaning", "turn finding files by what they are about on or off"))
    _json(command("status", "show folders, counts and the files that could not be read"))
    _json(command("check", "verify the index, and exit with 2 if it is damaged"))
    return parser


def _indexing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help="folders to add")
    parser.add_argument("--rebuild", action="store_true", help="start afresh")
    parser.add_argument("--retry", action="store_true", help="read files with problems again")
    parser.add_argument(
        "--ocr-scans",
        action=argparse.BooleanOptionalAction,
        help="recognise text in scanned PDFs, with Tesseract (the default); it is remembered",
    )
    parser.add_argument(
        "--ocr-images",
        action=argparse.BooleanOptionalAction,
        help="recognise text in the pictures of the folders named; it is remembered",
    )
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        type=str.lower,
        metavar="NAME",
        help="for files whose own language cannot be told, such as german; it is remembered",
    )


def _exclude(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "patterns", nargs="*", metavar="PATTERN", help="such as '*.log', 'old/' or a path"
    )
    parser.add_argument("--remove", action="store_true", help="remove these patterns again")


def _search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", metavar="QUERY", help="or - for one query a line of standard input"
    )
    parser.add_argument(
        "--limit",
        type=_count,
        metavar="N",
        help=f"list the best N files, or all for 0 (default: {DEFAULT_LIMIT}; all with --paths)",
    )
    parser.add_argument("--explain", action="store_true", help="show how each score came about")
    parser.add_argument("--exact", action="store_true", help="list literal matches only")
    strength = parser.add_mutually_exclusive_group()
    strength.add_argument("--weak", action="store_true", help="list the weaker guesses too")
    strength.add_argument(
        "--strong", action="store_true", help="list no guesses, not even with --paths or --json"
    )
    _model(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one line of JSON a query")
    output.add_argument("--paths", action="store_true", help="print paths alone")
    parser.add_argument(
        "-0", dest="null", action="store_true", help="print paths alone, each ended by a NUL"
    )


def _explain(parser: argparse.ArgumentParser) -> None:
    _query_and_file(parser)
    _model(parser)
    _json(parser)


def _related(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD")
    parser.add_argument(
        "--link", action="append", default=[], metavar="OTHER", help="add or strengthen a link"
    )
    parser.add_argument("--unlink", action="append", default=[], metavar="OTHER", help="cut a link")
    parser.add_argument(
        "--strength",
        type=_strength,
        default=DEFAULT_STRENGTH,
        help="for --link: above 0 and up to 1 (default: %(default)s)",
    )
    _json(parser)


def _mark(parser: argparse.ArgumentParser) -> None:
    _query_and_file(parser)
    verdict = parser.add_mutually_exclusive_group(required=True)
    verdict.add_argument("--relevant", action="store_true", help="put it first, from now on")
    verdict.add_argument("--not-relevant", action="store_true", help="move it down")
    verdict.add_argument("--undo", action="store_true", help="take either back")


def _meaning(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "state",
        choices=("on", "off"),
        help="on fetches the model if it is not here; off removes the vectors",
    )
    parser.add_argument("--model", metavar="FOLDER", help="take the model from this folder")


def _query_and_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--member", metavar="NAME", help="a message or entry inside the file")


def _model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        choices=("default", "textbook"),
        default="default",
        help="how memberships come about",
    )


def _json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _count(text: str) -> int:
    if not text.isdecimal():
        given = text.removeprefix(_NOT_AN_OPTION)
        raise argparse.ArgumentTypeError(f"“{given}” is not a whole number from 0 up")
    return int(text)


def _strength(text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+", text) or not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError(f"“{text}” is not a number above 0 and up to 1")
    return float(text)
