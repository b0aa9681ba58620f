"""A table of papers, whose columns are the `name:: value` lines of their notes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from shortlist.exporters import escaping, spreadsheet
from shortlist.model import Paper
from shortlist.text.notes import fields_in


@dataclass(frozen=True, slots=True)
class Comparison:
    columns: list[str]  # the most used first, each as it was first spelled
    rows: list[tuple[Paper, list[str]]]  # a name that a note has twice gives both its values

    @classmethod
    def of(cls, papers: Iterable[Paper]) -> "Comparison":
        spelled, found = dict[str, str](), list[tuple[Paper, dict[str, list[str]]]]()
        for paper in papers:
            found.append((paper, values := dict[str, list[str]]()))
            for name, value in fields_in(paper.note):
                spelled.setdefault(key := " ".join(name.casefold().split()), name)
                values.setdefault(key, []).extend(filter(None, [value]))
        order = [key for key, _ in Counter(key for _, values in found for key in values).most_common()]
        rows = [(paper, ["; ".join(values.get(key, ())) for key in order]) for paper, values in found]
        return cls([spelled[key] for key in order], rows)

    def as_markdown(self) -> str:
        lines = [["Paper", "Year", *map(escaping.inline, self.columns)], ["---"] * (2 + len(self.columns))]
        for paper, values in self.rows:
            named = escaping.link(paper.warning + paper.title, paper.link)
            lines.append([named, str(paper.year or ""), *map(escaping.prose, values)])
        return "".join(f"| {' | '.join(map(escaping.cell, cells))} |\n" for cells in lines)

    def as_csv(self) -> str:
        rows = ([paper.key, paper.warning + paper.title, paper.year, *values] for paper, values in self.rows)
        return spreadsheet.row(["key", "title", "year", *self.columns]) + "".join(map(spreadsheet.row, rows))
