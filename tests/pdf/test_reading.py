"""Reading a paper: its structure, its references, the user's place, questions, and scans."""

import io

import pypdfium2
import pytest
from pdf_writer import BODY, METHOD, RESULT, article, paragraph, pdf, study

from shortlist import Library, ShortlistError
from shortlist.model import Block, Position
from shortlist.pdf.bibliography import InText, Reference, title_in
from shortlist.pdf.structure.blocks import blocks_of
from shortlist.pdf.structure.line import Line


@pytest.fixture
def lake(library, write):
    library.import_files(write("lake.pdf", study()))
    return library.get(1)


def test_blocks_come_in_order_whole_and_without_running_heads(library, lake):
    blocks = library.reader.blocks(lake)
    headings = [(each.text, each.page) for each in blocks if each.kind == "heading"]
    assert headings == [(lake.title, 1), ("1 Introduction", 1), ("2 Method", 2), ("3 Results", 3), ("References", 3)]
    paragraphs = [each.text for each in blocks if each.kind == "paragraph"]
    assert paragraphs[-3:] == [BODY * 2 + "That sentence began on the page before this one.", METHOD, RESULT]
    assert [each.text for each in blocks if each.kind == "caption"] == ["Figure 1: The nine holes, seen from above."]
    assert not any("Annals" in each.text for each in blocks)


def test_a_title_stays_though_it_is_also_the_running_head(library, write):
    title = "Counting Ripples on a Frozen Lake"
    front = [(18, title), (10, ""), (12, "Ada Lovelace and Charles Babbage"), (10, ""), *paragraph(BODY)]
    later = [[(8, title), (10, ""), *paragraph(f"Hole {'x' * n} was next. " + BODY[: 90 * n])] for n in range(1, 5)]
    library.import_files(write("lake.pdf", pdf([front, *later])))
    assert [(each.kind, each.page) for each in library.reader.blocks(1) if title in each.text] == [("heading", 1)]


@pytest.mark.parametrize("lead_in", ["The\u200b auger.", "The {{record seventeen}}auger."])
def test_no_letter_is_lost_after_a_lead_in_with_unseen_characters(library, write, lead_in):
    text = "Nine holes were drilled before sunrise, and each was as wide as a hand"
    front = [(18, "Counting Ripples"), (10, ""), *paragraph(BODY), (10, ""), (10, f"{lead_in}** {text}")]
    library.import_files(write("lake.pdf", pdf([front + paragraph(BODY)])))
    heading, following = library.reader.blocks(1)[-2:]
    assert (heading.text.replace("\u200b", ""), following.text[: len(text)]) == ("The auger.", text)


def levels_of(headings):
    """Of headings in one size, given with their fonts, each above a paragraph."""
    pages = [[Line("Listening to a lake", 1, 0, 0, 72, 300, 50, 18, "Body")], []]
    for at, (title, font) in enumerate(headings):
        top = 50 + 170 * at
        pages[1].append(Line(title, 2, 0, 0, 72, 200, top, 13, font))
        for row, (size, text) in enumerate(paragraph(BODY)):
            pages[1].append(Line(text, 2, 0, 0, 72, 72 + 6 * len(text), top + 22 + 12 * row, size, "Body"))
    return [each.level for each in blocks_of(pages) if each.kind == "heading"]


@pytest.mark.parametrize("fonts", [("Sans", "Serif"), ("Serif", "Sans")])
def test_of_two_heading_types_in_one_size_the_first_is_above_the_other(fonts):
    titles = ["Drilling the holes", "Choice of auger", "Counting the ripples", "Hours of dusk"]
    assert levels_of(zip(titles, fonts * 2, strict=True)) == [1, 2, 1, 2]


def test_chief_headings_in_two_fonts_are_one_level():
    titles = ["Methods", "Choice of auger", "Results", "Hours of dusk", "Conclusions", "Acknowledgments"]
    fonts = ["Sans", "Serif", "Sans", "Serif", "Sans-Bold", "Sans-Bold"]
    assert levels_of(zip(titles, fonts, strict=True)) == [1, 2, 1, 2, 1, 1]


def test_a_highlight_that_the_note_quotes_stands_once_in_a_reading_list(sh, library, lake):
    library.pdfs.quote(lake, library.pdfs.add_highlight(lake, "drilled nine holes"))
    library.pdfs.add_highlight(lake, "as Noether warned")
    exported = sh("export", "--all", "--no-abstracts")
    assert [exported.count(words) for words in ("drilled nine holes", "as Noether warned")] == [1, 1]


def test_the_shell_shows_printed_pages(sh, lake):
    assert sh("read", 1, "--outline").split("\n")[1].split() == ["213", "2", "Method"]
    assert "── page 3 (p. 214) ──" in sh("read", 1, "--page", 3)
    assert "p. 213  2 Method" in sh("ask", "how many holes were drilled", "--limit", 1)


