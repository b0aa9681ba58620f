import json

from driving import using
from processes import UNTITLED

from shortlist import Library


async def test_a_question_gains_meaning_and_the_paper_under_the_cursor_stays(meaningful, write):
    meaningful.import_files(write("cars.json", json.dumps([{"title": "Automobile collisions on highways"}])))
    question = "predicting car crashes in traffic with models"
    first = meaningful.searches.find(question, partial=True, meaning=False).ids[0]
    async with using(meaningful) as user:
        await user.until(lambda: user.app.controller.embedder.status.embedded == 39)  # nobody asked for the new paper
        user.send(f"/{question}")
        papers = user.main.tab.list
        await user.until(lambda: papers.matches.question == question and papers.sentences.get(39))
        assert (papers.cursor, user.main.tab.current.id) == (0, first)
        assert 39 in papers.matches.by_meaning


async def test_the_model_is_offered_once_and_fetched_only_on_a_yes(tmp_path, monkeypatch):
    with Library.open(tmp_path / "library.db") as library:
        library.import_files(UNTITLED)
        downloads = []
        monkeypatch.setattr(library.meaning, "download", lambda: downloads.append(True))
        async with using(library) as user:
            await user.until(lambda: library.housekeeping.setting("model offered", False))
            await user.type("W", "n")
            assert not downloads
            await user.type("W", "y")
            await user.until(lambda: downloads)
