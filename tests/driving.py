"""Using the app as a person would: keys in, and the text of the screen out."""

import asyncio
import unicodedata
from contextlib import asynccontextmanager, suppress

from textual import events
from textual.errors import NoWidget
from textual.strip import Strip

from shortlist.tui.app import ShortlistApp

WIDE, SMALL = (160, 45), (80, 24)
FIRST, SECOND, THIRD = 20, 21, 22  # the ids at the top of the list of samples
_CHARACTERS = {"space": " ", "enter": "\r", "tab": "\t"}


class WatchedApp(ShortlistApp):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.toasts = []

    def notify(self, message, *, severity="information", **options):
        self.toasts.append((severity, message))
        super().notify(message, severity=severity, **options)


def key_named(character):
    return character if character.isalnum() else unicodedata.name(character).lower().replace(" ", "_")


def painted(screen):
    """The screen's lines, put together from what each widget in sight renders."""
    lines, placed = screen.render_lines(screen.outer_size.region), []
    for widget in screen.query("*"):
        with suppress(NoWidget):
            if widget.visible and all(each.display for each in widget.ancestors_with_self[:-1]):
                placed.append((screen.find_widget(widget), widget))
    for place, widget in sorted(placed, key=lambda each: each[0].order):
        if seen := place.visible_region:
            for y, strip in enumerate(widget.render_lines(seen.translate(-place.region.offset)), seen.y):
                lines[y] = Strip.join([lines[y].crop(0, seen.x), strip, lines[y].crop(seen.right)])
    return [line.text for line in lines]


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.main = pilot, pilot.app, pilot.app.main

    def send(self, *keys):
        """All at once, as from a quick typist. `<enter>` names a key; other text is typed."""
        for text in keys:
            named = text.startswith("<") and text.endswith(">")
            for key in [text[1:-1]] if named else text:
                if named:
                    self.app.post_message(events.Key(key, _CHARACTERS.get(key)))
                else:
                    self.app.post_message(events.Key(key_named(key), key))

    async def type(self, *keys, ignoring=()):
        self.send(*keys)
        await self.wait(ignoring=("related", *ignoring))

    async def wait(self, ignoring=("related",)):
        """Until the keys have landed and their work is done, but for the workers of some groups."""
        quiet_rounds = 0
        async with asyncio.timeout(60):
            while quiet_rounds < 2:
                await self.pilot.pause(0)
                await self.app.gate.drained.wait()
                await self.app.gate.open.wait()
                is_asking = self.app.screen is not self.main  # an action then waits for the user
                endless = ("keys", "stop", *ignoring, *(["action"] if is_asking else []))
                if any(worker.group not in endless and not worker.is_finished for worker in self.app.workers):
                    quiet_rounds = 0
                    await asyncio.sleep(0.005)
                else:
                    quiet_rounds += 1
            await self.pilot.pause(0)

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.02)

    @property
    def screen(self):
        return "\n".join(painted(self.app.screen))

    @property
    def toasts(self):
        return " ".join(message for _, message in self.app.toasts)

    @property
    def listed(self):
        return self.main.tab.list.matches.ids

    @property
    def paper(self):
        return self.main.tab.current

    async def click(self, text, **options):
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text), y), **options)
        await self.wait()


@asynccontextmanager
async def using(library, size=WIDE, config=None):
    async with WatchedApp(library, config).run_test(size=size) as pilot:
        user = User(pilot)
        await user.wait()
        yield user
