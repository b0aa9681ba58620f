"""Consistent copies of a library, with the PDFs in its own folder that cannot be had again.

A backup lists those in the table `backup_files`. One that the user makes holds them there too. The automatic ones share
a folder of them, so a file is copied only when it has changed.
"""

import shutil
from contextlib import closing
from datetime import date, datetime
from hashlib import blake2b
from pathlib import Path
from sqlite3 import Connection

from shortlist.db.engine.connection import Damaged, connect, explained, is_sound
from shortlist.errors import ShortlistError
from shortlist.system.files import make_folder, replacing, stamp_of
from shortlist.system.log import logged, write_error

DAILY_KEPT = 7
FILES = "pdfs"  # beside the automatic backups


def folder_of(library: Path) -> Path:
    return library.with_name(f"{library.name}.backups")


def pdfs_folder_of(library: Path) -> Path:
    return library.with_name(f"{library.name}.pdfs")


def existing(library: Path) -> list[Path]:
    """The automatic backups, newest first."""
    with logged(OSError):
        return sorted(folder_of(library).glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)
    return []


def _own_files(db: Connection, library: Path) -> list[Path]:
    """The attached files in the library's folder, less the downloads that are as they came."""
    if not db.execute("SELECT 1 FROM pragma_table_info('attachments') WHERE name = 'downloaded'").fetchall():
        return []  # an earlier format, whose migration leaves the files alone
    rows, folder = db.execute("SELECT DISTINCT path, downloaded FROM attachments").fetchall(), pdfs_folder_of(library)
    return [Path(path) for path, was in rows if folder in Path(path).parents and stamp_of(path) not in ("", was)]


def _add_files(out: Connection, library: Path, beside: Path | None) -> None:
    if files := _own_files(out, library):
        out.execute("CREATE TABLE IF NOT EXISTS backup_files (path PRIMARY KEY, name, stored_as, data)")
    for file in files:
        name = file.relative_to(pdfs_folder_of(library)).as_posix()
        stored_as = f"{blake2b(f'{name} {stamp_of(str(file))}'.encode(), digest_size=8).hexdigest()}{file.suffix}"
        if beside and not (beside / stored_as).exists():
            make_folder(beside)
            with replacing(beside / stored_as) as scratch:
                shutil.copyfile(file, scratch)
        row = str(file), name, stored_as, None if beside else file.read_bytes()
        out.execute("REPLACE INTO backup_files VALUES (?, ?, ?, ?)", row)


def copy(db: Connection, target: Path, *, overwrite: bool = True, files_of: Path | None = None) -> None:
    """One self-contained file, as of one moment, whoever else is writing. It gets the PDFs of the library named."""
    with replacing(target, overwrite=overwrite) as scratch, explained(target), closing(connect(scratch)) as out:
        db.backup(out)
        if files_of:
            _add_files(out, files_of, None)


def keep(db: Connection, library: Path, name: str) -> Path:
    """Make an automatic backup and return its path. A damaged library is refused, so good copies stay."""
    if not is_sound(db):
        raise Damaged(library)
    make_folder(folder := folder_of(library))
    with replacing(target := folder / f"{name}.db") as scratch, explained(target), closing(connect(scratch)) as out:
        db.backup(out)
        _add_files(out, library, folder / FILES)
    return target


def listed_files(db: Connection) -> list[tuple[str, str, str]]:
    """The path that each of a backup's files had, its name in the library's folder, and its name beside the backup."""
    is_listed = db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'backup_files'").fetchall()
    return db.execute("SELECT path, name, stored_as FROM backup_files").fetchall() if is_listed else []


def _prune(library: Path) -> None:
    folder, yesterday = folder_of(library), datetime.now().timestamp() - 86_400
    abandoned = [part for part in folder.glob(".*.part*") if part.stat().st_mtime < yesterday]
    for old in sorted(folder.glob("daily-*.db"))[:-DAILY_KEPT] + abandoned:
        old.unlink()
    if unneeded := {file for file in folder.glob(f"{FILES}/*") if file.stat().st_mtime < yesterday}:
        for backup in existing(library):
            with explained(backup), closing(connect(backup, read_only=True)) as db:
                unneeded -= {folder / FILES / stored_as for _, _, stored_as in listed_files(db)}
        for file in unneeded:
            file.unlink()


def daily(db: Connection, library: Path) -> None:
    """Today's backup, unless it is made already or there is nothing to lose."""
    name = f"daily-{date.today()}"
    if (folder_of(library) / f"{name}.db").exists() or not db.execute("SELECT 1 FROM papers LIMIT 1").fetchall():
        return
    try:
        keep(db, library, name)
    except Damaged:
        raise
    except ShortlistError as error:  # no room for a copy must not cost the user a note; `doctor` reports it
        write_error(error)
        return
    with logged(OSError, ShortlistError):
        _prune(library)
