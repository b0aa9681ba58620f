"""The library, called from threads so that painting and typing never wait for it."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from shortlist.library import Library

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """One thread, which does its work in the order given."""

    def __init__(self, name: str) -> None:
        self.executor = ThreadPoolExecutor(1, name)

    def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        # Shielded: a write that was asked for is made, even if the app closes while it waits its turn.
        return asyncio.shield(asyncio.wrap_future(self.executor.submit(partial(work, *args, **kwargs))))


class Backend:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.write = Lane("write")
        self.search = Lane("search")
        self.think = Lane("think")  # ranking, related papers and statistics, which a search must not queue behind
        self.job = Lane("job")  # an import or a download
        self.closing = threading.Event()

    def close(self) -> None:
        self.closing.set()
        self.write.executor.shutdown()
        for lane in (self.search, self.think, self.job):
            lane.executor.shutdown(cancel_futures=True)
