"""Putting a backup in a library's place, while others may be using it, and without losing a note."""

import filecmp
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from shortlist.db.engine.connection import Busy, Damaged, connect, explained, format_version, is_sound
from shortlist.db.store import Store
from shortlist.db.tables.notes import NoteVersion
from shortlist.db.tables.orphaned_notes import FormerPaper, is_among
from shortlist.db.upkeep import backups
from shortlist.errors import ShortlistError, reason
from shortlist.record.checks import travelling_path
from shortlist.record.registry import typed_texts
from shortlist.system.files import make_folder, replacing
from shortlist.text.metadata.dates import now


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
        files = _files_in(new, backup, Path(scratch), backups.pdfs_folder_of(library))
        try:
            aside = _copy_in(new, library, name if library.exists() else None)
        except Damaged:
            aside = _move_aside(library, name)
            _copy_in(new, library, None)
        _put_files_back(files, backups.folder_of(library) / name)
        if aside and aside.suffix == ".db":
            with closing(_migrated_copy(aside, Path(scratch, "old.db"))) as old, closing(Store(library)) as restored:
                _carry_over(old, restored)
        return aside


def _files_in(new: Store, backup: Path, scratch: Path, folder: Path) -> dict[Path, Path]:
    """Where each of a backup's PDFs belongs, with a file that holds it. The new library gets those paths."""
    files = {}
    with new.transaction():
        for number, (path, name, stored_as) in enumerate(backups.listed_files(new.db)):
            source = backup.parent / backups.FILES / Path(stored_as).name
            if (data := new.value("SELECT data FROM backup_files WHERE path = ?", path)) is not None:
                (source := scratch / str(number)).write_bytes(data)
            if source.is_file() and travelling_path(f"<@>/{name}"):
                files[folder / name] = source
                new.run("UPDATE attachments SET path = ? WHERE path = ?", str(folder / name), path)
        new.run("DROP TABLE IF EXISTS backup_files")
        new.run("DELETE FROM settings WHERE name = 'sync maker'")
    if files:
        new.rows("VACUUM")
    return files


def _put_files_back(files: dict[Path, Path], aside: Path) -> None:
    """A file that is in the way may have been marked since, and is set aside."""
    for target, source in files.items():
        if target.is_file() and filecmp.cmp(source, target, shallow=False):
            continue
        make_folder(target.parent)
        with replacing(target) as scratch:
            shutil.copyfile(source, scratch)
            if target.is_file():
                make_folder(aside / target.parent.name)
                shutil.copy2(target, aside / target.parent.name)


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
    """Keep within reach all that was typed in the replaced library, and never use its ids again."""
    written = """SELECT paper_id FROM notes UNION SELECT paper_id FROM note_versions
        UNION SELECT paper_id FROM list_entries WHERE remark != ''
        UNION SELECT paper_id FROM highlights WHERE comment != ''"""
    same, lists = "SELECT id FROM papers WHERE key = ? AND title = ?", old.list_records.names()  # format 1 had no uids
    with restored.transaction():
        for table, highest in old.rows("SELECT name, seq FROM sqlite_sequence"):
            restored.run("DELETE FROM sqlite_sequence WHERE name = ? AND seq < ?", table, highest)
            sql = "INSERT INTO sqlite_sequence SELECT ?1, ?2 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)"
            restored.run(sql, table, highest)
        for paper_id, group in old.records.groups(old.column(written)).items():
            paper, texts = old.papers.one(paper_id), typed_texts(group.shown())
            target = restored.papers.with_uids([group.root]).get(group.root) or restored.value(
                same, paper.key, paper.title
            )
            kept = typed_texts(restored.records.load([target])[target]).values() if target else ()
            restored.orphans.keep(group, {n: text for n, text in texts.items() if not is_among(text, kept)}, lists)
            versions = ([NoteVersion(paper.note, now())] if paper.note else []) + old.notes.versions(paper_id)
            restored.notes.add_versions(target or restored.papers.reserve_id(group.root), versions)
        for orphan in reversed(old.orphans.all()):
            restored.orphans.add(old.orphans.paper_of(orphan.id), orphan.text, orphan.list_name)
        for each in old.lists.all():
            if not is_among(each.description, (known.description for known in restored.lists.all())):
                former = FormerPaper(None, {"title": f"The list {each.name}"}, {})
                restored.orphans.add(former, each.description, each.name)
