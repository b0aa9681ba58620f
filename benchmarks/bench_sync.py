"""Syncing a library that holds the corpus, with 20,000 papers touched, as whole shell commands."""

import json
import random
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from measuring import Bench, report, seconds, typical_in_turn

from shortlist import Library

TOUCHED, QUEUED, NOTED = 20_000, 2_000, 1_000
SYNCS = 100  # of history at first; then ten times as many


def shell(library: Path, *words: object) -> str:
    command = [sys.executable, "-m", "shortlist", "--library", library, *words]
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def touch(library: Library, ids: Sequence[int]) -> None:
    library.set_status(ids[:QUEUED], "queued")
    library.set_status(ids[QUEUED:], "dismissed")
    library.add_tag(ids[:5000], "survey")
    library.lists.add("Thesis", ids[:500])
    for paper in ids[:NOTED]:
        library.set_note(paper, f"Compare the second experiment of paper {paper} with ours.")


def live(path: Path, ids: Sequence[int], syncs: int) -> None:
    """Each sync carries a move in the queue, a line of a note and twenty ratings."""
    luck = random.Random(syncs)
    with Library.open(path, model="off") as library:
        for step in range(syncs):
            library.move_in_queue(ids[luck.randrange(QUEUED)], luck.randint(1, QUEUED))
            library.append_note(ids[step % 10], f"Thought number {step}.")
            library.rate(luck.sample(ids, 20), luck.randint(1, 5))
            library.sync()


def one_change(here: Path, there: Path, ids: Sequence[int]) -> dict[str, float]:
    steps, rounds = count(), []
    for each in (here, there):  # the day's backup, the index, and what has piled up
        shell(each, "sync"), shell(each, "search", "diffusion")
    for _ in range(9):
        times = {"write": seconds(partial(shell, here, "note", ids[0], f"Line {next(steps)}."))}
        times |= {
            "send a note": seconds(partial(shell, here, "sync")),
            "take in a note": seconds(partial(shell, there, "sync")),
        }
        shell(here, "queue", "move", ids[next(steps)], 1)
        times |= {
            "send a move": seconds(partial(shell, here, "sync")),
            "take in a move": seconds(partial(shell, there, "sync")),
        }
        times |= {
            "nothing": seconds(partial(shell, here, "sync")),
            "search": seconds(partial(shell, here, "search", "diffusion")),
        }
        rounds.append(times)
    return {name: median(times[name] for times in rounds) for name in rounds[0]}


def run(bench: Bench) -> None:
    here, there, folder = bench.library_copy(), bench.scratch / "there.db", bench.scratch / "shared"
    with Library.open(here, model="off") as library:
        linked = [paper for paper in library.papers.get(library.papers.all_ids()) if paper.url]
        ids, urls = zip(*((paper.id, paper.url) for paper in random.Random(1).sample(linked, TOUCHED)), strict=True)
        touch(library, ids)
    source = bench.scratch / "touched.jsonl"
    urls = set(urls)
    source.write_text("".join(json.dumps(each) + "\n" for each in bench.records() if each.get("url") in urls))
    print(f"first sync, sending: {seconds(partial(shell, here, 'sync', folder)):.3g} s")
    fresh = (bench.scratch / f"{number}.db" for number in count())
    fill = {"import": lambda: shell(next(fresh), "import", source), "sync": lambda: shell(next(fresh), "sync", folder)}
    times = typical_in_turn(fill, 3)
    report("first sync, taking in", times["sync"], times["import"], at_most=2, against="import")
    shell(there, "sync", folder)
    results = []
    for syncs in (SYNCS, 9 * SYNCS):
        live(here, ids, syncs)
        results.append(one_change(here, there, ids))
        sizes = [file.stat().st_size for file in folder.iterdir()]
        print(f"after {syncs} more syncs, the folder has {len(sizes)} files and {sum(sizes) / 2**20:.0f} MB")
    first, later = results
    report("nothing to do", first["nothing"], first["search"], at_most=1.5, against="a shell search")
    for work in ("send a note", "take in a note", "send a move", "take in a move"):
        report(work, first[work], first["write"], at_most=3, against="a shell write")
        report(f"{work}, with ten times the history", later[work], first[work], at_most=2, against="before")
