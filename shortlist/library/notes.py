"""Notes and their earlier versions."""

from shortlist.db.notes import Draft, NoteVersion
from shortlist.errors import ShortlistError
from shortlist.library.arguments import PaperRef, PaperRefs
from shortlist.library.group import Group


class Notes(Group):
    def append(self, ids: PaperRefs, text: str) -> None:
        """Add a paragraph to the note of each paper."""
        self._parts.notes.append(self._ids(ids), text)

    def save(self, draft: Draft, text: str) -> Draft:
        """Store an editor's text. If someone else has changed the note meanwhile, the result holds both."""
        return self._parts.notes.save(draft, text)

    def versions(self, paper: PaperRef) -> list[NoteVersion]:
        """The note's earlier texts, newest first."""
        return self._parts.notes.versions(self._id(paper))

    def restore(self, paper: PaperRef, version: int) -> None:
        """Bring back an earlier text, where 1 is the newest of `versions`."""
        versions = self.versions(paper)
        if not 1 <= version <= len(versions):
            raise ShortlistError(f"This note has {len(versions)} earlier versions, so there is no version {version}.")
        self._parts.notes.set(self._id(paper), versions[version - 1].text)
