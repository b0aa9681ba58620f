"""Keeping tags, venues, imports and duplicates in order."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from shortlist.search.fuzzy import ranked
from shortlist.text.times import local_time
from shortlist.text.wording import counted
from shortlist.tui.commands.group import Group
from shortlist.tui.screens.picker import Picker
from shortlist.tui.screens.prompt import Confirm, Prompt
from shortlist.tui.widgets import prose
from shortlist.tui.widgets.choices import Choice


def _choices(counts: Mapping[str, int]) -> list[Choice]:
    return [Choice(name, name, counted(number)) for name, number in counts.items()]


class Tidying(Group):
    async def _pick(self, title: str, choices: list[Choice], if_none: str) -> str | None:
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

    async def do_manage_tags(self) -> None:
        tags = self.library.tags
        counts = tags.counts()
        if tag := await self._pick(
            "Tags", _choices(counts), f"No tags yet. Press {self.main.keymap.shown('tags')} on a paper"
        ):
            choices = [
                Choice("rename", "Rename, or merge into another tag"),
                Choice("delete", "Delete from every paper"),
            ]
            match await self.ask(Picker(f"#{tag}", choices)):
                case "rename":
                    await self._rename(tag, counts, tags.rename)
                case "delete":
                    await self.write(tags.delete, tag)
                    self.say(f"Deleted #{tag}", undoable=True)

    async def do_manage_venues(self) -> None:
        counts = await self.backend.search(self.library.venues.counts)
        if venue := await self._pick("Rename or merge a venue", _choices(counts), "No paper has a venue yet"):
            await self._rename(venue, counts, self.library.venues.rename)

    async def do_remove_import(self) -> None:
        imports = {str(each.id): each for each in self.library.imports.all()}
        choices = [
            Choice(n, each.source, f"{counted(each.papers)} · {local_time(each.imported_at)}")
            for n, each in imports.items()
        ]
        if number := await self._pick("Remove an import", choices, "Nothing is imported yet"):
            chosen = imports[number]
            if await self.ask(
                Confirm("Remove", f"Remove the {counted(chosen.papers)} of {chosen.source}, with any notes and tags?")
            ):
                self.say(f"Removed {counted(await self.write(self.library.imports.remove, chosen.id))}", undoable=True)

    async def do_forget_search(self) -> None:
        saved = self.library.saved_searches
        choices = [Choice(name, name, query) for name, query in saved.all().items()]
        if name := await self._pick("Forget a saved search", choices, "No search is saved"):
            await self.write(saved.delete, name)
            self.say(f"Forgot {name}", undoable=True)

    async def do_duplicates(self) -> None:
        from shortlist.tui.screens.duplicates import DuplicatesDialog

        self.main.keys.flash(prose.text("Looking for duplicates…", "$muted"))
        if pairs := await self.backend.think(self.library.duplicates.find):
            await self.ask(DuplicatesDialog(self.backend, pairs))
            self.main.changed()
        else:
            self.say("No doubtful pairs were found")
