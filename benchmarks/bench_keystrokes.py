"""Each keystroke's search, with 50 whole papers, the total and the venue counts, against FTS5's 50 row ids."""

import random
import re
import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from measuring import Bench, p95, report, seconds

from shortlist import Library

DISMISSED = 10_000


def phrases(records: list[dict[str, Any]], number: int) -> list[str]:
    """The first four words of some titles."""
    titles = [record["title"] for record in records if re.fullmatch(r"[A-Za-z :-]+", record["title"])]
    return [" ".join(re.findall(r"[a-z]+", title.lower())[:4]) for title in random.Random(7).sample(titles, number)]


def keystrokes(records: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(text[:n].strip() for text in phrases(records, 20) for n in range(1, len(text) + 1)))


def slow_keystroke(path: Path, typed: list[str], filters: str = "") -> float:
    with Library.open(path) as library:
        library.search("warming up")
        return p95([seconds(partial(library.search, filters + text)) for text in typed])


def run(bench: Bench) -> None:
    records = bench.records()
    typed = keystrokes(records)
    fts = sqlite3.connect(":memory:")
    fts.execute("CREATE VIRTUAL TABLE papers USING fts5(title, authors, abstract)")
    rows = ((r["title"], " ".join(r.get("authors", ())), r.get("abstract", "")) for r in records)
    fts.executemany("INSERT INTO papers VALUES (?, ?, ?)", rows)

    def baseline(text: str) -> None:
        match = " ".join(f'"{word}"' for word in text.split()) + "*"
        fts.execute("SELECT rowid FROM papers(?) ORDER BY bm25(papers, 5, 3, 1) LIMIT 50", [match]).fetchall()

    copy = bench.library_copy()
    with Library.open(copy) as library:
        ids = library.papers.all_ids()
        library.set_status(random.Random(7).sample(ids, min(DISMISSED, len(ids) // 2)), "dismissed")
    ours, filtered = slow_keystroke(bench.library, typed), slow_keystroke(copy, typed, "-status:dismissed ")
    theirs = p95([seconds(partial(baseline, text)) for text in typed])
    report("keystroke p95", ours, theirs, at_most=1 / 20, unit="ms", against="FTS5")
    report("keystroke p95, -status:dismissed", filtered, ours, at_most=1.5, unit="ms", against="with none dismissed")
