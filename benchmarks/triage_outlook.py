"""How wrong are estimates of the wanted papers that a triage has still to meet?

FOLDER has `tasks.json`: a list of tasks, each with `papers` (a file in that folder), `wanted` (their urls) and `starts`
(pairs of a kept and a dismissed url). A reader decides on ten papers at a time, and each estimate is made after 50,
100, 200, 300 and 400 decisions.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from shortlist import Library
from shortlist.suggest.progress import OUTLOOK, TriageProgress

STOPS = (50, 100, 200, 300, 400)


def screen(library: Library, wanted: set[str], kept: int, dismissed: int) -> list[bool]:
    library.set_status(library.papers.all_ids(), "new")
    library.set_status(kept, "queued")
    library.set_status(dismissed, "dismissed")
    met: list[bool] = []
    while len(met) < max(STOPS) + OUTLOOK and (papers := library.suggest()):
        met += [paper.url in wanted for paper in papers]
        library.set_status([paper for paper in papers if paper.url in wanted], "queued")
        library.set_status([paper for paper in papers if paper.url not in wanted], "dismissed")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder, pairs = parser.parse_args().folder, defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for task in json.loads((folder / "tasks.json").read_text(encoding="utf-8")):
            with Library.open(Path(scratch, f"{task['papers']}.db")) as library:
                library.import_files(folder / task["papers"])
                library.embed()
                ids = {paper.url: paper.id for paper in library.search("", None).papers}
                met = screen(library, set(task["wanted"]), *(ids[url] for url in task["starts"][0]))
            for stop in STOPS:
                progress = TriageProgress(
                    len(ids) - stop, tuple("queued" if kept else "dismissed" for kept in met[:stop])
                )
                soon, remaining = sum(met[stop : stop + OUTLOOK]), len(task["wanted"]) - 1 - sum(met[:stop])
                pairs["the next 50, as shown"].append(((progress.outlook or (0, 0))[0], soon))
                pairs["all that remain, as twice the keeps of the later half"].append(
                    (2 * sum(met[stop // 2 : stop]), remaining)
                )
    for name, found in pairs.items():
        papers = median(abs(guess - truth) for guess, truth in found)
        factor = median((max(pair) + 1) / (min(pair) + 1) for pair in found)
        print(f"{name}: out by {papers:g} papers, or a factor of {factor:.1f}, at the median of {len(found)}")


if __name__ == "__main__":
    main()
