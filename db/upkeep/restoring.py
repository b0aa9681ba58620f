"""Putting a backup in a library's place, while others may be using it, and without losing a note."""

import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from functools import reduce
from pathlib import Path

from shortlist.db.engine.connection import Busy, Damaged, connect, explained, format_version, is_sound, make_folder
from shortlist.db.store import Store
from shortlist.db.tables.notes import NoteVersion
from shortlist.db.upkeep import backups
from shortlist.errors import ShortlistError, reason
from shortlist.text.line_merge import both
from shortlist.text.times import now


def restore(library: Path, backup: Path) -> Path | None:
    """Put `backup` in the library's place. Returns where the present library was set aside."""
    if not backup.is_file():
        raise ShortlistError(f"There is no file {backup}. `shortlist doctor` lists the backups.")
    if library.exists() and library.samefile(backup):
        raise ShortlistError(f"{backup} is the library itself. Name a backup.")
    with explained(backup), closing(connect(backup, read_only=True)) as source:
        if not format_version(source, backup) or not is_sound(source, thorough=True):
            raise Damaged(backup)
    name = f"before-restore-{datetime.now():%Y-%m-%d-%H%M%S-%f}"
    make_folder(library.parent)
    with tempfile.TemporaryDirectory() as scratch, closing(_migrated_copy(backup, Path(scratch, "new.db"))) as new:
        if not library.exists():
            return _copy_in(new, library, None)
        try:
            aside = _copy_in(new, library, name)
        except Damaged:
            aside = _move_aside(library, name)
            _copy_in(new, library, None)
            return aside
        if aside:
            with closing(_migrated_copy(aside, Path(scratch, "old.db"))) as old, closing(Store(library)) as restored:
                _carry_over(old, restored)
        return aside


def _migrated_copy(original: Path, copy: Path) -> Store:
    with explained(original), closing(connect(original, read_only=True)) as source:
        backups.copy(source, copy)
    return Store(copy, keeps_backups=False)


def _copy_in(new: Store, library: Path, aside_name: str | None) -> Path | None:
    """Copy through SQLite, so that an open app sees the change whole. Returns the copy made of what was there."""
    aside = None

    def set_aside(status: int, *_: int) -> None:
        """From the first page on, the copy holds the write lock, so no write can fall between the two files."""
        nonlocal aside
        if status == sqlite3.SQLITE_BUSY:
            raise Busy(library)
        if aside_name and not aside:
            with closing(connect(library)) as old:
                aside = backups.keep(old, library, aside_name)

    with explained(library), closing(connect(library)) as target:
        if not format_version(target, library):
            aside_name = None
        new.db.backup(target, pages=1, progress=set_aside)
    return aside


def _move_aside(library: Path, name: str) -> Path:
    make_folder(backups.folder_of(library))
    aside = backups.folder_of(library) / f"{name}.damaged"
    try:
        for suffix in ("-wal", "-shm", ""):
            if (part := Path(f"{library}{suffix}")).exists():
                part.replace(f"{aside}{suffix}")
    except OSError as error:
        raise ShortlistError(f"Could not set {library} aside: {reason(error)}. Move it by hand.") from error
    return aside


def _carry_over(old: Store, restored: Store) -> None:
    """Keep the replaced library's notes within reach, as earlier versions or orphans, and never use its ids again."""
    old_notes, old_orphans, orphans = old.notes, old.orphans, restored.orphans
    noted = "SELECT paper_id FROM notes UNION SELECT paper_id FROM note_versions"

    def keep(paper: int | None, text: str, uid: str | None, record: dict[str, object]) -> None:
        versions = ([NoteVersion(text, now())] if text else []) + (old_notes.versions(paper) if paper else [])
        same = "SELECT id FROM papers WHERE uid = ? OR (key = ? AND title = ?)"  # a backup of format 1 has other uids
        if target := restored.value(same, uid, record.get("key"), record["title"]):
            restored.notes.add_versions(target, versions)
        else:
            orphans.add(uid, record, reduce(both, (version.text for version in versions)))

    with restored.transaction():
        for paper, uid in old.rows(f"SELECT id, uid FROM papers WHERE id IN ({noted})"):
            keep(paper, old_notes.text(paper), uid, old_orphans.record(paper))
        for orphan in reversed(old_orphans.all()):
            former = old_orphans.paper_of(orphan.id)
            keep(former.id, orphan.text, former.uid, former.record)
        for table, highest in old.rows("SELECT name, seq FROM sqlite_sequence"):
            restored.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", highest, table)
