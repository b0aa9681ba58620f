"""What every group of commands starts from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.text.wording import counted
from shortlist.tui.screens.prompt import Confirm

if TYPE_CHECKING:
    from shortlist.tui.screens.main import MainScreen


class CommandGroup:
    def __init__(self, main: MainScreen) -> None:
        self.main, self.library, self.backend = main, main.library, main.backend
        self.write, self.ask, self.say = main.write, main.ask, main.say

    @property
    def targets(self) -> list[int]:
        """The selection, else the paper under the cursor."""
        return self.main.tab.targets() or [self.paper.id]

    @property
    def paper(self) -> Paper:
        if not (current := self.main.tab.current):
            raise ShortlistError("There is no paper here to do that to.")
        return self.library.get(current.id)

    async def confirm_removal(self, question: str, notes: int) -> bool:
        going = f" {counted(notes, 'note')} will go too. “Recover a note” in the palette brings notes back."
        return bool(await self.ask(Confirm("Remove", question + going * bool(notes))))
