"""Two edits of one text as one text, merged by line so that no sentence is ever cut."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from os.path import commonprefix

DIVIDER = "\n\n---\n\n"  # stands between two texts that collided
_LOOSE_DIVIDER = re.compile(r"\A\n*---\n\n|\n\n---(?=\n*\Z|\n\n+---\n)")


def shared_ends(first: str, second: str) -> tuple[int, int]:
    """How many characters two texts share at their start, and how many more at their end."""
    head = len(commonprefix([first, second]))
    return head, len(commonprefix([first[head:][::-1], second[head:][::-1]]))


def _has_in_order(lines: list[str], part: list[str]) -> bool:
    rest = (line.rstrip() for line in lines)
    return all(line.rstrip() in rest for line in part if line.strip())


def holds(text: str, part: str) -> bool:
    """Whether `text` has each line of `part`, whole and in order: "not reproducible" does not hold "reproducible"."""
    return _has_in_order(text.split("\n"), part.split("\n"))


def _shared_start(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def both(first: str, second: str) -> str:
    """One text in which each of two can be read whole. The paragraphs that both begin with are there once."""
    if holds(first, second):
        return first
    if holds(second, first):
        return second
    paragraphs = second.split("\n\n")
    rest = "\n\n".join(paragraphs[_shared_start(first.split("\n\n"), paragraphs) :]).removeprefix(DIVIDER.lstrip())
    sections = first.split(DIVIDER)
    return DIVIDER.join([first.rstrip(), *(each for each in rest.split(DIVIDER) if each not in sections)])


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
    """Two versions of the lines `base`. Each keeps every line that it wrote, and a line that either deleted goes."""
    if not base and mine[:1] == theirs[:1] == [""] and not (_has_in_order(mine, theirs) or _has_in_order(theirs, mine)):
        paragraphs = ["\n".join(side[1:]).split("\n\n") for side in (mine, theirs)]  # each added some of its own
        return [*mine, "", *_lines("\n\n".join(paragraphs[1][_shared_start(*paragraphs) :]))]
    old = set(base) - {""}
    kept = "\n".join(line for line in mine if line not in old or line in theirs)
    added = "\n".join(line for line in theirs if line not in old)
    return _lines(both(kept, added.strip("\n")) if kept.strip() else added)


def _without_echoes(text: str, base: str, mine: str, theirs: str, copied: Iterable[str]) -> str:
    """`text` with no line more often than the two sides wrote it. Both may have moved or copied one line."""
    before, ours, others = (Counter(_lines(each)) for each in (base, mine, theirs))
    allowed, kept = ours | others | (ours + others - before - Counter(set(copied))), list[str]()
    for line in _lines(text):
        if allowed[line] > 0 or line.strip() in ("", DIVIDER.strip()) or not (ours[line] or others[line]):
            kept.append(line)
            allowed[line] -= 1
        elif kept and not kept[-1]:
            kept.pop()
    return _without_loose_dividers("\n".join(kept), mine, theirs)


def _without_loose_dividers(text: str, *sides: str) -> str:
    """`text` with no divider whose other side has gone, unless the user wrote it so."""
    if any(_LOOSE_DIVIDER.search(side) for side in sides):
        return text
    return _LOOSE_DIVIDER.sub("", text)


def merged(base: str, mine: str, theirs: str, copied: Iterable[str] = ()) -> str:
    """`base` with the changes of both `mine` and `theirs`. Where they changed the same lines, both are kept.

    A line that both added stays twice, unless it is among those which both may have `copied` from a third text.
    """
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    if not base:
        return _without_echoes(both(mine, theirs), base, mine, theirs, copied)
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
    text = _without_echoes("\n".join(_applied(old, 0, len(old), settled)), base, mine, theirs, copied)
    return text if mine.startswith("\n") else text.lstrip("\n")


def line_after(before: str, after: str, line: int) -> int | None:
    """Where line number `line` of `before` is in `after`, or None if it is blank or has been changed."""
    old = before.split("\n")
    for start, new_start, length in SequenceMatcher(None, old, after.split("\n")).get_matching_blocks():
        if start <= line < start + length and old[line].strip():
            return new_start + line - start
    return None
