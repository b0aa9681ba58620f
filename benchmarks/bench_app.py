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
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from shortlist import Library
from shortlist.tui.app import ShortlistApp, tune_process

DECISIONS = 1000
_BETWEEN_KEYS = 0.12  # a quick typist
_BETWEEN_DECISIONS = 0.4
_KEY_REPEAT = 1 / 30
_HELD = 300  # repeats


class Timed:
    """For an app: how long a key takes to show."""

    _waiting: tuple[Callable[[], bool], asyncio.Future[float]] | None = None

    def post_display_hook(self) -> None:
        if self._waiting and not self._waiting[1].done() and self._waiting[0]():
            self._waiting[1].set_result(time.perf_counter())

    def send(self, key: str) -> None:
        self.post_message(events.Key("space" if key == " " else key, key))

    async def timed(self, key: str, painted: Callable[[], bool], pause: float) -> float:
        self._waiting = painted, asyncio.get_running_loop().create_future()
        start = time.perf_counter()
        self.send(key)
        end = await asyncio.wait_for(self._waiting[1], 30)
        await asyncio.sleep(pause)
        return end - start


class Echo(Widget):
    text = drawn = ""

    def render_line(self, y: int) -> Strip:
        self.drawn, colours = self.text, ("red", "green", "blue", "white") * 2
        return Strip([Segment(self.text[-20:].rjust(20), Style.parse(colour)) for colour in colours], 160)


class Bare(Timed, App[None]):
    """The least that Textual needs: a box, and a screen of text that is redrawn at each letter."""

    def compose(self) -> ComposeResult:
        self.page = Echo()
        yield from (Input(), self.page)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.page.text = event.value
        self.page.refresh()

    async def typed(self, character: str) -> float:
        before = self.page.drawn
        return await self.timed(character, lambda: self.page.drawn != before, _BETWEEN_KEYS)


class Ours(Timed, ShortlistApp):
    async def typed(self, character: str) -> float:
        tab = self.main.tab
        before = tab.list.matches
        return await self.timed(character, lambda: tab.list.matches is not before, _BETWEEN_KEYS)

    async def turned(self, key: str, pause: float) -> float:
        tab = self.main.tab
        before = tab.current.id
        return await self.timed(key, lambda: bool(tab.current and tab.current.id != before), pause)

    async def held(self) -> float:
        """How long after a held `j` is let go the cursor stops."""
        papers, start = self.main.tab.list, time.perf_counter()
        last = papers.cursor + _HELD
        for repeat in range(1, _HELD):
            self.send("j")
            await asyncio.sleep(start + repeat * _KEY_REPEAT - time.perf_counter())
        late = time.perf_counter() - start - (_HELD - 1) * _KEY_REPEAT
        return late + await self.timed("j", lambda: papers.cursor == last, 0)


def _peak() -> float:
    status = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in status if "VmHWM" in line) / 1024


async def _use(library: Library, texts: list[str]) -> dict[str, float]:
    async with (bare := Bare()).run_test(size=(160, 45)) as pilot:
        await pilot.pause(1)
        found = {"bare": p95([await bare.typed(character) for character in "".join(texts)])}
    async with (app := Ours(library)).run_test(size=(160, 45)) as pilot:
        await pilot.pause(2)
        typing = []
        for text in texts:
            await pilot.press("/")
            typing += [await app.typed(character) for character in text]
            await pilot.press("enter", "escape")
            await pilot.pause(0.8)
        moves = [await app.turned("j", _BETWEEN_DECISIONS) for _ in range(60)]
        found |= {"typing": p95(typing), "move": p95(moves), "held": await app.held()}
        await pilot.press("G")
        await pilot.pause(2)
        found["browsing"] = _peak()
        await pilot.press("]", "]")
        await pilot.pause(3)
        decisions = [await app.turned("xxxa"[n % 4], _BETWEEN_DECISIONS) for n in range(60)]
    return found | {"decide": p95(decisions), "triage": _peak()}


def run(bench: Bench) -> None:
    corpus = bench.library_copy()
    with Library.open(corpus) as library:
        decided = random.Random(7).sample(library.papers.all_ids(), DECISIONS)
        library.set_status(decided[:100], "queued")
        library.set_status(decided[100:], "dismissed")
    # In a process of its own, whose memory is the app's alone.
    arguments = [sys.executable, __file__, corpus, json.dumps(phrases(bench.records(), 6))]
    found = json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)
    for work, ours, baseline, at_most, against in (
        ("key to painted results, p95", "typing", "bare", 3, "a bare Textual app"),
        ("the last of 300 repeats of j", "held", "move", 3, "one cursor move"),
        ("decision to next abstract, p95", "decide", "move", 2, "a cursor move"),
    ):
        report(work, found[ours], found[baseline], at_most=at_most, unit="ms", against=against)
    report("peak memory, browsing", found["browsing"], 250, at_most=1, unit="MB", against="the limit")
    report("peak memory, with triage", found["triage"], 500, at_most=1, unit="MB", against="the limit")


if __name__ == "__main__":
    tune_process()
    with Library.open(sys.argv[1], model="off") as opened:
        print(json.dumps(asyncio.run(_use(opened, json.loads(sys.argv[2])))))
