"""A week in the app: what is new, links, the reading group, exports, and picking a citation."""

import asyncio

import pytest
from driving import FIRST, SECOND, SMALL, using
from loopback import arxiv_id
from textual import events

from shortlist import Library
from shortlist.tui.citation_picker import CitationPicker


async def command(user, name, *keys):
    await user.type("<ctrl+p>", name, "<enter>", *keys)


async def test_what_is_new_is_counted_and_enter_triages_it(samples, services):
    for n in range(2):
        services.arxiv_paper(
            arxiv_id(n),
            f"Owls {'I' * (n + 1)}",
            abstract="It is dark. We show that owls see. They do.",
            comment="Accepted at ICML",
        )
    with Library.open(samples.path, services=services.urls, model="off") as library:
        async with using(library, SMALL) as user:
            await user.type("F", "cs.ML", "<enter>")
            assert "Did you mean cs.LG" in user.screen
            await user.type("<backspace>", "<backspace>", "LG", "<enter>")
            await user.until(lambda: library.papers.count() == 40)
            user.app.clear_notifications()
            await user.type("f")
            assert "2 new" in user.screen
            await user.type("<enter>")
            lines = [line.strip("│ ") for line in user.screen.split("\n")]
            assert (user.main.tab_name, user.paper.title[:4]) == ("triage", "Owls")
            assert {"We show that owls see.", "Accepted at ICML"} <= set(lines)
            await user.type("x", "f")
            assert "1 undecided" in user.screen
            await user.type("follow", "<enter>", "cs.LG", "<enter>", "narrow", "<enter>", "owls", "<enter>")
            assert library.news.all()[0].narrowed_by == "owls"
            await user.type("f", "best of", "<enter>")
            assert "for you" in user.screen


async def test_a_link_is_completed_as_it_is_typed_and_shows_on_the_other_paper(samples):
    async with using(samples) as user:
        await user.type("n", "See [[temporal-aligned")
        assert "deeptage2025" in user.screen
        await user.type("<tab>", " and [[", samples.get(SECOND).key[:6], "<tab>", ".", "<escape>")
        await user.until(lambda: samples.get(FIRST).note == f"See [[deeptage2025]] and [[{samples.get(SECOND).key}]].")
        await user.type("j", "<enter>", "G")
        await user.until(lambda: "Linked from" in user.screen or user.send("G"))


async def test_an_entry_gets_a_date_and_lists_are_a_filter_pane(samples):
    samples.lists.add("Group", [SECOND])
    async with using(samples) as user:
        await user.click("□ Group")
        assert (user.listed, "On Group" in user.screen) == ([SECOND], True)
        await command(user, "lists tab")
        await user.type("R", "Short", "<tab>", "3/4/2027", "<tab>", "Ada", "<enter>")
        assert "day or month first" in user.screen
        await user.type("<up>", "3 March 2027", "<enter>")
        assert "Wed 3 March 2027 · Ada · Short" in user.screen


async def test_vims_keys_page_and_a_count_is_hard_to_miss(samples):
    async with using(samples, SMALL) as user:
        rows = []
        for key in ("f", "d", "u", "b"):
            await user.type(f"<ctrl+{key}>")
            rows.append(user.main.tab.list.cursor)
        assert rows == [8, 12, 8, 0]
        await user.type("5j")
        await user.until(lambda: "5j is not a count" in user.toasts)
        await user.type("u")
        assert samples.get(FIRST).rating is None


@pytest.mark.parametrize("size", [(100, 24), (120, 36)])
async def test_the_filters_the_list_and_the_paper_are_all_in_sight_from_100_columns(samples, size):
    samples.edit(SECOND, title="Thirty letters of a long title")
    async with using(samples, size) as user:
        assert all(text in user.screen for text in ("□ ICML", samples.get(SECOND).title, "Proteins"))
        assert user.screen.count("38 papers") == 1


@pytest.mark.parametrize("size", [(80, 24), (100, 20), (120, 30), (160, 45)])
async def test_stats_gives_the_topics_their_rows(samples, size):
    async with using(samples, size) as user:
        await command(user, "stats tab")
        assert sum(choice.label[:12] in user.screen for choice in user.main.tab.topics.choices) >= 6


async def test_the_export_dialog_remembers_counts_right_and_keeps_notes_from_what_is_shared(samples, tmp_path):
    samples.set_status(range(1, 16), "queued")
    samples.set_note(1, "A secret")
    async with using(samples) as user:
        await user.type("e")
        await user.until(lambda: "*15 papers" in user.screen and "1 of your notes" in user.screen)
        await user.type(str(tmp_path / "agenda.md"), "<down>", "<down>", "<down>", "<left>", "<enter>")
        await user.type("e")
        assert "Session 1" in user.screen and "your notes" not in user.screen and str(tmp_path)[:60] in user.screen
        await user.type(str(tmp_path / "refs.bib"), "<enter>")
        await user.type("e", str(tmp_path / "mine.csv"), "<enter>")
    assert ["A secret" in (tmp_path / name).read_text() for name in ("agenda.md", "refs.bib", "mine.csv")] == [
        False,
        False,
        True,
    ]


async def test_the_vault_prompt_writes_and_remembers_its_folder(samples, tmp_path):
    async with using(samples, SMALL) as user:
        await command(user, "obsidian")
        assert "nothing to write" in user.toasts
        await user.type("a")
        await command(user, "obsidian", str(tmp_path / "vault"), "<enter>")
        await user.until(lambda: "Wrote 1 note" in user.screen)
        await command(user, "obsidian", "<enter>")
        await user.until(lambda: "1 unchanged" in user.screen)
    assert (tmp_path / "vault" / f"{samples.get(FIRST).key}.md").exists()


async def test_the_backup_prompt_writes_a_library_and_replaces_no_file(samples, tmp_path):
    (tmp_path / "taken.db").write_text("mine")
    async with using(samples, SMALL) as user:
        await command(user, "back up", "<ctrl+u>", str(tmp_path / "taken.db"), "<enter>")
        assert "already" in user.screen
        await user.type("<ctrl+u>", str(tmp_path / "copy.db"), "<enter>")
        assert "Copied the library" in user.screen
    with Library.open(tmp_path / "copy.db") as copy:
        assert (copy.papers.count(), (tmp_path / "taken.db").read_text()) == (38, "mine")


async def test_a_drafts_bibliography_is_written_from_the_palette(samples, write, tmp_path):
    draft = write("main.tex", r"\cite{deeptage2025,deeptage2024}")
    async with using(samples, SMALL) as user:
        await command(user, "bibliography", str(draft), "<enter>", "<enter>")
        assert "Did you mean deeptage2025?" in user.screen
    assert "{deeptage2025," in (tmp_path / "refs.bib").read_text()


class WatchedPicker(CitationPicker):
    def __init__(self, library):
        super().__init__(library)
        self.ended = asyncio.Event()

    def exit(self, *result):
        super().exit(*result)
        self.ended.set()


@pytest.mark.parametrize(
    ("keys", "picked"),
    [(["enter"], [7]), ([*"deeptag", "enter"], [1]), (["tab", *"deeptag", "tab", "enter"], [7, 1]), (["escape"], None)],
)
async def test_picking_starts_from_the_users_own_papers_and_takes_one_or_several(samples, keys, picked):
    samples.set_status(7, "read")
    async with (app := WatchedPicker(samples)).run_test(size=SMALL):
        for key in keys:  # all at once, as from a quick typist
            app.post_message(events.Key(key, key if len(key) == 1 else None))
        await asyncio.wait_for(app.ended.wait(), 30)
    assert app.return_value == picked
