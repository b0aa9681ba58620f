"""Importing the corpus, cleaned and indexed, beside a bare insert into SQLite plus an FTS5 rebuild."""

from measuring import Bench, in_own_process, report

OURS = """
import sys
from shortlist import Library
with Library.open(sys.argv[2]) as library:
    library.import_files([sys.argv[1]])
    assert library.search("", limit=1).total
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


def run(bench: Bench) -> None:
    bare, _ = in_own_process(_BARE, bench.corpus, bench.scratch / "bare.db")
    ours, peak = in_own_process(OURS, bench.corpus, bench.scratch / "ours.db")
    report("import", ours, bare, at_most=3, against="a bare insert plus FTS5")
    report("peak memory, importing", peak, 600, at_most=1, unit="MB", against="the limit")
