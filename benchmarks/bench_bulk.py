"""Dismissing and tagging 30,000 papers, each with the search that follows, beside importing them."""

import json

from measuring import Bench, report, seconds

from shortlist import Library

PAPERS = 30_000


def run(bench: Bench) -> None:
    file = bench.scratch / "papers.jsonl"
    file.write_text("".join(json.dumps(record) + "\n" for record in bench.records()[:PAPERS]))
    with Library.open(bench.scratch / "bulk.db") as library:
        importing = seconds(lambda: (library.import_files(file), library.search("learning")))
        library.housekeeping.back_up_daily()
        ids = library.papers.all_ids()
        for work, change, query in (
            ("dismissing", lambda: library.set_status(ids, "dismissed"), "learning status:dismissed"),
            ("tagging", lambda: library.add_tag(ids, "skim"), "learning tag:skim"),
        ):
            took = seconds(change) + seconds(lambda query=query: library.search(query))
            report(f"{work} {PAPERS:,} papers, and a search", took, importing, at_most=0.2, against="importing them")
