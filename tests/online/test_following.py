"""Following arXiv, OpenAlex, bioRxiv and feeds, against each service's documented replies."""

import json
from datetime import UTC, date, datetime, timedelta

import pytest
from loopback import Reply, arxiv_id, oai

from shortlist import Library, ShortlistError
from shortlist.online import openalex
from shortlist.online.arxiv_categories import set_of

OAI = "/arxiv_oai"


@pytest.fixture
def library(tmp_path, services):
    with Library.open(tmp_path / "library.db", services=services.urls, model="off") as opened:
        yield opened


@pytest.fixture
def online(library):
    return library.online


def announce(services, count, first=0, **details):
    for n in range(first, first + count):
        services.arxiv_paper(arxiv_id(n, details.get("days_ago", 1)), f"Study{n} of Networks", **details)


def titles(library, query=""):
    return sorted(paper.title for paper in library.search(query, limit=None).papers if not paper.partial)


def test_following_takes_any_letter_case_and_can_be_undone(library, online):
    for source in ("CS.lg", "cs.LG", "cond-mat.Soft", "arXiv:quant-ph", "bioRxiv:Cell Biology"):
        online.follow(source)
    assert online.follows() == ["biorxiv:cell-biology", "cond-mat.soft", "cs.LG", "quant-ph"]
    online.unfollow(["cs.lg", "biorxiv:cell_biology"])
    assert online.follows() == ["cond-mat.soft", "quant-ph"]
    library.undo()
    assert "cs.LG" in online.follows()


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("cs.ML", "Did you mean cs.LG or stat.ML?"),
        ("hep-ht", "hep-th"),
        ("cs.LG OR all:x", "not an arXiv category"),
        ("biorxiv:neurosci", "biorxiv:neuroscience"),
        ("medrxiv:", "not a subject"),
        ("author:", "names nothing"),
        ("author:Nobody", "knows no author"),
        ("cites:nokey", "no paper"),
        ("file:///etc/passwd", "not an arXiv category"),
    ],
)
def test_what_cannot_be_followed_is_refused_with_the_nearest_thing(online, typed, cure):
    with pytest.raises(ShortlistError) as refusal:
        online.follow(["cs.CL", typed])
    assert (cure in str(refusal.value), online.follows()) == (True, [])


def test_each_category_has_its_set():
    sets = ["cs:cs:LG", "cs", "physics:hep-th", "physics:astro-ph:CO", "physics:physics:optics", "q-bio:q-bio:NC"]
    assert list(map(set_of, ["cs.LG", "cs", "hep-th", "astro-ph.CO", "physics.optics", "q-bio.NC"])) == sets


def test_fetching_with_nothing_followed_says_how_to_follow(online):
    with pytest.raises(ShortlistError, match="shortlist follow"):
        online.fetch()


def test_a_fetch_pages_through_the_last_week_and_the_next_brings_only_news_held_papers_too(library, online, services):
    announce(services, 7)
    announce(services, 1, first=50, days_ago=9)
    announce(services, 1, first=60, category="math.AG")
    online.follow("cs.LG")
    assert (online.fetch().summary, len(services.requests)) == ("7 added", 3)
    assert {(paper.status, paper.source) for paper in library.search("").papers} == {("new", "arXiv cs.LG")}
    step = library.housekeeping.last_step()
    assert (online.fetch().summary, library.housekeeping.last_step()) == ("0 added", step)
    assert services.requests[-1].query["from"] == str(datetime.now(UTC).date())
    announce(services, 1, first=7, days_ago=0, held=40)
    assert online.fetch().summary == "1 added"


def test_undoing_a_fetch_lets_the_next_bring_its_papers_again(library, online, services):
    announce(services, 2, days_ago=5)
    online.follow("cs")
    online.fetch()
    library.undo()
    assert online.fetch().added == 2


