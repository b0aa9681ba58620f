"""Consistent copies of a library."""

from contextlib import closing
from datetime import date, datetime
from pathlib import Path
from sqlite3 import Connection

from shortlist.db.engine.connection import Damaged, connect, explained, is_sound, make_folder
from shortlist.errors import ShortlistError
from shortlist.files import replacing
from shortlist.log import logged

DAILY_KEPT = 7


def folder_of(library: Path) -> Path:
    return library.with_name(f"{library.name}.backups")


def existing(library: Path) -> list[Path]:
    """The automatic backups, newest first."""
    with logged(OSError):
        return sorted(folder_of(library).glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)
    return []


def copy(db: Connection, target: Path, *, overwrite: bool = True) -> None:
    """One self-contained file, as of one moment, whoever else is writing."""
    with replacing(target, overwrite=overwrite) as scratch, explained(target), closing(connect(scratch)) as out:
        db.backup(out)


def keep(db: Connection, library: Path, name: str) -> Path:
    """Make an automatic backup and return its path. A damaged library is refused, so good copies stay."""
    if not is_sound(db):
        raise Damaged(library)
    make_folder(folder_of(library))
    target = folder_of(library) / f"{name}.db"
    copy(db, target)
    return target


def daily(db: Connection, library: Path) -> None:
    """Today's backup, unless it is made already or there is nothing to lose."""
    folder, name = folder_of(library), f"daily-{date.today()}"
    if (folder / f"{name}.db").exists() or not db.execute("SELECT 1 FROM papers LIMIT 1").fetchall():
        return
    try:
        keep(db, library, name)
    except Damaged:
        raise
    except ShortlistError:
        return  # No room for a copy must not cost the user a note. `doctor` reports the missing backup.
    with logged(OSError):
        yesterday = datetime.now().timestamp() - 86_400
        abandoned = [part for part in folder.glob(".*.part*") if part.stat().st_mtime < yesterday]
        for old in sorted(folder.glob("daily-*.db"))[:-DAILY_KEPT] + abandoned:
            old.unlink()
