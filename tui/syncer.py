"""Syncing at the start and while the app is idle, and saying in the top bar how that went."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from shortlist.errors import ShortlistError
from shortlist.library.records import SyncReport
from shortlist.text.metadata.dates import local_time
from shortlist.tui.controller import Controller

IDLE_SECONDS = 5.0  # since the last key
EVERY_SECONDS = 30.0  # between looks at the folder, while nothing changes here
_NOTICES_SHOWN = 3


class Syncer:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._library = controller, controller.library
        self._tried_at: float | None = None
        self._revision: object = None
        self.failure = ""
        self.notices: list[str] = []  # all since the start, to print at the end

    def look(self) -> None:
        """Start a sync if one is due."""
        controller, now = self._controller, time.monotonic()
        if controller.jobs.running:
            return
        if self._tried_at is not None:
            is_due = now - self._tried_at > EVERY_SECONDS or (
                controller.shown_revision != self._revision and not self.failure
            )
            if not is_due or controller.idle_seconds < IDLE_SECONDS or controller.stage.is_editing_note:
                return
        controller.start_once("sync", self._sync)

    async def _sync(self) -> None:
        self._tried_at, self._revision = time.monotonic(), self._controller.shown_revision

        def work() -> SyncReport | None:
            is_on = self._library.housekeeping.is_synced()
            return self._library.syncing.run(cancelled=self._controller.closing.is_set) if is_on else None

        try:
            if report := await self._controller.run_thread(work):
                self.finished(report)
        except ShortlistError as error:
            if str(error) != self.failure:
                self._controller.flash(str(error), "$warning")
            self.failure = str(error)
            self._controller.update_status(sync="not synced", has_sync_failed=True)

    def run_now(self, work: Callable[[], SyncReport]) -> None:
        """Sync as a job, with its progress in sight."""

        async def done(report: SyncReport) -> None:
            self.finished(report)
            self._controller.say("Cancelled. The next sync goes on from here" if report.cancelled else report.summary)

        self._controller.jobs.start("Syncing", work, done)

    def finished(self, report: SyncReport | None = None) -> None:
        """Show the state of things, and what a sync has brought."""
        controller, syncing, self.failure = self._controller, self._library.syncing, ""
        status = syncing.status()
        when = local_time(status.synced_at) if status.settings.folder and status.synced_at else ""
        shown = when and f"synced {when[11:] if when.startswith(str(date.today())) else when[:10]}"
        controller.update_status(sync=shown, has_sync_failed=False)
        if report and report.came:
            controller.flash(f"Synced: {report.came}")
            controller.changed()
        notices = syncing.notices(replace(report, collisions=[])) if report else []  # those need attention
        self.notices += notices
        if more := notices[_NOTICES_SHOWN + 1 :]:
            notices[_NOTICES_SHOWN:] = [f"And {len(more) + 1:,} more. The list is printed when you quit."]
        for notice in notices:
            controller.warn(notice)
