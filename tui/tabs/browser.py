"""A tab that lists papers beside the one under the cursor."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from textual import events, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, Hint, handles
from shortlist.library import Marks, Matches, Scope
from shortlist.model import Paper, Passage
from shortlist.system.log import logged
from shortlist.text.display import counted, searched_for
from shortlist.tui.tabs.tab import Tab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.detail import Detail
from shortlist.tui.widgets.paper_list import PAGE, PaperList
from shortlist.tui.widgets.rows import Rows
from shortlist.tui.widgets.search_bar import SearchBox
from shortlist.tui.widgets.text_pane import TextPane

_FIRST_IDS = 3 * PAGE  # most searches are never scrolled further
_SLOW_START_SECONDS = 1.0
_MEANING_AFTER_SECONDS = 0.2  # so that the model is not asked about each letter
_RELATED = 3
_RELATED_AFTER_SECONDS = 0.6


@dataclass(frozen=True, slots=True)
class Listing:
    matches: Matches
    remarks: Mapping[int, str] = field(default_factory=dict)


def _in_earlier_order(matches: Matches, before: list[int]) -> Matches:
    """`matches` with the papers that were listed `before` in that order, even if marking one changed its score."""
    place = {paper: at for at, paper in enumerate(before)}

    def steady(ids: list[int]) -> list[int]:
        known = iter(sorted((paper for paper in ids if paper in place), key=place.__getitem__))
        return [next(known) if paper in place else paper for paper in ids]

    return replace(matches, ids=steady(matches.full) + steady(matches.partial))


def _with_row_held(matches: Matches, paper: int, row: int) -> Matches:
    """`matches` with a partial match at `row`, wherever else it would have been."""
    if paper in matches.full:
        return matches
    others = [each for each in matches.ids if each != paper]
    row = max(row, len(matches.full))
    return replace(matches, ids=[*others[:row], paper, *others[row:]][: max(len(matches.ids), row + 1)])


class BrowserTab(Tab):
    STEADY = False  # whether rows hold their places until the search changes
    detail: Detail

    def build(self, state: dict[str, Any]) -> None:
        self.list = PaperList(self.library.papers.get)
        self.detail = Detail(self.library.papers.links)
        self.side: list[Widget] = []
        self._shown_for: object = None
        self._resume: tuple[int, int | None] | None = state.get("row", 0), state.get("paper")
        self._reselect: list[int] = []  # once the search that they were selected in is back
        self._meaning_for: object = None  # the search whose results have gained meaning

    def compose(self) -> ComposeResult:
        yield self.bar
        with Horizontal(id="panes"):
            if self.side:
                yield Vertical(*self.side, id="side")
            yield self.list
            yield self.detail

    def on_mount(self) -> None:
        self.set_timer(_SLOW_START_SECONDS, self._explain_wait)

    def _explain_wait(self) -> None:
        """Say why the list is still blank, which would otherwise look like a lost library."""
        if self._shown_for is None:
            self.list.empty = Content("Your papers and notes are safe, and will show once the search index is ready.")
            self.list.redraw()

    def finder(self, *, meaning: bool) -> Callable[[int | None], Listing]:
        """What the tab is asked to show now, as a function of a limit that runs in a thread."""
        raise NotImplementedError

    @property
    def marks(self) -> Marks:
        return self.detail.marks

    def asked(self) -> object:
        """When this changes, the list starts again from its top."""
        return self.text

    @property
    def is_answered(self) -> bool:
        return self.asked() == self._shown_for

    def shown(self, listing: Listing) -> None:
        """Set the titles, empty states and side panes for `listing`."""

    async def load(self) -> None:
        text, asked, papers = self.text, self.asked(), self.list
        same, has_meaning = asked == self._shown_for, asked == self._meaning_for
        find = self.finder(meaning=has_meaning)
        reach = self._resume[0] if self._resume else papers.reach if same else 0
        typing = self.bar.box.has_focus

        def fetch() -> tuple[Listing, Any, Any]:
            listing = find(_FIRST_IDS if reach + PAGE < _FIRST_IDS else None)
            completions = self.library.searches.complete(text) if typing else []
            return listing, self.library.papers.get(listing.matches.ids[:PAGE]), completions

        listing, first, completions = await self.controller.run_thread(fetch)
        if self.outdated:
            return
        at_hand = papers.matches.ids[papers.cursor : papers.cursor + 1]
        row, paper = self._resume or ((papers.cursor, next(iter(at_hand), None)) if same else (0, None))
        if same and has_meaning and paper in papers.matches.partial and listing.matches.question:
            listing = replace(listing, matches=_with_row_held(listing.matches, paper, row))
        if same and self.STEADY:
            listing = replace(listing, matches=_in_earlier_order(listing.matches, papers.matches.ids))
        ids = listing.matches.ids
        if not same:
            papers.selected, self._reselect = dict.fromkeys(self._reselect), []
        elif papers.selected and len(ids) >= listing.matches.total:  # what left the list is not acted on unseen
            present = set(ids)
            papers.selected = {each: None for each in papers.selected if each in present}
        self._shown_for, self._resume = asked, None
        self.bar.box.offer(completions)
        self.shown(listing)
        row = ids.index(paper) if paper is not None and paper in ids else row
        # A cursor that stays where it is must not pull back a list that was scrolled away from it.
        with papers.prevent(Rows.Moved):
            papers.show(listing.matches, first, listing.remarks, None if same and row == papers.cursor else row)
        self._follow_cursor()
        if listing.matches.question and not has_meaning and self.controller.embedder.status.embedded:
            self._add_meaning(asked)

    @work(group="meaning", exclusive=True)
    async def _add_meaning(self, asked: object) -> None:
        """Show the results by words and meaning together. The paper under the cursor stays where it is."""
        await asyncio.sleep(_MEANING_AFTER_SECONDS)
        if asked != self.asked():
            return
        with logged(ShortlistError):
            listing = await self.controller.run_ranking(self.finder(meaning=True), _FIRST_IDS)
            await self.settled()
            if (
                asked == self.asked() == self._shown_for
                and not self.controller.stage.is_editing_note
                and not self.list.selected
            ):
                matches, papers = listing.matches, self.list
                if self.current:
                    matches = _with_row_held(matches, self.current.id, papers.cursor)
                self._meaning_for = asked
                with papers.prevent(Rows.Moved):
                    papers.show(matches, [], listing.remarks, None if self.current else 0)
                self._follow_cursor()

    def summary(self, *, brief: bool) -> list[Content]:
        """What was found. It is `brief` where it would be cut off."""
        matches = self.list.matches
        closest, remark = len(matches.partial), matches.advice or searched_for(matches.corrections)
        total = f"{matches.total:,}" if brief else counted(matches.total)
        count = f"{total} + {closest} partial" if closest else total
        if closest and matches.question and not matches.total:
            count = f"the {closest} closest"
        if brief and len(matches.corrections) > 1 and not matches.advice:
            remark = f"for {' '.join(matches.corrections.values())}"
        return [
            styled.text(f"{len(self.list.selected):,} selected" if self.list.selected else "", "bold $accent"),
            styled.text(count, "$muted"),
            styled.text(remark, "$accent"),
        ]

    def _follow_cursor(self) -> None:
        papers, before = self.list, self.current
        found = styled.joined(self.summary(brief=False))
        self.bar.tell(found if found.cell_length <= self.bar.room else styled.joined(self.summary(brief=True)))
        paper = papers.paper(papers.cursor) if papers.count else None
        self.detail.show(paper, papers.matches.marks, self.lead(paper) if paper else None)
        if unexplained := papers.unexplained():
            self.run_worker(self._find_sentences(unexplained), group="sentences")
        if unknown := papers.unsearched_pdfs():
            self.run_worker(self._find_passages(unknown), group="passages")
        if paper and not (before and before.id == paper.id) and not self.is_searching:
            self._find_related(_RELATED_AFTER_SECONDS)

    def lead(self, paper: Paper) -> Content | None:
        """What stands above the paper's abstract: why it is listed."""
        passage, sentence = self.list.passages.get(paper.id), self.list.sentences.get(paper.id)
        return self._quoted(passage) if passage else self._meant(sentence) if sentence else None

    def _quoted(self, passage: Passage) -> Content:
        key = self.controller.keymap.shown(Action.READ)
        place = styled.clickable(styled.text(f"In the PDF, page {passage.printed_page}", "bold $muted"), Action.READ)
        heading = styled.joined([place, styled.keys([(key, "see it there")] if key else [])], "   ")
        return styled.joined([heading, styled.marked(styled.text(passage.text), self.list.matches.marks)], "\n")

    def _meant(self, sentence: str) -> Content:
        return styled.joined([styled.text("Found by meaning", "bold $muted"), styled.text(sentence, "$mark")], "\n")

    async def _find_sentences(self, ids: list[int]) -> None:
        known, question = self.list.sentences, self.list.matches.question
        known |= dict.fromkeys(ids, "")
        for paper in ids:  # one at a time, so that a new search need not wait for them all
            if known is not self.list.sentences:
                return
            with logged(ShortlistError):
                known |= await self.controller.run_ranking(self.library.meaning.sentences, question, paper)
                self.list.redraw()
                self._follow_cursor()

    async def _find_passages(self, ids: list[int]) -> None:
        known, marks = self.list.passages, self.list.matches.marks
        known |= dict.fromkeys(ids)

        def find() -> dict[int, Passage]:
            return self.library.pdfs.passages(ids, marks) if known is self.list.passages else {}

        with logged(ShortlistError):
            if found := await self.controller.run_ranking(find):
                known |= found
                self.list.redraw()
                self._follow_cursor()

    @work(group="related", exclusive=True)
    async def _find_related(self, after_seconds: float = 0) -> None:
        def linked(paper: int) -> dict[str, list[Paper]]:
            pdfs, related = self.library.pdfs, self.library.similar(paper, _RELATED)
            notes = {"Links to": self.library.notes.links(paper), "Linked from": self.library.notes.backlinks(paper)}
            return notes | {"Cites": pdfs.references(paper), "Cited by": pdfs.citing(paper), "Related": related}

        await asyncio.sleep(after_seconds)
        if (paper := self.current) and self.detail.display and not self.is_searching:
            with logged(ShortlistError):  # it has been removed meanwhile
                found = await self.controller.run_ranking(linked, paper.id)
                if self.current and self.current.id == paper.id:
                    self.detail.show_linked(found)

    def on_search_box_left(self, event: SearchBox.Left) -> None:
        self.call_later(self._find_related)

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.list:
            self._follow_cursor()

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if event.rows is self.list:
            self.focus_pane(self.detail.page)
            self._find_related()

    def on_paper_list_ran_out(self) -> None:
        self.reload()

    def on_text_pane_turned(self, event: TextPane.Turned) -> None:
        self.list.action_step(event.by)

    def panes(self) -> list[Widget]:
        return [self.list, self.detail.page, *self.side]

    def focus_pane(self, pane: Widget | None = None) -> None:
        self._unfold(pane)
        super().focus_pane(pane)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._unfold(self.screen.focused)

    def _unfold(self, pane: Widget | None) -> None:
        """In a small terminal, a pane shows while it has the focus."""
        self.set_class(pane is not None and self.detail in pane.ancestors, "-reading")
        self.set_class(pane in self.side, "-filtering")

    def hints(self) -> Sequence[Hint]:
        decide = (Action.QUEUE, Action.DISMISS)
        study = (Action.NOTE, Action.TAGS, Action.OPEN, Action.SIMILAR, Action.EDIT)
        if self.list.selected and not self.detail.page.has_focus:
            return (Action.SELECT, *decide, Action.TAGS, Action.ADD_TO_LIST, Action.EXPORT, ("Esc", "unselect"))
        if self.detail.page.has_focus:
            reading = [Action.READ] if self.current and self.current.pdf else []
            return (("Esc", "back"), ("← →", "papers"), *reading, *decide, *study)
        return self.HINTS if self.detail.display else (*self.HINTS[:3], ("Enter", "view"), *self.HINTS[3:])

    def targets(self) -> list[int]:
        selected = self.list.selected
        if not selected or self.detail.page.has_focus:  # while reading, a key is about the paper being read
            return super().targets()
        listed = [paper for paper in self.list.matches.ids if paper in selected]
        return list(dict.fromkeys([*listed, *selected]))

    async def everything(self) -> list[int]:
        """Every full match, also those not yet scrolled to."""
        return (await self.controller.run_thread(self.finder(meaning=False), None)).matches.full

    async def scopes(self) -> dict[str, Scope]:
        if not self.list.selected:
            return {}
        return {"the selection": await self.controller.run_thread(self.library.export.among, self.text, self.targets())}

    def state(self) -> dict[str, Any]:
        row, paper = self._resume or (self.list.cursor, self.current.id if self.current else None)
        return super().state() | {"row": row, "paper": paper}

    @handles(Action.SELECT)
    async def _toggle_selected(self) -> None:
        self.list.toggle()
        self.list.action_step(1)

    @handles(Action.SELECT_ALL)
    async def _select_all(self) -> None:
        ids = await self.everything()
        self._select([] if len(self.list.selected) >= len(ids) else ids)

    def _select(self, ids: list[int]) -> None:
        self.list.selected = dict.fromkeys(ids)
        self.list.redraw()
        self._follow_cursor()

    async def go_back(self) -> None:
        if self.list.selected and self.list.has_focus:
            self._select([])
        else:
            await super().go_back()
