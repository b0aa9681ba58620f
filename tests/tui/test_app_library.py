import sqlite3
import threading

import pytest
from driving import SECOND, SMALL, THIRD, WIDE, using
from textual import events

from shortlist.errors import ShortlistError
from shortlist.frontend import desktop
from shortlist.frontend.actions import TABS, Action, handlers_of
from shortlist.frontend.config import Config
from shortlist.tui.app import ShortlistApp
from shortlist.tui.stage import Place


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_an_evening_from_the_welcome_to_the_export(library, size, tmp_path):
    async with using(library, size) as user:
        assert "Load 38 sample abstracts" in user.screen
        await user.type("<enter>")
        await user.type("/spikng", "<enter>")
        assert "searched for “spiking”" in user.screen
        assert all("spiking" in p.abstract.lower() for p in library.papers.get(user.listed[:4]))
        await user.type("v", "<down>", "<space>", "<escape>")
        first, second = user.listed
        assert {p.venue for p in library.papers.get(user.listed)} == {"ICML"}
        await user.type("aja", "]", "J", "tsnn to-read", "<enter>", "nCheck table 3", "<escape>")
    assert [p.id for p in library.queue()] == [second, first]
    async with using(library, size) as user:
        assert user.main.tab_name == "queue"
        assert (user.paper.id, user.paper.note, user.paper.tags) == (first, "Check table 3", ("snn", "to-read"))
        await user.type("e", str(tmp_path / "out.md"), "<enter>")
    exported = (tmp_path / "out.md").read_text()
    assert "Check table 3" in exported
    assert "to-read" in exported


async def test_it_reopens_on_the_same_search_filters_paper_and_theme(samples):
    async with using(samples) as user:
        await user.type("/neural", "<enter>", "v", "<space>", "<escape>", "jj", "<ctrl+t>")
        before = user.listed, user.paper.id
    async with using(samples) as user:
        assert (user.listed, user.paper.id) == before
        assert user.app.theme == "light"


async def test_a_pane_counts_its_other_values_as_if_nothing_were_chosen_in_it(samples):
    async with using(samples) as user:
        await user.type("/spikng", "<enter>", "v", "<space>")
        _, venues, _, statuses, *_ = user.main.tab.facets
        assert {c.value: c.detail for c in venues.choices} == {"ICLR": "3", "ICML": "2"}
        assert statuses.choices[0].detail == "3"
        await user.type("j", "<space>")
        assert len(user.listed) == 5


async def test_a_pane_value_can_be_found_by_typing(samples):
    async with using(samples) as user:
        await user.type("v/icm", "<enter>")
        assert user.main.tab.chosen == {"venue": ["ICML"]}


async def test_every_action_has_a_method_in_each_tab_that_offers_it(samples):
    async with using(samples) as user:
        for name in TABS:
            await user.main.go(Place(name))
            handled = handlers_of(*user.app.controller.commands, user.main.tab)
            assert [action for action in Action if name in action.tabs and action not in handled] == []


async def test_the_same_key_again_makes_a_paper_new(samples):
    async with using(samples) as user:
        for key, status in zip("axlbr", ("queued", "dismissed", "later", "reading", "read"), strict=True):
            await user.type(key)
            assert user.paper.status == status
        await user.type("r")
        assert user.paper.status == "new"


async def test_quick_dismissals_under_a_status_filter_each_hit_the_next_paper(samples):
    async with using(samples) as user:
        await user.type("/status:new", "<enter>", "xxx")
        assert samples.search("status:dismissed").total == 3


async def test_all_results_leaves_partial_matches_out(samples):
    async with using(samples) as user:
        await user.type("/spiking ttfs", "<enter>")
        assert "partial match" in user.screen
        await user.type("A", "x")
        assert len(user.listed) > 1
    assert samples.search("status:dismissed").total == 1


