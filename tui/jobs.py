"""Long work, such as an import: it runs behind the app, shows its progress, and can be cancelled."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from textual.widget import Widget
from textual.worker import Worker

from shortlist.errors import ShortlistError
from shortlist.system.log import logged
from shortlist.text.display import one_line
from shortlist.tui.backend import Backend
from shortlist.tui.widgets.bars import KeyBar

T = TypeVar("T")

_SHOWN_EVERY_SECONDS = 0.1


class Jobs:
    def __init__(self, owner: Widget, backend: Backend, bar: KeyBar) -> None:
        self._owner, self._backend, self._bar = owner, backend, bar
        self._cancel = threading.Event()
        self._shown_at = 0.0
        self.running = False
        self._following: Worker[None] | None = None
        backend.library.searches.report_indexing(self._indexing, wait_for_imports=False)

    def cancel(self) -> None:
        self._cancel.set()

    def cancelled(self) -> bool:
        return self._cancel.is_set() or self._backend.closing.is_set()

    def progress(self, doing: str, share: float | None) -> None:
        """May be called from any thread."""
        if time.monotonic() - self._shown_at > _SHOWN_EVERY_SECONDS and not self._backend.closing.is_set():
            self._shown_at = time.monotonic()
            self._bar.post_message(KeyBar.Progressed(doing, share))

    def follow_pdfs(self) -> None:
        """Start reading the PDFs that are new or have changed, unless that is under way."""

        def progress(doing: str, share: float | None) -> None:
            if not self.running:
                self.progress(doing, share)

        def update() -> int:
            return self._backend.library.pdfs.update(progress, self._backend.closing.is_set)

        async def follow() -> None:
            with logged(ShortlistError):  # a busy library is tried again
                if await self._backend.run_reading(update) and not self.running:
                    self._bar.post_message(KeyBar.Progressed("", None))

        if not self._backend.closing.is_set() and (not self._following or self._following.is_finished):
            self._following = self._owner.run_worker(follow(), group="pdfs")

    def progress_or_stop(self, doing: str, share: float | None) -> None:
        """For work that has no other way to hear of a cancellation."""
        if self.cancelled():
            raise ShortlistError("Cancelled.")
        self.progress(doing, share)

    def _indexing(self, doing: str, share: float | None) -> None:
        if self._backend.closing.is_set():
            raise ShortlistError("The app is closing.")
        self.progress(doing, share)

    def start(self, doing: str, work: Callable[[], T], done: Callable[[T], Awaitable[None]]) -> asyncio.Event:
        """Returns an event that is set when the job has ended, well or not."""
        if self.running:
            raise ShortlistError("An import or download is still running. Wait for it, or cancel it with Ctrl+X.")
        ended = asyncio.Event()

        async def run() -> None:
            try:
                await done(await self._backend.run_job(work))
            except ShortlistError as error:
                self._owner.notify(one_line(str(error)), severity="error", markup=False, timeout=12)
            finally:
                self.running = self._bar.working = False
                self._bar.post_message(KeyBar.Progressed("", None))
                ended.set()

        self.running = self._bar.working = True
        self._cancel.clear()
        self._bar.post_message(KeyBar.Progressed(doing, None))
        self._owner.run_worker(run(), group="job")
        return ended
