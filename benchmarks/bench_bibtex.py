"""3,000 BibTeX entries into an empty library, against cobib. Each is timed as a whole process."""

import re
from itertools import count

from measuring import Bench, report, seconds, typical
from peers import as_bibtex, empty_cobib, installed_shortlist, some_records


def run(bench: Bench) -> None:
    records = some_records(bench)
    bib = as_bibtex(records, bench.scratch / "papers.bib")
    shortlist = installed_shortlist(bench)
    libraries = (bench.scratch / f"{number}.db" for number in count())

    def imported() -> None:
        assert shortlist("import", bib, "--library", next(libraries)).startswith(f"{len(records):,} added")

    ours = typical(imported)
    cobib = empty_cobib(bench)
    theirs = seconds(lambda: cobib("import", "--skip-download", "--bibtex", bib))
    stored = next(bench.scratch.rglob("literature.yaml")).read_text(encoding="utf-8")
    assert len(re.findall(r"^paper\d+:", stored, re.MULTILINE)) == len(records), "cobib did not import every entry"
    report(f"import {len(records):,} BibTeX entries", ours, theirs, at_most=0.1, against="cobib")
