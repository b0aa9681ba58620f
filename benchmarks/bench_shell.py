"""One search from the shell over 3,000 papers, as a whole process, against papis and cobib."""

import sys
from pathlib import Path

from measuring import Bench, report, typical
from peers import as_bibtex, empty_cobib, papis_with, program, some_records

WORD = "diffusion"


def run(bench: Bench) -> None:
    records = some_records(bench)
    bib = as_bibtex(records, bench.scratch / "papers.bib")
    shortlist = program(bench.scratch / "home", Path(sys.executable).with_name("shortlist"))
    shortlist("import", bib)
    cobib, papis = empty_cobib(bench), papis_with(bench, records)
    cobib("import", "--skip-download", "--bibtex", bib)
    searches = {
        "shortlist": lambda: shortlist("search", WORD),
        "papis": lambda: papis("list", "--all", WORD),
        "cobib": lambda: cobib("search", WORD),
    }
    for name, search in searches.items():  # this also fills each one's cache
        assert search().strip(), f"{name} found nothing"
    times = {name: typical(search, 7) for name, search in searches.items()}
    report("shell search", times["shortlist"], times["papis"], at_most=1 / 2.5, against="papis with SQLite")
    report("shell search", times["shortlist"], times["cobib"], at_most=1 / 8, against="cobib")
