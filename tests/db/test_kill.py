"""SIGKILL at random moments. The long form: SHORTLIST_KILLS=200 pytest tests/test_kill.py"""

import os
import random
import shutil
import time
from contextlib import suppress
from itertools import count

import pytest
from processes import assert_search_agrees, commit_index, context, delete_index, next_format, numbered_papers, sql

from shortlist import Library
from shortlist.db.engine import schema
from shortlist.db.upkeep import backups
from shortlist.importers import pipeline
from shortlist.library.health import examine
from shortlist.sync import exchange

KILLS = int(os.environ.get("SHORTLIST_KILLS", "18"))
PAPERS = 200  # in the library that each round starts from
PER_FILE = 60
LATEST_KILL = 0.4  # seconds


def file_of(path, n):
    numbers = range(1000 + n * PER_FILE, 1000 + (n + 1) * PER_FILE)
    return numbered_papers(path.with_name(f"{n}.jsonl"), numbers, note="Brought {}", status="later")


def imports(path):
    pipeline.BATCH = 10
    with Library.open(path) as library:
        for n in count():
            library.import_files([file_of(path, n)], tags=["batch"])
            yield


def check_imports(library, done):
    imported = library.papers.get(library.papers.all_ids()[PAPERS:])
    assert done * PER_FILE <= len(imported) <= (done + 1) * PER_FILE
    for n, paper in enumerate(imported, 1000):
        whole = (f"We report result{n}.", f"Brought {n}", "later", ("batch",))
        assert (paper.abstract, paper.note, paper.status, paper.tags) == whole
    library.import_files([file_of(library.path, done)], tags=["batch"])
    assert library.papers.count() == PAPERS + (done + 1) * PER_FILE


def typed(saves):
    return "Note 1" + "".join(f" word{n}" for n in range(saves))


def note_edits(path):
    with Library.open(path) as library:
        draft = library.drafts.open(1)
        for n in count():
            draft.write(typed(n + 1))
            draft.save()
            if n % 5 == 4:
                library.append_note(2, f"line{n}")
            yield


