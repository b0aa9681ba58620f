"""PDFs in the shared folder, each named by the hash of its content and by the machine that put it there."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path, PureWindowsPath

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.sync.state import KnownFile
from shortlist.db.tables.attachments import Attachment
from shortlist.errors import ShortlistError
from shortlist.model import Skipped
from shortlist.sync.folder import DAMAGED, PDFS, stamps_in
from shortlist.sync.report import SyncReport
from shortlist.system.files import digest_of, is_online_only, stamp_of
from shortlist.system.log import logged
from shortlist.system.worker import Worker, WorkerFailed

_AWAY = "it is online only, or cannot be read just now. The next sync tries again"
_ONLINE_SECONDS = 10  # for a file that its carrier has to download first


def _is_as_received(file: Attachment, own_folder: Path) -> bool:
    """Whether it is a copy that a sync brought, and that the user has not marked since."""
    path = Path(file.path)
    return path.parent.parent == own_folder and file.is_here and digest_of(path)[:16] == path.parent.name


def _is_outdated(file: Attachment, own_folder: Path) -> bool:
    return not (file.content or "").startswith(Path(file.path).parent.name) and _is_as_received(file, own_folder)


class PdfCopies:
    """`go_on` is told of each copy before it is made, and returns False to stop."""

    def __init__(
        self, store: Store, folder: Path, report: SyncReport, go_on: Callable[[str, float], bool], worker: Worker
    ) -> None:
        self._store, self._report, self._go_on, self._worker = store, report, go_on, worker
        self._folder, self._is_offline = folder / PDFS, False
        self._stamps = stamps_in(self._folder) if self._folder.is_dir() else {}
        self._copies = defaultdict(list)
        for name in self._stamps:
            self._copies[name[:64]].append(name)

    def _copy(self, source: Path, target: Path, digest: str) -> bool | None:
        """Whether the content was the one that `digest` names, or None if it cannot be had now."""
        is_online = is_online_only(source)
        try:
            if not (is_online and self._is_offline) and stamp_of(str(source)):
                seconds = _ONLINE_SECONDS if is_online else limits.PDF_SECONDS
                return bool(
                    self._worker.call("shortlist.system.files:copy_if_intact", source, target, digest, seconds=seconds)
                )
        except ShortlistError as error:
            self._is_offline |= isinstance(error, WorkerFailed)
        self._report.skipped.append(Skipped(source.name, "whole file", _AWAY))
        return None

    def receive(self) -> None:
        """Copy in the files that are missing here, and later contents of such copies. No other file is replaced."""
        store, own_folder, failed = self._store, self._store.pdfs_folder, self._store.sync.files()
        offered = (file for file in store.attachments.all() if file.content in self._copies) if self._copies else ()
        wanted = [file for file in offered if not file.is_here or _is_outdated(file, own_folder)]
        for done, file in enumerate(wanted):
            assert file.content
            if not self._go_on("Copying PDFs in", done / len(wanted)):
                return
            name = PureWindowsPath(file.path).stem
            places = (own_folder / file.content[:16] / f"{name}{'_' * number}.pdf" for number in count())
            target = next(path for path in places if not path.exists() or digest_of(path) == file.content)
            copies = (n for n in self._copies[file.content] if failed.get(f"{PDFS}/{n}", (None,))[0] != self._stamps[n])
            if target.exists() or any(self._fetch(name, target, file.content) for name in copies):
                own_path = file.own_path or ("" if own_folder in Path(file.path).parents else file.path)
                self._replace(file, path=str(target), own_path=own_path, stranger=file.stranger if own_path else "")
                self._report.pdfs_received += 1

    def _replace(self, file: Attachment, **columns: str) -> None:
        """Delete the copy that it was, if that is one which a sync brought and no paper has now."""
        was_received = _is_as_received(file, self._store.pdfs_folder)
        with self._store.transaction():
            self._store.attachments.update(file, **columns)
        if was_received and not self._store.attachments.alike(file.path, ""):
            with logged(OSError):
                Path(file.path).unlink()
                Path(file.path).parent.rmdir()

    def take_back_own_files(self) -> None:
        """A copy stands in for a file only while that is away, as on a drive that is not plugged in."""
        for file in self._store.attachments.all():
            is_back = file.own_path and stamp_of(file.own_path) not in ("", file.stranger)
            if is_back and (not file.is_here or _is_as_received(file, self._store.pdfs_folder)):
                self._replace(file, path=file.own_path, own_path="", stranger="")

    def _fetch(self, name: str, target: Path, digest: str) -> bool:
        is_too_large = int(self._stamps[name].partition(" ")[0] or 0) > limits.FILE_BYTES
        if (is_whole := not is_too_large and self._copy(self._folder / name, target, digest)) is False:
            problem = f"it is larger than {limits.FILE_BYTES // limits.MB} MB" if is_too_large else DAMAGED
            self._report.skipped.append(Skipped(f"{PDFS}/{name}", "whole file", problem))
            with self._store.transaction():
                self._store.sync.note_file(f"{PDFS}/{name}", KnownFile(self._stamps[name], problem))
        return bool(is_whole)

    def send(self, machine: str) -> None:
        """Put in the PDFs that the folder lacks, and take out this machine's copies of those that no paper has."""
        attached = self._store.attachments.all()
        files = {f.content: f.path for f in attached if f.content and f.content == f.digest and f.is_here}
        for done, (digest, path) in enumerate(files.items()):
            size = stamp_of(path).partition(" ")[0]
            if not any(self._stamps[name].partition(" ")[0] in (size, "") for name in self._copies[digest]):
                if not self._go_on("Copying PDFs out", done / len(files)):
                    return
                self._report.pdfs_sent += bool(self._copy(Path(path), self._folder / f"{digest}-{machine}.pdf", digest))
        needed = {file.content for file in attached}
        for name in self._stamps:
            if name.endswith(f"-{machine}.pdf") and name[:64] not in needed:
                with logged(OSError):
                    (self._folder / name).unlink(missing_ok=True)
