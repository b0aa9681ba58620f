"""The search index beside the library: a cache, which follows SQLite's change log.

A search never waits for a small commit. The papers that changed since the last one are indexed in
memory and laid over it, and a background thread commits them a moment later.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from shortlist.db.changes import Changes, Checkpoint
from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.search import checksums
from shortlist.search.index_folder import IndexFolder, Unusable, usable
from shortlist.search.view import Part, View

if TYPE_CHECKING:
    from shortlist.model import Progress

T = TypeVar("T")

_OVERLAID = 300  # changed papers: more are quicker to commit than to index anew for each search
_LEFT_AT_CLOSE = 20
_FOLLOWED_FROM = 600  # changes: fewer are indexed sooner than a process can start
_QUIET_SECONDS = 1.5
_PAPERS_A_SECOND = 3_000  # another writer is waited for about as long as doing without it would take


class Index:
    def __init__(self, store: Store) -> None:
        self._store, self._changes = store, Changes(store)
        self._folder = IndexFolder(store)
        self.progress: Progress | None = None  # told about a long rebuild
        self.patient = True  # whether a search waits for the papers of an import that is still running
        self._opened_at = self._changes.latest()
        self._lock = threading.RLock()
        self._view: View | None = None
        self._view_of: tuple[Checkpoint, int] | None = None
        self._spare: tuple[Checkpoint, Part] | None = None  # in memory, for when the folder cannot be used
        self._incomplete_until = 0.0
        self._timer: threading.Timer | None = None
        self._closed = False

    @property
    def folder(self) -> Path:
        return self._folder.path

    def discard(self) -> None:
        """Delete the index. The next search rebuilds it."""
        with self._lock:
            self._view = None
            self._folder.discard()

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
            state = self._changes.latest(), self._folder.stamp()
            if self._view is None or state != self._view_of or 0 < self._incomplete_until < time.monotonic():
                self._incomplete_until = 0.0
                self._view_of = None  # in case this is interrupted
                self._view, self._view_of = self._view_at(state[0]), state
            return self._view

    def _since(self, checkpoint: Checkpoint, latest: Checkpoint) -> list[int] | None:
        """The papers that have changed, or None if `checkpoint` is not from this library's history."""
        return self._changes.papers_between(checkpoint, latest) if self._changes.knows(checkpoint) else None

    def _view_at(self, latest: Checkpoint) -> View:
        if self._spare:
            pending = self._since(self._spare[0], latest)
            if pending is not None and len(pending) <= _OVERLAID:
                return self._overlaid(self._spare[1], pending)
            self._spare = None
        main, pending = self._nearly_current(latest)
        if (
            main
            and pending is not None
            and (len(pending) <= _OVERLAID or 2 * len(pending) < Papers(self._store).count())
        ):
            return self._overlaid(main, pending)
        self._spare = latest, self._in_memory(Papers(self._store).all_ids())
        return View(self._spare[1])

    def _in_memory(self, ids: list[int]) -> Part:
        from shortlist.search.feeding import in_memory

        return Part(in_memory(self._store, ids))

    def _overlaid(self, main: Part, pending: list[int]) -> View:
        if not pending:
            return View(main)
        self._catch_up_soon()
        return View(main, self._in_memory(pending), pending)

    def _nearly_current(self, latest: Checkpoint) -> tuple[Part | None, list[int] | None]:
        """The committed index, brought close to `latest` if that can be done, and the papers that it lacks."""
        began, caught_up = time.monotonic(), 0
        while True:
            main, indexed = self._folder.committed()
            pending = self._since(indexed.checkpoint, latest) if indexed else None
            if pending is not None and len(pending) <= _OVERLAID:
                return main, pending
            size = Papers(self._store).count() if pending is None else len(pending)
            if caught_up > 1 or time.monotonic() - began > 0.5 + size / _PAPERS_A_SECOND:
                return main, pending
            try:
                if self.catch_up(self.progress):
                    began, caught_up = time.monotonic(), caught_up + 1
                    continue
                self._folder.ask_for_commit()
            except Unusable:  # such as on a full disk: searching still works, from memory
                return main, pending
            if indexed and pending and not self.patient:
                edited = [paper for paper in pending if paper <= indexed.highest_id]
                if len(edited) <= _OVERLAID:
                    self._incomplete_until = time.monotonic() + _QUIET_SECONDS  # the import may never commit
                    return main, edited
            time.sleep(0.05)

    def catch_up(self, progress: Progress | None = None) -> bool:
        """Commit every change so far. False if another writer has the index."""
        with usable(self.folder):
            if feeder := self._folder.feeder():
                try:
                    feeder.feed(progress)
                    feeder.commit()
                finally:
                    feeder.release()
        return feeder is not None

    def _catch_up_quietly(self) -> None:
        with suppress(ShortlistError):  # the next search tries again
            self.catch_up(self.progress)

    def _catch_up_soon(self) -> None:
        if not self._closed and not (self._timer and self._timer.is_alive()):
            self._timer = threading.Timer(_QUIET_SECONDS, self._catch_up_quietly)
            self._timer.daemon = True
            self._timer.start()

    @contextmanager
    def following(self) -> Iterator[Callable[[], None]]:
        """For an import, which calls the result after each batch. A long one is indexed as it goes."""
        from shortlist.search.follower import Follower

        start, follower = self._changes.latest(), None

        def follow() -> None:
            nonlocal follower
            if follower or self._changes.latest().id - start.id >= _FOLLOWED_FROM:
                follower = follower or Follower(self._store.path)
                follower.nudge()

        try:
            yield follow
        finally:
            if follower:
                follower.finish()
        if self._changes.latest() != start:
            self._catch_up_quietly()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        with suppress(ShortlistError):
            if not self._folder.is_temporary and (self._timer or self._changes.latest() != self._opened_at):
                _, indexed = self._folder.committed()
                if indexed and self._changes.latest().id - indexed.checkpoint.id > _LEFT_AT_CLOSE:
                    self._catch_up_quietly()
        self._view = self._spare = None
        self._folder.close()