async def test_a_selection_is_rated_tagged_and_noted_and_each_step_undone_after_a_restart(samples):
    async with using(samples) as user:
        await user.type("<space>", "<space>", "4", "tml/snn", "<enter>", "nBoth matter", "<enter>")
    assert samples.search("rating:4 tag:ml note:matter").total == 2
    async with using(samples) as user:
        await user.type("uu")
        assert [samples.search(q).total for q in ("rating:4", "has:tag", "has:note")] == [2, 0, 0]
        await user.type("<ctrl+r>")
        assert samples.search("has:tag").total == 2


async def test_a_long_list_scrolls_to_its_last_paper(library, add):
    papers = add(*({"title": f"Study number {n}"} for n in range(700)))
    async with using(library, SMALL) as user:
        await user.type("G", "a")
        assert "Study number 699" in user.screen
    assert [p.id for p in library.queue()] == [papers[-1].id]


async def test_typing_goes_on_during_a_slow_search_whose_result_never_shows(samples, monkeypatch):
    find, started, release, shown = samples.searches.find, threading.Event(), threading.Event(), []

    def slow(text, *args, **options):
        if text == "p":
            started.set()
            release.wait(30)
        return find(text, *args, **options)

    async with using(samples) as user:
        monkeypatch.setattr(samples.searches, "find", slow)
        show = user.main.tab.list.show

        def recording(matches, *rest):
            if user.main.tab.text:
                shown.append(matches.total)
            show(matches, *rest)

        monkeypatch.setattr(user.main.tab.list, "show", recording)
        user.send("/p")
        await user.until(started.is_set)
        user.send("rotein")
        await user.until(lambda: user.main.tab.text == "protein")
        release.set()
        await user.wait()
    assert set(shown) == {samples.search("protein").total}


async def test_the_search_box_completes_fields_and_values_and_recalls_history(samples):
    async with using(samples) as user:
        await user.type("/ven")
        await user.type("<tab>", "icm")
        await user.type("<tab>", "<enter>")
        assert (user.main.tab.text, len(user.listed)) == ("venue:icml", 19)
        await user.type("<escape>", "/", "<up>")
        assert user.main.tab.text == "venue:icml"


async def test_a_search_is_saved_with_its_filters_and_picked_again(samples):
    async with using(samples) as user:
        await user.type("/brain", "<enter>", "v", "<space>", "<escape>", "Sneuro", "<enter>")
        listed = user.listed
        await user.type("<escape>", "<escape>")
        assert len(user.listed) == 38
        await user.type("hneuro", "<enter>")
        assert user.listed == listed


async def test_sorting_by_title(library, add):
    add({"title": "Zebra"}, {"title": "apple"}, {"title": "Mango"})
    async with using(library) as user:
        await user.type("stitle", "<enter>")
        assert [p.title for p in library.papers.get(user.listed)] == ["apple", "Mango", "Zebra"]


async def test_more_like_this_and_back_to_the_same_place(samples):
    async with using(samples) as user:
        await user.type("/deeptage", "<enter>", "m")
        assert "Like “DeepTAGE" in user.screen
        assert "SNN" in user.paper.abstract
        await user.type("<escape>")
        assert user.paper.title.startswith("DeepTAGE")


async def test_at_80_by_24_enter_shows_the_abstract_and_v_the_panes(samples):
    async with using(samples, SMALL) as user:
        assert "Venues" not in user.screen
        await user.type("<enter>")
        assert "Proteins exist as a dynamic ensemble" in user.screen
        assert "Papers" not in user.screen
        await user.type("<right>")
        assert "FSL-SNN" in user.screen
        await user.type("<escape>", "v")
        assert all(title in user.screen for title in ("Venues", "Years", "Status"))


async def test_the_mouse_picks_a_paper_a_venue_and_a_tab(samples):
    async with using(samples) as user:
        await user.click("RTLDistil")
        assert user.paper.title.startswith("RTLDistil")
        await user.click("□ ICLR")
        assert len(user.listed) == 19
        await user.click("Queue")
        assert "The queue is empty" in user.screen


