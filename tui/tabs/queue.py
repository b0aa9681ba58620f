"""The Queue tab, and what it shares with the Lists tab: papers that the user puts in order by hand."""

from collections.abc import Callable

from textual.content import Content

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, handles
from shortlist.library import Scope
from shortlist.text.display import counted
from shortlist.tui.tabs.browser import BrowserTab, Listing


class ReorderableTab(BrowserTab):
    def move(self, ids: list[int], by: int) -> None:
        """Store the move. It runs in the thread for writes."""
        raise NotImplementedError

    @handles({Action.MOVE_UP: -1, Action.MOVE_DOWN: 1})
    async def _move(self, by: int) -> None:
        if self.text.strip():
            raise ShortlistError("A search hides some of the order. Press Esc to clear it, then move the paper.")
        if ids := self.targets():
            await self.controller.write(self.move, ids, by)
            self.controller.changed()


class QueueTab(ReorderableTab):
    HINTS = (
        *(Action.READ, Action.BEGIN, Action.FINISH, Action.MOVE_DOWN, Action.MOVE_UP, Action.EXPORT, Action.TAKE_OFF),
        *(Action.NOTE, Action.OPEN, Action.TAGS, Action.SEARCH, Action.UNDO),
    )
    PLACEHOLDER = "Search the queue"

    def finder(self, *, meaning: bool) -> Callable[[int | None], Listing]:
        library, text = self.library, self.text

        def find(limit: int | None) -> Listing:
            how_far = {paper: f"{percent}% read" for paper, percent in library.reader.progress().items()}
            return Listing(library.searches.find(text, limit, within=library.states.queued_ids()), remarks=how_far)

        return find

    def shown(self, listing: Listing) -> None:
        self.list.border_title, self.list.numbered = "Queue", not self.text
        key = self.controller.keymap.shown(Action.QUEUE)
        self.list.empty = Content(
            "No queued paper matches. Press Esc to clear the search."
            if self.text
            else f"The queue is empty. Press {key} on a paper in the Library, or keep some in Triage."
        )

    async def scopes(self) -> dict[str, Scope]:
        scopes = await super().scopes()
        return scopes | {"these results": Scope(tuple(await self.everything()))} if self.text else scopes

    def move(self, ids: list[int], by: int) -> None:
        self.library.states.move(ids, by)

    @handles(Action.TAKE_OFF)
    async def _take_off(self) -> None:
        if ids := self.targets():
            await self.controller.write(self.library.set_status, ids, "new")
            self.controller.say(f"Took {counted(len(ids))} off the queue", undoable=True)
