import pytest
from driving import FIRST, SMALL, using
from textual import events

from shortlist.errors import ShortlistError


@pytest.mark.parametrize("tab", ["", "]]"])
async def test_words_typed_right_after_n_are_never_taken_for_commands(samples, tab):
    async with using(samples, SMALL) as user:
        await user.type(tab, "nquite a relaxed bound", "<enter>", "x 5")
        await user.until(lambda: samples.get(user.paper.id).note == "quite a relaxed bound\nx 5")
        await user.until(lambda: "✓ saved" in user.screen)
    assert samples.search("-status:new").total == 0


async def test_a_note_being_typed_survives_ctrl_c(samples):
    async with using(samples) as user:
        user.send("nhalf a thought", "<ctrl+c>")
        await user.until(lambda: user.app.return_code is not None)
    assert samples.get(FIRST).note == "half a thought"


async def test_one_sitting_is_one_undo_step(samples):
    async with using(samples) as user:
        await user.type("nfirst")
        await user.until(lambda: samples.get(FIRST).note == "first")
        await user.type(" and second", "<escape>", "u")
    assert samples.get(FIRST).note == ""


async def test_text_added_from_elsewhere_while_typing_is_kept_once(samples):
    samples.set_note(FIRST, "Start.")
    async with using(samples) as user:
        await user.type("n Mine.")
        samples.append_note(FIRST, "Theirs.")
        await user.until(lambda: "Theirs." in user.main.editor.text)
        await user.type(" More.", "<escape>")
    assert [samples.get(FIRST).note.count(word) for word in ("Start.", "Mine.", "Theirs.", "More.")] == [1, 1, 1, 1]


async def test_when_the_disk_is_full_the_text_stays_and_is_saved_later(samples, monkeypatch):
    def full(*_):
        raise ShortlistError("The disk is full.")

    async with using(samples) as user:
        with monkeypatch.context() as patch:
            patch.setattr(samples.notes, "save", full)
            await user.type("nprecious", "<escape>")
            assert "precious" in user.screen
            assert "not saved" in user.screen
            assert "The disk is full" in user.toasts
        await user.until(lambda: samples.get(FIRST).note == "precious")


async def test_an_earlier_version_comes_back(samples):
    samples.set_note(FIRST, "The long first version")
    samples.set_note(FIRST, "oops")
    async with using(samples) as user:
        await user.type("H", "<enter>")
    assert samples.get(FIRST).note == "The long first version"


async def test_pasted_escapes_do_not_reach_the_note(samples):
    async with using(samples) as user:
        await user.type("n")
        user.app.post_message(events.Paste("red \x1b[31mtext\r\nnext"))
        await user.type("<escape>")
    assert samples.get(FIRST).note == "red text\nnext"


async def test_clicking_another_paper_saves_the_note_on_the_first(samples):
    async with using(samples) as user:
        await user.type("nabout the first")
        await user.click("RTLDistil")
        await user.until(lambda: user.main.editor is None)
        await user.type("a")
    assert samples.get(FIRST).note == "about the first"
    assert [p.title[:9] for p in samples.queue()] == ["RTLDistil"]


async def test_clicking_a_tab_saves_the_note_and_goes_there(samples):
    async with using(samples) as user:
        await user.type("nkept")
        await user.click("Queue")
        assert (user.main.tab_name, user.main.editor) == ("queue", None)
    assert samples.get(FIRST).note == "kept"


async def test_a_note_on_a_paper_removed_elsewhere_is_saved_once_that_is_undone(samples):
    async with using(samples) as user:
        await user.type("n")
        samples.remove([FIRST])
        await user.type("still typing", "<escape>")
        assert "shortlist undo" in user.toasts
        assert user.paper.id == FIRST
        samples.undo()
        await user.type("<escape>")
    assert samples.get(FIRST).note == "still typing"


async def test_a_late_autosave_does_not_undo_the_last_keys(samples):
    async with using(samples) as user:
        await user.type("nhalf")
        await user.app.gate.halt()
        user.send(" a thought")
        await user.pilot.pause(0)
        user.app.finish()
        await user.main.editor.save()
    assert samples.get(FIRST).note == "half a thought"
