"""Keeping a note that is being typed safe in the library."""

import threading

from shortlist.errors import ShortlistError
from shortlist.library import Draft, Library
from shortlist.library.records import UnknownPaper


class NoteSession:
    """One sitting with one note. `save` may be called from any thread, at any moment."""

    def __init__(self, library: Library, paper_id: int) -> None:
        self._notes = library.notes
        self._draft = Draft(paper_id, library.get(paper_id).note)
        self._lock = threading.Lock()
        self._ended = False
        self.opened_with = self._draft.text

    def is_saved(self, text: str) -> bool:
        return text == self._draft.text

    def save_last(self, text: str) -> None:
        """`text` may hold keys that the editor never showed, so a save that the editor still owes is ignored."""
        self.save(text)
        self._ended = True

    def save(self, text: str) -> str:
        """Returns the stored note, which holds more than `text` if someone else has written to it."""
        with self._lock:
            if self._ended:
                return text
            try:
                saved = self._notes.save(self._draft, text)
            except UnknownPaper as error:
                raise ShortlistError("This paper was removed elsewhere. `shortlist undo` brings it back.") from error
            # Until the editor shows the others' text, it is still a change of theirs to keep.
            self._draft = Draft(saved.paper_id, text if text.strip() else "", saved.action)
            return saved.text

    def shown(self, stored: str) -> None:
        """The editor now shows what `save` returned."""
        self._draft = Draft(self._draft.paper_id, stored, self._draft.action)