def test_a_revised_old_paper_is_no_news_but_its_comment_reaches_one_that_is_here(library, online, services, sh):
    services.arxiv_paper("1706.03762", "Attention Is All You Need", days_ago=3000)
    (paper,) = online.add("1706.03762")[1]
    services.arxiv_paper("1706.03762", "Attention Is All You Need", comment="Accepted at NeurIPS 2017")
    services.arxiv_paper("1512.03385", "Deep Residual Learning", comment="Fixed a typo")
    online.follow("cs.LG")
    assert online.fetch().summary == "0 added, 1 merged"
    assert "Accepted at NeurIPS 2017" in sh("show", paper.key)
    assert (
        "NeurIPS 2017" not in library.export.text("attention", format="bibtex"),
        titles(library, "follow:cs.LG"),
    ) == (True, [])


def test_a_removed_paper_does_not_come_back_unless_it_is_asked_for(library, online, services):
    announce(services, 3, days_ago=0, category="cs.LG stat.ML")
    online.add(arxiv_id(2, 0))
    library.remove(1)
    online.follow("cs.LG")
    assert online.fetch().added == 2
    library.remove(library.search("study0").papers[0])
    online.follow("stat.ML")
    assert titles(library, "follow:stat.ML") == []
    assert (online.fetch().summary, titles(library)) == ("0 added", ["Study1 of Networks"])
    assert titles(library, "follow:stat.ML") == titles(library, "follow:cs.lg") == ["Study1 of Networks"]
    assert online.add(arxiv_id(0, 0))[0].added == 1


def test_an_empty_page_in_a_listing_and_a_deleted_record_are_passed_over(online, services):
    announce(services, 4)
    token = json.dumps({"metadataPrefix": "arXiv", "set": "cs", "from": "2000-01-01"})
    deleted = '<record><header status="deleted"><identifier>oai:arXiv.org:1</identifier></header></record>'
    services.script(OAI, oai(f"<ListRecords>{deleted}<resumptionToken>{token}</resumptionToken></ListRecords>"))
    online.follow("cs.LG")
    assert online.fetch().summary == "4 added"


@pytest.mark.parametrize(
    "failure",
    [
        oai('<error code="badResumptionToken">It has expired.</error>'),
        Reply(status=429),
        Reply(status=406),
        Reply(b"<html>Please log in</html>"),
        Reply(oai("").body, cut=True),
    ],
)
def test_a_fetch_that_fails_half_way_keeps_its_papers_and_the_next_finishes_it(online, services, failure):
    announce(services, 7, days_ago=5)
    services.script(OAI, None, *[failure] * (1 if failure.body and not failure.cut else 4))
    online.follow("cs.LG")
    report = online.fetch()
    assert (report.added, [skipped.where for skipped in report.skipped]) == (3, ["cs.LG"])
    assert online.fetch().summary == "4 added"


def test_a_cancelled_fetch_skips_no_paper(library, online, services):
    services.PAGE = 200
    announce(services, 151, days_ago=5)
    online.follow("cs.LG")
    told = [""]
    assert online.fetch(progress=lambda text, _: told.append(text), cancelled=lambda: "Importing" in told[-1]).cancelled
    assert (library.papers.count(), online.fetch().added) == (100, 51)


def test_a_query_narrows_a_follow(library, online, services):
    for n, title in enumerate(["Spiking Networks", "Speaking Robots", "A Survey of Spiking", "Neuromorphic Chips"]):
        services.arxiv_paper(arxiv_id(n, 0), title, days_ago=0)
    with pytest.raises(ShortlistError, match="no field “autor”: try author"):
        online.follow("cs.LG", query="autor:ada")
    online.follow("cs.LG", query="spiking OR neuromorphic -survey")
    online.follow("cs.LG")
    online.fetch()
    assert titles(library) == ["Neuromorphic Chips", "Spiking Networks"]
    online.follow("cs.LG", query="")
    assert online.fetch().added == 2


