"""Consistent copies of a library, and bringing one back."""

from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path
from sqlite3 import Connection

from shortlist.db.connection import Damaged, connect, explained, format_version, is_sound, make_folder
from shortlist.errors import ShortlistError, reason
from shortlist.files import replacing

DAILY_KEPT = 7


def folder_of(library: Path) -> Path:
    return library.with_name(f"{library.name}.backups")


def existing(library: Path) -> list[Path]:
    """The automatic backups, newest first."""
    with suppress(OSError):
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
    with suppress(OSError):
        yesterday = datetime.now().timestamp() - 86_400
        abandoned = [part for part in folder.glob(".*.part*") if part.stat().st_mtime < yesterday]
        for old in sorted(folder.glob("daily-*.db"))[:-DAILY_KEPT] + abandoned:
            old.unlink()


def restore(library: Path, backup: Path) -> Path | None:
    """Put `backup` in the library's place. Returns where the present library was set aside."""
    if not backup.is_file():
        raise ShortlistError(f"There is no file {backup}. `shortlist doctor` lists the backups.")
    if library.exists() and library.samefile(backup):
        raise ShortlistError(f"{backup} is the library itself. Name a backup.")
    with explained(backup), closing(connect(backup, read_only=True)) as source:
        if not format_version(source, backup) or not is_sound(source, thorough=True):
            raise Damaged(backup)
        make_folder(library.parent)
        aside = _set_aside(library) if library.exists() else None
        # Through SQLite, not over the file, so that an open app sees the change whole.
        with explained(library), closing(connect(library)) as target:
            source.backup(target)
    return aside


def _set_aside(library: Path) -> Path:
    name = f"before-restore-{datetime.now():%Y-%m-%d-%H%M%S-%f}"
    try:
        with explained(library), closing(connect(library)) as db:
            format_version(db, library)
            return keep(db, library, name)
    except Damaged:
        make_folder(folder_of(library))
        aside = folder_of(library) / f"{name}.damaged"
        try:
            for suffix in ("-wal", "-shm", ""):
                if (part := Path(f"{library}{suffix}")).exists():
                    part.replace(f"{aside}{suffix}")
        except OSError as error:
            raise ShortlistError(f"Could not set {library} aside: {reason(error)}. Move it by hand.") from error
        return aside
