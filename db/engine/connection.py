"""Opening the file, refusing what is not a library, and putting SQLite's errors into plain words."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from sqlite3 import Connection

from shortlist.db.engine import schema
from shortlist.errors import ShortlistError

OLDEST_SQLITE = (3, 35)  # for RETURNING
NORMAL_CACHE = ("cache_size = -16000", "journal_size_limit = 33554432")
LARGE_CACHE = ("cache_size = -128000", "journal_size_limit = -1")
WAIT_SECONDS = 120  # for another process's write: none of ours takes nearly as long


class Damaged(ShortlistError):
    """The file was a library, or is no database at all."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged or is not a shortlist library, and was left untouched. "
            "Run `shortlist doctor` to find a backup."
        )


class ReadOnly(ShortlistError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is read-only. Make it and its folder writable, then try again.")


class Busy(ShortlistError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"Another program is holding {path} for writing. Close it and try again.")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the failures that a user can cure into `ShortlistError`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged(path) from error
        if code == sqlite3.SQLITE_READONLY:
            raise ReadOnly(path) from error
        if code == sqlite3.SQLITE_BUSY:
            raise Busy(path) from error
        message = {
            sqlite3.SQLITE_FULL: f"The disk that holds {path} is full. Free some space and try again.",
            sqlite3.SQLITE_IOERR: f"The disk that holds {path} is full or failing. Free some space and try again.",
            sqlite3.SQLITE_CANTOPEN: f"Could not open {path}. Check the path and its permissions.",
        }.get(code)
        if message is None:
            raise
        raise ShortlistError(message) from error


def is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (not os.access(path, os.F_OK) or os.access(path, os.W_OK))


def file_state(path: Path) -> tuple[object, ...]:
    """A value that differs once anyone has written, which a read-only connection may not notice by itself."""
    states: list[object] = []
    for file in (path, Path(f"{path}-wal")):
        try:
            status = file.stat()
            states.append((status.st_ino, status.st_size, status.st_mtime_ns))
        except OSError:
            states.append(None)
    return tuple(states)


def inode(path: Path) -> int | None:
    """A number that differs once another file has taken the place of this one."""
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _has_log(path: Path) -> bool:
    """Whether committed writes may be waiting in the write-ahead log."""
    try:
        return Path(f"{path}-wal").stat().st_size > 0
    except OSError:
        return False


def file_uri(path: PurePath) -> str:
    """An absolute path as SQLite takes it, which for a Windows share is with the server inside the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def connect(path: Path, *, read_only: bool = False) -> Connection:
    """A connection for one thread, in autocommit mode."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise ShortlistError(
            f"shortlist needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Install it with a newer Python."
        )
    options = ""
    if read_only or (os.access(path, os.F_OK) and not is_writable(path)):
        # Reading a WAL file makes files beside it, which `immutable` avoids.
        options = "?mode=ro" if _has_log(path) else "?immutable=1"
    db = sqlite3.connect(
        file_uri(path.absolute()) + options,
        timeout=WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )
    try:
        for pragma in (
            "foreign_keys = ON",
            "recursive_triggers = ON",
            "synchronous = FULL",
            "temp_store = MEMORY",  # each statement that fires a trigger keeps a journal of its own
            *NORMAL_CACHE,
        ):
            db.execute(f"PRAGMA {pragma}")
    except BaseException:
        db.close()
        raise
    return db


def connect_to_read(path: Path) -> tuple[Connection, bool]:
    """A connection, and whether it can write. On a full disk, one that cannot is better than none."""
    writable = is_writable(path)
    try:
        return connect(path), writable
    except sqlite3.OperationalError as error:
        no_room = error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN)
        if not no_room or not os.path.isfile(path):  # noqa: PTH113 (unlike Path's, it never raises)
            raise
        return connect(path, read_only=True), False


@contextmanager
def looking_at(path: Path) -> Iterator[Connection]:
    """A connection that leaves the file untouched, for one that may have to be refused.

    Closing an ordinary connection would fold the write-ahead log into the file.
    """
    with suppress(OSError):
        # SQLite takes a file of one byte for empty, because on some disks it begins a new one with an "S".
        if path.stat().st_size == 1 and path.read_bytes() != b"S":
            raise Damaged(path)
    with explained(path), closing(connect(path, read_only=True) if _has_log(path) else connect_to_read(path)[0]) as db:
        yield db


def format_version(db: Connection, path: Path) -> int:
    """The file's format, or 0 if it is new. Another program's database and a newer format are refused."""
    application, version, objects = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application != schema.APPLICATION_ID or version < 1) and (application or version or objects):
        raise ShortlistError(
            f"{path} is another program's database, and was left untouched. Name another file with --library."
        )
    if version > schema.VERSION:
        raise ShortlistError(
            f"{path} has format {version}, from a newer shortlist, and was left untouched. Upgrade shortlist."
        )
    return int(version)


def has_its_tables(db: Connection, version: int) -> bool:
    expected = {table for table, since in schema.TABLES.items() if since <= version}
    return expected <= {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}


def is_sound(db: Connection, *, thorough: bool = False) -> bool:
    return bool(db.execute(f"PRAGMA {'integrity' if thorough else 'quick'}_check(1)").fetchone()[0] == "ok")


def migrate(db: Connection, path: Path, back_up: Callable[[int], None]) -> None:
    """Bring the schema up to date in one transaction. `back_up` runs first, while nobody else can write."""
    from shortlist.db import migrations  # they take longer to import than a shell search takes

    _enable_wal(db)
    try:
        db.execute("BEGIN IMMEDIATE")
        version = format_version(db, path)
        if version == schema.VERSION:  # another process got there first
            return
        if version:
            back_up(version)
        migrations.apply(db)
        db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {schema.VERSION}")
        db.commit()
    finally:
        db.rollback()


def _enable_wal(db: Connection) -> None:
    # Two processes that create one library at once meet here, where SQLite does not wait by itself.
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