async def test_the_palette_forgives_a_typo(samples):
    async with using(samples) as user:
        await user.type("<ctrl+p>", "dismis", "<enter>")
        assert user.paper.status == "dismissed"


async def test_another_programs_change_appears_by_itself(samples):
    async with using(samples) as user:
        with sqlite3.connect(samples.path) as db:
            db.execute("UPDATE papers SET title = 'Changed from outside' WHERE id = 1")
        db.close()
        await user.until(lambda: "Changed from outside" in user.screen)


async def test_markup_and_escapes_stay_text_everywhere(library, add):
    hostile = "[/x] [CLS] [@click=app.quit]\x1b[31m\x1b]0;t\x07"
    paper, _ = add({"title": "T", "abstract": "An abstract."}, {"title": "For Triage"})
    with sqlite3.connect(library.path) as db:  # past the importer's cleaning
        db.execute("UPDATE papers SET title = ?1, venue = ?1, abstract = ?1, decision = ?1", [hostile])
        db.execute("INSERT INTO tags VALUES (1, ?)", [hostile])
    db.close()
    library.set_note(paper.id, hostile)
    library.lists.add(hostile, [paper.id], hostile)
    async with using(library) as user:
        for opening in ("3", "t", "E", "e", "L", "#", "V", "y", "n", "<delete>", "]]", "]", "]"):
            await user.type(opening)
            assert "[/x]" in user.screen, opening
            assert "\x1b" not in user.screen
            await user.type("<escape>")


async def test_keys_from_the_config_replace_the_defaults(samples):
    async with using(samples, config=Config(keys={"queue": "z,ctrl+k"})) as user:
        assert "z queue" in user.screen
        await user.type("a", "jz", "j", "<ctrl+k>")
    assert [p.id for p in samples.queue()] == [SECOND, THIRD]


@pytest.mark.parametrize("keys", [{"queue": "contrl+a"}, {"queue": "z", "dismiss": "z"}])
def test_a_mistaken_key_in_the_config_is_named(library, keys):
    with pytest.raises(ShortlistError, match=repr(keys["queue"]).replace("+", r"\+")):
        ShortlistApp(library, Config(keys=keys))


async def test_rows_hold_their_places_while_the_user_works_down_them(samples):
    async with using(samples) as user:
        await user.type("/sort:foryou neural", "<enter>")
        before = user.listed
        await user.type("ajxjaj5")
        assert user.listed == before


async def test_while_reading_a_key_is_about_that_paper_and_not_a_hidden_selection(samples):
    async with using(samples, SMALL) as user:
        await user.type("<space>", "<space>", "<enter>", "x")
    assert [p.id for p in samples.search("status:dismissed").papers] == [THIRD]


async def test_the_wheel_and_the_scroll_bar_reach_any_row(library, add):
    add(*({"title": f"Study number {n}"} for n in range(700)))
    async with using(library, SMALL) as user:
        papers = user.main.tab.list
        papers.post_message(events.MouseScrollDown(papers, 9, 9, 0, 0, 0, shift=False, meta=False, ctrl=False))
        await user.wait()
        assert "Study number 0 " not in user.screen
        assert "Study number 1 " in user.screen
        await user.pilot.click(papers, offset=(papers.size.width, papers.size.height))
        await user.until(lambda: "Study number 699" in user.screen)
        assert papers.cursor == 0


async def test_a_link_opens_when_it_is_clicked(library, add, monkeypatch):
    opened = []
    monkeypatch.setattr(desktop, "_launch", lambda link: opened.append(link) or link)
    add({"title": "Linked", "url": "https://example.org/it's(1)"})
    async with using(library) as user:
        await user.click("example.org")
    assert opened == ["https://example.org/it's(1)"]


@pytest.mark.parametrize(("size", "count"), [(SMALL, "1 + 37 partial"), (WIDE, "1 paper + 37 partial")])
async def test_a_correction_is_shown_whole_beside_the_count(samples, size, count):
    async with using(samples, size) as user:
        await user.type("/difusion mo")
        assert f"{count} · searched for “diffusion”" in user.screen
