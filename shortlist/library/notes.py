"""Notes, their earlier versions, and those whose paper has been removed."""

import json

from shortlist.db.tables.notes import NoteVersion
from shortlist.db.tables.orphaned_notes import FormerPaper, OrphanedNote
from shortlist.errors import ShortlistError
from shortlist.importers.options import ImportOptions
from shortlist.importers.record import Record
from shortlist.library.arguments import PaperRef, PaperRefs
from shortlist.library.group import Group
from shortlist.model import Paper
from shortlist.text.line_merge import both


def _record(former: FormerPaper) -> Record:
    given = {name: value for name, value in former.record.items() if value}
    texts = {name: str(given.get(name, "")) for name in "key title venue year abstract url doi arxiv_id".split()}
    authors = given.get("authors", [])
    record = Record("a removed paper", verbatim=True, title_derived=str(given.get("title_derived")) == "1")
    record.authors = json.loads(authors) if isinstance(authors, str) else authors
    for name, text in texts.items():
        setattr(record, name, text)
    return record


class Notes(Group):
    def append(self, ids: PaperRefs, text: str) -> None:
        """Add a paragraph to the note of each paper."""
        self._store.notes.append(self._ids(ids), text)

    def count(self, ids: PaperRefs) -> int:
        """How many of these papers have a note."""
        return self._store.notes.count(self._ids(ids))

    def links(self, paper: PaperRef) -> list[Paper]:
        """The papers that this one's note names as [[key]]."""
        return self._store.papers.get(self._store.notes.links(self._id(paper)))

    def backlinks(self, paper: PaperRef) -> list[Paper]:
        """The papers whose notes link to this one."""
        return self._store.papers.get(self._store.notes.backlinks(self._id(paper)))

    def orphans(self) -> list[OrphanedNote]:
        """The notes whose paper has been removed, newest first."""
        return self._store.orphans.all()

    def recover(self, orphan_id: int) -> Paper:
        """Give an orphaned note back to its paper, which is added again unless the library has it."""
        parts = self._parts
        if not (orphan := next((each for each in self.orphans() if each.id == orphan_id), None)):
            raise ShortlistError(f"There is no orphaned note {orphan_id}. `shortlist recover` lists them.")
        former = parts.store.orphans.paper_of(orphan_id)
        with parts.store.action("recover a note"):
            if not (ids := list(parts.store.papers.having("uid", [former.uid or ""]).values())):
                with parts.importing(ImportOptions()) as running:
                    running.records("recovered notes", [_record(former)])
                    running.finish()
                    ids = running.ids
            parts.store.notes.set(ids[0], both(parts.store.notes.text(ids[0]), orphan.text))
            parts.store.notes.add_versions(ids[0], parts.store.notes.versions(former.id) if former.id else [])
            parts.store.orphans.delete(orphan_id)
        return parts.store.papers.one(ids[0])

    def versions(self, paper: PaperRef) -> list[NoteVersion]:
        """The note's earlier texts, newest first."""
        return self._store.notes.versions(self._id(paper))

    def restore(self, paper: PaperRef, version: int) -> None:
        """Bring back an earlier text, where 1 is the newest of `versions`."""
        versions = self.versions(paper)
        if not 1 <= version <= len(versions):
            raise ShortlistError(f"This note has {len(versions)} earlier versions, so there is no version {version}.")
        self._store.notes.set(self._id(paper), versions[version - 1].text)
