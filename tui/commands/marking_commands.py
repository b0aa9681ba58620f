"""What the reader's keys do to its selection: highlight, comment, delete, quote and copy."""

from dataclasses import replace

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, handles
from shortlist.library.records import Stretch
from shortlist.model import COLOURS, Highlight
from shortlist.text.display import one_line, shortened
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.controller import Controller
from shortlist.tui.screens.questions import Prompt
from shortlist.tui.widgets.paper_pane import PaperPane


class MarkingCommands(CommandGroup):
    """With nothing selected, each key first selects a sentence."""

    def __init__(self, controller: Controller, pane: PaperPane) -> None:
        super().__init__(controller)
        self._pane, self._colour = pane, "yellow"

    def _selection(self, action: Action) -> Stretch | None:
        if not (selection := self._pane.selection):
            self._pane.select_first_sentence()
            self.controller.flash(
                f"j k choose a sentence, and {self.controller.keymap.shown(action)} again does the rest"
            )
        return selection

    def _highlight_at(self, selection: Stretch) -> Highlight | None:
        """The one that is just these words, or else one that holds them."""
        holding = [
            each
            for each in self._pane.placed
            if each.stretch.start <= selection.start and selection.end <= each.stretch.end
        ]
        return min(holding, key=lambda each: each.stretch != selection).highlight if holding else None

    @handles(Action.SELECT_TEXT)
    async def _select(self) -> None:
        if self._pane.selection:
            self._pane.select(None)
        else:
            self._pane.select_first_sentence()

    @handles(Action.HIGHLIGHT)
    async def _highlight(self) -> None:
        if not (selection := self._selection(Action.HIGHLIGHT)):
            return
        if known := self._highlight_at(selection):
            names = [*COLOURS, "yellow"]
            self._colour = next(
                (names[at + 1] for at, each in enumerate(COLOURS.values()) if each == known.colour), "yellow"
            )
            await self.write(self.library.pdfs.change_highlight, self.paper, known, colour=self._colour)
        else:
            await self.write(self.library.reader.mark, self.paper, self._pane.document, selection, self._colour)
        self.say(f"Highlighted in {self._colour}", undoable=True)

    @handles(Action.COMMENT)
    async def _comment(self) -> None:
        if not (selection := self._selection(Action.COMMENT)):
            return
        paper, document, known = self.paper, self._pane.document, self._highlight_at(selection)

        async def store(text: str) -> None:
            if not known:
                await self.write(self.library.reader.mark, paper, document, selection, self._colour, text)
            elif text != known.comment.replace("\n", " "):
                await self.write(self.library.pdfs.change_highlight, paper, known, comment=text)

        prompt = Prompt("Comment", about=shortened(document.text_of(selection), 200), submit=store)
        prompt.begin_with(known.comment if known else "")
        if await self.ask(prompt) is not None:
            self.say("Saved the comment", undoable=True)

    @handles(Action.UNMARK)
    async def _delete(self) -> None:
        selection = self._pane.selection
        touched = [
            h
            for h, each in self._pane.placed
            if selection and each.start < selection.end and selection.start < each.end
        ]
        if not (selection and (known := self._highlight_at(selection) or next(iter(touched), None))):
            raise ShortlistError(
                f"No highlight is selected. {self.controller.keymap.shown(Action.NEXT_MARK)} selects the next."
            )
        await self.write(self.library.pdfs.remove_highlight, self.paper, known)
        self._pane.select(None)
        self.say("Deleted the highlight", undoable=True)

    @handles(Action.QUOTE)
    async def _quote(self) -> None:
        if selection := self._selection(Action.QUOTE):
            known, quoted = self._highlight_at(selection), self._pane.document.highlight(selection)
            await self.write(
                self.library.pdfs.quote, self.paper, replace(quoted, comment=known.comment if known else "")
            )
            self.say(f"Quoted page {quoted.printed_page} in the note", undoable=True)

    @handles(Action.COPY)
    async def _copy(self) -> None:
        if selection := self._selection(Action.COPY):
            text = self._pane.document.text_of(selection)
            await self.copy(text, f"“{shortened(one_line(text), 40)}”")

    @handles({Action.NEXT_MARK: 1, Action.PREVIOUS_MARK: -1})
    async def _next_mark(self, by: int) -> None:
        pane = self._pane
        if not (stretches := sorted(each for _, each in pane.placed if each.start < each.end)[::by]):
            raise ShortlistError(
                f"This paper has no highlights yet. {self.controller.keymap.shown(Action.HIGHLIGHT)} makes one."
            )
        here = pane.selection or Stretch(pane.place, pane.place)
        beyond = (each for each in stretches if (each > here if by > 0 else each < here))
        pane.select(next(beyond, stretches[0]), follows_start=True)
