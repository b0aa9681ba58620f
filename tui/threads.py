"""The threads on which the app calls the library for all that may be slow."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Threads:
    """They start their work in the order given."""

    def __init__(self, name: str, count: int) -> None:
        self.executor = ThreadPoolExecutor(count, name)

    def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        """Unlike `asyncio.wrap_future`, this lets the work outlive its caller and the event loop, in silence."""
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[T] = loop.create_future()

        def settle(done: Future[T]) -> None:
            if done.cancelled() or answer.cancelled():
                answer.cancel()
            elif error := done.exception():
                answer.set_exception(error)
                answer.exception()
            else:
                answer.set_result(done.result())

        def pass_on(done: Future[T]) -> None:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(settle, done)

        self.executor.submit(partial(work, *args, **kwargs)).add_done_callback(pass_on)
        return answer
