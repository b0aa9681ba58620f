import threading
import time

from driving import SMALL, using
from processes import locked

from shortlist.suggest.progress import TriageProgress
from shortlist.tui import key_gate


async def test_one_key_decides_and_u_steps_back_to_the_same_paper(samples):
    async with using(samples, SMALL) as user:
        await user.type("]]")
        seen = []
        for key in "axl":
            seen.append(user.paper.id)
            await user.type(key)
        assert [samples.get(paper).status for paper in seen] == ["queued", "dismissed", "later"]
        assert "3 of 38" in user.screen
        await user.type("uu")
        assert user.paper.id == seen[1]
        assert "1 of 38" in user.screen


async def test_a_burst_of_keys_decides_every_paper_once(samples):
    async with using(samples) as user:
        await user.type("v", "<space>", "<escape>", "T", "x" * 25)
        assert "All decided" in user.screen
    assert samples.search("status:dismissed").venues == {"ICLR": 19}


async def test_a_paper_decided_during_a_ranking_does_not_come_back(samples, monkeypatch):
    upcoming, has_ranked, may_answer = samples.triage.upcoming, threading.Event(), threading.Semaphore(0)

    def held_back(*arguments, **options):
        found = upcoming(*arguments, **options)
        has_ranked.set()
        may_answer.acquire(timeout=30)
        return found

    async with using(samples) as user:
        await user.type("]]")
        monkeypatch.setattr(samples.triage, "upcoming", held_back)
        user.main.tab.reload()
        await user.until(has_ranked.is_set)
        has_ranked.clear()
        await user.type("x", ignoring=["load"])
        may_answer.release()  # a ranking from before that decision, while the next is held back
        await user.until(has_ranked.is_set)
        await user.type("xx", ignoring=["load"])
        assert samples.search("status:dismissed").total == 3
        may_answer.release(10)


async def test_a_list_shows_what_was_added_even_if_its_triage_is_left_before_the_write(samples):
    samples.lists.add("Thesis", 1)
    async with using(samples) as user:
        await user.type("]]]", "T")
        candidate = user.paper.id
        with locked(samples.path):
            await user.type("a", "<escape>", ignoring=["decide", "load", "session", "model"])
            await user.until(lambda: user.main.tab_name == "lists")
        await user.wait()
        assert user.listed == [1, candidate]


async def test_the_next_paper_shows_while_the_write_is_still_waiting(samples):
    async with using(samples) as user:
        await user.type("]]")
        first, release = user.paper.id, threading.Event()
        user.app.controller.run_write(release.wait, 30)
        user.send("a")
        await user.until(lambda: user.paper.id != first)
        assert samples.get(first).status == "new"
        release.set()
        await user.wait()
        assert samples.get(first).status == "queued"


async def test_interests_come_first_and_it_says_why(samples):
    async with using(samples) as user:
        await user.type("]]")
        assert "What are you interested in?" in user.screen
        await user.type("wspiking networks", "<enter>")
        assert "spiking" in user.paper.abstract.lower()
        await user.type("a")
        await user.type("l")
        assert "About " in user.screen
        assert "Resembles" in user.screen


async def test_rating_and_tagging_keep_the_paper_on_screen_and_it_resumes_there(samples):
    async with using(samples) as user:
        await user.type("]]", "xx")
        paper = user.paper.id
        await user.type("4", "tgood", "<enter>")
        assert (user.paper.id, user.paper.rating, user.paper.tags) == (paper, 4, ("good",))
    async with using(samples) as user:
        assert user.paper.id == paper


async def test_choosing_a_topic_filters_the_library(samples):
    async with using(samples, SMALL) as user:
        await user.type("[")
        assert "Papers by year" in user.screen
        topic = user.main.tab.topics.current
        await user.type("<enter>")
        assert user.main.tab_name == "library"
        assert user.main.tab.list.matches.total == int(topic.detail)


def test_the_pace_shows_keeps_drying_up():
    pace = TriageProgress(100, ("queued",) * 10 + ("dismissed",) * 50)
    assert (pace.shares[0], pace.shares[-1], pace.recently_kept, pace.outlook) == (1, 0, (0, 25), (0, 50))
    assert pace.after("queued").outlook == (1, 50)
    assert TriageProgress(10, ("queued", "dismissed") * 25).outlook == (5, 10)
    assert TriageProgress(100, ("queued",) * 49).outlook is None


async def test_a_list_is_triaged_without_changing_any_status(samples):
    samples.lists.add("Brains", "deeptage2025")
    async with using(samples) as user:
        await user.type("]", "]", "]", "T")
        added = user.main.tab.current
        assert "spiking" in added.abstract.lower()
        await user.type("a")
        passed = user.main.tab.current
        await user.type("x")
        assert (samples.lists.papers("Brains")[1:], samples.lists.passed_over("Brains")) == ([added], [passed])
        assert samples.search("status:new").total == 38
        await user.type("u")
        assert (user.main.tab.current, samples.lists.passed_over("Brains")) == (passed, [])
        await user.type("<escape>", "a")
    assert len(samples.queue()) == 1
    assert len(samples.lists.papers("Brains")) == 2


async def test_more_like_a_selection_comes_back_to_it(samples):
    async with using(samples) as user:
        await user.type("j", "<space>", "j", "<space>")
        papers = user.main.tab.list
        selected, cursor = list(papers.selected), papers.cursor
        await user.type("m")
        assert papers.matches.ids == [paper.id for paper in samples.similar(selected, len(papers.matches.ids))]
        await user.type("<escape>")
        assert (list(papers.selected), papers.cursor) == (selected, cursor)
        assert len(selected) == 2


async def test_one_step_back_too_many_asks_before_undoing_the_import(samples):
    async with using(samples) as user:
        await user.type("]]", "xuuu")
        assert "Undo “import iclr-2025.txt and 1 more file”? Its 38 papers" in user.screen
        await user.type("n")
    assert samples.papers.count() == 38


async def test_a_decision_waits_for_its_paper_however_slow_the_ranking(samples):
    async with using(samples) as user:
        user.app.controller.run_ranking(time.sleep, 3 * key_gate.PATIENCE_SECONDS)
        await user.type("]]xa")
    assert [samples.search(f"status:{status}").total for status in ("dismissed", "queued")] == [1, 1]


async def test_the_reason_is_on_a_small_screen_however_long_the_abstract(library, add):
    kept, _ = add(
        *({"title": f"Glacier maps {n}", "abstract": f"Ice {n} moves slowly. " * 150} for n in ("one", "two"))
    )
    library.set_status(kept, "queued")
    async with using(library, SMALL) as user:
        await user.type("T")
        assert "About " in user.screen
