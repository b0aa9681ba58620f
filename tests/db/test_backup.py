import sqlite3
from contextlib import closing
from datetime import date

import pytest

from shortlist import Library, ShortlistError


@pytest.fixture
def backup(samples, tmp_path):
    samples.set_note(1, "quokka")
    samples.backup(tmp_path / "backup.db")
    samples.set_note(1, "wombat")
    return tmp_path / "backup.db"


def note_in(path):
    with Library.open(path) as library:
        return library.get(1).note


def test_a_backup_is_one_file_that_opens_as_a_library(backup):
    assert list(backup.parent.glob("backup.db*")) == [backup]
    assert note_in(backup) == "quokka"


def test_a_backup_holds_nothing_of_a_write_that_is_half_done(samples, tmp_path):
    with Library.open(samples.path) as app, app.step("an unfinished step"):
        app.remove([1, 2])
        samples.backup(tmp_path / "backup.db")
    with Library.open(tmp_path / "backup.db") as copy:
        assert (copy.papers.count(), samples.papers.count()) == (38, 36)


def test_a_backup_replaces_no_file_unasked_and_never_the_library(samples, backup):
    with pytest.raises(ShortlistError, match="already exists"):
        samples.backup(backup)
    with pytest.raises(ShortlistError, match="the library itself"):
        samples.backup(samples.path, overwrite=True)
    samples.backup(backup, overwrite=True)
    assert note_in(backup) == "wombat"


def test_restoring_sets_the_present_library_aside_and_an_open_app_follows(samples, backup):
    assert samples.search("note:wombat").total == 1
    aside = Library.restore(samples.path, backup)
    assert (samples.get(1).note, note_in(aside)) == ("quokka", "wombat")
    assert (samples.search("note:quokka").total, samples.search("note:wombat").total) == (1, 0)


def test_a_restore_can_be_taken_back(samples, backup):
    Library.restore(samples.path, Library.restore(samples.path, backup))
    assert samples.get(1).note == "wombat"


def test_a_backup_restores_on_a_new_machine(backup, tmp_path):
    path = tmp_path / "new" / "library.db"
    assert Library.restore(path, backup) is None
    assert note_in(path) == "quokka"
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_damaged_library_is_set_aside_whole(backup, write):
    path = write("broken.db", b"not a database" * 100)
    assert Library.restore(path, backup).read_bytes() == b"not a database" * 100
    assert note_in(path) == "quokka"


@pytest.mark.parametrize("fault", ["missing", "empty", "text", "cut short", "foreign", "newer"])
def test_a_bad_backup_is_refused_and_the_library_stays(samples, backup, fault):
    contents = {"empty": b"", "text": b"# Reading list\n" * 99, "cut short": backup.read_bytes()[:20_000]}
    if fault == "missing":
        backup.unlink()
    elif fault in contents:
        backup.write_bytes(contents[fault])
    else:
        with closing(sqlite3.connect(backup)) as db:
            db.execute("PRAGMA application_id = 7" if fault == "foreign" else "PRAGMA user_version = 99")
    with pytest.raises(ShortlistError, match=r"backup\.db"):
        Library.restore(samples.path, backup)
    assert samples.get(1).note == "wombat"


def test_the_days_first_change_makes_a_backup_and_a_week_of_them_is_kept(samples, write):
    for day in range(1, 10):
        write(f"library.db.backups/daily-2020-01-0{day}.db", "")
    kept = write("library.db.backups/before-restore-2019.db", "")
    with Library.open(samples.path) as again:
        again.set_note(1, "today")
    daily = sorted(kept.parent.glob("daily-*.db"))
    assert (len(daily), daily[-1].name, kept.exists()) == (7, f"daily-{date.today()}.db", True)
    assert note_in(daily[-1]) == ""
