"""The papers of one export. What the user left out is gone before any writer sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from shortlist.db.store import Store
from shortlist.exporters.options import ExportOptions, is_for_others
from shortlist.model import Highlight, Paper
from shortlist.text.metadata.works import is_private

_PERSONAL: dict[str, Any] = {"note": "", "tags": (), "rating": None, "status": "new"}


def public_details(paper: Paper) -> dict[str, str]:
    return {name: value for name, value in paper.details.items() if not is_private(name)}


def citation_only(paper: Paper) -> Paper:
    """`paper` without anything private, because a bibliography is shared with co-authors."""
    return replace(paper, details=public_details(paper), abstract="", keywords=(), **_PERSONAL)


class Selection:
    def __init__(self, store: Store, ids: Sequence[int], options: ExportOptions, most: int | None = None) -> None:
        """With `most`, for a preview, the papers after that many are only counted."""
        self.store, self.options = store, options
        self.ids, self.count = list(dict.fromkeys(ids))[:most], len(set(ids))
        self.references: dict[int, str] = {}  # in Markdown, if a citation style is asked for
        self.warnings: list[str] = []  # what the writer wants the user to know

    def __iter__(self) -> Iterator[Paper]:
        return self.papers(self.ids)

    def papers(self, ids: Sequence[int]) -> Iterator[Paper]:
        for start in range(0, len(ids), 500):
            yield from map(self._shown, self.store.papers.get(ids[start : start + 500]))

    def _shown(self, paper: Paper) -> Paper:
        options = self.options
        changes: dict[str, Any] = {} if options.abstracts else {"abstract": ""}
        if not options.notes:
            changes |= {"note": "", "details": public_details(paper)}
            if is_for_others(options.format, options.style):
                changes |= _PERSONAL
                changes.pop("tags" if options.group_by == "tag" else options.group_by or "", None)  # asked for
        return replace(paper, **changes)

    def highlights(self, paper: Paper) -> list[Highlight]:
        """They are the user's own words as notes are, and are left out with those."""
        return list(self.store.attachments.highlights(paper.id).values()) if self.options.notes else []

    def fingerprints(self, paper: Paper) -> list[str]:
        """What lets another library know the paper, whatever has been corrected or left out."""
        return [mark.to_bytes(8, signed=True).hex() for mark in sorted(self.store.imports.fingerprints_of(paper.id))]
