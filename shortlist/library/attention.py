"""What waits for the user's judgement. The app shows it on one screen, and `doctor` lists the same."""

import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from shortlist.db.store import Store
from shortlist.importers import duplicates
from shortlist.library.group import Group, public_calls
from shortlist.library.parts import Parts
from shortlist.system.worker import Worker
from shortlist.text.display import counted

_MANY_PAPERS = 10_000  # looking for pairs among more would slow the app's keys, so another process does it


@dataclass(frozen=True, slots=True)
class Concern:
    kind: str  # "duplicates", "doubts", "files", "collisions" or "recover"
    count: int
    what: str
    command: str  # that deals with it


def doubtful_pairs(store: Store) -> set[tuple[int, int]]:
    return {(pair.first.id, pair.second.id) for pair in duplicates.find(store)}


def doubtful_pairs_at(path: Path) -> set[tuple[int, int]]:
    """Runs in the other process."""
    if hasattr(os, "nice"):
        os.nice(19)
    with closing(Store(path)) as store:
        return doubtful_pairs(store)


def concerns(store: Store, pairs: int) -> list[Concern]:
    """The kinds of which there are any, those that may hide the user's words first."""
    kinds = (
        ("recover", len(store.orphans.all()), "note", "to recover", "recover"),
        ("collisions", len(store.sync.collisions()), "note", "in which two edits collided", "sync --status"),
        ("files", len(store.attachments.missing()), "file", "missing", "relink"),
        ("doubts", len(store.states.doubts()), "PDF", "with uncertain details", "review"),
        ("duplicates", pairs, "pair", "that may be one paper", "duplicates"),
    )
    return [Concern(kind, n, f"{counted(n, noun)} {said}", command) for kind, n, noun, said, command in kinds if n]


@public_calls
class Attention(Group):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._worker, self._pairs = Worker(), set[tuple[int, int]]()
        self._found_for: object = None
        self._looking = Lock()

    def all(self) -> list[Concern]:
        """Pairs are looked for again only once papers have come, gone or been corrected."""
        store, count = self._store, self._store.papers.count()
        papers = store.reads.newest(), count, store.reads.corrections()
        with self._looking, closing(self._worker):
            if papers != self._found_for:
                is_large, function = count > _MANY_PAPERS, f"{__name__}:doubtful_pairs_at"
                self._pairs = self._worker.call(function, store.path) if is_large else doubtful_pairs(store)
                self._found_for = papers
        return concerns(store, len(self._pairs - store.imports.distinct_pairs()))

    def close(self) -> None:
        """End a look for pairs that is under way, from any thread."""
        self._worker.close()
