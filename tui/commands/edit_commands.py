"""Notes, tags and corrections."""

import asyncio
from collections.abc import Mapping
from functools import partial

from textual.app import SuspendNotSupported

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, TabName, handles
from shortlist.frontend.desktop import run_editor
from shortlist.model import EDITABLE
from shortlist.system.log import logged
from shortlist.text.display import counted, shortened
from shortlist.text.metadata.citations import typed_value
from shortlist.text.metadata.dates import local_time
from shortlist.text.metadata.tags import typed_tags
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.completion import TagCompleter
from shortlist.tui.screens.edit import EditDialog
from shortlist.tui.screens.questions import Picker, Prompt
from shortlist.tui.widgets.note_editor import LinkChoices, NoteEditor
from shortlist.tui.widgets.rows import Choice

_SHARED_FIELDS = ("venue", "year", "decision", "kind", "publisher")


class EditCommands(CommandGroup):
    @handles(Action.NOTE)
    async def _note(self) -> None:
        controller, ids = self.controller, self.targets
        if ids != [self.paper.id]:
            if text := await self.ask(Prompt(f"Add to {counted(len(ids), 'note')}")):
                controller.saver.save(self.library.drafts.addition(ids, text))
                self.say(f"Added to {counted(len(ids), 'note')}", undoable=True)
        else:
            draft, is_reading = controller.saver.open(ids[0]), controller.stage.tab_name is TabName.READER
            await controller.stage.edit_note(NoteEditor(draft, LinkChoices(controller), on_a_new_line=is_reading))

    @handles(Action.NOTE_IN_EDITOR)
    async def _note_in_editor(self) -> None:
        controller = self.controller
        if controller.drafts:  # the note that was just closed comes first
            await controller.gate.ends_soon(self.controller.run_write(lambda: None))
        draft = self.library.drafts.open(self.paper)
        try:
            with controller.app.suspend():
                try:
                    message = draft.edit_with(partial(run_editor, controller.config.editor))
                except ShortlistError as error:
                    message = str(error)  # raised here, it would leave the app suspended
        except SuspendNotSupported:
            message = "This terminal cannot hand over to an editor. Write the note here instead."
        controller.changed()
        if message:
            controller.warn(message)

    @handles(Action.RECOVER)
    async def _recover(self) -> None:
        notes = self.library.notes
        choices = [
            Choice(each.id, each.title, "is here again" if each.paper_is_back else local_time(each.since), each.text)
            for each in notes.orphans()
        ]
        if not choices:
            self.say("There is nothing to recover")
        elif number := await self.ask(Picker("Recover a note or a remark", choices)):
            paper = await self.write(notes.recover, number)
            what = f"the note on “{shortened(paper.title, 40)}”" if paper else "the list's description"
            self.say(f"Brought back {what}", undoable=True)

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
            with logged(ShortlistError):
                completer.suggested = await self.controller.run_ranking(library.tags.suggest, ids[:20])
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
        values = dict.fromkeys(_SHARED_FIELDS, "") if len(ids) > 1 else {n: typed_value(paper, n) for n in EDITABLE}

        async def apply(fields: Mapping[str, object]) -> None:
            for each in await self.write(self.library.edit, ids, **fields):
                self.controller.warn(each.passing)

        if await self.ask(EditDialog(f"Edit {counted(len(ids))}", values, apply)):
            self.say(f"Edited {counted(len(ids))}", undoable=True)
