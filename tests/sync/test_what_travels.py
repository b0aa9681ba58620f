"""All that the user did reaches the other machine, and nothing else does."""

import pytest
from machines import settle
from processes import UNTITLED, assert_search_agrees, set_status_at, sql, store_of


def test_an_empty_library_gets_every_kind_of_thing(machine):
    a, b = machine("a"), machine("b")
    a.load(range(1, 10), venue="J Mach Learn Res", session="an unknown field")
    library = a.library
    library.set_status([3, 1, 2], "queued")
    library.set_status(1, "read")
    library.rate(1, 4)
    library.tags.change(1, add=["ml/snn", "été"])
    library.set_note(1, "# Why √d?\n\n  注意 \x1b[31m")
    library.edit(1, year=1999, key="mine", authors="Curie, Marie; {The Team}", pages="1--9", venue=None)
    library.lists.create("Seminar", "Thursdays")
    library.lists.add("Seminar", [4, 2], "3 March")
    library.lists.pass_over("Seminar", 5)
    library.duplicates.keep_apart(6, 7)
    library.saved_searches.set("Best", "rating:5")
    library.online.follow("cs.LG")
    library.venues.rename("JMLR", "Journal")
    library.triage.set_interests("spiking networks, proteins")
    settle(a, b)
    assert sorted(paper.title[:6] for paper in b.papers) == [f"Study{n}" for n in range(1, 8)]
    assert b[1].as_json() | {"id": 1} == a[1].as_json()
    assert (b.queue(), b.listed("Seminar"), b.library.get("authorstudy1").key) == ([3, 2], [4, 2], "mine")
    with store_of(b) as store:
        assert store.imports.distinct_pairs() == {tuple(sorted((b[6].id, b[7].id)))}
    assert "an unknown field" in sql(b.path, "SELECT record FROM originals WHERE paper_id = ?", b[1].id)[0][0]
    assert b.library.triage.interests() == "spiking networks, proteins"
    assert b.load(range(1, 8), venue="J Mach Learn Res").added == 0
    assert b[1].year == 1999
    assert_search_agrees(b.library)


def test_the_samples_arrive_unchanged(machine):
    a, b = machine("a"), machine("b")
    a.library.import_files(UNTITLED)
    assert a.sync().sent == 0
    assert a.sync(everything=True).sent == 38
    report = b.sync()
    assert (report.added, report.skipped, report.went) == (38, [], "")
    assert [paper.as_json() for paper in b.papers] == [paper.as_json() for paper in a.papers]


def test_second_thoughts_travel(pair):
    a, b = pair
    a.library.lists.add("Seminar", [1, 2], "Soon")
    a.library.add_tag(1, "x")
    a.library.saved_searches.set("Best", "rating:5")
    a.library.online.follow("cs.LG")
    a.library.edit(1, year=2001)
    a.library.set_note(1, "Wrong")
    settle(a, b)
    b.library.edit(b[1], year=2002)
    b.library.remove_tag(b[1], "x")
    b.library.set_note(b[1], "")
    b.library.set_status(b[1], "new")
    b.library.lists.rename("Seminar", "Group")
    b.library.lists.remove("Group", b[2])
    b.library.lists.remark("Group", b[1], "")
    b.library.saved_searches.delete("Best")
    b.library.online.unfollow("cs.LG")
    b.library.remove(b[3])
    b.sync()
    assert a.sync().came == "2 papers changed, 1 removed"
    assert (a[1].year, a[1].tags, a[1].note, a.queue(), a.all(3)) == (2002, (), "", [2, 4], [])
    assert (a.library.lists.remarks("Group"), a.library.saved_searches.all()) == ({1: ""}, {})
    assert a.library.notes.versions(1)[0].text == "Wrong"
    a.library.lists.delete("Group")
    settle(a, b)
    assert b.library.lists.all() == b.library.online.follows() == []


def test_writes_made_with_sqlite3_travel(pair):
    a, b = pair
    for statement in (
        "UPDATE states SET status = 'read', rating = 2 WHERE paper_id = 1",
        "INSERT OR REPLACE INTO notes (paper_id, text) VALUES (7, 'By hand')",
        "UPDATE papers SET year = 1990 WHERE id = 2",
        "UPDATE states SET position = -1 WHERE paper_id = 4",
        "DELETE FROM papers WHERE id = 3",
        "INSERT INTO papers (key, title, abstract) VALUES ('typed', 'Typed in', 'We report result77.')",
        "INSERT INTO saved_searches VALUES ('raw', 'year:1990')",
    ):
        sql(a.path, statement)
    settle(a, b)
    assert (b[1].status, b[1].rating, b[7].note, b[2].year, b[77].key) == ("read", 2, "By hand", 1990, "typed")
    assert (b.queue(), b.library.saved_searches.all()) == ([4, 2], {"raw": "year:1990"})


