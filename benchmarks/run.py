"""Measure each goal beside its baseline, in one run: `make bench CORPUS=papers.jsonl.gz [ONLY="start import"]`."""

from __future__ import annotations

import argparse
import compileall
import importlib
import tempfile
from pathlib import Path

from measuring import Bench

from shortlist import Library

HERE = Path(__file__).parent
NAMES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with title, authors, venue, year and abstract")
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--library", type=Path, help="keep the imported corpus here between runs")
    args = parser.parse_args()
    for source in ("shortlist", "db", "tui"):  # as pip has done for the programs that it is compared with
        compileall.compile_dir(HERE.parent / source, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        path = args.library or Path(folder, "corpus.db")
        with Library.open(path) as library:
            if not library.search("", limit=0).total:
                library.import_files([args.corpus])
        for name in args.only or NAMES:
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                bench = Bench(args.corpus, Path(scratch), path, HERE.parent / ".venv-bench")
                importlib.import_module(f"bench_{name}").run(bench)


if __name__ == "__main__":
    main()
