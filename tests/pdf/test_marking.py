"""Highlights that are made here, annotated copies, gathering files, and comparing notes."""

from pathlib import Path

import pytest
from pdf_writer import METHOD, article, study

from shortlist import Library, ShortlistError

SILK = "A hydrophone went down each hole on a silk thread."
OVERLEAF = "one long winter. That sentence began on the page before"


@pytest.fixture
def lake(library, write):
    library.import_files(write("lake.pdf", study()))
    return library.get(1)


def marks(library, paper=1):
    return [(each.page, each.text, each.comment, each.colour) for each in library.pdfs.highlights(paper)]


def test_a_highlight_is_made_changed_searched_exported_and_undone(sh, library, lake):
    before = Path(lake.pdf).read_bytes()
    assert sh("highlights", 1, "--add", SILK.lower(), "--comment", "why silk?").startswith(f"p. 213  “{SILK}”")
    sh("highlights", 1, "--change", 1, "--colour", "green")
    assert marks(library) == [(2, SILK, "why silk?", "#5fb236")]
    assert library.search("highlight:silk").total == 1
    assert f"> {SILK} (p. 213)\n\nwhy silk?" in library.export.text("ripples")
    library.undo()
    assert marks(library) == [(2, SILK, "why silk?", "#ffd400")]
    library.undo()
    assert (marks(library), Path(lake.pdf).read_bytes()) == ([], before)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": "words of another paper entirely"}, "not in the PDF"),
        ({"text": SILK, "page": 9}, "no page 9"),
        ({"text": SILK, "colour": "tartan"}, "not a colour"),
    ],
)
def test_a_highlight_that_cannot_be_made_says_why(library, lake, arguments, cause):
    with pytest.raises(ShortlistError, match=cause):
        library.pdfs.add_highlight(lake, **arguments)


def test_highlights_follow_their_words_into_a_new_version_or_say_that_they_are_lost(sh, library, lake, write):
    for text in ("twice as loud near the northern shore", "Nobody slept.", SILK):
        library.pdfs.add_highlight(lake, text)
    write("lake.pdf", study(method=METHOD.replace("Nobody slept.", "").replace("a silk", "one silk"), extra_pages=2))
    assert [each.printed_page for each in library.pdfs.highlights(lake) if "loud" in each.text] == ["216"]
    assert [each.text for each in library.pdfs.lost_highlights(lake)] == ["Nobody slept."]
    assert "Nobody slept." in sh("highlights", 1) and "Not in this version" in sh.err


def test_an_annotated_copy_gives_the_highlights_to_another_library_and_doubles_none_here(library, lake, tmp_path):
    library.pdfs.add_highlight(lake, SILK, comment="Naïve?\nYes", colour="blue")
    library.pdfs.add_highlight(lake, OVERLEAF)
    copy = tmp_path / "copy.pdf"
    assert library.pdfs.write_annotated(lake, copy) == []
    with Library.open(tmp_path / "other.db", model="off") as other:
        other.import_files(copy)
        assert sorted(marks(other)) == sorted(marks(library))
    ours = marks(library)
    copy.replace(lake.pdf)
    assert marks(library) == ours


def test_the_papers_own_file_is_never_written(library, lake, tmp_path):
    (link := tmp_path / "link.pdf").symlink_to(lake.pdf)
    for path in (lake.pdf, link):
        with pytest.raises(ShortlistError, match="never written"):
            library.pdfs.write_annotated(lake, path, overwrite=True)


def test_highlights_and_the_place_outlast_sync_a_merge_a_split_and_json_lines(machine, write, tmp_path):
    here, there = machine("here"), machine("there")
    here.library.import_files(write("lake.pdf", study()))
    document = here.library.reader.document(1)
    here.library.pdfs.add_highlight(1, SILK, comment="from here")
    here.library.reader.set_place(1, document, place := document.find("3 Results").start, 70)
    here.sync()
    there.sync()
    there.load([1])
    there.library.duplicates.merge(2, 1)
    there.library.pdfs.change_highlight(2, there.library.pdfs.highlights(2)[0], comment="from there")
    assert there.library.reader.place(2, document) == place
    there.library.duplicates.split(there.library.duplicates.merged(2)[0].id)
    there.sync()
    here.sync()
    expected = [(2, SILK, "from there", "#ffd400")]
    assert marks(here.library) == expected
    here.library.export.write(tmp_path / "all.jsonl", here.library.export.scope(everything=True))
    third = machine("third").library
    third.import_files(tmp_path / "all.jsonl")
    (paper,) = third.search("ripples").papers
    assert (marks(third, paper), third.reader.progress()) == (expected, {paper.id: 70})


def test_gathering_copies_under_readable_names_removes_nothing_and_is_backed_up(sh, library, zotero, tmp_path):
    item = zotero.item(title="Ice: a/b?", authors=["Noether, Emmy"], date="1999")
    attachment, original = zotero.file(item, "x.pdf", article("Singing Ice and Other Things"))
    zotero.highlight(attachment, 1, "We describe the apparatus", "mine")
    zotero.file(item, "y.pdf", study())
    _, gone = zotero.file(zotero.item(title="Lost"), "z.pdf")
    gone.unlink()
    library.import_files(zotero.folder)
    assert "Copied 2 files" in sh("gather", status=1) and "z.pdf: it is missing" in sh.err
    files = list(map(Path, library.pdfs.files(1)))
    assert [each.name for each in files] == ["Noether 1999 - Ice a b.pdf", "Noether 1999 - Ice a b (2).pdf"]
    assert files[0].read_bytes() == original.read_bytes()
    library.import_files(zotero.folder)
    assert (library.pdfs.highlights(1)[0].file, library.pdfs.gather(1).copied) == (str(files[0]), 0)
    library.backup(tmp_path / "backup.db")
    files[0].unlink()
    Library.restore(library.path, tmp_path / "backup.db")
    assert files[0].read_bytes() == original.read_bytes()


