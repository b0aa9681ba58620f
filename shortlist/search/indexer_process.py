"""A second process that indexes a long import while the first goes on reading it.

Making index documents is as much Python as the rest of an import, so a thread would not help.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.search.index_folder import IndexFolder, usable
from shortlist.search.indexing import Indexer
from shortlist.system.log import logged
from shortlist.system.worker import Worker


class IndexerProcess:
    """The importer's handle on that process. If it fails, the import goes on and the next search catches up."""

    def __init__(self, library: Path) -> None:
        self._library, self._worker, self._thread = library, Worker(), ThreadPoolExecutor(1, "indexing")
        self._asked: Future[None] | None = None

    def _call(self, is_last: bool) -> None:
        with logged(ShortlistError, OSError):
            self._worker.call(f"{__name__}:index_more", self._library, is_last)

    def nudge(self) -> None:
        """Have it index what has been stored so far, without waiting for that."""
        if not self._asked or self._asked.running() or self._asked.done():
            self._asked = self._thread.submit(self._call, False)

    def finish(self) -> None:
        try:
            self._thread.submit(self._call, True).result()
        finally:
            self._worker.close()
            self._thread.shutdown(cancel_futures=True)


class _Indexing:
    def __init__(self, library: Path) -> None:
        self._folder = IndexFolder(Store(library))
        self._indexer: Indexer | None = None
        self._is_large = self._folder.is_large()

    def go_on(self, is_last: bool) -> None:
        folder = self._folder
        with usable(folder.path):
            if self._indexer and not self._is_large and folder.is_large():  # it gets a writer of another size
                self._indexer.commit()
                self._indexer.release()
                self._indexer, self._is_large = None, True
            self._indexer = indexer = self._indexer or folder.indexer()
            if indexer:
                indexer.update()
                if is_last or folder.commit_was_asked_for():
                    indexer.commit()
                if is_last:
                    indexer.release()


_indexing = cache(_Indexing)


def index_more(library: Path, is_last: bool) -> None:
    """Runs in the second process."""
    _indexing(library).go_on(is_last)
