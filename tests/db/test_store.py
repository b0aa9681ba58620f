"""A full disk, a read-only library, and backups."""

import os
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pytest
from processes import UNTITLED, assert_search_agrees, commit_index, delete_index, locked, numbered_papers, sql, started

from shortlist import Library, ShortlistError
from shortlist.db.engine import connection, transactions
from shortlist.db.upkeep import backups
from shortlist.importers import pipeline
from shortlist.library.health import examine

NOBODY = 65534
LONG = "A long note. " * 30_000
unix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix limits and permissions")


def refusal(function, *arguments):
    with pytest.raises(ShortlistError) as caught:
        function(*arguments)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def limit_files(size):
    import resource

    resource.setrlimit(
        resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY if size is None else size, resource.RLIM_INFINITY)
    )


def test_on_a_full_disk_a_note_is_refused_clearly_and_saves_once_there_is_room(samples):
    draft = samples.drafts.open(1)
    draft.write("Short")
    draft.save()
    draft.write(LONG)
    connection_of_this_thread = samples._parts.store.db  # noqa: SLF001 (the limit below is a connection's own)
    connection_of_this_thread.execute("PRAGMA max_page_count = 1")
    assert "is full. Free some space" in refusal(draft.save)
    assert samples.get(1).note == "Short"
    connection_of_this_thread.execute("PRAGMA max_page_count = 1000000")
    draft.save()
    assert (samples.get(1).note, samples.undo(), samples.get(1).note) == (LONG, "edit a note", "")


def with_no_room_at_all(path):
    limit_files(0)
    with Library.open(path) as library:
        assert library.search("neural").total
        assert "is full" in refusal(library.set_note, 1, "No room")
        assert library.get(1).note == ""
        limit_files(None)
        library.set_note(1, "Room again")
        assert_search_agrees(library)


@unix_only
@pytest.mark.parametrize("indexed", [True, False])
def test_on_a_full_disk_a_library_can_still_be_read_and_searched(samples, indexed):
    samples.close()
    if not indexed:
        delete_index(samples)
    started(with_no_room_at_all, samples.path)()
    assert sql(samples.path, "SELECT text FROM notes") == [("Room again",)]


def import_until_full(path, file):
    pipeline.BATCH = 50
    limit_files(700_000)
    with Library.open(path) as library:
        return refusal(library.import_files, [file]), library.papers.count()


@unix_only
def test_an_import_that_fills_the_disk_keeps_whole_batches_and_can_be_finished(tmp_path):
    path, file = tmp_path / "library.db", numbered_papers(tmp_path / "many.jsonl", range(600))
    message, kept = started(import_until_full, path, file)()
    assert ("is full" in message, kept % 50, kept > 0) == (True, 0, True)
    with Library.open(path) as library:
        assert library.import_files([file]).added == 600 - kept
        assert_search_agrees(library)


def note_with_no_room_for_a_backup(path):
    limit_files(150_000)
    with Library.open(path) as library:
        library.set_note(1, "Kept")


@unix_only
def test_no_room_for_the_daily_backup_does_not_cost_the_note(samples):
    samples.close()
    started(note_with_no_room_for_a_backup, samples.path)()
    assert sql(samples.path, "SELECT text FROM notes") == [("Kept",)]
    assert list(backups.folder_of(samples.path).iterdir()) == []


def load_modules():
    """Use a scratch library, since another user may not be allowed to read the source."""
    with tempfile.TemporaryDirectory() as scratch, Library.open(Path(scratch, "library.db")) as library:
        library.import_files(UNTITLED)
        library.set_note(1, "Rehearsed")
        library.undo()
        assert_search_agrees(library)
        examine(library.path)


