import shutil

import pytest
from processes import sql
from zotero_folder import FEED, GROUP

from shortlist import ShortlistError
from shortlist.importers import pipeline


@pytest.fixture
def tides(zotero):
    return zotero.item(
        title="Tides in Shallow Basins",
        authors=["van der Berg, Anna", "Coastal Survey Office"],
        publicationTitle="Journal of Estuaries",
        date="1969-00-00 1969",
        volume="4",
        issue="2",
        pages="10-19",
        citationKey="Berg:69",
    )


def test_an_item_comes_whole_while_zotero_runs_and_nothing_there_changes(library, zotero, tides):
    zotero.tag(tides, "To Cite")
    zotero.tag(tides, "Oceanography", automatic=True)
    zotero.collection("Methods", tides, parent=zotero.collection("Thesis"))
    zotero.note(tides, "<div><h1>Doubts</h1><p>The <b>second</b> basin</p></div>")
    attachment, path = zotero.file(tides, "tides.pdf")
    zotero.highlight(attachment, 3, "friction dominates", "check this")
    before = {file: file.read_bytes() for file in zotero.folder.rglob("*") if file.is_file()}

    report = library.import_files(zotero.folder)

    paper = library.get("Berg:69")
    assert (paper.authors, paper.year) == (("Anna van der Berg", "Coastal Survey Office"), 1969)
    assert (paper.details["volume"], paper.details["number"], paper.kind) == ("4", "2", "article")
    assert (paper.tags, paper.keywords, paper.pdf) == (("to-cite",), ("Oceanography",), str(path))
    assert paper.note == "# Doubts\n\nThe **second** basin"
    assert library.lists.holding(paper) == ["Thesis/Methods"]
    (mark,) = library.pdfs.highlights(paper)
    assert (mark.page, mark.text, mark.comment) == (3, "friction dominates", "check this")
    assert report.brought == {"note": 1, "file": 1, "highlight": 1, "tag": 1, "list": 1}
    assert before == {file: file.read_bytes() for file in zotero.folder.rglob("*") if file.is_file()}
    assert "author = {van der Berg, Anna and {Coastal Survey Office}}" in library.export.text("tides", format="bibtex")


def test_groups_come_but_the_trash_and_feeds_are_only_reported(library, zotero):
    zotero.item(title="Shared With The Lab", library=GROUP)
    zotero.item(title="From A Feed", library=FEED)
    zotero.insert("deletedItems", zotero.item(title="Thrown Away"))
    report = library.import_files(zotero.folder / "zotero.sqlite")
    assert [paper.title for paper in library.lists.papers("Lab")] == ["Shared With The Lab"]
    assert (report.added, [each.reason for each in report.skipped]) == (1, ["it is in a feed", "it is in the trash"])


def test_both_programs_can_be_used_side_by_side(library, zotero, tides):
    note = zotero.note(tides, "<p>First thought</p>")
    zotero.tag(tides, "old")
    library.import_files(zotero.folder)
    assert library.import_files(zotero.folder).summary == "0 added, 1 unchanged"

    library.edit(1, pages="10-21")
    library.remove_tag(1, "old")
    library.set_note(1, "Written here\n\nFirst thought")
    zotero.set(tides, title="Tides in Very Shallow Basins", pages="10-20")
    zotero.tag(tides, "new")
    zotero.db.execute("UPDATE itemNotes SET note = note || '<p>Written there</p>' WHERE itemID = ?", [note])
    zotero.item(title="A Later Find")

    assert library.import_files(zotero.folder).summary == "1 added, 1 merged"
    paper = library.get(1)
    assert (paper.title, paper.details["pages"], paper.tags) == ("Tides in Very Shallow Basins", "10-21", ("new",))
    assert paper.note == "Written here\n\nFirst thought\n\nWritten there"


def test_a_paper_removed_here_comes_back_only_on_request(library, zotero, tides):
    library.import_files(zotero.folder)
    library.remove(1)
    assert library.import_files(zotero.folder).added == 0
    assert library.import_files(zotero.folder, include_removed=True).added == 1


def test_triage_does_not_offer_the_users_own_papers(library, zotero, tides):
    library.import_files(zotero.folder)
    assert (library.get(1).status, library.suggest()) == ("new", [])
    library.states.set_own(1, False)
    assert [paper.id for paper in library.suggest()] == [1]


def test_a_note_on_no_item_is_kept(library, zotero):
    zotero.note(None, "<p>Plan for chapter two</p>")
    library.import_files(zotero.folder)
    assert [each.text for each in library.notes.orphans()] == ["Plan for chapter two"]


