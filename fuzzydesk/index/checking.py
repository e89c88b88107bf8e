"""The full check of an index's files, and Whoosh's own searcher as a second opinion."""

from pathlib import Path

from whoosh.index import EmptyIndexError, open_dir
from whoosh.qparser import QueryParser

from fuzzydesk.index.arrayfile import verify
from fuzzydesk.index.blocks import DamagedIndexError
from fuzzydesk.index.storage import SealedStorage
from fuzzydesk.index.whoosh_adapter import WORDS
from fuzzydesk.schema import TEXT


def verify_files(folder: Path) -> tuple[list[str], list[str]]:
    """The files of the latest commit, and what is wrong with any of them."""
    try:
        contents, *files = SealedStorage(folder).committed_files()
    except EmptyIndexError:
        return [], ["The table of contents is missing"] if any(folder.glob("*.arrays")) else []
    except DamagedIndexError as error:
        return [], [str(error)]
    faults = []
    for name in files:
        try:
            verify(folder / name)
        except DamagedIndexError as error:
            faults.append(str(error))
        except FileNotFoundError:
            faults.append(f"{name} is missing")
    return [contents, *files], faults


def whoosh_matches(folder: Path, queries: list[str]) -> list[set[int]]:
    """The documents that each finds in their text."""
    index = open_dir(str(folder))
    by_stem, by_word = (QueryParser(TEXT.name + suffix, index.schema) for suffix in ("", WORDS))
    with index.searcher() as searcher:
        parsed = ((by_word if "*" in query else by_stem).parse(query) for query in queries)
        return [set(searcher.docs_for_query(query)) for query in parsed]
