"""One paper in full, with its note beneath."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from shortlist.model import Paper
from shortlist.search.highlight import Marks
from shortlist.text.links import code_links, other_links
from shortlist.text.wording import byline, shortened
from shortlist.tui.themes import DERIVED
from shortlist.tui.widgets import prose

_NOTE_SHOWN = 5000  # characters; the editor shows the rest


class Page(VerticalScroll):
    """The scrolling text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "lines(1)"),
        Binding("k,up", "lines(-1)"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
        Binding("left", "turn(-1)"),
        Binding("right", "turn(1)"),
    ]

    @dataclass
    class Turned(Message):
        by: int

    def action_lines(self, by: int) -> None:
        self.scroll_relative(y=2 * by, animate=False)

    def action_turn(self, by: int) -> None:
        self.post_message(self.Turned(by))


class Linked(Static):
    """Text whose links are clicked by number, so that no address is ever parsed as an action."""

    @dataclass
    class Followed(Message):
        target: str | int  # an address, or a paper

    def __init__(self, id: str) -> None:
        super().__init__(id=id, markup=False)
        self.targets: list[str | int] = []

    def link(self, label: str, target: str | int) -> Content:
        self.targets.append(target)
        return prose.text(label, f"@click=follow({len(self.targets) - 1})")

    def action_follow(self, number: int) -> None:
        if number < len(self.targets):
            self.post_message(self.Followed(self.targets[number]))


class Detail(Vertical):
    def __init__(self, id: str = "detail") -> None:
        super().__init__(id=id)
        self.paper: Paper | None = None
        self._shown: object = None
        self._body, self._related = Linked("body"), Linked("related")
        self._note = Static(id="note", markup=False)
        self._note.border_title = "Note"
        self._note.display = False
        self.page = Page(self._body, self._related)

    def compose(self) -> ComposeResult:
        yield self.page
        yield self._note

    def show(self, paper: Paper | None, marks: Marks, lead: Content | None = None) -> None:
        """`lead` goes above the abstract, or stands alone if there is no paper."""
        if (paper, marks, lead) == self._shown:
            return
        if not (paper and self.paper and paper.id == self.paper.id):
            self.page.scroll_home(animate=False, immediate=True)
            self._related.display = False
        self.paper, self._shown = paper, (paper, marks, lead)
        self._body.targets = []
        self._body.update(self._content(paper, marks, lead) if paper else lead or Content())
        self._note.display = bool(paper and paper.note)
        if paper and paper.note:
            self._note.update(prose.marked(prose.note(shortened(paper.note, _NOTE_SHOWN)), marks))
        facts = (
            [prose.text(paper.where), prose.text(paper.decision or ""), prose.status(paper.status), prose.stars(paper)]
            if paper
            else []
        )
        self.page.border_title = prose.joined(facts) or None
        self.page.border_subtitle = prose.text(paper.key) if paper else None

    def _content(self, paper: Paper, marks: Marks, lead: Content | None) -> Content:
        heading = [
            prose.title(paper, marks, "bold"),
            prose.text(f"{DERIVED} label taken from the abstract" * paper.title_derived, "italic $muted"),
            prose.marked(prose.text(byline(paper.authors, 20), "$muted"), marks),
            prose.marked(prose.tags(paper.tags), marks),
        ]
        abstract = prose.marked(prose.emphasised(paper.abstract), marks) or prose.text("No abstract.", "italic $muted")
        links = [
            ("Page", paper.link),
            ("DOI", f"https://doi.org/{paper.doi}" if paper.doi and paper.doi not in (paper.link or "") else None),
            *(("Code", link) for link in code_links(paper.abstract)),
            *(("Link", link) for link in other_links(paper.abstract)),
        ]
        facts = [(name, self._body.link(link.partition("://")[2], link)) for name, link in links if link]
        facts += [
            ("PDF", prose.text(paper.pdf or "")),
            ("About", prose.marked(prose.text(", ".join(paper.keywords), "$muted"), marks)),
        ]
        footer = [Content.styled(f"{name:<6}", "bold $muted") + fact for name, fact in facts if fact.plain]
        return prose.joined(
            [prose.joined(heading, "\n"), lead or Content(), abstract, prose.joined(footer, "\n")], "\n\n"
        )

    def show_related(self, papers: Sequence[Paper]) -> None:
        self._related.targets = []
        lines = [
            Content.styled("› ", "$muted") + self._related.link(prose.title(p, Marks()).plain, p.id) for p in papers
        ]
        self._related.update(prose.joined([prose.text("Related", "bold $muted"), *lines], "\n"))
        self._related.display = bool(papers)
