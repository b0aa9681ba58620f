"""Reading a paper: its text in order, its real pages, its references and passages, and the user's place."""

import threading
from contextlib import nullcontext
from dataclasses import replace

from shortlist import limits
from shortlist.db.tables.attachments import Attachment
from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.library.parts import Parts
from shortlist.library.passage_finder import PassageFinder
from shortlist.model import Block, Highlight, Passage, Picture, Position
from shortlist.online.references import in_library, parsed
from shortlist.pdf import marking, scans, upkeep
from shortlist.pdf.bibliography import Reference, entries_of
from shortlist.pdf.document import Document, Stretch
from shortlist.search.highlight import Marks
from shortlist.system.arguments import PaperRef, PaperRefs
from shortlist.system.log import logged
from shortlist.system.programs import TESSERACT
from shortlist.system.worker import Worker
from shortlist.text.display import one_line
from shortlist.text.language.folding import stem, words
from shortlist.text.metadata.dates import now

_BOOKMARK_CHARS = 80


@public_calls
class Reader(Group):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._drawer = Worker()  # its process stays, so that the next page comes at once
        self._drawing = threading.Lock()
        parts.at_close.callback(self._drawer.close)

    def attachment(self, paper: PaperRef, file: str | None = None) -> Attachment:
        """The paper's main PDF, or its `file`, once that has been read. It says why if it cannot be."""
        upkeep.update(self._store, [paper_id := self._store.papers.one(self._id(paper)).id], download=True)
        upkeep.find_structure(self._store, [paper_id])
        files = [each for each in self._store.attachments.all([paper_id]) if file in (None, each.path)]
        if not (files := [each for each in files if each.path.lower().endswith(".pdf") or each.digest]):
            raise ShortlistError("This paper has no PDF. Download one, or import it.")
        return next((each for each in files if each.is_here), files[0])

    def document(self, paper: PaperRef, file: str | None = None) -> Document:
        """The text of the paper's main PDF, or of `file`. A scan is read first, unless the app is doing that."""
        found, store = self.attachment(paper, file), self._store
        document = marking.document_of(store, found)
        if scans.waiting(store, [found]):
            has_text = bool(document and document.blocks)
            if scans.can_read() and self._parts.index.waits_for_imports:
                with logged(ShortlistError) if has_text else nullcontext():
                    scans.read(store, found, self._parts.index.progress, None)
                document = marking.document_of(store, found)
            elif not has_text:
                cure = "It is being read; try again soon." if scans.can_read() else TESSERACT.how_to_get
                raise ShortlistError(f"This PDF is a scan: it has no text until tesseract has read it. {cure}")
        if document and document.blocks:
            return document
        self._check_opens(found)
        raise ShortlistError(f"Could not read {found.path}: it has no text.")

    def openable(self, paper: PaperRef, file: str | None = None) -> Attachment:
        """`attachment`, unless the file is missing, encrypted, damaged or too large. The error then says which."""
        self._check_opens(found := self.attachment(paper, file))
        return found

    def _check_opens(self, file: Attachment) -> None:
        _, _, problem = self._store.pdf_cache.files([file.path]).get(file.path, ("", "", ""))
        away = "another document has taken its place" if file.is_displaced else "it is missing"
        if cause := problem if file.is_here else f"{away}. Relink the folder that it moved to":
            raise ShortlistError(f"Could not read {file.path}: {cause}.")

    def blocks(self, paper: PaperRef) -> list[Block]:
        """The paper's headings, paragraphs, captions, references and the rest, in reading order."""
        return list(self.document(paper).blocks)

    def references(self, paper: PaperRef, document: Document | None = None) -> list[Reference]:
        """Every entry of the paper's reference list, each with the library's paper if it has that."""
        entries = entries_of((document or self.document(paper)).blocks)
        names = [parsed(each.named_by) for each in entries]
        cited = self._parts.citations.in_entries(self._id(paper), [each.text for each in entries])
        named = in_library(self._store, names)
        ids = [found or named.get(name, [0])[0] for found, name in zip(cited, names, strict=True)]
        papers = {each.id: each for each in self._store.papers.get(set(ids) - {0})}
        return [replace(entry, paper=papers.get(found)) for entry, found in zip(entries, ids, strict=True)]

    def picture(
        self, file: str, page: int, size: tuple[int, int], zoom: float = 1, part: tuple[float, float] = (0.5, 0)
    ) -> Picture:
        """A real page within `size` pixels. With a `zoom` above 1, `part` says how far across and down, from 0 to 1."""
        arguments = file, page, *(max(2, min(each, limits.PICTURE_SIDE)) for each in size), zoom, *part
        with self._drawing:
            picture: Picture = self._drawer.call(
                "shortlist.pdf.pictures:view", *arguments, seconds=limits.PICTURE_SECONDS
            )
        return picture

    def mark(self, paper: PaperRef, document: Document, stretch: Stretch, colour: str, comment: str = "") -> Highlight:
        """Highlight a stretch of `document`."""
        return marking.add(self._store, self._id(paper), document, stretch, colour, comment)

    # The user's place

    def place(self, paper: PaperRef, document: Document) -> Position:
        """Where the user stopped, on any machine and in any version of the file."""
        if not (bookmark := self._store.attachments.bookmark(self._id(paper))):
            return Position(0, 0)
        found = document.find(bookmark.words, bookmark.page)
        return found.start if found else document.start_of_page(bookmark.page)

    def set_place(self, paper: PaperRef, document: Document, place: Position, percent: int) -> None:
        """Remember where the user is. It is not a step to undo."""
        opening = one_line(document.blocks[place.block].text[place.offset : place.offset + _BOOKMARK_CHARS])
        bookmark = document.page_at(place), opening, max(0, min(percent, 100))
        with self._store.transaction():
            if bookmark != self._store.attachments.bookmark(paper_id := self._store.papers.one(self._id(paper)).id):
                self._store.records.edit(paper_id, lambda facts: {**facts, "bookmark": [*bookmark, now()]})

    def page_reached(self, paper: PaperRef) -> int:
        bookmark = self._store.attachments.bookmark(self._id(paper))
        return max(1, bookmark.page) if bookmark else 1

    def progress(self) -> dict[int, int]:
        """How far the user has read each paper that they have begun, in percent."""
        return self._store.attachments.percents_read()

    # Passages

    def passages(self, question: str, papers: PaperRefs | None = None, limit: int = 5) -> list[Passage]:
        """The passages that best answer `question`, in these papers' PDFs or else in all. Nothing is generated."""
        if not words(question := question[: limits.QUERY_CHARS]):
            raise ShortlistError("There is no question. Ask one in a few words.")
        ids = None if papers is None else self._store.papers.require(papers)
        self._parts.follow_pdfs(ids, structured=True)
        return PassageFinder(self._parts, ids).answers(question, limit)

    def opening_match(self, paper: PaperRef, marks: Marks) -> Passage | None:
        """Where a search matched the PDF, unless it found the paper by its title, authors, abstract or note."""
        found = self._store.papers.one(self._id(paper))

        def stems_in(text: str) -> set[str]:
            return {stem(word) for start, end in marks.find(text) for word in words(text[start:end])}

        about = " ".join([found.title, *found.authors, found.abstract, *found.keywords, found.note, *found.tags])
        passage = PassageFinder(self._parts, [found.id]).best_match(marks) if marks else None
        return passage if passage and stems_in(passage.text) - stems_in(about) else None
