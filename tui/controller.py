"""The app's state and its work behind the screen. Tabs and commands talk to it, and it to a `Stage`."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from textual.app import App

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import ANYWHERE, TABS, Action, handlers_of
from shortlist.frontend.config import Config
from shortlist.library import Library
from shortlist.system.log import logged
from shortlist.text.display import counted
from shortlist.tui.embedder import Embedder
from shortlist.tui.jobs import Jobs
from shortlist.tui.key_gate import KeyGate
from shortlist.tui.keymap import Keymap
from shortlist.tui.stage import Flashed, Stage, Status, View
from shortlist.tui.threads import Threads

if TYPE_CHECKING:
    from shortlist.connector.server import Connector
    from shortlist.library.records import Draft
    from shortlist.tui.note_saver import NoteSaver
    from shortlist.tui.screens.dialog import Dialog
    from shortlist.tui.syncer import Syncer

P = ParamSpec("P")
T = TypeVar("T")

WORKING = "Working…"
_TICK_SECONDS = 1.0  # between looks for what other programs have changed
_TICKS_FOR_PDFS = 3
_SLOW_SECONDS = 0.5  # an action that takes longer says that it is working
_HISTORY = 50


def deferred() -> Any:
    """The module of all that the first paint does not need."""
    from shortlist.tui import deferred

    return deferred


class Controller:
    stage: Stage

    def __init__(self, app: App[None], library: Library, config: Config, gate: KeyGate) -> None:
        self.app, self.library, self.config, self.gate = app, library, config, gate
        self.keymap, self.closing = Keymap(config.keys), threading.Event()
        self.run_write = Threads("write", 1)  # so that writes keep their order
        self.run_ranking = Threads("ranking", 1)  # and other long reads: several at once would slow the keys
        self.run_thread = Threads("work", 8)
        self.session: dict[str, Any] = library.housekeeping.setting("session", {})  # as it was last stored
        self.history: list[str] = self.session.get("history", [])
        self.status = Status()
        self.shown_revision = library.housekeeping.revision()
        self._counted_revision: object = None
        self._ticks = 0
        self.list_added_to: str | None = None  # which the Lists tab opens on next
        self.connector: Connector | None = None  # while the browser can save here
        self.jobs, self.embedder = Jobs(self), Embedder(self)

    @property
    def view(self) -> View:
        return self.stage.tab

    @cached_property
    def saver(self) -> NoteSaver:
        saver: NoteSaver = deferred().NoteSaver(self)
        return saver

    @cached_property
    def syncer(self) -> Syncer:
        syncer: Syncer = deferred().Syncer(self)
        return syncer

    @cached_property
    def commands(self) -> list[object]:
        return [group(self) for group in deferred().COMMANDS]

    # Actions

    def perform(self, action: Callable[[], Awaitable[object]]) -> None:
        """Run an action in its turn. Later keys wait for it, except while it is asking something or writing slowly."""

        async def in_turn() -> None:
            while not (is_first or self.gate.open.is_set()):
                await self.gate.open.wait()
            self.gate.hold(in_turn)
            self.gate.enter(in_turn)
            self.flash("")
            slow = asyncio.get_running_loop().call_later(_SLOW_SECONDS, self.flash, WORKING)
            try:
                self.stage.leave_note()  # the user has clicked elsewhere
                await action()
            except ShortlistError as error:
                self.show_error(error)
            finally:
                slow.cancel()
                self.gate.release()
                self.stage.action_ended()

        if is_first := self.gate.open.is_set():
            self.gate.hold(in_turn)
        self.app.run_worker(in_turn(), group="action")

    async def run(self, action: Action) -> None:
        if self.stage.tab_name not in action.tabs:
            places = (
                "the tabs. Esc leaves the reader" if action.tabs == TABS else ", ".join(map(str.title, action.tabs))
            )
            self.flash(f"That key works in: {places}")
            return
        works_on_what_is_shown = action.tabs not in (TABS, ANYWHERE) or action is Action.EXPORT
        if works_on_what_is_shown:
            await self.view.ready(action)
        await handlers_of(*self.commands, *self.view.commands, self.view)[action]()

    def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        """Make an action's write. It is made in its turn, however long that takes, and keys wait only a moment."""
        return self.gate.release_if_slow(self.run_write(work, *args, **kwargs))

    async def ask(self, dialog: Dialog[T]) -> T | None:
        if self.stage.is_editing_note or not self.stage.is_active:
            return None  # a slow write came first, and the user is typing elsewhere by now
        answer: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        turn = self.gate.turn

        def answered(value: T | None) -> None:
            self.gate.hold(turn)
            answer.set_result(value)

        dialog.ends_soon = self.gate.ends_soon
        await self.app.push_screen(dialog, answered)
        self.gate.release()
        value = await answer
        for work in dialog.unfinished:
            self.gate.release()
            self.flash(WORKING)
            await work
        return value

    # Telling the user

    def flash(self, message: str, style: str = "$muted", *, undoable: bool = False) -> None:
        """Show a message in place of the keys, for a moment."""
        self.stage.post_message(Flashed(message, style, undoable))

    def say(self, message: str, *, undoable: bool = False, style: str = "$success") -> None:
        """Report what an action did, and show its effect."""
        self.flash(message, style, undoable=undoable)
        self.changed()

    def show_error(self, error: ShortlistError) -> None:
        self.app.notify(str(error), severity="error")

    def warn(self, message: str) -> None:
        self.app.notify(message, severity="warning")

    def update_status(self, **changes: Any) -> None:
        if (status := replace(self.status, **changes)) != self.status:
            self.status = status
            self.stage.post_message(Status.Changed())

    def remember_search(self, query: str) -> None:
        self.history[:] = list(dict.fromkeys(filter(None, [query.strip(), *self.history])))[:_HISTORY]

    # Keeping up with the library

    def start(self) -> None:
        self._say_taken_in(self.library.drafts_taken_in)
        self.app.set_interval(_TICK_SECONDS, self._tick)

    def start_once(self, group: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Start a worker, unless one of its group is still at work: a thread cannot be cancelled."""
        if not (self.closing.is_set() or any(w.group == group and not w.is_finished for w in self.app.workers)):
            self.app.run_worker(work(), group=group)

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self.gate.last_key_at

    def changed(self) -> None:
        """The library may have changed: load what is shown again. The paper above an open note stays as it is."""
        if not self.stage.is_editing_note:
            self.view.reload()

    def note_loading(self) -> None:
        """Note what a tab is about to show, so that the app's own write is not taken for another program's."""
        with logged(ShortlistError):  # the tab says what is wrong
            if (revision := self.library.housekeeping.revision()) != self.shown_revision or self.status.queued is None:
                self.shown_revision = revision
                self.update_status(queued=self.library.states.queue_length())

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks == 1:
            self.start_once("backup", self._back_up)
            self.start_once("connector", deferred().BrowserCommands(self).resume)
        if self._ticks % _TICKS_FOR_PDFS == 0:
            self.jobs.follow_pdfs()
        self.syncer.look()
        self.embedder.look()
        with logged(ShortlistError):
            if self.library.housekeeping.revision() != self.shown_revision and not self.view.is_loading:
                self.changed()
        if not self.view.is_searching:
            self.start_once("session", self._store_session)
        if self._counted_revision != self.shown_revision and self.idle_seconds > _TICK_SECONDS * 2:
            self.recount()

    def recount(self) -> None:
        """Count the inbox and what needs attention. That may rank papers, so it waits for a pause unless asked."""

        async def count_inbox() -> None:
            with logged(ShortlistError):
                self.update_status(inbox=await self.run_ranking(lambda: self.library.news.inbox()))

        async def count_concerns() -> None:
            with logged(ShortlistError):
                self.update_status(concerns=await self.run_thread(lambda: self.library.attention.all()))

        if not self.jobs.running:
            self._counted_revision = self.shown_revision
            self.app.run_worker(count_inbox(), group="inbox", exclusive=True)
            self.start_once("attention", count_concerns)

    async def _back_up(self) -> None:
        """Make the daily backup ahead of the day's first write, which would otherwise wait for it."""
        try:
            await self.run_thread(self.library.housekeeping.back_up_daily)
        except ShortlistError as error:
            self.show_error(error)

    def _say_taken_in(self, notes: int) -> None:
        if notes:
            self.flash(f"Saved {counted(notes, 'note')} that had been left unfinished", "$success")

    def _present_session(self) -> dict[str, Any]:
        tabs = self.session.get("tabs", {}) | self.stage.states()
        return {"tab": self.stage.last_tab, "tabs": tabs, "theme": self.app.theme, "history": list(self.history)}

    async def _store_session(self) -> None:
        """Store the user's place, and take in others' abandoned drafts."""
        with logged(ShortlistError):  # a read-only library can still be browsed, and a busy one is tried again
            if (session := self._present_session()) != self.session:
                await self.run_write(self.library.housekeeping.set_setting, "session", session)
                self.session = session
            self._say_taken_in(await self.run_write(self.library.take_in_drafts))

    # Ending

    @property
    def drafts(self) -> list[Draft]:
        """The notes that are open, or waiting to be saved."""
        return self.saver.drafts if "saver" in vars(self) else []

    def last_writes(self) -> Callable[[], None]:
        """What is left to store as the app ends, for the thread that writes."""
        drafts, session, place = self.drafts, self._present_session(), self.view.last_write()

        def store() -> None:
            for draft in drafts:
                with logged(ShortlistError):
                    draft.save_or_orphan()
                draft.close()
            with logged(ShortlistError):
                self.library.housekeeping.set_setting("session", session)
            with logged(ShortlistError):
                place()

        return store

    def stop_connector(self) -> None:
        running, self.connector = self.connector, None
        if running:
            running.stop()

    def close(self) -> None:
        """Wait for the writes, and for other threads to notice the end."""
        self.closing.set()
        self.stop_connector()
        if self._counted_revision is not None:
            self.library.attention.close()
        self.run_write.executor.shutdown()
        self.run_ranking.executor.shutdown(cancel_futures=True)
        self.run_thread.executor.shutdown(cancel_futures=True)
