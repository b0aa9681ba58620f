"""Notes. Whatever replaces a note's text, the text that it replaces can be brought back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from shortlist import limits
from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.model import NoteVersion, now
from shortlist.text.wording import counted

DIVIDER = "\n\n---\n\n"
_SMALL_EDIT = 20  # characters lost between two saves that count as mending a typo


@dataclass(frozen=True, slots=True)
class Draft:
    """What an editor knows of the note that it has open."""

    paper_id: int
    text: str  # as last read or saved
    action: int | None = None  # the undo step that further typing belongs to


def both(first: str, second: str) -> str:
    """One note that holds two texts, neither of them twice."""
    if second.strip() in first:
        return first
    if first.strip() in second:
        return second
    missing = [part for part in second.split(DIVIDER) if part.strip() not in first]
    return DIVIDER.join([first.rstrip(), *missing]) if missing else first


def _reconciled(base: str, mine: str, theirs: str) -> str:
    if theirs == base or mine == base:
        return mine if theirs == base else theirs
    if base.strip() and theirs.startswith(base.rstrip() + "\n"):  # they only appended
        return mine.rstrip() + theirs[len(base.rstrip()) :]
    return both(mine, theirs)


def _lost(old: str, new: str) -> int:
    """How many characters of `old` the edit took out."""
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    end = next((at for at in range(shortest - start) if old[~at] != new[~at]), shortest - start)
    return len(old) - start - end


class Notes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._papers = Papers(store)

    def text(self, paper_id: int) -> str:
        return str(self._store.value("SELECT text FROM notes WHERE paper_id = ?", paper_id) or "")

    def set(self, paper_id: int, text: str) -> None:
        if len(text) > limits.NOTE_CHARS:
            raise ShortlistError(f"A note holds up to {limits.NOTE_CHARS:,} characters. Shorten this one.")
        text = text.encode(errors="replace").decode()  # a lone surrogate cannot be stored
        with self._store.action("edit a note"):
            self._papers.require([paper_id])
            if text.strip():
                self._store.run(
                    """INSERT INTO notes VALUES (?, ?, ?) ON CONFLICT DO UPDATE
                    SET text = excluded.text, updated_at = excluded.updated_at WHERE text != excluded.text""",
                    *(paper_id, text, now()),
                )
            else:
                self._store.run("DELETE FROM notes WHERE paper_id = ?", paper_id)

    def append(self, ids: Iterable[int], text: str) -> None:
        """Add a paragraph to the note of each paper."""
        ids = list(ids)
        with self._store.action(f"add to {counted(len(ids), 'note')}"):
            for paper_id in self._papers.require(ids) if text.strip() else ():
                present = self.text(paper_id).rstrip()
                self.set(paper_id, f"{present}\n\n{text}" if present else text)

    def save(self, draft: Draft, text: str) -> Draft:
        """Store an editor's text. If someone else has changed the note meanwhile, the result holds both."""
        store = self._store
        resume = draft.action if draft.action == store.last_action() else None
        with store.action("edit a note", resume=resume) as action:
            stored = self.text(draft.paper_id)
            merged = _reconciled(draft.text, text, stored)
            newest = store.value("SELECT coalesce(max(id), 0) FROM note_versions")
            if action == resume and stored == draft.text and stored and merged.strip():
                # One sitting is one undo step, and a version for every pause in typing would bury the rest.
                with store.unjournalled():
                    self.set(draft.paper_id, merged)
                self._amend_journal(action, merged)
                if _lost(stored, merged) < _SMALL_EDIT:
                    store.run("DELETE FROM note_versions WHERE id > ?", newest)
            else:
                self.set(draft.paper_id, merged)
        return Draft(draft.paper_id, merged if merged.strip() else "", action)

    def _amend_journal(self, action: int, text: str) -> None:
        self._store.run(
            """UPDATE action_rows SET after = json_set(after, '$.text', ?)
            WHERE id = (SELECT max(id) FROM action_rows WHERE action_id = ?) AND before NOT NULL""",
            *(text, action),
        )

    def versions(self, paper_id: int) -> list[NoteVersion]:
        """Earlier texts, newest first."""
        rows = self._store.rows(
            "SELECT text, max(replaced_at) FROM note_versions WHERE paper_id = ? GROUP BY text ORDER BY max(id) DESC",
            paper_id,
        )
        return [NoteVersion(*row) for row in rows]
