"""`doctor` finds each kind of trouble, and its cure works."""

import os
import re
import shlex
import shutil
import sys
import time
from pathlib import Path

import pytest
from processes import assert_search_agrees, sql

from shortlist import Library, ShortlistError
from shortlist.db.upkeep import backups
from shortlist.library.health import examine
from shortlist.search.index_folder import folder_of

GB = 1024**3


def free_space(monkeypatch, size):
    usage = shutil.disk_usage(".")._replace(free=size)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)


@pytest.fixture(autouse=True)
def large_cache_disk(monkeypatch):
    free_space(monkeypatch, 100 * GB)


@pytest.fixture
def path(samples):
    """A closed library with a note, and a backup that holds it."""
    samples.set_note(1, "Precious")
    samples.close()
    with Library.open(samples.path) as library:
        library.add_tag([2], "later")
    return samples.path


def trouble(path, **options):
    return {found.subject: (found.level, found.message) for found in examine(path, **options) if found.level != "ok"}


def test_a_sound_library_passes_every_check(path):
    findings = examine(path)
    subjects = ["library", "integrity", "format", "index", "backups", "writing", "space", "syncing"]
    subjects += ["model", "pandoc", "tesseract", "log"]
    assert [(found.subject, found.level) for found in findings] == [(subject, "ok") for subject in subjects]
    assert "38 papers, 1 note" in findings[0].message


def test_where_there_is_no_library_none_is_made(tmp_path):
    assert "no library" in trouble(tmp_path / "folder" / "none.db", reindex=True)["library"][1]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("loss", [lambda path: path.write_bytes(b"?" * 9000), Path.unlink, lambda p: p.write_text("")])
def test_a_lost_library_is_brought_back_from_the_newest_sound_backup(path, loss):
    (sound,) = backups.existing(path)
    os.utime(sound, (time.time() - 100,) * 2)
    sound.with_name("daily-9999-01-01.db").write_bytes(sound.read_bytes()[:20_000])
    loss(path)
    ((level, message),) = trouble(path).values()
    (named,) = shlex.split(re.search("`shortlist restore (.+)`", message)[1])
    assert (level, named) == ("problem", str(sound))
    Library.restore(path, Path(named))
    with Library.open(path) as library:
        assert library.get(1).note == "Precious"
        assert_search_agrees(library)


def test_damage_without_a_backup_says_what_is_left_to_try(tmp_path, write):
    assert ".recover" in trouble(write("broken.db", "?" * 9000))["integrity"][1]


def test_a_newer_format_is_named_and_left_alone(path):
    sql(path, "PRAGMA user_version = 99")
    before = path.read_bytes()
    assert "Upgrade shortlist" in trouble(path, reindex=True)["library"][1]
    assert path.read_bytes() == before


def test_quiet_damage_to_the_index_is_found_and_mended(path):
    file = max(folder_of(path).glob("*.pos"), key=os.path.getsize)
    content = bytearray(file.read_bytes())
    content[100] ^= 1
    file.write_bytes(content)
    os.utime(file, (0, 0))
    assert "--reindex" in trouble(path)["index"][1]
    assert trouble(path, reindex=True) == trouble(path) == {}


def test_a_dropped_trigger_and_what_the_index_missed_are_found_and_mended(path):
    sql(path, "DROP TRIGGER notes_insert_logged")
    sql(path, "INSERT INTO notes (paper_id, text) VALUES (3, 'quokka'), (999, 'of no paper')")
    found = trouble(path)
    assert "dropped notes_insert_logged and left 1 row" in found["format"][1]
    assert "wrong about 1 paper" in found["index"][1]
    assert trouble(path, reindex=True) == trouble(path) == {}
    with Library.open(path) as library:
        assert [paper.id for paper in library.search("quokka").papers] == [3]
        assert [version.text for version in library.notes.versions(999)] == ["of no paper"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda backup: backup.write_text("?" * 9000), "is damaged"),
        (lambda backup: os.utime(backup, (1e9, 1e9)), "None has been made since 2001"),
        (Path.unlink, "no automatic backup"),
    ],
)
def test_backups_that_have_stopped_are_noticed(path, spoil, message):
    sql(path, "UPDATE actions SET done_at = '2001-01-01T00:00:00.000Z' WHERE id = 1")
    spoil(*backups.existing(path))
    assert message in trouble(path)["backups"][1]


@pytest.mark.parametrize(("free", "level"), [(50_000_000, "warning"), (1000, "problem")])
def test_little_free_space_is_noticed(path, monkeypatch, free, level):
    free_space(monkeypatch, free)
    assert trouble(path)["space"][0] == level


@pytest.mark.parametrize(
    ("folder", "synced"),
    [
        ("Dropbox/papers", True),
        ("OneDrive - University", True),
        ("Library/Mobile Documents/com~apple~CloudDocs", True),
        ("shared/papers", True),
        ("dropboxes", False),
    ],
)
def test_a_synced_folder_is_warned_against(tmp_path, folder, synced):
    (tmp_path / "shared" / ".stfolder").mkdir(parents=True)
    assert ("syncing" in trouble(tmp_path / folder / "library.db")) == synced


def test_doctor_checks_the_model_and_the_optional_programs(samples, model, write, monkeypatch):
    def findings(setting):
        return {each.subject: each for each in Library.doctor(samples.path, model=setting)}

    assert "loads and runs" in findings(model)["model"].message
    broken = write("model/model.onnx", "junk").parent
    write("model/tokenizer.json", "{}")
    monkeypatch.setenv("PATH", "")
    found = findings(str(broken))
    assert (found["model"].level, "apt" in found["pandoc"].message, "apt" in found["tesseract"].message) == (
        "warning",
        True,
        True,
    )


def test_without_onnxruntime_all_but_meaning_works(meaningful, model, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with Library.open(meaningful.path, model=model) as library:
        assert (
            library.search("how do spiking networks learn over time").papers
            and library.similar(1)
            and library.suggest()
        )
        assert library.housekeeping.model_status().model is None
        with pytest.raises(ShortlistError, match="needs onnxruntime"):
            library.embed()
