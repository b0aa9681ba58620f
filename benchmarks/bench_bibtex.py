"""3,000 BibTeX entries into an empty library, against cobib. Each is timed as a whole process."""

from __future__ import annotations

import os
import re
import subprocess
from typing import Any

from measuring import Bench, in_own_process, report, seconds

ENTRIES = 3000
_IMPORT = """
import sys
from shortlist import Library
with Library.open(sys.argv[1]) as library:
    assert library.import_files([sys.argv[2]]).added == int(sys.argv[3])
"""


def _entry(number: int, record: dict[str, Any]) -> str:
    fields = {
        "title": record["title"],
        "author": " and ".join(record.get("authors", ())),
        "booktitle": record["venue"],
        "year": record["year"],
        "url": record.get("url", ""),
        "abstract": record.get("abstract", ""),
    }
    # Unpaired braces and control characters would make it a test of error recovery.
    safe = {name: re.sub(r"[{}\\\x00-\x1f\x7f-\x9f]", " ", str(value)) for name, value in fields.items()}
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in safe.items() if value)
    return f"@inproceedings{{paper{number},\n{body}}}\n\n"


def run(bench: Bench) -> None:
    records = bench.records()
    chosen = records[:: max(1, len(records) // ENTRIES)][:ENTRIES]
    bib = bench.scratch / "papers.bib"
    bib.write_text("".join(_entry(number, record) for number, record in enumerate(chosen)), encoding="utf-8")
    ours = sorted(in_own_process(_IMPORT, bench.scratch / f"{n}.db", bib, len(chosen))[0] for n in range(3))[1]

    cobib, home = bench.peer("cobib", "cobib") / "cobib", bench.scratch / "home"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "COBIB_"))}

    def command(*arguments: object) -> None:
        words = [str(word) for word in (cobib, "--porcelain", *arguments)]
        subprocess.run(words, env=environment | {"HOME": str(home)}, input=b"", capture_output=True, check=True)

    command("init")
    theirs = seconds(lambda: command("import", "--skip-download", "--bibtex", bib))
    stored = next(home.rglob("literature.yaml")).read_text(encoding="utf-8")
    assert len(re.findall(r"^paper\d+:", stored, re.MULTILINE)) == len(chosen), "cobib did not import every entry"
    report(f"import {len(chosen):,} BibTeX entries", ours, theirs, at_most=0.1, against="cobib")
