"""Matching does not grow with the square of the library: a tenth of the corpus against the whole."""

from __future__ import annotations

import json
from pathlib import Path

from measuring import Bench, report, seconds

from shortlist import Library
from shortlist.importers.options import ImportOptions
from shortlist.importers.pipeline import Import

_AGAIN = 2000


def _times(path: Path, again: Path) -> tuple[float, float, int]:
    """Seconds to recognise known papers from another source, seconds to list doubtful pairs, and the size."""
    with Library.open(path) as library:
        library.housekeeping.back_up_daily()
        running = Import(library._parts.store, ImportOptions())
        matching = seconds(lambda: (running.files([again]), running.finish()))
        assert running.report.added < _AGAIN / 100, "known papers were added again"
        return matching, seconds(library.duplicates.find), library.papers.count()


def run(bench: Bench) -> None:
    tenth = bench.records()[::10]
    part, again, small = (bench.scratch / name for name in ("tenth.jsonl", "again.jsonl", "tenth.db"))
    part.write_text("".join(json.dumps(record) + "\n" for record in tenth))
    # Without its link, abstract or letter case, a record has to be matched by title, authors and year.
    retyped = ({"title": r["title"].lower(), "authors": r["authors"], "year": r["year"]} for r in tenth[:_AGAIN])
    again.write_text("".join(json.dumps(record) + "\n" for record in retyped))
    with Library.open(small) as library:
        library.import_files([part])
    few, many = _times(small, again), _times(bench.library_copy(), again)
    against = f"among {few[2]:,}"
    report(f"match {_AGAIN:,} records among {many[2]:,} papers", many[0], few[0], at_most=2, against=against)
    growth = many[2] / few[2]
    report(f"find doubtful pairs among {many[2]:,}", many[1], few[1], at_most=round(2.5 * growth), against=against)
