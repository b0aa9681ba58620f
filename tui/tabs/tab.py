"""What every tab has: a search box, panes to move between, and data that loads off the paint path."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual import events
from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, Hint, handles
from shortlist.library import Marks, Scope
from shortlist.model import Paper
from shortlist.tui.controller import Controller
from shortlist.tui.stage import Excursion, Place
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.detail import Detail
from shortlist.tui.widgets.search_bar import SearchBar, SearchBox


class Tab(Vertical):
    HINTS: ClassVar[tuple[Action, ...]] = ()  # the actions for the key bar
    PLACEHOLDER = ""
    BLANK = True

    class Updated(Message):
        """The key bar may be out of date."""

    def __init__(self, controller: Controller, state: dict[str, Any]) -> None:
        super().__init__()
        self.controller, self.library = controller, controller.library
        self.bar = SearchBar(state.get("query", ""), self.PLACEHOLDER)
        self.bar.box.history = controller.history
        self.detail: Detail | None = None
        self.list_name: str | None = state.get("list")  # that the tab is about
        self.commands: Sequence[object] = ()  # its own, which come before the app's
        self._loaded_for = self.text
        self._stale = False
        self._idle = asyncio.Event()
        self._idle.set()
        self.build(state)

    def build(self, state: dict[str, Any]) -> None:
        """Make the tab's panes, as the user left them in `state`."""
        raise NotImplementedError

    @property
    def text(self) -> str:
        return self.bar.box.value

    @property
    def query_on_screen(self) -> str:
        return self.text

    @property
    def current(self) -> Paper | None:
        return self.detail.paper if self.detail else None

    @property
    def marks(self) -> Marks:
        """The words to find again in the paper's PDF."""
        return Marks()

    @property
    def excursion(self) -> Excursion | None:
        return None

    @property
    def is_searching(self) -> bool:
        return self.bar.box.has_focus

    def arrive(self, place: Place) -> None:
        """Show what `place` asks for. A load follows."""
        if place.query is not None:
            self.set_query(place.query)

    def leave(self) -> None:
        """Another tab is about to be shown."""

    def last_write(self) -> Callable[[], object]:
        """What is left to store if the app ends now, for the thread that writes."""
        return lambda: None

    @property
    def note_frame(self) -> Widget | None:
        """Where a note is edited."""
        return self.detail

    def pdf_page(self, paper: Paper) -> tuple[str | None, int]:
        """The file and the page at which to show a paper."""
        passage = self.library.reader.opening_match(paper, self.marks)
        return (passage.file, passage.page) if passage else (None, self.library.reader.page_reached(paper))

    def show_status(self) -> None:
        """The controller's status has changed."""

    def targets(self) -> list[int]:
        """The papers that an action works on."""
        return [self.current.id] if self.current else []

    async def scopes(self) -> dict[str, Scope]:
        """What could be exported from here, by its name for the user, likeliest first."""
        return {}

    async def undo(self) -> str | None:
        """Take back the last step. Returns what it was."""
        return await self.controller.write(self.library.undo)

    def state(self) -> dict[str, Any]:
        return {"query": self.text}

    def hints(self) -> Sequence[Hint]:
        return self.HINTS

    def panes(self) -> list[Widget]:
        """The panes, in the order of the Tab key. The first is where the user starts."""
        raise NotImplementedError

    def focus_pane(self, pane: Widget | None = None) -> None:
        self.screen.set_focus(pane or self.panes()[0], scroll_visible=False)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("tab", "shift+tab"):
            event.stop()
            panes, focused = self.panes(), self.screen.focused
            step = 1 if event.key == "tab" else -1
            self.focus_pane(panes[(panes.index(focused) + step) % len(panes)] if focused in panes else None)

    async def load(self) -> None:
        """Fetch what the tab shows, and show it unless it is `outdated` by then."""
        raise NotImplementedError

    @property
    def outdated(self) -> bool:
        return self._stale or self.text != self._loaded_for

    @property
    def is_loading(self) -> bool:
        return not self._idle.is_set()

    def reload(self) -> None:
        """Load the tab again. Calls that come during a load are answered by one more."""
        self._stale = True
        if not self.is_loading:
            self._idle.clear()
            self.run_worker(self._keep_loading(), group="load")

    async def _keep_loading(self) -> None:
        try:
            while self.outdated:
                self._stale, self._loaded_for = False, self.text
                self.controller.note_loading()
                try:
                    await self.load()
                except ShortlistError as error:
                    self.bar.tell(styled.text(str(error), "$error"))
                self.post_message(self.Updated())
        finally:
            self._idle.set()

    async def settled(self) -> None:
        """Wait until what is shown answers what was asked."""
        await self._idle.wait()

    @property
    def is_answered(self) -> bool:
        """Whether what is shown is for the present search, even if it lacks the latest changes."""
        return False

    async def ready(self, action: Action) -> None:
        """Wait until a key would fall on the paper that the user means."""
        settling = asyncio.ensure_future(self.settled())
        await (self.controller.gate.ends_soon(settling) if self.is_answered else settling)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.text != self._loaded_for:
            self.reload()

    def on_search_box_left(self, event: SearchBox.Left) -> None:
        self.focus_pane()

    def set_query(self, query: str) -> None:
        self.bar.box.fill(query)
        self.reload()

    @handles(Action.SEARCH)
    async def start_search(self) -> None:
        self.focus_pane(self.bar.box)

    @handles(Action.BACK)
    async def go_back(self) -> None:
        if self.screen.focused is not self.panes()[0]:
            self.focus_pane()
        elif self.text:
            self.set_query("")