def check_note_edits(library, done):
    assert library.get(1).note in (typed(done), typed(done + 1))
    assert library.get(2).note.split()[2:][: done // 5] == [f"line{n}" for n in range(4, done, 5)]
    if done:
        assert [paper.id for paper in library.search(f"note:word{done - 1}").papers] == [1]
        assert library.notes.versions(1)[-1].text == typed(0)


def merges(path):
    with Library.open(path) as library:
        for keep in range(1, PAPERS, 2):
            library.duplicates.merge(keep, keep + 1)
            for _ in range(3):
                library.undo()
                library.redo()
            yield


def check_merges(library, done):
    notes = {paper.id: paper.note for paper in library.papers.get(library.papers.all_ids())}
    for pair, keep in enumerate(range(1, PAPERS, 2)):
        merged, apart = (f"Note {keep}\n\n---\n\nNote {keep + 1}", None), (f"Note {keep}", f"Note {keep + 1}")
        allowed = [merged] if pair < done else [merged, apart] if pair == done else [apart]
        assert (notes[keep], notes.get(keep + 1)) in allowed


def _count_words(db):
    db.execute("ALTER TABLE notes ADD COLUMN words INTEGER")
    for (paper,) in db.execute("SELECT paper_id FROM notes").fetchall():
        db.execute("UPDATE notes SET words = 2 WHERE paper_id = ?", [paper])


NEXT_FORMAT = next_format(_count_words)


def migrations(path):
    """Libraries are created and migrated one after another, so that any moment falls in one of them."""
    for attribute in NEXT_FORMAT:
        setattr(*attribute)
    for n in count():
        shutil.copy(path, path.with_name("copying"))
        path.with_name("copying").rename(path.with_name(f"old{n}.db"))
        Library.open(path.with_name(f"old{n}.db")).close()
        Library.open(path.with_name(f"new{n}.db")).close()
        yield


def check_migrations(library, done):
    with pytest.MonkeyPatch.context() as patch:
        for attribute in NEXT_FORMAT:
            patch.setattr(*attribute)
        for path in library.path.parent.glob(f"???{done}.db"):
            with Library.open(path) as migrated:
                assert_search_agrees(migrated)
            assert sql(path, "PRAGMA integrity_check") == [("ok",)]
        for path in library.path.parent.glob("old*.db"):
            assert sql(path, "SELECT count(*) FROM notes WHERE words = 2") == [(PAPERS,)]
            (backup,) = backups.existing(path)
            assert sql(backup, "SELECT count(*), user_version FROM notes, pragma_user_version") == [
                (PAPERS, schema.VERSION - 1)
            ]


def index_updates(path):
    with Library.open(path) as library:
        for n in count():
            library.add_tag(range(1 + n % 7, PAPERS, 7), f"round{n}")
            if n % 4 == 3:
                delete_index(library)
            commit_index(library)
            yield


def check_index_updates(library, done):
    assert {f"round{n}" for n in range(done)} <= library.tags.counts().keys()


def syncs(path):
    exchange.BATCH = 20
    with Library.open(path) as here, Library.open(path.with_name("other.db")) as there:
        for n in count():
            here.append_note(1, f"here{n}")
            yield
            for library in (here, there):
                library.sync(path.with_name("shared"))
            there.append_note(here.get(1).key, f"there{n}")
            yield


def check_syncs(library, done):
    with Library.open(library.path.with_name("other.db")) as there:
        for each in (library, there) * 2:
            assert each.sync(library.path.with_name("shared")).skipped == []
        notes = [sorted(paper.note for paper in each.search("", limit=None).papers) for each in (library, there)]
        assert (notes[0], len(notes[0])) == (notes[1], PAPERS)
    words = [word for word in library.get(1).note.split()[2:] if word != "---"]
    assert len(words) == len(set(words))
    assert set(words) >= {f"{('here', 'there')[step % 2]}{step // 2}" for step in range(done)}


WORK = [
    (syncs, check_syncs),
    (imports, check_imports),
    (note_edits, check_note_edits),
    (merges, check_merges),
    (migrations, check_migrations),
    (index_updates, check_index_updates),
]


def work_until_killed(work, path, pipe):
    pipe.send(0)
    for done, _ in enumerate(work(path), 1):
        pipe.send(done)
    time.sleep(60)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    with Library.open(folder / "library.db") as library:
        library.import_files([numbered_papers(folder / "first.jsonl", range(1, PAPERS + 1), note="Note {}")])
    return folder


@pytest.mark.parametrize("round", range(KILLS), ids=lambda round: f"{WORK[round % len(WORK)][0].__name__}-{round}")
def test_a_kill_loses_no_acknowledged_write(template, tmp_path, round):
    work, check = WORK[round % len(WORK)]
    path = shutil.copytree(template, tmp_path / "round") / "library.db"
    ours, theirs = context.Pipe()
    process = context.Process(target=work_until_killed, args=(work, path, theirs), daemon=True)
    process.start()
    theirs.close()
    done = ours.recv()
    if round % 4:  # the first step is mostly start-up, and has nothing acknowledged to lose
        done = ours.recv()
    time.sleep(random.Random(round).uniform(0, LATEST_KILL))
    assert process.is_alive()
    process.kill()
    process.join()
    with suppress(EOFError):
        while True:
            done = ours.recv()
    print(f"killed after {done} steps")

    with Library.open(path) as library:
        assert sql(path, "PRAGMA integrity_check") == [("ok",)]
        assert_search_agrees(library)
        check(library, done)
        library.set_status(range(1, PAPERS, 2), "queued")
        assert commit_index(library)
        assert_search_agrees(library)
    assert [found for found in examine(path) if found.level != "ok" and found.subject != "space"] == []
