"""What a new user meets first: filters in sight, one key for their papers, messages that cover nothing, no lost key."""

import pytest
from driving import FIRST, SMALL, using
from textual._xterm_parser import XTermParser

from shortlist.tui.keymap import Keymap, read_escape_alone


async def test_one_key_shows_my_papers_and_the_filters_stay_on_a_small_screen(samples):
    samples.rate([FIRST, 1], 4)
    async with using(samples, SMALL) as user:
        assert "v filters" in user.screen
        await user.type("@")
        assert user.listed == [FIRST, 1]
        await user.type("v", "<space>", "v", "<enter>")
        assert ("Venues" in user.screen, "mine, ICLR · 1 paper" in user.screen) == (False, True)


async def test_a_warning_takes_rows_of_its_own_and_escape_clears_it(samples):
    async with using(samples, SMALL) as user:
        await user.type("O")
        *_, border, warning, _ = user.screen.split("\n")
        assert (border[0], "This paper has no PDF" in warning) == ("╰", True)
        await user.type("<escape>")
        assert "no PDF" not in user.screen


async def test_help_opens_on_the_keys_of_the_tab(samples):
    async with using(samples, SMALL) as user:
        await user.type("]]?")
        here = user.screen.partition("Here")[2].partition("Search")[0]
        assert ("Keep" in here, "Filter by venue" in here, here.count("\n") <= 14) == (True, False, True)


async def test_the_inbox_counts_a_lists_candidates_and_escape_returns_to_the_list(samples, add):
    for name in ("Aardvarks", "Thesis"):
        samples.lists.add(name, 1)
    samples.lists.set_query("Thesis", "owls")
    (owls,) = add({"title": "Owls at Dusk"})
    async with using(samples, SMALL) as user:
        await user.until(lambda: "f inbox 1" in user.screen)
        await user.type("f", "<enter>", "a", "<escape>")
        assert (user.main.tab_name, user.listed, "inbox" in user.screen) == ("lists", [1, owls.id], False)
    assert owls.id not in [paper.id for paper in samples.suggest(limit=50)]


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("\x1b/", "escape slash"), ("\x1b]", "escape right_square_bracket"), ("\x1bb", "escape b"),
        ("\x1b\r", "escape enter"), ("\x1bA", "escape A"), ("\x1b[", "escape left_square_bracket"),
        ("\x1bO", "escape O"), ("\x1ba\x1bx", "escape a escape x"), ("\x1b\x1b[A", "escape up"), ("\x1bOB", "down"),
        ("\x1bz", "alt+z"),
    ],
)  # fmt: skip
def test_escape_and_a_key_that_follows_at_once_are_two_keys(monkeypatch, sent, keys):
    monkeypatch.setattr(XTermParser, "_sequence_to_key_events", XTermParser._sequence_to_key_events)
    read_escape_alone(Keymap({"queue": "alt+z"}))
    parser = XTermParser()
    assert [event.key for text in (sent, "") for event in parser.feed(text)] == keys.split()


async def test_a_search_in_a_list_does_not_pass_for_the_whole_list_and_notes_are_pointed_out(samples):
    samples.lists.add("Seminar", ["deeptage2025", FIRST])
    samples.set_note("deeptage2025", "Private")
    async with using(samples) as user:
        await user.type("]]]/deeptage", "<enter>", "e")
        assert all(text in user.screen for text in ("these results (1)", "this list (2)", "1 of your notes"))


async def test_triage_completes_a_venue_a_space_adds_to_the_search_and_my_papers_are_a_key_away(samples):
    samples.rate(1, 5)
    async with using(samples) as user:
        await user.type("]]/venue:icm")
        await user.type("<tab>", "<enter>", "/", "<space>", "year:2025", "<enter>")
        assert user.main.tab.text == "venue:icml year:2025"
        await user.type("@")
        assert user.listed == [1]


async def test_one_imported_paper_is_shown_so_that_the_next_key_is_about_it(samples, write):
    file = write("one.bib", "@article{owl, title={Owls at Dusk}}")
    async with using(samples, SMALL) as user:
        await user.type("/spiking", "<enter>", "]]]", "i", str(file), "<enter>")
        await user.type("nHoot", "<escape>", "<escape>")
        assert (samples.get("owl").note, user.main.tab.text) == ("Hoot", "spiking")


async def test_the_lists_tab_opens_on_the_list_just_added_to_and_shows_a_whole_remark(samples):
    samples.lists.add("Aardvarks", 1, "Start here, since it is the clearest of them all, but skip its proofs")
    async with using(samples, SMALL) as user:
        await user.type("L", "Zebras", "<enter>", "]]]")
        assert (user.main.tab.list_name, "v lists" in user.screen) == ("Zebras", True)
        await user.type("v", "k", "<enter>", "<enter>")
        assert "skip its proofs" in user.screen


async def test_a_small_screen_cuts_off_neither_corrections_nor_a_note_unseen(samples):
    samples.set_note("deeptage2025", "\n".join("abcdefghijkl"))
    async with using(samples, SMALL) as user:
        await user.type("@", "/spikng nueral netwroks ", "<enter>", "<enter>")
        assert ("for spiking neural networks" in user.screen, "it goes on" in user.screen) == (True, True)


async def test_an_export_says_how_many_notes_it_holds(samples, tmp_path):
    samples.set_status(1, "queued")
    samples.set_note(1, "Private")
    async with using(samples) as user:
        await user.type("e", str(tmp_path / "a.md"), "<enter>")
        assert "Wrote 1 paper and 1 of your notes" in user.screen
