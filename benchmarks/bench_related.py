"""The quality of `similar`, tag suggestions and triage, judged by authors' keywords that the library is not given."""

from __future__ import annotations

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from heapq import nlargest
from math import hypot, log
from pathlib import Path
from statistics import fmean

from measuring import Bench

from shortlist import Library

PAPERS = 4_000
ASKED = 400
TAGGED = 1_000
TASKS = 12
DEPTHS = (50, 200)

Keywords = dict[int, set[str]]


class Cosine:
    """The baseline: cosine between TF-IDF vectors of the words of the title and abstract."""

    def __init__(self, texts: dict[int, str]) -> None:
        counts = {paper: Counter(re.findall(r"\w\w+", text.lower())) for paper, text in texts.items()}
        spread = Counter(word for words in counts.values() for word in words)
        self.vectors: dict[int, dict[str, float]] = {}
        self.holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for paper, words in counts.items():
            raw = {word: n * (1 + log((len(texts) + 1) / (spread[word] + 1))) for word, n in words.items()}
            length = hypot(*raw.values())
            self.vectors[paper] = {word: weight / length for word, weight in raw.items()}
            for word, weight in self.vectors[paper].items():
                self.holders[word].append((paper, weight))

    def to(self, paper: int) -> dict[int, float]:
        """The cosine to every other paper."""
        found = dict.fromkeys(self.vectors, 0.0)
        for word, weight in self.vectors[paper].items():
            for other, value in self.holders[word]:
                found[other] += weight * value
        del found[paper]
        return found


def fill(bench: Bench, library: Library, chance: random.Random) -> Keywords:
    """Import a sample of the papers that have keywords, without them. Gives the keywords, spelled as tags."""
    records = [record for record in bench.records() if record.get("keywords") and record.get("url")]
    records = chance.sample(records, min(PAPERS, len(records)))
    source = bench.scratch / "papers.jsonl"
    source.write_text("".join(json.dumps({k: r[k] for k in ("title", "abstract", "url")}) + "\n" for r in records))
    library.import_files([source])
    by_url = {
        record["url"]: {
            "-".join(re.findall(r"\w+", each.lower()))[:100].removesuffix("s") for each in record["keywords"]
        }
        for record in records
    }
    return {paper.id: by_url.get(paper.url, set()) - {""} for paper in library.papers.get(library.papers.all_ids())}


def compare(measure: str, ours: float, baselines: dict[str, float]) -> None:
    for name, theirs in baselines.items():
        verdict = "holds" if ours > theirs else "MISSED"
        print(f"{measure}: {ours:.3f}; {name}: {theirs:.3f}; {ours / theirs:.2f}x (goal: above 1) {verdict}")


def similar(library: Library, keywords: Keywords, cosines: dict[int, dict[int, float]]) -> None:
    def precision(find: Callable[[int], Sequence[int]]) -> float:
        return fmean(sum(bool(keywords[paper] & keywords[other]) for other in find(paper)) / 10 for paper in cosines)

    plain = precision(lambda paper: nlargest(10, cosines[paper], key=cosines[paper].get))
    compare(
        "similar, share of ten with a keyword in common",
        precision(lambda paper: library._parts.suggester.similar([paper])),
        {"TF-IDF": plain},
    )


def tags(library: Library, keywords: Keywords, cosines: dict[int, dict[int, float]], tagged: list[int]) -> None:
    uses = Counter(tag for paper in tagged for tag in sorted(keywords[paper]))
    with library._parts.store.action("tag"):
        for paper in tagged:
            library.tags.change([paper], add=keywords[paper])
    wanted = {paper: known for paper in cosines if (known := keywords[paper] & uses.keys())}

    def recall(find: Callable[[int], Sequence[str]]) -> float:
        return fmean(len(known.intersection(find(paper))) / len(known) for paper, known in wanted.items())

    def votes(paper: int) -> list[str]:
        found: Counter[str] = Counter()
        for other in nlargest(20, tagged, key=cosines[paper].get):
            found.update(dict.fromkeys(sorted(keywords[other]), cosines[paper][other]))
        return [tag for tag, _ in found.most_common(5)]

    frequent = [tag for tag, _ in uses.most_common(5)]
    baselines = {"votes of 20 TF-IDF neighbours": recall(votes), "the most frequent tags": recall(lambda _: frequent)}
    compare("tags, recall in five", recall(lambda paper: library.tags.suggest([paper])), baselines)
    library.undo()


