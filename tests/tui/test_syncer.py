"""The app syncs by itself, and says so quietly."""

import shutil

import pytest
from driving import FIRST, SMALL, using

from shortlist import Library
from shortlist.tui import app, syncer


@pytest.fixture
def other(samples, tmp_path, monkeypatch):
    monkeypatch.setattr(syncer, "IDLE_SECONDS", 0.1)
    samples.set_note(FIRST, "The proof is wrong.")
    samples.sync(tmp_path / "shared")
    with Library.open(tmp_path / "other.db", model="off") as opened:
        opened.sync(tmp_path / "shared")
        yield opened


async def test_it_takes_in_at_the_start_and_sends_while_idle(samples, other):
    other.rate(1, 4)
    other.sync()
    async with using(samples, SMALL) as user:
        await user.until(lambda: "Synced: 1 paper changed" in user.screen and "★★★★" in user.screen)
        assert ("synced " in user.screen.split("\n")[0], user.toasts) == (True, "")
        await user.type("a")
        await user.until(lambda: other.sync() and other.queue())


async def test_it_syncs_at_quit(samples, other, capsys):
    quitting = app.ShortlistApp(samples)
    samples.rate(FIRST, 2)
    app.sync_at_quit(quitting, samples)
    other.sync()
    assert (other.get(1).rating, "Synced. Went: 1 paper." in capsys.readouterr().err) == (2, True)


async def test_it_points_to_a_note_whose_edits_collided(samples, other):
    other.set_note(1, "The lemma is sound.")
    other.sync()
    samples.set_note(FIRST, "The claim is weak.")
    async with using(samples) as user:
        await user.until(lambda: "attention 1" in user.screen)
        await user.type("G")
        await user.click("attention 1")
        await user.type("<enter>")
        assert (user.listed, "Note · two edits collided" in user.screen) == ([FIRST], True)
        await user.type("n", " Settled.", "<escape>")
        await user.until(lambda: "attention 1" not in user.screen and "two edits collided" not in user.screen)


async def test_a_folder_that_is_gone_shows_in_the_top_bar(samples, other, tmp_path):
    shutil.rmtree(tmp_path / "shared")
    async with using(samples) as user:
        await user.until(lambda: "not synced" in user.screen)
        await user.click("not synced")
        assert ("Could not sync" in user.screen, user.toasts) == (True, "")


async def test_it_is_set_up_changed_and_stopped_from_the_palette(samples, tmp_path):
    async with using(samples, SMALL) as user:
        for keys in (
            [str(tmp_path / "shared")],
            ["every paper"],
            ["name a root", "<enter>", str(tmp_path), "<enter>", "Papers"],
        ):
            await user.type("<ctrl+p>", "sync with", "<enter>", *keys, "<enter>")
        settings = samples.syncing.status().settings
        assert (settings.folder, settings.everything, settings.roots) == (
            str(tmp_path / "shared"),
            True,
            {"Papers": str(tmp_path)},
        )
        await user.type("<ctrl+p>", "sync with", "<enter>", "stop", "<enter>")
        assert (samples.syncing.status().settings.folder, "synced " in user.screen.split("\n")[0]) == ("", False)