def test_references_say_which_the_library_has_and_another_is_added_even_offline(sh, library, lake, add):
    (known,) = add({"title": "A General Theory of Singing Ice", "authors": ["Emmy Noether"]})
    entries = library.reader.references(lake)
    assert [(each.title, each.paper) for each in entries] == [
        ("A general theory of singing ice", known),
        ("Listening to lakes in winter", None),
    ]
    sh("references", 1, "--add", 2)
    (added,) = library.queue()
    assert (added.title, added.year, library.reader.references(lake)[1].paper) == (entries[1].title, 2004, added)
    assert library.online.add_reference(entries[1]) == added


@pytest.mark.parametrize(
    "entry",
    [
        "[3] A. Lovelace, C. Babbage, and M. Somerville. Ice as a drum skin. In Cold Days, 2001.",
        "Ada Lovelace and Charles Babbage. 2001. Ice as a drum skin. In Cold Days.",
        "Lovelace, A., & Babbage, C. (2001a). Ice as a drum skin. Cold Days, 3(1), 1–9.",
        "12. Lovelace AK, Babbage C, et al. Ice as a drum skin. Cold Days 2001;3:1-9.",
        "4. Lovelace A, Babbage C: Ice as a drum skin. Cold Days 2001, 3:1-9.",
        "[7] A. Lovelace et al., “Ice as a drum skin,” Cold Days, vol. 3, 2001.",
    ],
)
def test_an_entrys_title_is_found_in_each_style(entry):
    assert title_in(entry) == "Ice as a drum skin"


@pytest.mark.parametrize(
    ("entries", "text", "cited"),
    [
        (["[1] One.", "[2] Two.", "[3] Three."], "As known [1–2], in 3 ways.", [[1, 2]]),
        (["1. One.", "2. Two.", "3. Three."], "It sings.1,3 It is 2 m thick.", [[1, 3]]),
        (["Babbage, C. 1999. One.", "Lovelace, A. and Babbage, C. 2001. Two."], "See Lovelace et al. (2001).", [[2]]),
    ],
)
def test_a_citation_leads_to_its_entries(entries, text, cited):
    blocks = [Block("paragraph", text, 1), *(Block("reference", each, 2) for each in entries)]
    assert [[each.block for each in found] for _, _, found in InText(blocks).citations(text)] == cited


def test_the_place_is_kept_by_its_words_and_is_no_step_to_undo(library, lake, write):
    reader, step = library.reader, library.housekeeping.last_step()
    document = reader.document(lake)
    assert reader.place(lake, document) == Position(0, 0)
    reader.set_place(lake, document, document.find("The loudest ripples").start, 80)
    assert (reader.progress(), library.housekeeping.last_step()) == ({lake.id: 80}, step)
    write("lake.pdf", study(extra_pages=2))
    document = reader.document(lake)
    assert document.blocks[reader.place(lake, document).block] == Block("paragraph", RESULT, 5)


def test_a_question_brings_its_passage_from_the_papers_asked(library, lake, write):
    library.import_files(
        write("kite.pdf", article("Weighing Clouds from a Kite", pages=["Ripples ran along the loudest kite string."]))
    )
    best, *others = library.reader.passages("when are the ripples loudest at dusk?")
    assert (best.paper_id, best.page, best.printed_page, best.section, best.text) == (1, 3, "214", "3 Results", RESULT)
    assert 2 in [each.paper_id for each in others]
    assert {each.paper_id for each in library.reader.passages("loudest ripples", papers=[2])} == {2}
    with pytest.raises(ShortlistError, match="no question"):
        library.reader.passages(' "?')


def test_with_the_model_a_question_needs_none_of_the_papers_words(library, lake, model):
    question = "who stayed awake while microphones hung underwater?"
    assert library.reader.passages(question) == []
    with Library.open(library.path, model=model) as meaningful:
        assert meaningful.reader.passages(question)[0].text == METHOD


def test_search_goes_by_the_best_passage_and_not_by_words_that_lie_pages_apart(library, write):
    pages = {
        "Apart": ["Hard rock.", BODY, "Negative charge."],
        "Once": [BODY + "Hard negatives help."],
        "Often": ["Hard negatives, mined hard."],
    }
    library.import_files(
        [write(f"{name}.pdf", article(f"The Report That Is Called {name}", pages=each)) for name, each in pages.items()]
    )
    found = library.search("hard negatives")
    assert [each.title.split()[-1] for each in found.papers[: found.total]] == ["Often", "Once"]
    assert library.search("text:hard text:negative").total == 3


def test_a_paper_opens_at_a_match_only_if_its_text_is_why_it_was_found(library, lake):
    def opening(query):
        return library.reader.opening_match(lake, library.searches.find(query).marks)

    assert (opening("frozen ripples "), opening("ripples dusk ").page) == (None, 3)


