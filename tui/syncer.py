"""Syncing at the start and while the app is idle, and saying in the top bar how that went."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from textual.content import Content
from textual.worker import Worker

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action
from shortlist.library.records import SyncReport
from shortlist.text.display import counted
from shortlist.text.metadata.dates import local_time
from shortlist.tui.widgets import styled

if TYPE_CHECKING:
    from shortlist.tui.screens.main import MainScreen

IDLE_SECONDS = 5.0  # since the last key
EVERY_SECONDS = 30.0  # between looks at the folder, while nothing changes here
_NOTICES_SHOWN = 3


class Syncer:
    def __init__(self, main: MainScreen) -> None:
        self._main, self._library = main, main.library
        self._running: Worker[None] | None = None
        self._tried_at: float | None = None
        self._revision: object = None
        self.failure = ""
        self.notices: list[str] = []  # all since the start, to print at the end: a toast is soon gone

    def look(self) -> None:
        """Start a sync if one is due."""
        main, now = self._main, time.monotonic()
        if main.backend.closing.is_set() or main.jobs.running or (self._running and not self._running.is_finished):
            return
        if self._tried_at is not None:
            is_due = now - self._tried_at > EVERY_SECONDS or (main.revision != self._revision and not self.failure)
            if not is_due or now - main.gate.last_key_at < IDLE_SECONDS or main.editor:
                return
        self._tried_at, self._revision = now, main.revision
        self._running = main.run_worker(self._sync(), group="sync")

    async def _sync(self) -> None:
        def work() -> SyncReport | None:
            is_on = self._library.housekeeping.is_synced()
            return self._library.syncing.run(cancelled=self._main.backend.closing.is_set) if is_on else None

        try:
            await self.finished(await self._main.backend.run_sync(work))
        except ShortlistError as error:
            if str(error) != self.failure:
                self._main.keys.flash(styled.text(str(error), "$warning"))
            self.failure = str(error)
            self._main.top.show_sync(styled.clickable(styled.text("not synced", "$warning"), Action.SYNC))

    def run_now(self, work: Callable[[], SyncReport]) -> None:
        """Sync as a job, with its progress in sight."""

        async def done(report: SyncReport) -> None:
            await self.finished(report)
            self._main.say("Cancelled. The next sync goes on from here" if report.cancelled else report.summary)

        self._main.jobs.start("Syncing", work, done)

    async def finished(self, report: SyncReport | None = None) -> None:
        """Show the state of things, and what a sync has brought."""
        main, self.failure = self._main, ""
        if not self._library.housekeeping.is_synced():
            main.top.show_sync(Content())
            return
        status, collided, notices = await main.backend.run_sync(
            lambda: (
                self._library.syncing.status(),
                self._library.syncing.collisions(),
                self._library.syncing.notices(replace(report, collisions=[]))
                if report
                else [],  # the top bar has those
            )
        )
        when = local_time(status.synced_at) if status.synced_at else ""
        shown = when and f"synced {when[11:] if when.startswith(str(date.today())) else when[:10]}"
        if collided:
            main.top.show_sync(
                styled.clickable(styled.text(f"check {counted(len(collided), 'note')}", "$warning"), Action.COLLISIONS)
            )
        else:
            main.top.show_sync(styled.clickable(styled.text(shown, "$muted"), Action.SYNC))
        if report and report.came:
            main.keys.flash(styled.text(f"Synced: {report.came}", "$muted"))
            main.changed()
        self.notices += notices
        if more := notices[_NOTICES_SHOWN + 1 :]:
            notices[_NOTICES_SHOWN:] = [f"And {len(more) + 1:,} more. The list is printed when you quit."]
        for notice in notices:
            main.warn(notice)
