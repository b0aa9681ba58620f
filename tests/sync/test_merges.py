"""A merge is a fact: it travels, takes late work, and can be taken back anywhere. Undo goes by field."""

import pytest
from machines import settle
from processes import sql

from shortlist import Library
from shortlist.sync import exchange


@pytest.fixture
def marked(pair):
    for number in (1, 2, 3):
        pair[0].library.add_tag(number, f"t{number}")
        pair[0].library.set_note(number, f"Note {number}.")
    settle(*pair)
    return pair


def split_all(machine):
    for merge in machine.library.duplicates.merged():
        machine.library.duplicates.split(merge.id)


@pytest.mark.parametrize(("keep", "drop", "tags"), [(2, 1, 2), (1, 2, 2), (3, 2, 3), (2, 3, 3), (3, 1, 3)])
def test_any_two_merges_make_one_paper_that_splits_into_what_each_had(marked, keep, drop, tags):
    a, b = marked
    a.library.duplicates.merge(1, 2)
    b.library.duplicates.merge(b[keep], b[drop])
    settle(a, b)
    paper = a.library.get("authorstudy2")
    assert (len(paper.tags), paper.note.count("Note"), paper) == (tags, tags, a.library.get("authorstudy1"))
    while b.library.duplicates.merged():
        b.library.duplicates.split(b.library.duplicates.merged()[0].id)
    settle(a, b)
    assert [(a[n].key, a[n].tags, a[n].note) for n in (1, 2, 3)] == [
        (f"authorstudy{n}", (f"t{n}",), f"Note {n}.") for n in (1, 2, 3)
    ]


def test_late_work_lands_on_the_merged_paper_and_leaves_with_its_own_member(marked):
    a, b = marked
    a.library.duplicates.merge(1, 2)
    a.library.set_note(1, "Note 2.\n\nNote 1.\n\nBoth.")
    a.library.remove_tag(1, "t2")
    b.library.append_note(b[2], "Late.")
    b.library.set_status(b[2], "dismissed")
    b.library.lists.add("Group", b[2], "Week 9")
    settle(a, b)
    assert (sorted(b[1].note.split("\n\n")), b[1].tags) == (["Both.", "Late.", "Note 1.", "Note 2."], ("t1",))
    assert (b[1].status, b.library.lists.remarks("Group")) == ("dismissed", {b[1].id: "Week 9"})
    split_all(b)
    settle(a, b)
    assert (a[2].note, a[2].tags, a.listed("Group"), "Both." in a[1].note) == ("Note 2.\n\nLate.", ("t2",), [2], True)


def test_an_id_a_draft_and_an_undo_that_name_a_merged_paper_reach_it(marked):
    a, b = marked
    a.library.add_tag(2, "oops")
    draft = a.library.drafts.open(2)
    draft.write("Note 2.\nTyping.")
    a.sync()
    b.sync()
    b.library.duplicates.merge(b[1], b[2])
    settle(a, b)
    a.library.undo()
    draft.save()
    a.library.rate(2, 4)
    assert (a[1].tags, a[1].rating, a[1].note) == (("t1", "t2"), 4, "Note 1.\n\n---\n\nNote 2.\nTyping.")


def test_a_merge_outlives_a_removal_that_had_not_seen_it(marked):
    a, b = marked
    a.library.remove(2)
    b.library.duplicates.merge(b[1], b[2])
    settle(a, b)
    assert a[1].tags == ("t1", "t2")


def test_a_pair_kept_apart_stays_so_through_a_merge(library, add):
    add(*({"title": f"The nesting of swifts in {place} towers"} for place in ("tall", "taller", "tallest")))
    library.duplicates.keep_apart(2, 3)
    assert len(library.duplicates.find()) == 2
    library.duplicates.merge(1, 2)
    assert library.duplicates.find() == []


def test_undo_leaves_what_another_machine_has_changed_since_and_says_so(pair):
    a, b = pair
    a.library.lists.add("Group", [1, 2])
    a.library.edit(1, year=1990, venue="Here")
    a.library.rate([1, 2], 2)
    a.library.lists.remove("Group", 2)
    settle(a, b)
    b.library.rate(b[1], 5)
    b.library.edit(b[1], year=1991)
    b.library.lists.delete("Group")
    settle(a, b)
    assert [a.library.undo() for _ in range(3)] == [
        "remove from the list Group (left the list entry that changed since)",
        "rate 2 papers (left the rating that changed since)",
        "edit a paper's details (left the year that changed since)",
    ]
    settle(a, b)
    assert (b[1].rating, b[2].rating, b[1].where) == (5, None, "1991")