def test_an_untouched_paper_that_was_picked_out_goes_everywhere_but_a_whole_import_does_not(machine):
    a, b = machine("a"), machine("b")
    for each in (a, b):
        each.load(range(1, 6))
        each.sync()
    a.library.remove([1, 2])
    b.library.rate(2, 5)
    settle(a, b)
    assert (b.all(1), a[2].rating) == ([], 5)
    a.library.imports.remove(1)
    settle(a, b)
    assert len(b.papers) == 4


def test_a_merge_travels_and_can_be_taken_apart_there(pair):
    a, b = pair
    a.library.set_note(2, "On the second")
    settle(a, b)
    a.library.duplicates.merge(1, 2)
    settle(a, b)
    assert (b.all(2), b[1].note, b.library.get("authorstudy2").id) == ([], "On the second", b[1].id)
    b.library.duplicates.split(b.library.duplicates.merged()[0].id)
    settle(a, b)
    assert (a[1].note, a[2].note, a[2].key) == ("", "On the second", "authorstudy2")


def test_a_renamed_venue_is_renamed_in_untouched_papers_too(machine):
    a, b = machine("a"), machine("b")
    for each in (a, b):
        each.load(range(1, 4), venue="ICML")
    a.library.venues.rename("ICML", "Vienna")
    settle(a, b)
    assert b.library.venues.counts() == {"Vienna": 3}


def test_zotero_is_followed_from_either_machine(machine, zotero):
    a, b = machine("a"), machine("b")
    zotero.item("journalArticle", title="On the Origin of Samples", abstractNote="We report result1.")
    a.library.import_files(zotero.folder)
    settle(a, b)
    assert b[1].own
    b.library.edit(b[1], title="Another Title Altogether")
    assert b.library.import_files(zotero.folder).added == 0


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_two_moves_and_two_additions_all_count(pair, order):
    a, b = pair
    a.library.lists.add("Seminar", [1, 2, 3, 4])
    settle(a, b)
    a.library.lists.move_to("Seminar", 3, 1)
    b.library.lists.move_to("Seminar", b[1], 4)
    a.library.lists.rename("Seminar", "Group")
    b.library.lists.remark("Seminar", b[2], "From b")
    a.library.lists.remark("Group", 2, "From a")
    a.library.set_status(5, "queued")
    b.library.move_in_queue(b[4], 2)
    settle(*({"a": a, "b": b}[name] for name in order))
    assert (b.listed("Group"), sorted(b.queue()), b.queue().index(4) < b.queue().index(2)) == (
        [3, 2, 4, 1],
        [1, 2, 3, 4, 5],
        True,
    )
    assert a.library.lists.remarks("Group")[2] in ("From a / From b", "From b / From a")


def test_lists_of_one_name_are_one_unless_one_was_renamed_to_it(pair):
    a, b = pair
    a.library.lists.add("Seminar", 1)
    b.library.lists.add("seminar", b[2])
    a.library.lists.add("Old", 3)
    settle(a, b)
    assert sorted(a.listed("Seminar")) == [1, 2]
    a.library.lists.rename("Old", "Thesis")
    b.library.lists.add("Thesis", b[4])
    settle(a, b)
    assert sorted([a.listed("Thesis"), a.listed("Thesis (2)")]) == [[3], [4]]


def test_a_list_that_gained_a_paper_outlives_its_deletion(pair):
    a, b = pair
    a.library.lists.add("Seminar", 1)
    settle(a, b)
    a.library.lists.delete("Seminar")
    b.library.lists.add("Seminar", b[2])
    settle(a, b)
    assert a.listed("Seminar") == [2]


def test_of_two_decisions_the_later_holds_and_a_wrong_clock_cannot_keep_it(pair):
    a, b = pair
    set_status_at(a.library, [1], "dismissed", at="2090-01-01T00:00:00.000Z")
    b.library.set_status(b[1], "read")
    settle(a, b)
    assert b[1].status == "dismissed"
    assert {status for (status,) in sql(a.path, "SELECT status FROM status_history WHERE paper_id = 1")} >= {"read"}
    b.library.set_status(b[1], "reading")
    settle(a, b)
    assert a[1].status == "reading"


def test_a_second_correction_travels_by_json_lines_too(pair):
    a, b = pair

    def carry(source, target):
        source.library.export.write(
            source.home / "all.jsonl", source.library.export.scope(everything=True), overwrite=True
        )
        target.library.import_files(source.home / "all.jsonl")

    for year, key in ((2001, "first"), (2002, "second")):
        a.library.edit(1, year=year, key=key)
        carry(a, b)
        assert (b[1].year, b[1].key) == (year, key)
    b.library.edit(b[1], year=None)
    carry(a, b)
    carry(b, a)
    assert a[1].year is b[1].year is None
