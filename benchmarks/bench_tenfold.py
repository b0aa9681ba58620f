"""Ten times the corpus, beside the corpus.

The corpus is followed by nine generated copies. In a copy, each paper has the first half of its own
title, abstract and authors, and the second half of a random other paper's. One word in its abstract
gets a random ending, so that the vocabulary grows too.
"""

import json
import random
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from bench_import import OURS
from bench_keystrokes import keystrokes, slow_keystroke
from bench_start import starts
from measuring import Bench, in_own_process, report


def _spliced(first: list[str], second: list[str]) -> list[str]:
    return first[: (len(first) + 1) // 2] + second[len(second) // 2 :]


def _generate(records: list[dict[str, Any]], copies: int, path: Path) -> Path:
    rng = random.Random(7)
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record) + "\n" for record in records)
        for copy in range(1, copies):
            for number, record in enumerate(records):
                other = rng.choice(records)
                title, abstract = (
                    _spliced(record[name].split(), other[name].split()) for name in ("title", "abstract")
                )
                abstract[rng.randrange(len(abstract))] += "".join(rng.choices(ascii_lowercase, k=2))
                mixed = {
                    "title": " ".join(title),
                    "abstract": " ".join(abstract),
                    "authors": _spliced(record.get("authors", []), other.get("authors", [])),
                    "url": f"https://example.org/{copy}/{number}",
                    "doi": "",
                }
                out.write(json.dumps(record | mixed) + "\n")
    return path


def run(bench: Bench) -> None:
    records, small, large = bench.records(), bench.scratch / "small.db", bench.scratch / "large.db"
    corpus = _generate(records, 1, bench.scratch / "papers.jsonl")
    before, _ = in_own_process(OURS, corpus, small)
    tenfold, peak = in_own_process(OURS, _generate(records, 10, bench.scratch / "tenfold.jsonl"), large)
    after, _ = in_own_process(OURS, corpus, bench.scratch / "again.db")
    report("import, tenfold", tenfold, (before + after) / 2, at_most=12, against="the corpus, before and after")
    print(f"peak memory, importing tenfold: {peak:.0f} MB")
    report("start, tenfold", *starts(large, small), at_most=1.5, against="the corpus")
    times = [slow_keystroke(path, keystrokes(records)) for path in (large, small)]
    report("keystroke p95, tenfold", *times, at_most=3, unit="ms", against="the corpus")
