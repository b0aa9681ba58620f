"""Notes. Whatever replaces a note's text, the text that it replaces can be brought back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from shortlist import limits
from shortlist.db.papers import Papers
from shortlist.db.store import AMONG, Store, id_list
from shortlist.errors import ShortlistError
from shortlist.text.times import now
from shortlist.text.wording import counted

DIVIDER = "\n\n---\n\n"
_SMALL_EDIT = 20  # characters: losing fewer counts as mending a typo, unless they are most of the note
_TYPO = 5


@dataclass(frozen=True, slots=True)
class NoteVersion:
    text: str
    replaced_at: str


@dataclass(frozen=True, slots=True)
class Draft:
    """What an editor knows of the note that it has open."""

    paper_id: int
    text: str  # as last read or saved
    action: int | None = None  # the undo step that further typing belongs to


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()  # SQLite takes no lone surrogate


def _holds(text: str, part: str) -> bool:
    """As whole words: "look" does not hold "ok"."""
    part = part.strip()
    if not part or part not in text:
        return not part
    start = r"(?<!\w)" if part[0].isalnum() else ""
    end = r"(?!\w)" if part[-1].isalnum() else ""
    return bool(re.search(start + re.escape(part) + end, text))


def both(first: str, second: str) -> str:
    """One note that holds two texts, neither of them twice."""
    if _holds(first, second):
        return first
    if _holds(second, first):
        return second
    # Two copies of one note that were each added to share their first paragraphs.
    pairs = zip(first.split("\n\n"), paragraphs := second.split("\n\n"), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    rest = "\n\n".join(paragraphs[shared:]).removeprefix(DIVIDER.lstrip())
    missing = [part for part in rest.split(DIVIDER) if not _holds(first, part)]
    return DIVIDER.join([first.rstrip(), *missing]) if missing else first


def _reconciled(base: str, mine: str, theirs: str) -> str:
    """Two edits of `base` as one text."""
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    if base.strip() and theirs.startswith(base.rstrip() + "\n"):  # they only appended
        added = theirs[len(base.rstrip()) :]
        return mine.rstrip() + added if mine.strip() else added.lstrip("\n")
    # Two editors that keep saving must not pile up each other's half-typed versions.
    old, my, their = ([part.strip() for part in text.split(DIVIDER)] for text in (base, mine, theirs))
    replaced = set(old) - (set(my) & set(their))

    def rest(text: str) -> str:
        return DIVIDER.join(part for part in text.split(DIVIDER) if part.strip() not in replaced)

    return both(rest(mine), rest(theirs))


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
        self._fullest: dict[int | None, str] = {}  # by a draft's step: its text before the present deleting began

    def text(self, paper_id: int) -> str:
        return str(self._store.value("SELECT text FROM notes WHERE paper_id = ?", paper_id) or "")

    def count(self, ids: Iterable[int]) -> int:
        """How many of these papers have a note."""
        return int(self._store.value(f"SELECT count(*) FROM notes WHERE paper_id {AMONG}", id_list(ids)))

    def set(self, paper_id: int, text: str) -> None:
        if len(text) > limits.NOTE_CHARS:
            raise ShortlistError(f"A note holds up to {limits.NOTE_CHARS:,} characters. Shorten this one.")
        text = _storable(text)
        with self._store.action("edit a note"):
            self._papers.require([paper_id])
            if not text.strip():
                self._store.run("DELETE FROM notes WHERE paper_id = ?", paper_id)
            elif not self._store.value("SELECT 1 FROM notes WHERE paper_id = ?", paper_id):
                self._store.run("INSERT INTO notes VALUES (?, ?, ?)", paper_id, text, now())
            else:
                self._store.run(
                    "UPDATE notes SET text = ?, updated_at = ? WHERE paper_id = ? AND text != ?",
                    *(text, now(), paper_id, text),
                )

    def append(self, ids: Iterable[int], text: str) -> None:
        """Add a paragraph to the note of each paper."""
        ids = list(ids)
        with self._store.action(f"add to {counted(len(ids), 'note')}"):
            for paper_id in self._papers.require(ids) if text.strip() else ():
                present = self.text(paper_id).rstrip()
                self.set(paper_id, f"{present}\n\n{text}" if present else text)

    def save(self, draft: Draft, text: str) -> Draft:
        """Store an editor's text. If someone else has changed the note meanwhile, the result holds both."""
        store, paper_id = self._store, draft.paper_id
        resume = draft.action if draft.action == store.last_action() else None
        with store.action("edit a note", resume=resume) as action:
            stored = self.text(paper_id)
            merged = _reconciled(draft.text, _storable(text), stored)
            merged = merged if merged.strip() else ""
            same_sitting = action == resume and stored == draft.text
            newest = store.value("SELECT coalesce(max(id), 0) FROM note_versions")
            if same_sitting and stored and merged:  # one sitting is one step to undo
                with store.unjournalled():
                    self.set(paper_id, merged)
                self._amend_journal(action, merged)
            else:
                self.set(paper_id, merged)
            if same_sitting:  # a version for every pause in typing would bury the rest
                store.run("DELETE FROM note_versions WHERE id > ?", newest)
            fullest = self._keep_if_cut(paper_id, self._fullest.get(draft.action, draft.text), merged)
        self._fullest.pop(draft.action, None)
        self._fullest[action] = fullest
        return Draft(paper_id, merged, action)

    def _keep_if_cut(self, paper_id: int, fullest: str, text: str) -> str:
        """Make `fullest` a version once enough of it has gone, however slowly. Returns the text to watch next."""
        if text and _lost(fullest, text) < min(_SMALL_EDIT, max(_TYPO, len(fullest) // 2)):
            return max(text, fullest, key=len)
        recent = self._store.column(
            "SELECT text FROM note_versions WHERE paper_id = ? ORDER BY id DESC LIMIT 3", paper_id
        )
        if fullest and all(_lost(fullest, version) for version in recent):
            self._store.run("INSERT INTO note_versions (paper_id, text) VALUES (?, ?)", paper_id, fullest)
        return text

    def _amend_journal(self, action: int, text: str) -> None:
        self._store.run(
            """UPDATE action_rows SET after = json_set(after, '$.text', ?)
            WHERE id = (SELECT max(id) FROM action_rows WHERE action_id = ?)
                AND table_name = 'notes' AND before NOT NULL""",
            *(text, action),
        )

    def versions(self, paper_id: int) -> list[NoteVersion]:
        """Earlier texts, newest first."""
        rows = self._store.rows(
            "SELECT text, max(replaced_at) FROM note_versions WHERE paper_id = ? GROUP BY text ORDER BY max(id) DESC",
            paper_id,
        )
        return [NoteVersion(*row) for row in rows]
