"""The search index beside the library: a cache, which follows SQLite's change log.

A search never waits for a small commit. The papers that changed since the last one are indexed in
memory and laid over it, and a background thread commits them a moment later.
"""

from __future__ import annotations

import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import tantivy

from shortlist.db.changes import Changes, Checkpoint
from shortlist.db.connection import is_writable
from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.model import Progress
from shortlist.search import checksums, documents
from shortlist.search.feeding import Feeder, in_memory, indexed_by
from shortlist.search.view import Part, View

T = TypeVar("T")

_OVERLAID = 300  # changed papers: more are quicker to commit than to index anew for each search
_LEFT_AT_CLOSE = 20
_HEAP = 200_000_000
_QUIET_SECONDS = 1.5
_PATIENCE_SECONDS = 60  # with another process's writer, before doing without it


def folder_of(library: Path) -> Path:
    return library.with_name(f"{library.name}.index")


class Index:
    def __init__(self, store: Store) -> None:
        self._store, self._changes = store, Changes(store)
        self._scratch = None if is_writable(store.path) else tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name) if self._scratch else folder_of(store.path)
        self.progress: Progress | None = None  # told about a long rebuild
        self.patient = True  # whether a search waits for the papers of an import that is still running
        self._opened_at = self._changes.latest()
        self._lock = threading.RLock()
        self._view: View | None = None
        self._view_of: tuple[Checkpoint, int] | None = None
        self._main: tuple[int, Part] | None = None
        self._timer: threading.Timer | None = None
        self._closed = False

    def _open(self) -> tantivy.Index:
        self.folder.mkdir(exist_ok=True)
        return documents.prepared(tantivy.Index(documents.schema(), str(self.folder)))

    def _open_or_replace(self) -> tantivy.Index:
        if not checksums.is_damaged(self.folder, thorough=False):
            for pause in (0.05, 0.0):  # another process may be creating it at this moment
                with suppress(ValueError):
                    return self._open()
                time.sleep(pause)
        self.discard()
        return self._open()

    def discard(self) -> None:
        """Delete the index. The next search rebuilds it."""
        self._view = self._main = None
        shutil.rmtree(self.folder, ignore_errors=True)

    def _stamp(self) -> int:
        """Differs after any commit."""
        try:
            meta = (self.folder / "meta.json").stat()
        except OSError:
            return 0
        return hash((meta.st_mtime_ns, meta.st_ino, meta.st_size))

    def _committed(self) -> Part | None:
        stamp = self._stamp()
        if self._main is None or self._main[0] != stamp:
            try:
                self._main = stamp, Part(self._open_or_replace().searcher())
            except (OSError, ValueError):
                return None
        return self._main[1]

    def read(self, use: Callable[[View], T]) -> T:
        """`use` a view of every committed write. An index that proves to be damaged is rebuilt first."""
        try:
            return use(self.view())
        except (ShortlistError, KeyboardInterrupt):
            raise
        except BaseException:  # a panic in tantivy is not an Exception
            if not checksums.is_damaged(self.folder, thorough=True):
                raise
        self.discard()
        return use(self.view())

    def view(self) -> View:
        with self._lock:
            state = self._changes.latest(), self._stamp()
            if self._view is None or state != self._view_of:
                self._view, self._view_of = self._view_at(state[0]), state
            return self._view

    def _view_at(self, latest: Checkpoint) -> View:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            main = self._committed()
            indexed = indexed_by(main.searcher) if main else None
            pending = None
            if indexed and self._changes.knows(indexed.checkpoint):
                pending = self._changes.papers_between(indexed.checkpoint, latest)
                if len(pending) <= _OVERLAID:
                    break
            try:
                if time.monotonic() > deadline:
                    break
                if self.catch_up(self.progress):
                    continue
                (self.folder / "wanted").touch()  # asks an import to commit what it has
            except (OSError, ValueError):  # no room for an index: searching still works, from memory
                break
            if indexed and pending and not self.patient:
                pending = [paper for paper in pending if paper <= indexed.highest_id]
                if len(pending) <= _OVERLAID:
                    break
            time.sleep(0.05)
        if main is None or pending is None:
            return View(Part(in_memory(self._store, Papers(self._store).all_ids())))
        if not pending:
            return View(main)
        self._catch_up_soon()
        return View(main, Part(in_memory(self._store, pending)), pending)

    def _feeder(self) -> Feeder | None:
        """None if another writer has the index."""
        index = self._open_or_replace()
        try:
            return Feeder(self._store, index, index.writer(_HEAP, 1))
        except ValueError as error:
            if "LockBusy" in str(error):
                return None
            raise

    def catch_up(self, progress: Progress | None = None) -> bool:
        """Commit every change so far. False if another writer has the index."""
        if feeder := self._feeder():
            try:
                feeder.feed(progress)
                feeder.commit()
            finally:
                feeder.release()
        return feeder is not None

    def _catch_up_quietly(self) -> None:
        with suppress(OSError, ValueError, ShortlistError):  # the next search tries again
            self.catch_up(self.progress)

    def _catch_up_soon(self) -> None:
        if not self._closed and not (self._timer and self._timer.is_alive()):
            self._timer = threading.Timer(_QUIET_SECONDS, self._catch_up_quietly)
            self._timer.daemon = True
            self._timer.start()

    @contextmanager
    def following(self) -> Iterator[Callable[[], None]]:
        """For an import: call the result after each batch, and tantivy indexes it while Python reads on."""
        feeder: Feeder | None = None
        wanted = self.folder / "wanted"

        def follow() -> None:
            nonlocal feeder
            with suppress(OSError, ValueError):  # an import does not fail for its cache
                if feeder := feeder or self._feeder():
                    feeder.feed()
                    if wanted.exists():
                        wanted.unlink()
                        feeder.commit()

        try:
            yield follow
            if feeder:
                follow()
        finally:
            if feeder:
                with suppress(OSError, ValueError):
                    try:
                        feeder.commit()
                    finally:
                        feeder.release()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._scratch:
            self._view = self._main = None
            self._scratch.cleanup()
        elif (self._timer or self._changes.latest() != self._opened_at) and (main := self._committed()):
            indexed = indexed_by(main.searcher)
            if indexed and self._changes.latest().id - indexed.checkpoint.id > _LEFT_AT_CLOSE:
                self._catch_up_quietly()
