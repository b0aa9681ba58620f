"""The Library tab: every paper, narrowed by the search and the filter panes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from shortlist.frontend.actions import Action, Hint, handles
from shortlist.library import FACETS, Scope, narrowed, sorted_by
from shortlist.text.display import shortened
from shortlist.tui.screens.questions import Picker
from shortlist.tui.stage import Excursion, Place
from shortlist.tui.tabs.browser import BrowserTab, Listing
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.facet_pane import FacetPane
from shortlist.tui.widgets.rows import Choice, Rows
from shortlist.tui.widgets.welcome import Welcome

_ORDERS = {
    "": "Relevance",
    "foryou": "For you",
    "year": "Year, newest first",
    "-year": "Year, oldest first",
    "title": "Title",
    "rating": "Rating",
    "added": "Date added",
}


@dataclass(frozen=True, slots=True)
class _Around:
    """An excursion, and the way back from it."""

    excursion: Excursion
    before: dict[str, Any]  # the place to go back to
    selected: list[int]  # there


class LibraryTab(BrowserTab):
    STEADY = True
    HINTS = (
        *(Action.SEARCH, Action.QUEUE, Action.DISMISS, Action.FILTERS, Action.MINE, Action.NOTE, Action.TRIAGE),
        *(Action.EXPORT, Action.ADD_TO_LIST, Action.UNDO, Action.NEXT_TAB, Action.PALETTE),
    )
    PLACEHOLDER = "Search titles, authors, abstracts and notes"

    def build(self, state: dict[str, Any]) -> None:
        super().build(state)
        self.facets = [FacetPane(field, state.get("chosen", {}).get(field, ())) for field in FACETS]
        self.side = [*self.facets]
        self.welcome = Welcome(self.controller.keymap.shown)
        self._around: _Around | None = None
        self.set_class(not self.library.papers.any(), "-empty")

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.welcome

    @property
    def chosen(self) -> dict[str, list[str]]:
        return {pane.field: pane.chosen for pane in self.facets if pane.chosen}

    @property
    def query_on_screen(self) -> str:
        """The search with the panes' choices written into it."""
        return narrowed(self.text, self.chosen).strip()

    def asked(self) -> object:
        return self.text, self.chosen, self.excursion and self.excursion.title

    def finder(self, *, meaning: bool) -> Callable[[int | None], Listing]:
        remarks = self.excursion.remarks if self.excursion else {}
        find = partial(self.library.searches.find, self.text, chosen=self.chosen, within=list(remarks) or None)
        return lambda limit: Listing(find(limit, facets=FACETS, partial=True, meaning=meaning), remarks)

    def shown(self, listing: Listing) -> None:
        for pane in self.facets:
            pane.show_counts(listing.matches.counts[pane.field])
        empty = not listing.matches.ids and not self.library.papers.any()
        if empty != self.has_class("-empty"):
            self.set_class(empty, "-empty")
            self.focus_pane()
        self.list.border_title = styled.text(self.excursion.title if self.excursion else "Papers")
        cure = (
            "Press Esc to clear the search, and again for the filters."
            if self.chosen
            else "Try fewer words, or press Esc to clear the search."
        )
        self.list.empty = Content(f"No paper matches. {cure}")
        if not self.text and self.chosen == {"is": ["mine"]}:
            self.list.empty = Content("No paper is yours yet. Queue, note, tag or rate one, and it is.")

    def summary(self, *, brief: bool) -> list[Content]:
        """The filters in force come first, since their panes may be out of sight."""
        filters = ", ".join(value for values in self.chosen.values() for value in values)
        return [styled.text(shortened(filters, self.bar.room - 20), "bold $primary"), *super().summary(brief=brief)]

    def panes(self) -> list[Widget]:
        return (
            [self.welcome] if self.has_class("-empty") else [p for p in super().panes() if not p.has_class("-unused")]
        )

    def hints(self) -> Sequence[Hint]:
        if self.has_class("-empty"):
            return (("Enter", "samples"), Action.IMPORT, Action.QUIT)
        if isinstance(self.screen.focused, FacetPane):
            return (("Space", "choose"), ("/", "find a value"), ("Tab", "next pane"), ("Esc", "back"))
        return super().hints()

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if isinstance(pane := event.rows, FacetPane) and pane.current:
            pane.toggle(pane.current.value)
            self.reload()

    def state(self) -> dict[str, Any]:
        return self._around.before if self._around else super().state() | {"chosen": self.chosen}

    def show_search(self, state: dict[str, Any]) -> None:
        self._around, self._resume = None, (state.get("row", 0), state.get("paper"))
        for pane in self.facets:
            pane.chosen = list(state.get("chosen", {}).get(pane.field, ()))
            pane.redraw()
        self.set_query(state.get("query", ""))
        self.focus_pane()

    def arrive(self, place: Place) -> None:
        if place.excursion:
            before, selected = self.state(), self._around.selected if self._around else list(self.list.selected)
            self.show_search({})
            self._around = _Around(place.excursion, before, selected)
        elif place.ends_excursion:
            self.come_back()
        elif place.query is not None:
            self.show_search({"query": place.query})

    @property
    def excursion(self) -> Excursion | None:
        return self._around.excursion if self._around else None

    def come_back(self) -> None:
        self._reselect = self._around.selected if self._around else []
        self.show_search(self._around.before if self._around else {})

    async def scopes(self) -> dict[str, Scope]:
        scopes = await super().scopes()
        if self.query_on_screen or self._around:
            scopes["these results"] = await self.controller.run_thread(
                self.library.export.among, self.text, await self.everything()
            )
        return scopes

    @handles(Action.FILTERS)
    async def _focus_filters(self) -> None:
        if not self.has_class("-empty"):
            self.focus_pane(None if self.screen.focused in self.facets else self.facets[FACETS.index("venue")])

    @handles(Action.MINE)
    async def _toggle_mine(self) -> None:
        self.facets[FACETS.index("is")].toggle("mine")
        self.reload()

    async def start_search(self) -> None:
        if not isinstance(pane := self.screen.focused, FacetPane):
            if not self.has_class("-empty"):
                await super().start_search()
        elif value := await self.controller.ask(Picker(str(pane.border_title), pane.choices)):
            pane.toggle(value)
            self.reload()

    @handles(Action.SORT)
    async def _choose_order(self) -> None:
        choices = [Choice(order, label, f"sort:{order}" if order else "") for order, label in _ORDERS.items()]
        if (order := await self.controller.ask(Picker("Sort by", choices))) is not None:
            self.set_query(sorted_by(self.text, order))

    async def go_back(self) -> None:
        if not self.list.has_focus or self.list.selected or self.text:
            await super().go_back()
        elif self.chosen or self._around:
            self.come_back()
