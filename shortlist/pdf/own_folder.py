"""Keeping files in the library's own folder, under names that a person can read."""

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from shortlist.db.store import Store
from shortlist.errors import ShortlistError, reason
from shortlist.model import Paper, Progress
from shortlist.system.files import copy_if_intact, digest_of, stamp_of
from shortlist.text.display import one_line
from shortlist.text.markup.maths import readable
from shortlist.text.metadata.names import surname

_NAME_BYTES = 120


@dataclass(slots=True)
class Gathered:
    folder: Path
    copied: int = 0
    failures: dict[str, str] = field(default_factory=dict)  # each path that was left where it is, and why


def _name(paper: Paper) -> str:
    """Such as "Vaswani 2017 - Attention Is All You Need". Every system allows it."""
    who = " ".join(filter(None, [surname(paper.authors[0]) if paper.authors else "", str(paper.year or "")]))
    name = re.sub(r'[\\/:*?"<>|$]+', " ", " - ".join(filter(None, [who, readable(paper.title)])))
    name = one_line(name).encode(errors="ignore")[:_NAME_BYTES].decode(errors="ignore").strip(" .-")
    return name if len(name.partition(".")[0]) > 4 else f"Paper {name}".strip()  # Windows has no file named "nul"


def copy_in(store: Store, paper: Paper, source: Path, suffix: str) -> Path:
    """A copy of `source` in the library's folder, which has been checked against it. No other file is replaced."""
    digest, suffix = digest_of(source), suffix.lower() if re.fullmatch(r"\.\w{1,8}", suffix) else ""
    places = (store.pdfs_folder / f"{_name(paper)}{f' ({n})' if n > 1 else ''}{suffix}" for n in count(1))
    target = next(each for each in places if not each.exists() or (stamp_of(str(each)) and digest_of(each) == digest))
    if not target.exists() and not copy_if_intact(source, target, digest):
        raise ShortlistError(f"{source} changed while it was copied. Try again.")
    return target


def gather(store: Store, ids: list[int] | None, progress: Progress | None) -> Gathered:
    """Point each paper to a copy of each file that lies elsewhere, as one step to undo."""
    report, action = Gathered(store.pdfs_folder), None
    linked = [file for file in store.attachments.all(ids) if Path(file.path).parent != store.pdfs_folder]
    for number, file in enumerate(linked):
        if progress:
            progress(f"Gathering files: {number:,} of {len(linked):,}", number / len(linked))
        if not file.is_here:
            report.failures[file.path] = "it is missing. `shortlist relink FOLDER` finds a file that has moved"
            continue
        try:
            copy = copy_in(store, store.papers.one(file.paper_id), Path(file.path), Path(file.path).suffix)
        except OSError as error:
            report.failures[file.path] = f"it cannot be read ({reason(error)})"
            continue
        with store.action("gather files", resume=action) as action:
            store.attachments.move(file, str(copy), downloaded="")
        report.copied += 1
    return report
