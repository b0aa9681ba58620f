"""What a draft cites, with all the files that it includes."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from shortlist import limits
from shortlist.errors import ShortlistError, reason
from shortlist.exporters.formats import DRAFT_SUFFIXES
from shortlist.text.cite_commands import in_latex, in_markdown, in_typst

_READERS = dict.fromkeys(DRAFT_SUFFIXES, in_markdown) | {".tex": in_latex, ".ltx": in_latex, ".typ": in_typst}
_LARGEST = 16 * limits.MB


@dataclass(slots=True)
class Manuscript:
    keys: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    labels: set[str] = field(default_factory=set)
    files: dict[str, None] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # a sentence for each included file that is not there


def _text(path: Path) -> str:
    """Keys are ASCII or UTF-8, so the encoding of the prose around them does not matter."""
    try:
        if not path.is_file():
            raise ShortlistError(f"There is no file {path}. Check the path.")
        if path.stat().st_size > _LARGEST:
            raise ShortlistError(f"{path} is larger than {_LARGEST // limits.MB} MB. Check that it is the draft.")
        if "\0" in (text := path.read_text(encoding="utf-8-sig", errors="replace")):
            raise ShortlistError(f"{path} is not text in UTF-8. Save it as that.")
        return text
    except OSError as error:
        raise ShortlistError(f"Could not read {path}: {reason(error)}. Check its permissions.") from error


def read(drafts: Iterable[Path]) -> Manuscript:
    found = Manuscript()
    for draft in drafts:
        if not (reader := _READERS.get(draft.suffix.lower())):
            raise ShortlistError(f"{draft} is not a draft. Name a file that ends in {', '.join(DRAFT_SUFFIXES)}.")
        waiting = [draft]
        while waiting:
            if (real := os.path.realpath(path := waiting.pop(0))) in found.files:
                continue
            found.files[real], cited = None, reader(_text(path))
            found.keys |= dict.fromkeys(cited.keys)
            found.labels |= cited.labels
            for name in map(str.strip, cited.includes):
                # LaTeX starts from the main file's folder; the others, and its `import`, from the including file's.
                folders = (draft.parent, path.parent) if reader is in_latex else (path.parent, draft.parent)
                names = [f"{name}.tex", name] if reader is in_latex and not name.endswith(".tex") else [name]
                places = [folder / each for each in (*names, name.lstrip("/")) for folder in folders]
                if included := next(filter(os.path.isfile, places), None):
                    waiting += [included] if included.suffix.lower() in (*_READERS, ".tikz", "") else []
                else:
                    found.files[str(places[0])] = None
                    found.missing.append(f"{path.name} includes {name}, which is not there.")
    return found
