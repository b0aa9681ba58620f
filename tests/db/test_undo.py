"""Undo and redo, where the state machine in test_model.py does not go."""

import pytest
from processes import assert_search_agrees, numbered_papers, sql, store_of

from shortlist import Library, ShortlistError
from shortlist.db.engine import journal
from shortlist.db.records import library_record
from shortlist.importers import pipeline


def dump(library):
    """All that undo covers: each paper's record and members, the lists, and the library's own record."""
    with store_of(library) as store:
        groups = store.records.groups(library.papers.all_ids())
        papers = {paper: (group.shown(), dict(group.records)) for paper, group in groups.items()}
        return papers, store.list_records.all(), library_record.load(store), library.imports.all()


@pytest.fixture
def annotated(library, tmp_path):
    library.import_files([numbered_papers(tmp_path / "a.jsonl", range(1, 5), note="Note {}", venue="ICML", odd="x")])
    library.set_status([2, 1], "queued")
    library.add_tag([1, 2], "ml/snn")
    library.lists.add("Seminar", [1, 2], "week one")
    library.duplicates.keep_apart(1, 3)
    return library


CHANGES = {
    "remove": lambda library: library.remove([1, 2]),
    "remove an import": lambda library: library.imports.remove(1),
    "merge": lambda library: library.duplicates.merge(3, 1),
    "edit": lambda library: library.edit(1, key="Renamed", year=1999, authors="A. Author; B. Author"),
    "rename a venue": lambda library: library.venues.rename("ICML", "ML"),
    "rename a tag": lambda library: library.tags.rename("ml", "learning"),
    "recase a list": lambda library: library.lists.rename("Seminar", "SEMINAR"),
    "delete a list": lambda library: library.lists.delete("Seminar"),
    "save a search": lambda library: library.saved_searches.set("Mine", "has:note"),
    "import": lambda library: library.import_files(
        [numbered_papers(library.path.with_name("b.jsonl"), range(3, 8), note="More {}", doi="10.1000/{}")]
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_undo_and_redo_put_every_row_back(annotated, change):
    before = dump(annotated)
    CHANGES[change](annotated)
    after = dump(annotated)
    assert after != before
    for _ in range(2):
        label = annotated.undo()
        orphans = [note.text for note in annotated.notes.orphans()]
        assert sorted(orphans) == ([f"More {n}" for n in range(3, 8)] if change == "import" else [])
        assert dump(annotated) == before
        assert (annotated.redo(), dump(annotated)) == (label, after)
    assert_search_agrees(annotated)


def test_a_step_can_be_undone_after_a_restart(annotated):
    annotated.remove([1])
    annotated.close()
    with Library.open(annotated.path) as library:
        assert (library.undo(), library.get(1).note) == ("remove 1 paper", "Note 1")


def test_a_command_that_fails_or_changes_nothing_is_no_step_and_keeps_redo(annotated):
    annotated.rate([1], 5)
    annotated.undo()
    before = dump(annotated)
    annotated.set_status([1], "queued")
    annotated.lists.describe("Seminar", "")
    with pytest.raises(ShortlistError, match="no paper 99"):
        annotated.set_status([3, 99], "read")
    assert (dump(annotated), annotated.redo()) == (before, "rate 1 paper")


def test_a_note_written_during_an_import_is_undone_before_it(library, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH", 30)

    def meanwhile(*progress):
        if library.papers.count():
            library.set_note(1, "Typed meanwhile")

    library.import_files([numbered_papers(tmp_path / "a.jsonl", range(150))], progress=meanwhile)
    assert [library.undo(), library.papers.count(), library.undo(), library.papers.count()] == [
        *("edit a note", 150, "import a.jsonl", 0)
    ]
    assert (library.redo(), library.redo(), library.get(1).note) == ("import a.jsonl", "edit a note", "Typed meanwhile")


def test_undo_leaves_what_another_tool_changed_in_the_same_row(annotated):
    annotated.edit(1, year=1999)
    sql(annotated.path, "UPDATE papers SET title = 'By hand' WHERE id = 1")
    annotated.undo()
    assert (annotated.get(1).year, annotated.get(1).title) == (None, "By hand")


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO tags VALUES (2, 'ml/snn')",
        "DELETE FROM papers WHERE id = 2",
        "UPDATE papers SET key = 'first' WHERE id = 4",
    ],
)
def test_another_tools_write_does_not_block_undo(annotated, statement):
    annotated.edit(1, key="first")
    annotated.remove_tag([1, 2], "ml/snn")
    annotated.remove([1])
    sql(annotated.path, statement)
    assert [annotated.undo().partition(" (")[0] for _ in range(2)] == ["remove 1 paper", "untag 2 papers"]
    assert (annotated.get(1).note, annotated.get(1).tags) == ("Note 1", ("ml/snn",))
    assert sql(annotated.path, "PRAGMA foreign_key_check") == []


def test_only_the_oldest_steps_are_forgotten(samples, monkeypatch):
    monkeypatch.setattr(journal, "ACTIONS_KEPT", 3)
    for rating in (1, 2, 3, 4, 5):
        samples.rate([1], rating)
    assert (len(list(iter(samples.undo, None))), samples.get(1).rating) == (3, 2)
