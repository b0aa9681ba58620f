"""Importing the corpus, cleaned and indexed, beside a bare insert into SQLite plus an FTS5 rebuild."""

import tempfile
from itertools import pairwise
from statistics import mean

from measuring import Bench, in_own_process, report

_ROUNDS = 3
OURS = """
import sys
from shortlist.__main__ import run
_, file, library = sys.argv
sys.argv[1:] = ["import", file, "--library", library]
assert run() == 0
from shortlist import Library
with Library.open(library) as imported:
    assert imported.search("", limit=1).total  # it would wait here for an index that is not finished
"""
_BARE = """
import gzip, json, sqlite3, sys
db = sqlite3.connect(sys.argv[2])
db.execute("CREATE TABLE papers (id INTEGER PRIMARY KEY, title, authors, abstract, venue, year, url)")
with (gzip.open if sys.argv[1].endswith(".gz") else open)(sys.argv[1], "rt", encoding="utf-8") as lines:
    db.executemany(
        "INSERT INTO papers VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (
            (r.get("title"), ", ".join(r.get("authors", [])), *map(r.get, ("abstract", "venue", "year", "url")))
            for r in map(json.loads, lines)
        ),
    )
db.commit()
db.execute("CREATE VIRTUAL TABLE text USING fts5(title, authors, abstract, content=papers)")
db.execute("INSERT INTO text (text) VALUES ('rebuild')")
db.commit()
"""


def _ratio(times: tuple[float, float]) -> float:
    return times[0] / times[1]


def run(bench: Bench) -> None:
    def timed(code: str) -> tuple[float, float]:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
            return in_own_process(code, bench.corpus, f"{folder}/papers.db")

    # The machine's speed drifts, so each import is set beside the mean of the baselines before and after it.
    bare, ours = [timed(_BARE)[0]], []
    for _ in range(_ROUNDS):
        ours.append(timed(OURS))
        bare.append(timed(_BARE)[0])
    rounds = sorted(zip((seconds for seconds, _ in ours), map(mean, pairwise(bare)), strict=True), key=_ratio)
    report("import", *rounds[_ROUNDS // 2], at_most=3.5, against="a bare insert plus FTS5")
    print("import, each round:", ", ".join(f"{_ratio(each):.2f}x" for each in rounds))
    report("peak memory, importing", max(peak for _, peak in ours), 600, at_most=1, unit="MB", against="the limit")
