"""Asks Recoll one query a line, and prints one line of JSON for each. Run by Debian's Python."""

import json
import sys
import time

from recoll import recoll


def main(home: str, limit: str, output: str) -> None:
    database = recoll.connect(confdir=home)
    for line in sys.stdin:
        started = time.perf_counter()
        search, query = recoll.SearchData(), database.query()
        search.addclause("or", line.strip())
        found = query.fetchmany(int(limit)) if query.executesd(search) else []
        if output == "snippets":
            for document in found:
                query.makedocabstract(document)
        elapsed_ms = (time.perf_counter() - started) * 1000
        paths = [document.url.removeprefix("file://") for document in found]
        print(json.dumps({"paths": paths, "elapsed_ms": elapsed_ms}))


if __name__ == "__main__":
    main(*sys.argv[1:])