def test_a_remark_on_a_deleted_list_is_recovered_onto_that_list(pair):
    a, b = pair
    a.library.lists.create("Group", "Mondays")
    a.library.lists.add("Group", 1, "Bring the plots")
    settle(a, b)
    a.library.lists.delete("Group")
    settle(a, b)
    orphans = {each.text: each for each in b.library.notes.orphans()}
    assert sorted(orphans) == ["Bring the plots", "Mondays"]
    b.library.notes.recover(orphans["Bring the plots"].id)
    settle(a, b)
    assert (a.library.lists.remarks("Group"), [each.text for each in a.library.notes.orphans()]) == (
        {1: "Bring the plots"},
        ["Mondays"],
    )


@pytest.mark.parametrize(("made", "renamed"), [("Old", "Group"), ("Group", "Old")])
def test_a_renamed_list_never_becomes_one_with_another_machines(pair, made, renamed):
    a, b = pair
    a.library.lists.add(made, 1)
    a.library.lists.rename(made, renamed)
    b.library.lists.add("Group", b[2])
    settle(a, b)
    assert sorted(a.listed(each.name) for each in a.library.lists.all()) == [[1], [2]]


def test_a_recovered_paper_has_all_that_it_had_and_is_not_doubled(marked):
    a, b = marked
    a.library.backup(a.home / "old.db")
    a.load([20], note="Since the backup.", tags="late")
    settle(a, b)
    Library.restore(a.path, a.home / "old.db")
    assert a.library.notes.recover(a.library.notes.orphans()[0].id).tags == ("late",)
    settle(a, b)
    assert (b[20].note, a.library.notes.orphans()) == ("Since the backup.", [])


def test_a_backup_from_before_any_sync_brings_no_removed_paper_back(machine):
    a, b = machine("a"), machine("b")
    a.load([1, 2], tags="x")
    a.library.backup(a.home / "old.db")
    settle(a, b)
    b.library.remove(b[2])
    settle(a, b)
    Library.restore(a.path, a.home / "old.db")
    settle(a, b)
    assert len(b.papers) == 1


def test_the_user_is_told_of_each_key_that_passes_to_another_paper(pair):
    a, b = pair
    a.library.duplicates.merge(1, 2)
    a.library.remove(3)
    settle(a, b)
    b.library.edit(b[4], key="authorstudy2")
    b.library.edit(b[1], key="authorstudy3")
    b.sync()
    assert sorted(a.library.syncing.notices(a.sync())) == [
        "The key authorstudy3 was a removed paper's, and now names another. Check drafts that cite it.",
        "The paper that had the key authorstudy2 now has authorstudy3. Check drafts that cite it.",
    ]


def test_an_import_gives_no_removed_papers_key_to_another(library, add):
    library.remove(add({"title": "Deep water", "authors": ["Ada Lovelace"]}))
    assert add({"title": "Deep snow", "authors": ["Ada Lovelace"]})[0].key == "lovelacedeepa"
    assert add({"title": "Deep water", "authors": ["Ada Lovelace"]})[0].key == "lovelacedeep"


def test_an_export_of_everything_moves_every_fact(marked, machine):
    a, c = marked[0], machine("c")
    a.library.set_status(2, "read")
    a.library.set_note(3, "Rewritten.")
    a.library.lists.add("Group", [4, 2], "Soon", presenter="Ada")
    a.library.duplicates.merge(1, 2)
    a.library.duplicates.keep_apart(3, 4)
    a.library.triage.set_interests("owls")
    a.library.export.write(file := a.home / "all.jsonl", a.library.export.scope(everything=True))
    assert [c.library.import_files(file).summary for _ in range(2)] == ["8 added", "0 added, 8 unchanged"]
    assert (c.queue(), c.listed("Group"), c.library.triage.interests()) == (a.queue(), [4, 1], "owls")
    assert (c.library.notes.versions(c[3])[0].text, len(sql(c.path, "SELECT * FROM distinct_pairs"))) == ("Note 3.", 1)
    history = "SELECT status, changed_at FROM status_history ORDER BY 2, 1"
    assert set(sql(c.path, history)) == set(sql(a.path, history))
    split_all(c)
    assert (c[2].status, c[2].note, c[1].note, c.listed("Group")) == ("read", "Note 2.", "Note 1.", [4, 2])


