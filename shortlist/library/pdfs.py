"""Papers' files: their text, what the user has marked in them, and what they cite."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from shortlist import limits
from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.library.parts import Parts
from shortlist.library.passage_finder import PassageFinder
from shortlist.library.reader import Reader
from shortlist.model import Highlight, Paper, Passage, Progress
from shortlist.pdf import marking, own_folder, scans, upkeep
from shortlist.pdf.own_folder import Gathered
from shortlist.record.marks import IN_FILE, IN_LIBRARY
from shortlist.search.highlight import Marks
from shortlist.system.arguments import PaperRef, PaperRefs
from shortlist.system.files import PathLike, replacing, stamp_of, storable, user_path
from shortlist.system.worker import Worker
from shortlist.text.display import one_line, shortened
from shortlist.text.notes import quotation

_WRITE_ANNOTATED = "shortlist.pdf.annotated_copy:write"


@public_calls
class Pdfs(Group):
    def __init__(self, parts: Parts, reader: Reader) -> None:
        super().__init__(parts)
        self._reader = reader

    def files(self, paper: PaperRef) -> list[str]:
        """The paths of the paper's files, the main one first."""
        return self._store.attachments.of(self._id(paper))

    def attach(self, paper: PaperRef, path: PathLike) -> None:
        """Give a paper one more file, which stays where it is."""
        file, paper_id = storable(path), self._store.papers.one(self._id(paper)).id
        if not stamp_of(file):
            raise ShortlistError(f"There is no file {file}. Check the path.")
        with self._store.action("attach a file"):
            upkeep.attach(self._store, paper_id, file)
        self._parts.follow_pdfs([paper_id])

    def detach(self, paper: PaperRef, path: PathLike) -> None:
        """Take a file off a paper. It is not deleted, and its highlights stay."""
        named = {str(path), str(user_path(path).absolute())} & {
            file.path for file in self._store.attachments.all([self._id(paper)])
        }
        if not named:
            raise ShortlistError(f"That paper has no file {path}. `shortlist show` lists its files.")
        with self._store.action("detach a file"):
            self._store.attachments.remove(self._id(paper), named)
            marking.move_to_their_pages(self._store, self._id(paper))

    def missing(self) -> list[tuple[int, str]]:
        """The paper's id and the path, for each file that is not where it was."""
        return self._store.attachments.missing()

    def relink(self, folder: PathLike, progress: Progress | None = None) -> tuple[int, int]:
        """Look for the missing files in `folder`. Returns how many were found, and how many are still missing."""
        if not Path(place := user_path(folder).absolute()).is_dir():
            raise ShortlistError(f"There is no folder {place}. Check the path.")
        return upkeep.relink(self._store, place, progress)

    def update(self, progress: Progress | None = None, cancelled: Callable[[], bool] | None = None) -> int:
        """Read the PDFs that are new or have changed, on one core. Returns how many."""
        read = upkeep.update(self._store, progress=progress, cancelled=cancelled, in_background=True)
        upkeep.find_structure(self._store, progress=progress, cancelled=cancelled, in_background=True)
        return read

    def read_scans(self, progress: Progress | None = None, cancelled: Callable[[], bool] | None = None) -> int:
        """Have tesseract read the scans that have no text yet, if it is installed. Returns how many."""
        has_any = self._store.pdf_cache.awaiting("tesseract") and scans.can_read()
        waiting = (
            {file.digest: file for file in scans.waiting(self._store, self._store.attachments.all())} if has_any else {}
        )
        return sum(scans.read(self._store, file, progress, cancelled) for file in waiting.values())

    def highlights(self, paper: PaperRef) -> list[Highlight]:
        """The highlights, underlines and comments of the paper, wherever they were made, by page."""
        self._parts.follow_pdfs([self._id(paper)])
        return list(self._store.attachments.highlights(self._id(paper)).values())

    def add_highlight(
        self, paper: PaperRef, text: str, page: int | None = None, comment: str = "", colour: str = "yellow"
    ) -> Highlight:
        """Mark some words of the paper's PDF: those nearest to `page`, which counts from 1. The file is not changed."""
        document = self._reader.document(paper)
        document.check_page(1 if page is None else page)
        if not (stretch := document.find(text[: limits.ABSTRACT_CHARS], page or 1)):
            raise ShortlistError(f"“{shortened(one_line(text), 40)}” is not in the PDF. Give the words as it has them.")
        return self._reader.mark(paper, document, stretch, colour, comment)

    def change_highlight(
        self, paper: PaperRef, highlight: Highlight, *, comment: str | None = None, colour: str | None = None
    ) -> Highlight:
        """Give one of `highlights` another comment or colour, in the library. Returns it as it is now."""
        return marking.change(self._store, self._id(paper), highlight, colour, comment)

    def remove_highlight(self, paper: PaperRef, highlight: Highlight) -> None:
        """Take one of `highlights` out of the library. Its file is not changed."""
        with self._store.action("remove a highlight"):
            self._store.attachments.remove_highlight(self._id(paper), highlight)

    def lost_highlights(self, paper: PaperRef) -> list[Highlight]:
        """The highlights that were made here, and whose words the present version of their file lacks."""
        ours = [each for each in self.highlights(paper) if each.origin == IN_LIBRARY]
        files = self._store.attachments.all([self._id(paper)]) if ours else []
        documents = {file.path: marking.document_of(self._store, file) for file in files}
        return [each for each in ours if (text := documents.get(each.file)) and not text.place_of(each)]

    def write_annotated(
        self, paper: PaperRef, path: PathLike, *, file: str | None = None, overwrite: bool = False
    ) -> list[Highlight]:
        """Write a copy of the PDF that has each highlight as a real annotation. Returns those that found no words."""
        attachment, target = self._reader.openable(paper, file), user_path(path)
        if target.exists() and any(f.is_here and target.samefile(f.path) for f in self._store.attachments.all()):
            raise ShortlistError(f"{target} is a paper's own file, which is never written. Name another.")
        document, marks = marking.document_of(self._store, attachment), []
        for each in self.highlights(paper):
            if each.origin != IN_FILE and document and (stretch := document.place_of(each)):
                marks.append(replace(document.highlight(stretch, each.colour, each.comment), kind=each.kind))
            elif each.file == attachment.path:
                marks.append(each)
        layer = self._store.pdf_cache.layer(attachment.digest or "")
        with replacing(target, overwrite=overwrite) as scratch, closing(Worker()) as worker:
            arguments = (
                attachment.path,
                layer,
                marks,
                self._store.attachments.superseded(attachment.paper_id),
                str(scratch),
            )
            lost: list[Highlight] = worker.call(_WRITE_ANNOTATED, *arguments, seconds=limits.PDF_SECONDS)
        return lost

    def gather(self, papers: PaperRefs | None = None, progress: Progress | None = None) -> Gathered:
        """Copy the files that lie elsewhere into the library's own folder, and use the copies. Nothing is removed."""
        ids = None if papers is None else self._ids(papers)
        upkeep.update(self._store, ids, progress=progress)  # a file may have been marked or replaced since it was read
        report = own_folder.gather(self._store, ids, progress)
        self._parts.follow_pdfs(ids, progress)
        return report

    def quote(self, paper: PaperRef, highlight: Highlight) -> None:
        """Add a highlight to the end of the paper's note, as a quotation with its page."""
        self._store.notes.append([self._id(paper)], quotation(highlight))

    def pages(self, paper: PaperRef, file: str | None = None) -> list[list[str]]:
        """The paragraphs of each page of the paper's main PDF, or of `file`."""
        return self._reader.document(paper, file).pages()

    def first_page(self, paper: PaperRef) -> str:
        """The text of page 1, to check the paper's details against, or why there is none."""
        try:
            return "\n".join(self.pages(paper)[0])
        except ShortlistError as error:
            return str(error)

    def passages(self, papers: PaperRefs, marks: Marks) -> dict[int, Passage]:
        """The place in each paper's PDFs that has the most of a search's words, given the search's `marks`."""
        found = (PassageFinder(self._parts, [paper]).best_match(marks) for paper in self._ids(papers))
        return {passage.paper_id: passage for passage in found if passage}

    def references(self, paper: PaperRef) -> list[Paper]:
        """The papers of the library that this one cites."""
        self._parts.follow_pdfs([self._id(paper)])
        return self._store.papers.get(self._parts.citations.cited_by(self._id(paper)))

    def citing(self, paper: PaperRef) -> list[Paper]:
        """The papers of the library that cite this one."""
        return self._store.papers.get(self._parts.citations.citing(self._id(paper)))

    def doubts(self) -> dict[int, str]:
        """The papers whose details were guessed from a PDF with little confidence, each with the reason."""
        return self._store.states.doubts()

    def confirm(self, ids: PaperRefs) -> int:
        """Say that these papers' details are right. Correcting a title or the authors says so too."""
        with self._store.action("confirm a paper's details"):
            return self._store.states.set_doubt(self._store.papers.require(ids), None)
