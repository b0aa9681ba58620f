"""The app: its themes, its one main screen, and a clean end however it is stopped."""

import asyncio
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType

from shortlist.config import Config
from shortlist.errors import ShortlistError
from shortlist.library import Library
from shortlist.text.control_characters import printable
from shortlist.tui.backend import Backend
from shortlist.tui.key_gate import KeyGate
from shortlist.tui.keymap import Keymap
from shortlist.tui.screens.main import MainScreen
from shortlist.tui.shutdown import clean_shutdown, rescue
from shortlist.tui.themes import THEMES

# SQLite gives up the GIL for every row, and by default would wait 5 ms to get it back from a busy thread.
SWITCH_SECONDS = 0.0005
_ARRIVING_SECONDS = 0.1  # for keys that the terminal has sent and Textual has not yet passed on
_LANDING_SECONDS = 3


class ShortlistApp(App[None]):
    TITLE = "shortlist"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False  # ours forgives typos, and looks like the other pickers
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True, show=False)]

    def __init__(self, library: Library, config: Config | None = None) -> None:
        super().__init__()
        config = config or Config()
        self.backend = Backend(library)
        self.gate = KeyGate(self, super().on_event)
        self.unsaved: str | None = None  # a note that the library would not take
        self._finished, self._finishing = False, threading.Lock()
        session = library.housekeeping.setting("session", {})
        for theme in THEMES:
            self.register_theme(theme)
        # Assigning `theme` would parse and apply every style a second time, a tenth of the start.
        self.set_reactive(App.theme, config.theme or ("light" if session.get("theme") == "light" else "dark"))
        self.stylesheet.set_variables(self.get_css_variables())
        self.set_classes(f"-theme-{self.theme} -{self.theme}-mode")
        self.main = MainScreen(self.backend, config, Keymap(config.keys), self.gate, session)

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_mount(self) -> None:
        self.run_worker(self.gate.run(), group="keys")

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if typed and not (isinstance(event, events.Key) and event.key == "ctrl+c"):
            self.gate.waiting.put_nowait(event)
        else:
            await super().on_event(event)

    async def action_quit(self) -> None:
        await self.stop(self.exit)

    async def stop(self, end: Callable[[], object]) -> None:
        """Let the keys already typed land, store what is open, and `end`."""

        async def stopping() -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LANDING_SECONDS):
                    await asyncio.sleep(_ARRIVING_SECONDS)
                    while not self.main.editor and not self.gate.waiting.empty():
                        await asyncio.sleep(0.01)
                    await self.gate.halt()  # the rest of a note is stored without being painted key by key
            self.finish()
            end()

        self.run_worker(stopping(), group="stop")

    def finish(self) -> None:
        """Store the open note and where the user was. It is safe to call again, from any thread."""
        with self._finishing:
            if not self._finished:
                self._finished = True
                self.unsaved = self.main.store_now()

    def on_unmount(self) -> None:
        self.finish()
        self.backend.close()


def run(library: Library, config: Config) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    app = ShortlistApp(library, config)
    with closing(app.backend), clean_shutdown(app):
        app.run()
    if app.unsaved:
        file = rescue(app.unsaved)
        print(printable(app.unsaved))
        raise ShortlistError(
            f"Your last note could not be saved. Its text is above{f' and in {file}' if file else ''}."
        )
    if app.return_code:
        raise ShortlistError("The app stopped with the error above. Your notes are saved.")
