"""The shared folder, and what sync programs and accidents do to it."""

import gzip
import json
import os
import shutil

import pytest
from machines import settle
from processes import sql

from shortlist import Library, ShortlistError, limits
from shortlist.record.history import History
from shortlist.sync import exchange
from shortlist.sync.folder import Folder


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def newest(folder):
    return max(folder.glob("*.shortlist"))


def finding(machine):
    (found,) = (each for each in Library.doctor(machine.path) if each.subject == "sync")
    return found


def test_a_sync_with_nothing_to_do_writes_nothing(pair):
    a, _ = pair
    before = contents(a.folder)
    assert (a.sync().summary, contents(a.folder)) == ("Nothing came or went.", before)
    assert finding(a).level == "ok"


@pytest.mark.parametrize("kept", [0, 5, 17, 100, -1])
def test_a_file_that_is_cut_short_is_named_once_and_read_when_it_is_whole(pair, kept):
    a, b = pair
    a.library.set_note(1, "Whole")
    a.sync()
    whole = (file := newest(a.folder)).read_bytes()
    file.write_bytes(whole[:kept])
    assert [(each.file, "cut short" in each.reason) for each in b.sync().skipped] == [(file.name, True)]
    assert (b.sync().skipped, b[1].note, file.name in finding(b).message) == ([], "", True)
    file.write_bytes(whole)
    b.sync()
    assert b[1].note == "Whole"


def test_what_a_damaged_file_held_is_sent_again(pair, machine):
    a, _ = pair
    for file in a.folder.iterdir():
        file.write_bytes(file.read_bytes()[:40] + b"rot" + file.read_bytes()[43:])
    settle(a, c := machine("c"))
    assert c.queue() == [1, 2, 3, 4]


def test_foreign_files_are_named_and_left_and_a_sync_programs_copies_do_no_harm(pair):
    a, b = pair
    for name in ("holiday.jpg", ".DS_Store", "desktop.ini"):
        (a.folder / name).write_text("not ours")
    (a.folder / ".git").mkdir()
    shutil.copy(newest(a.folder), a.folder / "00000001 (conflicted copy).shortlist")
    assert b.library.syncing.notices(b.sync()) == ["Skipped holiday.jpg: it is not a file of shortlist's."]
    settle(a, b)
    assert (a.folder / "holiday.jpg").read_text() == "not ours"


def test_a_newer_format_is_refused_and_left_untouched(pair, machine):
    a, _ = pair
    (a.folder / "anything").write_bytes(b"shortlist sync 3\nnew")
    a.library.rate(1, 5)
    before, c = contents(a.folder), machine("c")
    for each in (a, c):
        with pytest.raises(ShortlistError, match=r"format 3.*Upgrade"):
            each.sync()
    assert (contents(a.folder), c.papers, c.library.syncing.status().settings.folder) == (before, [], "")
    assert finding(a).level == "problem"


def test_an_unmounted_folder_is_an_error_and_an_emptied_one_is_filled_again_by_anyone(pair, machine):
    a, b = pair
    state = a.state()
    shutil.rmtree(a.folder)
    with pytest.raises(ShortlistError, match="it is not there"):
        b.sync()
    assert (a.folder.exists(), finding(b).level) == (False, "problem")
    a.folder.mkdir()
    settle(b, c := machine("c"))
    assert c.state() == state


@pytest.mark.parametrize(
    ("folder", "cause"),
    [("", "not synced yet"), ("a", "library is inside"), ("no/such", "no such"), ("a/library.db", "a file")],
)
def test_a_folder_that_cannot_serve_is_refused(machine, tmp_path, folder, cause):
    with pytest.raises(ShortlistError, match=cause):
        machine("a").library.sync(folder and tmp_path / folder)


