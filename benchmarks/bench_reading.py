"""The reader at 120x36, questions to 500 PDFs, and finding structure beside pymupdf4llm.

Real articles for the last go in the folder that SHORTLIST_BENCH_PDFS names. Otherwise generated ones stand in.
"""

import asyncio
import os
import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from bench_app import Ours
from bench_pdfs import article, write_pdfs
from measuring import Bench, report, seconds, typical

from shortlist import Library
from shortlist.tui.app import tune_process

_ASKED, _BOOK_PAGES, _ARTICLES, _PAUSE = 500, 500, 12, 0.4
_QUESTIONS = (
    "how do they pick hard negatives for contrastive learning",
    "which datasets are used to evaluate machine translation",
    "why does the model forget earlier tasks",
    "what bound is proved on the regret of the algorithm",
    "how is the robot taught to grasp objects that it has not seen",
)
_OURS = """
from shortlist.pdf.extraction import read
for file in sys.argv[1:]:
    assert read(file, structured=True).text
"""
_THEIRS = """
import pymupdf4llm
for file in sys.argv[1:]:
    assert pymupdf4llm.to_markdown(file)
"""


async def _use(library: Library) -> dict[str, float]:
    async with (app := Ours(library)).run_test(size=(120, 36)) as pilot:
        await pilot.pause(3)
        found = {"move": median([await app.turned("j", 0.1) for _ in range(40)])}

        async def opening(key: str, is_open: Callable[[], bool]) -> float:
            taken = await app.timed(key, is_open, _PAUSE)
            await pilot.press("escape")
            await pilot.pause(_PAUSE)
            return taken

        def is_reading() -> bool:
            return app.main.tab_name == "reader" and bool(app.main.tab.pane.in_sight)

        rounds = []
        for _ in range(9):  # in turn, so that the reader never finds its paper open already
            times = {"help": await opening("?", lambda: app.screen is not app.main)}
            for key in ("book", "paper"):
                app.main.tab.set_query(f"key:{key}")
                await pilot.pause(_PAUSE)
                times[key] = await opening("O", is_reading)
            rounds.append(times)
        found |= {name: median(times[name] for times in rounds) for name in rounds[0]}
        await app.timed("O", is_reading, _PAUSE)
        pane, scrolls = app.main.tab.pane, []
        for _ in range(40):
            scrolls.append(await app.timed("j", lambda before=pane.place: pane.place != before, 0.1))
    return found | {"scroll": median(scrolls)}


def _structure(bench: Bench, files: list[Path]) -> None:
    peer = bench.peer("pymupdf4llm", "pymupdf4llm") / "python"
    ours, theirs = (
        seconds(partial(subprocess.run, [python, "-c", f"import sys{code}", *files], check=True, capture_output=True))
        for python, code in ((sys.executable, _OURS), (peer, _THEIRS))
    )
    report(f"structure of {len(files)} articles", ours, theirs, at_most=1 / 10, against="pymupdf4llm")


def run(bench: Bench) -> None:
    tune_process()
    records = [each for each in bench.records() if each.get("abstract") and each.get("authors")]
    chance = random.Random(7)
    folder = write_pdfs(bench.scratch / "pdfs", chance.sample(records, _ASKED), records)
    with Library.open(bench.library_copy(), model="off") as library:
        for key, length in (("paper", 12), ("book", _BOOK_PAGES)):
            pages = [" ".join(each["abstract"] for each in chance.sample(records, 4))[:4000] for _ in range(length)]
            (file := bench.scratch / f"{key}.pdf").write_bytes(article(f"A {key} of {length} pages", pages=pages))
            library.import_files(file)
            library.edit(library.papers.all_ids()[-1], key=key)
        library.pdfs.update()
        found = asyncio.run(_use(library))
        report("a line's scroll", found["scroll"], found["move"], at_most=2, unit="ms", against="a cursor move")
        for key in ("paper", "book"):
            report(f"a {key}'s first screen", found[key], found["help"], at_most=2, unit="ms", against="help")
        library.import_files(folder)
        library.pdfs.update()
        ours, searched = (
            median(typical(partial(ask, question)) for question in _QUESTIONS)
            for ask in (library.reader.passages, library.search)
        )
        report("a question to 500 PDFs, by words", ours, searched, at_most=2, unit="ms", against="to the library")
    _structure(bench, sorted(Path(os.environ.get("SHORTLIST_BENCH_PDFS", folder)).glob("*.pdf"))[:_ARTICLES])
