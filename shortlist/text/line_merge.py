"""Two edits of one text as one text, merged by line so that no sentence is ever cut."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile

DIVIDER = "\n\n---\n\n"  # stands between two texts that collided


def holds(text: str, part: str) -> bool:
    """Whether `text` has `part` as whole words: "look" does not hold "ok"."""
    part = part.strip()
    if not part or part not in text:
        return not part
    start = r"(?<!\w)" if part[0].isalnum() else ""
    end = r"(?!\w)" if part[-1].isalnum() else ""
    return bool(re.search(start + re.escape(part) + end, text))


def both(first: str, second: str) -> str:
    """One text that holds two, neither of them twice."""
    if holds(first, second):
        return first
    if holds(second, first):
        return second
    # Two copies of one note that were each added to share their first paragraphs.
    pairs = zip(first.split("\n\n"), paragraphs := second.split("\n\n"), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    rest = "\n\n".join(paragraphs[shared:]).removeprefix(DIVIDER.lstrip())
    missing = [part for part in rest.split(DIVIDER) if not holds(first, part)]
    return DIVIDER.join([first.rstrip(), *missing]) if missing else first


@dataclass(frozen=True, slots=True)
class _Edit:
    """The lines from `start` up to `end` become `lines`."""

    start: int
    end: int
    lines: list[str]
    is_mine: bool


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


def _edits(base: list[str], edited: list[str], *, is_mine: bool) -> list[_Edit]:
    compared = str if is_mine else str.rstrip  # an append trims the space that was just typed, which is no edit
    changes = SequenceMatcher(None, list(map(compared, base)), list(map(compared, edited))).get_opcodes()
    return [_Edit(start, end, edited[a:b], is_mine) for kind, start, end, a, b in changes if kind != "equal"]


def _applied(base: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    lines: list[str] = []
    for edit in edits:
        lines += base[start : edit.start] + edit.lines
        start = edit.end
    return lines + base[start:end]


def _united(mine: list[str], theirs: list[str], base: list[str]) -> list[str]:
    """Two versions of the lines `base`. Neither loses a line that it wrote."""
    if not base and mine != theirs and theirs[:1] == [""] and not set(filter(None, theirs)) & set(mine):
        return mine + theirs  # each added paragraphs of its own
    own = {*mine, *base} - {""}
    added = "\n".join(line for line in theirs if line not in own).strip("\n")
    return _lines(both("\n".join(mine), added))


def merged(base: str, mine: str, theirs: str) -> str:
    """`base` with the changes of both `mine` and `theirs`. Where they changed the same lines, both are kept."""
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    old = _lines(base)
    edits = _edits(old, _lines(mine), is_mine=True) + _edits(old, _lines(theirs), is_mine=False)
    groups: list[list[_Edit]] = []  # of edits that touch the same lines, or add lines at the same place
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if groups and any(edit.start < each.end or each.start == edit.end for each in groups[-1]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
    settled = []
    for group in groups:
        start, end = group[0].start, max(edit.end for edit in group)
        my, their = (_applied(old, start, end, [e for e in group if e.is_mine is side]) for side in (True, False))
        settled.append(_Edit(start, end, _united(my, their, old[start:end]) if group[1:] else group[0].lines, True))
    text = "\n".join(_applied(old, 0, len(old), settled))
    return text if mine.startswith("\n") else text.lstrip("\n")


def line_after(before: str, after: str, line: int) -> int | None:
    """Where line number `line` of `before` is in `after`, or None if it is blank or has been changed."""
    old = before.split("\n")
    for start, new_start, length in SequenceMatcher(None, old, after.split("\n")).get_matching_blocks():
        if start <= line < start + length and old[line].strip():
            return new_start + line - start
    return None
