"""Papers' files: their text, what the user has marked in them, and what they cite."""

from collections.abc import Callable
from pathlib import Path

from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.model import Highlight, Paper, Passage, Progress
from shortlist.pdf import upkeep
from shortlist.pdf.text import paragraphs
from shortlist.search.highlight import Marks
from shortlist.system.arguments import PaperRef, PaperRefs
from shortlist.system.files import PathLike, stamp_of, storable, user_path
from shortlist.text.notes import quotation

_AROUND = 160  # characters of a passage, on each side of its match


def _share(wanted: list[str], stems: str) -> tuple[int, int]:
    """How much of a search a page has, and then how often, so that a table of contents does not win."""
    return sum(len(each) for each in wanted if each in stems), sum(map(stems.count, wanted))


@public_calls
class Pdfs(Group):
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
        return upkeep.update(self._store, progress=progress, cancelled=cancelled, in_background=True)

    def highlights(self, paper: PaperRef) -> list[Highlight]:
        """The highlights, underlines and comments in the paper's files, in reading order."""
        self._parts.follow_pdfs([self._id(paper)])
        return list(self._store.attachments.highlights(self._id(paper)).values())

    def remove_highlight(self, paper: PaperRef, highlight: Highlight) -> None:
        """Take one of `highlights` out of the library. Its file is not changed."""
        with self._store.action("remove a highlight"):
            if not self._store.attachments.remove_highlight(self._id(paper), highlight):
                raise ShortlistError("That paper has no such highlight. `shortlist highlights` lists them.")

    def quote(self, paper: PaperRef, highlight: Highlight) -> None:
        """Add a highlight to the end of the paper's note, as a quotation with its page."""
        self._store.notes.append([self._id(paper)], quotation(highlight))

    def _texts(self, paper_id: int) -> dict[str, list[tuple[str, str]]]:
        files, cache = self._store.attachments.all([paper_id]), self._store.pdf_cache
        return {file.path: pages for file in files if file.digest and (pages := cache.pages(file.digest))}

    def pages(self, paper: PaperRef, file: str | None = None) -> list[list[str]]:
        """The paragraphs of each page of the paper's main PDF, or of `file`."""
        upkeep.update(self._store, [paper_id := self._id(paper)], download=True)
        texts, files = self._texts(paper_id), self.files(paper_id)
        pages = [paragraphs(text) for text, _ in texts.get(file or next(iter(texts), ""), [])]
        if any(pages):
            return pages
        if not files:
            raise ShortlistError("This paper has no PDF. Download one, or import it.")
        path = file or files[0]
        _, _, problem = self._store.pdf_cache.files([path]).get(path, ("", "", ""))
        cause = (problem or "it has no text") if stamp_of(path) else "it is missing. Relink the folder that it moved to"
        raise ShortlistError(f"Could not read {path}: {cause}.")

    def first_page(self, paper: PaperRef) -> str:
        """The text of page 1, to check the paper's details against, or why there is none."""
        try:
            return "\n".join(self.pages(paper)[0])
        except ShortlistError as error:
            return str(error)

    def passages(self, papers: PaperRefs, marks: Marks) -> dict[int, Passage]:
        """The place in each paper's PDFs that has the most of a search's words, given the search's `marks`."""
        return {paper: found for paper in self._ids(papers) if (found := self._passage(paper, marks))}

    def _passage(self, paper_id: int, marks: Marks) -> Passage | None:
        wanted = [f" {' '.join(phrase)} " for phrase in marks.phrases]
        pages = [
            (_share(wanted, f" {stems} "), -number, file, text)
            for file, pages in (self._texts(paper_id) if wanted else {}).items()
            for number, (text, stems) in enumerate(pages, 1)
        ]
        (shared, _), number, file, text = max(pages, default=((0, 0), 0, "", ""))
        if not shared or not (found := marks.find(text := " ".join(text.split()))):
            return None

        def variety(start: int) -> int:
            return len({text[a:b].lower() for a, b in found if start <= a < start + _AROUND})

        at = max((start for start, _ in found[:50]), key=variety)
        start, end = text.find(" ", at - _AROUND, at) + 1 if at > _AROUND else 0, text.find(" ", at + _AROUND)
        return Passage(file, -number, ("…" if start else "") + (f"{text[start:end]}…" if end > 0 else text[start:]))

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
