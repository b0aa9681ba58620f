"""One sync: capture what changed here, take in the folder's new files, and write what the folder lacks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import accumulate

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.sync.state import KnownFile
from shortlist.errors import reason
from shortlist.model import Progress, Skipped
from shortlist.record.history import History, Unreadable
from shortlist.record.registry import Facts
from shortlist.sync import setup
from shortlist.sync.applying import DAMAGED, Batch
from shortlist.sync.capturing import CHECKPOINT, Capturer
from shortlist.sync.folder import PDFS, BadFile, Folder, writer_of
from shortlist.sync.pdf_copies import PdfCopies
from shortlist.sync.replica import PAPER
from shortlist.sync.report import SyncReport
from shortlist.sync.roots import Roots
from shortlist.system.files import digest_of
from shortlist.system.log import logged
from shortlist.system.worker import Worker

BATCH = 1_000  # documents in one transaction, and in one file
SPARSE_FILES = 16  # a machine that has this many files under half full writes them again as one
KEPT_FILES = 32  # its newest stay even when outdated, so that a deletion seldom arrives before what replaces the file

_DOCUMENT_NAME = re.compile(r"(?:order/)?(?:(?:paper|list)/[\w-]{1,64}|queue|library)")

Arrived = list[tuple[str, KnownFile, list[tuple[str, bytes]]]]  # files, each with its documents


def _histories(name: str, state: bytes) -> list[tuple[str, History, bytes]]:
    if not (_DOCUMENT_NAME.fullmatch(name) and state):
        raise Unreadable
    if not state.startswith(b"loro"):
        return [(name, History.read(state), state)]
    from shortlist.db.migrations.sync_1 import converted

    return [(each, history, history.state()) for each, history in converted(name, state)[0].items()]


class Exchange:
    """Each transaction leaves the library whole, so a sync may stop, or run beside another, at any moment."""

    def __init__(
        self,
        store: Store,
        folder: Folder,
        settings: setup.SyncSettings,
        progress: Progress | None,
        cancelled: Callable[[], bool] | None,
    ) -> None:
        self._store, self._folder, self._settings, self._machine = store, folder, settings, setup.machine(store)
        self._progress, self._cancelled = progress, cancelled
        self._state, self._roots = store.sync, Roots(settings.roots, store.pdfs_folder)
        self._capturer, self.report = Capturer(store, self._roots, setup.maker(store)), SyncReport()
        self._worker = Worker()
        self._pdfs = PdfCopies(store, folder.path, self.report, self._go_on, self._worker)

    def _go_on(self, doing: str, share: float | None) -> bool:
        if self._progress:
            self._progress(doing, share)
        self.report.cancelled |= bool(self._cancelled and self._cancelled())
        return not self.report.cancelled

    def find_files(self, *, roots_have_changed: bool) -> None:
        if roots_have_changed:
            with self._store.transaction():
                self._roots.follow(self._store)
        self._pdfs.take_back_own_files()

    def run(self, after_batch: Callable[[], None]) -> SyncReport:
        known, is_first = self._state.files(), not self._store.settings.get(CHECKPOINT)
        new = [name for name, stamp in self._folder.stamps.items() if stamp and known.get(name, ("",))[0] != stamp]
        self._folder.refuse_newer(new)
        if self._store.list_records.names().keys() - self._state.list_names().keys():
            self._capturer.arriving = self._lists_in(new)
        self._capture()
        if new:
            self._store.back_up_daily()
        if is_first and not self.report.cancelled:  # a migration may have made documents
            self._take_in([], self._state.without_a_paper())
        for arrived in self._read(new, known):
            self._take_in(arrived)
            after_batch()
        if self._settings.everything:  # only now, or both machines would send a conference
            self._capture(self._state.unsynced())
        if self._capturer.has_revived_a_list and not self.report.cancelled:
            self._take_in([], self._state.waiting())
        if (rejoined := self._state.rejoined()) and not self.report.cancelled:
            self._take_in([], rejoined)
        if not self.report.cancelled:
            self._send()
            with closing(self._worker):
                self._pdfs.receive()
                if self._settings.pdfs:
                    self._pdfs.send(self._machine)
        return self.report

    def _lists_in(self, files: list[str]) -> dict[str, Facts]:
        """What some files say of lists, so that a new one here is not taken for one that had its name once."""
        lists = defaultdict[str, History](lambda: History({}))
        for file in files:
            with logged(BadFile, OSError, Unreadable):
                for document in (each for each in self._folder.read(file) if each[0].startswith("list/")):
                    for name, history, _ in _histories(*document):
                        lists[name].join(history.versions)
        return {name: history.facts if history.is_kept else {} for name, history in lists.items()}

    def _capture(self, untouched: list[int] | None = None) -> None:
        latest, ids = self._capturer.pending() if untouched is None else (None, untouched)
        for start in range(0, len(ids) or 1, BATCH):
            if self.report.cancelled or (start and not self._go_on("Gathering changes", start / len(ids))):
                return
            with self._store.transaction():
                self._capturer.capture(ids[start : start + BATCH], everything=untouched is not None)
                if latest and start + BATCH >= len(ids):
                    self._capturer.reach(latest)

    def _read(self, names: list[str], known: dict[str, KnownFile]) -> Iterator[Arrived]:
        """The files, gathered into batches. Those that came together are applied together."""
        arrived: Arrived = []
        for done, name in enumerate(names):
            if self.report.cancelled or (len(names) > 2 and not self._go_on("Taking in changes", done / len(names))):
                return
            file = KnownFile(self._folder.stamps[name])
            try:
                file = file._replace(digest=digest_of(self._folder.path / name) if writer_of(name) else "")
                is_only_redated = file.digest and name in known and known[name][1:] == file[1:]
                arrived.append((name, file, [] if is_only_redated else self._folder.read(name)))
            except BadFile as error:
                arrived.append((name, file._replace(problem=str(error)), []))
            except FileNotFoundError:  # its writer has just replaced it
                del self._folder.stamps[name]
            except OSError as error:  # not noted, so that it is tried again
                self.report.skipped.append(Skipped(name, "whole file", reason(error)))
            states = [state for _, _, documents in arrived for _, state in documents]
            if len(states) >= BATCH or sum(map(len, states)) > limits.LINE_CHARS:
                yield arrived
                arrived = []
        if arrived:
            yield arrived

    def _take_in(self, arrived: Arrived, revisited: Iterable[str] = ()) -> None:
        with self._store.transaction():
            self._capturer.capture_all()
            self._forget_lost_files()
            batch = Batch(self._store, self._roots, self.report)
            batch.revisit(revisited)
            for name, file, documents in arrived:
                self._state.note_file(name, file)
                self.report.skipped += [Skipped(name, "whole file", file.problem)] if file.problem else []
                histories = []
                for document in documents:
                    try:
                        histories += _histories(*document)
                    except Unreadable:
                        self.report.skipped.append(Skipped(name, "one entry", DAMAGED))
                batch.take_in(name, histories)
            keys = batch.apply()
            self._capturer.reach(self._store.changes.latest(text_only=False))  # none of that was done here
            self.report.keys += keys.settle()
            self._state.forget_deviation([*keys.clashes], "field/key")
            self._capturer.capture([*keys.clashes, *batch.unsent])
            self._capturer.capture_all()

    def _forget_lost_files(self) -> None:
        """What was in a file that has gone, or is damaged now, is sent again unless another file has it."""
        known, stamps = self._state.files(), self._folder.stamps
        gone = [name for name in known if name not in stamps and not name.startswith(f"{PDFS}/")]
        self._state.forget_files(gone)
        self._state.mark_unsent([*gone, *(name for name, file in known.items() if file.problem)])

    def _own_files(self) -> list[str]:
        return sorted(name for name in self._state.files() if writer_of(name) == self._machine)

    def _send(self) -> None:
        state, report = self._state, self.report
        with self._store.transaction():
            self._forget_lost_files()
        self._write_unsent(report)
        held = state.documents_per_file()
        if len(sparse := [name for name in self._own_files() if 0 < held.get(name, 0) < BATCH // 2]) >= SPARSE_FILES:
            with self._store.transaction():
                state.mark_unsent(sparse)
            self._write_unsent(SyncReport())
            held = state.documents_per_file()
        if not state.unsent(1):
            for name in self._own_files()[:-KEPT_FILES]:
                if name not in held:
                    self._folder.delete(name)

    def _write_unsent(self, report: SyncReport) -> None:
        while documents := self._state.unsent(BATCH):
            sizes = accumulate((len(each.state) for each in documents), initial=0)
            documents = [each for each, before in zip(documents, sizes, strict=False) if before < limits.LINE_CHARS]
            file = self._folder.write(self._machine, [(each.name, each.state) for each in documents])
            with self._store.transaction():
                self._state.note_file(
                    file, KnownFile(self._folder.stamps[file], "", digest_of(self._folder.path / file))
                )
                self._state.mark_sent(documents, file)
            report.sent += (papers := sum(each.name.startswith(PAPER) for each in documents))
            report.others_sent += len(documents) - papers
            if len(documents) == BATCH and not self._go_on("Sending changes", None):
                return
