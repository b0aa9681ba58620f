"""Exports stream: the whole corpus in under 300 MB, in time that grows in step with its size."""

from __future__ import annotations

from measuring import Bench, in_own_process, report

from shortlist.exporters.options import FORMATS

MEMORY_MB = 300
_EXPORT = """
import sys, time
from pathlib import Path
from shortlist import Library
from shortlist.library import Scope

path, format, step, out = sys.argv[1:]
with Library.open(path) as library:
    ids = library.papers.all_ids()[:: int(step)]
    scope = Scope(tuple(ids), whole_library=True)
    start = time.process_time()
    library.export.write(out, scope, format=format, group_by="venue", overwrite=True)
    Path(out).write_text(str(time.process_time() - start))
"""


def _export(bench: Bench, format: str, step: int) -> tuple[float, float]:
    """Processor seconds, without start-up, and peak megabytes, for every `step`th paper."""
    out = bench.scratch / "export"
    _, megabytes = in_own_process(_EXPORT, bench.library, format, step, out)
    return float(out.read_text()), megabytes


def run(bench: Bench) -> None:
    for format in FORMATS:
        quarter, _ = _export(bench, format, 4)
        whole, megabytes = _export(bench, format, 1)
        report(f"export all as {format}", whole, quarter, at_most=5, against="a quarter of the papers")
        report(f"export all as {format}, memory", megabytes, MEMORY_MB, at_most=1, unit="MB", against="the limit")
