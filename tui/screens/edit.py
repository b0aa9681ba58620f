"""Correcting a paper's details."""

from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Label, TextArea

from shortlist.text.display import printable
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets.search_bar import LineInput
from shortlist.tui.widgets.text_pane import TextPane

_LABELS = {"url": "Link", "doi": "DOI", "arxiv_id": "arXiv id", "pdf": "PDF file", "kind": "Type"}
_LABELS |= {
    "pubstate": "State",
    "urldate": "Accessed",
    "origdate": "First out",
    "pmid": "PMID",
    "translators": "Transl.",
}
_NAMES = "Given Family; Family, Given; {An Organisation}; others"
_PLACEHOLDERS = {
    "authors": _NAMES,
    "editors": _NAMES,
    "translators": _NAMES,
    "genre": "Bachelor's thesis, Keynote…",
    "pubstate": "in press",
    "retracted": "yes or no",
    "keywords": "separated by ;",
    "date": "such as 2027-03-03",
    "section": "its heading in the agenda",
    "kind": "article, book, phdthesis…",
}


class EditDialog(Dialog[bool]):
    """`save` is given only the fields that the user changed. The answer is whether there were any."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(
        self,
        title: str,
        values: Mapping[str, str],
        save: Callable[[dict[str, str]], Awaitable[object]],
        beside: str = "",
    ) -> None:
        self._lines = {
            name: LineInput(value, _PLACEHOLDERS.get(name, ""), select=True)
            for name, value in values.items()
            if name != "abstract"
        }
        self._abstract = (
            TextArea(printable(values["abstract"]), compact=True, highlight_cursor_line=False)
            if "abstract" in values
            else None
        )
        ends = (
            [("Enter", "these are right"), ("Esc", "stop")]
            if beside
            else [("Enter", "or Ctrl+S save"), ("Esc", "cancel")]
        )
        super().__init__(title, [("Tab", "next"), *ends], next(iter(self._lines.values())))
        self._beside = beside  # a PDF's first page, to check the fields against
        self.set_class(bool(beside), "-checking")
        self._before, self._save = self._values(), save
        self._warned_of: dict[str, str] | None = None

    def _values(self) -> dict[str, str]:
        return {name: line.value for name, line in self._lines.items()} | (
            {"abstract": self._abstract.text} if self._abstract else {}
        )

    def body(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for name, line in self._lines.items():
                yield Horizontal(Label(_LABELS.get(name, name.title())), line)
            if self._abstract:
                yield Horizontal(Label("Abstract"), self._abstract, id="abstract")
        if self._beside:
            page = TextPane()
            page.border_title = "Page 1"
            page.show(Content(printable(self._beside)))
            yield page

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # a stray click must not throw the edits away

    def action_close(self) -> None:
        if (values := self._values()) in (self._before, self._warned_of):
            self.answer(None)
        else:
            self._warned_of = values
            self.show_error("These changes are not saved. Ctrl+S saves them; Esc again drops them.")

    async def on_input_submitted(self) -> None:
        await self.action_save()

    async def action_save(self) -> None:
        changed = {name: value for name, value in self._values().items() if value != self._before[name]}
        if not changed or await self.succeeds(self._save(changed)):
            self.answer(bool(changed))