def test_a_real_page_fits_and_zooms(library, lake):
    whole, near = (library.reader.picture(lake.pdf, 1, (400, 400), zoom) for zoom in (1, 4))
    assert (whole.height <= 400, whole.width < 320, whole.pages, round(near.shown[1], 1)) == (True, True, 3, 0.2)
    assert (len(near.pixels), min(near.pixels) < 100) == (4 * near.width * near.height, True)


@pytest.fixture
def scan(library, write):
    drawn = pypdfium2.PdfDocument(pdf([paragraph(METHOD, 14)]))[0].render(2.5).to_pil()
    drawn.save(file := io.BytesIO(), "PDF", resolution=180)
    library.import_files(write("scan.pdf", file.getvalue()))
    return library.get(1)


def test_a_scan_is_read_by_tesseract_and_can_be_searched_and_marked(library, scan, program, tmp_path):
    program("tesseract")
    assert (library.search("text:sunrise").total, library.pdfs.read_scans(), library.pdfs.read_scans()) == (0, 1, 0)
    assert library.search("text:sunrise").total == 1
    library.pdfs.add_highlight(scan, "nine holes")
    assert library.pdfs.write_annotated(scan, tmp_path / "copy.pdf") == []
    page = pypdfium2.PdfDocument(tmp_path / "copy.pdf")[0]
    assert (
        page.render().to_pil().convert("RGB").getpixel((72 + 8.4 * 15.5, 66))[2] < 100
    )  # yellow between the two words


def test_a_scan_is_read_once_a_faulty_tesseract_is_mended(library, scan, add, write, program, monkeypatch, tmp_path):
    program("tesseract")
    (short,) = add({"title": "A few words"})
    library.pdfs.attach(short, write("short.pdf", pdf([paragraph("The ice held.")])))
    with monkeypatch.context() as without_english:
        without_english.setenv("TESSDATA_PREFIX", str(tmp_path))
        with pytest.raises(ShortlistError, match="English data"):
            library.reader.blocks(scan)
        assert [block.text for block in library.reader.blocks(short)] == ["The ice held."]
    assert "nine holes" in " ".join(block.text for block in library.reader.blocks(scan))


def test_without_tesseract_one_line_says_how_to_get_it(library, scan, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert library.pdfs.read_scans() == 0
    with pytest.raises(ShortlistError, match=r"is a scan.*Install tesseract"):
        library.reader.blocks(scan)


@pytest.mark.parametrize(("content", "cause"), [(pdf([[]], encrypted=True), "encrypted"), (study()[:900], "damaged")])
def test_a_pdf_that_cannot_be_read_gets_one_line(sh, library, add, write, content, cause):
    (paper,) = add({"title": "Shut"})
    library.pdfs.attach(paper, write("shut.pdf", content))
    for command in (
        ["read", 1],
        ["references", 1],
        ["highlights", 1, "--add", "ice"],
        ["highlights", 1, "-o", write("x/y", "").parent / "z.pdf"],
    ):
        sh(*command, status=1)
        assert (cause in sh.err, sh.err.count("\n")) == (True, 1)


def test_a_supplement_is_not_the_main_file_and_the_journal_gives_way_to_a_better_source(library, write):
    front = [(18, "Limpets Return to One Scar"), (12, "Ada Lovelace, Mary Somerville"), *paragraph(BODY)]
    library.import_files(write("extra.pdf", pdf([[(12, "Supporting Information"), *front[:2], *paragraph(RESULT)]])))
    library.import_files(write("main.pdf", pdf([[(8, "Shore Studies 2019, 4, 11-19"), (10, ""), *front]])))
    paper = library.get(1)
    assert (paper.pdf.endswith("main.pdf"), paper.venue, paper.year) == (True, "Shore Studies", 2019)
    entry = "@article{k, title={Limpets Return to One Scar}, author={Lovelace, Ada}, journal={Studies of the Shore}}"
    library.import_files(write("a.bib", entry))
    assert (library.papers.count(), library.get(1).venue, library.get(1).details) == (1, "Studies of the Shore", {})


@pytest.mark.parametrize(
    ("ending", "named_by", "is_sure"),
    [
        ("doi:10.5555/j.cold.2005. 06.006", "10.5555/j.cold.2005.06.006", False),
        ("https://doi.org/10.5555/ S0140-6736", "10.5555/s0140-6736", False),
        ("doi:10. 5555/ice-7.", "10.5555/ice-7", False),
        ("doi:10.5555/ice-7. PMID: 12345", "10.5555/ice-7", True),
    ],
)
def test_a_doi_that_a_line_broke_is_joined_to_look_it_up_and_never_stored_unchecked(ending, named_by, is_sure):
    entry = Reference(f"Noether E (2005) Ice as a drum skin. Cold 3: 1-9. {ending}", None, 0)
    assert (entry.named_by, entry.sure_doi) == (named_by, named_by if is_sure else None)
