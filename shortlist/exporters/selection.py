"""The papers of one export. What the user left out is gone before any writer sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from shortlist.db.store import Store
from shortlist.exporters.options import ExportOptions
from shortlist.model import Highlight, Paper


class Selection:
    def __init__(self, store: Store, ids: Sequence[int], options: ExportOptions, most: int | None = None) -> None:
        """With `most`, for a preview, the papers after that many are only counted."""
        self.store, self.options = store, options
        self.ids, self.count = list(dict.fromkeys(ids))[:most], len(set(ids))
        self.warnings: list[str] = []  # what the writer wants the user to know

    def __iter__(self) -> Iterator[Paper]:
        return self.papers(self.ids)

    def papers(self, ids: Sequence[int]) -> Iterator[Paper]:
        shown = {"abstract": self.options.abstracts, "note": self.options.notes}
        blanks: dict[str, Any] = {field: "" for field, wanted in shown.items() if not wanted}
        for start in range(0, len(ids), 500):
            yield from (replace(paper, **blanks) for paper in self.store.papers.get(ids[start : start + 500]))

    def highlights(self, paper: Paper) -> list[Highlight]:
        """They are the user's own words as notes are, and are left out with those."""
        return list(self.store.attachments.highlights(paper.id).values()) if self.options.notes else []

    def fingerprints(self, paper: Paper) -> list[str]:
        """What lets another library know the paper, whatever has been corrected or left out."""
        return [mark.to_bytes(8, signed=True).hex() for mark in sorted(self.store.imports.fingerprints_of(paper.id))]
