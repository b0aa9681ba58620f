"""The assistant's tools. Each docstring is what the assistant is told. Each reply is plain text of a bounded size."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from shortlist.errors import ShortlistError
from shortlist.library import Library
from shortlist.library.records import Snippet
from shortlist.model import Paper
from shortlist.text.display import byline, counted, one_line, printable, shortened

REPLY_CHARS = 16_000
_MOST = 50  # papers or passages in one reply
_CITED_AT_ONCE = 50


def _part(text: str, offset: int) -> str:
    """A long text from `offset` on, with a line that says how to get the rest."""
    start = max(0, offset)
    if len(text) <= (end := start + REPLY_CHARS):
        return text[start:] or "There is no more."
    end = text.rfind(" ", end - 200, end) + 1 or end
    return f"{text[start:end]}\n[{len(text) - end:,} more characters: call again with offset={end}]"


def _line(paper: Paper) -> str:
    facts = [
        shortened(byline(paper.authors, 2), 60),
        shortened(paper.where, 50),
        "" if paper.status == "new" else paper.status,
    ]
    facts += ["PDF" if paper.pdf else "", "note" if paper.note else "", "partial match" if paper.partial else ""]
    return one_line(f"{paper.key}: {shortened(paper.warning + paper.title, 160)} ({'; '.join(filter(None, facts))})")


def _page_of(lines: Iterable[str], offset: int, total: int) -> str:
    """As many of `lines` as fit. They are those from `offset` on, of `total`."""
    shown, size = [], 0
    for line in lines:
        if (size := size + len(line) + 1) > REPLY_CHARS:
            break
        shown.append(line)
    left = total - offset - len(shown)
    return "\n".join(
        [*shown, *([f"[{left:,} more: call again with offset={offset + len(shown)}]"] if left > 0 else [])]
    )


def _at_most(limit: int) -> int:
    return max(1, min(limit, _MOST))


class _Tools:
    def __init__(self, library: Library) -> None:
        self._library = library

    def _papers(self, keys: Sequence[str]) -> list[Paper]:
        if not keys:
            raise ShortlistError("Name at least one paper, by its key.")
        return [self._library.get(key) for key in dict.fromkeys(keys)]


class ReadingTools(_Tools):
    def search(self, query: str, limit: int = 10, offset: int = 0) -> str:
        """Find papers, best first. Words are looked for in titles, authors, abstracts, notes and PDFs, and typos are
        forgiven. A question in plain words works too. An empty query lists the newest.

        Filters: "a phrase", -word, author:kepes, title:, abstract:, note:, highlight:, text: (in the PDF),
        venue:icml,iclr (any of these), year:2023..2025, rating:4.., tag:ml, list:"Name", added:7d, read:2026,
        status:new,later,queued,reading,read,dismissed, has:pdf, has:note, is:retracted, cites:KEY, cited-by:KEY.
        is:mine keeps to the user's own papers, which matters: the library may hold whole conferences that they have
        not looked at. A minus turns any filter round. sort:year, sort:rating or sort:added gives another order.
        """
        offset = max(0, offset)
        matches = self._library.searches.find(query, offset + _at_most(limit), partial=True)
        papers = self._library.searches.papers(
            replace(matches, ids=matches.ids[offset:], total=max(0, matches.total - offset))
        )
        read_as = [f"Read {typed} as {word}." for typed, word in matches.corrections.items()]
        heading = shortened(" ".join([f"Full matches: {matches.total:,}.", *read_as, matches.advice]).strip(), 500)
        return f"{heading}\n{_page_of(map(_line, papers), offset, matches.total)}".strip()

    def get_paper(self, paper: str, offset: int = 0) -> str:
        """One paper by its key: its details and abstract, and the user's tags, lists, note and highlights."""
        found, library = self._library.get(paper), self._library
        facts = {
            "key": found.key,
            "title": found.warning
            + found.title
            + (" (a label taken from the abstract)" if found.title_derived else ""),
            "authors": byline(found.authors, 30),
            "venue": found.where,
            "link": found.link,
            "doi": found.doi,
            "status": found.status,
            "rating": found.rating and f"{found.rating} of 5",
            "tags": ", ".join(found.tags),
            "lists": "; ".join(library.lists.holding(found)),
            "pdf": "yes" if found.pdf else "no",
            "abstract": found.abstract,
        }
        marks = [
            f"highlight, p. {h.printed_page}: “{h.text}” {h.comment}".strip() for h in library.pdfs.highlights(found)
        ]
        lines = [
            *(f"{name}: {value}" for name, value in facts.items() if value),
            *marks,
            found.note and f"note:\n{found.note}",
        ]
        return _part("\n".join(lines).strip(), offset)

    def read_paper(self, paper: str, page: int = 1, offset: int = 0) -> str:
        """The text of one page of a paper's PDF. `page` counts from 1, and the reply gives the printed number to cite.
        Page 1 comes with the outline, which says where each section is."""
        document = self._library.reader.document(found := self._library.get(paper))
        document.check_page(page)
        headings = [document.blocks[number] for number in document.outline] if page == 1 else []
        outline = "; ".join(f"{each.text} (page {each.page})" for each in headings if each.level == 1)
        parts = [*document.pages()[page - 1], outline and f"Outline: {shortened(outline, 1500)}"]
        heading = f"{found.key}, page {page} of {len(document.labels)}, printed as p. {document.printed_page(page)}"
        return heading + "\n\n" + _part("\n\n".join(parts).strip() or "This page has no text.", offset)

    def find_passages(self, question: str, papers: list[str] | None = None, limit: int = 5) -> str:
        """The paragraphs of PDFs that best answer a question, each with its paper's key, section and printed page.
        Without `papers`, which are keys, all of the user's PDFs are asked."""
        passages = self._library.reader.passages(question, self._papers(papers) if papers else None, _at_most(limit))
        keys = {each.id: each.key for each in self._library.papers.get({each.paper_id for each in passages})}
        lines = (
            f"{keys[each.paper_id]}, p. {each.printed_page} (file page {each.page}) {each.section}\n{each.text}\n"
            for each in passages
        )
        return _page_of(lines, 0, 0).strip() or "No passage answers that. Only papers with a PDF are asked."

    def similar(self, papers: list[str], limit: int = 10) -> str:
        """The papers of the library that are most like these, which are keys, closest first."""
        found = self._library.similar(self._papers(papers), _at_most(limit))
        return _page_of(map(_line, found), 0, 0) or "No other paper is like that."

    def lists(self, name: str | None = None, offset: int = 0) -> str:
        """The user's reading lists, or with `name` the papers of one in its order. For the queue, search for
        status:queued,reading."""
        lists, offset = self._library.lists, max(0, offset)
        if name:
            entries = lists.entries(name)
            papers = self._library.papers.get(list(entries)[offset : offset + _MOST])
            lines = [f"{_line(each)} {shortened(one_line(entries[each.id].line), 200)}".strip() for each in papers]
            return _page_of(lines, offset, len(entries)) or "There is no paper there."
        lines = [
            f"{each.name} ({counted(each.size)}) {shortened(one_line(each.description), 200)}".strip()
            for each in lists.all()
        ]
        return _page_of(lines[offset:], offset, len(lines)) or "There is no list."

    def cite(self, papers: list[str], style: str = "bibtex") -> str:
        """Citations of these papers, which are keys: as BibTeX, or in a `style` such as apa, ieee or chicago."""
        if len(papers) > _CITED_AT_ONCE:
            raise ShortlistError(f"Up to {_CITED_AT_ONCE} papers are cited at once. Ask for fewer.")
        if not re.fullmatch(r"[\w -]+", style):  # a path would make us read a file
            raise ShortlistError("Give a style by its name, such as apa.")
        kind = Snippet.BIBTEX if style.lower() == "bibtex" else Snippet.REFERENCE
        if len(text := self._library.export.snippet(kind, self._papers(papers), csl=style)) > REPLY_CHARS:
            raise ShortlistError("Those citations are too long for one reply. Ask for fewer papers.")
        return text


