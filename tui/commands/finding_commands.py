"""Getting about a paper in the reader: finding words, the outline, and the way back."""

import re
from itertools import chain

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, handles
from shortlist.model import Position
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.controller import Controller
from shortlist.tui.screens.questions import Picker
from shortlist.tui.widgets.paper_pane import PaperPane
from shortlist.tui.widgets.rows import Choice


class FindingCommands(CommandGroup):
    def __init__(self, controller: Controller, pane: PaperPane) -> None:
        super().__init__(controller)
        self._pane = pane
        self.words = ""  # that were last looked for

    def find(self, words: str) -> int:
        """Mark these words, and go to their next match. Returns how many matches there are."""
        pane, wanted = self._pane, re.compile(r"\s+".join(map(re.escape, words.split())) or "(?!)", re.IGNORECASE)
        if not self.words:
            pane.jumped_from.append(pane.place)
        self.words, pane.match = words, None
        pane.find = lambda text: [found.span() for found in wanted.finditer(text)]
        self._go_to_match(1)
        return sum(len(wanted.findall(block.text)) for block in pane.document.blocks)

    def _go_to_match(self, by: int) -> bool:
        """The next or the previous, round the ends of the paper. Returns whether there is one."""
        pane, blocks = self._pane, self._pane.document.blocks
        here = Position(pane.place.block, pane.place.offset - 1)
        if pane.match and pane.is_in_sight(pane.match):
            here = pane.match

        def matches(number: int) -> list[Position]:
            return [Position(number, start) for start, _ in pane.find(blocks[number].text)][::by]

        in_this_block = (each for each in matches(here.block) if (each.offset - here.offset) * by > 0)
        next_blocks = ((here.block + step * by) % len(blocks) for step in range(1, len(blocks) + 1))
        pane.match = next(chain(in_this_block, chain.from_iterable(map(matches, next_blocks))), None)
        if pane.match and not pane.is_in_sight(pane.match):
            pane.go(pane.match, with_context=True)
        pane.repaint()
        return pane.match is not None

    @handles({Action.NEXT_MATCH: 1, Action.PREVIOUS_MATCH: -1})
    async def _next_match(self, by: int) -> None:
        if not self._go_to_match(by):
            key = self.controller.keymap.shown(Action.SEARCH)
            raise ShortlistError(f"Nothing found. Press {key} to look for other words.")

    @handles(Action.OUTLINE)
    async def _outline(self) -> None:
        document = self._pane.document
        headings = [(number, document.blocks[number]) for number in document.outline]
        choices = [Choice(n, "· " * (h.level - 1) + h.text, f"p. {document.printed_page(h.page)}") for n, h in headings]
        pages = [Choice(-n, f"Page {label}") for n, label in enumerate(document.labels, 1)]
        here = sum(number <= self._pane.place.block for number in document.outline) - 1
        chosen = await self.ask(Picker("Go to a section or a page", choices + pages, cursor=here))
        if chosen is not None:
            self._pane.jump(Position(chosen, 0) if chosen >= 0 else document.start_of_page(-chosen))

    @handles(Action.RETURN)
    async def _come_back(self) -> None:
        if self._pane.jumped_from:
            self._pane.select(None)
            self._pane.go(self._pane.jumped_from.pop())
