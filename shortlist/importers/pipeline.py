"""An import, from sources to a report: read, clean, match and store, a batch at a time."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from operator import truediv
from pathlib import Path
from typing import Any

from shortlist.db.store import Store
from shortlist.db.tables.notes import NoteVersion
from shortlist.db.tables.orphaned_notes import FormerPaper
from shortlist.db.tables.tags import checked_tag
from shortlist.errors import ShortlistError
from shortlist.importers import formats, pdf_files
from shortlist.importers.batch_writer import Writer
from shortlist.importers.brought_facts import take_in_library
from shortlist.importers.cleaning import cleaned
from shortlist.importers.entry import Entry
from shortlist.importers.options import ImportOptions
from shortlist.importers.record import Item, LooseNote, Record, Refused, Skip
from shortlist.importers.source import Source, paths_in
from shortlist.model import PDF_SOURCE, REFUSED, ImportReport, Skipped
from shortlist.record.registry import of_field
from shortlist.system.files import PathLike
from shortlist.text.display import counted, one_line
from shortlist.text.language.folding import label

BATCH = 300  # papers to a transaction, at least
_LOCKED_SECONDS = 0.8  # a note being typed waits for one batch at most


def _highlights(record: Record) -> int:
    in_parts = sum("highlight" in part for part in record.parts.values())
    return len(record.contents.highlights) if record.contents else in_parts + len(of_field(record.facts, "highlight"))


class Import:
    """One undoable step. Feed it with `files`, `source` or `records`, then call `finish`."""

    def __init__(self, store: Store, options: ImportOptions, after_batch: Callable[[], None] | None = None) -> None:
        if options.year is not None and not 1000 <= options.year <= 2199:
            raise ShortlistError(f"{options.year} is not a year of publication. Give all four digits.")
        self.report = ImportReport()
        self.ids: list[int] = []  # the paper that each taken record became
        self._store, self._options, self._after_batch = store, options, after_batch
        self._tags = [checked_tag(tag) for tag in options.tags]
        self._writer = Writer(store, include_removed=options.include_removed)
        self._brought: Counter[str] = Counter()
        self._tags_brought: set[str] = set()
        venues = store.venues
        self._venue_names = {label(venue): venue for venue in reversed(venues.counts())}
        self._venue_names |= {label(old): new for old, new in venues.renamed().items()}
        self._exported: dict[str, int] = {}  # the paper that each uid of an export became
        self._linking: dict[int, str] = {}  # the notes that came with links, by their papers
        self._library: dict[str, Any] = {}
        self._action: int | None = None
        self._understood = False
        self._batch: list[Entry] = []
        self._file = ""  # that the batch is from
        self._batch_size = BATCH
        self._name = self._others = ""

    def files(self, given: Iterable[PathLike]) -> None:
        """Take in files, and the files inside folders."""
        paths = paths_in(given)
        self._others = f" and {counted(len(paths) - 1, 'more file')}" if len(paths) > 1 else ""
        pdfs = [path for path in paths if path and pdf_files.is_pdf(path)]
        paths = list(filterfalse(set(pdfs).__contains__, paths))
        for number, path in enumerate(paths):
            if self.report.cancelled:
                return
            try:
                source = Source.at(path, self._options.encoding)
            except Refused as refusal:
                self._skip(str(path or "standard input"), Skip("whole file", str(refusal)))
            else:
                self.source(source, number, len(paths))
        if pdfs:  # last, so that they find the papers that came with them
            self._pdfs(pdfs)

    def _pdfs(self, paths: list[Path]) -> None:
        if len(self.ids) + len(self._batch) == 0:
            self._others = f" ({paths[0].name if len(paths) == 1 else f'{len(paths):,}'})"
        with closing(pdf_files.read(self._store, paths)) as reading:
            for number, (file, item) in enumerate(reading):
                self.records(PDF_SOURCE, [item], partial(truediv, number, len(paths)), file)
                if self.report.cancelled:
                    return

    def source(self, source: Source, number: int = 0, of: int = 1) -> None:
        def items() -> Iterator[Item]:
            where = "whole file"
            try:
                for item in formats.read(source):
                    where = where if isinstance(item, list) else f"after {item.where}"
                    yield item
            except Refused as refusal:
                yield Skip(where, str(refusal))
            except MemoryError:
                yield Skip(where, "it does not fit in this machine's memory. Split it, or save it as JSON Lines.")
            else:
                if where == "whole file":
                    yield Skip(where, "it holds no papers. Check the search or export that made it.")

        def share() -> float | None:
            return (number + source.share_read) / of if source.share_read or of > 1 else None

        self.records(source.name, items(), share, str(source.path or source.name))

    def records(
        self,
        name: str,
        items: Iterable[Item],
        share: Callable[[], float | None] = lambda: None,
        file: str | None = None,
    ) -> int:
        """Take in `items`, with `name` as their `source`. Returns how many of them are papers."""
        if (name := one_line(name)) != self._name:
            self._flush()
            self._name = name
        self._file = file or name
        options, taken = self._options, 0
        for seen, item in enumerate(items):
            if seen % 100 == 0:
                if options.cancelled and options.cancelled():
                    self.report.cancelled = True
                    break
                if options.progress:
                    options.progress(f"Importing {name}: {counted(len(self.ids) + len(self._batch))}", share())
            if isinstance(item, LooseNote):
                self._keep_loose(item)
                continue
            if isinstance(item, list):
                with self._store.action(self._label, resume=self._action) as self._action:
                    self._writer.merger.lists.follow(item)
                continue
            entry = item if isinstance(item, Skip) else self._entry(item)
            if isinstance(entry, Skip):
                self._skip(file or name, entry)
                continue
            self._understood = True
            entry.file = self._file
            self._batch.append(entry)
            taken += 1
            if len(self._batch) >= self._batch_size:
                self._flush()
        return taken

    def _entry(self, record: Record) -> Entry | Skip:
        options = self._options
        if options.venue:
            record = replace(record, venue=options.venue, venue_full="")
        if options.year:
            record.year = str(options.year)
        paper = cleaned(record, self._venue_names)
        if isinstance(paper, Skip):
            return paper
        entry = Entry(record, paper, len(self.ids) + len(self._batch))
        if paper.decision in REFUSED and not (options.include_rejected or record.verbatim):
            entry.skip_reason_if_new = f"{paper.decision} submission"
        return entry

    def _keep_loose(self, note: LooseNote) -> None:
        self._understood = True
        with self._store.action(self._label, resume=self._action) as self._action:
            self._store.orphans.add(FormerPaper(note.key, {"key": note.key, "title": note.title}, {}), note.text)
        reason = "a note that belongs to no paper is kept for `shortlist recover`"
        self.report.warnings.append(Skipped(self._file, note.where, reason))

    @property
    def _label(self) -> str:
        return self._options.step_name or f"import {self._name}{self._others}"

    def _count(self, entry: Entry) -> None:
        report, record = self.report, entry.record
        if entry.outcome == "skipped":
            report.skipped.append(Skipped(entry.file, record.where, entry.skip_reason_if_new))
            return
        setattr(report, entry.outcome, getattr(report, entry.outcome) + 1)
        if entry.outcome != "unchanged" and (entry.has_user_data or record.files or record.warnings):
            report.warnings += (Skipped(entry.file, record.where, reason) for reason in dict.fromkeys(record.warnings))
            self._tags_brought.update(entry.paper.tags)
            report.doubtful += bool(record.doubt) and entry.outcome == "added"
            files = sum(map(os.path.exists, record.files))
            self._brought.update(note=bool(entry.paper.note), file=files, highlight=_highlights(record))

    def _skip(self, file: str, skip: Skip) -> None:
        self._understood |= not skip.unreadable
        self.report.skipped.append(Skipped(file, skip.where, skip.reason))

    def _flush(self) -> None:
        if not self._batch:
            return
        began = time.perf_counter()
        batch, self._batch = self._batch, []
        with self._store.action(self._label, resume=self._action) as self._action:
            self._writer.write(self._name, batch)
            ids = [entry.paper_id for entry in batch if entry.paper_id]
            for entry in batch:
                if entry.record.uid and entry.paper_id:
                    self._exported[entry.record.uid] = entry.paper_id
                    self._library |= entry.record.library
                if entry.paper_id and "[[" in entry.paper.note:
                    self._linking[entry.paper_id] = entry.paper.note
                if entry.record.versions:
                    self._store.notes.add_versions(
                        entry.paper_id, [NoteVersion(*each) for each in entry.record.versions]
                    )
            if self._tags:
                self._store.tags.change(ids, add=self._tags)
        self.ids += ids
        # Each commit rewrites pages all over the growing indexes, so batches grow too, as far as the lock allows.
        affordable = int(_LOCKED_SECONDS * len(batch) / (time.perf_counter() - began))
        self._batch_size = max(BATCH, min(len(self.ids) // 10, affordable))
        for entry in batch:
            self._count(entry)
        if self._after_batch:
            self._after_batch()

    def finish(self, then: Callable[[list[int]], None] | None = None) -> ImportReport:
        """Store the rest. `then` gets the papers' ids, and what it does is undone with the import."""
        self._flush()
        if not self._understood and self.report.skipped and not self.report.cancelled:
            first, others = self.report.skipped[0], len(self.report.skipped) - 1
            place = first.file if first.where == "whole file" else f"{first.file}, {first.where}"
            more = f" ({others:,} more could not be read either.)" if others else ""
            raise ShortlistError(one_line(f"Nothing was imported from {place}: {first.reason.rstrip('.')}.{more}"))
        if self.ids:
            with self._store.action(self._label, resume=self._action):
                lists = self._writer.merger.lists
                lists.delete_emptied()
                self._store.notes.follow_keys(self._writer.merger.changed_keys, self._linking)
                take_in_library(self._store, lists, self._library, self._exported)
                self._brought.update(tag=len(self._tags_brought), list=len(lists.gaining))
                if then:
                    then(self.ids)
        self.report.brought, self.report.keys = dict(+self._brought), self._writer.merger.changed_keys
        return self.report
