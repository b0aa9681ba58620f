"""One meaning of "mine", projects as lists, the inbox, and what needs attention."""

from datetime import date

import pytest
from machines import settle
from pdf_writer import article
from processes import UNTITLED

from shortlist import Library
from shortlist.library import attention
from shortlist.seeds import SAMPLES

WORK = {
    "later": lambda library, _: library.set_status(3, "later"),
    "rating": lambda library, _: library.rate(3, 1),
    "note": lambda library, _: library.set_note(3, "Why?"),
    "tag": lambda library, _: library.add_tag(3, "ml"),
    "list": lambda library, _: library.lists.add("Thesis", 3),
    "correction": lambda library, _: library.edit(3, year=1999),
    "file": lambda library, file: library.pdfs.attach(3, file),
    "own": lambda library, _: library.states.set_own(3),
}


def ids(library, query):
    return sorted(paper.id for paper in library.search(query, None).papers)


@pytest.mark.parametrize("work", WORK.values(), ids=WORK)
def test_any_work_makes_a_paper_mine_for_search_triage_citing_and_sync(samples, write, tmp_path, work):
    work(samples, write("notes.txt", "Slides"))
    assert (ids(samples, "is:mine"), len(ids(samples, "-is:mine"))) == ([3], 37)
    assert 3 not in [paper.id for paper in samples.suggest(limit=50)]
    assert samples.searches.to_cite("", 5)[0].id == 3
    report = samples.sync(tmp_path / "shared")
    assert (report.sent, report.stayed) == (1, 37)
    samples.undo()
    assert ids(samples, "is:mine") == []


def test_turning_a_paper_down_does_not_make_it_mine_but_still_syncs(samples, tmp_path):
    samples.lists.create("Thesis")
    samples.lists.pass_over("Thesis", 1)
    samples.set_status(2, "dismissed")
    assert (ids(samples, "is:mine"), ids(samples, "is:dism"), samples.sync(tmp_path / "shared").sent) == ([], [2], 2)


def test_only_a_first_sync_says_what_stayed_behind(samples, write, tmp_path):
    samples.pdfs.attach(1, write("a.pdf", article("Singing Ice")))
    first, second = (samples.syncing.notices(samples.sync(tmp_path / "shared")) for _ in range(2))
    assert ([notice.partition(" stayed")[0] for notice in first], second) == (["37 papers", "1 file"], [])


def test_untitled_samples_gain_their_titles_and_keep_their_keys(samples, tmp_path):
    keys = [paper.key for paper in samples.papers.get(samples.papers.all_ids())]
    samples.set_note("deeptage2025", "Mine")
    assert samples.import_files(SAMPLES).merged == 38
    with Library.open(tmp_path / "new.db", model="off") as new:
        new.import_files(SAMPLES)
        assert (new.import_files(UNTITLED).added, ids(new, "is:mine")) == (0, [])
        for library in (samples, new):
            papers = library.papers.get(library.papers.all_ids())
            assert [paper.key for paper in papers if paper.authors and paper.url and not paper.title_derived] == keys
    assert (samples.get("deeptage2025").note, samples.duplicates.merged()) == ("Mine", [])


def test_a_list_is_offered_what_its_query_finds_and_its_follows_bring(samples, services, add):
    with Library.open(samples.path, services=services.urls, model="off") as library:
        library.lists.create("Thesis")
        library.lists.set_query("Thesis", "owls")
        library.online.follow("cs.LG", for_list="Thesis")
        services.arxiv_paper(f"{date.today():%y%m}.00001", "Moths at Lamps", days_ago=0)
        library.online.fetch()
        add({"title": "Owls at Dusk"}, {"title": "Herons at Dawn"})
        assert {paper.title for paper in library.suggest(for_list="Thesis")} == {"Moths at Lamps", "Owls at Dusk"}
        inbox = library.news.inbox()
        assert ([(each.name, each.new) for each in inbox.sources], inbox.new) == ([("cs.LG", 1), ("Thesis", 2)], 2)
        library.news.note_look("list", "Thesis")
        assert library.news.inbox().new == 1
        library.online.unfollow("cs.LG", for_list="Thesis")
        assert (library.lists.get("Thesis").follows, library.online.follows()) == ((), ["cs.LG"])
        library.undo()
        assert library.lists.get("Thesis").follows == ("cs.LG",)


def test_a_lists_query_and_follows_merge_in_a_sync_and_move_in_an_export(pair, machine):
    (a, b), c = pair, machine("c")
    a.library.lists.create("Thesis")
    settle(a, b)
    a.library.lists.set_query("Thesis", "owls")
    a.library.online.follow("cs.LG", for_list="Thesis")
    b.library.online.follow("cs.CV", for_list="Thesis")
    settle(a, b)
    b.library.export.write(file := b.home / "all.jsonl", b.library.export.scope(everything=True))
    c.library.import_files(file)
    for each in (a, b, c):
        assert each.library.lists.get("Thesis").sources == "finds owls · follows cs.CV · follows cs.LG"


def test_the_shell_keeps_a_project(samples, sh):
    shell = ("--library", samples.path)
    sh("list", "create", "Thesis", *shell)
    sh("list", "query", "Thesis", "spiking", *shell)
    sh("follow", "cs.NE", "--list", "Thesis", *shell)
    assert samples.lists.get("Thesis").sources == "finds spiking · follows cs.NE"


@pytest.mark.parametrize("many", [0, 1000])
def test_doctor_lists_what_needs_attention(library, add, write, monkeypatch, many):
    monkeypatch.setattr(attention, "_MANY_PAPERS", many)
    add({"title": "Attention Is All You Need"}, {"title": "Attention is all you need!", "year": 2017}, {"title": "Ice"})
    library.pdfs.attach(1, file := write("slides.txt", "Slides"))
    file.unlink()
    library.set_note(3, "Keep this")
    library.remove(3)
    said = [each.what for each in library.attention.all()]
    assert said == ["1 note to recover", "1 file missing", "1 pair that may be one paper"]
    assert [f.message.partition(".")[0] for f in Library.doctor(library.path) if f.subject == "attention"] == said
    library.duplicates.keep_apart(1, 2)
    assert len(library.attention.all()) == 2


def test_an_agenda_is_in_date_order_with_the_undated_last(samples):
    for paper, day in ((1, ""), (2, "2027-03-10"), (3, "2027-03-03")):
        samples.lists.add("Group", paper, f"Talk {paper}", date=day)
    agenda = samples.export.text(samples.export.scope(list_name="Group"), style="agenda")
    sessions = [line for line in agenda.splitlines() if line.startswith("## ")]
    assert sessions == ["## Session 1: Talk 3", "## Session 2: Talk 2", "## Session 3: Talk 1"]
