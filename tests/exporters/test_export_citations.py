import csv
import io
import json

import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st
from pybtex.bibtex.utils import change_case
from pybtex.database import parse_string

from shortlist import Library
from shortlist.exporters import bibtex, tex
from shortlist.exporters.options import EXTENSIONS
from shortlist.exporters.snippets import snippet
from shortlist.library import Scope
from shortlist.library.records import Snippet
from shortlist.model import Paper
from shortlist.text.metadata.rich_titles import Run

CITATION_FORMATS = ("bibtex", "ris", "csl-json", "csv")
NOTE = "Check 50% of {eq. 3} & $x_i$.\n\nVerdict: good\nER  - x\n@someone should check"


@pytest.fixture
def papers(library, add):
    added = add(
        {
            "title": "BERT & ImageNet: 100% of Q-Learning at $O(n^2)$ in C#",
            "authors": ["Luc Van Gool", "Bernhard Schölkopf", "Łukasz Kaiser", "Guy L. Steele Jr.", "Gemini Team"],
            "venue": "ICML",
            "year": 2024,
            "url": "https://example.org/a_b?c=1%20d",
            "keywords": ["vision", "language"],
            "abstract": "We reach **95%** of R&D's goal for $x_i$ at $5, with *no* snake_case.",
        },
        {
            "title": "Deep learning",
            "authors": ["Yann LeCun", "François Chollet"],
            "venue": "Nature",
            "year": 2015,
            "doi": "10.1038/nature14539",
            "details": {"volume": "521", "pages": "436–444"},
        },
        {"title": "=SUM(A1) for α-Divergences", "authors": ["A. Author"], "venue": "arXiv", "arxiv_id": "1706.03762"},
        {"abstract": "We propose Tern, a method that sorts birds by song and needs no labels at all.", "year": 2025},
    )
    library.set_note(added[0].id, NOTE)
    library.add_tag([added[0].id], "ml/to_read")
    library.rate([added[0].id], 4)
    library.set_status([added[0].id], "read")
    return library.papers.get(paper.id for paper in added)


def export(library, format):
    return library.export.text(Scope(library.papers.all_ids()), format=format)


def test_bibtex_has_the_right_types_full_venues_and_the_librarys_keys(library, papers):
    entries = parse_string(export(library, "bibtex"), "bibtex").entries
    assert list(entries) == [paper.key for paper in papers]
    conference, journal, preprint, untitled = entries.values()
    assert (conference.type, journal.type, preprint.type) == ("inproceedings", "article", "misc")
    assert conference.fields["booktitle"] == "International Conference on Machine Learning"
    assert (journal.fields["journal"], journal.fields["pages"]) == ("Nature", "436--444")
    assert (preprint.fields["eprint"], untitled.fields["titlederived"]) == ("1706.03762", "true")
    assert [str(person) for person in conference.persons["author"]] == [
        "Van Gool, Luc",
        r"Sch{\"o}lkopf, Bernhard",
        r"Kaiser, {\L}ukasz",
        "Steele, Jr., Guy L.",
        "{Gemini Team}",
    ]


@pytest.mark.parametrize(
    ("title", "printed"),
    [
        ("BERT & ImageNet: 100% of Q-Learning", r"{BERT} \& {ImageNet}: 100\% of {Q}-learning"),
        ("Fast Bayesian Models in $O(N)$ Time", "Fast {Bayesian} models in {$O(N)$} time"),
        ("Tracking birds over Norway in 3D", "Tracking birds over {Norway} in {3D}"),
        ("On Δ and a_b", r"On {{{\ensuremath{\Delta}}}} and a\_b"),
    ],
)
def test_capitals_survive_a_style_that_lowers_them(title, printed):
    assert change_case(tex.title([Run(title)]), "t") == printed


def test_a_rejected_submission_is_not_cited_as_published():
    assert next(bibtex.render([Paper(1, "a", "A Title", venue="ICLR", decision="rejected")])).startswith("@misc{")