def test_a_split_takes_a_members_words_out_of_an_edit_that_it_had_not_seen(marked):
    a, b = marked
    a.library.duplicates.merge(1, 2)
    settle(a, b)
    split_all(a)
    b.library.append_note(b[1], "Late.")
    settle(a, b)
    assert (a[1].note, a[2].note) == ("Note 1.\n\nLate.", "Note 2.")


def test_a_paper_that_only_a_member_queued_keeps_the_place_that_it_is_moved_to(pair):
    a, b = pair
    a.library.duplicates.merge(5, 4)
    a.library.move_in_queue(5, 1)
    settle(a, b)
    assert b.queue() == [5, 1, 2, 3]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_new_list_is_not_taken_for_one_that_had_its_name(pair, is_deleted):
    a, b = pair
    a.library.lists.add("Seminar", 1)
    a.sync()
    a.library.lists.delete("Seminar") if is_deleted else a.library.lists.rename("Seminar", "Archive")
    a.sync()
    b.library.lists.create("Seminar", "Mine")
    settle(a, b)
    lists = {each.name: (each.description, each.size) for each in a.library.lists.all()}
    assert lists == {"Seminar": ("Mine", 0)} | ({} if is_deleted else {"Archive": ("", 1)})


def test_an_export_of_some_papers_holds_no_words_that_were_deleted(marked):
    library = marked[0].library
    library.duplicates.merge(1, 2)
    library.set_note(1, "")
    assert "Note 2" not in library.export.text(library.export.scope(papers=1), format="jsonl")


def test_what_a_deleted_list_held_moves_with_the_library_and_goes_back_to_its_place(pair, machine, tmp_path):
    library, other = pair[0].library, machine("c").library
    library.lists.create("Seminar", "Thursdays")
    library.lists.add("Seminar", [1, 2], "To present")
    library.lists.delete("Seminar")
    library.export.write(tmp_path / "all.jsonl", library.export.scope(everything=True))
    other.import_files(tmp_path / "all.jsonl")
    for orphan in other.notes.orphans():
        other.notes.recover(orphan.id)
    assert (other.papers.count(), other.lists.get("Seminar").description) == (9, "Thursdays")
    assert other.lists.remarks("Seminar") == {1: "To present", 2: "To present"}


def test_importing_zotero_again_settles_what_two_machines_read_at_different_times(machine, zotero):
    a, b = machine("a"), machine("b")
    item = zotero.item(title="Study1 of tides", abstractNote="We report result1.")
    collection = zotero.collection("Drafts", item)
    for each, words in ((a, "First"), (b, "Second")):
        zotero.set(item, title=f"{words} study1 of tides", extra=f"{words} thoughts")
        zotero.db.execute("UPDATE collections SET collectionName = ? WHERE collectionID = ?", [words, collection])
        zotero.touch(item)
        each.library.import_files(zotero.folder)
    settle(a, b)
    a.library.import_files(zotero.folder)
    assert (a[1].title, a[1].note, len(a.library.lists.all())) == ("Second study1 of tides", "Second thoughts", 1)


def test_a_note_that_two_machines_imported_from_zotero_and_added_to_is_there_once(machine, zotero):
    a, b = machine("a"), machine("b")
    zotero.note(zotero.item(title="Study1 of tides", abstractNote="We report result1."), "<p>From Zotero</p>")
    for each, note in ((a, "Before\n\nFrom Zotero"), (b, "From Zotero\n\nAfter")):
        each.library.import_files(zotero.folder)
        each.library.set_note(1, note)
    settle(a, b)
    assert [a[1].note.count(words) for words in ("Before", "From Zotero", "After")] == [1, 1, 1]


@pytest.mark.parametrize("late", [0, 1])
def test_a_deleted_line_stays_out_when_a_removed_papers_members_come_back_one_by_one(pair, monkeypatch, late):
    a, b = pair
    a.library.set_note(2, "Soon deleted.")
    a.library.duplicates.merge(1, 2)
    a.library.set_note(1, "Written instead.")
    settle(a, b)
    b.library.remove(b[1])
    a.library.rate(1, 5)
    monkeypatch.setattr(exchange, "BATCH", 1)  # a file for each member
    earlier = set(a.folder.iterdir())
    a.sync()
    file = sorted(set(a.folder.iterdir()) - earlier)[late]
    on_its_way = file.rename(a.home / file.name)
    b.sync()
    on_its_way.rename(file)
    b.sync()
    assert b[1].note == "Written instead."
    settle(a, b)
