"""The Library tab: every paper, narrowed by the search and the filter panes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from shortlist.model import Paper
from shortlist.search.query import narrowed, parse, sorted_by
from shortlist.search.schema import FACETS
from shortlist.text.wording import shortened
from shortlist.tui.tabs.browser import Browser, Listing
from shortlist.tui.tabs.tab import Host, Scope
from shortlist.tui.widgets import prose
from shortlist.tui.widgets.choices import Choice
from shortlist.tui.widgets.facet_pane import FacetPane
from shortlist.tui.widgets.rows import Rows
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


class LibraryTab(Browser):
    STEADY = True
    HINTS = (
        "search",
        "queue",
        "dismiss",
        "note",
        "tags",
        "filters",
        "export",
        "undo",
        "finish",
        "later",
        "similar",
        "sort",
        "import",
    )
    PLACEHOLDER = "Search titles, authors, abstracts and notes"

    def __init__(self, host: Host, state: dict[str, Any]) -> None:
        super().__init__(host, state)
        self.facets = [FacetPane(field, state.get("chosen", {}).get(field, ())) for field in FACETS]
        self.side = [*self.facets]
        self.welcome = Welcome(host.keymap.shown)
        self._like: tuple[Paper, list[int], dict[str, Any]] | None = None  # with the place to go back to
        self.set_class(not self.library.papers.any(), "-empty")

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.welcome

    @property
    def chosen(self) -> dict[str, list[str]]:
        return {pane.field: pane.chosen for pane in self.facets if pane.chosen}

    @property
    def whole_query(self) -> str:
        """The search with the panes' choices written into it."""
        return narrowed(self.text, self.chosen).strip()

    def asked(self) -> object:
        return self.text, self.chosen, self._like and self._like[0].id

    def finder(self) -> Callable[[int | None], Listing]:
        find, text, chosen, within = self.library.finder.find, self.text, self.chosen, self._like and self._like[1]
        return lambda limit: Listing(find(text, limit, chosen=chosen, facets=FACETS, within=within, partial=True))

    def shown(self, listing: Listing) -> None:
        for pane in self.facets:
            pane.show_counts(listing.matches.counts[pane.field])
        empty = not listing.matches.ids and not self.library.papers.any()
        if empty != self.has_class("-empty"):
            self.set_class(empty, "-empty")
            self.focus_pane()
        filters = ", ".join(value for values in self.chosen.values() for value in values)
        title = f"Like “{shortened(self._like[0].title, 40)}”" if self._like else "Papers"
        self.list.border_title = prose.joined([prose.text(title), prose.text(filters, "$accent")])
        cure = (
            "Press Esc to clear the search, and again for the filters."
            if self.chosen
            else "Try fewer words, or press Esc to clear the search."
        )
        self.list.empty = Content(f"No paper matches. {cure}")

    def panes(self) -> list[Widget]:
        return [self.welcome] if self.has_class("-empty") else super().panes()

    def hints(self) -> Sequence[str | tuple[str, str]]:
        if self.has_class("-empty"):
            return (("Enter", "samples"), "import", "quit")
        if isinstance(self.screen.focused, FacetPane):
            return (("Space", "choose"), ("/", "find a value"), ("Tab", "next pane"), ("Esc", "back"))
        return super().hints()

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if isinstance(pane := event.rows, FacetPane) and pane.current:
            pane.toggle(pane.current.value)
            self.reload()

    def state(self) -> dict[str, Any]:
        return self._like[2] if self._like else super().state() | {"chosen": self.chosen}

    def show_search(self, state: dict[str, Any]) -> None:
        self._like, self._resume = None, (state.get("row", 0), state.get("paper"))
        for pane in self.facets:
            pane.chosen = list(state.get("chosen", {}).get(pane.field, ()))
            pane.redraw()
        self.set_query(state.get("query", ""))
        self.focus_pane()

    def show_like(self, paper: Paper, ids: list[int]) -> None:
        before = self.state()
        self.show_search({})
        self._like = paper, ids, before

    async def scopes(self) -> list[Scope]:
        scopes = await super().scopes()
        if self.whole_query or self._like:
            ids = await self.everything()
            ids = await self.backend.search(self.library.finder.for_export, self.text, ids)
            names = [found.name for name in parse(self.text).wanted("list") if (found := self.library.lists.find(name))]
            scopes.append(
                Scope("these results", ids, names[0], names[0]) if len(names) == 1 else Scope("these results", ids)
            )
        return scopes

    async def do_filters(self) -> None:
        if not self.has_class("-empty"):
            self.focus_pane(None if self.facets[0].has_focus else self.facets[0])

    async def do_search(self) -> None:
        from shortlist.tui.screens.picker import Picker

        if not isinstance(pane := self.screen.focused, FacetPane):
            if not self.has_class("-empty"):
                await super().do_search()
        elif value := await self.host.ask(Picker(f"Filter by {pane.field}", pane.choices)):
            pane.toggle(value)
            self.reload()

    async def do_sort(self) -> None:
        from shortlist.tui.screens.picker import Picker

        choices = [Choice(order, label, f"sort:{order}" if order else "") for order, label in _ORDERS.items()]
        if (order := await self.host.ask(Picker("Sort by", choices))) is not None:
            self.set_query(sorted_by(self.text, order))

    async def do_back(self) -> None:
        if not self.list.has_focus or self.list.selected or self.text:
            await super().do_back()
        elif self.chosen or self._like:
            self.show_search(self._like[2] if self._like else {})
