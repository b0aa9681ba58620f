"""What a draft cites, with all the files that it includes."""

import os
import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shortlist import limits
from shortlist.errors import ShortlistError, reason
from shortlist.exporters.options import DRAFT_SUFFIXES
from shortlist.text.markup.cited_in_latex import in_latex
from shortlist.text.markup.cited_in_markdown import in_markdown
from shortlist.text.markup.cited_in_typst import in_typst

_READERS = dict.fromkeys(DRAFT_SUFFIXES, in_markdown) | {".tex": in_latex, ".ltx": in_latex, ".typ": in_typst}
_LARGEST = 16 * limits.MB
# What may be a file's name, in a package, a macro or a comment that loads it in a way that no reader knows.
_NAME = re.compile(r'(?<=[{",])[\w.][\w./-]*|(?<![\w./-])[\w.][\w./-]*\.[A-Za-z]+')
# Files that come with TeX, or that a run of it writes. They cite nothing.
_OF_THE_TEX_SYSTEM = re.compile(
    r"(?:glyphtounicode[\w-]*|xy|xypic|insbox|epsf|psfig|(?:pre|post)?pictex|amssym|binhex|ushyphex|supp-pdf)(?:\.tex)?"
    r"|.*\.(?:def|cfg|sty|clo|fd|bbl|aux|ind|toc|code\.tex)"
)
_NOT_PROSE = (".bib", ".pdf", ".png", ".jpg", ".jpeg", ".eps")


@dataclass(slots=True)
class Manuscript:
    keys: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    labels: set[str] = field(default_factory=set)
    files: dict[str, None] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # a sentence for each included file that could not be read
    texts: list[str] = field(default_factory=list)  # in lower case, of those files and of any other that they name
    is_open: bool = False
    macros: dict[str, str] = field(default_factory=dict)

    def may_cite(self, key: str) -> bool:
        """False only if the whole draft was read and `key` is nowhere in it, not even in a comment."""
        word = re.escape(key.lower())
        alone = re.compile(rf"{word}(?![^\W_])(?<![^\W_]{word})")
        return self.is_open or any(map(alone.search, self.texts))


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


def _expanded(name: str, macros: Mapping[str, str]) -> str:
    for _ in range(5):  # one macro may hold another
        name = re.sub(r"(\\[A-Za-z]+)(?:\{\}| )?", lambda found: macros.get(found[1], found[0]), name[:1000])
    return name.strip()


def _places(name: str, folders: Sequence[Path]) -> list[Path]:
    names = (f"{name}.tex", name, name.lstrip("/"), f"{name}.sty", f"{name}.cls")
    return [folder / each for each in names for folder in dict.fromkeys(folders)]


def read(drafts: Sequence[Path]) -> Manuscript:
    for draft in drafts:
        if draft.suffix.lower() not in _READERS:
            raise ShortlistError(f"{draft} is not a draft. Name a file that ends in {', '.join(DRAFT_SUFFIXES)}.")
    # Files that are only named wait behind all that are included. They keep entries, but add none.
    found, waiting = Manuscript(), deque((draft, draft, True) for draft in drafts)
    while waiting:
        draft, path, is_included = waiting.popleft()
        if (real := os.path.realpath(path)) in found.files:
            continue
        found.files[real] = None
        try:
            text = _text(path)
        except ShortlistError as error:
            if is_included and path in drafts:
                raise
            found.missing += [str(error)] if is_included else []
            found.is_open |= is_included
            continue
        reader = _READERS.get(path.suffix.lower(), _READERS[draft.suffix.lower()])
        cited = reader(text)
        found.texts.append(text.lower())
        found.is_open |= cited.is_open
        if is_included:
            found.keys |= dict.fromkeys(cited.keys)
            found.labels |= cited.labels
        # LaTeX starts from the main file's folder; the others, and its `import`, from the including file's.
        folders = (draft.parent, path.parent) if reader is in_latex else (path.parent, draft.parent)
        found.macros |= cited.macros
        for name in dict.fromkeys(_expanded(each, found.macros) for each in cited.includes):
            if included := next(filter(os.path.isfile, _places(name, folders)), None):
                (waiting.appendleft if is_included else waiting.append)((draft, included, is_included))
                continue
            if _OF_THE_TEX_SYSTEM.fullmatch(name):
                continue
            found.is_open = True
            if is_included:
                found.files[str(folders[0] / (name if Path(name).suffix else f"{name}.tex"))] = None
                found.missing.append(f"{path.name} includes {name}, which is not there.")
        names = (name for name in dict.fromkeys(_NAME.findall(text)) if not name.lower().endswith(_NOT_PROSE))
        waiting += ((draft, each, False) for name in names for each in filter(os.path.isfile, _places(name, folders)))
    return found
