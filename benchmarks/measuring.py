"""What the benchmarks share: timing, peak memory, and one way to report a ratio beside its goal."""

from __future__ import annotations

import gzip
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from typing import Any

_PEAK = """
import resource
own = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def read_records(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@dataclass(frozen=True)
class Bench:
    """What each benchmark's `run` is given."""

    corpus: Path  # JSON Lines, perhaps gzipped
    scratch: Path  # an empty folder of its own
    library: Path  # the corpus, imported: copy it before writing to it
    peers: Path  # holds the environments `cobib`, `papis` and `sklearn`

    def records(self) -> list[dict[str, Any]]:
        return read_records(self.corpus)

    def peer(self, name: str, *packages: str) -> Path:
        """The `bin` folder of an environment that holds `packages`, which are installed on first use."""
        folder = self.peers / name
        if not (folder / "ready").exists():
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            subprocess.run([folder / "bin" / "pip", "install", "--quiet", *packages], check=True)
            (folder / "ready").touch()
        return folder / "bin"

    def library_copy(self) -> Path:
        copy = self.scratch / "copy.db"
        shutil.copy(self.library, copy)
        shutil.copytree(f"{self.library}.index", f"{copy}.index", dirs_exist_ok=True)
        for sidecar in self.scratch.glob("copy.db.vectors*"):
            sidecar.unlink()
        if Path(f"{self.library}.vectors").exists():  # `meaning` has embedded it
            shutil.copy(f"{self.library}.vectors", f"{copy}.vectors")
        return copy


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(work: Callable[[], object], runs: int = 5) -> float:
    return median(seconds(work) for _ in range(runs))


def typical_in_turn(works: Mapping[str, Callable[[], object]], runs: int) -> dict[str, float]:
    """They take turns, so that a slow minute slows them all."""
    rounds = [{name: seconds(work) for name, work in works.items()} for _ in range(runs)]
    return {name: median(times[name] for times in rounds) for name in works}


def p95(times: Sequence[float]) -> float:
    return quantiles(times, n=20)[-1]


def in_own_process(code: str, *arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes that a new Python takes to run `code`, with any process that it starts."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", code + _PEAK, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
    )
    return time.perf_counter() - start, int(done.stdout.split()[-1]) / 1024


def report(work: str, ours: float, baseline: float, *, at_most: float, unit: str = "s", against: str) -> None:
    """One line: our figure, the baseline's, their ratio and whether the goal holds."""
    scale, ratio = 1000 if unit == "ms" else 1, ours / baseline
    shown, goal = (f"{ratio:.2f}x", f"{at_most:g}x") if at_most >= 1 else (f"1/{1 / ratio:.1f}", f"1/{1 / at_most:g}")
    verdict = "holds" if ratio <= at_most else "MISSED"
    print(
        f"{work}: {ours * scale:.4g} {unit}; {against}: {baseline * scale:.4g} {unit}; {shown} (goal {goal}) {verdict}",
        flush=True,
    )
