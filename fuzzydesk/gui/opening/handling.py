"""Opens, shows and copies documents for a window. What may take long is done on a lane."""

import os
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QGuiApplication

from fuzzydesk.app.opening import file_of
from fuzzydesk.desktop.gio import Program
from fuzzydesk.gui.opening import programs
from fuzzydesk.gui.opening.urls import as_files
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.system.printable import counted, printable
from fuzzydesk.userdata.searches import Opening


def open_document(
    session: Session,
    document: DocumentInfo,
    query: str = "",
    page: int | None = None,
    done: Callable[[], object] = lambda: None,
) -> None:
    """It then comes first for the `query`. `done` is called only if another program has it."""

    def work() -> tuple[programs.Target, bool]:
        target = programs.prepare(session.home, document)
        return target, target.safe and programs.open_at_page(target.path, page)

    def finish(outcome: tuple[programs.Target, bool]) -> None:
        (path, safe), is_open = outcome
        if not safe:
            session.message.emit("This file could run as a program, so it is shown and not opened.")
            show_in_folder(session, [path])
        elif not is_open and not programs.hand_over(path):
            session.message.emit(f"No program is set up to open {os.path.basename(path)}.")
            return
        remember(session, document, query)
        done()

    session.file_lane.run(None, work, finish)


def open_with(session: Session, documents: list[DocumentInfo], program: Program | str) -> None:
    session.file_lane.run(None, lambda: programs.open_with(program, files_of(session, documents)))


def remember(session: Session, document: DocumentInfo, query: str) -> None:
    opening = Opening(query, document.path, document.member)
    session.change_searches(lambda searches: searches.remember(opening))


def show_in_folder(session: Session, paths: list[str]) -> None:
    def finish(selected: bool) -> None:
        for folder in () if selected else dict.fromkeys(map(os.path.dirname, paths)):
            programs.hand_over(folder)

    session.slow_lane.run(None, partial(programs.select_in_folder, paths), finish)


def copy_files(session: Session, documents: Iterable[DocumentInfo]) -> None:
    def finish(paths: list[str]) -> None:
        QGuiApplication.clipboard().setMimeData(as_files(paths))
        session.message.emit(f"Copied {counted(len(paths), 'file')}.")

    session.slow_lane.run("copy", partial(files_of, session, documents), finish)


def copy_paths(session: Session, documents: Iterable[DocumentInfo]) -> None:
    def work() -> str:
        return "\n".join(dict.fromkeys(printable(it.path) for it in documents))

    session.slow_lane.run("copy", work, QGuiApplication.clipboard().setText)


def files_of(
    session: Session, documents: Iterable[DocumentInfo], most_members: int = 50
) -> list[str]:
    """An attachment is taken out, so that nobody passes on a whole mailbox by mistake.

    Raises OSError. Each member costs a pass through its file, so there is a limit.
    """
    wanted = list(documents)
    if sum(bool(it.member) for it in wanted) > most_members:
        raise OSError(f"That takes at most {most_members} messages or attachments at a time.")
    return [file_of(session.home, it)[0] for it in wanted]
