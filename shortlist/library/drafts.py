"""Notes while they are being written. Their text is in a file first, and in the library as soon as it can be."""

import re
import textwrap
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from shortlist.db.engine.connection import Busy
from shortlist.db.tables.notes import NoteEdit
from shortlist.db.tables.orphaned_notes import FormerPaper, summary_of
from shortlist.db.tables.papers import UnknownPaper
from shortlist.errors import ShortlistError, reason
from shortlist.library.draft_files import DraftFile
from shortlist.library.group import Group, public_calls
from shortlist.library.parts import Parts
from shortlist.system.arguments import PaperRef, PaperRefs
from shortlist.system.log import logged, write_error
from shortlist.text.display import byline, one_line
from shortlist.text.line_merge import merged
from shortlist.text.markup.maths import readable

_AT_ONCE_SECONDS = 1.0  # an editor that ends sooner has handed the file to a window of its own
_CONTEXT_START = "<!-- Write above this line. The paper's details below are not saved."
_WATCHED_SECONDS = 86_400  # how long after its last save such a file is still taken in


def _context(record: dict[str, Any]) -> str:
    """The paper's title and abstract as a Markdown comment, to stand beneath the note in the user's own editor."""
    parts = (
        readable(record.get("title") or ""),
        byline(record.get("authors") or [], 6),
        readable(record.get("abstract") or ""),
    )
    paragraphs = (textwrap.fill(one_line(part).replace("-->", "→"), 76) for part in parts if part)
    return "\n\n".join([_CONTEXT_START, *paragraphs]) + "\n-->\n"


def _without_context(text: str, context: str) -> str:
    """Whatever the user wrote inside the comment or beneath it stays."""
    note, found, rest = text.rpartition(_CONTEXT_START)
    if not (found and context):
        return text
    if (found + rest).startswith(context):
        written = (found + rest).removeprefix(context)
    else:
        ours = set(context.split("\n")) - {""}
        written = re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in rest.split("\n") if line.rstrip() not in ours))
    return "\n".join(part for part in (note.rstrip("\n"), written.strip("\n")) if part.strip())


