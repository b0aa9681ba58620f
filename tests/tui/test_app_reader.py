"""The reader."""

import time

import pytest
from driving import SMALL, using
from loopback import Reply
from pdf_writer import METHOD, article, study
from textual import events

from shortlist.tui.key_gate import PATIENCE_SECONDS

SILK = "A hydrophone went down each hole on a silk thread."
TO_THE_METHOD = ("OT", "method", "<enter>")


@pytest.fixture
def lake(library, write):
    library.import_files(write("lake.pdf", study(extra_pages=3)))
    return library.get(1)


def marks(library):
    return [(each.text, each.comment, each.colour) for each in library.pdfs.highlights(1)]


async def test_keys_typed_at_once_select_highlight_comment_and_quote(library, lake):
    async with using(library, SMALL) as user:
        await user.type(*TO_THE_METHOD, "vjhhc", "why silk?", "<enter>", ">")
        assert marks(library) == [(SILK, "why silk?", "#5fb236")]
        assert "✎ why silk?" in user.screen and "213" in user.screen
        await user.type("j", "J", "<left>", "<shift+right>", "h", "n", "Odd.", "<escape>")
        assert marks(library)[1][0] == "threads froze within the hour, as Noether warned [1]. Nobody"
        await user.type("{d")
        assert len(marks(library)) == 1
        await user.type("u")
    assert (len(marks(library)), library.get(1).note) == (2, f"> {SILK} (p. 213)\n\nwhy silk?\n\nOdd.")


async def test_a_drag_selects_whole_words(library, lake):
    async with using(library) as user:
        await user.type(*TO_THE_METHOD)
        y, line = next((y, line) for y, line in enumerate(user.screen.split("\n")) if "drilled" in line)
        await user.pilot.mouse_down(offset=(line.index("rilled"), y))
        await user.pilot.hover(offset=(line.index("oles"), y))
        await user.pilot.mouse_up(offset=(line.index("oles"), y))
        await user.type("h")
    assert [text for text, *_ in marks(library)] == ["drilled nine holes"]


async def test_it_reopens_where_it_was_left_or_quit_and_the_queue_says_how_far(library, lake):
    library.set_status(lake, "queued")
    async with using(library, SMALL) as user:
        await user.type(*TO_THE_METHOD, "<escape>", "]")
        await user.until(lambda: "% read" in user.screen)
        await user.type("O")
        assert "2 Method" in user.screen.split("\n")[3]
        await user.type("jj")
    async with using(library, SMALL) as user:
        await user.type("O")
        assert METHOD[:30] in user.screen.split("\n")[3]


async def test_a_citation_shows_its_entry_and_one_key_comes_back(library, lake):
    async with using(library, SMALL) as user:
        await user.type(*TO_THE_METHOD, "C")
        assert "you have 0 of 1" in user.screen and "Journal of Cold" in user.screen
        await user.type("a")
        await user.until(lambda: "you have 1 of 1" in user.screen)
        await user.type("<enter>")
        assert "Listening to lakes" in user.screen and "We drilled" not in user.screen
        await user.type("<backspace>")
        assert "We drilled" in user.screen
    assert [each.title for each in library.queue()] == ["A general theory of singing ice"]


async def test_one_key_marks_it_read_and_opens_the_next(library, lake, add, write):
    add({"title": "With No File"})
    library.import_files(write("kite.pdf", article("Weighing Clouds from a Tethered Kite")))
    library.set_status([1, 2, 3], "queued")
    async with using(library, SMALL) as user:
        await user.type("]OG")
        assert "mark read, open the next" in user.screen
        await user.type("r")
        await user.until(lambda: user.main.tab_name == "reader" and user.paper and user.paper.id == 3)
    assert library.get(1).status == "read"


async def test_a_question_a_highlight_and_a_quotation_each_lead_to_their_place(library, lake):
    library.pdfs.add_highlight(lake, SILK)
    library.set_note(lake, "> The loudest ripples came at dusk (p. 217)")
    async with using(library, SMALL) as user:
        await user.type("Q", "where was it twice as loud", "<enter>")
        assert "3 Results · p. 217" in user.screen
        await user.type("<enter>")
        await user.until(lambda: "northern shore" in user.screen and user.main.tab_name == "reader")
        await user.type("'", "silk", "<enter>")
        assert "silk thread" in user.screen
        await user.type("n", "<up>", "<up>", "<ctrl+g>")
        assert user.main.tab.pane.document.text_of(user.main.tab.pane.selection) == "The loudest ripples came at dusk"
    assert library.get(1).note == "> The loudest ripples came at dusk (p. 217)"


async def test_a_lost_highlight_is_told_of_and_text_stays_text(library, lake, write):
    library.pdfs.add_highlight(lake, "Nobody slept.")
    write(
        "lake.pdf", study(method="We used [bold red]markup[/] and [@click=app.quit]a link[/] in this sentence of ours.")
    )
    async with using(library) as user:
        await user.type("O")
        await user.until(lambda: "1 highlight could not be placed" in user.toasts)
        assert "[bold red]markup[/]" in user.screen


async def test_the_comparison_table_is_shown_and_written(library, add, tmp_path):
    add({"title": "One", "note": "dataset:: [b]ImageNet"}, {"title": "Two", "note": "dataset:: MNIST"})
    async with using(library, SMALL) as user:
        await user.type("=")
        assert "[b]ImageNet" in user.screen and "MNIST" in user.screen
        await user.type("e", "<ctrl+u>", str(tmp_path / "table.md"), "<enter>")
    assert "| Two |  | MNIST |" in (tmp_path / "table.md").read_text()


async def test_pasted_links_are_added_after_a_question(library, samples, services):
    services.script("/page", Reply(b"<title>Why tides are late</title>"))
    async with using(library) as user:
        user.app.post_message(events.Paste(f"{services.url}/page\n"))
        await user.type("y")
        await user.until(library.queue)
    assert [each.title for each in library.queue()] == ["Why tides are late"]


async def test_one_key_comes_back_from_the_end_and_from_a_match(library, lake):
    async with using(library, SMALL) as user:
        await user.type(*TO_THE_METHOD)
        for keys in (["G"], ["/", "listening to", "<enter>"]):
            await user.type(*keys)
            assert "We drilled" not in user.screen
            await user.type("<backspace>")
            assert "We drilled" in user.screen


async def test_keys_wait_for_a_paper_that_is_slow_to_open(library, lake, monkeypatch):
    document = library.reader.document
    monkeypatch.setattr(library.reader, "document", lambda *asked: time.sleep(2 * PATIENCE_SECONDS) or document(*asked))
    async with using(library, SMALL) as user:
        await user.type(*TO_THE_METHOD)
        assert "We drilled" in user.screen