def screened(wanted: set[int], start: list[int], next_ten: Callable[[list[int]], list[int]]) -> float:
    """Wanted papers met, over the most that could have been. `next_ten` is told which were just decided."""
    met: list[bool] = []
    batch = start
    while len(met) < max(DEPTHS) and (batch := next_ten(batch)):
        met += [paper in wanted for paper in batch]
    return fmean(sum(met[:depth]) / min(depth, len(wanted) - 1) for depth in DEPTHS)


def triage(library: Library, keywords: Keywords, cosine: Cosine, chance: random.Random) -> None:
    """Each reader wants the papers of one to three keywords, and starts with one kept and one dismissed."""
    uses = Counter(tag for each in keywords.values() for tag in each)
    subjects = sorted(tag for tag, papers in uses.items() if 20 <= papers <= 100)

    def ours(wanted: set[int], start: list[int]) -> float:
        def next_ten(decided: list[int]) -> list[int]:
            library.set_status(wanted.intersection(decided), "queued")
            library.set_status(set(decided) - wanted, "dismissed")
            return library._parts.suggester.rank()

        library.set_status([paper for paper, *_ in library._parts.store.states.judged()], "new")
        return screened(wanted, start, next_ten)

    def rocchio(wanted: set[int], start: list[int]) -> float:
        sums: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
        seen: set[int] = set()

        def next_ten(decided: list[int]) -> list[int]:
            seen.update(decided)
            for paper in decided:
                sums[paper in wanted].update(cosine.to(paper))
            kept, dismissed = len(seen & wanted), len(seen - wanted)
            rest = (paper for paper in keywords if paper not in seen)
            return nlargest(10, rest, key=lambda paper: sums[True][paper] / kept - sums[False][paper] / dismissed / 2)

        return screened(wanted, start, next_ten)

    scores = []
    for task in range(TASKS):
        chosen = set(chance.sample(subjects, task % 3 + 1))
        wanted = {paper for paper in keywords if keywords[paper] & chosen}
        start = [chance.choice(sorted(wanted)), chance.choice(sorted(keywords.keys() - wanted))]
        scores.append((ours(wanted, start), rocchio(wanted, start)))
    mine, theirs = map(fmean, zip(*scores, strict=True))
    compare("triage, wanted papers met in 50 and 200", mine, {"Rocchio on plain TF-IDF": theirs})


def run(bench: Bench) -> None:
    for name, model in (("words", "off"), ("words and meaning", None)):
        print(f"related, by {name}:")
        measure(bench, bench.scratch / f"{name}.db", model)


def measure(bench: Bench, path: Path, model: str | None) -> None:
    chance = random.Random(0)
    with Library.open(path, model=model) as library:
        keywords = fill(bench, library, chance)
        if len(keywords) < ASKED + TAGGED:
            print(f"related: not measured, because it needs {ASKED + TAGGED:,} papers with `keywords` and a `url`")
            return
        if model != "off":
            library.embed()
        cosine = Cosine({paper.id: f"{paper.title} {paper.abstract}" for paper in library.papers.get(keywords)})
        picked = chance.sample(sorted(keywords), ASKED + TAGGED)
        cosines = {paper: cosine.to(paper) for paper in picked[:ASKED]}
        similar(library, keywords, cosines)
        tags(library, keywords, cosines, picked[ASKED:])
        triage(library, keywords, cosine, chance)
