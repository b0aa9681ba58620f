"""The search index beside the library: a cache, which follows SQLite's change log.

A search never waits for a small commit. The papers that changed since the last one are indexed in
memory and laid over it, and a background thread commits them a moment later.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from shortlist.db.engine.changes import Checkpoint
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.model import Progress
from shortlist.search import checksums
from shortlist.search.index_folder import IndexFolder, Unusable, usable
from shortlist.search.indexing import in_memory
from shortlist.search.snapshot import Part, Snapshot
from shortlist.system.log import logged, write_error

T = TypeVar("T")

_OVERLAID = 300  # changed papers: more are quicker to commit than to index anew for each search
_LEFT_AT_CLOSE = 20
_FOLLOWED_FROM = 600  # changes: fewer are indexed sooner than a process can start
_QUIET_SECONDS = 1.5
_PAPERS_A_SECOND = 3_000  # another writer is waited for about as long as doing without it would take


class Index:
    def __init__(self, store: Store) -> None:
        self._store, self._changes = store, store.changes
        self._folder = IndexFolder(store)
        self.progress: Progress | None = None  # told about a long rebuild
        self.waits_for_imports = True  # whether a search waits for the papers of an import that is still running
        self._opened_at = self._changes.latest()
        self._lock = threading.RLock()
        self._snapshot: Snapshot | None = None
        self._snapshot_of: tuple[Checkpoint, int] | None = None
        self._edited_at: Checkpoint | None = None
        self._spare: tuple[Checkpoint, Part] | None = None  # in memory, for when the folder cannot be used
        self._incomplete_until = 0.0
        self._timer: threading.Timer | None = None
        self._closed = False

    def discard(self) -> None:
        """Delete the index. The next search rebuilds it."""
        with self._lock:
            self._snapshot = None
            self._folder.discard()

    def read(self, use: Callable[[Snapshot], T]) -> T:
        """`use` a snapshot of every committed write. An index that proves to be damaged is rebuilt first."""
        try:
            return use(self.snapshot())
        except (ShortlistError, KeyboardInterrupt):
            raise
        except BaseException:  # a panic in tantivy is not an Exception
            if not checksums.is_damaged(self._folder.path, thorough=True):
                raise
        self.discard()
        return use(self.snapshot())

    def snapshot(self) -> Snapshot:
        with self._lock:
            state = self._changes.latest(), self._folder.stamp()
            if self._snapshot is None or state != self._snapshot_of or 0 < self._incomplete_until < time.monotonic():
                self._incomplete_until = 0.0
                self._snapshot_of = None  # in case this is interrupted
                self._snapshot, self._snapshot_of = self._snapshot_at(state[0]), state
            if (edited := self._changes.latest(text_only=False)) != self._edited_at:
                self._snapshot, self._edited_at = self._snapshot.with_fresh_user_data(), edited
            return self._snapshot

    def _snapshot_at(self, latest: Checkpoint) -> Snapshot:
        if self._spare:
            pending = self._changes.since(self._spare[0])[1]
            if pending is not None and len(pending) <= _OVERLAID:
                return self._overlaid(self._spare[1], pending)
            self._spare = None
        main, pending = self._nearly_current()
        is_overlay_cheaper = pending is not None and (
            len(pending) <= _OVERLAID or 2 * len(pending) < self._store.papers.count()
        )
        if main and pending is not None and is_overlay_cheaper:
            return self._overlaid(main, pending)
        self._spare = latest, Part(in_memory(self._store, self._store.papers.all_ids()))
        return Snapshot(self._store, self._spare[1])

    def _overlaid(self, main: Part, pending: list[int]) -> Snapshot:
        if not pending:
            return Snapshot(self._store, main)
        self._catch_up_soon()
        return Snapshot(self._store, main, Part(in_memory(self._store, pending)), pending)

    def _nearly_current(self) -> tuple[Part | None, list[int] | None]:
        """The committed index, brought nearly up to date if that can be done, and the papers that it lacks."""
        began, caught_up = time.monotonic(), 0
        while True:
            main, indexed = self._folder.committed()
            pending = self._changes.since(indexed.checkpoint if indexed else None)[1]
            if pending is not None and len(pending) <= _OVERLAID:
                return main, pending
            size = self._store.papers.count() if pending is None else len(pending)
            if caught_up > 1 or time.monotonic() - began > 0.5 + size / _PAPERS_A_SECOND:
                return main, pending
            try:
                if self.catch_up(self.progress):
                    began, caught_up = time.monotonic(), caught_up + 1
                    continue
                self._folder.ask_for_commit()
            except Unusable as error:  # such as on a full disk: searching still works, from memory
                write_error(error)
                return main, pending
            if indexed and pending and not self.waits_for_imports:
                edited = [paper for paper in pending if paper <= indexed.highest_id]
                if len(edited) <= _OVERLAID:
                    self._incomplete_until = time.monotonic() + _QUIET_SECONDS  # the import may never commit
                    return main, edited
            time.sleep(0.05)

    def catch_up(self, progress: Progress | None = None) -> bool:
        """Commit every change so far. False if another writer has the index."""
        with usable(self._folder.path):
            if indexer := self._folder.indexer():
                try:
                    indexer.update(progress)
                    indexer.commit()
                finally:
                    indexer.release()
        return indexer is not None

    def _catch_up_quietly(self) -> None:
        with logged(ShortlistError):  # the next search tries again
            self.catch_up(self.progress)

    def _catch_up_soon(self) -> None:
        if not self._closed and not (self._timer and self._timer.is_alive()):
            self._timer = threading.Timer(_QUIET_SECONDS, self._catch_up_quietly)
            self._timer.daemon = True
            self._timer.start()

    @contextmanager
    def during_import(self, *, leave_few: bool = False) -> Iterator[Callable[[], None]]:
        """Gives a function for an import to call after each batch, so that a long one is indexed as it goes.

        With `leave_few`, a few changes are left for searches to lay over the index, as an edit's are.
        """
        from shortlist.search.indexer_process import IndexerProcess

        start, indexer_process = self._changes.latest(), None

        def after_batch() -> None:
            nonlocal indexer_process
            if indexer_process or self._changes.count_since(start) >= _FOLLOWED_FROM:
                indexer_process = indexer_process or IndexerProcess(self._store.path)
                indexer_process.nudge()

        try:
            yield after_batch
        finally:
            if indexer_process:
                indexer_process.finish()
        if self._changes.count_since(start) > (_LEFT_AT_CLOSE if leave_few else 0):
            self._catch_up_quietly()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        with logged(ShortlistError):
            if not self._folder.is_temporary and (self._timer or self._changes.latest() != self._opened_at):
                _, indexed = self._folder.committed()
                if indexed and self._changes.count_since(indexed.checkpoint) > _LEFT_AT_CLOSE:
                    self._catch_up_quietly()
        self._snapshot = self._spare = None
        self._folder.close()
