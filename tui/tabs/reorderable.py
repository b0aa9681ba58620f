"""A tab whose papers the user puts in order by hand."""

from shortlist.errors import ShortlistError
from shortlist.tui.actions import Action
from shortlist.tui.handlers import handles
from shortlist.tui.tabs.browser import BrowserTab


class ReorderableTab(BrowserTab):
    def move(self, ids: list[int], by: int) -> None:
        """Store the move. It runs in the thread for writes."""
        raise NotImplementedError

    @handles({Action.MOVE_UP: -1, Action.MOVE_DOWN: 1})
    async def _move(self, by: int) -> None:
        if self.text.strip():
            raise ShortlistError("A search hides some of the order. Press Esc to clear it, then move the paper.")
        if ids := self.targets():
            await self.host.write(self.move, ids, by)
            self.host.changed()
