"""One paper, as each tool writes it."""

import gzip
import json
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from shortlist.importers import formats
from shortlist.importers.batch_writer import Entry
from shortlist.importers.cleaning import cleaned
from shortlist.importers.record import Record, Refused
from shortlist.importers.source import Source
from shortlist.model import Paper

TITLE, ABSTRACT, DOI = "Kernel methods in machine learning", "We review kernels, briefly.", "10.1214/0090536"
AUTHORS = ("Thomas Hofmann", "Bernhard Schölkopf")
JOURNAL = "Annals of Statistics"
CSL = {
    "title": TITLE,
    "author": [{"given": "Thomas", "family": "Hofmann"}, {"given": "Bernhard", "family": "Schölkopf"}],
    "container-title": JOURNAL,
    "issued": {"date-parts": [[2008, 6]]},
    "DOI": DOI,
    "abstract": ABSTRACT,
}
PLAIN = {"title": TITLE, "authors": AUTHORS, "venue": JOURNAL, "year": 2008, "doi": DOI, "abstract": ABSTRACT}
NOTE = {"title": TITLE, "authors": AUTHORS, "venue": f"{JOURNAL}", "abstract": ABSTRACT, "doi": DOI}
JSON = {
    "plain": PLAIN,
    "own names": {
        "Papers": [
            {
                "Paper Title": TITLE,
                "AUTHORS": " and ".join(AUTHORS),
                "Journal": JOURNAL,
                "Date": "2008-06-01",
                "DOI": DOI,
                "Summary": ABSTRACT,
            }
        ]
    },
    "by id": {"p1": PLAIN},
    "csl": [CSL],
    "crossref": {
        "status": "ok",
        "message": {"items": [CSL | {"title": [TITLE], "abstract": f"<jats:p>{ABSTRACT}</jats:p>"}]},
    },
    "openreview 1": {"notes": [{"id": "a", "forum": "a", "cdate": 1212278400000, "content": NOTE}]},
    "openreview 2": {
        "notes": [{"id": "a", "pdate": 1212278400000, "content": {k: {"value": v} for k, v in NOTE.items()}}]
    },
    "openalex": {
        "results": [
            {
                "display_name": TITLE,
                "publication_year": 2008,
                "doi": f"https://doi.org/{DOI}",
                "authorships": [{"author": {"display_name": name}} for name in AUTHORS],
                "primary_location": {"source": {"display_name": JOURNAL}},
                "abstract_inverted_index": {"briefly.": [3], "We": [0], "kernels,": [2], "review": [1]},
            }
        ]
    },
    "semantic scholar": {
        "data": [PLAIN | {"doi": None, "externalIds": {"DOI": DOI}, "authors": [{"name": n} for n in AUTHORS]}]
    },
}
PUBLISHED = {name: json.dumps(value, indent=1, ensure_ascii=False) for name, value in JSON.items()} | {
    "bibtex": '@string{ann = "Annals of"}\n@Article(k, TITLE = "{K}ernel methods in\n machine learning",\n'
    ' author = {Hofmann, Thomas and Sch{\\"o}lkopf, Bernhard}, journal = ann # " Statistics",\n'
    f" % year = 1999,\n year = 2008, doi = {{{DOI}}}\n abstract = {{{ABSTRACT}}})\n",
    "ris": f"TY  - JOUR\nT1  - {TITLE}\nA1  - Hofmann, Thomas\nA1  - Schölkopf, Bernhard\nJF  - {JOURNAL}\n"
    f"Y1  - 2008/06//\nDO  - {DOI}\nN2  - We review\nkernels, briefly.\n",
    "medline": "PMID- 1\nDP  - 2008 Jun\nTI  - Kernel methods in \n      machine learning.\n"
    f"LID - {DOI} [doi]\nAB  - {ABSTRACT}\nFAU - Hofmann, Thomas\nAU  - Hofmann T\n"
    f"FAU - Schölkopf, Bernhard\nAU  - Schölkopf B\nJT  - {JOURNAL}\n",
    "web of science": "FN Clarivate\nVR 1.0\nPT J\nAF Hofmann, Thomas\n   Schölkopf, Bernhard\nTI Kernel methods in\n"
    f"   machine learning\nSO {JOURNAL.upper()}\nAB {ABSTRACT}\nPY 2008\nDI {DOI}\nER\n\nEF\n",
    "web of science tabs": "PT\tAU\tTI\tSO\tAB\tPY\tDI\n"
    f"J\tHofmann, Thomas; Schölkopf, Bernhard\t{TITLE}\t{JOURNAL}\t{ABSTRACT}\t2008\t{DOI}\t\n",
    "scopus": "Author full names,Title,Year,Source title,DOI,Abstract,Source\n"
    f'"Hofmann, Thomas (12345678); Schölkopf, Bernhard (23456789)",{TITLE},2008,{JOURNAL},{DOI},"{ABSTRACT}",Scopus\n',
    "embase by field": f'"TITLE","{TITLE}"\n"AUTHOR NAMES","{AUTHORS[0]}","{AUTHORS[1]}"\n"SOURCE TITLE","{JOURNAL}"\n'
    f'"PUBLICATION YEAR","2008"\n"DOI","{DOI}"\n"ABSTRACT","{ABSTRACT}"\n',
    "own sheet": "My reading;;;;;\n\n TITLE ;authors;Journal;Year;doi;Abstract\n;;;;;\n"
    f"{TITLE};{', '.join(AUTHORS)};{JOURNAL};2.008;{DOI};{ABSTRACT}\n",
    "papis": f"title: {TITLE}\nauthor: Hofmann, Thomas and Schölkopf, Bernhard\njournal: {JOURNAL}\nyear: 2008\n"
    f"doi: {DOI}\nabstract: {ABSTRACT}\nref: k\n",
}
PREPRINTS = {
    "atom": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>http://arxiv.org/abs/math/0701907v3</id>'
    f"<title>{TITLE}</title><summary>{ABSTRACT}</summary>"
    + "".join(f"<author><name>{name}</name><affiliation>MPI</affiliation></author>" for name in AUTHORS)
    + "</entry></feed>",
    "rss": f'<rss xmlns:dc="dc"><channel><item><title>{TITLE}</title><link>https://arxiv.org/abs/math/0701907</link>'
    f"<description>arXiv:math/0701907v1 Announce Type: new\nAbstract: {ABSTRACT}</description>"
    f"<dc:creator>{', '.join(AUTHORS)}</dc:creator></item></channel></rss>",
    "mail": "------\n\\\\\narXiv:math/0701907\nDate: Tue, 30 Jan 2007\n\nTitle: Kernel methods in\n  machine learning\n"
    f'Authors: Thomas Hofmann (1), Bernhard\n  Sch\\"olkopf ((1) TU, Darmstadt)\n\\\\\n  {ABSTRACT}\n\\\\ ( link )\n',
    "metadata": json.dumps(
        {"id": "math/0701907", "title": TITLE, "abstract": ABSTRACT, "authors": ", ".join(AUTHORS), "journal-ref": None}
    ),
}
SAVED = {
    "utf-8": str.encode,
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(library, write):
    def read(content, name="download.txt"):
        report = library.import_files([write(name, content)])
        assert report.skipped == []
        return library.papers.get(library.papers.all_ids())

    return read


def papers_in(content):
    return [cleaned(item, {}) for item in formats.read(Source("download.txt", content=content))]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", PUBLISHED)
def test_a_format_is_known_by_its_content_however_it_was_saved(name, saved):
    (paper,) = papers_in(SAVED[saved](PUBLISHED[name]))
    assert (paper.title, paper.authors, paper.abstract) == (TITLE, AUTHORS, ABSTRACT)
    assert (paper.venue, paper.year, paper.doi) == (JOURNAL, 2008, DOI)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", PREPRINTS)
def test_arxiv_gives_the_same_preprint_in_each_form(name, saved):
    (paper,) = papers_in(SAVED[saved](PREPRINTS[name]))
    assert (paper.title, paper.authors, paper.abstract, paper.where) == (TITLE, AUTHORS, ABSTRACT, "arXiv 2007")
    assert (paper.arxiv_id, paper.pdf_url) == ("math/0701907", "https://arxiv.org/pdf/math/0701907")


def test_every_sheet_of_a_workbook_that_lists_papers_is_read(read):
    book, saved = Workbook(), BytesIO()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Papers")
    for row in (["Reading group"], [], ["Title", "Year", "Rating", "Read"], [TITLE, 2008, 4, True]):
        sheet.append(row)
    book.save(saved)
    (paper,) = read(saved.getvalue())
    assert (paper.title, paper.year, paper.rating, paper.status) == (TITLE, 2008, 4, "read")


def test_paper_copilot_takes_the_conference_from_the_files_name(library, write):
    statuses = ["Oral", "Reject", "Withdraw", "Workshop"]
    rows = [
        {"title": s, "author": "A. Author;B. Author", "status": s, "track": "main", "rating": "5"} for s in statuses
    ]
    path = write("nips2024.json", json.dumps(rows))
    report = library.import_files([path])
    assert [skip.reason for skip in report.skipped] == ["rejected submission", "withdrawn submission"]
    oral, workshop = library.papers.get(library.papers.all_ids())
    assert (oral.where, oral.decision, oral.rating, oral.status) == ("NeurIPS 2024", "oral", None, "new")
    assert workshop.where == "NeurIPS Workshop 2024"
    assert library.import_files([path], include_rejected=True).added == 2


def test_jabref_brings_the_users_own_data(read, tmp_path):
    (paper,) = read(
        "@article{Mine:2008, title = {Kernels}, groups = {To present, ML}, comment = {50% **good**},\n"
        "readstatus = {read}, ranking = {rank4}, keywords = {svm}, file = {:a.epub:ePUB;:pdfs/k.pdf:PDF}}"
    )
    assert (paper.key, paper.tags, paper.keywords) == ("Mine:2008", ("ml", "to-present"), ("svm",))
    assert (paper.note, paper.status, paper.rating) == ("50% **good**", "read", 4)
    assert paper.pdf == str(tmp_path / "pdfs" / "k.pdf")


@pytest.mark.parametrize(
    ("field", "path"),
    [
        ("/data/k.pdf", "/data/k.pdf"),
        ("Full Text:/data/k.pdf:application/pdf", "/data/k.pdf"),
        (r":C\:/data/k.pdf:PDF", "C:/data/k.pdf"),
        (r"PDF:C\:\\data\\k.pdf:application/pdf", r"C:\data\k.pdf"),
        (r"C:\data\k.pdf", r"C:\data\k.pdf"),
        (r":C$\backslash$:/data/k.pdf:pdf", "C:/data/k.pdf"),
        (":home/me/k.pdf:pdf", "/home/me/k.pdf"),
    ],
)
def test_each_tools_way_to_name_a_pdf_is_understood(read, field, path):
    assert read(f"@misc{{k, title = {{Kernels}}, file = {{{field}}}}}", "k.bib")[0].pdf == path


def test_bibtex_repeats_crossrefs_and_missing_keys_lose_nothing(read):
    papers = read(
        "% @article{gone, title = {Commented out}}\n"
        "@inproceedings{k, title = {First}, title = {Again}, crossref = {Book}}\n"
        "@inproceedings{k, title = {Second}, author = {{Barnes and Noble} and others}}\n"
        "@article{\n title = {Third}}\n@proceedings{book, title = {Proc. ICML}, year = 2008}"
    )
    assert [paper.title for paper in papers] == ["First", "Second", "Third", "Proc. ICML"]
    assert (papers[0].where, papers[1].authors) == ("ICML 2008", ("Barnes and Noble",))


def test_zotero_brings_tags_notes_key_and_pdf(read):
    (paper,) = read(
        "Key,Item Type,Title,Extra,Notes,File Attachments,Manual Tags,Automatic Tags\n"
        "AB12CD34,book,Kernels,Citation Key: mine,<p>Very <b>good</b></p>,/z/a.html; /z/k.pdf,to read; ml,svm\n"
    )
    assert (paper.key, paper.note, paper.pdf) == ("mine", "Very **good**", "/z/k.pdf")
    assert (paper.tags, paper.keywords, paper.kind) == (("ml", "to-read"), ("svm",), "book")


def test_a_databases_bookkeeping_is_not_taken_for_a_note(read):
    papers = read(
        "TY  - JOUR\nTI  - One\nN1  - Export Date: 5 May\nER  - \nTY  - JOUR\nTI  - Two\nN1  - Read again\nER  - "
    )
    assert [paper.note for paper in papers] == ["", "Read again"]


def test_a_papis_folder_brings_notes_tags_and_pdfs(library, write, tmp_path):
    write("papis/k/info.yaml", "title: Kernels\nref: mine\ntags: ml svm\nnotes: notes.tex\nfiles: [k.pdf]\n")
    write("papis/k/notes.tex", "See section 2.")
    pdf = write("papis/k/k.pdf", "%PDF-1.4")
    assert library.import_files([tmp_path / "papis"]).summary == "1 added"
    paper = library.get("mine")
    assert (paper.note, paper.tags, paper.pdf) == ("See section 2.", ("ml", "svm"), str(pdf))


def take_in(content):
    with suppress(Refused):
        for item in formats.read(Source("download.txt", content=content)):
            if isinstance(item, Record) and isinstance(paper := cleaned(item, {}), Paper):
                assert paper.title.isprintable() or not paper.title.isascii()
                Entry(item, paper)


@settings(max_examples=400)
@given(
    st.sampled_from([*PUBLISHED.values(), *PREPRINTS.values()]),
    st.lists(st.tuples(st.integers(0, 600), st.integers(0, 12), st.text('{}[]"\\,;:=#@%<>&*-\n\t\0 9é', max_size=4))),
)
def test_a_damaged_file_gives_papers_skips_or_a_refusal(text, edits):
    for at, length, inserted in edits:
        text = text[:at] + inserted + text[at + length :]
    take_in(text.encode())


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["value", "name", "x"]), inner),
    max_leaves=4,
)


@settings(max_examples=400)
@given(st.sampled_from(list(JSON.values())), st.data())
def test_a_json_value_of_the_wrong_type_is_no_crash(document, data):
    def spoiled(value):
        if data.draw(st.integers(0, 9)) == 9:
            return data.draw(ANY_JSON)
        if isinstance(value, dict):
            return {name: spoiled(inner) for name, inner in value.items()}
        return [spoiled(inner) for inner in value] if isinstance(value, list) else value

    take_in(json.dumps(spoiled(document)).encode())


@pytest.mark.parametrize("note", ["p→0", "✗", "↑ 2×", "好"])
def test_a_short_file_in_utf_8_is_read_as_that(read, note):
    assert read(f"title,note\nOwls,{note}\n", "owls.csv")[0].note == note


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16-le", "utf-16-be"])
def test_a_file_in_another_encoding_is_refused_in_one_line(sh, write, encoding):
    sh("import", write("owls.csv", "title\nフクロウ、夜の目\n".encode(encoding)), status=1)
    assert (sh.err.count("\n"), "--encoding" in sh.err) == (1, True)
