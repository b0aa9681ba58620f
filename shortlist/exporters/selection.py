"""The papers of one export. What the user left out is gone before any writer sees it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shortlist.db.imports import Imports
from shortlist.db.papers import Papers
from shortlist.db.store import Store
from shortlist.exporters.options import ExportOptions
from shortlist.model import Paper


class Selection:
    def __init__(self, store: Store, ids: Sequence[int], options: ExportOptions) -> None:
        self.store, self.options = store, options
        self.ids = list(dict.fromkeys(ids))

    def __iter__(self) -> Iterator[Paper]:
        return self.papers(self.ids)

    def papers(self, ids: Sequence[int]) -> Iterator[Paper]:
        papers, options = Papers(self.store).stream(ids), self.options
        if options.abstracts and options.notes:
            return papers
        return (
            replace(
                paper, abstract=paper.abstract if options.abstracts else "", note=paper.note if options.notes else ""
            )
            for paper in papers
        )

    def fingerprints(self, paper: Paper) -> list[str]:
        """What lets another library know the paper, whatever has been corrected or left out."""
        return [mark.to_bytes(8, signed=True).hex() for mark in sorted(Imports(self.store).fingerprints_of(paper.id))]
