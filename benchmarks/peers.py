"""The same 3,000 papers in shortlist, cobib and papis, each with a home of its own."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measuring import Bench

ENTRIES = 3000


def some_records(bench: Bench) -> list[dict[str, Any]]:
    records = bench.records()
    return records[:: max(1, len(records) // ENTRIES)][:ENTRIES]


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


def as_bibtex(records: list[dict[str, Any]], path: Path) -> Path:
    path.write_text("".join(_entry(number, record) for number, record in enumerate(records)), encoding="utf-8")
    return path


def program(home: Path, *start: object) -> Callable[..., str]:
    """Runs a command with more arguments, and gives its output."""
    environment = {
        name: v for name, v in os.environ.items() if not name.startswith(("XDG_", "COBIB_", "PAPIS_", "SHORTLIST_"))
    }

    def run(*arguments: object) -> str:
        words = [str(word) for word in (*start, *arguments)]
        options: dict[str, Any] = {"input": "", "capture_output": True, "text": True, "check": True}
        return subprocess.run(words, env=environment | {"HOME": str(home)}, **options).stdout

    return run


def installed_shortlist(bench: Bench) -> Callable[..., str]:
    """As pip installs it for a user, and as the peers are installed. An editable install starts a little slower."""
    root, folder = Path(__file__).parent.parent, bench.scratch / "venv"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    shutil.rmtree(root / "build", ignore_errors=True)  # setuptools would pack the modules that it left there
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", "-c", root / "constraints.txt", root], check=True)
    return program(bench.scratch / "home", folder / "bin" / "shortlist")


def empty_cobib(bench: Bench) -> Callable[..., str]:
    cobib = program(bench.scratch / "home", bench.peer("cobib", "cobib") / "cobib", "--porcelain")
    cobib("init")
    return cobib


def papis_with(bench: Bench, records: list[dict[str, Any]]) -> Callable[..., str]:
    folder, config = bench.scratch / "papis", bench.scratch / "home" / ".config" / "papis" / "config"
    for number, record in enumerate(records):
        info = {name: record.get(name, "") for name in ("title", "abstract", "year", "url")}
        info |= {
            "author": " and ".join(record.get("authors", ())),
            "ref": f"paper{number}",
            "papis_id": f"{number:032x}",
        }
        (folder / str(number)).mkdir(parents=True)
        (folder / str(number) / "info.yaml").write_text(json.dumps(info, ensure_ascii=True))  # JSON is YAML
    config.parent.mkdir(parents=True)
    config.write_text(f"[settings]\ndefault-library = papers\ndatabase-backend = sqlite\n[papers]\ndir = {folder}\n")
    return program(bench.scratch / "home", bench.peer("papis", "papis") / "papis")
