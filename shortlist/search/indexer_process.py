"""A second process that indexes a long import while the first goes on reading it.

Making index documents is as much Python as the rest of an import, so a thread would not help. The
importer writes a byte after each batch, and closes the pipe when it is done or dies.
"""

import os
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.processes import start_python
from shortlist.search.index_folder import IndexFolder, usable


class IndexerProcess:
    """The importer's handle on that process. If it fails, the import goes on and the next search catches up."""

    def __init__(self, library: Path) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(OSError):
            self._process = start_python(f"{__name__}:follow", str(library))

    def nudge(self) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):
                os.write(self._process.stdin.fileno(), b".")

    def finish(self) -> None:
        if self._process:
            self._process.communicate()


def follow(library: str) -> None:
    with suppress(ShortlistError), closing(Store(Path(library))) as store, closing(IndexFolder(store)) as folder:
        indexer, importing, is_large = None, True, folder.is_large()
        while importing:
            importing = bool(os.read(sys.stdin.fileno(), 65536))
            with usable(folder.path):
                if indexer and not is_large and (is_large := folder.is_large()):  # it gets a writer of another size
                    indexer.commit()
                    indexer.release()
                    indexer = None
                if indexer := indexer or folder.indexer():
                    indexer.update()
                    if folder.commit_was_asked_for() or not importing:
                        indexer.commit()
        if indexer:
            indexer.release()
