"""Completing papers from the catalogues."""

import pytest
from pdf_writer import article

from shortlist import Library

TITLE = "Counting Ripples on a Frozen Lake"
BY = {"authors": ["Ada Lovelace"]}


@pytest.fixture
def online(library, services):
    with Library.open(library.path, services=services.urls) as opened:
        yield opened.online


def test_a_doi_completes_a_paper_but_not_what_was_corrected(library, online, services, add):
    (paper,) = add({"title": TITLE, "doi": "10.5555/ice", "year": 2014})
    library.edit(paper, venue="My Name for It")
    services.doi_paper("10.5555/ice", TITLE, **BY)
    found = online.look_up([paper.id])
    assert ("authors", "", "Ada Lovelace") in [(each.field, each.old, each.new) for each in found.changes]
    assert library.get(paper.id).authors == ()
    assert online.apply(found) == found.changes
    assert (library.get(paper.id).authors, library.get(paper.id).venue) == (("Ada Lovelace",), "My Name for It")
    assert online.look_up([paper.id]).changes == []
    assert (library.undo(), library.get(paper.id).authors) == ("refresh papers", ())


def test_a_preprint_gains_its_published_version_and_keeps_its_key(library, online, services, add):
    (paper,) = add({"title": TITLE, "url": "https://arxiv.org/abs/2101.00001", "venue": "arXiv", "year": 2021, **BY})
    services.arxiv_paper("2101.00001", TITLE, **BY)
    services.doi_paper("10.5555/sequel", f"{TITLE} II", year=2022, **BY)
    services.doi_paper("10.5555/namesake", TITLE, authors=["Alan Turing"], year=2022)
    services.doi_paper("10.5555/ice", TITLE, year=2022, **BY)
    services.crossref_finds("10.5555/sequel", "10.5555/namesake", "10.5555/ice")
    online.apply(online.look_up([paper.id]))
    now = library.get(paper.id)
    assert (now.where, now.doi, now.arxiv_id, now.key) == ("Nature 2022", "10.5555/ice", "2101.00001", paper.key)


def test_a_pdf_with_no_id_is_found_by_its_title_and_no_longer_in_doubt(library, online, services, write):
    library.import_files([write("a.pdf", article(TITLE, ""))])
    services.arxiv_paper("2101.00001", TITLE, abstract="Ice sings.", **BY)
    assert library.pdfs.doubts()
    online.apply(online.look_up())
    paper = library.get(1)
    assert (paper.arxiv_id, paper.authors, paper.abstract) == ("2101.00001", ("Ada Lovelace",), "Ice sings.")
    assert not library.pdfs.doubts()


def test_the_doi_of_another_paper_is_reported_and_changes_nothing(online, services, add):
    (paper,) = add({"title": TITLE, "doi": "10.5555/wrong", **BY})
    services.doi_paper("10.5555/wrong", "Baking Bread at Altitude", authors=["Alan Turing"])
    found = online.look_up([paper.id])
    assert (found.changes, "Baking Bread" in found.failures[paper.key]) == ([], True)


def test_the_shell_refreshes_kept_papers_and_fails_in_one_line_offline(sh, library, services, add, write, monkeypatch):
    kept, _ = add({"title": TITLE, "doi": "10.5555/ice"}, {"title": "Never Looked At", "doi": "10.5555/other"})
    library.set_status([kept.id], "queued")
    services.doi_paper("10.5555/ice", TITLE, **BY)
    monkeypatch.setenv("SHORTLIST_LIBRARY", str(library.path))
    sh("refresh", status=1)
    assert sh.err.startswith(f"{kept.key}: ")
    monkeypatch.setenv("SHORTLIST_CONFIG", str(write("config.toml", services.config)))
    assert "Ada Lovelace" in sh("refresh", "--dry-run")
    assert library.get(kept.id).authors == ()
    sh("refresh")
    assert library.get(kept.id).authors == ("Ada Lovelace",)
    assert not any("other" in request.path for request in services.requests)
