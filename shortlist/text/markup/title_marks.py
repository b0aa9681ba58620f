"""Reading a title's italics and protected capitals from LaTeX or HTML."""

import re

from shortlist.text.display import printable
from shortlist.text.markup.clean import with_marks
from shortlist.text.markup.latex import BOLD, END, ITALIC
from shortlist.text.markup.spans import MATHS
from shortlist.text.metadata.rich_titles import Run

_KEEP, _KEPT = "\ue000", "\ue001"  # round protected text while it is being cleaned
_NO_CASE = re.compile(r"""<span class=["']nocase["']>((?:(?!</span>).){0,2000})</span>""")
_BRACES = re.compile(rf"{MATHS}|(?P<argument>\\(?:[A-Za-z]+ ?|.)\{{|[_^]\{{|\{{(?=[\\$]))|\\.|(?P<brace>[{{}}])")


def _groups_marked(latex: str) -> str:
    """Braces protect what they hold, unless they belong to a command or hold the whole title."""
    groups, opened = [], list[int | None]()
    for found in _BRACES.finditer(latex):
        if found["argument"] or found["brace"] == "{":
            opened.append(found.start() if found["brace"] else None)
        elif found["brace"] and opened and (start := opened.pop()) is not None:
            groups.append((start, found.end()))
    for at, mark in sorted(
        (each for start, end in groups if end - start < len(latex.strip()) for each in ((start, _KEEP), (end, _KEPT))),
        key=lambda each: (-each[0], each[1]),
    ):
        latex = latex[:at] + mark + latex[at:]
    return latex


def marked_runs(title: str, *, latex: bool) -> list[Run]:
    """A source's title, cleaned and cut where its marks change. In LaTeX, italics protect capitals too."""
    marked = _NO_CASE.sub(rf"{_KEEP}\1{_KEPT}", _groups_marked(title) if latex else title)
    runs, styles, depth = list[Run](), list[str](), 0
    for part in re.split(f"([{ITALIC}{BOLD}{END}{_KEEP}{_KEPT}])", with_marks(marked, latex).strip()):
        if part in (ITALIC, BOLD):
            styles.append(part)
        elif part == END:
            del styles[-1:]
        elif part in (_KEEP, _KEPT):
            depth += 1 if part == _KEEP else -1
        elif part:
            is_italic = ITALIC in styles
            runs.append(Run(re.sub(r"\s+", " ", printable(part)), is_italic, depth > 0 or (is_italic and latex)))
    return runs
