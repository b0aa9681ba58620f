"""Notes, tags and corrections."""

import asyncio
from contextlib import suppress

from textual.app import SuspendNotSupported

from shortlist.desktop import edit_text
from shortlist.errors import ShortlistError
from shortlist.library import Draft
from shortlist.model import EDITABLE
from shortlist.text.tags import typed_tags
from shortlist.text.times import local_time
from shortlist.text.wording import counted
from shortlist.tui.actions import Action
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.completion import TagCompleter
from shortlist.tui.handlers import handles
from shortlist.tui.note_session import NoteSession
from shortlist.tui.screens.edit import EditDialog
from shortlist.tui.screens.picker import Picker
from shortlist.tui.screens.prompt import Prompt
from shortlist.tui.widgets.choices import Choice
from shortlist.tui.widgets.note_editor import NoteEditor

_SHARED_FIELDS = ("venue", "year", "decision")


class EditCommands(CommandGroup):
    @handles(Action.NOTE)
    async def _note(self) -> None:
        main, ids, notes = self.main, self.targets, self.library.notes
        if ids != [self.paper.id]:
            title = f"Add to {counted(len(ids), 'note')}"
            if await self.ask(Prompt(title, submit=lambda text: self.write(notes.append, ids, text))):
                self.say(f"Added to {counted(len(ids), 'note')}", undoable=True)
        elif detail := main.tab.detail:
            main.editor = NoteEditor(await self.write(NoteSession, self.library, ids[0]), self.write, main.focused)
            detail.add_class("-editing")
            await detail.mount(main.editor)
            main.tab.focus_pane(main.editor)

    @handles(Action.NOTE_IN_EDITOR)
    async def _note_in_editor(self) -> None:
        paper, notes, failure = self.paper, self.library.notes, None
        try:
            with self.main.app.suspend():
                try:
                    edit_text(
                        paper.note, self.main.config.editor, lambda text: notes.save(Draft(paper.id, paper.note), text)
                    )
                except ShortlistError as error:
                    failure = error  # raised here, it would leave the app suspended
        except SuspendNotSupported:
            failure = ShortlistError("This terminal cannot hand over to an editor. Write the note here instead.")
        self.main.changed()
        if failure:
            raise failure

    @handles(Action.NOTE_HISTORY)
    async def _note_history(self) -> None:
        paper = self.paper
        versions = self.library.notes.versions(paper.id)
        if not versions:
            self.say("This note has no earlier versions")
            return
        choices = [Choice(each.text, each.text[:200], local_time(each.replaced_at), each.text) for each in versions]
        if text := await self.ask(Picker("Bring back an earlier note", choices)):
            await self.write(self.library.set_note, paper.id, text)
            self.say("Brought the note back", undoable=True)

    @handles(Action.TAGS)
    async def _tags(self) -> None:
        ids, library, changed = self.targets, self.library, 0
        completer = TagCompleter(library.tags.counts(), library.tags.on(ids))

        async def apply(text: str) -> None:
            nonlocal changed
            add, remove = typed_tags(text)
            changed = await self.write(library.tags.change, ids, add=add, remove=remove)

        async def suggest() -> None:
            with suppress(ShortlistError):
                completer.suggested = await self.backend.run_ranking(library.tags.suggest, ids[:20])
                if prompt.is_current and not prompt.moved:
                    prompt.offer()

        about = "Separate with spaces or commas. ml/snn nests; -old takes a tag off."
        prompt = Prompt(
            f"Tag {counted(len(ids))}", placeholder="to-present ml/snn", about=about, complete=completer, submit=apply
        )
        suggesting = asyncio.create_task(suggest()) if completer.counts else None
        if await self.ask(prompt):
            self.say(f"Changed the tags of {counted(changed)}", undoable=bool(changed))
        if suggesting:
            suggesting.cancel()

    @handles(Action.EDIT)
    async def _edit(self) -> None:
        ids = self.targets
        paper = self.library.get(ids[0])

        def shown(name: str) -> str:
            value = getattr(paper, name)
            return "; ".join(value) if isinstance(value, tuple) else str(value or "")

        async def save(fields: dict[str, str]) -> bool:
            return bool(await self.write(self.library.papers.edit, ids, fields))

        values = dict.fromkeys(_SHARED_FIELDS, "") if len(ids) > 1 else {name: shown(name) for name in EDITABLE}
        if await self.ask(EditDialog(f"Edit {counted(len(ids))}", values, save)):
            self.say(f"Edited {counted(len(ids))}", undoable=True)
