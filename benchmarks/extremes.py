"""The largest files, and files that never rest: python -m benchmarks.extremes"""

import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

import psutil

from benchmarks.engines import Fuzzydesk
from benchmarks.living import cpu_seconds, watch
from benchmarks.measuring import folder_megabytes, measure, print_table
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.userdata.home import Home

_SIZE = 127_000_000
_APPENDS = 20
_CHANCE = random.Random(0)
_WORDS = [_CHANCE.randbytes(3).hex() for _ in range(5000)]


def _line(words: int) -> str:
    return " ".join(_CHANCE.choices(_WORDS, k=words)) + "\n"


def _ids(digits: int) -> str:
    return _CHANCE.randbytes(_SIZE // (digits + 1) * digits // 2).hex("\n", digits // 2)


def _message(text: str, padding: int = 0) -> str:
    headers = f"From: a@example.com\nMessage-ID: <{_CHANCE.random()}>\nSubject: {_line(3)}"
    return f"From a 09:14:00\n{headers}X-Padding: {'a' * padding}\n\n{text} {_line(200)}\n"


_LARGE: dict[str, tuple[str, Callable[[], str]]] = {
    "ids of 32 digits": ("a.txt", lambda: _ids(32)),
    "ids of 8 digits": ("a.txt", lambda: _ids(8)),
    "one letter, again and again": ("a.txt", lambda: "a " * (_SIZE // 2)),
    "an HTML table": ("a.html", lambda: "<table>" + f"<tr><td>{_line(4)}</td>" * (_SIZE // 41)),
}


def _large(name: str, text: str) -> Sequence[object]:
    with tempfile.TemporaryDirectory() as scratch:
        engine, folder = Fuzzydesk(Path(scratch, "home")), Path(scratch, "files")
        folder.mkdir()
        (folder / name).write_text(text, "utf-8")
        run = measure(engine.index_command(folder), engine.environment)
        size = folder_megabytes(engine.home)
    return f"{run.seconds:.0f} s", f"{run.megabytes:.0f} MB", f"{size:.0f} MB"


def _growing(name: str, start: Iterator[str], addition: Callable[[str], str]) -> Sequence[object]:
    """Something is appended every second, and searched for until it is found."""
    with tempfile.TemporaryDirectory() as scratch:
        engine, file = Fuzzydesk(Path(scratch, "home")), Path(scratch, "files", name)
        file.parent.mkdir()
        with file.open("w") as stream:
            stream.writelines(start)
        command = engine.index_command(file.parent)
        subprocess.run(command, env=engine.environment, capture_output=True, check=True)
        searcher, delays = Searcher(Home.at(engine.home)), list[float]()
        with watch(engine) as pid:
            cpu, written = cpu_seconds(pid), psutil.Process(pid).io_counters().write_bytes
            waiting, started, sent = dict[str, float](), time.monotonic(), 0
            while len(delays) < _APPENDS:
                if sent < min(_APPENDS, time.monotonic() - started):
                    with file.open("a") as stream:
                        stream.write(addition(f"new{sent}x"))
                    waiting[f"new{sent}x"], sent = time.monotonic(), sent + 1
                for word in [word for word in waiting if searcher.search(f"+{word}").total]:
                    delays.append(time.monotonic() - waiting.pop(word))
                time.sleep(0.05)
            cpu = cpu_seconds(pid) - cpu
            written = psutil.Process(pid).io_counters().write_bytes - written
    return (
        f"{median(delays):.1f} s",
        f"{max(delays):.1f} s",
        f"{cpu:.1f} s",
        f"{written / 1e6:.0f} MB",
    )


def main() -> None:
    rows = ((what, *_large(name, make())) for what, (name, make) in _LARGE.items())
    print_table("One file of 127 MB", ["", "time", "memory", "index size"], rows)
    growing = {
        "a mailbox of 6,000 messages": ("Inbox", (_message("") for _ in range(6000)), _message),
        "200,000 messages, 2 GB": ("Inbox", (_message("", 8500) for _ in range(200_000)), _message),
        "a log of 3 MB": ("a.log", (_line(10) for _ in range(43_000)), "{}\n".format),
    }
    columns = ["", "append to result, median", "worst", "CPU", "written"]
    print_table("Twenty appends", columns, ((it, *_growing(*how)) for it, how in growing.items()))


if __name__ == "__main__":
    main()
