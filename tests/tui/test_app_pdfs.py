"""PDFs in the app."""

import pytest
from driving import SMALL, using
from pdf_writer import BODY, article
from textual import events

from shortlist import Library
from shortlist.frontend import desktop
from shortlist.frontend.config import Config

LAKE = "Counting Ripples on a Frozen Lake"
CITED = "E. Noether. A general theory of singing ice. Journal of Cold, 1999."
PAGES = ["A kettle boiled.", BODY * 5 + "The [[hydrophone froze]] at dawn.", "The last kettle."]


@pytest.fixture
def lake(library, write):
    library.import_files([write("lake.pdf", article(LAKE, pages=PAGES, cites=[CITED]))])
    return library.get(1)


async def test_a_dropped_file_is_imported_and_other_pasted_text_is_not_run(samples, write):
    file = write("my papers/a lake.pdf", article(LAKE))
    async with using(samples) as user:
        for text in ("axe", str(file).replace(" ", "\\ ") + " "):
            user.app.post_message(events.Paste(text))
            await user.wait()
        assert "not the whole path" in user.toasts
    assert ([p.pdf for p in samples.search("has:pdf").papers], samples.states.queued_ids()) == ([str(file)], [])


async def test_a_match_shows_its_passage_and_opens_there(library, lake, monkeypatch):
    started = []
    monkeypatch.setattr(desktop, "_start", started.append)
    async with using(library, SMALL, Config(viewer="viewer-x -p {page}")) as user:
        await user.type("/text:dawn", "<enter>")
        assert "p. 3" in user.screen
        await user.type("oO")
        await user.until(lambda: "at dawn" in user.screen and user.main.tab_name == "reader")
        await user.type("vo", "<escape>", "/KETTLE", "<enter>")
        assert "2 found" in user.screen and "The last kettle." in user.screen
        await user.type(".")
        assert "A kettle boiled." in user.screen
        await user.type("<escape>", "<escape>")
        assert user.main.tab_name == "library"
    assert started == [["viewer-x", "-p", "3", lake.pdf]] * 2


async def test_a_changed_file_is_read_behind_the_app_and_its_highlight_can_be_quoted(library, lake, write):
    async with using(library) as user:
        write("lake.pdf", article(LAKE, pages=["A [[geophone]] did better."]))
        await user.until(lambda: "p. 2  geophone" in user.screen)
        await user.type(">", "geophone", "<enter>")
    assert library.get(1).note == "> geophone (p. 2)"


async def test_a_missing_file_is_said_to_be_and_can_be_relinked(library, lake, tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "lake.pdf").rename(tmp_path / "new" / "x.pdf")
    async with using(library) as user:
        assert "File  missing" in user.screen
        await user.type("o")
        assert "is missing" in user.toasts
        await user.type("!", "<enter>", str(tmp_path / "new"), "<enter>")
        await user.until(lambda: "Relinked 1 file" in user.screen)
    assert library.pdfs.missing() == []


async def test_one_key_goes_to_the_citations_and_back(library, lake, add, write):
    (classic,) = add({"title": "A General Theory of Singing Ice", "authors": ["Emmy Noether"]})
    library.import_files([write("kite.pdf", article("Weighing Clouds from a Tethered Kite", cites=[CITED]))])
    async with using(library) as user:
        await user.type("/ripples", "<enter>")
        await user.until(lambda: "Cites" in user.screen)
        await user.type("C")
        assert user.listed == [classic.id]
        await user.type("C")
        assert (user.listed, user.main.tab.text) == ([lake.id], "ripples")
        await user.type("B")
        assert user.listed == [classic.id]
        await user.type("T")
        assert "Cited by   2 of your papers" in user.screen


async def test_uncertain_papers_are_checked_beside_their_first_page(library, write):
    library.import_files([write(f"{title}.pdf", article(title, "")) for title in (LAKE, "Weighing Clouds from a Kite")])
    async with using(library, SMALL) as user:
        await user.type("!", "<enter>")
        assert all(text in user.screen for text in ("Check 1 of 2", "We describe the apparatus"))
        await user.type("<tab>", "Ada Lovelace", "<enter>")
        await user.until(lambda: "Check 2 of 2" in user.screen)
        await user.type("<escape>")
    assert (library.get(1).authors, list(library.pdfs.doubts())) == (("Ada Lovelace",), [2])


async def test_a_refresh_is_shown_before_it_is_made(library, services, add):
    add({"title": LAKE, "doi": "10.5555/ice"})
    services.doi_paper("10.5555/ice", LAKE, authors=["Ada Lovelace"])
    with Library.open(library.path, services=services.urls) as online:
        async with using(online) as user:
            await user.type("<ctrl+p>", "complete these", "<enter>")
            await user.until(lambda: "Change 1 paper?" in user.screen)
            assert library.get(1).authors == ()
            await user.type("y")
    assert library.get(1).authors == ("Ada Lovelace",)