def test_a_fetch_whose_query_could_not_be_tried_loses_no_paper(library, online, services, monkeypatch):
    def full(*_):
        raise ShortlistError("The disk is full.")

    services.arxiv_paper(arxiv_id(1, 0), "Spiking Networks", days_ago=5)
    online.follow("cs.LG", query="spiking")
    with monkeypatch.context() as patch, pytest.raises(ShortlistError, match="disk is full"):
        patch.setattr("shortlist.db.tables.papers.Papers.insert", full)
        online.fetch()
    assert online.fetch().added == 1


def author(id, name, **fields):
    return {"id": f"https://openalex.org/{id}", "display_name": name, "works_count": 12} | fields


def test_an_author_is_followed_by_name_and_late_indexing_misses_nothing(library, online, services):
    services.authors = [author("A1000", "Ada Lovelace"), author("A2000", "Ada Lovelace Byron")]
    for n in range(4):
        services.work(f"W{n}", f"Note {'I' * (n + 1)}", abstract_inverted_index={"Engines": [0], f"count{n}.": [1]})
    services.work("W8", "By Another", author="A2000")
    services.work("W9", "Long Ago", days_ago=900)
    assert online.follow("author:ada lovelace") == ["author:Ada Lovelace"]
    assert (online.fetch().summary, library.search("count2").papers[0].abstract) == ("4 added", "Engines count2.")
    services.work("W5", "Indexed Late", days_ago=100)
    assert online.fetch().summary == "1 added"
    online.unfollow("author:A1000")
    assert online.follows() == []


def test_namesakes_are_offered_by_id_and_a_merged_id_or_an_orcid_leads_to_the_author(online, services):
    place = {"last_known_institutions": [{"display_name": "Cambridge"}]}
    services.authors = [author("A1000", "Ada Lovelace", **place), author("A2000", "Ada Lovelace")]
    with pytest.raises(ShortlistError, match=r"author:A1000 \(Ada Lovelace, Cambridge, 12 works\); author:A2000"):
        online.follow("author:Ada Lovelace")
    services.files["/openalex/authors/A9999"] = Reply(status=301, headers={"Location": "/openalex/authors/A1000"})
    services.files["/openalex/authors/A1000"] = Reply(json.dumps(services.authors[0]).encode())
    services.files["/openalex/authors/orcid:0000-0002-1825-0097"] = Reply(json.dumps(services.authors[1]).encode())
    online.follow("author:A9999")
    online.follow("author:https://orcid.org/0000-0002-1825-0097")
    assert online.follows() == ["author:Ada Lovelace", "author:Ada Lovelace (A2000)"]


def test_the_papers_that_cite_mine_or_its_preprint_come(library, online, services, add):
    (mine,) = add({"title": "My Own Paper", "doi": "10.1000/mine", "arxiv_id": "2001.00001"})
    for doi, id in (("10.1000/mine", "W100"), ("10.48550/arxiv.2001.00001", "W200")):
        services.files[f"/openalex/works/doi:{doi}"] = Reply(json.dumps({"id": f"https://openalex.org/{id}"}).encode())
    for n, cited in enumerate(["W100", "W200", "W300"]):
        services.work(f"W{n}", f"Citing {cited}", cites=cited)
    online.follow(f"cites:{mine.id}")
    online.fetch()
    assert titles(library, f"follow:cites:{mine.key}") == ["Citing W100", "Citing W200"]


def test_openalex_is_not_asked_for_more_than_a_share_of_its_daily_limit(online, services, monkeypatch):
    monkeypatch.setattr(openalex, "MOST_PAGES", 2)
    services.authors = [author("A1000", "Ada Lovelace")]
    for n in range(9):
        services.work(f"W{n}", f"Study{n} of Engines")
    online.follow("author:Ada Lovelace")
    report = online.fetch()
    assert (report.added, "daily limit" in report.skipped[0].reason) == (6, True)


