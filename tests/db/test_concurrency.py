"""Several processes and threads on one library."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from processes import assert_search_agrees, context, next_format, numbered_papers, sql, started

from shortlist import Library
from shortlist.db.engine import schema
from shortlist.db.engine.connection import Busy
from shortlist.db.upkeep import backups
from shortlist.importers import pipeline


def annotate(path, name, rounds, together):
    """Like a run of shell commands, each of which opens the library anew."""
    together.wait()
    for n in range(rounds):
        with Library.open(path) as library:
            library.append_note(1, f"{name}{n}")
            library.add_tag([2], f"{name}{n}")
            assert library.search(f"tag:{name}{n}").total == 1


def import_slowly(path, file, together):
    pipeline.BATCH = 25
    together.wait()
    with Library.open(path) as library:
        return library.import_files([file]).added


def test_writers_during_a_long_import_lose_no_update(samples, tmp_path):
    file, together = numbered_papers(tmp_path / "many.jsonl", range(1500)), context.Barrier(4)
    importer = started(import_slowly, samples.path, file, together)
    writers = [started(annotate, samples.path, name, 8, together) for name in "abc"]
    for writer in writers:
        writer()
    assert importer() == 1500
    words = sorted(f"{name}{n}" for name in "abc" for n in range(8))
    assert (sorted(samples.get(1).note.split()), list(samples.get(2).tags)) == (words, words)
    order = sql(
        samples.path, "SELECT label FROM action_rows JOIN actions ON actions.id = action_id ORDER BY action_rows.id"
    )
    batches = [at for at, (label,) in enumerate(order) if label == "import many.jsonl"]
    assert batches[-1] - batches[0] >= len(batches), "nobody got a turn during the import"
    assert_search_agrees(samples)


def test_two_imports_of_one_file_into_a_new_library_add_each_paper_once(tmp_path):
    path, together = tmp_path / "new" / "library.db", context.Barrier(3)
    file = numbered_papers(tmp_path / "many.jsonl", range(400))
    importers = [started(import_slowly, path, file, together) for _ in range(3)]
    assert sum(importer() for importer in importers) == 400
    with Library.open(path) as library:
        assert library.papers.count() == 400
        assert_search_agrees(library)


def open_as_next_format(path, together):
    for attribute in next_format(lambda db: db.execute("CREATE TABLE later (id)")):
        setattr(*attribute)
    together.wait()
    Library.open(path).close()


def test_processes_that_migrate_at_once_leave_a_backup_of_the_old_format(samples):
    samples.close()
    together = context.Barrier(4)
    for opener in [started(open_as_next_format, samples.path, together) for _ in range(4)]:
        opener()
    assert [sql(backup, "PRAGMA user_version") for backup in backups.existing(samples.path)] == [[(schema.VERSION,)]]


def type_into(path, name, together):
    with Library.open(path) as library:
        draft = library.drafts.open(1)
        together.wait()
        for n in range(15):
            mine = f"{name}{n - 1}"
            draft.write(draft.text.replace(mine, f"{mine} {name}{n}") if n else f"{name}0")
            while not draft.is_saved:
                with suppress(Busy):
                    draft.take_in(*draft.save())
            together.wait()


def test_two_people_typing_in_one_note_both_keep_every_word_once(samples):
    together = context.Barrier(2)
    for typist in [started(type_into, samples.path, name, together) for name in "ab"]:
        typist()
    assert sorted(samples.get(1).note.split("\n\n---\n\n")) == [" ".join(f"{x}{n}" for n in range(15)) for x in "ab"]


def test_threads_share_one_library(samples):
    def work(paper):
        samples.set_status([paper], "queued")
        samples.append_note(38, f"from{paper}")
        return [found.id for found in samples.search(f"note:from{paper}").papers]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(1, 13))) == [[38]] * 12
    assert len(samples.get(38).note.split()) == 12
    assert sql(samples.path, "SELECT count(DISTINCT position) FROM states") == [(12,)]


def test_an_open_app_can_tell_that_another_has_changed_something(samples):
    with Library.open(samples.path) as other:
        seen = [samples.housekeeping.revision()]
        for change in (lambda: other.rate([1], 3), lambda: other.lists.create("Seminar"), other.undo, other.redo):
            change()
            seen.append(samples.housekeeping.revision())
    sql(samples.path, "UPDATE papers SET year = 1999 WHERE id = 1")
    assert len({*seen, samples.housekeeping.revision()}) == 6
