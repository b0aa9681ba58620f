"""A note's own Markdown, made safe to embed: nothing in it can affect the document around it."""

import re

from markdown_it import MarkdownIt

from shortlist.text.display import printable
from shortlist.text.markup.spans import MATHS

_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
_KEPT_OR_TAG = re.compile(
    rf"""(?P<kept>\\. | (?<!`)(?P<ticks>`{{1,9}})(?!`).{{1,2000}}?(?<!`)(?P=ticks)(?!`)
           | <https?://[^\s<>]*> | <br\ ?/?> | <(?P<tag>su[bp]|kbd|mark|[biu])>[^<>]*</(?P=tag)>)
      | (?P<maths>{MATHS})
      | <(?=[A-Za-z/!?])""",
    re.VERBOSE,
)
_DOCUMENT_LEVELS = 3  # of headings; a note's come below them


def _without_html(line: str) -> str:
    """`line` with all but a few harmless HTML tags shown as text. An open tag would run on to the end of the page."""

    def mend(found: re.Match[str]) -> str:
        if found["maths"]:
            return re.sub(r"<(?=[A-Za-z/!?])", "< ", found[0])
        return found["kept"] or r"\<"

    return _KEPT_OR_TAG.sub(mend, line) if "<" in line else line


def _escape_unpaired(lines: list[str], prose: list[int], mark: str) -> None:
    """Escape the last `mark` on the `prose` lines if nothing closes it."""
    holding = [at for at in prose if mark in lines[at]]
    if sum(lines[at].count(mark) for at in holding) % 2:
        before, _, after = lines[holding[-1]].rpartition(mark)
        lines[holding[-1]] = f"{before}\\{mark[0]}\\{mark[1]}{after}"


def contained(note: str) -> str:
    """`note` with its code blocks closed, its HTML shown as text and its headings below the document's."""
    lines = printable(note).expandtabs(4).strip("\n").rstrip().split("\n")
    code: set[int] = set()
    closing_fence = []
    for token in _BLOCKS.parse("\n".join(lines) + "\n"):
        start, end = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            code.update(range(start, end))
        if token.type == "fence" and end == len(lines) and token.content.count("\n") == end - start - 1:
            closing_fence = [re.sub(r"[^>]", " ", lines[start].partition(token.markup)[0]) + token.markup]
        if token.type == "heading_open" and token.markup.startswith("#"):
            lines[start] = lines[start].replace(token.markup, "#" * min(6, len(token.markup) + _DOCUMENT_LEVELS), 1)
    prose = [at for at in range(len(lines)) if at not in code]
    for at in prose:
        lines[at] = _without_html(lines[at])
    for mark in ("$$", "%%"):  # display maths, and Obsidian's comments
        _escape_unpaired(lines, prose, mark)
    return "\n".join([*lines, *closing_fence])


def quoted(note: str) -> str:
    """`note` as a block quotation."""
    return "\n".join(f"> {line}" if line else ">" for line in contained(note).split("\n"))