def test_a_subject_of_biorxiv_or_medrxiv_brings_first_versions_whatever_the_total_says(library, online, services):
    for n in range(4):
        services.preprint(n, f"Helix {'I' * (n + 1)}")
    services.preprint(7, "Revised Long After", version=3)
    services.preprint(8, "Another Subject", category="ecology")
    services.preprint(9, "Cholera on Broad Street", server="medrxiv", category="epidemiology")
    first_day = date.today() - timedelta(days=10)
    online.follow(["biorxiv:cell biology", "medrxiv:epidemiology"])
    services.script(f"/biorxiv_api/details/biorxiv/{first_day}/{date.today()}/3", Reply(b'{"messages": []}'))
    assert online.fetch().summary == "5 added"
    (paper,) = library.search("cholera").papers
    assert (paper.venue, paper.doi, paper.abstract, paper.authors) == (
        "medRxiv",
        "10.64898/9",
        "",
        ("R. Franklin", "R. G. Gosling"),
    )
    assert online.fetch().summary == "0 added"


def test_what_biorxiv_left_out_of_a_listing_comes_with_the_next_fetch(online, services):
    for n, days_ago in enumerate((9, 8, 7, 6)):
        services.preprint(n, f"Helix {'I' * (n + 1)}", days_ago=days_ago)
    online.follow(["biorxiv:cell biology"])
    days = f"{date.today() - timedelta(days=10)}/{date.today()}"
    services.script(f"/biorxiv_api/details/biorxiv/{days}/3", *[Reply(b'{"messages": []}')] * 2)
    assert [online.fetch().added for _ in range(2)] == [3, 1]


