"""The references of the paper in the reader: all of them, or those that are cited in sight."""

from collections.abc import Sequence

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, handles
from shortlist.library.records import Reference
from shortlist.model import Position
from shortlist.text.display import shortened
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.controller import Controller
from shortlist.tui.screens.references import ReferencesDialog
from shortlist.tui.widgets.paper_pane import PaperPane


class ReferenceCommands(CommandGroup):
    def __init__(self, controller: Controller, pane: PaperPane) -> None:
        super().__init__(controller)
        self._pane = pane

    @handles(Action.CITED_HERE)
    async def _cited_here(self) -> None:
        pane = self._pane
        start, end = pane.selection or (pane.place, pane.in_sight[-1].position)
        cited = [
            entry
            for block in range(start.block, end.block + 1)
            for offset, _, entries in pane.citations(block)
            if start <= Position(block, offset) <= end
            for entry in entries
        ]
        if not cited:
            key = self.controller.keymap.shown(Action.REFERENCES)
            raise ShortlistError(f"Nothing is cited here. {key} lists all references.")
        await self.show(cited)

    @handles(Action.REFERENCES)
    async def show(self, cited: Sequence[Reference] = ()) -> None:
        """These entries, or all. The list opens again after each addition, with the cursor where it was."""
        controller, paper, cursor = self.controller, self.paper, 0
        while True:
            every = await controller.run_thread(self.library.reader.references, paper, self._pane.document)
            by_block = {each.block: each for each in every}
            if not (entries := [by_block[block] for block in dict.fromkeys(each.block for each in cited or every)]):
                raise ShortlistError("No list of references was found in this PDF.")
            held = sum(bool(each.paper) for each in entries)
            title = f"{'Cited here' if cited else 'References'}: you have {held:,} of {len(entries):,}"
            if not (answer := await self.ask(ReferencesDialog(title, entries, cursor))):
                return
            verb, entry = answer
            if verb == "go":
                self._go_to(entry)
                return
            cursor = entries.index(entry)
            adding = controller.run_thread(self.library.online.add_reference, entry)
            added = await controller.gate.release_if_slow(adding)
            self.say(f"Queued “{shortened(added.title, 50)}”", undoable=True)

    def _go_to(self, entry: Reference) -> None:
        self._pane.jump(Position(entry.block, 0), with_context=True)
        self._pane.find, self._pane.match = lambda text: [(0, len(text))] if text == entry.text else [], None
        self._pane.repaint()
