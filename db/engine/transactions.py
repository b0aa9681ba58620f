"""One library file: a connection for each thread, and a transaction for each action."""

from __future__ import annotations

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from itertools import chain
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

from shortlist.db.engine import connection, schema
from shortlist.db.engine.connection import Damaged, explained
from shortlist.db.engine.journal import Journal, Step
from shortlist.db.upkeep import backups
from shortlist.errors import ShortlistError
from shortlist.limits import MB
from shortlist.system.files import make_folder
from shortlist.system.log import logged

if TYPE_CHECKING:
    from shortlist.db.store import Store


# Matches a column against the list made by `id_list`, which has no limit on its length.
AMONG = "IN (SELECT value FROM json_each(?))"
_CHECKED_ON_OPENING = 2 * MB  # a larger file is checked before each day's backup instead
_ROWS_AT_ONCE = 100
_SHORT_BUSY_SECONDS = 0.3


def id_list(ids: Iterable[int]) -> str:
    return json.dumps(list(ids))


class Closed(ShortlistError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} has been closed. Open it again.")


class _PerThread(threading.local):
    db: Connection | None = None
    journal: Journal | None = None
    action: int | None = None
    inode: int | None = None  # of the file that `db` has open
    wait_seconds: float | None = None  # for another writer, if it is less than usual
    read_only_at: tuple[object, ...] | None = None  # the file's state when `db` was opened, if it cannot write


