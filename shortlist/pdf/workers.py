"""Reading PDFs in other processes, so that one which crashes or hangs pdfium costs only itself."""

import os
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

from shortlist import limits
from shortlist.pdf.contents import Contents
from shortlist.system.files import stamp_of
from shortlist.system.worker import Worker, WorkerFailed

READ = "shortlist.pdf.extraction:read"
_MOST_WORKERS = 4


def _read(worker: Worker, path: str, structured: bool) -> Contents:
    stamp = stamp_of(path)
    if stamp and int(stamp.split()[0]) > limits.FILE_BYTES:
        return Contents(path, stamp, problem=f"it is larger than {limits.FILE_BYTES // limits.MB} MB. Split it")
    try:
        contents: Contents = worker.call(READ, path, structured, seconds=limits.PDF_SECONDS * (1 + 2 * structured))
    except WorkerFailed as error:
        cause = (
            f"reading it took more than {limits.PDF_SECONDS} seconds" if error.is_late else "it crashed the PDF reader"
        )
        return Contents(path, stamp, problem=f"{cause}. Print it to a new PDF")
    return contents


def read_all(paths: Sequence[str], *, in_background: bool = False, structured: bool = False) -> Generator[Contents]:
    """Each file's contents, in order. In the background, it leaves all cores but one alone."""
    workers = [Worker() for _ in range(1 if in_background else min(os.cpu_count() or 1, _MOST_WORKERS))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def read(path: str) -> Contents:
        worker = idle.get()
        try:
            return _read(worker, path, structured)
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
            worker.close()
