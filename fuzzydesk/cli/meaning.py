"""`meaning`."""

from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from fuzzydesk.app.indexing import Request, running_status
from fuzzydesk.app.meaning import (
    DOWNLOAD,
    LICENCE,
    NAME,
    ModelError,
    get_model,
    needs_download,
    runtime_problem,
    switch,
    without_meaning,
)
from fuzzydesk.cli import terminal
from fuzzydesk.cli.progress import with_progress
from fuzzydesk.cli.terminal import SUCCESS, CommandError
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings


def meaning(home: Home, arguments: Namespace) -> int:
    load_settings(home)  # if they cannot be read, nothing is fetched
    if arguments.sample:
        raise CommandError("The sample follows your own choice: leave out --sample.")
    if arguments.state == "off":
        if arguments.model is not None:
            raise CommandError("--model goes with `meaning on`.")
        switch(home, False)
        if home.index.exists():
            with_progress(home, [Request.EMBED], "meaning")
        print("Meaning is off, and the vectors are removed.")
        return SUCCESS
    try:
        _get_model(home, arguments.model)
    except ModelError as error:
        raise CommandError(str(error)) from None
    switch(home, True)
    if problem := runtime_problem(home):
        terminal.note(without_meaning(problem))
    elif writer := running_status(home):
        print(f"Meaning is on, and {writer.writer} now learns what your files are about.")
    else:
        print("Meaning is on. `fuzzydesk index` or the window learns what your files are about.")
    return SUCCESS


def _get_model(home: Home, folder: str | None) -> None:
    if folder is not None:
        if not folder or not Path(folder).is_dir():
            raise CommandError(f"“{folder}” is not a folder.")
        get_model(home, Path(folder))
    elif needs_download(home):
        terminal.note(f"Fetching the model {NAME} ({LICENCE}): {DOWNLOAD}.")
        with tqdm(unit="B", unit_scale=True, leave=False, disable=None) as bar:

            def report(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            get_model(home, report=report)
