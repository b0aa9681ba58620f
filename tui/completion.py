"""Completions for the prompts: paths and tags."""

import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.request import url2pathname

from shortlist.frontend.fuzzy import ranked
from shortlist.system.files import user_path
from shortlist.tui.widgets.rows import Choice

_MOST_FILES = 5000


def typed_path(text: str) -> Path:
    """A path as it was typed, or as a terminal pastes a dropped file."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return user_path(text.replace("\\ ", " "))


def dropped_paths(text: str) -> list[Path]:
    """The files and folders that pasted text names, if it is nothing else."""
    readings = [text.strip().splitlines()]
    with suppress(ValueError):
        readings.append(shlex.split(text))
    for names in readings:
        paths = [Path(url2pathname(name[7:])) if name.startswith("file://") else typed_path(name) for name in names]
        if paths and all(path.is_absolute() and os.path.exists(path) for path in paths):  # noqa: PTH110 (it never raises)
            return paths
    return []


def complete_path(text: str) -> list[Choice[str]]:
    start = os.path.basename(text)  # noqa: PTH119 (Path drops a last slash)
    folder = text[: len(text) - len(start)]
    try:
        with os.scandir(typed_path(folder)) as listing:
            names = [entry.name + os.sep if entry.is_dir() else entry.name for entry in islice(listing, _MOST_FILES)]
    except (OSError, ValueError):
        return []
    names = sorted((name for name in names if start.startswith(".") or not name.startswith(".")), key=str.casefold)
    return [Choice(folder + names[at], names[at]) for at in ranked(start, names)]


@dataclass(slots=True)
class TagCompleter:
    counts: Mapping[str, int]  # every tag in the library
    present: Sequence[str]  # on the papers at hand
    suggested: Sequence[str] = ()

    def __call__(self, text: str) -> list[Choice[str]]:
        before, space, word = text.rpartition(", " if ", " in text else " ")
        choices = {tag: (f"-{tag}", f"✓ {tag}", "take off") for tag in self.present}
        if not word.startswith("-"):
            for tag in (*self.suggested, *self.counts):
                detail = "suggested" if tag in self.suggested else f"{self.counts[tag]:,}"
                choices.setdefault(tag, (tag, f"{'✦' if tag in self.suggested else '#'} {tag}", detail))
        tags = [tag for tag, (value, *_) in choices.items() if value not in before.split()]
        found = [choices[tags[at]] for at in ranked(word.lstrip("-#"), tags)]
        found.sort(key=lambda choice: choice[0].startswith("-"))  # Tab must not take a tag off by surprise
        return [Choice(f"{before}{space}{value}{space or ' '}", label, detail) for value, label, detail in found]
