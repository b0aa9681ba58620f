"""The main screen: it holds the tabs, turns keys into actions, and keeps what is shown up to date."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import TABS, Action, Hint, TabName, handlers_of
from shortlist.frontend.config import Config
from shortlist.frontend.desktop import open_link
from shortlist.system.log import logged
from shortlist.text.display import counted, one_line
from shortlist.tui.backend import Backend
from shortlist.tui.embedder import Embedder
from shortlist.tui.jobs import Jobs
from shortlist.tui.key_gate import KeyGate
from shortlist.tui.keymap import Keymap
from shortlist.tui.tabs.library import LibraryTab
from shortlist.tui.tabs.tab import Tab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.bars import KeyBar, TopBar
from shortlist.tui.widgets.search_bar import SearchBox
from shortlist.tui.widgets.text_pane import TextPane

if TYPE_CHECKING:
    from shortlist.library.records import Draft
    from shortlist.tui.note_saver import NoteSaver
    from shortlist.tui.screens.dialog import Dialog
    from shortlist.tui.syncer import Syncer
    from shortlist.tui.widgets.note_editor import NoteEditor

P = ParamSpec("P")
T = TypeVar("T")

_POLL_SECONDS = 1.0  # for changes made by other processes
_PDFS_SECONDS = 3.0  # between looks at the attached files
_MODEL_SECONDS = 2.0  # between looks for papers to embed
_FIRST_PAINT_SECONDS = 0.3
_WIDTHS = [(0, "-narrow"), (100, "-medium"), (136, "-wide")]
_WORKING_SECONDS = 0.5
_WORKING = styled.text("Working…", "$muted")
_HISTORY = 50
_WHILE_TYPING = (Action.PALETTE, Action.THEME)


def _deferred() -> Any:
    """The module of all that the first paint does not need."""
    from shortlist.tui import deferred

    return deferred


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = _WIDTHS

    def __init__(
        self, backend: Backend, config: Config, keymap: Keymap, gate: KeyGate, session: dict[str, Any]
    ) -> None:
        super().__init__(id="main")
        self.backend, self.library, self.config, self.keymap, self.gate = backend, backend.library, config, keymap, gate
        self.top, self.keys = TopBar(), KeyBar(keymap.shown(Action.CANCEL))
        self.jobs = Jobs(self, backend, self.keys)
        self.embedder = Embedder(self)
        self.editor: NoteEditor | None = None
        self.history: list[str] = session.get("history", [])
        self._stored_session = session
        self._tidying: asyncio.Future[int] | None = None
        self.revision = self.library.housekeeping.revision()
        self.tabs: dict[TabName, Tab] = {}
        self.tab_name = TabName(session["tab"]) if session.get("tab") in TABS and self.library.papers.any() else TABS[0]

    def _make(self, name: TabName) -> Tab:
        kind: type[Tab] = LibraryTab
        if name is not TabName.LIBRARY:
            kind = _deferred().TABS[name]
        tab = self.tabs[name] = kind(self, self._stored_session.get("tabs", {}).get(name, {}))
        tab.bar.box.history = self.history
        return self.tabs[name]

    @property
    def tab(self) -> Tab:
        return self.tabs[self.tab_name]

    def compose(self) -> ComposeResult:
        self.add_class([name for width, name in _WIDTHS if width <= self.app.size.width][-1])
        yield self.top
        yield self._make(self.tab_name)
        yield self.keys

    async def on_mount(self) -> None:
        self.top.active = self.tab_name
        self.tab.focus_pane()
        self.changed()
        with suppress(TimeoutError):  # painting empty panes first would only put the list off
            await asyncio.wait_for(self.tab.settled(), _FIRST_PAINT_SECONDS)
        self._say_taken_in(self.library.drafts_taken_in)
        self.set_timer(_FIRST_PAINT_SECONDS, _deferred)  # while the user is still reading, and not at their first key
        self.set_interval(_POLL_SECONDS, self._poll)
        self.set_timer(_POLL_SECONDS, lambda: self.run_worker(self._back_up(), group="backup"))
        self.set_interval(_PDFS_SECONDS, self.jobs.follow_pdfs)
        self.set_interval(_MODEL_SECONDS, self.embedder.look)

    async def _back_up(self) -> None:
        """Make the daily backup ahead of the day's first write, which would otherwise wait for it."""
        try:
            await self.backend.run_job(self.library.housekeeping.back_up_daily)
        except ShortlistError as error:
            self.show_error(error)

    async def open_tab(self, name: TabName) -> Tab:
        if name != self.tab_name:
            self.tab.display = False
            if name not in self.tabs:
                await self.mount(self._make(name), before=self.keys)
            self.tab_name = self.top.active = name
            self.tab.display = True
            self.top.refresh()
            self.tab.focus_pane()
            self.changed()
        return self.tab

    async def library_tab(self) -> LibraryTab:
        tab = await self.open_tab(TabName.LIBRARY)
        assert isinstance(tab, LibraryTab)
        return tab

    async def show_in_library(self, query: str) -> None:
        (await self.library_tab()).show_search({"query": query})

    def changed(self) -> None:
        """The library may have changed: load what is shown again. The paper above an open note stays as it is."""
        if self.editor:
            return
        self.tab.reload()
        self.run_worker(self._count(), group="count")

    async def _count(self) -> None:
        def count() -> tuple[object, int, int]:
            return (
                self.library.housekeeping.revision(),
                self.library.papers.count(),
                len(self.library.states.queued_ids()),
            )

        with logged(ShortlistError):  # the tab says what is wrong
            self.revision, self.top.papers, self.top.queued = await self.backend.run_search(count)
        self.top.refresh()

    def _poll(self) -> None:
        self.syncer.look()
        with logged(ShortlistError):
            if self.library.housekeeping.revision() != self.revision and not self.tab.loading_data:
                self.changed()
        if (self._tidying is None or self._tidying.done()) and not self.tab.bar.box.has_focus:
            self._say_taken_in(self._tidying.result() if self._tidying else 0)
            self._tidying = self.backend.run_write(self._tidy, self._session())

    def _say_taken_in(self, notes: int) -> None:
        if notes:
            self.keys.flash(styled.text(f"Saved {counted(notes, 'note')} that had been left unfinished", "$success"))

    def _session(self) -> dict[str, Any]:
        tabs = self._stored_session.get("tabs", {}) | {name: tab.state() for name, tab in self.tabs.items()}
        return {"tab": self.tab_name, "tabs": tabs, "theme": self.app.theme, "history": list(self.history)}

    def _tidy(self, session: dict[str, Any]) -> int:
        """Store the user's place, and take in others' abandoned drafts. Returns how many of those."""
        with logged(ShortlistError):  # a read-only library can still be browsed, and a busy one is tried again
            if session != self._stored_session:
                self.library.housekeeping.set_setting("session", session)
                self._stored_session = session
            return self.library.take_in_drafts()
        return 0

    @property
    def drafts(self) -> list[Draft]:
        """The notes that are open, or waiting to be saved."""
        return self.saver.drafts if "saver" in vars(self) else []

    def last_writes(self) -> Callable[[], None]:
        """What is left to store as the app ends, for the thread that writes."""
        drafts, session = self.drafts, self._session()

        def store() -> None:
            for draft in drafts:
                with logged(ShortlistError):
                    draft.save_or_orphan()
                draft.close()
            with logged(ShortlistError):
                self.library.housekeeping.set_setting("session", session)

        return store

    @cached_property
    def saver(self) -> NoteSaver:
        saver: NoteSaver = _deferred().NoteSaver(self)
        return saver

    @cached_property
    def syncer(self) -> Syncer:
        syncer: Syncer = _deferred().Syncer(self)
        return syncer

    @cached_property
    def commands(self) -> list[object]:
        return [group(self) for group in _deferred().COMMANDS]

    def on_key(self, event: events.Key) -> None:
        action = self.keymap.action(event)
        typing = isinstance(self.focused, Input) or self.editor is not None
        if action is Action.SELECT and self.tab_name not in action.tabs:
            return  # Space turns the page there
        if action and (not typing or (action in _WHILE_TYPING and not event.is_printable and not self.editor)):
            event.stop()
            event.prevent_default()
            self.perform(lambda: self.run(action))

    def on_paste(self, event: events.Paste) -> None:
        """A terminal pastes the path of a file that is dropped onto it."""
        if not (self.editor or isinstance(self.focused, Input)):
            self.perform(lambda: _deferred().ImportCommands(self).import_dropped(event.text))

    def action_run(self, name: str) -> None:
        self.perform(lambda: self.run(Action[name]))

    def action_tab(self, name: str) -> None:
        self.perform(lambda: self.open_tab(TabName(name)))

    def on_text_pane_followed(self, event: TextPane.Followed) -> None:
        async def follow(target: str | int) -> None:
            if isinstance(target, int):
                await self.show_in_library(f"id:{target}")
            else:
                self.say(f"Opened {open_link(target)}")

        self.perform(lambda: follow(event.target))

    def perform(self, action: Callable[[], Awaitable[object]]) -> None:
        """Run an action. Later keys wait for it, except while it is asking something or its write is slow."""

        async def guarded() -> None:
            self.gate.enter(guarded)
            working = self.set_timer(_WORKING_SECONDS, self._say_working)
            try:
                self.on_note_editor_done()  # the user has clicked elsewhere
                await action()
            except ShortlistError as error:
                self.show_error(error)
            finally:
                working.stop()
                if self.keys.message is _WORKING:
                    self.keys.flash(Content())
                self.gate.release()
                self.show_hints()

        if self.gate.open.is_set():
            self.gate.hold(guarded)
            self.keys.flash(Content())
            self.run_worker(guarded(), group="action")

    def _say_working(self) -> None:
        if self.is_active and not self.keys.message and not self.jobs.running:
            self.keys.flash(_WORKING)

    async def run(self, action: Action) -> None:
        if self.tab_name not in action.tabs:
            self.keys.flash(
                styled.text(f"That key works in: {', '.join(tab.title() for tab in action.tabs)}", "$muted")
            )
            return
        if action.tabs != TABS or action is Action.EXPORT:  # it works on what is shown, so that must be current
            await self.tab.ready(action)
        await handlers_of(*self.commands, self.tab)[action]()

    def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        """Make an action's write. It is made in its turn, however long that takes, and keys wait only a moment."""
        return self.gate.patiently(self.backend.run_write(work, *args, **kwargs))

    async def ask(self, dialog: Dialog[T]) -> T | None:
        if self.editor or not self.is_active:
            return None  # a slow write came first, and the user is typing elsewhere by now
        answer: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        turn = self.gate.turn

        def answered(value: T | None) -> None:
            self.gate.hold(turn)
            answer.set_result(value)

        dialog.briefly = self.gate.briefly
        await self.app.push_screen(dialog, answered)
        self.gate.release()
        value = await answer
        for work in dialog.unfinished:
            self.gate.release()
            self.keys.flash(_WORKING)
            await work
        return value

    def say(self, message: str, *, undoable: bool = False, style: str = "$success") -> None:
        """Report what an action did, and show its effect."""
        undo = styled.keys([(self.keymap.shown(Action.UNDO), "undo")]) if undoable else Content()
        self.keys.flash(styled.joined([styled.text(message, style), undo], "   "))
        self.changed()

    def show_error(self, error: ShortlistError) -> None:
        self.notify(one_line(str(error)), severity="error", markup=False, timeout=8)

    def warn(self, message: str) -> None:
        self.notify(one_line(message), severity="warning", markup=False, timeout=10)

    def on_search_box_left(self, event: SearchBox.Left) -> None:
        if query := event.query.strip():
            self.history[:] = list(dict.fromkeys([query, *self.history]))[:_HISTORY]

    def on_tab_updated(self) -> None:
        self.show_hints()

    def on_descendant_focus(self) -> None:
        self.show_hints()

    def on_note_editor_done(self) -> None:
        if (editor := self.editor) and self.tab.detail:
            self.editor = None
            self.tab.detail.remove_class("-editing")
            self.tab.focus_pane(editor.came_from if self.focused is editor else self.focused)
            editor.remove()
            editor.links.remove()
            self.saver.save(editor.draft)

    def show_hints(self) -> None:
        if not self.tab.is_attached:
            return  # the app is closing
        box = self.tab.bar.box
        hints: Sequence[Hint]
        if self.editor:
            hints = [("Esc", "done"), ("Ctrl+Z", "undo typing"), ("[[", "link a paper")]
        elif box.has_focus and box.completions:
            hints = [("Tab", "   ".join(one_line(label) for label, _ in box.completions))]
        elif box.has_focus:
            hints = [("Enter", "done"), ("↑", "history"), ("try", 'venue: year: author: tag: status: "a phrase" -word')]
        else:
            hints = [*self.tab.hints(), Action.HELP]
        shown = [
            (self.keymap.shown(hint), hint.label, hint) if isinstance(hint, Action) else (*hint, None) for hint in hints
        ]
        self.keys.show_hints([hint for hint in shown if hint[0]])
