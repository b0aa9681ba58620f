"""Papers' files, and what the user has marked in them."""

from shortlist.db.attachments import Attachments, Highlight
from shortlist.library.arguments import PaperRef
from shortlist.library.group import Group


class Pdfs(Group):
    def files(self, paper: PaperRef) -> list[str]:
        """The paths of the paper's files, the main one first."""
        return Attachments(self._parts.store).of(self._id(paper))

    def highlights(self, paper: PaperRef) -> list[Highlight]:
        """The highlights, underlines and comments in the paper's files, in reading order."""
        return Attachments(self._parts.store).highlights(self._id(paper))