def test_the_folder_stays_small_and_a_machine_that_was_away_catches_up(pair, monkeypatch):
    a, b = pair
    b.library.append_note(b[1], "Before leaving.")
    a.load(range(10, 70))
    counts = []
    for step in range(150):
        a.library.rate(10 + step % 60, 1 + step // 60)
        a.sync()
        counts.append(len(contents(a.folder)))
    assert max(counts) <= exchange.KEPT_FILES + 3
    settle(b, a)
    assert (b[10].rating, b[69].rating, a[1].note) == (3, 2, "Before leaving.")


def test_many_papers_go_in_several_files_which_may_come_in_any_order(machine, monkeypatch, tmp_path):
    monkeypatch.setattr(exchange, "BATCH", 3)
    a, b = machine("a"), machine("b")
    a.load(range(1, 11))
    a.library.set_status([9, 2, 7, 1, 10], "queued")
    a.library.lists.add("Seminar", [8, 1, 3], "Soon")
    a.library.duplicates.keep_apart(1, 10)
    a.sync()
    b.folder = tmp_path / "late"
    b.folder.mkdir()
    for file in sorted(a.folder.iterdir(), reverse=True):
        shutil.copy(file, b.folder)
        b.sync()
    assert b.state() == a.state()
    assert len(sql(b.path, "SELECT * FROM distinct_pairs")) == 1


def test_a_cancelled_sync_goes_on_next_time(machine, monkeypatch):
    monkeypatch.setattr(exchange, "BATCH", 3)
    a, b = machine("a"), machine("b")
    a.load(range(1, 21), status="queued")
    for each in (a, b):
        asked = iter([False, True])
        assert each.sync(cancelled=lambda asked=asked: next(asked, True)).cancelled
        each.sync()
    assert b.queue() == list(range(1, 21))


def test_stopping_and_starting_again_catches_up(pair):
    a, b = pair
    a.library.syncing.stop()
    a.library.remove(1)
    with pytest.raises(ShortlistError, match="not synced"):
        a.library.sync()
    settle(a, b)
    assert b.queue() == [2, 3, 4]


def put(machine, name, facts):
    described = {"field/title": {"title": "Study"}, "field/abstract": {"abstract": "We report result50."}}
    Folder(machine.folder).write("other", [(name, json.dumps({"first": [[], described | facts]}).encode())])


BAD_FACTS = {
    "field/venue": {"venue": "x" * (limits.FIELD_CHARS + 1)},
    "field/year": {"year": "MMXX"},
    "field/url": {"url": "javascript:alert(1)"},
    "field/authors": {"authors": ["\x1b]0;owned\x07"]},
    "field/id": {"id": 1},
    "field/key": {"key": "a key}"},
    "status": ["burnt", None],
    "status/more": ["read", None],
    "rating": 11,
    "queue": "first",
    "fingerprint/99999999999999999999": True,
    "tag/": True,
    "history/not JSON": True,
    "merged_into/../x": True,
    "seen/link/rating": [11, None],
    "file_name/a": "<~>/../../etc/passwd",
    "highlight/a": ["", "file", "one", "", "", ""],
    "origin/zotero user A": "[]",
}


@pytest.mark.parametrize("name", BAD_FACTS)
def test_a_value_that_no_import_would_take_is_left_out_and_named(pair, name):
    a, b = pair
    put(a, "paper/1", {name: BAD_FACTS[name], "own": 1, "from a later release": 1})
    (skipped,) = a.sync().skipped
    paper = a[50]
    assert "past a limit" in skipped.reason
    assert (paper.own, paper.status, paper.venue, paper.year, paper.url, paper.rating) == (True, "new", *[None] * 4)
    assert (paper.authors, paper.tags, a.library.pdfs.files(paper), paper.key) == ((), (), [], "study")
    settle(a, b)


def test_a_value_that_the_others_refuse_stays_where_it_was_written(pair):
    a, b = pair
    sql(a.path, "INSERT INTO tags VALUES (1, 'Two Words')")
    a.sync()
    b.sync()
    b.library.rate(b[1], 2)
    b.sync()
    a.sync()
    assert (a[1].tags, a[1].rating, b[1].tags) == (("Two Words",), 2, ())


def test_damaged_entries_and_bombs_are_skipped_and_the_rest_is_read(pair):
    a, _ = pair
    good = History({})
    good.write({"interest/owls": 0})
    entries = [("paper/1", b"loro but not really"), ("../x", good.state()), ("library", good.state())]
    Folder(a.folder).write("other", entries)
    Folder(a.folder).write("other", [("paper/2", b'{"loop": [["loop"], {}]}')])
    put(a, "paper/3", {"field/title": {"title": "x" * (limits.TITLE_CHARS + 1)}})
    (a.folder / "bomb").write_bytes(b"shortlist sync 1\n" + gzip.compress(bytes(40 * limits.MB)))
    reasons = [each.reason for each in a.sync().skipped]
    assert (len(reasons), sum("unpacks to more" in reason for reason in reasons)) == (5, 1)
    assert (len(a.papers), a.library.triage.interests()) == (9, "owls")


def test_a_folder_that_is_suddenly_empty_is_left_alone_until_it_is_named_again(pair):
    a, _ = pair
    shutil.rmtree(a.folder)
    a.folder.mkdir()
    with pytest.raises(ShortlistError, match="suddenly empty"):
        a.library.sync()
    assert (contents(a.folder), finding(a).level) == ({}, "problem")
    assert a.library.sync(a.folder).sent == 4


def test_a_carriers_placeholders_and_temporary_files_are_passed_over_in_silence(pair):
    a, _ = pair
    for file in list(a.folder.iterdir()):
        file.with_name(f"~syncthing~{file.name}.tmp").write_bytes(b"half")
        file.rename(file.with_name(f".{file.name}.icloud"))
    assert (a.library.sync().summary, a.library.sync().skipped, finding(a).level) == ("Nothing came or went.", [], "ok")


def test_files_that_only_have_new_dates_are_not_unpacked_again(pair, monkeypatch):
    a, _ = pair
    for file in a.folder.iterdir():
        os.utime(file, (1, 1))
    monkeypatch.setattr(Folder, "read", None)
    assert a.sync().summary == "Nothing came or went."
