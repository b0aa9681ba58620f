"""Draws docs/screenshot.svg by using the real app on the samples."""

import asyncio
import re
import tempfile
from pathlib import Path

from shortlist import Library
from shortlist.seeds import SAMPLES
from shortlist.tui.app import ShortlistApp


async def draw(library: Library) -> str:
    library.import_files(SAMPLES)
    first, second, third, *rest = (paper.id for paper in library.search("neurl dynamics").papers)
    library.set_status([first, third], "queued")
    library.set_status([second], "read")
    library.set_status(rest[2:3], "later")
    library.rate([first], 4)
    library.tags.change([first], add=["neuro/dynamics", "to-present"])
    library.add_tag([third], "neuro/dynamics")
    library.lists.add("Thesis", [first, second, third])
    library.lists.add("Reading group", [first])
    library.set_note(first, f"Does it hold with **fewer trials**?\n- Compare with [[{library.get(third).key}]]")
    app = ShortlistApp(library)
    async with app.run_test(size=(150, 36)) as pilot:
        await pilot.press("/", *"neurl dynamics", "enter")
        await pilot.pause(2)
        return app.export_screenshot()


with tempfile.TemporaryDirectory() as folder, Library.open(Path(folder, "library.db"), model="off") as opened:
    svg = re.sub(r"@font-face \{.*?\}", "", asyncio.run(draw(opened)), flags=re.DOTALL)  # it would fetch fonts
svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
Path(__file__).with_name("screenshot.svg").write_text(svg, encoding="utf-8")
