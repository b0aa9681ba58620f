"""Reading PDFs in other processes, so that one which crashes or hangs pdfium costs only itself."""

import os
import pickle
import subprocess
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from shortlist import limits
from shortlist.files import stamp_of
from shortlist.pdf.contents import Contents
from shortlist.processes import start_python

SERVE = "shortlist.pdf.extraction:serve"
_MOST_WORKERS = 4


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, path: str) -> Contents:
        stamp = stamp_of(path)
        if stamp and int(stamp.split()[0]) > limits.FILE_BYTES:
            return Contents(path, stamp, problem=f"it is larger than {limits.FILE_BYTES // limits.MB} MB. Split it")
        process = self._process = self._process or start_python(SERVE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        deadline = threading.Timer(limits.PDF_SECONDS, process.kill)
        deadline.start()
        try:
            pickle.dump(path, process.stdin)
            process.stdin.flush()
            contents: Contents = pickle.load(process.stdout)
            return contents
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.stop()
            late = f"reading it took more than {limits.PDF_SECONDS} seconds"
            failure = "it crashed the PDF reader" if deadline.is_alive() else late
            return Contents(path, stamp, problem=f"{failure}. Print it to a new PDF")
        finally:
            deadline.cancel()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:
                pass


def read_all(paths: Sequence[str], *, in_background: bool = False) -> Generator[Contents]:
    """Each file's contents, in order. In the background, it leaves all cores but one alone."""
    workers = [_Worker() for _ in range(1 if in_background else min(os.cpu_count() or 1, _MOST_WORKERS))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def read(path: str) -> Contents:
        worker = idle.get()
        try:
            return worker.read(path)
        finally:
            idle.put(worker)

    ahead: deque[Future[Contents]] = deque()
    threads = ThreadPoolExecutor(len(workers), "pdf")
    try:
        for path in paths:
            ahead.append(threads.submit(read, path))
            if len(ahead) > 8 * len(workers):
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()
