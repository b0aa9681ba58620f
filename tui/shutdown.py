"""Stopping the app from outside, by a signal or a closed terminal, without losing a key."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from shortlist.tui.app import ShortlistApp

_GRACE_SECONDS = 4  # for the app to end by itself


class _Terminal:
    """Textual's writing thread dies when the terminal does, and then the whole app waits for it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._stream.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def rescue(text: str) -> str | None:
    """Put a note that the library would not take wherever there is room. Returns the file."""
    with (
        suppress(OSError),
        tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="note-", suffix=".md", delete=False) as file,
    ):
        file.write(text)
        file.flush()
        return file.name
    return None


@contextmanager
def clean_shutdown(app: ShortlistApp) -> Iterator[None]:
    def leave() -> None:
        """Without restoring the terminal, which has gone or is not answering."""
        try:
            app.finish()
            if app.unsaved:
                rescue(app.unsaved)
        finally:
            os._exit(0)

    watchdog = threading.Timer(_GRACE_SECONDS, leave)
    watchdog.daemon = True

    def on_signal(number: int, _: object) -> None:
        hung_up = signal.Signals(number).name == "SIGHUP"
        if hung_up:  # it comes with SIGCONT, on which Textual would start its driver again
            signal.signal(signal.SIGCONT, signal.SIG_IGN)
        if watchdog.ident is None:
            watchdog.start()
            with suppress(RuntimeError):  # the app is ending already
                asyncio.get_running_loop().call_soon_threadsafe(
                    app.call_later, app.stop, leave if hung_up else app.exit
                )

    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGINT", "SIGHUP")]
    handlers = {number: signal.signal(number, on_signal) for number in numbers}
    terminal = sys.__stderr__
    vars(sys)["__stderr__"] = terminal and _Terminal(terminal)
    try:
        yield
    finally:
        app.finish()
        watchdog.cancel()
        vars(sys)["__stderr__"] = terminal
        for number, handler in handlers.items():
            signal.signal(number, handler)
