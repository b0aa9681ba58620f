"""One sync: capture what changed here, take in the folder's new files, and write what the folder lacks."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from shortlist import limits
from shortlist.db.store import Store
from shortlist.errors import reason
from shortlist.importers.fingerprints import bring_up_to_date
from shortlist.model import Progress, Skipped
from shortlist.sync.applying import apply
from shortlist.sync.batch import Batch
from shortlist.sync.capturing import Capturer
from shortlist.sync.folder import PDFS, BadFile, Folder, writer_of
from shortlist.sync.paper_facts import PaperFacts
from shortlist.sync.pdf_copies import PdfCopies
from shortlist.sync.report import SyncReport
from shortlist.sync.roots import Roots
from shortlist.sync.setup import SyncSettings

BATCH = 1_000  # documents in one transaction, and in one file
SPARSE_FILES = 16  # a machine that has this many files under half full writes them again as one
KEPT_FILES = 32  # its newest stay even when outdated, so that a deletion seldom arrives before what replaces the file

Arrived = list[tuple[str, list[tuple[str, bytes]], str]]  # files: the name, the documents, and what is wrong


class Exchange:
    """Each transaction leaves the library whole, so a sync may stop, or run beside another, at any moment."""

    def __init__(
        self,
        store: Store,
        folder: Folder,
        settings: SyncSettings,
        machine: str,
        progress: Progress | None,
        cancelled: Callable[[], bool] | None,
    ) -> None:
        self._store, self._folder, self._settings, self._machine = store, folder, settings, machine
        self._progress, self._cancelled = progress, cancelled
        self._state, self._roots = store.sync, Roots(settings.roots, store.path)
        self._facts = PaperFacts(store, self._roots)
        self._capturer = Capturer(store, self._facts, machine)
        self.report = SyncReport()

    def _go_on(self, doing: str, share: float | None) -> bool:
        if self._progress:
            self._progress(doing, share)
        self.report.cancelled |= bool(self._cancelled and self._cancelled())
        return not self.report.cancelled

    def run(self, after_batch: Callable[[], None]) -> SyncReport:
        known = self._state.files()
        new = [name for name, stamp in self._folder.stamps.items() if known.get(name, ("",))[0] != stamp]
        self._folder.refuse_newer(new)
        self._capture()
        if new:
            self._store.back_up_daily()
            bring_up_to_date(self._store)
        for arrived in self._read(new):
            self._take_in(arrived)
            after_batch()
        if (
            self._settings.everything and not self.report.cancelled
        ):  # only now, or both machines would send a conference
            with self._store.transaction():
                self._state.add_pending(self._state.unsynced())
            self._capture(everything=True)
        if self._capturer.deviating:
            self._revisit(self._capturer.deviating)
        if not self.report.cancelled:
            self._send()
            pdfs = PdfCopies(self._store, self._folder.path, self.report, self._go_on)
            pdfs.receive(self._roots.downloads)
            if self._settings.pdfs:
                pdfs.send(self._machine)
        return self.report

    def follow_roots(self) -> None:
        """After a root has been named or moved: look for the missing files there, and send paths by it."""
        with self._store.transaction():
            self._capturer.capture()
            self._state.add_pending(papers := self._facts.rename_files())
            self._revisit([name for name, _ in self._state.paper_names(papers)])

    def _revisit(self, names: list[str]) -> None:
        with self._store.transaction():
            self._capturer.capture()
            batch = Batch(self._store, self.report)
            batch.revisit(names)
            apply(batch, self._facts)

    def _capture(self, *, everything: bool = False) -> None:
        total = 0
        while True:
            with self._store.transaction():
                waiting = self._capturer.capture(BATCH, everything=everything)
            total = max(total, waiting + BATCH)
            if not waiting or not self._go_on("Gathering changes", 1 - waiting / total):
                return

    def _read(self, names: list[str]) -> Iterator[Arrived]:
        """The files, gathered into batches. Those that came together are applied together."""
        arrived: Arrived = []
        for done, name in enumerate(names):
            if self.report.cancelled or (len(names) > 2 and not self._go_on("Taking in changes", done / len(names))):
                return
            try:
                arrived.append((name, self._folder.read(name), ""))
            except BadFile as error:
                arrived.append((name, [], str(error)))
            except FileNotFoundError:  # its writer has just replaced it
                del self._folder.stamps[name]
            except OSError as error:  # not noted, so that it is tried again
                self.report.skipped.append(Skipped(name, "whole file", reason(error)))
            states = [state for _, documents, _ in arrived for _, state in documents]
            if len(states) >= BATCH or sum(map(len, states)) > limits.LINE_CHARS:
                yield arrived
                arrived = []
        if arrived:
            yield arrived

    def _take_in(self, arrived: Arrived) -> None:
        with self._store.transaction():
            self._capturer.capture()
            self._forget_lost_files()
            batch = Batch(self._store, self.report)
            for file, documents, problem in arrived:
                self._state.note_file(file, self._folder.stamps[file], problem)
                if problem:
                    self.report.skipped.append(Skipped(file, "whole file", problem))
                for name, state in documents:
                    batch.merge(file, name, state)
            apply(batch, self._facts)

    def _forget_lost_files(self) -> None:
        """What was in a file that has gone, or is damaged now, is sent again unless another file has it."""
        known, stamps = self._state.files(), self._folder.stamps
        gone = [name for name in known if name not in stamps and not name.startswith(f"{PDFS}/")]
        self._state.forget_files(gone)
        self._state.mark_unsent([*gone, *(name for name, (_, problem) in known.items() if problem)])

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
                self._state.note_file(file, self._folder.stamps[file])
                self._state.mark_sent(documents, file)
            report.sent += (papers := sum(each.name.startswith("paper/") for each in documents))
            report.others_sent += len(documents) - papers
            if len(documents) == BATCH and not self._go_on("Sending changes", None):
                return