def test_lines_of_notes_become_a_table(sh, library, add, tmp_path):
    notes = [
        "dataset:: ImageNet\n- **Score**:: =1|2\ndataset:: CIFAR",
        "Dataset:: MNIST\n```\ncode:: no\n```\nstd::vector",
        "",
    ]
    papers = add(*({"title": f"Paper {n}", "note": note, "year": 2020} for n, note in enumerate(notes)))
    library.lists.add("Survey", papers)
    assert sh("compare", "--list", "Survey").splitlines() == [
        "| Paper | Year | dataset | Score |",
        "| --- | --- | --- | --- |",
        r"| Paper 0 | 2020 | ImageNet; CIFAR | \=1\|2 |",
        "| Paper 1 | 2020 | MNIST |  |",
        "| Paper 2 | 2020 |  |  |",
    ]
    sh("compare", "--list", "Survey", "-o", tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text("utf-8-sig").splitlines()[1].endswith(",2020,ImageNet; CIFAR,'=1|2")
    sh("compare", "id:3", status=1)
    assert "dataset:: ImageNet" in sh.err


@pytest.fixture
def marked(library, lake, tmp_path):
    """A paper whose file came with two highlights."""
    library.pdfs.add_highlight(lake, SILK, comment="first")
    library.pdfs.add_highlight(lake, "Nobody slept.")
    library.pdfs.write_annotated(lake, tmp_path / "marked.pdf")
    with Library.open(tmp_path / "marked.db", model="off") as other:
        other.import_files(tmp_path / "marked.pdf")
        yield other


def test_a_files_highlights_stay_as_changed_here_when_it_is_gathered_synced_or_copied(marked, tmp_path):
    silk, slept = marked.pdfs.highlights(1)
    marked.pdfs.remove_highlight(1, slept)
    marked.pdfs.change_highlight(1, silk, comment="second", colour="blue")
    expected = [(2, SILK, "second", "#2ea8e5")]
    marked.pdfs.gather()
    assert marks(marked) == expected
    marked.pdfs.write_annotated(1, tmp_path / "copy.pdf")
    marked.syncing.run(tmp_path / "shared", pdfs=True)
    Path(marked.get(1).pdf).rename(tmp_path / "away.pdf")
    with Library.open(tmp_path / "b" / "b.db", model="off") as synced:
        synced.syncing.run(tmp_path / "shared", pdfs=True)
        assert (marks(synced), synced.pdfs.missing()) == (expected, [])
    with Library.open(tmp_path / "c.db", model="off") as colleague:
        colleague.import_files(tmp_path / "copy.pdf")
        assert marks(colleague) == expected


@pytest.mark.parametrize("is_back_first", [True, False])
def test_a_copy_that_comes_back_from_a_tablet_does_not_take_a_change_back(library, lake, tmp_path, is_back_first):
    silk = library.pdfs.add_highlight(lake, SILK, comment="first")
    slept = library.pdfs.add_highlight(lake, "Nobody slept.")
    library.pdfs.write_annotated(lake, copy := tmp_path / "copy.pdf")
    if is_back_first:
        copy.replace(lake.pdf)
        assert len(marks(library)) == 2
    library.pdfs.change_highlight(lake, silk, comment="second")
    library.pdfs.remove_highlight(lake, slept)
    if not is_back_first:
        copy.replace(lake.pdf)
    assert marks(library) == [(2, SILK, "second", "#ffd400")]
    library.undo()
    library.undo()
    assert [comment for _, _, comment, _ in marks(library)] == ["first", ""]


def test_a_longer_highlight_of_the_same_colour_takes_the_place_and_the_comment_of_a_shorter(library, lake):
    library.pdfs.add_highlight(lake, "silk thread", comment="why silk?")
    library.pdfs.add_highlight(lake, "hydrophone", colour="blue")
    library.pdfs.add_highlight(lake, SILK)
    assert [each[1:3] for each in marks(library)] == [(SILK, "why silk?"), ("hydrophone", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "missing"), (study()[:300], "damaged"), (article("Weighing Clouds from a Kite"), "another document")],
    ids=["missing", "damaged", "another"],
)
def test_no_copy_and_no_page_is_made_of_what_is_not_the_paper(sh, library, lake, tmp_path, content, cause):
    library.pdfs.add_highlight(lake, SILK)
    Path(lake.pdf).unlink()
    if content:
        Path(lake.pdf).write_bytes(content)
    for command in (["highlights", 1, "-o", tmp_path / "copy.pdf"], ["read", 1, "--real"]):
        sh(*command, status=1)
        assert cause in sh.err
    assert ("(missing)" in sh("show", 1)) == (cause != "damaged")
