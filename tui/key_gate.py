"""Handling keys strictly one after another.

Textual sends each key to the widget that has the focus when it arrives. If `n` and the first words of
a note arrive together, as from a quick typist or a slow link, those words would run as commands. So
each key waits here until the one before it has had its effect.
"""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import takewhile

from textual import events
from textual.app import App
from textual.message_pump import MessagePump


def _text_of(event: events.Event) -> str | None:
    if isinstance(event, events.Key):
        return "\n" if event.key == "enter" else event.character if event.is_printable else None
    return event.text if isinstance(event, events.Paste) else None


class KeyGate:
    def __init__(self, app: App[None], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self.waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self.open = asyncio.Event()  # cleared while an action is at work
        self.open.set()
        self._taken: events.Event | None = None
        self._landing = asyncio.Lock()
        self._halted = False

    async def run(self) -> None:
        while not self._halted:
            self._taken = await self.waiting.get()
            await self.open.wait()
            if self._halted:
                return
            event, self._taken = self._taken, None
            async with self._landing:
                await self._deliver(event)
                for _ in range(2):  # the key bubbles up to a binding, and then the binding's message does
                    await self._flush()
                    await self.open.wait()
            self.waiting.task_done()

    async def halt(self) -> None:
        """Let the key that is under way land, and no more."""
        self._halted = True
        async with self._landing:
            pass

    def typed_ahead(self) -> str:
        """The text among the keys that have not landed, up to the first key that is not text."""
        keys = [self._taken] if self._taken else []
        while not self.waiting.empty():
            keys.append(self.waiting.get_nowait())
        return "".join(filter(None, takewhile(lambda text: text is not None, map(_text_of, keys))))

    async def _flush(self) -> None:
        start = self._app.focused or self._app.screen
        nodes: list[MessagePump] = [*start.ancestors_with_self]
        for node in nodes:
            done = asyncio.get_running_loop().create_future()
            # A widget may be removed before it gets to the call.
            ends = [] if node is self._app or not node.is_running else [node.task]
            if node.is_running and node.call_later(done.set_result, None):
                await asyncio.wait([done, *ends], return_when=asyncio.FIRST_COMPLETED)
