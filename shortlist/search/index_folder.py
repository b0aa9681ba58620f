"""The index's files: opening them, replacing them when they are damaged, and sharing their one writer."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import tantivy

from shortlist.db.engine.connection import is_writable
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.search import checksums
from shortlist.search.indexing import Indexer
from shortlist.search.schema import Indexed, indexed_by, open_index
from shortlist.search.snapshot import Part
from shortlist.system.log import logged, write_error
from shortlist.text.display import one_line

# A writer's heap decides the size of its segments: about 18,000 or 135,000 papers. An import ends by waiting for its
# last segment, so small ones are quicker, until there are eight alike, which tantivy merges by rewriting them.
_HEAP, _LARGE_HEAP = 64_000_000, 420_000_000
_LARGE_LIBRARY = 100_000


def folder_of(library: Path) -> Path:
    return library.with_name(f"{library.name}.index")


class Unusable(ShortlistError):
    """The index cannot be read or written."""


@contextmanager
def usable(folder: Path) -> Iterator[None]:
    """Turns tantivy's failures into `Unusable`. They are ValueErrors, or panics, whose class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if not isinstance(error, OSError | ValueError) and type(error).__name__ != "PanicException":
            raise
        raise Unusable(
            one_line(f"The search index cannot be used ({error}). Free some space, or delete the folder {folder}.")
        ) from error


class IndexFolder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.is_temporary = not is_writable(store.path)
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._committed: tuple[int, Part, Indexed | None] | None = None

    @cached_property
    def path(self) -> Path:
        own = folder_of(self._store.path)
        if not self.is_temporary:
            return own
        # tantivy takes a lock even to read, so a read-only library is searched through a copy.
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        with logged(OSError):
            for file in sorted(own.iterdir(), key=lambda file: file.name != "meta.json"):
                shutil.copyfile(file, Path(self._scratch.name, file.name))
        return Path(self._scratch.name)

    def _open(self) -> tuple[tantivy.Index, Indexed | None]:
        with usable(self.path):
            self.path.mkdir(exist_ok=True)
            index = open_index(str(self.path))
            return index, indexed_by(index.searcher())

    def _open_or_replace(self) -> tuple[tantivy.Index, Indexed | None]:
        if not checksums.is_damaged(self.path, thorough=False):
            with logged(Unusable):
                return self._open()
            time.sleep(0.05)  # another process may be creating it at this moment
            with logged(Unusable):
                return self._open()
        self.discard()
        return self._open()

    def discard(self) -> None:
        self._committed = None
        shutil.rmtree(self.path, ignore_errors=True)
        with logged(OSError):
            self.path.unlink(missing_ok=True)  # a file or a link in its place

    def stamp(self) -> int:
        """A number that differs after any commit."""
        try:
            meta = (self.path / "meta.json").stat()
        except OSError:
            return 0
        return hash((meta.st_mtime_ns, meta.st_ino, meta.st_size))

    def committed(self) -> tuple[Part | None, Indexed | None]:
        """The index as of its last commit, and how far that got."""
        stamp, known = self.stamp(), self._committed
        if known is None or known[0] != stamp:
            try:
                index, indexed = self._open_or_replace()
            except Unusable as error:
                write_error(error)
                return None, None
            known = self._committed = stamp, Part(index.searcher()), indexed
        return known[1:]

    def is_large(self) -> bool:
        return self._store.papers.count() > _LARGE_LIBRARY

    def indexer(self) -> Indexer | None:
        """The index's one writer, or None if another process has it."""
        index, _ = self._open_or_replace()
        try:
            writer = index.writer(_LARGE_HEAP if self.is_large() else _HEAP, 1)
        except ValueError as error:
            if "LockBusy" in str(error):
                return None
            raise
        for left_over in checksums.uncommitted(self.path):
            left_over.unlink(missing_ok=True)
        return Indexer(self._store, index, writer)

    def ask_for_commit(self) -> None:
        """Ask the import that has the writer to commit after its next batch."""
        with usable(self.path):
            (self.path / "wanted").touch()

    def commit_was_asked_for(self) -> bool:
        try:
            (self.path / "wanted").unlink()
        except FileNotFoundError:
            return False
        return True

    def close(self) -> None:
        self._committed = None
        if self._scratch:
            self._scratch.cleanup()
