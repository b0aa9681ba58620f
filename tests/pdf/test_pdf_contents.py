"""What is inside PDFs: text, highlights and references."""

import pytest
from pdf_writer import article

LAKE = "Counting Ripples on a Frozen Lake with Cheap Microphones"
KITE = "Weighing Clouds from a Tethered Kite"
CLASSIC = {"title": "A General Theory of Singing Ice", "authors": ["Emmy Noether"], "year": 1999}
CITED = "E. Noether. A general theory of singing ice. Journal of Cold, 1999."


def titles(library, query):
    return [paper.title for paper in library.search(query).papers if not paper.partial]


@pytest.fixture
def lake(library, write):
    pages = ["Nothing much.", "The hydrophone froze.\n We [[thawed it *slowly*]] overnight."]
    file = write("lake.pdf", article(LAKE, pages=pages, comment="try salt", cites=[CITED]))
    library.import_files([file])
    return library.get(1)


def test_words_and_phrases_are_found_with_their_page(library, lake):
    assert titles(library, "text:hydrophones") == titles(library, 'text:"hydrophone froze"') == [LAKE]
    assert titles(library, 'text:"froze hydrophone"') == []
    passage = library.pdfs.passages(lake, library.searches.find("text:hydrophone").marks)[lake.id]
    assert (passage.file, passage.page, passage.text[:20]) == (lake.pdf, 3, "The hydrophone froze")


def test_a_plain_word_finds_a_pdf_below_an_abstract(library, add, lake):
    add({"title": "Listening Under Water", "abstract": "We built one hydrophone. " + "It was a long job. " * 40})
    assert titles(library, "hydrophone") == ["Listening Under Water", LAKE]


def test_the_text_follows_a_new_version_of_the_file_and_highlights_outlast_both(library, write, lake):
    (first,) = library.pdfs.highlights(lake)
    assert (first.page, first.text, first.comment, first.colour) == (3, "thawed it *slowly*", "try salt", "#ffff00")
    assert titles(library, "highlight:salt") == [LAKE]
    library.set_note(lake.id, "mine")
    file = write("lake.pdf", article(LAKE, pages=["A [[geophone]] did better."]))
    assert (titles(library, "text:geophone"), titles(library, "text:hydrophone")) == ([LAKE], [])
    file.unlink()
    assert [each.text for each in library.pdfs.highlights(lake)] == ["geophone", "thawed it *slowly*"]
    assert library.get(lake.id).note == "mine"


def test_a_lost_cache_is_made_again(library, lake):
    for file in library.path.parent.glob("library.db.text*"):
        file.write_bytes(b"not a database" * 100)
    assert library.pdfs.pages(lake)[1] == ["Nothing much."]


def test_a_highlight_is_quoted_after_the_note(library, lake):
    library.set_note(lake.id, "mine")
    library.pdfs.quote(lake, library.pdfs.highlights(lake)[0])
    assert library.get(lake.id).note == "mine\n\n> thawed it \\*slowly\\* (p. 3)\n\ntry salt"


def test_highlights_are_exported_as_quotations_unless_notes_are_left_out(sh, library, lake, tmp_path):
    quotation = "> thawed it \\*slowly\\* (p. 3)\n\ntry salt\n"
    assert quotation in sh("--library", library.path, "export", "ripples")
    assert "thawed" not in sh("--library", library.path, "export", "ripples", "--no-notes")
    sh("--library", library.path, "vault", tmp_path / "vault", "ripples")
    assert any(quotation in file.read_text() for file in (tmp_path / "vault").glob("*.md"))


def test_references_are_matched_with_papers_that_arrive_later(library, add, lake):
    classic, _ = add(CLASSIC, {"title": "Singing Ice", "authors": ["Emmy Noether"], "year": 1980})
    assert (library.pdfs.references(lake), library.pdfs.citing(classic)) == ([classic], [lake])
    assert titles(library, f"cited-by:{lake.key}") == [classic.title]
    assert titles(library, f"cites:{classic.key}") == [LAKE]
    library.edit(classic, title="Something Else Altogether")
    assert library.pdfs.references(lake) == []


def test_a_paper_that_several_kept_papers_cite_is_a_view_and_a_reason(samples, write):
    library = samples
    library.import_files(
        [write("classic.json", '[{"title": "A General Theory of Singing Ice", "authors": ["Emmy Noether"]}]')]
    )
    library.import_files([write("lake.pdf", article(LAKE, cites=[CITED]))])
    assert titles(library, "cited-by:kept") == []
    library.import_files([write("kite.pdf", article(KITE, cites=[CITED]))])
    assert titles(library, "cited-by:kept") == [CLASSIC["title"]]
    paper, reason = library.triage.upcoming("", 3).papers[0]
    assert (paper.title, [each.title for each in reason.cited_by]) == (CLASSIC["title"], [LAKE, KITE])
    library.remove(reason.cited_by[0])
    assert titles(library, "cited-by:mine") == []


def test_the_shell_has_it_all(sh, write, tmp_path):
    file = write("in/lake.pdf", article(LAKE, "", pages=["The [[hydrophone]] froze."]))
    sh("import", file.parent)
    assert "`shortlist review`" in sh.err
    assert "Page 1: Counting Ripples" in sh("review")
    assert (sh("review", "--confirm", 1), sh("review", "--json")) == ("Confirmed 1 paper.\n", [])
    assert "p. 2: The hydrophone froze." in sh("search", "text:hydrophone")
    assert sh("read", 1, "--page", 2, "--json") == [{"page": 2, "paragraphs": ["The hydrophone froze."]}]
    sh("read", 1, "--page", 3, status=1)
    assert "p. 2  “hydrophone”" in sh("show", 1)
    sh("highlights", 1, "--quote", 1)
    assert sh("show", 1, "--json")["note"] == "> hydrophone (p. 2)"
    slides = write("slides.odp", "x")
    assert sh("attach", 1, slides).split() == [str(file), str(slides)]
    assert sh("attach", 1, slides, "--remove").split() == [str(file)]
    file.parent.rename(tmp_path / "out")
    sh("open", 1, status=1)
    assert "is missing" in sh.err
    assert "(missing)" in sh("show", 1)
    assert str(file) in sh("relink")
    assert sh("relink", tmp_path / "out") == "Relinked 1 file.\n"
