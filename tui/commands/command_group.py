"""What every group of commands starts from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from shortlist.errors import ShortlistError
from shortlist.library.records import Change
from shortlist.model import Paper
from shortlist.text.display import counted
from shortlist.tui.screens.questions import ChangesDialog, Confirm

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

    def review_changes(
        self, doing: str, preview: Callable[[], Sequence[Change]], change: Callable[[], Sequence[Change]]
    ) -> None:
        """Show the changes that `preview` finds, and make them with `change` if the user agrees."""

        async def changed(changes: Sequence[Change]) -> None:
            self.say(f"Changed {counted(len({each.paper_id for each in changes}))}", undoable=bool(changes))

        async def review(changes: Sequence[Change]) -> None:
            if not changes:
                self.say("There is nothing to change")
            elif await self.ask(ChangesDialog(changes)):
                self.main.jobs.start(doing, change, changed)

        async def found(changes: Sequence[Change]) -> None:
            self.main.call_later(self.main.perform, lambda: review(changes))

        self.main.jobs.start(doing, preview, found)

    async def confirm_removal(self, question: str, notes: int) -> bool:
        going = f" {counted(notes, 'note')} will go too. “Recover a note” in the palette brings notes back."
        return bool(await self.ask(Confirm("Remove", question + going * bool(notes))))
