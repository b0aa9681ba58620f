"""Statuses, ratings, lists and removal, and taking them back."""

from itertools import pairwise

from textual import events

from shortlist.frontend.actions import RATINGS, STATUS_SET_BY, Action, TabName, handles
from shortlist.text.display import counted, shortened
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.screens.questions import Confirm, Picker
from shortlist.tui.widgets.rows import Choice

_COUNT_SECONDS = 0.5
_MOVES = ("j", "k", "g", "G")


class StatusCommands(CommandGroup):
    _warned_at = 0.0

    def _named(self, ids: list[int]) -> str:
        return counted(len(ids)) if len(ids) > 1 else f"“{shortened(self.library.get(ids[0]).title, 40)}”"

    @handles(STATUS_SET_BY)
    async def _mark(self, status: str) -> None:
        ids = self.targets
        status = await self.write(self.library.states.toggle_status, ids, status)
        self.say(f"{status.title()}: {self._named(ids)}", undoable=True)

    @handles({action: stars for stars, action in enumerate(RATINGS)})
    async def _rate(self, stars: int) -> None:
        """In Vim a digit starts a count, so a rating says loudly what it did, and warns if a move follows at once."""
        controller, ids = self.controller, self.targets
        former = self.library.get(ids[0]).rating if len(ids) == 1 else None
        changed = await self.write(self.library.rate, ids, stars or None)
        was = f" (it had {'★' * former})" if former and changed else ""
        message = f"{'★' * stars or 'No rating'}: {self._named(ids)}{was}"
        self.say(message, undoable=bool(changed), style="bold reverse $warning")

        def warn_of_count() -> None:
            keys = [
                event
                for event in controller.gate.recent
                if isinstance(event, events.Key) and event.time > self._warned_at
            ]
            for digit, move in pairwise(keys):
                if digit.key == str(stars) and move.key in _MOVES and move.time - digit.time < _COUNT_SECONDS:
                    self._warned_at = move.time
                    undo = controller.keymap.shown(Action.UNDO)
                    controller.warn(f"{digit.key}{move.key} is not a count here. {message}. {undo} undoes that.")

        if changed:
            controller.app.set_timer(_COUNT_SECONDS, warn_of_count)

    @handles(Action.ADD_TO_LIST)
    async def _add_to_list(self) -> None:
        ids, lists = self.targets, self.library.lists
        choices = [Choice(each.name, each.name, counted(each.size)) for each in lists.all()]
        picker = Picker(
            f"Add {counted(len(ids))} to a list", choices, create=lambda name: Choice(name, name, "new list")
        )
        if name := await self.ask(picker):
            added = await self.write(lists.add, name, ids)
            if self.controller.stage.tab_name is not TabName.LISTS:
                self.controller.list_added_to = lists.get(name).name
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
        self.controller.app.clear_notifications()  # they may be about the step
        action = await self.controller.view.undo()
        self.say(f"Undid: {action}" if action else "Nothing to undo")

    @handles(Action.REDO)
    async def _redo(self) -> None:
        action = await self.write(self.library.redo)
        self.say(f"Redid: {action}" if action else "Nothing to redo")
