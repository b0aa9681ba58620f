"""Getting a conference, adding by reference and following arXiv, through the real client."""

import subprocess
import sys

import pytest
from loopback import Reply, feed

from shortlist import Library, ShortlistError
from shortlist.online.references import Reference, parsed

ATTENTION, RESNET, DEEP = "1706.03762", "1512.03385", "10.1038/nature14539"
QUERY = "/arxiv/query"


@pytest.fixture
def played(services):
    played = services
    played.arxiv_paper(ATTENTION, "Attention Is All You Need", authors=["Ashish Vaswani"], days_ago=3000)
    played.arxiv_paper(RESNET, "Deep Residual Learning for Image Recognition", authors=["Kaiming He"], days_ago=4000)
    played.doi_paper(DEEP, "Deep learning", authors=["Yann LeCun", "Yoshua Bengio", "Geoffrey Hinton"])
    return played


@pytest.fixture
def online(library, played):
    with Library.open(library.path, services=played.urls) as opened:
        yield opened.online


def titles(papers):
    return [paper.title for paper in papers]


def everything(library):
    return library.papers.get(library.papers.all_ids())


def test_the_list_of_services_loads_without_httpx():
    code = "import sys, shortlist.online.services; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("urls", "named"), [({"arxive": "http://127.0.0.1"}, "arxive"), ({"doi": "doi"}, "https")])
def test_a_mistake_in_the_services_table_is_named(library, urls, named):
    with pytest.raises(ShortlistError, match=named):
        Library.open(library.path, services=urls)


def test_a_conference_arrives_with_its_venue_progress_and_credit(library, online, played):
    played.conference("nips", 2024, ["Spiking Networks", {"title": "Not Taken", "status": "Reject"}])
    told = []
    report = online.conference("NeurIPS", 2024, tags=["skim"], progress=lambda *step: told.append(step))
    assert [(p.title, p.where, p.tags, p.status) for p in everything(library)] == [
        ("Spiking Networks", "NeurIPS 2024", ("skim",), "new")
    ]
    assert [skipped.reason for skipped in report.skipped] == ["rejected submission"]
    assert ("Downloading NeurIPS 2024: 0.0 MB", 1.0) in told
    again = online.conference("nips", 2024, include_rejected=True)
    assert (again.added, again.unchanged) == (1, 1)


def test_a_conference_too_large_for_the_usual_address_is_got_from_the_other(library, online, played):
    played.conference("iclr", 2025, ["Flow Matching"])
    played.files["/papercopilot_large/iclr/iclr2025.json"] = played.files["/papercopilot/iclr/iclr2025.json"]
    played.files["/papercopilot/iclr/iclr2025.json"] = Reply(b"version https://git-lfs.github.com/spec/v1\nsize 9\n")
    assert online.conference("iclr", 2025).added == 1


@pytest.mark.parametrize(
    ("venue", "year", "message", "requests"),
    [("icml", 1999, "no list for ICML 1999", 1), ("../x", 2025, "short name", 0), ("icml", 25, "four digits", 0)],
)
def test_an_unknown_conference_is_named(online, played, venue, year, message, requests):
    with pytest.raises(ShortlistError, match=message):
        online.conference(venue, year)
    assert len(played.requests) == requests


@pytest.mark.parametrize(
    ("typed", "kind", "value"),
    [
        ("1706.03762v5", "arxiv_id", ATTENTION),
        ("arXiv:1706.03762", "arxiv_id", ATTENTION),
        ("https://arxiv.org/pdf/1706.03762v2.pdf", "arxiv_id", ATTENTION),
        ("https://huggingface.co/papers/1706.03762", "arxiv_id", ATTENTION),
        ("https://doi.org/10.48550/arXiv.1706.03762", "arxiv_id", ATTENTION),
        ("hep-th/9711200", "arxiv_id", "hep-th/9711200"),
        ("doi:10.1038/NATURE14539", "doi", DEEP),
        ("https://doi.org/10.1038%2Fnature14539?via=mail#top", "doi", DEEP),
        ("https://dl.acm.org/doi/abs/10.1145/3065386", "doi", "10.1145/3065386"),
        ("https://www.frontiersin.org/articles/10.3389/fnins.2018.00774/full", "doi", "10.3389/fnins.2018.00774"),
        ("https://www.biorxiv.org/content/10.1101/2021.10.04.463034v2.full", "doi", "10.1101/2021.10.04.463034"),
        ("https://openreview.net/forum?id=YicbFdNTTy", "openreview_id", "YicbFdNTTy"),
        ("https://example.org/paper", "url", "https://example.org/paper"),
        ("1706.037", "mistyped", "1706.037"),
        ("10.1038", "mistyped", "10.1038"),
        ("Word2vec", "title", "Word2vec"),
        ("3D Gaussian Splatting", "title", "3D Gaussian Splatting"),
    ],
)
def test_a_reference_is_understood_however_it_is_written(typed, kind, value):
    assert parsed(typed) == Reference(kind, value)


def test_added_papers_are_queued_in_the_order_given_and_undone_together(library, online):
    report, added = online.add([DEEP, ATTENTION, "A Talk I Heard", f"arxiv.org/abs/{RESNET}v1", ATTENTION])
    assert (report.added, report.skipped) == (4, [])
    assert library.queue() == added
    deep, attention, talk, _ = library.queue()
    assert (deep.doi, deep.venue, deep.year, deep.key) == (DEEP, "Nature", 2015, "lecun2015deep")
    assert (attention.arxiv_id, attention.authors, talk.title) == (ATTENTION, ("Ashish Vaswani",), "A Talk I Heard")
    library.undo()
    assert (everything(library), library.undo()) == ([], None)


