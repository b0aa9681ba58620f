"""Links, corrections, lists and searches, through imports, merges, renamings and syncs."""

import pytest
from machines import settle
from pdf_writer import study

from shortlist import Library, ShortlistError


def everything(machine):
    export = machine.library.export
    export.write(file := machine.home / "all.jsonl", export.scope(everything=True), overwrite=True)
    return file


def linked(machine, number):
    return [paper.title[:6] for paper in machine.library.notes.links(machine[number])]


def test_a_lists_json_lines_say_nothing_of_other_lists(pair):
    library = pair[0].library
    library.lists.add("Seminar", 1, "for all")
    library.lists.create("Reviewing", "confidential")
    library.lists.add("Reviewing", 1, "reject")
    text = library.export.text(library.export.scope(list_name="Seminar"), format="jsonl")
    assert [words for words in ("for all", "Reviewing", "confidential", "reject") if words in text] == ["for all"]


@pytest.mark.parametrize("order", [1, -1])
def test_links_follow_their_papers_when_two_machines_give_one_key(pair, order):
    a, b = pair
    for machine, named, linking in ((a, 1, 3), (b, 2, 4)):
        machine.library.edit(machine[named], key="smith")
        machine.library.set_note(machine[linking], "See [[smith|this]]")
    settle(*pair[::order])
    assert (linked(a, 3), linked(a, 4)) == (["Study1"], ["Study2"])


def test_links_follow_their_paper_when_its_former_key_is_given_to_another(pair):
    a, _ = pair
    a.library.set_note(3, f"See [[{(key := a[1].key)}]]")
    a.library.edit(1, key="renamed")
    a.library.edit(2, key=key)
    assert a[3].note == "See [[renamed]]"
    a.library.undo()
    assert (a[3].note, linked(a, 3)) == (f"See [[{key}]]", ["Study1"])


def test_imported_links_follow_a_paper_whose_key_is_taken(pair, machine):
    a, c = pair[0], machine("c")
    c.load([20, 21])
    for each, linking in ((a, 3), (c, 21)):
        each.library.edit(1, key="smith")
        each.library.set_note(each[linking], "See [[smith]]")
    c.library.import_files(everything(a))
    assert (linked(c, 3), linked(c, 21)) == (["Study1"], ["Study2"]) and c.library.notes.links(c[21]) == [c[20]]


def test_the_same_export_again_reverses_no_later_decision(pair, machine, write):
    a, c = pair[0], machine("c")
    a.library.lists.create("Group", "Thursdays")
    a.library.lists.add("Group", [1, 2], "first", date="2027-03-03")
    a.library.pdfs.attach(1, pdf := write("one.pdf", study()))
    a.library.pdfs.add_highlight(1, "drilled nine holes")
    a.library.saved_searches.set("best", "rating:5")
    a.library.online.follow("cs.LG")
    library = c.library
    library.import_files(file := everything(a))
    library.lists.pass_over("Group", c[1])
    library.lists.edit_entries("Group", c[2], remark="changed", date="")
    library.lists.describe("Group", "Fridays")
    library.pdfs.remove_highlight(c[1], library.pdfs.highlights(c[1])[0])
    library.pdfs.detach(c[1], pdf)
    library.saved_searches.delete("best")
    library.online.unfollow("cs.LG")
    for name in ("Group", "Seminar"):
        library.lists.rename("Group", name)
        assert library.import_files(file).merged == 0
        assert [(each.name, each.description) for each in library.lists.all()] == [(name, "Fridays")]
        assert [entry.line for entry in library.lists.entries(name).values()] == ["changed"]
        assert library.pdfs.files(c[1]) == library.pdfs.highlights(c[1]) == library.online.follows() == []
        assert library.saved_searches.all() == {}