@public_calls
class Draft(Group):
    """One edit of one note. `write` never waits for the library; `save` may, and so belongs in a thread."""

    def __init__(self, parts: Parts, file: DraftFile, facts: dict[str, Any], text: str) -> None:
        super().__init__(parts)
        self._file, self._facts = file, facts
        self._edit = NoteEdit(facts.get("base", ""))
        self.uid = file.uid
        self.text = text
        self.is_on_disk = True  # whether `text` would outlive this process
        self._is_written = False

    @property
    def is_saved(self) -> bool:
        """Whether `text` was in the library after the last `save`."""
        return self.text == self._edit.text

    def write(self, text: str) -> None:
        """Keep `text` as the draft."""
        self.text = text
        try:
            if not self._is_written:
                self._file.remember(self._facts)
            self._file.write(text)
            self._is_written = self.is_on_disk = True
        except OSError:  # a full disk: the library is tried as well, and the app prints the text if both fail
            self.is_on_disk = False

    def _remember(self, **facts: object) -> None:
        self._facts |= facts
        if self._is_written or self._file.path.exists():
            with logged(OSError):
                self._file.remember(self._facts)

    def save(self) -> tuple[str, str]:
        """Store the text, waiting only a moment for other writers. Returns what was saved and the note as stored.

        The two differ if someone else has changed the note. A removed paper raises `UnknownPaper`.
        """
        text, notes, papers = self.text, self._store.notes, self._store.papers
        if others := self._facts.get("appended_to"):
            with self._store.short_busy_timeout():
                notes.append(list(papers.with_uids(others).values()) or [papers.identified(self.uid)], text)
            self._edit = NoteEdit(text)
            return text, text
        if text == self._edit.text:
            return text, notes.text(papers.identified(self.uid))
        self._remember(saving=text)
        with self._store.short_busy_timeout():
            saved = notes.save(self.uid, self._edit, text)
        self._edit = replace(saved, text=text)  # what others wrote stays theirs until `take_in` is called
        self._remember(base=text, saving=None)
        return text, saved.text

    def take_in(self, saved: str, stored: str) -> None:
        """Add to `text` what others have changed, given what `save` returned."""
        self.write(merged(saved, self.text, stored))
        self._edit = replace(self._edit, text=stored)
        self._remember(base=stored)

    def save_or_orphan(self) -> bool:
        """`save`, or else keep the text among the orphaned notes if its paper has gone. True if it was saved."""
        try:
            self.save()
        except UnknownPaper:
            if self.text.strip() and not self.is_saved:
                with self._store.short_busy_timeout():
                    record = self._facts.get("record", {"title": "A removed paper"})
                    self._store.orphans.add(FormerPaper(self.uid, record, {}), self.text)
            self._edit = NoteEdit(self.text)
            self._remember(base=self.text)
            return False
        return True

    def close(self) -> None:
        """End the edit. Text that is not saved stays in its file, for the next start to take in."""
        if self.is_saved:
            self._file.delete()
        else:
            self._file.release()

    def edit_with(self, run_editor: Callable[[Path], int]) -> str:
        """Have another program edit the draft's file, save the result, and close. Returns a warning, or ""."""
        before, context = self.text, _context(self._facts["record"])
        self._facts |= {"is_external": True, "context": context}
        self.write(f"{before}\n\n{context}")
        self.text = before
        if not self.is_on_disk:
            raise ShortlistError(f"Could not make a file to edit in {self._file.path.parent}. Free some space.")
        try:
            began, status = time.monotonic(), run_editor(self._file.path)
            text, encoding = self._file.read(is_external=True)
            text = _without_context(text, context)
            self.text = before if text.rstrip("\n") == before.rstrip("\n") else text.rstrip("\n")
            if self.text == before and not status and time.monotonic() - began < _AT_ONCE_SECONDS:
                return (
                    "The editor returned at once. What you save there is still taken in; give it --wait to see it here."
                )
            is_saved = self.save_or_orphan()
            self.close()
        except OSError as error:
            raise ShortlistError(f"Could not read {self._file.path}: {reason(error)}.") from error
        except ShortlistError as error:
            if self.is_saved:
                raise
            raise ShortlistError(f"{error} Your text is kept in {self._file.path} until it can be saved.") from error
        finally:
            self._file.release()
        if not is_saved:
            return "That paper has been removed. `shortlist recover` brings it back with your text."
        if status:
            kept = "Nothing was changed." if self.text == before else "What it had saved is in the note."
            raise ShortlistError(f"The editor ended with status {status}. {kept}")
        return "" if encoding == "utf-8" else f"The editor saved {encoding}, not UTF-8. Check any accents."


@public_calls
class Drafts(Group):
    def open(self, paper: PaperRef) -> Draft:
        """A draft that starts from the paper's note."""
        return self._new(self._id(paper), base=self._store.notes.text(self._id(paper)))

    def addition(self, ids: PaperRefs, text: str) -> Draft:
        """A draft that is saved by adding `text` to the note of each paper."""
        papers = self._ids(ids)
        draft = self._new(papers[0], base="", appended_to=self._store.papers.uids(papers))
        draft.write(text)
        return draft

    def _new(self, paper_id: int, **facts: Any) -> Draft:
        parts = self._parts
        file = DraftFile.new(parts.drafts_folder, *parts.store.papers.uids([paper_id]))
        return Draft(parts, file, facts | {"record": summary_of(self._store.papers.one(paper_id))}, facts["base"])

    def take_in(self) -> int:
        """Save the drafts whose writers have gone. Returns how many. One that cannot be saved yet stays."""
        taken = 0
        for file in DraftFile.abandoned(self._parts.drafts_folder):
            try:
                taken += self._take_in(file)
            except Busy:
                break
            except (ShortlistError, OSError) as error:
                write_error(error)
        return taken

    def _take_in(self, file: DraftFile) -> bool:
        facts = file.facts()
        text, _ = file.read(is_external=bool(facts.get("is_external")))
        with suppress(UnknownPaper):  # the writer may have died between saving a text and noting that it had
            if facts.get("saving") == self._store.notes.text(self._store.papers.identified(file.uid)):
                facts["base"] = facts["saving"]
        if facts.get("is_external"):
            text = _without_context(text, facts.get("context", ""))
            text = facts["base"] if text.rstrip("\n") == facts["base"].rstrip("\n") else text.rstrip("\n")
        draft = Draft(self._parts, file, facts, text)
        is_new = not draft.is_saved
        draft.save_or_orphan()
        if not facts.get("is_external") or time.time() - file.path.stat().st_mtime > _WATCHED_SECONDS:
            file.delete()
        return is_new
