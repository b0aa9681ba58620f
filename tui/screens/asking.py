"""Asking a question of some papers, and choosing one of the passages that answer it."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from shortlist.errors import ShortlistError
from shortlist.library import Marks
from shortlist.model import Passage
from shortlist.text.display import shortened
from shortlist.text.language.folding import STOP_WORDS, stem, words
from shortlist.tui.controller import Controller
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices
from shortlist.tui.widgets.search_bar import LineInput

_PASSAGES = 8


class AskDialog(Dialog[Passage]):
    """`scopes` has the papers that may be asked, by their name for the user. None stands for all that have a PDF."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
        Binding("tab", "next_scope"),
    ]

    def __init__(self, controller: Controller, scopes: Mapping[str, Sequence[int] | None], question: str) -> None:
        self._input = LineInput(question, "How do they pick hard negatives?", select=True)
        hints = [("Enter", "ask, then read there"), ("↑↓", "move"), ("Tab", "other papers"), ("Esc", "close")]
        super().__init__("Ask", hints, self._input)
        self._controller, self._scopes, self._scope = controller, scopes, next(iter(scopes))
        self._list = Choices[Passage]()
        self._whole = Static(id="preview", markup=False)
        self._where = Static(id="scope")
        self._list.can_focus, self._list.always_current = False, True
        self._answered: tuple[str, str] | None = None

    @property
    def question(self) -> str:
        return self._input.value.strip()

    def body(self) -> ComposeResult:
        yield from (self._input, self._where, self._list, self._whole)

    def on_mount(self) -> None:
        self._show_scopes()

    def _show_scopes(self) -> None:
        names = (styled.text(name, "bold $primary" if name == self._scope else "$muted") for name in self._scopes)
        self._where.update(Content.styled("in ", "$muted") + styled.joined(names))

    async def _find(self) -> None:
        asked, library = (self.question, self._scope), self._controller.library
        self._list.empty = Content("Looking…")
        self._list.show([], 0)
        self.show_error("")
        try:
            found = await self._controller.run_ranking(
                library.reader.passages, asked[0], self._scopes[asked[1]], _PASSAGES
            )
        except ShortlistError as error:
            found = []
            self.show_error(str(error))
        papers = {paper.id: paper for paper in library.papers.get({each.paper_id for each in found})}
        is_one = len(self._scopes[asked[1]] or "..") == 1
        self._answered, self._list.empty = asked, Content("No passage answers that. Only papers with a PDF are asked.")
        labels = (each.text if is_one else styled.title(papers[each.paper_id], Marks()).plain for each in found)
        places = (" · ".join(filter(None, [shortened(each.section, 24), f"p. {each.printed_page}"])) for each in found)
        self._list.show(list(map(Choice, found, labels, places)), 0)

    def on_rows_moved(self) -> None:
        marks = Marks(frozenset((stem(word),) for word in words(self.question) if word not in STOP_WORDS))
        self._whole.update(
            styled.marked(styled.text(self._list.current.value.text if self._list.current else ""), marks)
        )

    def action_step(self, by: int) -> None:
        self._list.action_step(by)

    def action_next_scope(self) -> None:
        names = list(self._scopes)
        self._scope = names[(names.index(self._scope) + 1) % len(names)]
        self._show_scopes()
        if self._answered:
            self.run_worker(self._find(), exclusive=True)

    def on_input_submitted(self) -> None:
        if self._answered == (self.question, self._scope):
            self.on_rows_chosen()
        else:
            self.run_worker(self._find(), exclusive=True)

    def on_rows_chosen(self) -> None:
        if self._list.current:
            self.answer(self._list.current.value)
