"""How many duplicates are still joined when one field of one record is spoilt, as databases spoil them.

The input is a CSV file, gzipped or not, with title, authors, year, journal, volume, issue and pages. Each record that
has them all is compared with a spoilt copy of itself.
"""

import argparse
import csv
import gzip
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from shortlist.importers.cleaning import cleaned
from shortlist.importers.record import Record
from shortlist.matching.rules import same_paper
from shortlist.model import Paper

Row = dict[str, str]
FIELDS = ("title", "authors", "year", "journal", "volume", "issue", "pages")
SPOILERS: dict[str, Callable[[Row], Row]] = {
    "another name for the venue": lambda row: {"journal": "Quarterly of Something Else"},
    "an article number for pages": lambda row: {"pages": "e1004417"},
    "pages made into a date": lambda row: {"pages": "11-Dec"},
    "a nonsense issue": lambda row: {"issue": "47"},
    "a dropped subtitle": lambda row: {"title": row["title"].partition(":")[0]},
    "a group for the authors": lambda row: {"authors": "{The Harbour Study Group}"},
    "a misread letter in each name": lambda row: {"authors": re.sub(r"(?<=\w{4})[a-z],", "q,", row["authors"])},
}


def paper(row: Row) -> Paper:
    details = {"volume": row["volume"], "number": row["issue"], "pages": row["pages"]}
    record = Record("", row["title"], authors=row["authors"].split(" and "), venue=row["journal"], details=details)
    record.year = row["year"]
    return cleaned(record, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    path = parser.parse_args().records
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if all(map(row.get, FIELDS))]
    for name, spoil in SPOILERS.items():
        pairs = [(paper(row), paper(spoilt)) for row in rows if (spoilt := row | spoil(row)) != row]
        # Each has a key of its own, or the two would pass for a paper and its export.
        joined = sum(same_paper(first, replace(second, key="other")) for first, second in pairs)
        print(f"{name}: {joined / len(pairs):.2f} of {len(pairs):,}")


if __name__ == "__main__":
    main()
