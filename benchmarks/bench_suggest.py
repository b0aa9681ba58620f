"""Ranking and `similar`, with 1,000 decisions made, against scikit-learn vectorising 3,000 abstracts."""

from __future__ import annotations

import json
import random
import subprocess
import sys
from statistics import median

from measuring import Bench, in_own_process, report, seconds

from shortlist import Library

SCOPE = 3_000
DECISIONS = 1_000
KEPT = 150
RUNS = 15

VECTORISE = """
import json, statistics, sys, timeit
from sklearn.feature_extraction.text import TfidfVectorizer
texts = json.load(sys.stdin)
print(statistics.median(timeit.repeat(lambda: TfidfVectorizer().fit_transform(texts), number=1, repeat=5)))
"""
FIRST = """
import sys, time
from shortlist import Library
with Library.open(sys.argv[1]) as library:
    library.search("", limit=1)
    start = time.perf_counter()
    library.suggest(sys.argv[2])
    print(time.perf_counter() - start)
"""
EVENING = """
import sys
from shortlist import Library
with Library.open(sys.argv[1]) as library:
    library.search("sort:foryou")
    library.stats.topics()
    for paper in library.papers.all_ids()[::300]:
        library.similar(paper)
"""


def output(python: object, code: str, *arguments: object, given: str = "") -> float:
    command = [str(python), "-c", code, *map(str, arguments)]
    return float(subprocess.run(command, input=given, check=True, stdout=subprocess.PIPE, text=True).stdout)


def run(bench: Bench) -> None:
    path, chance = bench.library_copy(), random.Random(0)
    with Library.open(path) as library:
        ids = library.papers.all_ids()
        scope = ids[-SCOPE - DECISIONS :]
        query = f"id:{scope[0]}.."
        decided = chance.sample(scope, min(DECISIONS, len(scope) // 2))
        library.set_status(decided[KEPT:], "dismissed")
        library.set_status(decided[:KEPT], "queued")
        library._parts.index.catch_up()
        texts = json.dumps([paper.abstract for paper in library.papers.get(scope[:SCOPE])])
        baseline = output(bench.peer("sklearn", "scikit-learn") / "python", VECTORISE, given=texts)

        upcoming, rankings = library.suggest(query), []
        for turn in range(RUNS):
            library.set_status([upcoming[0].id], "dismissed" if turn % 3 else "queued")
            rankings.append(seconds(lambda: library.suggest(query)))
            upcoming = library.suggest(query)
        similar = [seconds(lambda paper=paper: library.similar(paper)) for paper in chance.sample(ids, RUNS)]
        topics = seconds(library.stats.topics)

    first = median(output(sys.executable, FIRST, path, query) for _ in range(3))
    against = "scikit-learn vectorising 3,000 abstracts"
    for work, ours in (("ranking after a decision", median(rankings)), ("similar", median(similar))):
        report(work, ours, baseline, at_most=1 / 3, unit="ms", against=against)
    report("first ranking in a new process", first, median(rankings), at_most=2, unit="ms", against="a later one")
    print(f"topics of the whole library: {topics * 1000:.0f} ms")
    _, peak = in_own_process(EVENING, path)
    report("memory after an evening's suggestions", peak, 500, at_most=1, unit="MB", against="the limit")
