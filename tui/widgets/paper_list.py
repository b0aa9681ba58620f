"""The list of papers: any number of them, each fetched when it first scrolls into view."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from textual import events
from textual.content import Content
from textual.message import Message

from shortlist.library import NO_MATCHES, Matches
from shortlist.model import Paper, Passage
from shortlist.text.display import byline, shortened
from shortlist.tui.themes import STATUS_LOOKS
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Rows, fitted, spread

PAGE = 24  # papers fetched at a time
_KEPT = 2000


@lru_cache(maxsize=_KEPT)
def _facts(has_note: bool, rating: int | None, where: str) -> Content:
    note = styled.text("✎" if has_note else "", "$accent")
    return styled.joined([note, styled.stars(rating), styled.text(where, "$muted")], " ")


class PaperList(Rows):
    HEIGHT = 2

    class RanOut(Message):
        """The view nears the end of the ids at hand, and the search has more."""

    def __init__(self, load: Callable[[Sequence[int]], list[Paper]]) -> None:
        super().__init__(id="papers")
        self.matches = NO_MATCHES
        self.selected: dict[int, None] = {}  # a set that keeps its order
        self.numbered = False
        self.passages: dict[int, Passage | None] = {}  # of the papers whose PDFs have been searched
        self.sentences: dict[int, str] = {}  # of the papers found by meaning: the one that matched
        self._load = load
        self._papers: dict[int, Paper] = {}
        self.remarks: Mapping[int, str] = {}
        self._asked = False

    def show(self, matches: Matches, papers: list[Paper], remarks: Mapping[int, str], cursor: int | None) -> None:
        if matches.marks != self.matches.marks or matches.total != self.matches.total:
            self.passages = {}
        if matches.question != self.matches.question:
            self.sentences = {}
        self.matches, self.remarks, self._asked = matches, remarks, False
        self._papers = {paper.id: paper for paper in papers}
        self.set_count(max(matches.total, len(matches.ids)), cursor)

    @property
    def reach(self) -> int:
        """The last row that the user has got to."""
        return max(self.cursor, (self.top + self.size.height) // self.HEIGHT)

    def paper(self, row: int) -> Paper | None:
        ids = self.matches.ids
        if row + PAGE > len(ids) < self.count and not self._asked:
            self._asked = True
            self.post_message(self.RanOut())
        if row >= len(ids):
            return None
        if ids[row] not in self._papers:
            if len(self._papers) > _KEPT:
                self._papers.clear()
            start = row - row % PAGE
            self._papers |= {paper.id: paper for paper in self._load(ids[start : start + PAGE])}
        return self._papers.get(ids[row])

    def unsearched_pdfs(self) -> list[int]:
        """The papers fetched so far in whose PDFs the search's words have not been looked for."""
        papers = self._papers.values() if self.matches.marks else ()
        return [paper.id for paper in papers if paper.pdf and paper.id not in self.passages]

    def unexplained(self) -> list[int]:
        """The papers in view that were found by meaning, and whose matching sentence has not been looked for."""
        in_view = self.matches.ids[: self.reach + 1]
        return [paper for paper in in_view if paper in self.matches.by_meaning and paper not in self.sentences]

    def toggle(self) -> None:
        if paper := self.paper(self.cursor):
            if paper.id in self.selected:
                del self.selected[paper.id]
            else:
                self.selected[paper.id] = None
            self.redraw()

    def clicked(self, event: events.Click) -> None:
        if event.ctrl or event.x <= 3:
            self.toggle()
        elif event.chain > 1:
            self.action_choose()

    def lines(self, row: int, width: int) -> list[Content]:
        paper = self.paper(row)
        if paper is None:
            return [Content.styled("  …", "$muted"), Content()]
        sign, colour = STATUS_LOOKS[paper.status]
        selected = Content.styled("▶ ", "$accent") if paper.id in self.selected else Content("  ")
        number = Content.styled(f"{row + 1}. " if self.numbered else "", "$muted")
        style = "$muted" if paper.status == "dismissed" else "bold" if row == self.cursor else ""
        title = styled.title(paper, self.matches.marks, "$accent" if paper.id in self.selected else style)
        where = f"{shortened(paper.venue or '', max(7, width // 5))} {paper.year or ''}"
        right = _facts(bool(paper.note), paper.rating, where)
        beneath = self._beneath(paper, row, width - right.cell_length - 4)
        return [
            fitted(Content.assemble((f"{sign} ", f"${colour}"), number, title, strip_control_codes=False), width),
            spread(selected + beneath, right, width),
        ]

    def _beneath(self, paper: Paper, row: int, width: int) -> Content:
        """Why the paper is here, if there is a search; else who wrote it."""
        marks = self.matches.marks
        if paper.id in self.matches.by_meaning:
            sentence = self.sentences.get(paper.id) or byline(paper.authors, 6)
            return styled.joined([styled.text("by meaning", "italic $primary"), styled.text(sentence, "$muted")])
        is_partial = row >= self.matches.total and (self.matches.total or not self.matches.question)
        lead = [
            styled.text("partial match" if is_partial else "", "italic $warning"),
            styled.text(self.remarks.get(paper.id, ""), "italic $accent"),
            fitted(styled.marked(styled.tags(paper.tags), marks), max(12, width // 2)),
        ]
        width = max(20, width - styled.joined(lead).cell_length)
        authors = ", ".join(paper.authors[:200])
        sources = (authors, paper.note, paper.abstract, ", ".join(paper.keywords)) if marks else ()
        found = next(filter(None, (styled.snippet(source, marks, width) for source in sources if source)), None)
        if not found and (passage := self.passages.get(paper.id)):
            lead.append(styled.text(f"p. {passage.printed_page}", "$primary"))
            found = styled.snippet(passage.text, marks, width - 8)
        found = found or styled.text(
            byline(paper.authors, 6) or styled.emphasised(paper.abstract[:400]).plain, "$muted"
        )
        return styled.joined([*lead, found])
