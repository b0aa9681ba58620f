"""Two libraries of format 3 and their folder of format 1, which that release wrote for make_synced.py."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from machines import Machine, settle
from processes import assert_search_agrees
from zotero_folder import Zotero

FIXTURE = Path(__file__).parents[1] / "fixtures" / "sync-1.zip"


@pytest.fixture
def machine(tmp_path):
    """machine("desk") upgrades that library, and any other name makes a new one."""
    shutil.unpack_archive(FIXTURE, tmp_path)

    def opened(name):
        (tmp_path / name).mkdir()
        if (old := tmp_path / f"{name}.db").exists():
            old.rename(tmp_path / name / "library.db")
        return stack.enter_context(Machine(tmp_path / name, tmp_path / "shared"))

    with ExitStack() as stack:
        yield opened


def queue(machine):
    return [paper.key for paper in machine.library.queue()]


def assert_has_what_was_shared(library):
    get = library.get
    assert sorted(get("ant").note.split("\n\n---\n\n")) == ["From the desk.", "From the laptop."]
    assert (get("bee").key, get("bee").year, get("cat").rating) == ("honey", 1843, 4)
    assert (get("gnu").key, get("fox").tags) == ("fox", ("of-fox", "of-gnu"))
    assert get("fox").note == "On the fox.\n\n---\n\nOn the gnu.\n\nAfter the merge."
    assert [paper.key for paper in library.lists.papers("Seminar")] == ["dog", "honey", "fox"]
    assert library.lists.entries("Seminar")[get("dog").id].line == "Wed 3 March 2027 · Ada · To present"
    assert (library.lists.get("Seminar").description, library.lists.passed_over("Seminar")) == (
        "Thursdays",
        [get("cat")],
    )
    assert [each.text for each in library.papers.links("eel").highlights] == ["cross the sea"]
    assert [each.comment for each in library.papers.links("tides").highlights] == ["check this"]
    assert (get("eel").pdf.endswith("eel.pdf"), library.lists.holding("tides")) == (True, ["Thesis"])
    assert (library.saved_searches.all(), library.online.follows()) == ({"Best": "rating:5"}, ["cs.LG"])
    assert (library.triage.interests(), library.search("hen").total) == ("owls, moths", 0)
    assert {get("cat").id, get("dog").id} not in ({pair.first.id, pair.second.id} for pair in library.duplicates.find())


@pytest.mark.parametrize("name", ["desk", "new"])
def test_an_old_library_and_an_old_folder_each_open_whole(machine, name):
    one = machine(name)
    if name == "new":
        assert one.sync().skipped == []
    assert_has_what_was_shared(one.library)
    assert len(one.state()[0]) == 8
    assert queue(one) == ["eel", "cat", "ant", "dog"]
    assert_search_agrees(one.library)


@pytest.mark.parametrize("order", [("desk", "laptop", "new"), ("laptop", "new", "desk"), ("new", "laptop", "desk")])
def test_a_machine_that_upgrades_later_loses_nothing(machine, order):
    machines = []
    for name in order:
        machines.append(each := machine(name))
        each.sync()
        each.library.append_note("ibis", f"Upgraded {name}.")
        each.sync()
    settle(*machines)
    assert_has_what_was_shared(library := machines[0].library)
    written = ["On the ibis.", "Sent from the desk.", "Not sent from the laptop.", *(f"Upgraded {n}." for n in order)]
    assert sorted(library.get("ibis").note.replace("---\n\n", "").split("\n\n")) == sorted(written)
    assert (library.get("dog").tags, queue(machines[0])) == (("unsent",), ["eel", "dog", "cat", "ant"])


@pytest.mark.parametrize("name", ["desk", "new"])
def test_an_old_merge_can_be_split_on_any_machine(machine, name):
    one, other = machine(name), machine("laptop")
    settle(one, other)
    (merge,) = one.library.duplicates.merged()
    one.library.duplicates.split(merge.id)
    settle(one, other)
    fox, gnu = other.library.get("fox"), other.library.get("gnu")
    assert (fox.note, fox.tags, other.library.lists.holding(fox)) == (
        "On the fox.\n\nAfter the merge.",
        ("of-fox",),
        [],
    )
    assert (gnu.note, gnu.tags, other.library.lists.holding(gnu)) == ("On the gnu.", ("of-gnu",), ["Seminar"])


def test_the_old_undo_history_goes_all_the_way_back_and_forth(machine):
    desk = machine("desk")
    library, state = desk.library, desk.state()
    assert [library.undo() for _ in range(6)][2:] == [
        "reorder the queue",
        "remove 1 paper",
        "add to 1 note",
        "merge two papers",
    ]
    assert (library.get("ibis").note, library.get("cat").rating, queue(desk)) == (
        "On the ibis.",
        None,
        ["cat", "ant", "dog", "eel"],
    )
    assert [(library.get(k).note, library.get(k).tags) for k in ("fox", "gnu", "hen")] == [
        (f"On the {key}.", (f"of-{key}",)) for key in ("fox", "gnu", "hen")
    ]
    steps = list(iter(library.undo, None))
    assert ([(paper.key, paper.note) for paper in desk.papers], library.lists.all()) == (
        [("ant", "From the laptop.")],
        [],
    )
    assert "kept 1 paper" in steps[-1]
    assert len(list(iter(library.redo, None))) == len(steps) + 6
    assert (queue(desk), desk.state()[2:], library.get("gnu").note) == (state[1], state[2:], state[0]["fox"][0]["note"])


def test_zotero_goes_on_from_what_it_said_to_the_old_library(machine, tmp_path):
    library, zotero = machine("desk").library, Zotero(tmp_path / "Zotero")
    item = zotero.item(title="Tides in Shallow Basins", citationKey="tides")
    zotero.collection("Thesis", item)
    zotero.note(item, "<p>Rewritten in Zotero.</p>")
    zotero.highlight(zotero.file(item, "tides.pdf")[0], 3, "friction dominates", "checked")
    library.import_files(zotero.folder)
    zotero.db.close()
    paper, has = library.get("tides"), library.papers.links("tides")
    assert (paper.note, paper.tags, has.lists, len(has.files)) == ("Rewritten in Zotero.", (), ("Thesis",), 1)
    assert [each.comment for each in has.highlights] == ["checked"]


def test_a_copy_of_zotero_that_may_be_older_than_the_old_library_takes_nothing_away(machine, tmp_path):
    library, zotero = machine("desk").library, Zotero(tmp_path / "Zotero")
    zotero.item(title="Tides in Shallow Basins", citationKey="tides")
    before = library.get("tides"), library.papers.links("tides")
    library.import_files(zotero.folder)
    zotero.db.close()
    assert before[0].note
    assert (library.get("tides"), library.papers.links("tides")) == before


def test_a_collection_that_was_renamed_before_the_first_import_keeps_its_list(machine, tmp_path):
    library, zotero = machine("desk").library, Zotero(tmp_path / "Zotero")
    zotero.collection("Book", item := zotero.item(title="Tides in Shallow Basins", citationKey="tides"))
    zotero.note(item, "<p>Rewritten in Zotero.</p>")
    library.lists.remark("Thesis", "tides", "Chapter 2")
    library.import_files(zotero.folder)
    zotero.db.close()
    assert (library.lists.holding("tides"), [*library.lists.remarks("Book").values()]) == (["Book"], ["Chapter 2"])
