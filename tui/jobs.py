"""Long work, such as an import: it runs behind the app, shows its progress, and can be cancelled."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from shortlist.errors import ShortlistError
from shortlist.system.log import logged
from shortlist.tui.stage import Progressed

if TYPE_CHECKING:
    from shortlist.tui.controller import Controller

T = TypeVar("T")

_SHOWN_EVERY_SECONDS = 0.1


class Jobs:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._cancel, self._shown_at = controller, threading.Event(), 0.0
        self.running = False
        controller.library.searches.report_indexing(self._indexing, wait_for_imports=False)

    def _show(self, doing: str, share: float | None = None) -> None:
        self._controller.stage.post_message(Progressed(doing, share, can_be_cancelled=self.running))

    def cancel(self) -> None:
        self._cancel.set()

    def cancelled(self) -> bool:
        return self._cancel.is_set() or self._controller.closing.is_set()

    def progress(self, doing: str, share: float | None) -> None:
        """May be called from any thread."""
        if time.monotonic() - self._shown_at > _SHOWN_EVERY_SECONDS and not self._controller.closing.is_set():
            self._shown_at = time.monotonic()
            self._show(doing, share)

    def follow_pdfs(self) -> None:
        """Start reading the PDFs that are new or have changed, and the scans, unless that is under way."""

        def progress(doing: str, share: float | None) -> None:
            if not self.running:
                self.progress(doing, share)

        def update() -> int:
            return self._controller.library.pdfs.update(progress, self._controller.closing.is_set)

        async def follow() -> None:
            with logged(ShortlistError):  # a busy library is tried again
                if await self._controller.run_thread(update) and not self.running:
                    self._show("")

        async def read_scans() -> None:
            try:
                await self._controller.run_thread(
                    self._controller.library.pdfs.read_scans, None, self._controller.closing.is_set
                )
            except ShortlistError as error:
                self._controller.show_error(error)

        self._controller.start_once("pdfs", follow)
        self._controller.start_once("scans", read_scans)

    def progress_or_stop(self, doing: str, share: float | None) -> None:
        """For work that has no other way to hear of a cancellation."""
        if self.cancelled():
            raise ShortlistError("Cancelled.")
        self.progress(doing, share)

    def _indexing(self, doing: str, share: float | None) -> None:
        if self._controller.closing.is_set():
            raise ShortlistError("The app is closing.")
        self.progress(doing, share)

    def start(self, doing: str, work: Callable[[], T], done: Callable[[T], Awaitable[None]]) -> asyncio.Event:
        """Returns an event that is set when the job has ended, well or not."""
        if self.running:
            raise ShortlistError("An import or download is still running. Wait for it, or cancel it with Ctrl+X.")
        ended = asyncio.Event()

        async def run() -> None:
            try:
                await done(await self._controller.run_thread(work))
            except ShortlistError as error:
                self._controller.show_error(error)
            finally:
                self.running = False
                self._show("")
                ended.set()

        self.running = True
        self._cancel.clear()
        self._show(doing)
        self._controller.app.run_worker(run(), group="job")
        return ended