@given(st.text('aB {}\\$%&#_^~"@,\né', min_size=1, max_size=20).filter(str.strip))
def test_no_text_can_break_a_bibtex_entry(text):
    paper = Paper(1, "first", text, authors=(text.strip(),), venue=text, abstract=text, note=text, tags=(text,))
    written = "".join(bibtex.render([paper, Paper(2, "second", "Next")]))
    assert list(parse_string(written, "bibtex").entries) == ["first", "second"]


def test_an_entry_pasted_into_a_note_does_not_become_a_paper(library, papers, write):
    library.set_note(papers[0].id, "Compare:\n@article{other, title = {Another}}")
    report = library.import_files([write("out.bib", export(library, "bibtex"))])
    assert (report.added, report.skipped) == (0, [])


def test_ris_is_read_by_another_parser(library, papers):
    records = rispy.loads(export(library, "ris"))
    assert [(each["id"], each["title"]) for each in records] == [(paper.key, paper.title) for paper in papers]
    assert [each["type_of_reference"] for each in records] == ["CONF", "JOUR", "GEN", "GEN"]
    assert records[0]["authors"][0] == "Van Gool, Luc"


def test_csl_json_has_names_in_parts(library, papers):
    first = json.loads(export(library, "csl-json"))[0]
    assert (first["id"], first["type"], first["issued"]) == (
        papers[0].key,
        "paper-conference",
        {"date-parts": [[2024]]},
    )
    assert first["author"][::4] == [{"family": "Van Gool", "given": "Luc"}, {"literal": "Gemini Team"}]


def test_an_empty_csl_export_is_valid_json(library):
    assert json.loads(export(library, "csl-json")) == []


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1", "\r\n=1"])
def test_csv_cells_never_run_as_formulas(library, papers, formula):
    library.set_note(papers[0].id, formula)
    rows = list(csv.DictReader(io.StringIO(export(library, "csv"))))
    assert rows[0]["note"] == f"'{formula.strip()}"
    assert rows[2]["title"] == "'=SUM(A1) for α-Divergences"


@pytest.mark.parametrize("format", CITATION_FORMATS)
def test_each_format_imports_again_to_the_same_papers(library, papers, tmp_path, format):
    path = tmp_path / f"out{EXTENSIONS[format]}"
    library.export.write(path, Scope([paper.id for paper in papers]), format=format, notes=True)
    with Library.open(tmp_path / "other.db") as other:
        other.import_files([path])
        copies = other.papers.get(other.papers.all_ids())
    for field in "key title title_derived authors venue year abstract url doi arxiv_id keywords note".split():
        assert [getattr(copy, field) for copy in copies] == [getattr(paper, field) for paper in papers], field
    assert library.import_files([path]).added == 0
    assert library.get(papers[0].id).note == NOTE


@pytest.mark.parametrize("format", CITATION_FORMATS)
def test_the_samples_come_back_from_each_format_with_their_labels_marked(samples, tmp_path, format):
    path, ids = tmp_path / f"out{EXTENSIONS[format]}", samples.papers.all_ids()
    samples.export.write(path, Scope(ids), overwrite=False, format=format)
    with Library.open(tmp_path / "other.db") as other:
        other.import_files([path])
        copies = other.papers.get(other.papers.all_ids())
    assert [(p.title, p.where, p.title_derived) for p in copies] == [
        (p.title, p.where, True) for p in samples.papers.get(ids)
    ]
    assert samples.import_files([path]).added == 0


def test_snippets_are_ready_to_paste(papers):
    journal = papers[1]
    assert snippet(Snippet.KEY, [journal]) == "lecun2015deep"
    assert snippet(Snippet.CITE, papers[:2]) == r"\cite{gool2024bert,lecun2015deep}"
    assert snippet(Snippet.MARKDOWN, [journal]) == "[Deep learning](https://doi.org/10.1038/nature14539)"
    assert snippet(Snippet.MARKDOWN, papers).splitlines()[-1].endswith("(derived label)")
    assert all(snippet(kind, papers) for kind in Snippet)


def test_copied_bibtex_holds_nothing_private(papers):
    fields = parse_string(snippet(Snippet.BIBTEX, papers[:1]), "bibtex").entries["gool2024bert"].fields
    assert set(fields) == {"title", "booktitle", "year", "url"}
