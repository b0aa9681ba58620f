import pytest
from driving import FIRST, SECOND, SMALL, using
from processes import UNTITLED, locked, sql
from textual import events

from shortlist import Library, ShortlistError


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
            patch.setattr("shortlist.db.tables.notes.Notes.save", full)
            await user.type("nprecious")
            await user.until(lambda: "not saved" in user.screen)
            assert "The disk is full" in user.toasts
            await user.type("<escape>", "n")
            assert user.main.editor.text == "precious"
            await user.type("<escape>")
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


async def test_a_note_on_a_paper_removed_elsewhere_is_recovered_with_its_paper(samples):
    title = samples.get(FIRST).title
    async with using(samples) as user:
        await user.type("n")
        samples.remove([FIRST])
        await user.type("still typing", "<escape>")
        assert "needs attention" in user.toasts
        await user.type("!", "<enter>", "<enter>")
    assert [(p.title, p.note) for p in samples.search("has:note").papers] == [(title, "still typing")]


async def test_a_burst_with_a_backspace_and_then_ctrl_c_is_all_kept(samples):
    async with using(samples) as user:
        user.send("n", "a" * 69, "<backspace>", "b" * 20, "<ctrl+c>")
        await user.until(lambda: user.app.return_code is not None)
    assert samples.get(FIRST).note == "a" * 68 + "b" * 20


async def test_keys_go_ahead_of_a_write_that_waits_for_a_lock(samples):
    async with using(samples) as user:
        with locked(samples.path):
            user.send("ajtmine", "<enter>", "nwhile locked")
            await user.until(lambda: user.main.editor and user.main.editor.text == "while locked")
            assert "✓ saved" not in user.screen
        await user.until(lambda: "✓ saved" in user.screen)
    second = samples.get(SECOND)
    assert (samples.get(FIRST).status, second.tags, second.note) == ("queued", ("mine",), "while locked")


async def test_typing_after_a_restore_over_a_damaged_library_goes_into_the_restored_one(samples, tmp_path):
    samples.backup(tmp_path / "copy.db")
    async with using(samples) as user:
        await user.type("n")
        sql(samples.path, "PRAGMA wal_checkpoint(TRUNCATE)")
        with samples.path.open("r+b") as file:
            file.write(b"\xaa" * 20_000)
        assert Library.restore(samples.path, tmp_path / "copy.db").suffix == ".damaged"
        await user.type("after the restore")
        await user.until(lambda: "✓ saved" in user.screen)
        assert sql(samples.path, "SELECT text FROM notes") == [("after the restore",)]


async def test_an_open_note_never_lands_on_another_paper_after_a_restore(samples, add, tmp_path):
    samples.backup(tmp_path / "copy.db")
    add({"title": "The paper that I am reading"})
    async with using(samples) as user:
        await user.type("n")
        Library.restore(samples.path, tmp_path / "copy.db")
        (other,) = add({"title": "Something else entirely"})
        await user.type("about the first", "<escape>")
    assert samples.get(other).note == ""
    assert [(n.title, n.text) for n in samples.notes.orphans()] == [("The paper that I am reading", "about the first")]


async def test_an_undo_from_the_shell_shows_in_the_open_note_and_its_text_is_in_the_history(samples):
    async with using(samples) as user:
        await user.type("na new note")
        await user.until(lambda: "✓ saved" in user.screen)
        samples.undo()
        await user.until(lambda: user.main.editor.text == "")
        assert "✓ saved" not in user.screen
        await user.type("<escape>", "H", "<enter>")
    assert samples.get(FIRST).note == "a new note"


async def test_a_sentence_stays_whole_when_the_shell_appends_in_the_middle_of_it(samples):
    async with using(samples) as user:
        await user.type("nThe ")
        await user.until(lambda: "✓ saved" in user.screen)
        await user.type("baseline")
        samples.append_note(FIRST, "TODO ask Sam")
        await user.until(lambda: "TODO" in user.main.editor.text)
        await user.type(" is untuned", "<escape>")
    lines = samples.get(FIRST).note.split("\n")
    assert [line for line in lines if line.strip("-")] == ["The baseline is untuned", "TODO ask Sam"]


async def test_removing_an_import_says_that_notes_go_and_they_come_back_after_a_second_import(samples):
    samples.set_note(FIRST, "hard won")
    title = samples.get(FIRST).title
    async with using(samples) as user:
        await user.type("<ctrl+p>", "remove a whole import", "<enter>", "<enter>")
        assert "1 note can be recovered" in user.screen
        await user.type("y", "i", str(UNTITLED[1]), "<enter>")
        await user.until(lambda: "You had 1 note" in user.toasts)
        await user.type("!", "<enter>", "<enter>")
    assert [(p.title, p.note) for p in samples.search("has:note").papers] == [(title, "hard won")]
    assert samples.papers.count() == 38
