"""The Triage tab: one abstract at a time, best first, and one key for each decision.

The next papers are always at hand, so a decision paints at once. Its write and the new ranking follow in
threads, and the ranking only ever changes what comes after the paper on screen.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.containers import Center
from textual.content import Content
from textual.widget import Widget

from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.search.highlight import Marks
from shortlist.search.query import narrowed
from shortlist.suggest.pace import Pace
from shortlist.suggest.suggester import Reason
from shortlist.text.wording import searched_for, shortened
from shortlist.tui.screens.prompt import Prompt
from shortlist.tui.tabs.tab import Host, Tab
from shortlist.tui.undoing import may_undo
from shortlist.tui.widgets import prose
from shortlist.tui.widgets.detail import Detail
from shortlist.tui.widgets.pace_bar import PaceBar

_AHEAD = 10


class TriageTab(Tab):
    PLACEHOLDER = "Every new paper. Narrow it: venue:icml year:2025"
    detail: Detail

    def __init__(self, host: Host, state: dict[str, Any]) -> None:
        super().__init__(host, state)
        self.detail, self.pace = Detail("card"), PaceBar()
        self._held: int | None = state.get("paper")  # stays on screen, whatever the ranking says
        self._scope = self.text
        self._ahead: list[tuple[Paper, Reason]] = []
        self._decided: list[int] = []
        self._writing: set[int] = set()
        self._ready = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.pace
        yield Center(self.detail)

    def on_mount(self) -> None:
        self.detail.show(None, Marks(), prose.text("Ranking…", "$muted"))

    def panes(self) -> list[Widget]:
        return [self.detail.page]

    def hints(self) -> Sequence[str | tuple[str, str]]:
        key = self.host.keymap.shown
        return (
            (key("queue"), "keep"),
            "dismiss",
            "later",
            (key("undo"), "back"),
            "note",
            "tags",
            "interests",
            "open",
            ("1-5", "rate"),
        )

    def state(self) -> dict[str, Any]:
        return super().state() | {"paper": self._held}

    def set_query(self, query: str) -> None:
        self._ready.clear()
        super().set_query(query)

    async def settled(self) -> None:
        if self.loading_data and (self.text != self._scope or not self._ready.is_set()):
            waits: list[asyncio.Future[Any]] = [asyncio.ensure_future(super().settled())]
            if self.text == self._scope:
                waits.append(asyncio.ensure_future(self._ready.wait()))
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)

    async def load(self) -> None:
        library, text = self.library, self.text
        held = self._held if text == self._scope else None

        def fetch() -> tuple[list[tuple[Paper, Reason]], Pace, dict[str, str], bool]:
            fresh = narrowed(text, {"status": ["new"]})
            found = library.finder.find(fresh, 1)
            kept = library.finder.find(fresh, within=[held]).ids if held else []
            papers = library.papers.get(dict.fromkeys([*kept, *library.suggester.rank(text, _AHEAD)]))
            decided = set(library.finder.find(f"-status:new {text}").ids)
            pace = Pace(found.total, tuple(status for paper, status, *_ in library.states.judged() if paper in decided))
            return (
                [(p, library.suggester.explain(p.id)) for p in papers],
                pace,
                found.corrections,
                library.suggester.is_cold(),
            )

        await self.backend.write(lambda: None)  # after the decisions made so far
        seen = len(self._decided)
        ahead, pace, corrections, cold = await self.backend.think(fetch)
        if self.text != text:
            return
        if text != self._scope:
            self._scope, self._held, self._ahead = text, None, []
        gone = {*self._writing, *self._decided[seen:]}
        ahead = [each for each in ahead if each[0].id not in gone]
        if self._held != held:  # the user has moved on meanwhile
            ahead = self._ahead[:1] + [each for each in ahead if each[0].id != self._held]
        else:
            self.pace.show(pace)
        self._ahead = ahead
        self.bar.tell(prose.text(searched_for(corrections), "$accent"))
        self.pace.invite(self.host.keymap.shown("interests") if cold else None)
        self._show()

    def _show(self) -> None:
        if not self._ahead:
            self._held = None
            self._ready.clear()
            self.detail.show(
                None, Marks(), prose.text("Ranking…" if self.pace.pace.left else self._when_done(), "$muted")
            )
            return
        paper, reason = self._ahead[0]
        self._held = paper.id
        self._ready.set()
        self.detail.show(paper, reason.marks, self._why(reason))

    def _when_done(self) -> str:
        key = self.host.keymap.shown
        if self.pace.pace.decisions:
            return f"All decided. What you kept is in the Queue. Press {key('search')} to triage other papers."
        return f"No new papers here. Press {key('search')} to change the search, or {key('import')} to import."

    def _why(self, reason: Reason) -> Content:
        lines = [("Raised by  ", ", ".join(reason.words), "$mark")] if reason.words else []
        if reason.resembles:
            lines.append(
                (
                    "Resembles  ",
                    shortened(prose.title(reason.resembles, Marks()).plain, self.detail.columns - 11),
                    "italic",
                )
            )
        return prose.joined(
            (Content.styled(name, "$muted") + prose.text(text, style) for name, text, style in lines), "\n"
        )

    def _decide(self, status: str) -> None:
        if not self._ahead:
            return
        paper, _ = self._ahead.pop(0)
        self._decided.append(paper.id)
        self._writing.add(paper.id)
        self.pace.show(self.pace.pace.after(status))
        self._show()
        self.run_worker(
            self._written(paper, self.backend.write(self.library.set_status, [paper.id], status)), group="decide"
        )
        if self._ahead:
            self.call_after_refresh(self.reload)
        else:
            self.reload()

    async def _written(self, paper: Paper, write: Awaitable[None]) -> None:
        try:
            await write
        except ShortlistError as error:
            self.notify(f"That decision was not saved. {error}", severity="error", markup=False)
            self._return_to(paper.id)
        finally:
            self._writing.discard(paper.id)

    def _return_to(self, paper_id: int) -> None:
        self._ahead[:0] = [(paper, Reason((), Marks(), None)) for paper in self.library.papers.get([paper_id])]
        self._show()
        self.reload()

    async def do_queue(self) -> None:
        self._decide("queued")

    async def do_dismiss(self) -> None:
        self._decide("dismissed")

    async def do_later(self) -> None:
        self._decide("later")

    async def do_begin(self) -> None:
        self._decide("reading")

    async def do_finish(self) -> None:
        self._decide("read")

    async def do_undo(self) -> None:
        def undo() -> tuple[str | None, list[int]]:
            before = {paper for paper, status, *_ in self.library.states.judged() if status != "new"}
            action = self.library.undo()
            return action, list(
                before - {paper for paper, status, *_ in self.library.states.judged() if status != "new"}
            )

        if not await may_undo(self.host):
            return
        action, undecided = await self.backend.write(undo)
        if len(undecided) == 1:
            self._return_to(undecided[0])
        self.host.say(f"Undid: {action}" if action else "Nothing to undo")

    async def do_interests(self) -> None:
        suggester = self.library.suggester
        prompt = Prompt(
            "What are you interested in?",
            suggester.interests(),
            "spiking networks, protein design, calibration",
            about="A few words for each interest, separated by commas. Your decisions soon count for more.",
            submit=lambda text: self.backend.write(suggester.set_interests, text),
        )
        if await self.host.ask(prompt) is not None:
            self._ahead, self._held = [], None
            self._show()
            self.reload()
