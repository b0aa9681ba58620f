"""Fit the weights by which `text/language/coined_names.py` picks the name that an abstract coins.

    python benchmarks/fit_label_weights.py papers.jsonl.gz

A paper titled "Name: ..." whose abstract uses the name labels itself: the name is the right word among the abstract's
candidates. This fits a softmax regression over the candidates on one part of those papers, and scores the fitted and
the shipped weights on the rest. The shipped weights are an earlier fit, rounded, on 2,000 papers from 2022 on of the
corpus in docs/performance.md. So on that corpus, their score includes some papers that they were fitted on.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from math import exp
from pathlib import Path
from statistics import fmean

from measuring import read_records

from shortlist.text.language import coined_names
from shortlist.text.markup.clean import clean_abstract

FITTED = 2_000
PASSES = 30
STEP = 0.05
RIDGE = 0.002

Example = tuple[str, dict[str, set[str]]]  # the right name, and the facts about each candidate


def examples(corpus: Path) -> list[Example]:
    found = []
    for record in read_records(corpus):
        name = re.match(r"([A-Za-z0-9-]{3,20}): ", record["title"])
        if name and record["year"] >= 2022 and name[1] in record["abstract"]:
            found.append((name[1], coined_names.evidence(clean_abstract(record["abstract"]))))
    return found


def scores(weights: Mapping[str, float], candidates: Mapping[str, set[str]]) -> dict[str, float]:
    return {name: sum(weights[fact] for fact in sorted(facts)) for name, facts in candidates.items()}


def fit(training: Sequence[Example]) -> dict[str, float]:
    """Stochastic gradient ascent on the likelihood of the right name."""
    weights = dict.fromkeys(coined_names.WEIGHTS, 0.0)
    for done in range(PASSES):
        for right, candidates in training:
            if right not in candidates:
                continue
            odds = {name: exp(score) for name, score in scores(weights, candidates).items()}
            gradient, total = Counter(candidates[right]), sum(odds.values())
            for name, facts in candidates.items():
                gradient.subtract(dict.fromkeys(facts, odds[name] / total))
            for fact, weight in weights.items():
                weights[fact] += STEP / (1 + done) * (gradient[fact] - RIDGE * weight)
    return weights


def accuracy(weights: Mapping[str, float], held_out: Sequence[Example]) -> float:
    def best(candidates: Mapping[str, set[str]]) -> str | None:
        found = scores(weights, candidates)
        return max(found, key=found.__getitem__, default=None)

    return fmean(best(candidates) == right for right, candidates in held_out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="JSON Lines with title, year and abstract")
    found = examples(parser.parse_args().corpus)
    random.Random(0).shuffle(found)
    cut = min(FITTED, len(found) // 2)
    weights = fit(found[:cut])
    for fact in sorted(weights, key=weights.__getitem__, reverse=True):
        print(f"{fact:<20} fitted {weights[fact]:5.1f}  shipped {coined_names.WEIGHTS[fact]:5.1f}")
    print(f"Fitted on {cut:,} papers. The right name scores highest in this share of {len(found) - cut:,} others:")
    print(f"fitted {accuracy(weights, found[cut:]):.3f}; shipped {accuracy(coined_names.WEIGHTS, found[cut:]):.3f}")


if __name__ == "__main__":
    main()
