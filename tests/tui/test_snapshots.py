"""Each tab as it is painted. After a change that is meant, run with SHORTLIST_SNAPSHOTS=update and read the diff."""

import os
from pathlib import Path

import pytest
from driving import using

from shortlist.frontend.actions import TABS
from shortlist.seeds import SAMPLES

_UPDATES = os.environ.get("SHORTLIST_SNAPSHOTS") == "update"


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
@pytest.mark.parametrize("tab", TABS)
async def test_a_tab_looks_as_it_did(library, tab, size):
    library.import_files(SAMPLES)
    library.set_status(["deeptage2025", 20], "queued")
    library.set_note(20, "Compare with **AlphaFold 2**")
    library.add_tag(20, "proteins")
    library.lists.add("Seminar", [21, 22], "Week one")
    file = Path(__file__).with_name("snapshots") / f"{tab}-{size[0]}x{size[1]}.txt"
    async with using(library, size) as user:
        await user.type("]" * TABS.index(tab))
        await user.wait(ignoring=())
        painted = "".join(f"{line.rstrip()}\n" for line in user.screen.split("\n"))
    if _UPDATES:
        file.write_text(painted, encoding="utf-8")
    assert painted == file.read_text(encoding="utf-8")
