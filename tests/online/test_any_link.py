"""`add` with a paper's page, a PDF, a PMID, an ISBN or any other link."""

import json
from pathlib import Path

import pytest
from loopback import Reply
from pdf_writer import study

from shortlist import Library, ShortlistError
from shortlist.online.references import Reference, parsed
from shortlist.text.metadata.links import typed_references

PAGE = """<html><head><title>Journal | Salt</title><meta NAME="citation_title" content="Salt &amp; tides">
<meta name="citation_author" content="Noether, Emmy"><meta name="citation_author" content="Ada Lovelace">
<meta name="citation_journal_title" content="Notes on Water">
<meta name="citation_publication_date" content="2020/03/04">
<meta name="citation_volume" content="17"><meta name="citation_firstpage" content="69">
<meta name="citation_lastpage" content="79">
<meta name="citation_doi" content="10.5555/salt"><meta name="citation_pdf_url" content="/salt.pdf"></head></html>"""


@pytest.fixture
def online(library, services):
    with Library.open(library.path, services=services.urls, model="off") as opened:
        yield opened.online


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("https://aclanthology.org/2020.acl-main.207.pdf", "anthology", "2020.acl-main.207"),
        ("aclweb.org/anthology/N18-3011/", "anthology", "N18-3011"),
        ("https://proceedings.mlr.press/v139/radford21a/radford21a.pdf", "pmlr", "v139/radford21a"),
        ("https://pubmed.ncbi.nlm.nih.gov/25599403/?from=feed", "pmid", "25599403"),
        ("pmid: 25599403", "pmid", "25599403"),
        ("ISBN 0-306-40615-2", "isbn", "0306406152"),
        ("978-0-306-40615-7", "isbn", "9780306406157"),
        ("https://example.org/a#methods", "url", "https://example.org/a"),
        ("https://example.org/#/paper/7", "url", "https://example.org/#/paper/7"),
        ("www.example.org/a", "url", "https://www.example.org/a"),
        *(
            (text, "mistyped", text)
            for text in ("978-0-306-40615-8", "PMID:x1", "25599403", "hal-01234567", "CorpusID:215768677")
        ),
        *((text, "title", text) for text in ("COVID-19", "GPT-4", "Doing science", "Hal and the 1000 doors")),
    ],
)
def test_what_is_typed_is_known_for_what_it_is(text, kind, value):
    assert parsed(text) == Reference(kind, value)


def test_pasted_text_falls_into_its_references():
    pasted = "https://a.example/1, PMID: 12 pmid:13 A loose title ISBN 0-306-40615-2 www.b.example/2"
    expected = ["https://a.example/1", "PMID: 12", "pmid:13", "A loose title", "ISBN 0-306-40615-2", "www.b.example/2"]
    assert typed_references(pasted.split()) == expected


def test_a_papers_page_a_pdf_and_any_other_page_are_queued_in_one_step(library, online, services):
    replies = {"/salt": PAGE.encode(), "/get?id=7": study(), "/blog": "<title>Why\n tides – late</title>".encode()}
    for path, body in replies.items():
        services.script(path.partition("?")[0], Reply(body))
    _, (salt, lake, blog) = online.add([services.url + path for path in replies])
    assert (salt.title, salt.authors, salt.where, salt.doi) == (
        "Salt & tides",
        ("Emmy Noether", "Ada Lovelace"),
        "Notes on Water 2020",
        "10.5555/salt",
    )
    assert (salt.details["pages"], salt.details["date"], salt.pdf_url) == (
        "69–79",
        "2020-03-04",
        f"{services.url}/salt.pdf",
    )
    assert (lake.title, Path(lake.pdf).read_bytes()) == ("Counting Ripples on a Frozen Lake", study())
    assert (blog.title, blog.url, blog.kind) == ("Why tides – late", f"{services.url}/blog", "online")
    assert library.queue() == [salt, lake, blog]
    library.undo()
    assert library.papers.count() == 0


def test_a_pmid_an_isbn_and_the_anthology_ask_their_services_once(library, online, services):
    book = {
        "title": "Ice",
        "subtitle": "a history",
        "authors": [{"name": "Emmy Noether"}],
        "publish_date": "May 1999",
        "publishers": [{"name": "Cold Press"}],
    }
    services.script(
        "/pubmed/efetch.fcgi", Reply(b"\nPMID- 99000001\nTI  - Ginger on the ferry.\nFAU - Lovelace, Ada\nDP  - 2001\n")
    )
    services.script("/openlibrary/api/books", Reply(json.dumps({"ISBN:9780306406157": book}).encode()))
    services.script(
        "/acl/N18-3011.bib", Reply(b"@inproceedings{g, title={A graph}, url={https://aclanthology.org/N18-3011}}")
    )
    _, papers = online.add(["PMID:99000001", "9780306406157", "https://aclanthology.org/N18-3011.pdf"])
    assert [(each.title, each.year) for each in papers] == [
        ("Ginger on the ferry", 2001),
        ("Ice: a history", 1999),
        ("A graph", None),
    ]
    assert online.add(["pmid 99000001", "https://aclanthology.org/N18-3011/"])[1] == [papers[0], papers[2]]


@pytest.mark.parametrize("reply", [Reply(status=403), Reply(b"<title>Just a moment...</title>")])
def test_a_site_that_refuses_points_to_the_browser_button(library, online, services, reply):
    services.script("/paper", reply)
    with pytest.raises(ShortlistError, match="shortlist connector"):
        online.add(f"{services.url}/paper")
    assert library.papers.count() == 0


def test_a_link_to_a_pdf_keeps_its_link_and_tells_of_a_cut_file_or_a_login_page(library, online, services):
    services.script("/cut.pdf", Reply(study()[:300]))
    services.script("/locked.pdf", Reply(b"<title>Sign in</title>"))
    online.add([f"{services.url}/cut.pdf"])
    cut = library.get(1)
    assert (cut.url, cut.pdf.endswith("cut.pdf")) == (f"{services.url}/cut.pdf", True)
    assert "cut off" in library.pdfs.doubts()[1]
    with pytest.raises(ShortlistError, match="may need a login"):
        online.add([f"{services.url}/locked.pdf"])