FEEDS = {
    "rss": """<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
        <title>Owl Letters: Table of Contents</title><item><title>Night Vision</title>
        <link>https://example.org/2401.12345</link><description>&lt;p&gt;Owls see well.&lt;/p&gt;</description>
        <dc:creator>Lovelace, Ada</dc:creator><dc:creator>Babbage, Charles</dc:creator>
        <dc:identifier>doi:10.1000/owl</dc:identifier>
        <pubDate>Mon, 01 Mar 2027 00:00:00 GMT</pubDate></item></channel></rss>""",
    "rdf": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/">
        <channel><title>Latest</title></channel>
        <item><title>Night Vision</title><link>https://example.org/2401.12345</link>
        <description>Owls see well.</description><dc:creator>Ada Lovelace, Charles Babbage</dc:creator>
        <dc:date>2027-03-01</dc:date><prism:doi>10.1000/owl</prism:doi>
        <prism:publicationName>Owl Letters</prism:publicationName></item></rdf:RDF>""",
    "atom": """<feed xmlns="http://www.w3.org/2005/Atom"><title>Owl Letters</title><entry><title>Night Vision</title>
        <link rel="enclosure" href="https://example.org/cover.png"/><link href="https://example.org/2401.12345"/>
        <author><name>Ada Lovelace</name></author><author><name>Charles Babbage</name></author><doi>10.1000/owl</doi>
        <updated>2027-03-01T00:00:00Z</updated><summary>Owls see well.</summary></entry></feed>""",
}
FEEDS["rss with the publisher in its title"] = FEEDS["rss"].replace(
    "Owl Letters: Table of Contents", "RSC - Owl Letters latest articles"
)


@pytest.mark.parametrize("kind", FEEDS)
def test_a_journals_feed_is_followed(library, online, services, kind):
    services.files["/journal"] = Reply(FEEDS[kind].encode())
    online.follow(f"{services.url}/journal")
    online.fetch()
    (paper,) = library.search("").papers
    assert (paper.title, paper.abstract, paper.authors) == (
        "Night Vision",
        "Owls see well.",
        ("Ada Lovelace", "Charles Babbage"),
    )
    assert (paper.where, paper.doi, paper.url) == ("Owl Letters 2027", "10.1000/owl", "https://example.org/2401.12345")
    assert library.news.all()[0].new == 1
    library.remove(paper)
    assert online.fetch().summary == "0 added"


def test_one_failing_source_does_not_stop_the_others(online, services):
    announce(services, 2)
    services.authors = [author("A1000", "Ada Lovelace")]
    services.files |= {"/page": Reply(b"<html></html>"), "/cut": Reply(FEEDS["rss"][:300].encode())}
    online.follow(["cs.LG", "author:Ada Lovelace", *(f"{services.url}/{name}" for name in ("page", "cut", "gone"))])
    services.script("/openalex/works", Reply(status=429, headers={"Retry-After": "30000"}))
    report = online.fetch()
    assert report.added == 2
    for skipped, cause in zip(report.skipped, ["500 minutes", "cut short", "404", "not an RSS"], strict=True):
        assert cause in skipped.reason


def test_a_follow_travels_with_its_query_and_id(library, online, services, tmp_path, add):
    add({"title": "Any Paper"})
    services.authors = [author("A1000", "Ada Lovelace")]
    services.work("W1", "Engines")
    services.work("W2", "Poetry")
    online.follow("author:Ada Lovelace", query="engines")
    library.sync(tmp_path / "shared")
    library.export.write(tmp_path / "all.jsonl", library.export.scope(everything=True))
    for way, source in (("sync", "shared"), ("import_files", "all.jsonl")):
        with Library.open(tmp_path / f"{way}.db", services=services.urls) as other:
            getattr(other, way)(tmp_path / source)
            assert (other.online.fetch().added, titles(other, "engines")) == (1, ["Engines"])


def test_follows_and_saved_searches_count_what_is_new_since_the_last_look(library, online, services, sh, write):
    write("config.toml", services.config)
    announce(services, 3)
    sh("follow", "cs.LG", "--query", "networks")
    sh("fetch")
    sh("saved", "add", "nets", "networks")
    library.set_status(1, "dismissed")
    assert [(each["name"], each["new"], each["undecided"]) for each in sh("news", "--json")] == [
        ("cs.LG", 2, 2),
        ("nets", 0, 2),
    ]
    assert len(sh("news", "cs.lg").splitlines()) == 2
    announce(services, 1, first=3, days_ago=0)
    sh("fetch")
    assert [(each.shown, titles(library, each.query)) for each in library.news.all()] == [
        ("1 new · 3 undecided", ["Study3 of Networks"])
    ] * 2
    assert sh("follow") == "cs.LG\n"


def test_a_digest_has_the_best_for_each_list_once_and_no_note(library, services, sh, write, add):
    write("config.toml", 'model = "off"\n' + services.config)
    owls, ice = add({"title": "Owls hunt mice at night"}, {"title": "Glaciers and melting ice"})
    library.lists.add("Birds", owls)
    library.lists.add("Ice", ice)
    library.lists.create("Empty")
    library.set_note(owls, "A secret")
    library.set_status([owls, ice], "read")
    abstract = "Much is unknown. We show that it matters. That is all."
    for n, title in enumerate(["How owls find mice", "Ice shelves and glaciers", "Tax law"]):
        services.arxiv_paper(arxiv_id(n), title, abstract=abstract, comment="Accepted at ICML" * (n == 0))
    sh("follow", "cs.LG")
    digest = sh("digest", "--fetch", "--limit", 1)
    _, birds, cold, rest = digest.split("\n## ")
    assert ("How owls" in birds, "Accepted at ICML" in birds, "Ice shelves" in cold, "Tax law" in rest) == (True,) * 4
    assert ("> We show that it matters.\n" in birds, "secret" in digest) == (True, False)
    assert (sh("digest", "--fetch"), sh.err) == ("", "")
    assert sh("digest", "--since", "7d", "--limit", 1) == digest
    sh("digest", "--since", "lately", status=1)
