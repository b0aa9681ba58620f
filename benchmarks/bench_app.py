"""From a key press to the paint that answers it, in the app at 160x45, and the app's peak memory."""

import asyncio
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from bench_keystrokes import phrases
from measuring import Bench, p95, report
from textual import events

from shortlist import Library
from shortlist.seeds import SAMPLES
from shortlist.tui.app import SWITCH_SECONDS, ShortlistApp

DECISIONS = 1000
_BETWEEN_KEYS = 0.12  # a quick typist
_BETWEEN_DECISIONS = 0.4


class TimedApp(ShortlistApp):
    _waiting: tuple[Callable[[], bool], asyncio.Future[float]] | None = None

    def post_display_hook(self) -> None:
        if self._waiting and not self._waiting[1].done() and self._waiting[0]():
            self._waiting[1].set_result(time.perf_counter())

    async def timed(self, key: str, painted: Callable[[], bool], pause: float) -> float:
        self._waiting = painted, asyncio.get_running_loop().create_future()
        start = time.perf_counter()
        self.post_message(events.Key("space" if key == " " else key, key if len(key) == 1 else None))
        end = await asyncio.wait_for(self._waiting[1], 30)
        await asyncio.sleep(pause)
        return end - start

    async def typed(self, character: str) -> float:
        tab = self.main.tab
        before = tab.list.matches
        return await self.timed(character, lambda: tab.list.matches is not before, _BETWEEN_KEYS)

    async def turned(self, key: str, pause: float) -> float:
        tab = self.main.tab
        before = tab.current.id
        return await self.timed(key, lambda: bool(tab.current and tab.current.id != before), pause)


def _peak() -> float:
    return (
        next(int(line.split()[1]) for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line)
        / 1024
    )


async def _use(library: Library, texts: list[str], triage: bool) -> dict[str, float]:
    app, typing = TimedApp(library), []
    async with app.run_test(size=(160, 45)) as pilot:
        await pilot.pause(2)
        for text in texts:
            await pilot.press("/")
            typing += [await app.typed(character) for character in text]
            await pilot.press("enter", "escape")
            await pilot.pause(0.8)
        if not triage:
            return {"typing": p95(typing)}
        moves = [await app.turned("j", _BETWEEN_DECISIONS) for _ in range(60)]
        await pilot.press("G")
        await pilot.pause(2)
        browsing = _peak()
        await pilot.press("]", "]")
        await pilot.pause(3)
        decisions = [await app.turned("xxxa"[n % 4], _BETWEEN_DECISIONS) for n in range(60)]
    return {
        "typing": p95(typing),
        "move": p95(moves),
        "decide": p95(decisions),
        "browsing": browsing,
        "triage": _peak(),
    }


def _measured(path: Path, texts: list[str], triage: bool) -> dict[str, float]:
    """In a process of its own, whose memory is the app's alone."""
    arguments = [sys.executable, __file__, path, json.dumps([texts, triage])]
    return json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)


def run(bench: Bench) -> None:
    samples, corpus, rng = bench.scratch / "samples.db", bench.library_copy(), random.Random(7)
    with Library.open(samples) as library:
        library.import_files(SAMPLES)
        labels = [paper.as_json() for paper in library.search().papers]
    with Library.open(corpus) as library:
        decided = rng.sample(library.papers.all_ids(), DECISIONS)
        library.set_status(decided[:100], "queued")
        library.set_status(decided[100:], "dismissed")
    small, large = _measured(samples, phrases(labels, 6), False), _measured(corpus, phrases(bench.records(), 6), True)
    report("key to painted results, p95", large["typing"], small["typing"], at_most=2, unit="ms", against="the samples")
    report(
        "decision to next abstract, p95", large["decide"], large["move"], at_most=2, unit="ms", against="a cursor move"
    )
    report("peak memory, browsing", large["browsing"], 300, at_most=1, unit="MB", against="the limit")
    report("peak memory, with triage", large["triage"], 500, at_most=1, unit="MB", against="the limit")


if __name__ == "__main__":
    sys.setswitchinterval(SWITCH_SECONDS)
    with Library.open(sys.argv[1]) as opened:
        print(json.dumps(asyncio.run(_use(opened, *json.loads(sys.argv[2])))))