class Engine:
    def __init__(self, path: Path, *, keeps_backups: bool = True) -> None:
        self.path, self._keeps_backups = path, keeps_backups
        self._thread = _PerThread()
        self._connections: dict[threading.Thread, Connection] = {}
        self._lock = threading.Lock()
        self._backup_lock = threading.Lock()
        self._backed_up: date | None = None
        self._closed = False
        make_folder(path.parent)
        try:
            with explained(path):
                self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        with connection.looking_at(self.path) as db:
            version = connection.format_version(db, self.path)
            if version and self.path.stat().st_size < _CHECKED_ON_OPENING and not connection.is_sound(db):
                raise Damaged(self.path)
            if not connection.has_its_tables(db, version):
                raise Damaged(self.path)
        if version < schema.VERSION:
            self._connect(to_write=True)
            connection.migrate(self.db, self.path, self._back_up_format)

    def _back_up_format(self, version: int) -> None:
        if not self._keeps_backups:
            return
        with closing(connection.connect(self.path)) as db:  # SQLite does not copy from a connection that is writing
            backups.keep(db, self.path, f"format-{version}")

    @property
    def db(self) -> Connection:
        thread = self._thread
        if self._closed:
            raise Closed(self.path)
        if thread.db is None or (thread.read_only_at and thread.read_only_at != connection.file_state(self.path)):
            return self._connect()
        return self._connect() if not thread.db.in_transaction and self._is_replaced() else thread.db

    def _is_replaced(self) -> bool:
        """Whether the path leads to another file than this thread has open, as after a restore over a damaged one."""
        return connection.inode(self.path) not in (self._thread.inode, None)

    def _connect(self, *, to_write: bool = False) -> Connection:
        """Give this thread a new connection, in place of any that it had."""
        if to_write and not connection.is_writable(self.path):
            raise connection.ReadOnly(self.path)
        state, current = connection.file_state(self.path), threading.current_thread()
        with explained(self.path):
            db, writable = (connection.connect(self.path), True) if to_write else connection.connect_to_read(self.path)
        with self._lock:
            for thread in [thread for thread in self._connections if thread is current or not thread.is_alive()]:
                self._connections.pop(thread).close()
            self._thread.db = self._connections[current] = db
        self._thread.journal, self._thread.read_only_at = None, None if writable else state
        self._thread.inode = connection.inode(self.path)
        return db

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._connections:
                self._connections.popitem()[1].close()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        try:
            return self.db.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError:
            with explained(self.path):
                raise

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, *parameters)), None)

    def run(self, sql: str, *parameters: object) -> int:
        """Execute one statement inside `transaction` or `action`. Returns how many rows it changed."""
        return self.db.execute(sql, parameters).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        return self.db.executemany(sql, rows).rowcount

    def insert(self, table: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> list[int]:
        """Insert rows and return their ids, which are consecutive because the transaction is the only writer.

        Many rows go in one statement, because each statement copies the pages that it changes.
        """
        slots, ids = f"({', '.join('?' * len(columns))})", list[int]()
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES {', '.join([slots] * len(some))}"
            last = self.db.execute(sql, list(chain.from_iterable(some))).lastrowid
            assert last is not None
            ids += range(last - len(some) + 1, last + 1)
        return ids

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Immediate, because a read that later turns into a write cannot wait its turn."""
        with explained(self.path):
            if self.db.in_transaction:
                yield
                return
            # The user may have freed space, or made the file writable, since it was opened.
            db = self._connect(to_write=True) if self._thread.read_only_at else self.db
            if self._thread.journal is None:
                self._thread.journal = Journal(db)
            try:
                wait = self._thread.wait_seconds or connection.WAIT_SECONDS
                db.execute(f"PRAGMA busy_timeout = {int(wait * 1000)}")
                db.execute("BEGIN IMMEDIATE")
                if db.execute("PRAGMA user_version").fetchone()[0] != schema.VERSION:
                    raise ShortlistError(f"{self.path} has changed its format since it was opened. Start again.")
                yield
                db.commit()
                if connection.inode(self.path) != self._thread.inode:
                    raise ShortlistError(f"{self.path} was moved or replaced during that change. Make it again.")
            finally:
                db.rollback()

    @contextmanager
    def short_busy_timeout(self) -> Iterator[None]:
        """For writes that can be tried again: they wait only a moment for another writer, and then raise `Busy`."""
        self._thread.wait_seconds = _SHORT_BUSY_SECONDS
        try:
            yield
        finally:
            self._thread.wait_seconds = None

    @contextmanager
    def action(self, label: str, *, resume: int | None = None) -> Iterator[int]:
        """A transaction that can be undone. Inside another action, it is part of that one."""
        if self._thread.action is not None:
            yield self._thread.action
            return
        self.back_up_daily()
        try:
            with self.transaction(), self.journal.action(label, resume) as action:
                self._thread.action = action
                yield action
        finally:
            self._thread.action = None

    @contextmanager
    def large_cache(self) -> Iterator[None]:
        """More page cache for this thread. Each batch of an import returns to the same pages of the indexes."""
        self._set(connection.LARGE_CACHE)
        try:
            yield
        finally:
            with logged(ShortlistError):
                self._set(connection.NORMAL_CACHE)

    def _set(self, pragmas: Iterable[str]) -> None:
        for pragma in pragmas:
            self.rows(f"PRAGMA {pragma}")

    @property
    def journal(self) -> Journal:
        assert self._thread.journal is not None  # made by `transaction`
        return self._thread.journal

    def last_action(self) -> int | None:
        found: int | None = self.value("SELECT max(id) FROM actions WHERE undone = 0")
        return found

    def last_step(self) -> Step | None:
        """What undo would take back."""
        found = self.rows(
            """SELECT label, (SELECT count(*) FROM action_rows
                WHERE action_id = actions.id AND table_name = 'papers' AND before IS NULL) + (
                SELECT count(*) FROM action_rows, json_each(before)
                WHERE action_id = actions.id AND table_name = 'records' AND value IS NULL
                    AND NOT instr(after, '"merged_into/'))
            FROM actions WHERE id = ?""",
            self.last_action(),
        )
        return Step(*found[0]) if found else None

    def back_up_daily(self) -> None:
        """Make today's backup if there is none. Each action calls this first."""
        is_due = self._keeps_backups and self._backed_up != date.today()
        if not is_due or self.db.in_transaction or not connection.is_writable(self.path):
            return
        with self._backup_lock, explained(self.path):
            if self._backed_up != date.today():
                backups.daily(self.db, self.path)
                self._backed_up = date.today()

    def back_up(self, target: Path, *, overwrite: bool, with_files: bool = True) -> None:
        if target.exists() and target.samefile(self.path):
            raise ShortlistError(f"{target} is the library itself. Name another file.")
        with explained(self.path):
            backups.copy(self.db, target, overwrite=overwrite, files_of=self.path if with_files else None)

    @property
    def revision(self) -> object:
        """Differs after any committed change to what is shown, whoever made it."""
        newest = "SELECT (SELECT nonce FROM changes ORDER BY id DESC LIMIT 1), (SELECT max(id) FROM action_rows)"
        return self.rows(newest)[0]


class Repository:
    def __init__(self, store: Store) -> None:
        self._store = store
