"""Handling keys strictly one after another.

Textual sends each key to the widget that has the focus when it arrives. If `n` and the first words of
a note arrive together, as from a quick typist or a slow link, those words would run as commands. So
each key waits here until the one before it has had its effect, unless that effect is a slow write.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

T = TypeVar("T")
PATIENCE_SECONDS = 0.5  # how long keys wait for a write, or for the list to show its effect
_turn: ContextVar[object] = ContextVar("turn", default=None)  # of the action that the running task belongs to


def _text_of(event: events.Event | None) -> str | None:
    if isinstance(event, events.Key):
        return "\n" if event.key == "enter" else event.character if event.is_printable else None
    return event.text if isinstance(event, events.Paste) else None


def _settle(done: "asyncio.Future[None]") -> None:
    done.set_result(None)


class KeyGate:
    def __init__(
        self, app: App[None], deliver: Callable[[events.Event], Awaitable[None]], is_in_note: Callable[[], bool]
    ) -> None:
        self._app, self._deliver, self._is_in_note = app, deliver, is_in_note
        self.waiting: list[events.Event] = []
        self.open = asyncio.Event()  # cleared while an action is at work
        self.open.set()
        self.drained = asyncio.Event()  # every key so far has had its effect
        self.drained.set()
        self.hurried = asyncio.Event()  # the app is ending, so nothing slow is waited for
        self._arrived = asyncio.Event()
        self._holder: object = None
        self.recent: deque[events.Event] = deque(maxlen=32)
        self.last_key_at = time.monotonic()

    def put(self, event: events.Event) -> None:
        self.last_key_at = time.monotonic()
        self.recent.append(event)
        self.waiting.append(event)
        self.drained.clear()
        self._arrived.set()

    async def run(self) -> None:
        while await self._arrived.wait():
            await self.open.wait()
            event, focused = self._next(), self._app.focused
            await self._deliver(event)
            if focused and isinstance(event, events.Key) and focused.check_consume_key(event.key, event.character):
                await self._flush([focused])
            else:
                for _ in range(2):  # the key bubbles up to a binding, and then the binding's message does
                    await self._flush((self._app.focused or self._app.screen).ancestors_with_self)
                    await self.open.wait()
            if not self.waiting:
                self._arrived.clear()
                self.drained.set()

    def _next(self) -> events.Event:
        """The first key. In a note, a run of text is one event, so that it is kept and painted once."""
        run = next((at for at, event in enumerate(self.waiting) if _text_of(event) is None), len(self.waiting))
        if run < 2 or not self._is_in_note():
            return self.waiting.pop(0)
        text, self.waiting[:run] = self.waiting_text(run), []
        return events.Paste(text)

    def waiting_text(self, keys: int | None = None) -> str:
        """The text among the keys that have not landed."""
        return "".join(filter(None, map(_text_of, self.waiting[:keys])))

    def hold(self, turn: object) -> None:
        """Keep later keys waiting until the action that has entered `turn` releases them."""
        self._holder = turn
        self.open.clear()

    def enter(self, turn: object) -> None:
        _turn.set(turn)

    @property
    def turn(self) -> object:
        return _turn.get()

    def release(self) -> None:
        if self._holder is self.turn:
            self.open.set()

    async def ends_soon(self, work: "asyncio.Future[Any]", seconds: float = PATIENCE_SECONDS) -> bool:
        """Wait for `work`, but no longer than keys should. Returns whether it has ended."""
        hurry = asyncio.ensure_future(self.hurried.wait())
        await asyncio.wait([work, hurry], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        hurry.cancel()
        return work.done()

    async def release_if_slow(self, work: "asyncio.Future[T]") -> T:
        """The result of `work`. If it is slow to come, later keys go ahead."""
        if not await self.ends_soon(work):
            self.release()
        return await work

    async def _flush(self, nodes: Sequence[MessagePump]) -> None:
        """Wait until each of `nodes` in turn has handled the messages that it has."""
        for node in nodes:
            done = asyncio.get_running_loop().create_future()
            # A widget may be removed before it gets to the call.
            ends = [] if node is self._app or not node.is_running else [node.task]
            if node.is_running and node.call_later(_settle, done):
                await asyncio.wait([done, *ends], return_when=asyncio.FIRST_COMPLETED)
