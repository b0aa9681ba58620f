"""The Queue tab: what to read, in the user's own order."""

from __future__ import annotations

from collections.abc import Callable

from textual.content import Content

from shortlist.text.wording import counted
from shortlist.tui.tabs.arranged import Arranged
from shortlist.tui.tabs.browser import Listing
from shortlist.tui.tabs.tab import Scope


class QueueTab(Arranged):
    HINTS = ("begin", "finish", "move_down", "move_up", "export", "take_off", "note", "open", "tags", "search", "undo")
    PLACEHOLDER = "Search the queue"

    def finder(self) -> Callable[[int | None], Listing]:
        library, text = self.library, self.text
        return lambda limit: Listing(library.finder.find(text, limit, within=library.states.queue()))

    def shown(self, listing: Listing) -> None:
        self.list.border_title, self.list.numbered = "Queue", not self.text
        key = self.host.keymap.shown("queue")
        self.list.empty = Content(
            "No queued paper matches. Press Esc to clear the search."
            if self.text
            else f"The queue is empty. Press {key} on a paper in the Library, or keep some in Triage."
        )

    async def scopes(self) -> list[Scope]:
        return await super().scopes() + ([Scope("these results", await self.everything())] if self.text else [])

    def move(self, ids: list[int], by: int) -> None:
        self.library.states.move(ids, by)

    async def do_take_off(self) -> None:
        if ids := self.targets():
            await self.backend.write(self.library.set_status, ids, "new")
            self.host.say(f"Took {counted(len(ids))} off the queue", undoable=True)