def test_another_database_is_refused_by_name(library, tmp_path):
    library.backup(tmp_path / "other.sqlite")
    with pytest.raises(ShortlistError, match="not Zotero's"):
        library.import_files(tmp_path / "other.sqlite")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<b>Fails </b>when depth<h or tide>2 m", "**Fails** when depth<h or tide>2 m"),
        (
            "<i>see <b>CO<sub>2</sub></b></i>\n<table> &lt; a<b>c",
            "*see **CO<sub>2</sub>***\n<table> &lt; a<b>c",
        ),
    ],
)
def test_an_annotation_is_plain_text_apart_from_its_emphasis(library, zotero, tides, written, shown):
    zotero.highlight(zotero.file(tides, "tides.pdf")[0], 3, written, written)
    library.import_files(zotero.folder)
    assert [(each.text, each.comment) for each in library.pdfs.highlights("Berg:69")] == [(shown, shown)]


def test_an_older_copy_takes_nothing_away_and_brings_nothing_back_but_adds_its_own(library, zotero, tides, tmp_path):
    erased = zotero.note(tides, "<p>Erased</p>")
    library.import_files(zotero.folder)
    stale = shutil.copytree(zotero.folder, tmp_path / "stale")
    zotero.erase(erased)
    zotero.note(tides, "<p>Newer</p>")
    zotero.tag(tides, "newer")
    library.import_files(zotero.folder)
    sql(
        stale / "zotero.sqlite",
        "INSERT INTO items (itemID, itemTypeID, libraryID, key) VALUES (99, ?, 1, 'OWN')",
        erased,
    )
    sql(stale / "zotero.sqlite", "INSERT INTO itemNotes VALUES (99, ?, 'Only there')", tides)
    library.import_files(stale)
    assert (library.get(1).note, library.get(1).tags) == ("Newer\n\n---\n\nOnly there", ("newer",))


def test_a_list_follows_its_collection_unless_it_was_renamed_here(library, zotero, tides):
    collection = zotero.collection("Drafts", tides)
    library.import_files(zotero.folder)
    library.lists.remark("Drafts", 1, "Chapter 2")
    for there, here in (("Thesis", "Thesis"), ("Book", "Mine")):
        zotero.db.execute("UPDATE collections SET collectionName = ? WHERE collectionID = ?", [there, collection])
        library.import_files(zotero.folder)
        assert (library.lists.holding(1), library.lists.remarks(here)) == ([here], {1: "Chapter 2"})
        library.lists.rename(here, "Mine")


def test_two_items_of_one_work_each_take_back_only_their_own(library, zotero):
    items = [zotero.item(title="Salt Marshes at Night", DOI="10.1000/salt") for _ in range(2)]
    notes = [zotero.note(item, "<p>Check the map</p>") for item in items]
    library.import_files(zotero.folder)
    for note, left in zip(notes, ("Check the map", ""), strict=True):
        zotero.erase(note)
        library.import_files(zotero.folder)
        assert (library.papers.count(), library.get(1).note) == (1, left)


def test_an_edited_preprint_leaves_the_published_citation(library, zotero):
    preprint = zotero.item("preprint", title="Salt Marshes", publisher="arXiv", number="arXiv:2001.00001", date="2020")
    zotero.item(title="Salt Marshes", publicationTitle="Estuaries", extra="arXiv: 2001.00001", date="2021")
    library.import_files(zotero.folder)
    zotero.set(preprint, title="Salt Marshes, a Draft", date="2019")
    library.import_files(zotero.folder)
    assert (library.get(1).title, library.get(1).where) == ("Salt Marshes", "Estuaries 2021")


def test_highlights_are_known_by_their_keys_and_not_by_their_words(library, zotero, tides):
    file, _ = zotero.file(tides, "tides.pdf")
    for text in ("x<1", "x>1", "x>1"):
        zotero.highlight(file, 2, text)
    library.import_files(zotero.folder)
    zotero.db.execute("UPDATE itemAnnotations SET comment = 'why?' WHERE text = 'x<1'")
    library.import_files(zotero.folder)
    assert sorted((each.text, each.comment) for each in library.pdfs.highlights(1)) == [
        ("x<1", "why?"),
        *[("x>1", "")] * 2,
    ]


def test_an_import_that_was_stopped_has_filled_its_lists_so_far(library, zotero, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH", 50)
    zotero.collection("All", *(zotero.item(title=f"Gauge {n}", DOI=f"10.1000/{n}") for n in range(150)))

    def interrupt(*_):
        if library.papers.count():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.import_files(zotero.folder, progress=interrupt)
    assert 0 < library.lists.get("All").size == library.papers.count() < 150
    library.import_files(zotero.folder)
    assert [paper.title for paper in library.lists.papers("All")] == [f"Gauge {n}" for n in range(150)]
