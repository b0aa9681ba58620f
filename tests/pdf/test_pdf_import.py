"""Recognising PDFs, and keeping track of the files."""

import shutil

import pytest
from pdf_writer import BODY, article, paragraph, pdf

from shortlist import ShortlistError, limits
from shortlist.frontend import desktop
from shortlist.pdf import workers

TITLE = "Counting Ripples on a Frozen Lake with Cheap Microphones"
ABSTRACT = "Ice sings as it cools. We record the sound with twelve microphones and count the ripples of each hour."


def only(library):
    (paper,) = library.papers.get(library.papers.all_ids())
    return paper


def test_a_pdf_is_recognised_left_untouched_and_undone_in_one_step(library, write):
    content = article(TITLE, abstract=ABSTRACT, footer="Published 2021. https://doi.org/10.5555/ice.42")
    file = write("papers/download(3).pdf", content)
    write("papers/more/b.pdf", article("Weighing Clouds from a Tethered Kite"))
    assert library.import_files([file.parent]).summary == "2 added"
    (paper,) = library.search("title:ripples").papers
    assert (paper.title, paper.authors) == (TITLE, ("Ada Lovelace", "Charles Babbage"))
    assert (paper.year, paper.doi, paper.abstract, paper.pdf) == (2021, "10.5555/ice.42", ABSTRACT, str(file))
    library.undo()
    assert (library.papers.count(), file.read_bytes()) == (0, content)


@pytest.mark.parametrize("first", ["Counting Rip{{%s}}ples on a", "Counting Ripples {{%s}}on a"])
@pytest.mark.parametrize("rest", [[], ["Frozen Lake"]])
def test_white_words_that_are_hidden_in_a_title_are_no_part_of_it(library, write, first, rest):
    lines = [first % "Annals of Ice record 17 set by the printer in May", *rest]
    front = [*((18, line) for line in lines), (10, ""), (12, "Ada Lovelace and Charles Babbage"), *paragraph(BODY)]
    library.import_files([write("a.pdf", pdf([front]))])
    title = " ".join(["Counting Ripples on a", *rest])
    assert (only(library).title, library.reader.blocks(1)[0].text) == (title, title)


def test_the_ids_of_cited_papers_are_not_taken(library, write):
    cites = ["A. Turing. On lakes. doi:10.5555/other.1", "E. Noether. On ice. arXiv:2101.00001"]
    library.import_files([write("a.pdf", article(TITLE, cites=cites))])
    assert (only(library).doi, only(library).arxiv_id) == (None, None)


def test_a_pdf_finds_its_record_and_a_copy_is_not_new(library, add, write):
    (known,) = add({"title": TITLE, "authors": ["Ada Lovelace"], "venue": "ICML", "year": 2025})
    first = write("a.pdf", article(TITLE))
    assert library.import_files([first]).summary == "0 added, 1 merged"
    assert library.import_files([write("copy of a.pdf", first.read_bytes())]).summary == "0 added, 1 unchanged"
    second = write("camera-ready.pdf", article(TITLE, pages=["An appendix."]))
    library.import_files([second])
    assert (only(library).where, library.pdfs.files(known)) == ("ICML 2025", [str(first), str(second)])


def test_a_scan_is_named_after_its_file_and_marked_until_confirmed(library, write):
    report = library.import_files([write("old_lake_survey.pdf", pdf([[]]))])
    paper = only(library)
    assert (paper.title, report.doubtful, library.search("has:doubt").total) == ("old lake survey", 1, 1)
    assert "no text" in report.warnings[0].reason
    with pytest.raises(ShortlistError, match="no text"):
        library.pdfs.pages(paper)
    assert (library.pdfs.confirm(paper), library.pdfs.doubts()) == (1, {})
    library.undo()
    assert list(library.pdfs.doubts()) == [paper.id]


def test_a_bad_pdf_costs_only_itself(library, write, monkeypatch):
    monkeypatch.setattr(workers, "READ", "faulty_reader:read")
    monkeypatch.setattr(limits, "PDF_SECONDS", 5)
    good = article(TITLE)
    files = {
        "crash.pdf": (good + b"1", "crashed"),
        "hang.pdf": (good + b"2", "more than 5 seconds"),
        "locked.pdf": (article(TITLE, encrypted=True), "encrypted"),
        "cut.pdf": (good[:300], "cut off"),
        "long.pdf": (pdf([paragraph("x")] * (limits.PDF_PAGES + 1)), "more than 5,000 pages"),
    }
    for name, (content, _) in files.items():
        write(f"in/{name}", content)
    report = library.import_files([write("in/whole.pdf", good).parent])
    reasons = {skipped.file.rpartition("/")[2]: skipped.reason for skipped in report.skipped}
    assert {name: cause in reasons[name] for name, (_, cause) in files.items()} == dict.fromkeys(files, True)
    assert only(library).title == TITLE


def test_a_moved_folder_is_said_to_be_missing_and_relinked_by_content(library, write, tmp_path):
    file = write("old/a.pdf", article(TITLE, pages=["The [[ice was thin]] there."]))
    library.import_files([file])
    moved = write("new/deep/renamed.pdf", file.read_bytes())
    write("new/a.pdf", article("Another Paper That Took the Same File Name"))
    shutil.rmtree(file.parent)
    assert library.pdfs.missing() == [(1, str(file))]
    with pytest.raises(desktop.MissingFile, match=r"a\.pdf is missing"):
        desktop.open_paper(only(library))
    assert library.pdfs.relink(tmp_path / "new") == (1, 0)
    assert (only(library).pdf, [each.file for each in library.pdfs.highlights(1)]) == (str(moved), [str(moved)])
    library.undo()
    assert only(library).pdf == str(file)


def test_the_viewer_gets_the_file_and_page_as_single_arguments(library, write, monkeypatch):
    started = []
    monkeypatch.setattr(desktop, "_start", started.append)
    file = write("a {page}; $(b).pdf", article(TITLE))
    library.import_files([file])
    desktop.open_paper(only(library), viewer="my-viewer --page={page}", page=4)
    desktop.open_paper(only(library), viewer="my-viewer 'file://{file}#page={page}'", page=2)
    assert started == [["my-viewer", "--page=4", str(file)], ["my-viewer", f"file://{file}#page=2"]]
