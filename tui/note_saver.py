"""Bringing the app's drafts into the library, again and again until that works. No key waits for it."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from shortlist.errors import ShortlistError
from shortlist.library.records import Busy, Draft, UnknownPaper

if TYPE_CHECKING:
    from shortlist.tui.controller import Controller
    from shortlist.tui.widgets.note_editor import NoteEditor

SAVE_SECONDS = 0.3  # also how soon an open note shows what others have written


class NoteSaver:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._attempts: dict[Draft, asyncio.Future[Any] | None] = {}  # each open or unsaved draft, with its latest
        self._failures: dict[Draft, str] = {}
        self._edited: list[Draft] = []  # those that have had an editor
        controller.app.set_interval(SAVE_SECONDS, self._save_all)

    @property
    def drafts(self) -> list[Draft]:
        return list(self._attempts)

    def open(self, paper_id: int) -> Draft:
        """A draft of this paper's note: the one that is still waiting to be saved, if there is one."""
        fresh = self._controller.library.drafts.open(paper_id)
        draft = next((each for each in self._edited if each.uid == fresh.uid and each in self._attempts), fresh)
        self._edited = [each for each in self._edited if each in self._attempts and each is not draft] + [draft]
        self._attempts[draft] = None
        return draft

    def _editor_of(self, draft: Draft) -> NoteEditor | None:
        editor = self._controller.stage.editor
        return editor if editor and editor.draft is draft else None

    def _save_all(self) -> None:
        for draft, attempt in list(self._attempts.items()):
            if attempt is None:
                self.save(draft)

    def save(self, draft: Draft) -> None:
        """Save it after the writes asked for so far, and before any later ones."""
        editor = self._editor_of(draft)
        attempt: asyncio.Future[Any] = self._controller.run_write(draft.save if editor else draft.save_or_orphan)
        self._attempts[draft] = attempt
        self._controller.app.run_worker(self._follow(draft, attempt, editor), group="save")

    async def _follow(self, draft: Draft, attempt: asyncio.Future[Any], editor: NoteEditor | None) -> None:
        await asyncio.wait([attempt])
        if self._attempts.get(draft) is not attempt:
            return  # a later attempt has the last word
        self._attempts[draft] = None
        try:
            result = attempt.result()
        except ShortlistError as error:
            self._failed(draft, error, editor)
            return
        self._failures.pop(draft, None)
        if editor:
            editor.show_saved(*result)
            return
        del self._attempts[draft]
        draft.close()
        self._controller.changed()
        if not result and draft.text.strip():
            self._controller.warn("That paper has been removed. Its note now needs attention, and can bring it back.")

    def _failed(self, draft: Draft, error: ShortlistError, editor: NoteEditor | None) -> None:
        cause = "This paper has been removed elsewhere." if isinstance(error, UnknownPaper) else str(error)
        if editor:
            editor.show_waiting("waiting for another writer" if isinstance(error, Busy) else "not saved")
        if self._failures.get(draft) != cause and not (editor and isinstance(error, Busy)):
            self._failures[draft] = cause
            where = "is kept as a draft" if draft.is_on_disk else "stays in this app"
            until = "" if isinstance(error, UnknownPaper) else ", and is saved as soon as it can be"
            self._controller.warn(f"{cause} Your text {where}{until}.")
