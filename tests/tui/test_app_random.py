import random

import pytest
from driving import using

from shortlist.frontend import desktop
from shortlist.frontend.actions import ACTIONS

_NAMED = (
    "enter",
    "escape",
    "escape",
    "escape",
    "tab",
    "shift+tab",
    "up",
    "down",
    "left",
    "right",
    "pagedown",
    "backspace",
)
KEYS = [
    *(
        key if len(key) == 1 else f"<{key}>"
        for action in ACTIONS.values()
        if (key := action.keys) and key not in ("q", "i")
    ),
    *(f"<{key}>" for key in _NAMED * 3),
    *'jkgG]]":-é',
]


@pytest.mark.parametrize(("seed", "size"), [(0, (80, 24)), (1, (160, 45)), (2, (110, 30)), (3, (40, 12))])
async def test_random_keys_never_crash_the_app(samples, seed, size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(desktop, "copy", lambda text: False)
    monkeypatch.setattr(desktop, "_launch", str)
    rng = random.Random(seed)
    async with using(samples, size) as user:
        for _ in range(10):
            await user.type(*rng.choices(KEYS, k=20))
            assert user.app.is_running
        await user.pilot.resize_terminal(size[1] * 2, size[0] // 2)
    assert user.app.return_code in (None, 0)
    assert samples.search("", limit=0).total == samples.papers.count()
