"""Statuses, ratings, lists and removal, and taking them back."""

from __future__ import annotations

from functools import partialmethod

from shortlist.text.wording import counted, shortened
from shortlist.tui.commands.group import Group
from shortlist.tui.screens.picker import Picker
from shortlist.tui.screens.prompt import Confirm
from shortlist.tui.undoing import may_undo
from shortlist.tui.widgets.choices import Choice


class Deciding(Group):
    def _named(self, ids: list[int]) -> str:
        return counted(len(ids)) if len(ids) > 1 else f"“{shortened(self.library.get(ids[0]).title, 40)}”"

    async def _mark(self, status: str) -> None:
        ids = self.targets
        if await self.write(self.library.states.all_have, ids, status):
            status = "new"
        await self.write(self.library.set_status, ids, status)
        self.say(f"{status.title()}: {self._named(ids)}", undoable=True)

    do_queue = partialmethod(_mark, "queued")
    do_dismiss = partialmethod(_mark, "dismissed")
    do_later = partialmethod(_mark, "later")
    do_begin = partialmethod(_mark, "reading")
    do_finish = partialmethod(_mark, "read")

    async def _rate(self, stars: int) -> None:
        await self.write(self.library.rate, ids := self.targets, stars or None)
        self.say(f"{'★' * stars or 'No rating'}: {self._named(ids)}", undoable=True)

    do_rate_0 = partialmethod(_rate, 0)
    do_rate_1 = partialmethod(_rate, 1)
    do_rate_2 = partialmethod(_rate, 2)
    do_rate_3 = partialmethod(_rate, 3)
    do_rate_4 = partialmethod(_rate, 4)
    do_rate_5 = partialmethod(_rate, 5)

    async def do_add_to_list(self) -> None:
        ids, lists = self.targets, self.library.lists
        choices = [Choice(each.name, each.name, counted(each.size)) for each in lists.all()]
        if name := await self.ask(Picker(f"Add {counted(len(ids))} to a list", choices, create="list")):
            await self.write(lists.add, name, ids)
            self.say(f"Added to {name}: {self._named(ids)}", undoable=True)

    async def do_remove(self) -> None:
        ids = self.targets
        named = self._named(ids)
        if await self.ask(Confirm("Remove", f"Remove {named} from the library, with any notes and tags?")):
            await self.write(self.library.remove, ids)
            self.say(f"Removed {named}", undoable=True)

    async def do_undo(self) -> None:
        if not await may_undo(self.main):
            return
        action = await self.write(self.library.undo)
        self.say(f"Undid: {action}" if action else "Nothing to undo")

    async def do_redo(self) -> None:
        action = await self.write(self.library.redo)
        self.say(f"Redid: {action}" if action else "Nothing to redo")
