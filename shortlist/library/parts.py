"""The parts behind one `Library`, which its groups of use cases share."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from shortlist.db.engine.transactions import Closed
from shortlist.db.store import Store
from shortlist.importers.options import ImportOptions
from shortlist.meaning.model_files import ModelFiles
from shortlist.model import Progress
from shortlist.pdf.citations import Citations
from shortlist.search.engine import Meaning
from shortlist.search.index import Index

if TYPE_CHECKING:
    from shortlist.importers.pipeline import Import
    from shortlist.suggest.suggester import Suggester


class Parts:
    def __init__(self, store: Store, service_urls: Mapping[str, str], model: ModelFiles | None) -> None:
        self.store, self.service_urls, self.model = store, service_urls, model
        self.index = Index(store)
        self.drafts_folder = store.path.with_name(f"{store.path.name}.drafts")
        self._calls: Counter[int] = Counter()  # thread id -> how many calls it is inside
        self._calls_changed = threading.Condition()
        self._closing = False
        self.at_close = ExitStack()

    @cached_property
    def suggester(self) -> Suggester:
        from shortlist.suggest.suggester import Suggester

        return Suggester(self.store, self.index, self.model)

    @property
    def meaning(self) -> Meaning | None:
        """What adds meaning to a search, if it can. Neither numpy nor the model is loaded until it is called."""
        if not (self.model and self.store.vector_cache.epoch(self.model.identity) is not None):
            return None
        return lambda *asked: self.suggester.answers(*asked)

    @property
    def citations(self) -> Citations:
        return Citations(self.store)

    def follow_pdfs(
        self,
        ids: Iterable[int] | None = None,
        progress: Progress | None = None,
        cancelled: Callable[[], bool] | None = None,
        *,
        structured: bool = False,
    ) -> None:
        """Read the PDFs that are new or changed, unless a front end has that done in the background."""
        from shortlist.pdf import upkeep

        if self.index.waits_for_imports:
            upkeep.update(self.store, ids, progress=progress or self.index.progress, cancelled=cancelled)
            if structured:
                upkeep.find_structure(self.store, ids, progress=progress or self.index.progress, cancelled=cancelled)

    @contextmanager
    def importing(self, options: ImportOptions, *, dry_run: bool = False) -> Iterator[Import]:
        """An import to feed, whose papers are indexed as they arrive. A dry run goes into a scratch copy."""
        from shortlist.importers.pipeline import Import

        if dry_run:
            with self.store.scratch_copy() as copy:
                yield Import(copy, options)
        else:
            with self.index.during_import() as after_batch, self.store.large_cache():
                yield Import(self.store, options, after_batch)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keeps the parts open for the length of one call. SQLite crashes if it is closed under a statement."""
        thread = threading.get_ident()
        with self._calls_changed:
            if self._closing and not self._calls[thread]:
                raise Closed(self.store.path)
            self._calls[thread] += 1
        try:
            yield
        finally:
            with self._calls_changed:
                self._calls -= Counter([thread])
                self._calls_changed.notify_all()

    def close(self) -> None:
        """Refuse new calls, wait for those that other threads are in, and close the files."""
        with self._calls_changed:
            self._closing = True
            self._calls_changed.wait_for(lambda: self._calls.keys() <= {threading.get_ident()})
            try:
                self.at_close.close()
                self.index.close()
            finally:
                self.store.close()
