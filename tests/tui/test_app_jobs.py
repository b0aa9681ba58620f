"""Imports and downloads, which run behind the app."""

import threading

from driving import FIRST, SMALL, WIDE, User, using
from loopback import arxiv_id
from processes import delete_index, numbered_papers

from shortlist import Library
from shortlist.importers import pipeline
from shortlist.search.indexing import Indexer
from shortlist.tui.app import ShortlistApp


async def test_the_online_keys(library, services):
    services.conference("icml", 2025, ["From the conference"])
    services.arxiv_paper("1706.03762", "Attention Is All You Need", days_ago=3000)
    services.arxiv_paper(arxiv_id(1), "Fresh today")
    async with using(Library.open(library.path, services=services.urls), SMALL) as user:
        await user.type("Iicml 2025", "<enter>")
        assert "From the conference" in user.screen
        assert "Paper Copilot" in user.toasts
        await user.type("Fcs.LG", "<enter>")
        assert "Fresh today" in user.screen
        await user.type("+1706.03762", "<enter>")
        await user.type("]", "p")
        assert user.paper.pdf.endswith(".pdf")
        services.stop()
        await user.type("Iiclr 2025", "<enter>")
        assert [severity for severity, _ in user.app.toasts].count("error") == 1
    user.app.controller.library.close()


async def test_a_note_is_written_during_an_import_which_can_then_be_cancelled(samples, tmp_path, monkeypatch):
    cleaned, reached, release = pipeline.cleaned, threading.Event(), threading.Event()

    def held(record, venues):
        if record.where == "line 250":
            reached.set()
            release.wait(60)
        return cleaned(record, venues)

    monkeypatch.setattr(pipeline, "cleaned", held)
    async with using(samples) as user:
        user.send("i", str(numbered_papers(tmp_path / "many.jsonl", range(900))), "<enter>")
        await user.until(lambda: reached.is_set() and "cancel" in user.screen and user.app.screen is user.main)
        user.send("nmeanwhile", "<escape>", "<ctrl+x>")
        await user.until(user.app.controller.jobs.cancelled)
        assert samples.get(FIRST).note == "meanwhile"
        release.set()
        await user.wait()
        assert user.main.tab.list.count == samples.papers.count() == 38 + 300


async def test_two_apps_show_each_others_changes(samples):
    with Library.open(samples.path) as same:
        async with using(samples) as one, using(same) as other:
            await other.type("a")
            await one.until(lambda: one.paper.status == "queued")
            assert "Queue 1" in other.screen


async def test_a_library_does_not_look_empty_while_its_index_is_rebuilt(samples, monkeypatch):
    delete_index(samples)
    go_on, feed = threading.Event(), Indexer.update
    monkeypatch.setattr(Indexer, "update", lambda *arguments: go_on.wait(60) and feed(*arguments))
    async with ShortlistApp(samples).run_test(size=WIDE) as pilot:
        user = User(pilot)
        try:
            await user.until(lambda: "Your papers and notes are safe" in user.screen)
            assert [words for words in ("0 papers", "none here") if words in user.screen] == []
        finally:
            go_on.set()
        await user.wait()
        assert ("38 papers" in user.screen, "□ ICML" in user.screen, len(user.listed)) == (True, True, 38)
