"""Keeping tags, venues, imports and duplicates in order."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from shortlist.frontend.actions import Action, handles
from shortlist.frontend.fuzzy import ranked
from shortlist.text.display import counted
from shortlist.text.metadata.dates import local_time
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.screens.duplicates import DuplicatesDialog
from shortlist.tui.screens.questions import Picker, Prompt
from shortlist.tui.widgets.rows import Choice

T = TypeVar("T")


_DEALT_WITH_BY = {
    "recover": Action.RECOVER,
    "collisions": Action.COLLISIONS,
    "files": Action.RELINK,
    "doubts": Action.REVIEW,
    "duplicates": Action.DUPLICATES,
}


def _choices(counts: Mapping[str, int]) -> list[Choice[str]]:
    return [Choice(name, name, counted(number)) for name, number in counts.items()]


class CleanupCommands(CommandGroup):
    async def _pick(self, title: str, choices: list[Choice[T]], if_none: str) -> T | None:
        if not choices:
            self.say(if_none)
        return await self.ask(Picker(title, choices)) if choices else None

    async def _rename(self, old: str, counts: Mapping[str, int], rename: Callable[[str, str], None]) -> None:
        others = [choice for choice in _choices(counts) if choice.value != old]
        prompt = Prompt(
            f"Rename {old}",
            placeholder="The new name",
            about="A name that exists already merges the two.",
            complete=lambda text: [others[at] for at in ranked(text, [choice.label for choice in others])],
            submit=lambda new: self.write(rename, old, new),
        )
        if new := await self.ask(prompt):
            self.say(f"{old} is now {new}", undoable=True)

    @handles(Action.MANAGE_TAGS)
    async def _manage_tags(self) -> None:
        tags = self.library.tags
        counts = tags.counts()
        when_empty = f"No tags yet. Press {self.controller.keymap.shown(Action.TAGS)} on a paper"
        if tag := await self._pick("Tags", _choices(counts), when_empty):
            choices = [Choice(False, "Rename, or merge into another tag"), Choice(True, "Delete from every paper")]
            if delete := await self.ask(Picker(f"#{tag}", choices)):
                await self.write(tags.delete, tag)
                self.say(f"Deleted #{tag}", undoable=True)
            elif delete is not None:
                await self._rename(tag, counts, tags.rename)

    @handles(Action.MANAGE_VENUES)
    async def _manage_venues(self) -> None:
        counts = await self.controller.run_thread(self.library.venues.counts)
        if venue := await self._pick("Rename or merge a venue", _choices(counts), "No paper has a venue yet"):
            await self._rename(venue, counts, self.library.venues.rename)

    @handles(Action.REMOVE_IMPORT)
    async def _remove_import(self) -> None:
        imports = self.library.imports.all()
        choices = [
            Choice(each, each.source, f"{counted(each.papers)} · {local_time(each.imported_at)}") for each in imports
        ]
        chosen = await self._pick("Remove an import", choices, "Nothing is imported yet")
        if chosen and await self.confirm_removal(
            f"Remove the {counted(chosen.papers)} of {chosen.source}?", chosen.notes
        ):
            self.say(f"Removed {counted(await self.write(self.library.imports.remove, chosen.id))}", undoable=True)

    @handles(Action.SPLIT)
    async def _split(self) -> None:
        duplicates, current = self.library.duplicates, self.controller.view.current
        merges = (duplicates.merged(current) if current else []) or await self.controller.run_thread(duplicates.merged)
        choices = [Choice(each.id, each.title, f"{each.where} · {each.source}".strip(" ·")) for each in merges]
        if number := await self._pick("Make a merged record its own paper again", choices, "Nothing has been merged"):
            paper = await self.write(duplicates.split, number)
            self.say(f"{paper.key} is a paper of its own again", undoable=True)

    @handles(Action.OWN)
    async def _own(self) -> None:
        ids, own = self.targets, not self.paper.own
        await self.write(self.library.states.set_own, ids, own)
        self.say(f"Triage {'skips' if own else 'may offer'} {counted(len(ids))}", undoable=True)

    @handles(Action.FORGET_SEARCH)
    async def _forget_search(self) -> None:
        saved = self.library.saved_searches
        choices = [Choice(name, name, query) for name, query in saved.all().items()]
        if name := await self._pick("Forget a saved search", choices, "No search is saved"):
            await self.write(saved.delete, name)
            self.say(f"Forgot {name}", undoable=True)

    @handles(Action.DUPLICATES)
    async def _duplicates(self) -> None:
        self.controller.flash("Looking for duplicates…")
        if pairs := await self.controller.run_ranking(self.library.duplicates.find):
            await self.ask(DuplicatesDialog(self.controller, pairs))
            self.controller.changed()
        else:
            self.say("No doubtful pairs were found")

    @handles(Action.ATTENTION)
    async def _attention(self) -> None:
        concerns = await self.controller.gate.release_if_slow(self.controller.run_thread(self.library.attention.all))
        self.controller.update_status(concerns=concerns)
        choices = [Choice(_DEALT_WITH_BY[each.kind], each.what) for each in concerns]
        title = f"Needs attention · {sum(each.count for each in concerns):,}"
        if action := await self._pick(title, choices, "Nothing needs attention"):
            await self.controller.run(action)
            self.controller.recount()
