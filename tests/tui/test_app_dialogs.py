import pytest
from driving import FIRST, SECOND, SMALL, THIRD, using

from shortlist.frontend import desktop
from shortlist.library import FORMATS


async def test_import_completes_a_path_and_reports_what_was_skipped(library, write):
    path = write("my papers/list.jsonl", '{"title": "Kept"}\nnot json\n')
    async with using(library, SMALL) as user:
        await user.type("i", str(path.parent.parent / "my p"), "<tab>", "<tab>", "<enter>")
        assert "Kept" in user.screen
        assert "line 2" in user.toasts


async def test_a_wrong_path_keeps_the_dialog_open(library):
    async with using(library) as user:
        await user.type("inowhere.bib", "<enter>")
        assert "There is no file or folder nowhere.bib" in user.screen


async def test_tags_complete_fuzzily_and_come_off_with_a_minus(samples):
    samples.add_tag([SECOND], "neuroscience")
    samples.add_tag([FIRST], "old")
    async with using(samples) as user:
        await user.type("tnuero", "<tab>", "-old", "<enter>")
    assert samples.get(FIRST).tags == ("neuroscience",)


async def test_enter_applies_the_typed_tag_not_a_completion_of_it(samples):
    samples.add_tag([SECOND], "snn-survey")
    async with using(samples) as user:
        await user.type("tsnn", "<enter>")
    assert samples.get(FIRST).tags == ("snn",)


async def test_tags_are_merged_and_deleted(samples):
    samples.tags.change([FIRST], add=["snns", "junk"])
    samples.add_tag([SECOND], "snn")
    async with using(samples) as user:
        await user.type("#snns", "<enter>", "<enter>", "snn", "<enter>", "#junk", "<enter>", "delete", "<enter>")
    assert samples.tags.counts() == {"snn": 2}


async def test_correcting_a_label_and_a_bad_year_loses_nothing(samples):
    async with using(samples, SMALL) as user:
        await user.type("E", "A real title", "<tab>", "<tab>", "<tab>", "soon", "<enter>")
        assert "not a year" in user.screen
        await user.type("<ctrl+u>", "2024", "<enter>")
    paper = samples.get(FIRST)
    assert (paper.title, paper.title_derived, paper.year) == ("A real title", False, 2024)


async def test_removing_asks_first_and_a_whole_import_can_go(samples):
    async with using(samples) as user:
        await user.type("<delete>", "n")
        assert len(user.listed) == 38
        await user.type("<delete>", "y")
        assert len(user.listed) == 37
        await user.type("<ctrl+p>", "remove a whole", "<enter>", "iclr", "<enter>", "y")
        assert len(user.listed) == 18


async def test_export_previews_and_replaces_a_file_only_when_told_twice(samples, write):
    samples.set_status([FIRST], "queued")
    path = write("out.bib", "mine")
    async with using(samples, SMALL) as user:
        await user.type("e", str(path))
        assert "@inproceedings" in user.screen
        await user.type("<enter>")
        assert "already exists" in user.screen
        assert path.read_text() == "mine"
        await user.type("<enter>")
    assert "@inproceedings" in path.read_text()


async def test_export_refuses_an_extension_of_no_format_until_one_is_chosen(samples, tmp_path):
    async with using(samples, SMALL) as user:
        await user.type("e", str(path := tmp_path / "out.txt"), "<enter>")
        assert ("No format ends in .txt" in user.screen, path.exists()) == (True, False)
        await user.type("<down>", "<down>", "<right>", "<enter>")
    assert path.read_text().startswith("@")


async def test_export_options_and_y_reach_the_clipboard(samples, monkeypatch):
    monkeypatch.setattr(desktop, "copy", lambda text: False)
    samples.set_status([FIRST], "queued")
    samples.set_note(FIRST, "private remark")
    async with using(samples) as user:
        await user.type("e", "<ctrl+y>")
        assert "private remark" in user.app.clipboard
        await user.type("e", "<down>", "G", "<right>", "<ctrl+y>")
        assert "private remark" not in user.app.clipboard
        await user.type("y", "<down>", "<enter>")
        assert user.app.clipboard == f"\\cite{{{user.paper.key}}}"


async def test_a_list_is_made_ordered_remarked_renamed_and_exported(samples, tmp_path):
    async with using(samples, SMALL) as user:
        await user.type("LWeek 1", "<enter>", "jL", "<enter>", "jLWeek 2", "<enter>", "[[")
        await user.type("vk", "<enter>", "J", "Rsection 4 only", "<enter>", "M", "<enter>", "A seminar", "<enter>")
        assert "section 4 only" in user.screen
        await user.type("e", str(tmp_path / "list.md"), "<enter>")
    assert list(samples.lists.remarks("A seminar").items()) == [(SECOND, ""), (FIRST, "section 4 only")]
    assert list(samples.lists.remarks("Week 2")) == [THIRD]
    assert "section 4 only" in (tmp_path / "list.md").read_text()


async def test_duplicates_are_shown_side_by_side_and_merged_with_both_notes(library, add):
    first, second = add({"title": "Attention Is All You Need"}, {"title": "Attention is all you need!", "year": 2017})
    library.set_note(first.id, "one")
    library.set_note(second.id, "two")
    async with using(library, SMALL) as user:
        await user.type("!", "<enter>")
        assert "pair 1 of 1" in user.screen
        await user.type("1", "<escape>")
        assert len(user.listed) == 1
    assert library.get(first.id).note.split() == ["one", "---", "two"]


async def test_a_typed_title_joins_the_queue(library):
    async with using(library) as user:
        await user.type("+Computing Machinery and Intelligence", "<enter>")
    assert [p.title for p in library.queue()] == ["Computing Machinery and Intelligence"]


@pytest.mark.parametrize(
    ("keys", "hint"), [(["]"], "Press a"), (["[["], "Press c"), (["/zzzzqqq"], "No paper matches")]
)
async def test_an_empty_state_says_what_to_do(samples, keys, hint):
    async with using(samples, SMALL) as user:
        await user.type(*keys)
        assert hint in user.screen


async def test_with_commas_a_tag_may_have_spaces(samples):
    async with using(samples) as user:
        await user.type("tml/snn, to read", "<enter>")
    assert samples.get(FIRST).tags == ("ml/snn", "to-read")


async def test_esc_warns_once_before_dropping_edits(samples):
    async with using(samples) as user:
        await user.type("EBetter", "<escape>")
        assert "not saved" in user.screen
        await user.type("<enter>")
    assert samples.get(FIRST).title == "Better"


async def test_a_narrow_export_dialog_shows_whole_formats_and_that_there_are_more(samples):
    samples.set_status(1, "queued")
    async with using(samples, SMALL) as user:
        await user.type("e")
        *shown, more = next(line for line in user.screen.split("\n") if "Format" in line).strip("│ ").split()[1:]
    assert (shown, more) == (list(FORMATS[: len(shown)]), "›")
