"""The list of migrations. docs/formats.md describes the tables that they make."""

from collections.abc import Callable
from sqlite3 import Connection

from sqlite_utils import Database, Migrations

from shortlist.db.migrations.format_1 import format_1
from shortlist.db.migrations.format_2 import format_2
from shortlist.db.migrations.format_3 import format_3
from shortlist.db.migrations.format_4 import format_4

MIGRATIONS: list[Callable[[Connection], None]] = [format_1, format_2, format_3, format_4]


def apply(db: Connection) -> None:
    """Run the migrations that the file has not had yet."""
    pending = Migrations("shortlist")
    for migration in MIGRATIONS:
        pending(name=migration.__name__)(lambda _, run=migration: run(db))
    pending.apply(Database(db, execute_plugins=False))
