"""One paper in full, with its note beneath."""

from collections.abc import Callable, Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from shortlist.frontend.actions import Action
from shortlist.library import Marks, PaperLinks
from shortlist.model import Paper
from shortlist.text.display import byline, counted, shortened
from shortlist.text.metadata.citations import printed_in
from shortlist.text.metadata.links import code_links, other_links
from shortlist.tui.themes import DERIVED
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.text_pane import TextPane

_LINKED_SHOWN = 6  # papers under one heading
_NOTE_SHOWN = 5000  # characters; the editor shows the rest


def _border_title(paper: Paper) -> Content | None:
    where = styled.text(paper.where), styled.text(paper.decision or "")
    return styled.joined([*where, styled.status(paper.status), styled.stars(paper.rating)]) or None


class _Note(Static):
    def on_resize(self) -> None:
        self.say_if_cut()

    def say_if_cut(self) -> None:
        is_cut = self.get_content_height(self.size, self.size, self.size.width) > self.size.height
        self.border_subtitle = "it goes on" if is_cut else None


class Detail(Vertical):
    BLANK = True

    def __init__(self, links_of: Callable[[Paper], PaperLinks], id: str = "detail", *, sets_off: bool = False) -> None:
        """`sets_off` marks the sentence of the abstract that says what the paper does."""
        super().__init__(id=id)
        self._sets_off = sets_off
        self._links_of, self._links = links_of, PaperLinks()
        self.paper: Paper | None = None
        self._shown: tuple[Paper | None, Marks, Content | None] | None = None
        self._text = Content()
        self._linked: Mapping[str, Sequence[Paper]] = {}
        self._note = _Note(id="note", markup=False)
        self._note.display = False
        self.page = TextPane()

    @property
    def columns(self) -> int:
        """How many characters fit on a line. Before the first layout it is a guess."""
        return max(20, self.page.size.width - 2) if self.page.size.width else 52

    @property
    def marks(self) -> Marks:
        return self._shown[1] if self._shown else Marks()

    def compose(self) -> ComposeResult:
        yield self.page
        yield self._note

    def show(self, paper: Paper | None, marks: Marks, lead: Content | None = None) -> None:
        """`lead` goes above the abstract, or stands alone if there is no paper."""
        links = self._links_of(paper) if paper else PaperLinks()
        if (paper, marks, lead) == self._shown and links == self._links:
            return
        self._links = links
        if not (paper and self.paper and paper.id == self.paper.id):
            self.page.top, self._linked = 0, {}
        self.paper, self._shown = paper, (paper, marks, lead)
        self.page.targets = []
        self._text = self._content(paper, marks, lead) if paper else lead or Content()
        self.page.show(self._text)
        self.show_linked(self._linked)
        if self._note.display != bool(paper and paper.note):
            self._note.display = not self._note.display
        if paper and paper.note:
            collided = styled.text("Note · two edits collided, and both are kept", "$warning")
            self._note.border_title = collided if links.has_collision else "Note"
            self._note.update(styled.marked(styled.note(shortened(paper.note, _NOTE_SHOWN)), marks))
            self._note.say_if_cut()
        self.page.border_title = _border_title(paper) if paper else None
        self.page.border_subtitle = styled.text(paper.key) if paper else None

    def _content(self, paper: Paper, marks: Marks, lead: Content | None) -> Content:
        heading = [
            styled.title(paper, marks, "bold"),
            styled.text(f"{DERIVED} label taken from the abstract" if paper.title_derived else "", "italic $muted"),
            styled.text(self._links.doubt and f"Uncertain: {self._links.doubt}", "italic $warning"),
            styled.marked(styled.text(byline(paper.authors, 20), "$muted"), marks),
            styled.text(shortened(paper.details.get("comment", ""), 240), "italic $accent"),
            styled.marked(styled.tags(paper.tags), marks),
            styled.text(f"On {' · '.join(self._links.lists)}" if self._links.lists else "", "$secondary"),
        ]
        abstract = styled.abstract(paper.abstract, marks, sets_off=self._sets_off) or styled.text(
            "No abstract.", "italic $muted"
        )
        links = [
            ("Page", paper.link),
            ("DOI", f"https://doi.org/{paper.doi}" if paper.doi and paper.doi not in (paper.link or "") else None),
            *(("Code", link) for link in code_links(paper.abstract)),
            *(("Link", link) for link in other_links(paper.abstract)),
        ]
        facts = [
            (name, self.page.link(shortened(link.partition("://")[2], self.columns - 6), link))
            for name, link in links
            if link
        ]
        has = self._links
        for path in has.files:
            missing = styled.text("missing" if path in has.missing else "", "$error")
            facts.append(("File", styled.joined([missing, styled.text(path)])))
        facts += [
            ("Cite", styled.text(printed_in(paper), "$muted")),
            ("Was", styled.text(" ".join(has.former_keys), "$muted")),
            ("Holds", styled.text(counted(has.merges, "merged record") if has.merges else "", "$muted")),
            ("About", styled.marked(styled.text(", ".join(paper.keywords), "$muted"), marks)),
        ]
        footer = [Content.styled(f"{name:<6}", "bold $muted") + fact for name, fact in facts if fact.plain]
        return styled.joined(
            [
                styled.joined(heading, "\n"),
                lead or Content(),
                abstract,
                styled.highlights(has.highlights, marks),
                styled.joined(footer, "\n"),
            ],
            "\n\n",
        )

    def on_resize(self) -> None:
        if shown := self._shown:
            self._shown = None
            self.show(*shown)

    def show_linked(self, linked: Mapping[str, Sequence[Paper]]) -> None:
        """Show other papers beneath this one, under their headings."""
        self._linked = linked
        if sections := [self._section(heading, papers) for heading, papers in linked.items() if papers]:
            self.page.show(styled.joined([self._text, *sections], "\n\n"))

    def _section(self, heading: str, papers: Sequence[Paper]) -> Content:
        titles = ((shortened(styled.title(p, Marks()).plain, self.columns - 2), p.id) for p in papers[:_LINKED_SHOWN])
        lines = [Content.styled("› ", "$muted") + self.page.link(*title, "$foreground") for title in titles]
        more = styled.text(f"  and {len(papers) - _LINKED_SHOWN:,} more" if papers[_LINKED_SHOWN:] else "", "$muted")
        return styled.joined(
            [styled.text(heading, "bold $muted"), *lines, styled.clickable(more, Action.CITATIONS)], "\n"
        )