@pytest.mark.parametrize("taking_back", [lambda library: library.lists.delete("Group"), Library.undo])
def test_a_list_that_is_gone_comes_again_with_its_file(pair, taking_back):
    a, b = pair
    a.library.lists.create("Group", "Thursdays")
    a.library.lists.add("Group", [2, 1], "first")
    b.library.import_files(file := everything(a))
    taking_back(b.library)
    b.library.import_files(file)
    assert (b.listed("Group"), b.library.lists.get("Group").description) == ([2, 1], "Thursdays")


def test_a_detached_file_does_not_come_back_with_the_same_bibtex(library, write):
    file = write("a.bib", f"@article{{lake, title={{Singing Ice}}, file={{{(pdf := write('a.pdf', study()))}}}}}")
    library.import_files(file)
    library.pdfs.detach("lake", pdf)
    library.import_files(file)
    assert library.pdfs.files("lake") == []


def test_the_kept_papers_corrections_hold_through_a_merge_and_an_older_export(pair):
    a, b = pair
    a.library.edit(1, key="keep", year=2001)
    a.library.edit(2, key="drop", year=2002, venue="Nature")
    older = everything(a)
    a.library.duplicates.merge(1, 2)
    a.library.import_files(older)
    settle(a, b)
    assert (b[1].key, b[1].year, b[1].venue) == ("keep", 2001, "Nature")


def test_a_recovered_paper_has_the_key_that_it_was_given(pair):
    a, _ = pair
    a.library.edit(1, key="mine")
    a.library.set_note(1, "Worth keeping")
    a.library.remove(1)
    a.load([1])
    assert a.library.notes.recover(a.library.notes.orphans()[0].id).key == "mine"


def test_a_deleted_lists_remarks_come_back_in_its_order(pair):
    a, _ = pair
    for number in (2, 3, 1):
        a.library.lists.add("Group", number, f"remark {number}")
    a.library.lists.delete("Group")
    for orphan in a.library.notes.orphans():
        a.library.notes.recover(orphan.id)
    assert a.listed("Group") == [2, 3, 1]


@pytest.mark.parametrize("presenter", ["Ada", "Emmy", "Grace", "Sofia"])  # ties between machines go by a hash
def test_a_presenter_outlives_a_deletion_of_the_list_that_had_not_seen_it(pair, presenter):
    a, b = pair
    a.library.lists.add("Group", 1, presenter="Someone")
    settle(a, b)
    a.library.lists.delete("Group")
    b.library.lists.edit_entries("Group", b[1], presenter=presenter)
    settle(a, b)
    assert [entry.presenter for entry in a.library.lists.entries("Group").values()] == [presenter]


def test_searches_follow_a_renamed_tag_list_and_venue(samples):
    samples.add_tag(1, "ml/snn")
    samples.lists.add("Old list", 1)
    samples.lists.set_query("Old list", "#ml -tag:mlp")
    samples.saved_searches.set("mine", 'ml tag:x,ml/snn list:"old list" venue:iclr')
    samples.tags.rename("ml", "AI")
    samples.lists.rename("Old list", "New, list")
    samples.venues.rename("ICLR", "Representations")
    assert samples.saved_searches.get("mine") == 'ml tag:x,ai/snn list:"New, list" venue:Representations'
    assert samples.lists.get("New, list").query == "tag:ai -tag:mlp"
    samples.undo()
    assert samples.search(samples.saved_searches.get("mine").removeprefix("ml")).total == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda library: library.backup("n" * 300),
        lambda library: library.pdfs.relink("n" * 300),
        lambda library: library.search(10**5000),
        lambda library: library.lists.add("Group", 1, date="9999-12-31 23:30"),
    ],
)
def test_an_impossible_argument_is_refused(samples, call):
    with pytest.raises(ShortlistError):
        call(samples)


def test_there_is_no_highlight_0(sh, library, write):
    library.import_files(write("lake.pdf", study()))
    sh("highlights", 1, "--remove", 0, status=1)
    assert "There is no highlight 0" in sh.err
