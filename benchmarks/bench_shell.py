"""One search from the shell over 3,000 papers, as a whole process, against papis and cobib."""

from measuring import Bench, report, typical, typical_in_turn
from peers import as_bibtex, empty_cobib, installed_shortlist, papis_with, some_records

WORD = "diffusion"


def run(bench: Bench) -> None:
    records = some_records(bench)
    bib = as_bibtex(records, bench.scratch / "papers.bib")
    shortlist = installed_shortlist(bench)
    shortlist("import", bib)
    cobib, papis = empty_cobib(bench), papis_with(bench, records)
    cobib("import", "--skip-download", "--bibtex", bib)
    searches = {
        "shortlist": lambda: shortlist("search", WORD),
        "options": lambda: shortlist("search", WORD, "--json"),
        "papis": lambda: papis("list", "--all", WORD),
        "cobib": lambda: cobib("search", WORD),
    }
    for name, search in searches.items():  # this also fills each one's cache
        assert search().strip(), f"{name} found nothing"
    times = {"cobib": typical(searches.pop("cobib"))} | typical_in_turn(searches, 41)
    report("shell search", times["shortlist"], times["papis"], at_most=1 / 1.4, against="papis with SQLite")
    report("shell search", times["shortlist"], times["cobib"], at_most=1 / 8, against="cobib")
    print(f"shell search, with --json: {times['options']:.4g} s; 1/{times['papis'] / times['options']:.1f} of papis")
