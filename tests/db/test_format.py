"""The file's format: old libraries open whole, and what is not ours is left as it is."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from processes import assert_search_agrees, next_format, numbered_papers, sql, store_of

from shortlist import Library, ShortlistError
from shortlist.db.engine import schema
from shortlist.db.upkeep import backups

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"


RELEASED = ["format-1.db", "format-2.db", "format-3.db"]


@pytest.fixture
def old(tmp_path, request):
    return Path(shutil.copy(FIXTURES / getattr(request, "param", RELEASED[0]), tmp_path / "old.db"))


def upgrade(monkeypatch, change):
    for attribute in next_format(change):
        monkeypatch.setattr(*attribute)


@pytest.mark.parametrize("old", RELEASED, indirect=True)
@pytest.mark.parametrize("version", ["this", "a later one"])
def test_a_library_of_an_earlier_format_opens_whole(old, monkeypatch, version):
    if version != "this":
        upgrade(monkeypatch, lambda db: db.execute("ALTER TABLE notes ADD COLUMN colour TEXT"))
    with Library.open(old) as library:
        first, second, third, *_ = papers = library.papers.get(library.papers.all_ids())
        assert [paper.status for paper in papers] == ["read", "reading", "queued", "later", "dismissed", "new"]
        assert (first.key, first.where, first.arxiv_id) == ("vaswani2017attention", "NeurIPS 2017", "1706.03762")
        assert (first.authors, first.keywords) == (("Ashish Vaswani", "Noam Shazeer"), ("translation",))
        assert (first.rating, first.tags) == (5, ("ml/transformers", "to-present"))
        assert first.note == "# Second thoughts\n\nWhy √d? 注意"
        assert [version.text for version in library.notes.versions(1)] == ["First thoughts"]
        assert sql(old, "SELECT status FROM status_history WHERE paper_id = 1 ORDER BY id") == [("queued",), ("read",)]
        assert "an unknown field" in sql(old, "SELECT record FROM originals WHERE paper_id = 1")[0][0]
        assert (second.key, second.year, second.pdf) == ("review", 2015, "/papers/review.pdf")
        with store_of(library) as store:
            assert (sorted(store.papers.corrections(2)), store.imports.distinct_pairs()) == (["key", "year"], {(2, 3)})
        assert library.queue() == [second, third]
        assert library.lists.get("Seminar").description == "Thursdays"
        assert list(library.lists.remarks("Seminar").items()) == [(3, ""), (1, "Week two")]
        assert third.venue == "Books"
        assert sql(old, "SELECT value FROM venue_names") == [("Books",)]
        assert library.saved_searches.all() == {"Best": "rating:5"}
        assert library.online.follows() == ["cs.LG"]
        assert library.housekeeping.setting("interests") == "spiking networks"
        assert (library.redo(), library.get(2).rating) == ("rate 1 paper", 3)
        assert (library.undo(), library.undo()) == ("rate 1 paper", "remove 1 paper")
        assert library.get(7).note == "Gone, until that is undone"
        assert_search_agrees(library)


@pytest.mark.parametrize("old", RELEASED[1:], indirect=True)
def test_what_format_2_added_is_kept(old):
    with Library.open(old) as library:
        held = library.papers.links(2)
        assert (held.former_keys, held.files) == (("lecundeep",), ("/papers/review.pdf",))
        assert [(each.page, each.text) for each in held.highlights] == [(3, "marked words")]
        assert [paper.id for paper in library.lists.passed_over("Seminar")] == [4]
        assert [note.text for note in library.notes.orphans()] == ["Gone, until that is undone"]
        assert library.duplicates.split(1).title == "A Paper Merged Away"


def test_an_old_library_still_knows_its_papers_when_they_are_imported_again(old, write):
    with Library.open(old) as library:
        again = '{"title": "A paper put off", "authors": ["A. Author"]}\n{"title": "DL", "doi": "10.1038/nature14539"}'
        assert library.import_files([write("again.jsonl", again)]).added == 0


@pytest.mark.parametrize("name", RELEASED[:2])  # test_upgrade.py has the tables that format 3 added
def test_the_fixture_uses_every_table(name):
    with closing(sqlite3.connect(f"{(FIXTURES / name).as_uri()}?immutable=1", uri=True)) as fixture:
        tables = [name for (name,) in fixture.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        assert [table for table in tables if not fixture.execute(f"SELECT * FROM {table}").fetchall()] == []


@pytest.mark.parametrize("old", RELEASED, indirect=True)
def test_a_migrated_library_has_the_schema_of_a_new_one(old, library):
    Library.open(old).close()
    parts = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    assert sql(old, parts) == sql(library.path, parts), "a released migration was edited: add another instead"
    assert sql(old, "SELECT count(*) FROM _sqlite_migrations") == [(schema.VERSION,)]


def test_a_migration_that_fails_changes_nothing_and_leaves_a_backup(old, monkeypatch):
    def failing(db):
        db.execute("DELETE FROM notes")
        raise RuntimeError

    upgrade(monkeypatch, failing)
    with pytest.raises(RuntimeError):
        Library.open(old)
    (backup,) = backups.existing(old)
    assert backup.name == "format-1.db"
    for file in (old, backup):
        assert sql(file, "SELECT count(*), user_version FROM notes, pragma_user_version") == [(1, 1)]


def test_no_migration_runs_without_its_backup(old, monkeypatch):
    upgrade(monkeypatch, lambda db: db.execute("DELETE FROM notes"))
    backups.folder_of(old).write_text("a file where the folder should be")
    with pytest.raises(ShortlistError, match="backups"):
        Library.open(old)
    assert sql(old, "SELECT count(*) FROM notes") == [(1,)]


def test_an_open_app_stops_writing_once_a_newer_version_has_migrated_the_library(samples):
    sql(samples.path, f"PRAGMA user_version = {schema.VERSION + 1}")
    with pytest.raises(ShortlistError, match="changed its format"):
        samples.set_note(1, "Too late")


def overwrite(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xaa" * length)


def foreign(path):
    path.unlink()
    sql(path, "CREATE TABLE papers (id, title)")


def with_unfolded_log(path, *statements):
    """As a crash leaves it: the last writes are in the write-ahead log alone."""
    with closing(sqlite3.connect(path.with_name("live"), isolation_level=None)) as live:
        for statement in ("PRAGMA journal_mode = WAL", *statements):
            live.execute(statement)
        for suffix in ("", "-wal"):
            shutil.copy(path.with_name(f"live{suffix}"), f"{path}{suffix}")


REFUSED = {
    "text": (lambda path: path.write_text("My notes\n" * 100), "damaged or is not"),
    "one byte": (lambda path: path.write_text("x"), "damaged or is not"),
    "no header": (lambda path: overwrite(path, 0, 100), "damaged"),
    "bad pages": (lambda path: overwrite(path, 5 * 4096, 3 * 4096), "damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:40_000]), "damaged"),
    "a table dropped": (lambda path: sql(path, "DROP TABLE tags"), "damaged"),
    "another program's": (foreign, "another program's"),
    "another's, after a crash": (lambda path: with_unfolded_log(path, "CREATE TABLE t (x)"), "another program's"),
    "newer": (lambda path: sql(path, "PRAGMA user_version = 99"), "format 99.*Upgrade"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_cannot_be_used_is_refused_untouched(old, kind):
    def files():
        return {file.name: file.read_bytes() for file in old.parent.glob("old*") if not file.name.endswith("-shm")}

    spoil, message = REFUSED[kind]
    spoil(old)
    before = files()
    with pytest.raises(ShortlistError, match=message):
        Library.open(old)
    assert files() == before


def test_damage_in_a_large_library_stops_the_first_write_and_is_not_backed_up(library, tmp_path):
    library.import_files([numbered_papers(tmp_path / "large.jsonl", range(60), abstract="{} " + "long " * 8000)])
    library.close()
    ((page,),) = sql(library.path, "SELECT rootpage FROM sqlite_schema WHERE name = 'fingerprints_by_value'")
    overwrite(library.path, (page - 1) * 4096, 4096)
    before = library.path.read_bytes()
    with Library.open(library.path) as damaged, pytest.raises(ShortlistError, match="damaged"):
        damaged.set_note(1, "A note")
    assert (library.path.read_bytes() == before, backups.existing(library.path)) == (True, [])


def test_the_manual_describes_every_table_and_its_queries_run(old):
    Library.open(old).close()
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    tables = sql(old, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'")
    assert [table for (table,) in tables if f"| `{table}` |" not in manual] == []
    queries = manual.split("```sql")[1].split("```")[0].split(";")[:-1]
    assert queries
    assert [query for query in queries if not sql(old, query)] == []
