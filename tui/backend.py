"""The threads on which the app calls the library for all that may be slow: writes, searches, ranking and jobs."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

from shortlist.library import Library

P = ParamSpec("P")
T = TypeVar("T")


class WorkerThread:
    """One thread, which does its work in the order given."""

    def __init__(self, name: str) -> None:
        self.executor = ThreadPoolExecutor(1, name)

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


class Backend:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.run_write = WorkerThread("write")
        self.run_search = WorkerThread("search")
        self.run_ranking = WorkerThread("ranking")  # also related papers and statistics: a search must not wait
        self.run_job = WorkerThread("job")  # an import or a download
        self.run_reading = WorkerThread("reading")  # new and changed PDFs
        self.run_embedding = WorkerThread("embedding")
        self.run_sync = WorkerThread("sync")
        self.closing = threading.Event()

    def close(self) -> None:
        self.closing.set()
        self.run_write.executor.shutdown()
        for lane in (
            self.run_search,
            self.run_ranking,
            self.run_job,
            self.run_reading,
            self.run_embedding,
            self.run_sync,
        ):
            lane.executor.shutdown(cancel_futures=True)
