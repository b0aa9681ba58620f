"""A note's own Markdown, kept from reaching past its end."""

from __future__ import annotations

import re

from shortlist.text.controls import printable
from shortlist.text.spans import MATHS

_FENCE = re.compile(r"(?P<lead>[ >]*(?:(?:[-+*]|\d{1,9}[.)]) +)?)(?P<fence>`{3,}(?=[^`]*$)|~{3,})")
_ITEM = re.compile(r" *(?:[-+*]|\d{1,9}[.)]) ")
_HEADING = re.compile(r" {0,3}(#{1,6})(?= |$)")
_KEPT_OR_TAG = re.compile(
    rf"""(?P<kept>\\. | (?<!`)(?P<ticks>`{{1,9}})(?!`).{{1,2000}}?(?<!`)(?P=ticks)(?!`)
           | <https?://[^\s<>]*> | <br\ ?/?> | <(?P<tag>su[bp]|kbd|mark|[biu])>[^<>]*</(?P=tag)>)
      | (?P<maths>{MATHS.pattern})
      | <(?=[A-Za-z/!?])""",
    re.VERBOSE,
)
_NOTE_HEADING_LEVEL = 4  # below the document's own


def _without_html(line: str) -> str:
    """A browser lets an open tag or comment run on to the end of the page, whatever block it began in."""

    def mend(found: re.Match[str]) -> str:
        if found["maths"]:
            return re.sub(r"<(?=[A-Za-z/!?])", "< ", found[0])
        return found["kept"] or r"\<"

    return _KEPT_OR_TAG.sub(mend, line) if "<" in line else line


def _paired(lines: list[str], prose: list[int], mark: str) -> None:
    """Disarm the last `mark` if nothing closes it."""
    holding = [at for at in prose if mark in lines[at]]
    if sum(lines[at].count(mark) for at in holding) % 2:
        before, _, after = lines[holding[-1]].rpartition(mark)
        lines[holding[-1]] = f"{before}\\{mark[0]}\\{mark[1]}{after}"


def contained(note: str) -> str:
    """`note` with its code blocks closed, its HTML shown as text and its headings below the document's."""
    lines = printable(note).expandtabs(4).strip("\n").rstrip().split("\n")
    prose: list[int] = []
    fence = lead = ""
    in_list, may_be_code = False, True
    for at, line in enumerate(lines):
        if fence and (in_list or ">" in lead) and line.strip() and not line.startswith(lead):
            fence = ""  # it ended with the item or quotation that held it
        if fence:
            if re.fullmatch(rf"(?:{lead})? {{0,3}}{fence}{fence[0]}* *", line):
                fence = ""
        elif not line.strip():
            may_be_code = True
        elif not (may_be_code and not in_list and line.startswith("    ")):
            in_list = bool(_ITEM.match(line)) or (in_list and (line.startswith(" ") or not may_be_code))
            may_be_code = False
            if (opened := _FENCE.match(line)) and (in_list or not line.startswith("    ")):
                fence, lead = opened["fence"], re.sub(r"[^>]", " ", opened["lead"])
                continue
            if heading := _HEADING.match(line):
                line = "#" * min(6, len(heading[1]) + _NOTE_HEADING_LEVEL - 1) + line[heading.end() :]
            lines[at] = _without_html(line)
            prose.append(at)
    for mark in ("$$", "%%"):  # display maths, and Obsidian's comments
        _paired(lines, prose, mark)
    return "\n".join([*lines, lead + fence] if fence else lines)


def quoted(note: str) -> str:
    """`note` as a block quotation."""
    return "\n".join(f"> {line}" if line else ">" for line in contained(note).split("\n"))
