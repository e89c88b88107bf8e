"""watchdog's Linux observer, mended in three places. It leans on private names of watchdog 7.1.

The stock one spends watches on excluded trees, says nothing when it runs out of them, and looks
alive after its reading thread has died.
"""

import errno
import os
from collections.abc import Callable
from typing import Any

from watchdog.observers.inotify import InotifyEmitter, InotifyObserver, InotifyWatchGroup

from fuzzydesk.worker.scan.scope import Scope


class PruningObserver(InotifyObserver):
    def __init__(self, scope: Scope, on_unwatched: Callable[[OSError], None]) -> None:
        super().__init__()
        self._emitter_class = _Emitter
        self._emitter_kwargs.update(scope=scope, on_unwatched=on_unwatched)

    def is_alive(self) -> bool:
        return super().is_alive() and (self._inotify_fd is None or self._inotify_fd.is_alive())


class _Emitter(InotifyEmitter):
    def __init__(
        self, *args: Any, scope: Scope, on_unwatched: Callable[[OSError], None], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self._scope, self._on_unwatched = scope, on_unwatched

    def on_thread_start(self) -> None:
        self._inotify = _Group(
            self._scope,
            self._on_unwatched,
            self._inotify_fd,
            os.fsencode(self.watch.path),
            is_recursive=True,
            event_mask=self.get_event_mask_from_filter(),
        )


class _Group(InotifyWatchGroup):
    def __init__(
        self, scope: Scope, on_unwatched: Callable[[OSError], None], *args: Any, **kwargs: Any
    ) -> None:
        self._scope, self._on_unwatched = scope, on_unwatched
        super().__init__(*args, **kwargs)

    def _add_all_callbacks(self, path: bytes) -> None:
        root, top = os.fsdecode(self.path), os.fsdecode(path)
        folders = [top] if self._scope.includes(top, True) else []
        while folders:
            folder = folders.pop()
            try:
                self._watch(os.fsencode(folder))
                with os.scandir(folder) as entries:
                    found = [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EMFILE):
                    self._on_unwatched(error)
                    return
                continue
            folders += (below for below in found if not self._scope.skips(root, below, True))

    def _watch(self, path: bytes) -> None:
        node = self._find_node_by_path(path)
        if node is None or node.wd not in self._nodes_by_wd:
            watch = self._inotify_fd.add_callback(path, self.event_mask, self, self._id)
            self._insert_node(path, watch)

    def _move_watches(self, move_src_path: bytes, move_dst_path: bytes) -> bool:
        moved = super()._move_watches(move_src_path, move_dst_path)
        self._add_all_callbacks(move_dst_path)  # what was excluded there may not be here
        return moved
