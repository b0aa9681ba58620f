"""PDFs in the shared folder, each named by the hash of its content and by the machine that put it there."""

import shutil
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from shortlist import limits
from shortlist.db.engine.connection import make_folder
from shortlist.db.store import Store
from shortlist.files import digest_of, replacing, stamp_of
from shortlist.log import logged
from shortlist.model import Skipped
from shortlist.sync.folder import DAMAGED, PDFS, stamps_in
from shortlist.sync.report import SyncReport


class _OtherContent(Exception):
    pass


def _size(stamp: str) -> int:
    return int(stamp.split()[0])


def _copy(source: Path, target: Path, digest: str) -> bool:
    """Returns False, and writes nothing, if the content is not the one that `digest` names."""
    make_folder(target.parent)
    with suppress(_OtherContent), replacing(target) as scratch:
        if digest_of(shutil.copyfile(source, scratch)) != digest:
            raise _OtherContent
        return True
    return False


class PdfCopies:
    """`go_on` is told of each copy before it is made, and returns False to stop."""

    def __init__(self, store: Store, folder: Path, report: SyncReport, go_on: Callable[[str, float], bool]) -> None:
        self._store, self._state, self._report, self._go_on = store, store.sync, report, go_on
        self._folder = folder / PDFS
        self._stamps = stamps_in(self._folder) if self._folder.is_dir() else {}
        self._copies = defaultdict(list)
        for name in self._stamps:
            self._copies[name[:64]].append(name)

    def receive(self, downloads: Path) -> None:
        """Copy in the files that are missing here, and later contents of such copies. No other file is replaced."""
        paths = self._state.all_paths() if self._copies else []
        wanted = [
            (p, path, d)
            for p, _, path, d in paths
            if d in self._copies and (Path(path).parent.parent == downloads or not stamp_of(path))
        ]
        failed = self._state.files() if wanted else {}
        for done, (paper_id, path, digest) in enumerate(wanted):
            assert digest
            target = downloads / digest[:16] / PureWindowsPath(path).with_suffix(".pdf").name
            is_here = bool(stamp_of(path))
            if is_here and (Path(path) == target or digest_of(path)[:16] != Path(path).parent.name):
                continue  # it is current, or the user has marked it here
            if not self._go_on("Copying PDFs in", done / len(wanted)):
                return
            copies = (n for n in self._copies[digest] if failed.get(f"{PDFS}/{n}", ("",))[0] != self._stamps[n])
            if target.exists() or any(self._fetch(name, target, digest) for name in copies):
                with self._store.transaction():
                    self._store.attachments.move(paper_id, path, str(target))
                    self._state.move_path(paper_id, path, str(target))
                self._report.pdfs_received += 1
                if is_here and not self._store.attachments.owner(path, ""):
                    with logged(OSError):
                        Path(path).unlink()
                        Path(path).parent.rmdir()

    def _fetch(self, name: str, target: Path, digest: str) -> bool:
        is_too_large = _size(self._stamps[name]) > limits.FILE_BYTES
        if not is_too_large and _copy(self._folder / name, target, digest):
            return True
        problem = f"it is larger than {limits.FILE_BYTES // limits.MB} MB" if is_too_large else DAMAGED
        self._report.skipped.append(Skipped(f"{PDFS}/{name}", "whole file", problem))
        with self._store.transaction():
            self._state.note_file(f"{PDFS}/{name}", self._stamps[name], problem)
        return False

    def send(self, machine: str) -> None:
        """Put in the PDFs that the folder lacks, and take out this machine's copies of those that no paper has."""
        files = {digest: path for _, path, digest in self._store.attachments.all() if digest and stamp_of(path)}
        for done, (digest, path) in enumerate(files.items()):
            size = stamp_of(path).partition(" ")[0]
            if not any(self._stamps[name].startswith(f"{size} ") for name in self._copies[digest]):
                if not self._go_on("Copying PDFs out", done / len(files)):
                    return
                self._report.pdfs_sent += _copy(Path(path), self._folder / f"{digest}-{machine}.pdf", digest)
        needed = files.keys() | {digest for *_, digest in self._state.all_paths()}
        for name in self._stamps:
            if name.endswith(f"-{machine}.pdf") and name[:64] not in needed:
                with logged(OSError):
                    (self._folder / name).unlink()
