"""A paper as one scrolling text, with its highlights, the matches of a search, and a selection."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content, Span
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from shortlist.library.records import Document, InText, Reference, Stretch
from shortlist.model import COLOURS, Block, Position
from shortlist.tui.widgets import selecting, styled
from shortlist.tui.widgets.paper_lines import Line, PaperLines, Placed
from shortlist.tui.widgets.scroller import PAGING, Scroller

Find = Callable[[str], list[tuple[int, int]]]

_WIDEST = 76  # characters: longer lines are harder to read
_GUTTER = 6  # for the page numbers
_CONTEXT = 3  # lines above a place that is gone to
_STYLES = {"caption": "italic", "other": "$muted", "comment": "italic $accent"}
_HEADINGS = ("bold $accent", "bold $primary", "bold $secondary", "bold")
_BARS = {"caption": ("▎ ", "$secondary"), "other": ("┊ ", "$line"), "comment": ("✎ ", "$accent")}


def _paint(placed: Placed) -> str:
    highlight = placed.highlight
    colour = highlight.colour if re.fullmatch(r"#[0-9a-fA-F]{6}", highlight.colour) else COLOURS["yellow"]
    return {"underline": f"underline on {colour} 12%", "strikeout": "strike"}.get(highlight.kind, f"on {colour} 30%")


class PaperPane(Scroller):
    auto_links = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "step(1)"),
        Binding("k,up", "step(-1)"),
        Binding("space", "page(1)"),
        *PAGING,
        Binding("g,home", "end(0)"),
        Binding("G,end", "end(-1)"),
        Binding("left", "sideways(-1)"),
        Binding("right", "sideways(1)"),
        Binding("shift+left", "move_start(-1)"),
        Binding("shift+right", "move_start(1)"),
    ]

    class Moved(Message):
        """Another part is in sight, or is selected."""

    @dataclass
    class Cited(Message):
        """A citation was clicked."""

        entries: list[Reference]

    def __init__(self) -> None:
        super().__init__()
        self.document = Document("", [Block("paragraph", "", 1)], ["1"])
        self.placed: Sequence[Placed] = ()
        self.selection: Stretch | None = None
        self.match: Position | None = None  # the one that was last gone to
        self.jumped_from: list[Position] = []  # the way back
        self.find: Find = lambda text: []
        self.in_text: InText | None = None
        self.in_sight: list[Line] = []
        self._lines, self._first = PaperLines(self.document, _WIDEST), (0, 0)  # a block, and one of its lines
        self._spans: dict[int, list[Span]] = {}
        self._drawn: dict[tuple[Line, int], list[Segment]] = {}
        self._pressed_at: Position | None = None
        self._wanted: Position | None = None  # the first line, until the user scrolls from it

    def open(self, document: Document) -> None:
        self.document, self.placed, self.selection, self.match, self.in_text = document, (), None, None, None
        self._lines, self._first, self.jumped_from = PaperLines(document, self._lines.width), (0, 0), []
        self.repaint()

    def show_highlights(self, placed: Sequence[Placed]) -> None:
        if placed != self.placed:
            self.placed, self._lines = placed, PaperLines(self.document, self._lines.width, placed)
            self.repaint()
            self.scroll_lines(0)

    def repaint(self) -> None:
        self._spans, self._drawn = {}, {}
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn = {}

    # Scrolling

    @property
    def place(self) -> Position:
        """Of the first line in sight."""
        return self._wanted or self._lines.of(self._first[0])[self._first[1]].position

    @property
    def is_at_end(self) -> bool:
        return bool(self.in_sight) and self.in_sight[-1] == self._lines.of(len(self.document.blocks) - 1)[-1]

    def scroll_lines(self, by: int) -> None:
        height, self._wanted = max(1, self.size.height), None if by else self._wanted
        self._first = self._lines.moved(*self._first, by)
        self.in_sight = self._lines.following(*self._first, height)
        if len(self.in_sight) < height:
            self._first = self._lines.moved(*self._first, len(self.in_sight) - height)
            self.in_sight = self._lines.following(*self._first, height)
        self.extent = self._lines.above[-1]
        lines_above, most = self._lines.above[self._first[0]] + self._first[1], max(0, self.extent - height)
        self.top = most if self.is_at_end else min(lines_above, most)
        self.refresh()
        self.post_message(self.Moved())

    def go(self, place: Position, *, with_context: bool = False) -> None:
        self._first = place.block, self._lines.index(place)
        self._first = self._lines.moved(*self._first, -_CONTEXT if with_context else 0)
        self._wanted = self._lines.of(self._first[0])[self._first[1]].position if with_context else place
        self.scroll_lines(0)

    def jump(self, place: Position, *, with_context: bool = False) -> None:
        """Go to a place, and remember the way back."""
        self.jumped_from.append(self.place)
        self.select(None)
        self.go(place, with_context=with_context)

    def is_in_sight(self, place: Position) -> bool:
        return bool(self.in_sight) and self.in_sight[0].position <= place < self.in_sight[-1].position

    def show_from(self, top: int) -> None:
        if abs(top - self.top) <= self.size.height:
            self.scroll_lines(top - self.top)
        else:
            self.go(
                Position(min(bisect_right(self._lines.above, top), len(self.document.blocks)) - 1 if top > 0 else 0, 0)
            )

    def on_resize(self) -> None:
        place, width = self.place, max(16, min(_WIDEST, self.size.width - _GUTTER - 2))
        if self.size.width and width != self._lines.width:
            self._lines = PaperLines(self.document, width, self.placed)
            self.go(place)
        self.scroll_lines(0)

    def action_page(self, by: float) -> None:
        self.scroll_lines(int(by * max(2, self.size.height - 2)))

    def action_end(self, block: int) -> None:
        blocks = self.document.blocks
        self.jump(Position(block % len(blocks), len(blocks[block].text) if block else 0))

    # Selecting

    def select(self, stretch: Stretch | None, *, follows_start: bool = False) -> None:
        """It is brought into sight."""
        self.selection = stretch
        if stretch and not self.is_in_sight(end := stretch.start if follows_start else stretch.end):
            is_below = bool(self.in_sight) and end >= self.in_sight[-1].position
            self.go(end if is_below else min(end, stretch.start), with_context=True)
            self.scroll_lines(-self.size.height // 2 if is_below else 0)
        self.repaint()
        self.post_message(self.Moved())

    def select_first_sentence(self) -> None:
        """The first that starts in sight, in running text if there is any."""
        blocks = self.document.blocks
        seen = sorted({line.block for line in self.in_sight}, key=lambda n: (blocks[n].kind != "paragraph", n))
        sentences = [each for number in seen for each in selecting.sentences(blocks, number)]
        self.select(
            next((each for each in sentences if self.is_in_sight(each.start)), sentences[0]), follows_start=True
        )

    def action_step(self, by: int) -> None:
        if self.selection:
            self.select(selecting.stepped(self.document.blocks, self.selection, by), follows_start=by < 0)
        else:
            self.scroll_lines(by)

    def extend(self, by: int) -> None:
        if self.selection:
            self.select(selecting.with_end_moved(self.document.blocks, self.selection, by, by_word=False))

    def action_sideways(self, by: int) -> None:
        """Move the selection's end by a word, or else turn to another page."""
        if self.selection:
            self.select(selecting.with_end_moved(self.document.blocks, self.selection, by, by_word=True))
            return
        starts = [Position(block, at) for block, turns in self._lines.page_starts.items() for at, _ in turns]
        at = bisect_right(starts, self.place)
        lines = {start: (start.block, self._lines.index(start)) for start in starts[max(0, at - 2) : at + 2]}
        beyond = [start for start, line in lines.items() if (line > self._first if by > 0 else line < self._first)]
        if beyond:
            self.go(beyond[0 if by > 0 else -1])

    def action_move_start(self, by: int) -> None:
        if self.selection:
            self.select(selecting.with_start_moved(self.document.blocks, self.selection, by), follows_start=True)

    def _left(self, width: int) -> int:
        return max(_GUTTER, (width - self._lines.width) // 2)

    def _under(self, event: events.MouseEvent) -> Position:
        x, y = event.get_content_offset_capture(self)
        line = self.in_sight[max(0, min(y, len(self.in_sight) - 1))]
        cells = x - self._left(self.size.width - 1) - line.indent
        before = chop_cells(line.text, cells)[0] if cells > 0 and line.text and line.kind != "comment" else ""
        return Position(line.block, line.start + len(before))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.in_sight and not self.on_bar(event) and event.button == 1:
            self._pressed_at = self._under(event)
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._pressed_at:
            event.prevent_default()  # which would drag the scroll bar
            y = event.get_content_offset_capture(self).y
            self.scroll_lines(-1 if y < 0 else int(y >= self.size.height))
            if (place := self._under(event)) != self._pressed_at:
                self.selection = selecting.between(self.document.blocks, self._pressed_at, place)
                self.repaint()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        """A click selects the highlight under it, or follows the citation."""
        pressed, self._pressed_at = self._pressed_at, None
        if pressed and pressed == self._under(event):
            citations = self.citations(pressed.block)
            if cited := [entry for a, b, entries in citations if a <= pressed.offset < b for entry in entries]:
                self.post_message(self.Cited(cited))
            else:
                self.select(next((each for _, each in self.placed if each.start <= pressed < each.end), None))

    # Painting

    def citations(self, number: int) -> list[tuple[int, int, list[Reference]]]:
        block = self.document.blocks[number]
        return self.in_text.citations(block.text) if self.in_text and block.kind in ("paragraph", "caption") else []

    def _block_spans(self, number: int) -> list[Span]:
        if number not in self._spans:
            text = self.document.blocks[number].text
            stretches = [(each.stretch, _paint(each)) for each in self.placed]
            stretches += [(self.selection, "reverse $primary")] if self.selection else []
            spans = self._spans[number] = [Span(a, b, "$secondary") for a, b, _ in self.citations(number)]
            for a, b in self.find(text):
                spans.append(Span(a, b, f"{styled.MARK} reverse" if (number, a) == self.match else styled.MARK))
            for (start, end), style in stretches:
                if start.block <= number <= end.block:
                    a, b = (
                        start.offset if start.block == number else 0,
                        end.offset if end.block == number else len(text),
                    )
                    spans.append(Span(a, b, style))
        return self._spans[number]

    def _content(self, line: Line, left: int) -> Content:
        block, end, is_own = self.document.blocks[line.block], line.start + len(line.text), line.kind != "comment"
        style = _HEADINGS[min(block.level, 3)] if line.kind == "heading" else _STYLES.get(line.kind, "")
        style = "$muted" if block.is_aside and is_own else style
        spans = [Span(0, len(line.text), style)] if style else []
        spans += [
            Span(max(a, line.start) - line.start, min(b, end) - line.start, paint)
            for a, b, paint in (self._block_spans(line.block) if is_own else ())
            if max(a, line.start) < min(b, end)
        ]
        turns = self._lines.page_starts.get(line.block, ()) if is_own and line.text else ()
        label = next((self.document.printed_page(page) for at, page in turns if line.start <= at <= end), "")
        label = label[-(_GUTTER - 2) :]
        margin = Content.styled(" " * (left - 2 - cell_len(label)) + label + "  ", "$muted 70%")
        return Content.assemble(
            margin, _BARS.get(line.kind, " " * line.indent), Content(line.text, spans, strip_control_codes=False)
        )

    def render_lines(self, crop: Region) -> list[Strip]:
        if len(self._drawn) > 1000:
            self._drawn = {}
        return super().render_lines(crop)

    def line(self, number: int, width: int) -> list[Segment] | None:
        if number - self.top >= len(self.in_sight):
            return None
        if (key := (self.in_sight[number - self.top], width)) not in self._drawn:
            parts = self._content(key[0], self._left(width)).render(self.base, "", self.parsed)
            segments = [Segment(part, style.rich_style) for part, style in parts]
            self._drawn[key] = Segment.adjust_line_length(segments, width, self.base.rich_style)
        return self._drawn[key]
