"""Doubtful pairs, side by side."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from shortlist.library import Marks
from shortlist.library.records import DuplicatePair
from shortlist.tui.controller import Controller
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.detail import Detail


class DuplicatesDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "merge(0)"),
        Binding("2", "merge(1)"),
        Binding("d", "apart"),
        Binding("u", "undo"),
        Binding("right,space", "step(1)"),
        Binding("left", "step(-1)"),
        Binding("j,down", "scroll(2)"),
        Binding("k,up", "scroll(-2)"),
    ]

    def __init__(self, controller: Controller, pairs: list[DuplicatePair]) -> None:
        super().__init__(
            "", [("1 2", "merge into left, right"), ("d", "different"), ("←→", "skip"), ("u", "undo"), ("Esc", "close")]
        )
        self._controller, self._library = controller, controller.library
        self._pairs, self._at = pairs, 0
        self._settled: list[tuple[list[DuplicatePair], int]] = []
        self._sides = (
            Detail(controller.library.papers.links, "left"),
            Detail(controller.library.papers.links, "right"),
        )

    def body(self) -> ComposeResult:
        yield Horizontal(*self._sides)

    def on_mount(self) -> None:
        self.action_step(0)

    def action_step(self, by: int) -> None:
        if not self._pairs:
            self.frame.border_title = "Duplicates"
            for side, message in zip(self._sides, ("No doubtful pairs are left. Press Esc.", ""), strict=True):
                side.show(None, Marks(), styled.text(message, "$muted"))
            return
        self._at = (self._at + by) % len(self._pairs)
        pair = self._pairs[self._at]
        self.frame.border_title = f"Duplicates · pair {self._at + 1:,} of {len(self._pairs):,} · {pair.likeness}% alike"
        for side, paper in zip(self._sides, self._library.papers.get([pair.first.id, pair.second.id]), strict=False):
            side.show(paper, Marks(), styled.text(f"from {paper.source}" if paper.source else "", "$muted"))

    def action_scroll(self, by: int) -> None:
        for side in self._sides:
            side.page.action_lines(by)

    def _settle(self, remaining: list[DuplicatePair]) -> None:
        self._settled.append((self._pairs, self._at))
        self._pairs = remaining
        self.action_step(0)

    async def action_merge(self, keep: int) -> None:
        if self._pairs:
            ids = self._pairs[self._at].first.id, self._pairs[self._at].second.id
            if await self.succeeds(
                self._controller.run_write(self._library.duplicates.merge, ids[keep], ids[1 - keep])
            ):
                self._settle([pair for pair in self._pairs if ids[1 - keep] not in (pair.first.id, pair.second.id)])

    async def action_apart(self) -> None:
        if self._pairs:
            pair = self._pairs[self._at]
            if await self.succeeds(
                self._controller.run_write(self._library.duplicates.keep_apart, pair.first.id, pair.second.id)
            ):
                self._settle([each for each in self._pairs if each is not pair])

    async def action_undo(self) -> None:
        if self._settled and await self.succeeds(self._controller.run_write(self._library.undo)):
            self._pairs, self._at = self._settled.pop()
            self.action_step(0)