class WritingTools(_Tools):
    """Each call is one step to undo, named as the assistant's. None replaces or removes what the user wrote."""

    def append_note(self, paper: str, text: str) -> str:
        """Add a paragraph of Markdown to the end of a paper's note. A line such as "dataset:: ImageNet" becomes a
        cell of the user's comparison table, and [[KEY]] links to another paper."""
        found = self._library.get(paper)
        with self._library.step(f"the assistant's addition to the note on {found.key}"):
            self._library.append_note(found, printable(text))
        return f"Added to the note on {found.key}." if text.strip() else "There was nothing to add."

    def add_tag(self, papers: list[str], tag: str) -> str:
        """Give papers, which are keys, a tag. One such as ml/snn nests."""
        with self._library.step(f"the assistant's tagging of {counted(len(found := self._papers(papers)))}"):
            return f"Tagged {counted(self._library.add_tag(found, tag))}."

    def set_status(self, papers: list[str], status: str) -> str:
        """Mark papers, which are keys, as new, later, queued, reading, read or dismissed."""
        with self._library.step(f"the assistant's marking of {counted(len(found := self._papers(papers)))}"):
            return f"Marked {counted(self._library.set_status(found, status))} as {status}."

    def add_to_list(self, name: str, papers: list[str]) -> str:
        """Add papers, which are keys, to the end of a reading list. It is created if there is none of that name."""
        with self._library.step(f"the assistant's addition of {counted(len(found := self._papers(papers)))} to a list"):
            return f"Added {counted(self._library.lists.add(name, found))} to {shortened(name, 200)}."