def test_a_bad_reference_never_costs_the_others(library, online):
    bad = ["1799.00001", "1706.99999", "10.1000/none", "ftp://example.org/x", "1706.037", "long " * 500]
    report, _ = online.add([ATTENTION, *bad, RESNET, DEEP])
    assert [paper.arxiv_id or paper.doi for paper in library.queue()] == [ATTENTION, RESNET, DEEP]
    causes = ["does not accept", "no paper with", "no such DOI", "Only http", "looks like an id", "longer than"]
    for skipped, reference, cause in zip(report.skipped, bad, causes, strict=True):
        assert skipped.where[:20] == reference[:20]
        assert cause in skipped.reason


def test_a_paper_in_the_library_is_queued_without_a_request(library, online, played, add):
    known = add(
        {
            "title": "Attention Is All You Need",
            "authors": ["Ashish Vaswani"],
            "url": f"https://arxiv.org/abs/{ATTENTION}",
        },
        {"title": "Deep learning", "doi": DEEP},
        {"title": "An Image is Worth 16x16 Words", "url": "https://openreview.net/forum?id=YicbFdNTTy"},
        {"title": "Denoising Diffusion Probabilistic Models", "authors": ["Jonathan Ho"]},
    )
    library.set_status([known[1].id], "reading")
    typed = [ATTENTION, DEEP, "openreview.net/pdf?id=YicbFdNTTy", "denoising diffusion probabilistic models"]
    report, added = online.add(typed, tags=["soon"])
    assert (report.added, report.unchanged, [paper.id for paper in added], played.requests) == (
        0,
        4,
        [paper.id for paper in known],
        [],
    )
    assert [paper.status for paper in everything(library)] == ["queued", "reading", "queued", "queued"]
    assert {paper.tags for paper in everything(library)} == {("soon",)}
    library.undo()
    assert [(paper.status, paper.tags) for paper in library.queue()] == [("reading", ())]


def test_a_title_that_two_papers_share_is_not_guessed_at(online, add):
    add(
        {"title": "Deep Learning", "authors": ["Yann LeCun"]}, {"title": "Deep Learning", "authors": ["Ian Goodfellow"]}
    )
    with pytest.raises(ShortlistError, match="Papers 1, 2 have this title"):
        online.add(["Deep learning"])


def test_offline_a_typed_title_is_still_added(library, online, played):
    played.stop()
    report, _ = online.add([ATTENTION, "A Talk I Heard", DEEP])
    assert titles(library.queue()) == ["A Talk I Heard"]
    assert ["internet connection" in skipped.reason for skipped in report.skipped] == [True, True]


def test_a_spurious_empty_reply_is_not_taken_for_an_unknown_id(online, played):
    played.script(QUERY, feed())
    assert online.add([ATTENTION])[0].added == 1


def test_a_doi_that_leads_only_to_a_web_page_is_refused(library, online, played):
    played.script(f"/doi/{DEEP}", Reply(b"<html><body>Buy this article</body></html>"))
    with pytest.raises(ShortlistError, match="no details"):
        online.add([DEEP])
    assert everything(library) == []


def test_a_later_get_corrects_a_paper_that_was_under_review(tmp_path, services):
    with Library.open(tmp_path / "a.db", services=services.urls) as library:
        services.conference("iclr", 2027, [{"title": "A First Title", "status": "Active"}])
        report = library.online.conference("iclr", 2027)
        assert "no abstracts" in report.warnings[0].reason
        assert library.export.text("first", format="bibtex").startswith("@misc{")
        services.conference("iclr", 2027, [{"title": "A Better Title", "status": "Oral"}])
        assert library.online.conference("iclr", 2027).summary == "0 added, 1 merged"
        assert (library.get(1).title, library.get(1).decision) == ("A Better Title", "oral")


@pytest.mark.parametrize(
    ("link", "doi"),
    [
        ("https://www.biorxiv.org/content/10.64898/2026.01.02.123456v2.full", "10.64898/2026.01.02.123456"),
        ("https://journals.plos.org/plosone/article?id=10.1371/journal.pone.0000001", "10.1371/journal.pone.0000001"),
        ("https://direct.mit.edu/tacl/article/doi/10.1162/tacl_a_00001/12345/A-Title", "10.1162/tacl_a_00001"),
        ("https://academic.oup.com/nar/advance-article/doi/10.1093/nar/gkaa001/5700001", "10.1093/nar/gkaa001"),
    ],
)
def test_publishers_links_give_their_doi(tmp_path, services, link, doi):
    services.doi_paper(doi, "Mud Flats")
    with Library.open(tmp_path / "a.db", services=services.urls) as library:
        assert library.online.add(link)[1][0].doi == doi


def test_arxivs_406_is_waited_out(tmp_path, services):
    services.arxiv_paper("1706.03762", "Mud Flats")
    services.script("/arxiv/query", Reply(status=406))
    with Library.open(tmp_path / "a.db", services=services.urls) as library:
        assert library.online.add("1706.03762")[0].added == 1


def test_a_bad_no_proxy_is_named(library, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "fd00::/8")
    with pytest.raises(ShortlistError, match="NO_PROXY"):
        library.online.add("1706.03762")
