"""The facade that the app, the shell commands and scripts all use.

The parts that a search does not need are imported when first used, so that the shell starts quickly.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import shortlist  # for the records, which load on first use
from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.files import user_path
from shortlist.search.finder import Finder
from shortlist.search.index import Index

if TYPE_CHECKING:
    from shortlist.db.imports import Imports
    from shortlist.db.lists import Lists
    from shortlist.db.named import Named, Settings
    from shortlist.db.notes import Notes
    from shortlist.db.states import States
    from shortlist.db.tags import Tags
    from shortlist.db.venues import Venues
    from shortlist.exporters.exporter import Exporter
    from shortlist.importers.duplicates import Duplicates
    from shortlist.importers.pipeline import Import, Options
    from shortlist.online.client import Online
    from shortlist.suggest.suggester import Suggester

PathLike = str | os.PathLike[str]


class Library:
    """One library file. It may be used from several threads, and by several processes at once.

    docs/python.md lists the methods that programs can rely on. The attributes are the parts behind
    them, for the app and the shell commands.
    """

    def __init__(self, store: Store) -> None:
        self.path = store.path
        self.store = store
        self.index = Index(store)
        self.finder = Finder(store, self.index, lambda query: self.suggester.by_taste(query))
        self.papers = Papers(store)

    @classmethod
    def open(cls, path: PathLike) -> Self:
        """The library at `path`, which is created or migrated as needed."""
        return cls(Store(Path(os.path.realpath(user_path(path)))))

    def close(self) -> None:
        try:
            self.index.close()
        finally:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def import_files(
        self,
        paths: Iterable[PathLike],
        *,
        venue: str | None = None,
        year: int | None = None,
        tags: Sequence[str] = (),
        include_rejected: bool = False,
        encoding: str | None = None,
        dry_run: bool = False,
        progress: Callable[[str, float | None], None] | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> shortlist.ImportReport:
        """Take in files and folders, as one step to undo. "-" is standard input."""
        from shortlist.importers.pipeline import Options
        from shortlist.importers.source import paths_in

        files = paths_in([paths] if isinstance(paths, str | os.PathLike) else paths)
        options = Options(venue, year, tags, include_rejected, encoding, progress, cancelled)
        with self.importing(options, dry_run=dry_run) as running:
            running.files(files)
            return running.finish()

    @contextmanager
    def importing(self, options: Options, *, dry_run: bool = False) -> Iterator[Import]:
        """An import to feed, with the index following it. A dry run goes into a scratch copy."""
        from shortlist.importers.pipeline import Import

        if dry_run:
            with self.store.scratch_copy() as copy:
                yield Import(copy, options)
        else:
            with self.index.following() as follow, self.store.roomy():
                yield Import(self.store, options, follow)

    def search(self, query: str = "", limit: int | None = 50) -> shortlist.Results:
        """The best `limit` papers for `query`. Where full matches are few, partial ones follow."""
        matches = self.finder.find(query, limit, facets=["venue"], partial=True)
        papers = self.papers.get(matches.ids, matches.partial)
        return shortlist.Results(papers, matches.total, matches.counts["venue"], matches.corrections)

    def suggest(self, query: str = "", limit: int = 10) -> list[shortlist.Paper]:
        """The `new` papers of `query` that the user is likeliest to want, best first."""
        return self.papers.get(self.suggester.rank(query, limit))

    def similar(self, paper_id: int, limit: int = 10) -> list[shortlist.Paper]:
        """The papers most like this one, closest first."""
        return self.papers.get(self.suggester.similar(paper_id, limit))

    def get(self, paper: int | str) -> shortlist.Paper:
        """The paper with this id or key."""
        return self.papers.one(paper)

    def queue(self) -> list[shortlist.Paper]:
        """The queued papers and those being read, in the user's order."""
        return self.papers.get(self.states.queue())

    def set_status(self, ids: Iterable[int], status: str) -> None:
        self.states.set_status(ids, status)

    def rate(self, ids: Iterable[int], rating: int | None) -> None:
        """Give one to five stars, or take them away with None."""
        self.states.rate(ids, rating)

    def add_tag(self, ids: Iterable[int], tag: str) -> None:
        self.tags.change(ids, add=[tag])

    def remove_tag(self, ids: Iterable[int], tag: str) -> None:
        self.tags.change(ids, remove=[tag])

    def set_note(self, paper_id: int, text: str) -> None:
        """Replace the note. The text that was there is kept as an earlier version."""
        self.notes.set(paper_id, text)

    def append_note(self, paper_id: int, text: str) -> None:
        self.notes.append([paper_id], text)

    def edit(self, paper_id: int, **fields: object) -> None:
        """Correct a paper's details. No import changes a corrected field."""
        from shortlist.db import editing
        from shortlist.importers.matching import findable_by

        with self.store.action("edit a paper's details"):
            editing.edit(self.store, paper_id, fields)
            if fields.keys() & {"title", "abstract", "doi", "arxiv_id", "url"}:  # a later import matches on these
                self.imports.add_fingerprints({paper_id: findable_by(self.get(paper_id))})

    def remove(self, ids: Iterable[int]) -> None:
        self.papers.remove(ids)

    def undo(self) -> str | None:
        """Take back the last action, whoever made it. Returns what it was, or None if there is none."""
        return self.store.step(back=True)

    def redo(self) -> str | None:
        return self.store.step(back=False)

    def backup(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a consistent copy of the library to `path`."""
        self.store.back_up(user_path(path), overwrite=overwrite)

    @cached_property
    def states(self) -> States:
        from shortlist.db.states import States

        return States(self.store)

    @cached_property
    def notes(self) -> Notes:
        from shortlist.db.notes import Notes

        return Notes(self.store)

    @cached_property
    def tags(self) -> Tags:
        from shortlist.db.tags import Tags

        return Tags(self.store)

    @cached_property
    def lists(self) -> Lists:
        from shortlist.db.lists import Lists

        return Lists(self.store)

    @cached_property
    def venues(self) -> Venues:
        from shortlist.db.venues import Venues

        return Venues(self.store)

    @cached_property
    def imports(self) -> Imports:
        from shortlist.db.imports import Imports

        return Imports(self.store)

    @cached_property
    def settings(self) -> Settings:
        from shortlist.db.named import Settings

        return Settings(self.store)

    @cached_property
    def saved_searches(self) -> Named:
        from shortlist.db.named import Named

        return Named(self.store, "saved_searches", "saved search")

    @cached_property
    def duplicates(self) -> Duplicates:
        from shortlist.importers.duplicates import Duplicates

        return Duplicates(self.store)

    @cached_property
    def exporter(self) -> Exporter:
        from shortlist.exporters.exporter import Exporter

        return Exporter(self.store)

    @cached_property
    def suggester(self) -> Suggester:
        from shortlist.suggest.suggester import Suggester

        return Suggester(self.store, self.index)

    def online(self, base_urls: Mapping[str, str]) -> Online:
        from shortlist.online.client import Online

        return Online(self.store, self.importing, base_urls)
