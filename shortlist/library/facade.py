"""`Library`: the everyday calls, and the groups that hold the rest."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from shortlist.db.store import Store
from shortlist.importers.options import ImportOptions
from shortlist.library.group import Group, checks_arguments, public_calls
from shortlist.library.housekeeping import Housekeeping
from shortlist.library.papers import Papers, States, Tags
from shortlist.library.parts import Parts
from shortlist.library.searches import SavedSearches, Searches
from shortlist.meaning.model_files import model_files
from shortlist.model import Finding, ImportReport, KeyChange, Paper, Progress, Results
from shortlist.online.services import base_urls
from shortlist.sync.report import SyncReport
from shortlist.system.arguments import PaperRef, PaperRefs, Texts, one_or_many, texts
from shortlist.system.files import PathLike, user_path
from shortlist.text.display import one_line

if TYPE_CHECKING:
    from shortlist.library.attention import Attention
    from shortlist.library.browser import Browser
    from shortlist.library.catalogue import Duplicates, Imports, Venues
    from shortlist.library.drafts import Drafts
    from shortlist.library.export import Export
    from shortlist.library.lists import Lists
    from shortlist.library.meaning import Meaning
    from shortlist.library.news import News
    from shortlist.library.notes import Notes
    from shortlist.library.online import Online
    from shortlist.library.pdfs import Pdfs
    from shortlist.library.reader import Reader
    from shortlist.library.syncing import Syncing
    from shortlist.library.triage import Statistics, Triage


def _real_path(path: PathLike) -> Path:
    return Path(os.path.realpath(user_path(path)))


@public_calls
class Library(Group):
    """One library file. It may be used from several threads, and by several processes at once.

    docs/python.md lists the calls that programs can rely on.
    """

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.path, self.drafts_taken_in = parts.store.path, 0
        self.papers, self.states, self.tags = Papers(parts), States(parts), Tags(parts)
        self.searches, self.saved_searches = Searches(parts), SavedSearches(parts)
        self.housekeeping = Housekeeping(parts)

    @classmethod
    @checks_arguments
    def open(cls, path: PathLike, *, services: Mapping[str, str] | None = None, model: str | None = None) -> Self:
        """The library at `path`, created or migrated as needed. `services` and `model` are as in config.toml."""
        urls, files = base_urls(services or {}), model_files(model)
        library = cls(Parts(Store(_real_path(path)), urls, files))
        library.drafts_taken_in = library.take_in_drafts()
        return library

    def take_in_drafts(self) -> int:
        """Save the text that an app or editor left unsaved when it ended, as `open` does. Returns how many notes."""
        return self.drafts.take_in() if any(self._parts.drafts_folder.glob("*.md")) else 0

    @staticmethod
    @checks_arguments
    def restore(path: PathLike, backup: PathLike) -> Path | None:
        """Put `backup` in place of the library at `path`, even a damaged one. Returns where that was set aside."""
        from shortlist.db.upkeep.restoring import restore

        return restore(_real_path(path), user_path(backup))

    @staticmethod
    @checks_arguments
    def doctor(
        path: PathLike, *, reindex: bool = False, progress: Progress | None = None, model: str | None = None
    ) -> list[Finding]:
        """What is right and wrong with the library at `path`, even one that cannot be opened."""
        from shortlist.library.health import examine

        return examine(_real_path(path), model_files(model), reindex=reindex, progress=progress)

    def close(self) -> None:
        """Waits for the calls that other threads are in. Later calls raise `ShortlistError`."""
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def import_files(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        venue: str | None = None,
        year: int | None = None,
        tags: Texts = (),
        include_rejected: bool = False,
        include_removed: bool = False,
        encoding: str | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> ImportReport:
        """Take in files and folders, as one step to undo. "-" is standard input."""
        options = ImportOptions(
            venue, year, texts("tags", tags), include_rejected, encoding, progress, cancelled, include_removed
        )
        with self._parts.importing(options, dry_run=dry_run) as running:
            running.files(one_or_many(paths))
            report = running.finish()
        report.paper_id = running.ids[0] if len(set(running.ids)) == 1 and not dry_run else None
        if report.brought.get("file") and not (dry_run or report.cancelled):
            self._parts.follow_pdfs(running.ids, progress=progress, cancelled=cancelled)
        return report

    def search(self, query: str = "", limit: int | None = 50) -> Results:
        """The best `limit` papers for `query`. Where full matches are few, partial ones follow."""
        matches = self.searches.find(query, limit, facets=["venue"], partial=True)
        papers = self.searches.papers(matches)
        return Results(papers, matches.total, matches.counts["venue"], matches.corrections, matches.by_meaning)

    def suggest(self, query: str = "", limit: int = 10, *, for_list: str | None = None) -> list[Paper]:
        """The unseen papers of `query` that the user is likeliest to want, best first, overall or for one list."""
        return self.papers.get(self._parts.suggester.rank(query, limit, for_list))

    def similar(self, paper_id: PaperRefs, limit: int = 10) -> list[Paper]:
        """The papers most like this one, or like all of several, closest first."""
        return self.papers.get(self._parts.suggester.similar(self._ids(paper_id), limit))

    def embed(
        self, query: str = "", progress: Progress | None = None, cancelled: Callable[[], bool] | None = None
    ) -> int:
        """Give the papers of `query` their meaning, downloading the model if need be. Returns how many gained it."""
        return self.meaning.embed_now(query, progress, cancelled)

    def get(self, paper: PaperRef) -> Paper:
        """The paper with this id or key."""
        return self._store.papers.one(self._id(paper))

    def queue(self) -> list[Paper]:
        """The queued papers and those being read, in the user's order."""
        return self.papers.get(self._store.states.queue())

    def move_in_queue(self, paper: PaperRef, place: int) -> None:
        """Move a queued paper to `place`, where 1 is first."""
        self._store.states.move_to(self._id(paper), place)

    def set_status(self, ids: PaperRefs, status: str) -> int:
        """Returns how many papers changed, as `rate`, `add_tag` and `remove_tag` do."""
        return self._store.states.set_status(self._ids(ids), status)

    def rate(self, ids: PaperRefs, rating: int | None) -> int:
        """Give one to five stars, or take them away with None."""
        return self._store.states.rate(self._ids(ids), rating)

    def add_tag(self, ids: PaperRefs, tag: str) -> int:
        return self.tags.change(ids, add=tag)

    def remove_tag(self, ids: PaperRefs, tag: str) -> int:
        return self.tags.change(ids, remove=tag)

    def set_note(self, paper_id: PaperRef, text: str) -> None:
        """Replace the note. The text that was there is kept as an earlier version."""
        self._store.notes.set(self._id(paper_id), text)

    def append_note(self, paper_id: PaperRefs, text: str) -> None:
        """Add a paragraph to the note of one paper, or of each of several."""
        self._store.notes.append(self._ids(paper_id), text)

    def edit(self, paper_id: PaperRefs, **fields: object) -> list[KeyChange]:
        """Correct the details of a paper, or of several. Returns the key, if it named another paper until now."""
        from shortlist.importers.corrections import correct

        return correct(self._store, self._ids(paper_id), fields)

    def remove(self, ids: PaperRefs) -> int:
        return self._store.records.remove(self._ids(ids))

    def step(self, name: str) -> AbstractContextManager[object]:
        """The changes made inside a `with` block of it are one step to undo, under this name, or are not made."""
        return self._store.action(one_line(name))

    def undo(self) -> str | None:
        """Take back the last step, whoever made it. Returns what it was, or None if there is none."""
        return self._store.records.step(back=True)

    def redo(self) -> str | None:
        return self._store.records.step(back=False)

    def sync(self, folder: PathLike | None = None) -> SyncReport:
        """Exchange changes with the other libraries that share `folder`, which is remembered."""
        return self.syncing.run(folder)

    def backup(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a consistent copy of the library to `path`."""
        self._store.back_up(user_path(path), overwrite=overwrite)

    # These groups load on first use. Together they would more than double the time of a shell search.

    @cached_property
    def attention(self) -> "Attention":
        from shortlist.library.attention import Attention

        return Attention(self._parts)

    @cached_property
    def browser(self) -> "Browser":
        from shortlist.library.browser import Browser

        return Browser(self._parts)

    @cached_property
    def drafts(self) -> "Drafts":
        from shortlist.library.drafts import Drafts

        return Drafts(self._parts)

    @cached_property
    def duplicates(self) -> "Duplicates":
        from shortlist.library.catalogue import Duplicates

        return Duplicates(self._parts)

    @cached_property
    def export(self) -> "Export":
        from shortlist.library.export import Export

        return Export(self._parts)

    @cached_property
    def imports(self) -> "Imports":
        from shortlist.library.catalogue import Imports

        return Imports(self._parts)

    @cached_property
    def lists(self) -> "Lists":
        from shortlist.library.lists import Lists

        return Lists(self._parts)

    @cached_property
    def meaning(self) -> "Meaning":
        from shortlist.library.meaning import Meaning

        return Meaning(self._parts)

    @cached_property
    def news(self) -> "News":
        from shortlist.library.news import News

        return News(self._parts)

    @cached_property
    def notes(self) -> "Notes":
        from shortlist.library.notes import Notes

        return Notes(self._parts)

    @cached_property
    def pdfs(self) -> "Pdfs":
        from shortlist.library.pdfs import Pdfs

        return Pdfs(self._parts, self.reader)

    @cached_property
    def reader(self) -> "Reader":
        from shortlist.library.reader import Reader

        return Reader(self._parts)

    @cached_property
    def venues(self) -> "Venues":
        from shortlist.library.catalogue import Venues

        return Venues(self._parts)

    @cached_property
    def online(self) -> "Online":
        from shortlist.library.online import Online

        return Online(self._parts)

    @cached_property
    def stats(self) -> "Statistics":
        from shortlist.library.triage import Statistics

        return Statistics(self._parts)

    @cached_property
    def syncing(self) -> "Syncing":
        from shortlist.library.syncing import Syncing

        return Syncing(self._parts)

    @cached_property
    def triage(self) -> "Triage":
        from shortlist.library.triage import Triage

        return Triage(self._parts)