def read_only(folder, locked):
    """Permissions do not bind root, so this runs as another user."""
    path = folder / "library.db"
    if os.geteuid() == 0:
        load_modules()
        for file in (folder, *folder.rglob("*")):
            os.chown(file, NOBODY, NOBODY)
        os.setuid(NOBODY)
    (folder / locked).chmod(0o555)
    before = {file: file.stat().st_mtime_ns for file in folder.rglob("*")}
    with Library.open(path) as library:
        assert_search_agrees(library)
        for change in (
            lambda: library.set_note(1, "Typed"),
            library.undo,
            lambda: library.housekeeping.set_setting("a", 1),
        ):
            assert "is read-only. Make it" in refusal(change)
        assert [found.subject for found in examine(path) if found.level == "problem"] == ["writing"]
        assert {file: file.stat().st_mtime_ns for file in folder.rglob("*")} == before
        (folder / locked).chmod(0o755)
        with Library.open(path) as other:
            other.rate([2], 4)
        assert library.get(2).rating == 4
        library.set_note(1, "Typed")
        assert [paper.id for paper in library.search("note:typed").papers] == [1]


@unix_only
@pytest.mark.parametrize("locked", ["library.db", "."])
def test_a_read_only_library_is_searched_and_refuses_writes_until_that_is_cured(locked):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # pytest's are closed to other users
        with Library.open(Path(folder, "library.db")) as library:
            library.import_files(UNTITLED)
        started(read_only, Path(folder), locked)()


def test_a_library_held_by_another_program_says_so(samples, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 0.05)
    with Library.open(samples.path) as other, locked(samples.path):
        assert "Another program is holding" in refusal(other.rate, [1], 3)
        assert other.search().total == 38


@pytest.mark.parametrize("name", [".", "file/library.db", "x" * 300])
def test_a_path_that_cannot_hold_a_library_is_a_message(tmp_path, name):
    (tmp_path / "file").touch()
    assert str(tmp_path) in refusal(Library.open, tmp_path / name)


def test_odd_characters_in_the_librarys_name_are_just_characters(tmp_path):
    with Library.open(path := tmp_path / "my [papers] 100% #1 é.db") as library:
        library.import_files(UNTITLED)
        assert library.search().total == 38
    assert sql(path, "SELECT count(*) FROM library") == [(38,)]


def test_a_closed_library_says_so(samples):
    samples.close()
    assert "has been closed" in refusal(samples.get, 1)


def test_each_day_of_changes_begins_with_a_backup_and_a_week_of_them_is_kept(samples, monkeypatch):
    class Calendar(date):
        day_number = 0

        @classmethod
        def today(cls):
            return date(2030, 1, 1) + timedelta(cls.day_number)

    for module in (transactions, backups):
        monkeypatch.setattr(module, "date", Calendar)
    folder = backups.folder_of(samples.path)
    folder.mkdir()
    (folder / "format-0.db").touch()
    for Calendar.day_number in range(10):
        samples.set_note(1, f"Morning {Calendar.day_number}")
        samples.set_note(1, f"Evening {Calendar.day_number}")
    kept = sorted(folder.iterdir())
    assert [file.name for file in kept] == [*(f"daily-2030-01-{day:02}.db" for day in range(4, 11)), "format-0.db"]
    assert sql(kept[-2], "SELECT text FROM notes") == [("Evening 8",)]


def test_an_open_library_follows_a_restore_and_can_go_on_undoing(samples, tmp_path):
    samples.set_note(1, "Before")
    samples.backup(tmp_path / "copy.db")
    samples.set_note(1, "After")
    commit_index(samples)
    Library.restore(samples.path, tmp_path / "copy.db")
    assert [samples.search(f"note:{word}").total for word in ("before", "after")] == [1, 0]
    samples.add_tag([1], "since")
    assert (samples.undo(), samples.get(1).tags) == ("tag 1 paper", ())


def test_a_closed_library_is_one_file_that_can_be_copied(samples, tmp_path):
    samples.set_note(1, "Along")
    samples.close()
    assert sql(shutil.copy(samples.path, tmp_path / "moved.db"), "SELECT text FROM notes") == [("Along",)]


def test_a_pdfs_path_is_kept_as_it_was_typed(samples, tmp_path):
    for typed in (str(tmp_path / "two  spaces.pdf"), "~nobody-of-this-name/a.pdf"):
        samples.edit(1, pdf=typed)
        assert samples.get(1).pdf == str(Path(typed).absolute())
