"""The app: its themes, its one main screen, and a clean end however it is stopped."""

import asyncio
import gc
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from textual import constants, events, screen
from textual.app import App
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel

from shortlist.errors import ShortlistError
from shortlist.frontend.config import Config
from shortlist.library import Library
from shortlist.system.log import log_path, write_error
from shortlist.text.display import one_line, printable
from shortlist.tui.controller import Controller
from shortlist.tui.key_gate import KeyGate
from shortlist.tui.keymap import read_escape_alone
from shortlist.tui.screens.main import MainScreen
from shortlist.tui.shutdown import clean_shutdown, rescue
from shortlist.tui.themes import THEMES
from shortlist.tui.widgets.bars import Notices

# SQLite gives up the GIL for every row, and by default would wait 5 ms to get it back from a busy thread.
_SWITCH_SECONDS = 0.0005
_FRAME_SECONDS = 1 / 250  # a typed letter is painted at once, and at Textual's 60 a second its results would wait
_YOUNG_OBJECTS = 10_000
_ARRIVING_SECONDS = 0.1  # for keys that the terminal has sent and Textual has not yet passed on
_LANDING_SECONDS = 3
_LAST_WRITES_SECONDS = 1
_ESCAPE_SECONDS = 0.025  # how long the rest of an escape sequence is waited for, unless $ESCDELAY says


class ShortlistApp(App[None]):
    TITLE = "shortlist"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False  # ours forgives typos, and looks like the other pickers
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True, show=False)]

    def __init__(self, library: Library, config: Config | None = None) -> None:
        super().__init__()
        config = config or Config()
        self.gate = KeyGate(
            self, super().on_event, lambda: self.main.is_editing_note and self.focused is self.main.editor
        )
        self.controller = Controller(self, library, config, self.gate)
        self._last_write: Future[None] | None = None
        self._finishing = threading.Lock()
        for theme in THEMES:
            self.register_theme(theme)
        # Assigning `theme` would parse and apply every style a second time, a tenth of the start.
        self.set_reactive(
            App.theme, config.theme or ("light" if self.controller.session.get("theme") == "light" else "dark")
        )
        self.stylesheet.set_variables(self.get_css_variables())
        self.set_classes(f"-theme-{self.theme} -{self.theme}-mode")
        self.main = self.controller.stage = MainScreen(self.controller)

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_mount(self) -> None:
        self.run_worker(self.gate.run(), group="keys")

    async def on_event(self, event: events.Event) -> None:
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if is_typed and getattr(event, "key", "") != "ctrl+c":
            self.gate.put(event)
        else:
            await super().on_event(event)

    def notify(self, message: str, *, severity: SeverityLevel = "information", **_: Any) -> None:
        """Show a message above the keys, where it covers nothing. Any thread may call it."""
        self.main.notices.post_message(Notices.Added(message, severity))

    def clear_notifications(self) -> None:
        self.main.notices.clear()

    async def action_quit(self) -> None:
        await self.stop(self.exit)

    async def stop(self, end: Callable[[], object]) -> None:
        """Let the keys already typed land, store what is open, and `end`."""

        async def stopping() -> None:
            self.gate.hurried.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LANDING_SECONDS):
                    await asyncio.sleep(_ARRIVING_SECONDS)
                    await self.gate.drained.wait()
            self.finish()
            end()

        self.run_worker(stopping(), group="stop")

    def finish(self) -> bool:
        """Store the drafts and where the user was, from any thread. False if writes are still waiting their turn."""
        with self._finishing:
            if not self._last_write:
                self._last_write = self.controller.run_write.executor.submit(self.controller.last_writes())
                wait([self._last_write], _LAST_WRITES_SECONDS)
            return self._last_write.done()

    @property
    def unsaved(self) -> str:
        """Typed text that is neither in the library nor in a draft's file."""
        texts = [draft.text for draft in self.controller.drafts if not (draft.is_saved or draft.is_on_disk)]
        held = self.gate.waiting_text().strip()
        return "\n\n".join([*texts, *([held] if " " in held else [])])

    def _fatal_error(self) -> None:
        """Textual's own would print a traceback, with the text of an open note among its variables."""
        if self._exception:
            write_error(getattr(self._exception, "error", self._exception))  # a worker's is wrapped
        self.panic()

    def on_unmount(self) -> None:
        self.controller.closing.set()
        if self.finish():
            self.controller.close()


def _wait_for_writes(app: ShortlistApp) -> None:
    try:
        if not app.finish():
            print("Waiting to store your last changes. Ctrl+C gives them up; notes are kept anyway.", file=sys.stderr)
        app.controller.close()
    except KeyboardInterrupt:
        if app.unsaved:
            print(printable(app.unsaved), flush=True)
        os._exit(130)  # Python would wait for the thread that is waiting for the lock


def sync_at_quit(app: ShortlistApp, library: Library) -> None:
    notices = app.controller.syncer.notices
    try:
        if library.housekeeping.is_synced():
            print("Syncing… Ctrl+C leaves it for next time.", end="", file=sys.stderr, flush=True)
            try:
                report = library.syncing.run()
            finally:
                print("\r\x1b[K", end="", file=sys.stderr)
            notices += [*library.syncing.notices(report), f"Synced. {report.summary}"]
    except ShortlistError as error:
        notices.append(str(error))
    for notice in notices:
        print(one_line(notice), file=sys.stderr)


def tune_process() -> None:
    """The settings for the whole process under which keys are answered soonest."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    vars(screen)["UPDATE_PERIOD"] = _FRAME_SECONDS
    # Small collections, which pass over the loaded modules. Those of a shell command hold up one key in forty, and
    # make it four times as slow.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def run(library: Library, config: Config) -> None:
    tune_process()
    if "ESCDELAY" not in os.environ:
        vars(constants)["ESCAPE_DELAY"] = _ESCAPE_SECONDS
    app = ShortlistApp(library, config)
    read_escape_alone(app.controller.keymap)
    try:
        with clean_shutdown(app):
            app.run()
    finally:
        _wait_for_writes(app)
    if app.unsaved:
        file = rescue(app.unsaved)
        print(printable(app.unsaved))
        raise ShortlistError(f"Your last words could not be saved. They are above{f' and in {file}' if file else ''}.")
    if app.return_code:
        raise ShortlistError(f"The app stopped with an error. Your notes are kept. {log_path()} has the details.")
    if not all(draft.is_saved for draft in app.controller.drafts):
        print("Your last note is kept as a draft, and will be saved at the next start.", file=sys.stderr)
    sync_at_quit(app, library)
