"""Notes. Whatever replaces a note's text, the text that it replaces can be brought back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from shortlist import limits
from shortlist.db.engine.connection import explained
from shortlist.db.engine.transactions import AMONG, Repository, id_list
from shortlist.db.tables import note_versions
from shortlist.errors import ShortlistError
from shortlist.model import KeyChange
from shortlist.text.display import counted
from shortlist.text.line_merge import merged, shared_ends
from shortlist.text.metadata.dates import now
from shortlist.text.notes import linked_keys, with_keys_changed

_SMALL_EDIT = 20  # characters: losing fewer counts as mending a typo, unless they are most of the note
_TYPO = 5


@dataclass(frozen=True, slots=True)
class NoteVersion:
    text: str
    replaced_at: str


@dataclass(frozen=True, slots=True)
class NoteEdit:
    """What an editor knows of the note that it has open."""

    text: str  # as last read or saved
    action: int | None = None  # the undo step that further typing belongs to
    before_deletion: str | None = None  # the text before the present deleting began


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()  # SQLite takes no lone surrogate


def _lost(old: str, new: str) -> int:
    """How many characters of `old` the edit took out."""
    return len(old) - sum(shared_ends(old, new))


class Notes(Repository):
    def text(self, paper_id: int) -> str:
        return str(self._store.value("SELECT text FROM notes WHERE paper_id = ?", paper_id) or "")

    def count(self, ids: Iterable[int]) -> int:
        """How many of these papers have a note."""
        return int(self._store.value(f"SELECT count(*) FROM notes WHERE paper_id {AMONG}", id_list(ids)))

    def links(self, paper_id: int) -> list[int]:
        """The papers that this one's note links to, in its order."""
        return list(dict.fromkeys(self._store.papers.with_keys(linked_keys(self.text(paper_id))).values()))

    def with_links(self) -> dict[int, str]:
        """Each note that may link to a paper, by its paper's id."""
        return dict(self._store.rows("SELECT paper_id, text FROM notes WHERE instr(text, '[[') ORDER BY 1"))

    def follow_keys(self, changes: Iterable[KeyChange], earlier: Mapping[int, str]) -> None:
        """Where a key has passed to another paper, let the links in these `earlier` texts go on naming theirs.

        It runs inside a transaction. A line that a note has gained from elsewhere is left as it is.
        """
        new_keys = {each.old.lower(): each.new for each in changes if each.new and not each.is_alias}
        for paper_id, text in earlier.items() if new_keys else ():
            lines, present = set(text.split("\n")), self.text(paper_id).split("\n")
            changed = [with_keys_changed(line, new_keys) if line in lines else line for line in present]
            if changed != present:
                sql = "UPDATE notes SET text = ?, updated_at = ? WHERE paper_id = ?"
                self._store.run(sql, "\n".join(changed), now(), paper_id)

    def backlinks(self, paper_id: int) -> list[int]:
        """The papers whose notes link to this one, by its key or a former one."""
        keys = {paper: linked_keys(text) for paper, text in self.with_links().items()}
        named = self._store.papers.with_keys({key for each in keys.values() for key in each})
        return [paper for paper, each in keys.items() if paper_id in map(named.get, each)]

    def set(self, paper_id: int, text: str) -> None:
        if len(text) > limits.NOTE_CHARS:
            raise ShortlistError(f"A note holds up to {limits.NOTE_CHARS:,} characters. Shorten this one.")
        text = _storable(text)
        with self._store.action("edit a note"):
            self._store.papers.require([paper_id])
            if not text.strip():
                self._store.run("DELETE FROM notes WHERE paper_id = ?", paper_id)
            elif not self._store.value("SELECT 1 FROM notes WHERE paper_id = ?", paper_id):
                self._store.run("INSERT INTO notes VALUES (?, ?, ?)", paper_id, text, now())
            else:
                self._store.run(
                    "UPDATE notes SET text = ?, updated_at = ? WHERE paper_id = ? AND text != ?",
                    *(text, now(), paper_id, text),
                )

    def refuse_if_long(self, paper_id: int, message: str) -> None:
        if len(self.text(paper_id)) > limits.NOTE_CHARS:
            raise ShortlistError(message)

    def append(self, ids: Iterable[int], text: str) -> None:
        """Add a paragraph to the note of each paper."""
        ids = list(ids)
        with self._store.action(f"add to {counted(len(ids), 'note')}"):
            for paper_id in self._store.papers.require(ids) if text.strip() else ():
                present = self.text(paper_id).rstrip()
                self.set(paper_id, f"{present}\n\n{text}" if present else text)

    def save(self, uid: str, edit: NoteEdit, text: str) -> NoteEdit:
        """Store an editor's text. If someone else has changed the note meanwhile, the result holds both."""
        store = self._store
        resume = edit.action if edit.action == store.last_action() else None
        with store.action("edit a note", resume=resume) as action:
            paper_id = self._store.papers.identified(uid)
            stored = self.text(paper_id)
            united = merged(edit.text, _storable(text), stored)
            united = united if united.strip() else ""
            same_edit = action == resume and stored == edit.text
            newest = store.value("SELECT coalesce(max(id), 0) FROM note_versions")
            self.set(paper_id, united)
            if same_edit and stored and united not in ("", stored):
                self._join_last_edits(action)
            if same_edit and (united or stored in (edit.before_deletion or "")):  # no version for every pause in typing
                store.run("DELETE FROM note_versions WHERE id > ?", newest)
            before_deletion = self._keep_if_cut(paper_id, edit.before_deletion or edit.text, united)
        return NoteEdit(united, action, before_deletion)

    def _join_last_edits(self, action: int) -> None:
        """Make one row of the journal from an edit's last two, or it would hold each pause in typing."""
        rows = self._store.rows(
            "SELECT id, before FROM action_rows WHERE action_id = ? ORDER BY id DESC LIMIT 2", action
        )
        if rows[1:]:
            self._store.run("UPDATE action_rows SET before = ? WHERE id = ?", rows[1][1], rows[0][0])
            self._store.run("DELETE FROM action_rows WHERE id = ?", rows[1][0])

    def _keep_if_cut(self, paper_id: int, before_deletion: str, text: str) -> str:
        """Keep a text as a version once enough of it has gone, however slowly. Returns the text to watch next."""
        if text and _lost(before_deletion, text) < min(_SMALL_EDIT, max(_TYPO, len(before_deletion) // 2)):
            return max(text, before_deletion, key=len)
        recent = self._store.column(
            "SELECT text FROM note_versions WHERE paper_id = ? AND base_id IS NULL ORDER BY id DESC LIMIT 3", paper_id
        )
        if before_deletion and all(_lost(before_deletion, version) for version in recent):
            self._store.run("INSERT INTO note_versions (paper_id, text) VALUES (?, ?)", paper_id, before_deletion)
        return text

    def versions(self, paper_id: int) -> list[NoteVersion]:
        """Earlier texts, newest first. A merged paper has those of all its members."""
        sql = "SELECT former.paper_id FROM members JOIN former_papers former USING (uid) WHERE members.paper_id = ?"
        with explained(self._store.path):
            ids = {paper_id, *self._store.column(sql, paper_id)}
            texts = {n: each for paper in ids for n, each in note_versions.texts(self._store.db, paper).items()}
        found = (texts[number] for number in sorted(texts, reverse=True))
        newest: dict[str, str] = {}
        for text, replaced_at in found:
            newest.setdefault(text, replaced_at)
        return [NoteVersion(*each) for each in newest.items()]

    def add_versions(self, paper_id: int, versions: Iterable[NoteVersion]) -> None:
        """Give a note more earlier texts, inside a transaction. They come newest first."""
        known = {self.text(paper_id), *(version.text for version in self.versions(paper_id))}
        self._store.run_many(
            "INSERT INTO note_versions (paper_id, text, replaced_at) VALUES (?, ?, ?)",
            [(paper_id, each.text, each.replaced_at) for each in versions if each.text not in known][::-1],
        )
