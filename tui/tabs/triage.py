"""The Triage tab: one abstract at a time, best first, and one key for each decision.

The next papers are always at hand, so a decision paints at once. Its write and the new ranking follow in
threads, and the ranking only ever changes what comes after the paper on screen.
"""

import asyncio
from collections.abc import Awaitable, Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Center
from textual.content import Content
from textual.widget import Widget

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import STATUS_SET_BY, Action, Hint, TabName, handles
from shortlist.library import Marks
from shortlist.library.records import Reason
from shortlist.model import Paper
from shortlist.text.display import searched_for, shortened
from shortlist.tui.screens.questions import Prompt
from shortlist.tui.stage import Place
from shortlist.tui.tabs.tab import Tab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.detail import Detail
from shortlist.tui.widgets.search_bar import SearchBox
from shortlist.tui.widgets.triage_bar import TriageBar

_AHEAD = 10


class TriageTab(Tab):
    PLACEHOLDER = "Every new paper. Narrow it: venue:icml year:2025"
    detail: Detail

    def build(self, state: dict[str, Any]) -> None:
        self.detail, self.progress_bar = Detail(self.library.papers.links, "card", sets_off=True), TriageBar()
        self._held: int | None = state.get("paper")  # stays on screen, whatever the ranking says
        self._scope = self._asked()
        self._ahead: list[tuple[Paper, Reason]] = []
        self._decided_since_load: set[int] = set()  # which the ranking that is under way may take for new
        self._ready = asyncio.Event()

    def _asked(self) -> tuple[str, str | None]:
        return self.text, self.list_name

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.progress_bar
        yield Center(self.detail)

    def on_mount(self) -> None:
        self.detail.show(None, Marks(), styled.text("Ranking…", "$muted"))

    def panes(self) -> list[Widget]:
        return [self.detail.page]

    def hints(self) -> Sequence[Hint]:
        key = self.controller.keymap.shown
        deciding = (key(Action.QUEUE), "keep"), Action.DISMISS, Action.LATER, (key(Action.UNDO), "back")
        if self.list_name:
            deciding_for = (key(Action.QUEUE), "add"), (key(Action.DISMISS), "not for this one")
            return (*deciding_for, deciding[-1], ("Esc", "the list"), Action.NOTE, Action.TAGS, Action.OPEN)
        return (*deciding, Action.NOTE, Action.TAGS, Action.INTERESTS, Action.OPEN, ("1-5", "rate"))

    def state(self) -> dict[str, Any]:
        return super().state() | {"paper": self._held, "list": self.list_name}

    def arrive(self, place: Place) -> None:
        if place.query is not None:
            self.list_name = place.list_name
            self.set_query(place.query)

    async def go_back(self) -> None:
        if name := self.list_name:
            await self.controller.stage.go(Place(TabName.LISTS, list_name=name))
            self.list_name, self.bar.box.value = None, ""
        else:
            await super().go_back()

    def on_search_box_left(self, event: SearchBox.Left) -> None:
        self.call_later(self._show)

    def set_query(self, query: str) -> None:
        self._ready.clear()
        super().set_query(query)

    async def settled(self) -> None:
        if self.is_loading and (self._asked() != self._scope or not self._ready.is_set()):
            waits: list[asyncio.Future[Any]] = [asyncio.ensure_future(super().settled())]
            if self._asked() == self._scope:
                waits.append(asyncio.ensure_future(self._ready.wait()))
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)

    async def load(self) -> None:
        self._decided_since_load.clear()
        await self.controller.run_write(lambda: None)  # after the decisions made so far
        self.controller.note_loading()
        if self.list_name and not self.library.lists.find(self.list_name):
            self.list_name = None  # it has been renamed or deleted
        text, for_list = asked = self._asked()
        self.bar.box.offer(
            await self.controller.run_thread(self.library.searches.complete, text) if self.is_searching else []
        )
        self.post_message(self.Updated())
        held = self._held if asked == self._scope else None
        upcoming = await self.controller.run_ranking(
            self.library.triage.upcoming, text, _AHEAD, first=held, for_list=for_list
        )
        if self._asked() != asked:
            return
        if asked != self._scope:
            self._scope, self._held, self._ahead = asked, None, []
        ahead = [each for each in upcoming.papers if each[0].id not in self._decided_since_load]
        if self._held != held:  # the user has moved on meanwhile
            ahead = self._ahead[:1] + [each for each in ahead if each[0].id != self._held]
        else:
            self.progress_bar.show(upcoming.progress)
        self._ahead = ahead
        project = styled.text(f"candidates for “{shortened(for_list, 24)}”" if for_list else "", "bold $accent")
        self.bar.tell(styled.joined([project, styled.text(searched_for(upcoming.corrections), "$accent")]))
        every = "Every paper" if for_list else "Every new paper"
        self.bar.box.placeholder = f"{every}. Narrow it: venue:icml year:2025"
        self.progress_bar.invite(self.controller.keymap.shown(Action.INTERESTS) if upcoming.is_cold else None)
        self._show()

    def _show(self) -> None:
        if not self._ahead:
            self._held = None
            self._ready.clear()
            self.detail.show(
                None,
                Marks(),
                styled.text("Ranking…" if self.progress_bar.progress.left else self._when_done(), "$muted"),
            )
            return
        paper, reason = self._ahead[0]
        self._held = paper.id
        self._ready.set()
        self.detail.show(paper, reason.marks, self._why(reason))

    def _when_done(self) -> str:
        key = self.controller.keymap.shown
        if self.list_name:
            return f"Nothing is left to decide for {self.list_name}. Press Esc to go back to it."
        if self.is_searching:
            return "No new paper matches so far. Tab completes a filter."
        if self.progress_bar.progress.decisions:
            return f"All decided. What you kept is in the Queue. Press {key(Action.SEARCH)} to triage other papers."
        return (
            f"No new papers here. Press {key(Action.SEARCH)} to change the search, or {key(Action.IMPORT)} to import."
        )

    def _why(self, reason: Reason) -> Content:
        lines = [("About      ", ", ".join(reason.words), "$mark")] if reason.words else []
        if reason.cited_by:
            keys = ", ".join(paper.key for paper in reason.cited_by)
            cited = f"{len(reason.cited_by):,} of your papers: {keys}"
            lines.insert(0, ("Cited by   ", shortened(cited, self.detail.columns - 11), "$accent"))
        if reason.resembles:
            lines.append(
                (
                    "Resembles  ",
                    shortened(styled.title(reason.resembles, Marks()).plain, self.detail.columns - 11),
                    "italic",
                )
            )
        return styled.joined(
            (Content.styled(name, "$muted") + styled.text(text, style) for name, text, style in lines), "\n"
        )

    @handles(STATUS_SET_BY)
    async def _decide(self, status: str) -> None:
        if not self._ahead:
            self.controller.flash("No paper is left to decide on")
            return
        for_list, lists = self._scope[1], self.library.lists
        if for_list and status not in ("queued", "dismissed"):
            raise ShortlistError(f"For {for_list}, a paper is either added or passed over. Its status stays.")
        paper, _ = self._ahead.pop(0)
        self._decided_since_load.add(paper.id)
        self.progress_bar.show(self.progress_bar.progress.after(status))
        self._show()
        if for_list:
            write = partial(lists.add if status == "queued" else lists.pass_over, for_list, [paper.id])
        else:
            write = partial(self.library.set_status, [paper.id], status)
        self.run_worker(self._written(paper, self.controller.run_write(write)), group="decide")
        if self._ahead:
            self.call_after_refresh(self.reload)
        else:
            self.reload()

    async def _written(self, paper: Paper, write: Awaitable[object]) -> None:
        try:
            await write
        except ShortlistError as error:
            self.controller.show_error(ShortlistError(f"That decision was not saved. {error}"))
            self._return_to(paper.id)
        if self.controller.view is not self:  # the tab that the user went on to may have loaded before the write
            self.controller.changed()
            self.controller.recount()

    def _return_to(self, paper_id: int) -> None:
        self._decided_since_load.discard(paper_id)
        self._ahead[:0] = [(paper, Reason((), Marks(), None)) for paper in self.library.papers.get([paper_id])]
        self._show()
        self.reload()

    async def undo(self) -> str | None:
        label, undecided = await self.controller.write(self.library.triage.step_back, self.list_name)
        if len(undecided) == 1:
            self._return_to(undecided[0])
        return label

    @handles(Action.INTERESTS)
    async def _interests(self) -> None:
        triage, lists, write = self.library.triage, self.library.lists, self.controller.run_write
        if name := self.list_name:
            prompt = Prompt(
                f"What is {name} about?",
                lists.get(name).description,
                "A sentence or two",
                submit=lambda text: write(lists.describe, name, text),
            )
        else:
            prompt = Prompt(
                "What are you interested in?",
                triage.interests(),
                "spiking networks, protein design, calibration",
                about="A few words for each interest, separated by commas. Your decisions soon count for more.",
                submit=lambda text: write(triage.set_interests, text),
            )
        if await self.controller.ask(prompt) is not None:
            self._ahead, self._held = [], None
            self._show()
            self.reload()
