"""The main screen: it holds the tabs and the bars, and hands keys to the controller."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Input

from shortlist.frontend.actions import TABS, Action, Hint, TabName
from shortlist.frontend.desktop import open_link
from shortlist.text.display import one_line
from shortlist.tui.controller import WORKING, Controller, deferred
from shortlist.tui.stage import Flashed, Place, Progressed, Status
from shortlist.tui.tabs.library import LibraryTab
from shortlist.tui.tabs.tab import Tab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.bars import KeyBar, Notices, TopBar
from shortlist.tui.widgets.search_bar import SearchBox
from shortlist.tui.widgets.text_pane import TextPane

if TYPE_CHECKING:
    from shortlist.tui.widgets.note_editor import NoteEditor

_FIRST_PAINT_SECONDS = 0.3
_WIDTHS = [(0, "-narrow"), (100, "-medium"), (136, "-wide")]
_HEIGHTS = [(0, "-low"), (32, "-high")]
_WHILE_TYPING = (Action.PALETTE, Action.THEME)


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BLANK = True
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS

    def __init__(self, controller: Controller) -> None:
        super().__init__(id="main")
        self.controller, self.keymap, self.tabs = controller, controller.keymap, dict[TabName, Tab]()
        self.top = TopBar(self.keymap.shown)
        self.notices = Notices()
        self.keys = KeyBar(self.keymap.shown(Action.CANCEL))
        self.editor: NoteEditor | None = None
        last = controller.session.get("tab")
        self.tab_name = TabName(last) if last in TABS and controller.library.papers.any() else TABS[0]
        self.last_tab = self.tab_name

    def _make(self, name: TabName) -> Tab:
        kind: type[Tab] = LibraryTab if name is TabName.LIBRARY else deferred().TABS[name]
        self.tabs[name] = kind(self.controller, self.controller.session.get("tabs", {}).get(name, {}))
        return self.tabs[name]

    @property
    def tab(self) -> Tab:
        return self.tabs[self.tab_name]

    def states(self) -> dict[str, dict[str, Any]]:
        return {name: tab.state() for name, tab in self.tabs.items()}

    def compose(self) -> ComposeResult:
        for steps, room in zip((_WIDTHS, _HEIGHTS), self.app.size, strict=True):
            self.add_class([name for least, name in steps if least <= room][-1])
        yield from (self.top, self._make(self.tab_name), self.notices, self.keys)

    async def on_mount(self) -> None:
        self.top.show(self.last_tab, self.controller.status)
        self.tab.focus_pane()
        self.tab.reload()
        with suppress(TimeoutError):  # painting empty panes first would only put the list off
            await asyncio.wait_for(self.tab.settled(), _FIRST_PAINT_SECONDS)
        self.set_timer(_FIRST_PAINT_SECONDS, deferred)  # while the user is still reading, and not at their first key
        self.controller.start()

    async def go(self, place: Place) -> None:
        if place.tab != self.tab_name:
            self.tab.leave()
            self.tab.display = False
            if place.tab not in self.tabs:
                await self.mount(self._make(place.tab), before=self.notices)
            self.tab_name, self.last_tab = place.tab, place.tab if place.tab in TABS else self.last_tab
            self.tab.display = True
            self.top.show(self.last_tab, self.controller.status)
        self.tab.focus_pane()
        self.tab.arrive(place)
        self.tab.reload()

    def on_key(self, event: events.Key) -> None:
        action = self.keymap.action(event, in_reader=self.tab_name is TabName.READER)
        typing = isinstance(self.focused, Input) or self.is_editing_note
        if action is Action.SELECT and self.tab_name not in action.tabs:
            return  # Space turns the page there
        if action and (not typing or (action in _WHILE_TYPING and not event.is_printable and not self.editor)):
            event.stop()
            event.prevent_default()
            if action is Action.BACK:
                self.notices.clear()
            self.action_run(action.name)

    def on_paste(self, event: events.Paste) -> None:
        """A terminal pastes the path of a file that is dropped onto it."""
        if not (self.editor or isinstance(self.focused, Input)):
            self.controller.perform(lambda: deferred().ImportCommands(self.controller).import_dropped(event.text))

    def action_run(self, name: str) -> None:
        self.controller.perform(lambda: self.controller.run(Action[name]))

    def action_tab(self, name: str) -> None:
        self.controller.perform(lambda: self.go(Place(TabName(name))))

    def on_text_pane_followed(self, event: TextPane.Followed) -> None:
        async def follow(target: str | int) -> None:
            if isinstance(target, int):
                await self.go(Place(TabName.LIBRARY, f"id:{target}"))
            else:
                self.controller.say(f"Opened {open_link(target)}")

        self.controller.perform(lambda: follow(event.target))

    def on_search_box_left(self, event: SearchBox.Left) -> None:
        self.controller.remember_search(event.query)

    def on_flashed(self, event: Flashed) -> None:
        if event.text != WORKING or (self.is_active and not self.keys.message and not self.controller.jobs.running):
            undo = styled.keys([(self.keymap.shown(Action.UNDO), "undo")] if event.undoable else [])
            self.keys.flash(styled.joined([styled.text(event.text, event.style), undo], "   "))

    def on_progressed(self, event: Progressed) -> None:
        self.keys.show_progress(event)

    def on_status_changed(self, event: Status.Changed) -> None:
        self.top.show(self.last_tab, self.controller.status)
        self.tab.show_status()

    def action_ended(self) -> None:
        self.call_later(self.keys.stop_flashing, WORKING)
        self.on_tab_updated()

    @property
    def is_editing_note(self) -> bool:
        return self.editor is not None

    async def edit_note(self, editor: NoteEditor) -> None:
        if detail := self.tab.note_frame:
            self.editor, editor.came_from = editor, self.focused
            detail.add_class("-editing")
            await detail.mount(editor.links, editor)
            self.tab.focus_pane(editor)

    def leave_note(self) -> None:
        if (editor := self.editor) and (frame := self.tab.note_frame):
            self.editor = None
            frame.remove_class("-editing")
            self.tab.focus_pane(editor.came_from if self.focused is editor else self.focused)
            editor.remove()
            editor.links.remove()
            self.controller.saver.save(editor.draft)

    def on_note_editor_done(self) -> None:
        self.leave_note()

    def on_note_editor_quotation_followed(self, event: NoteEditor.QuotationFollowed) -> None:
        self.controller.perform(lambda: deferred().ReadingCommands(self.controller).go_to_quotation(event.line))

    def on_descendant_focus(self) -> None:
        self.on_tab_updated()

    def on_tab_updated(self) -> None:
        if self.tab.is_attached:  # else the app is closing
            hints = ((self.keymap.shown(h), h.label, h) if isinstance(h, Action) else (*h, None) for h in self._hints())
            self.keys.show_hints([hint for hint in hints if hint[0]])

    def _hints(self) -> Sequence[Hint]:
        box = self.tab.bar.box
        if self.editor:
            return [("Esc", "done"), ("Ctrl+Z", "undo typing"), ("[[", "link a paper"), ("Ctrl+G", "go to a quotation")]
        if box.has_focus and box.completions:
            return [("Tab", "   ".join(one_line(label) for label, _ in box.completions))]
        if box.has_focus and self.tab_name is TabName.READER:
            return [("Enter", "done")]
        if box.has_focus:
            return [("Enter", "done"), ("↑", "history"), ("try", 'venue: year: author: tag: is:mine "a phrase" -word')]
        return [*self.tab.hints(), Action.HELP]

    def keys_here(self) -> list[tuple[str, str]]:
        """The keys that matter in the pane that has the focus, each with what it does."""
        keys = (
            (self.keymap.shown(h), h.help) if isinstance(h, Action) else (h[0], h[1].capitalize())
            for h in self.tab.hints()
        )
        return [each for each in keys if each[0]]
