"""No note is lost: not to another edit, a removal, an undo or a restore."""

import shutil

import pytest
from machines import Machine, settle

from shortlist import Library


@pytest.fixture
def noted(pair):
    pair[0].library.set_note(1, "First.\nSecond.\nThird.")
    settle(*pair)
    return pair


def test_edits_of_different_lines_merge_in_silence(noted):
    a, b = noted
    a.library.set_note(1, "First, mended.\nSecond.\nThird.")
    b.library.set_note(b[1], "First.\nSecond.")
    settle(a, b)
    assert (a[1].note, a.library.syncing.collisions()) == ("First, mended.\nSecond.", [])


def test_edits_of_one_line_both_stay_and_are_pointed_to_until_the_note_is_edited(noted):
    a, b = noted
    a.library.set_note(1, "First.\nThe lemma is sound.\nThird.")
    b.library.set_note(b[1], "First.\nThe claim is weak.\nThird.")
    a.sync()
    assert (b.sync().collisions, a.sync().collisions) == ([b[1].id], [1])
    lines = a[1].note.split("\n")
    assert sorted(filter(None, lines)) == ["---", "First.", "The claim is weak.", "The lemma is sound.", "Third."]
    a.library.rate(1, 3)
    a.sync()
    assert (b.sync().collisions, b.library.syncing.collisions()) == ([], [b[1].id])
    b.library.append_note(b[1], "Both are right.")
    settle(a, b)
    assert a.library.syncing.collisions() == []


def test_two_machines_that_keep_crossing_double_no_line(noted):
    a, b = noted
    for round in range(12):
        for each in (a, b, a, b) if round % 3 else (a, b):
            each.sync()
        for each in (a, b):
            each.library.append_note(each[1], f"{each.home.name}{round}.")
    settle(a, b)
    assert sorted(a[1].note.split()[3:]) == sorted(f"{name}{round}." for name in "ab" for round in range(12))


def test_new_work_outlives_a_removal_but_a_dismissal_does_not(noted):
    a, b = noted
    a.library.remove([1, 2, 3])
    b.library.append_note(b[1], "Cite this.")
    b.library.set_status(b[2], "dismissed")
    b.library.add_tag(b[3], "x")
    settle(a, b)
    assert (a[1].id, a[1].note, a.all(2), a[3].tags) == (1, "First.\nSecond.\nThird.\n\nCite this.", [], ("x",))
    assert a.library.notes.orphans() == []
    a.library.undo()
    settle(a, b)
    assert (b[1].note, b[2].tags) == ("First.\nSecond.\nThird.\n\nCite this.", ())


def test_the_note_of_a_paper_that_was_removed_elsewhere_can_be_recovered(noted):
    a, b = noted
    a.library.remove(1)
    settle(a, b)
    b.library.notes.recover(b.library.notes.orphans()[0].id)
    b.library.rate(b[1], 2)
    settle(a, b)
    assert a[1].note == "First.\nSecond.\nThird."


def test_text_that_is_being_typed_is_merged_with_what_arrives(noted):
    a, b = noted
    draft = a.library.drafts.open(1)
    draft.write("Typing.\nFirst.\nSecond.\nThird.")
    b.library.append_note(b[1], "From b.")
    settle(a, b)
    draft.save()
    draft.close()
    settle(a, b)
    assert b[1].note == "Typing.\nFirst.\nSecond.\nThird.\n\nFrom b."


def test_undo_takes_back_only_this_machines_steps_and_travels(noted):
    a, b = noted
    a.library.append_note(1, "From a.")
    settle(a, b)
    b.library.append_note(b[1], "From b.")
    b.library.rate(b[2], 5)
    settle(a, b)
    for step, words in (
        (a.library.undo, "First. Second. Third. From b."),
        (a.library.undo, "From b."),
        (a.library.redo, "First. Second. Third. From b."),
        (a.library.redo, "First. Second. Third. From a. From b."),
    ):
        step()
        settle(a, b)
        assert (" ".join(b[1].note.split()), a[2].rating) == (words, 5)


def test_undoing_an_import_keeps_the_papers_that_another_machine_has_written_to(noted, machine):
    a, _ = noted
    c = machine("c")
    c.load(range(1, 10))
    c.sync()
    c.library.undo()
    settle(a, c)
    assert (len(c.papers), len(a.papers), a[1].note) == (4, 9, "First.\nSecond.\nThird.")


@pytest.mark.parametrize("how", ["restore", "a copy over the file"])
def test_an_old_backup_erases_nothing_and_catches_up(noted, how):
    a, b = noted
    a.library.rate(2, 1)  # not sent when the backup is made
    a.library.backup(a.home / "old.db")
    a.sync()
    a.library.rate(2, 5)
    a.library.append_note(1, "Later.")
    a.library.set_status(7, "queued")
    settle(a, b)
    state = b.state()
    a.library.close()
    Library.restore(a.path, a.home / "old.db") if how == "restore" else shutil.copy(a.home / "old.db", a.path)
    with Machine(a.home, a.folder) as restored:
        settle(restored, b)
    assert b.state() == state


def test_a_backup_from_before_any_sync_erases_nothing(machine):
    a, b = machine("a"), machine("b")
    a.load([1, 2], note="Old")
    a.library.backup(a.home / "old.db")
    a.library.set_note(1, "Rewritten")
    a.library.add_tag(1, "x")
    settle(a, b)
    Library.restore(a.path, a.home / "old.db")
    settle(a, b)
    assert (len(b.papers), b[1].tags, "Rewritten" in b[1].note, b[2].note) == (2, ("x",), True, "Old")


def test_a_copy_of_a_library_is_another_machine(noted, machine, tmp_path):
    a, b = noted
    (tmp_path / "c").mkdir()
    a.library.backup(tmp_path / "c" / "library.db")
    c = machine("c")
    for each in (a, c):
        each.library.append_note(1, f"From {each.home.name}.")
        each.load([20])
        each.library.add_tag(each[20], each.home.name)
    settle(a, c, b)
    assert (sorted(b[1].note.split("\n\n")[1:]), b[20].tags) == (["From a.", "From c."], ("a", "c"))
