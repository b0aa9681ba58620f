"""The Stats tab: charts and main topics, of the library or of a search."""

from collections.abc import Sequence
from typing import Any

from textual.app import ComposeResult
from textual.containers import Grid
from textual.content import Content
from textual.widget import Widget

from shortlist.frontend.actions import Action, Hint, TabName
from shortlist.frontend.charts import charts
from shortlist.text.display import counted
from shortlist.tui.stage import Place
from shortlist.tui.tabs.tab import Tab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.chart import ChartView
from shortlist.tui.widgets.rows import Choice, Choices, Rows
from shortlist.tui.widgets.scroller import Page

_TOPICS = 12


class StatsTab(Tab):
    PLACEHOLDER = "The whole library. Narrow it: diffusion venue:cvpr"

    def build(self, state: dict[str, Any]) -> None:
        self.topics = Choices[str]("topics", "Looking for topics…")
        self.topics.border_title = "Main topics"
        self.charts = [ChartView(colour) for colour in ("$primary", "$primary", "$success", "$accent", "$secondary")]
        self.page = Page(Grid(self.topics, *self.charts))

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.page

    def panes(self) -> list[Widget]:
        return [self.topics, self.page]

    def hints(self) -> Sequence[Hint]:
        here = (
            (("Enter", "show this topic's papers"), ("Tab", "scroll the charts"))
            if self.topics.has_focus
            else (("j k", "scroll"), ("Tab", "topics"))
        )
        return (Action.SEARCH, *here)

    async def load(self) -> None:
        library, text = self.library, self.text
        stats = await self.controller.run_ranking(library.stats.summary, text)
        if self.outdated:
            return
        for view, chart in zip(self.charts, charts(stats), strict=True):
            view.show(chart)
        self.bar.tell(styled.text(counted(stats.papers), "$muted"))
        topics = await self.controller.run_ranking(library.stats.topics, text, _TOPICS)
        if not self.outdated:
            self.topics.empty = Content("Too few papers share a phrase. Widen the search, or import more.")
            self.topics.show([Choice(topic.query, topic.label, f"{topic.papers:,}") for topic in topics])

    async def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if self.topics.current:
            await self.controller.stage.go(Place(TabName.LIBRARY, f"{self.topics.current.value} {self.text}".strip()))

    def on_rows_moved(self) -> None:
        if self.topics.has_focus:
            self.page.scroll_home(animate=False)
