"""Statuses, ratings, lists and removal, and taking them back."""

from shortlist.text.wording import counted, shortened
from shortlist.tui.actions import RATINGS, STATUS_SET_BY, Action
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.handlers import handles
from shortlist.tui.screens.picker import Picker
from shortlist.tui.screens.prompt import Confirm
from shortlist.tui.widgets.choices import Choice


class StatusCommands(CommandGroup):
    def _named(self, ids: list[int]) -> str:
        return counted(len(ids)) if len(ids) > 1 else f"“{shortened(self.library.get(ids[0]).title, 40)}”"

    @handles(STATUS_SET_BY)
    async def _mark(self, status: str) -> None:
        ids = self.targets
        status = await self.write(self.library.states.toggle_status, ids, status)
        self.say(f"{status.title()}: {self._named(ids)}", undoable=True)

    @handles({action: stars for stars, action in enumerate(RATINGS)})
    async def _rate(self, stars: int) -> None:
        changed = await self.write(self.library.states.rate, ids := self.targets, stars or None)
        self.say(f"{'★' * stars or 'No rating'}: {self._named(ids)}", undoable=bool(changed))

    @handles(Action.ADD_TO_LIST)
    async def _add_to_list(self) -> None:
        ids, lists = self.targets, self.library.lists
        choices = [Choice(each.name, each.name, counted(each.size)) for each in lists.all()]
        picker = Picker(
            f"Add {counted(len(ids))} to a list", choices, create=lambda name: Choice(name, name, "new list")
        )
        if name := await self.ask(picker):
            added = await self.write(lists.add, name, ids)
            self.say(f"{'Added to' if added else 'Already on'} {name}: {self._named(ids)}", undoable=bool(added))

    @handles(Action.REMOVE)
    async def _remove(self) -> None:
        ids = self.targets
        named = self._named(ids)
        if await self.confirm_removal(f"Remove {named} from the library?", self.library.notes.count(ids)):
            await self.write(self.library.remove, ids)
            self.say(f"Removed {named}", undoable=True)

    @handles(Action.UNDO)
    async def _undo(self) -> None:
        step = await self.write(self.library.housekeeping.last_step)
        if step and step.papers_added:  # one key too many must not take a whole import away
            question = f"Undo “{step.label}”? Its {counted(step.papers_added)} will leave the library."
            if not await self.ask(Confirm("Undo", question)):
                return
        action = await self.main.tab.undo()
        self.say(f"Undid: {action}" if action else "Nothing to undo")

    @handles(Action.REDO)
    async def _redo(self) -> None:
        action = await self.write(self.library.redo)
        self.say(f"Redid: {action}" if action else "Nothing to redo")
