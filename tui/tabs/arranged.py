"""A tab whose papers the user puts in order by hand."""

from __future__ import annotations

from functools import partialmethod

from shortlist.errors import ShortlistError
from shortlist.tui.tabs.browser import Browser


class Arranged(Browser):
    def move(self, ids: list[int], by: int) -> None:
        """Store the move. It runs in the thread for writes."""
        raise NotImplementedError

    async def _move(self, by: int) -> None:
        if self.text.strip():
            raise ShortlistError("A search hides some of the order. Press Esc to clear it, then move the paper.")
        if ids := self.targets():
            await self.backend.write(self.move, ids, by)
            self.host.changed()

    do_move_up = partialmethod(_move, -1)
    do_move_down = partialmethod(_move, 1)
