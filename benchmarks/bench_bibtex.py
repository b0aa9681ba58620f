"""3,000 BibTeX entries into an empty library, against cobib. Each is timed as a whole process."""

import re

from measuring import Bench, in_own_process, report, seconds
from peers import as_bibtex, empty_cobib, some_records

_IMPORT = """
import sys
from shortlist import Library
with Library.open(sys.argv[1]) as library:
    assert library.import_files([sys.argv[2]]).added == int(sys.argv[3])
"""


def run(bench: Bench) -> None:
    records = some_records(bench)
    bib = as_bibtex(records, bench.scratch / "papers.bib")
    ours = sorted(in_own_process(_IMPORT, bench.scratch / f"{n}.db", bib, len(records))[0] for n in range(3))[1]
    cobib = empty_cobib(bench)
    theirs = seconds(lambda: cobib("import", "--skip-download", "--bibtex", bib))
    stored = next(bench.scratch.rglob("literature.yaml")).read_text(encoding="utf-8")
    assert len(re.findall(r"^paper\d+:", stored, re.MULTILINE)) == len(records), "cobib did not import every entry"
    report(f"import {len(records):,} BibTeX entries", ours, theirs, at_most=0.1, against="cobib")
