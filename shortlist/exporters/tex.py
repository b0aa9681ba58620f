"""Readable text as LaTeX that BibTeX can sort and recase, and that needs no package."""

import re
from collections.abc import Sequence

from shortlist.exporters.tex_characters import in_maths, in_text
from shortlist.text.display import one_line, printable
from shortlist.text.markup.spans import Span, literal_spans, spans
from shortlist.text.metadata.rich_titles import Run, with_names_protected

_SPECIALS = {
    **{char: f"\\{char}" for char in "&%$#_"},
    # BibTeX counts a brace even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_SPECIAL = re.compile(f"[{re.escape(''.join(_SPECIALS))}]")
_LOST_BRACE = re.compile(r"\\(sqrt|mathcal|mathbb|(?:wide)?tilde)(?=[A-Za-z])")
_BRACE = re.compile(r"\\.|[{}]")


def _specials(text: str) -> str:
    return _SPECIAL.sub(lambda found: _SPECIALS[found[0]], text)


def _is_balanced(text: str, *, escapes: bool) -> bool:
    depth = 0
    for found in _BRACE.findall(text if escapes else text.replace("\\", " ")):
        if (depth := depth + (found == "{") - (found == "}")) < 0:
            return False
    return depth == 0


def _maths(maths: str) -> str:
    if not _is_balanced(maths, escapes=True):
        return _specials(maths)
    if not _is_balanced(maths, escapes=False):
        maths = maths.replace(r"\{", r"\lbrace ").replace(r"\}", r"\rbrace{}")
    return re.sub(r"(?<!\\)[%#]", r"\\\g<0>", maths)


def _printed_maths(maths: str) -> str:
    inline = maths[1:-1] if maths.startswith("$$") else maths
    return in_maths(re.sub(r"(?<!\\)&", r"\\&", _maths(_LOST_BRACE.sub(r"\\\1 ", inline))))


def text(value: str) -> str:
    """A name, venue or other short field."""
    parts = literal_spans(one_line(value))
    return in_text(
        "".join(_printed_maths(part.text) if part.kind == "maths" else _specials(part.text) for part in parts)
    )


def title(runs: Sequence[Run]) -> str:
    """A title whose names, maths and italics survive a style that lowers the case."""
    pieces = []
    for run in with_names_protected(runs):
        parts = literal_spans(re.sub(r"\s+", " ", printable(run.text)))
        written = "".join(_printed_maths(part.text) if part.kind == "maths" else _specials(part.text) for part in parts)
        pieces.append(f"\\emph{{{written}}}" if run.is_italic else f"{{{written}}}" if run.is_protected else written)
    return in_text("".join(pieces))


def _styled(span: Span) -> str:
    if span.kind == "url":
        written = "\\url{" + re.sub("[%#]", r"\\\g<0>", span.text) + "}"
    else:
        written = _maths(span.text) if span.kind == "maths" else _specials(span.text)
    written = f"\\emph{{{written}}}" if span.italic else written
    return f"\\textbf{{{written}}}" if span.bold else written


def prose(abstract: str) -> str:
    """An abstract. Styles do not print it, so its letters stay readable."""
    return "".join(map(_styled, spans(abstract)))


def verbatim(value: str) -> str:
    """A field that LaTeX never reads, such as a note: only braces without a partner need care."""
    if _is_balanced(value, escapes=False) and not re.search(r"\\(?:[{}]|$)", value):
        return value
    return re.sub(r"[{}]|\\(?=[{}]|$)", lambda found: _SPECIALS[found[0]], value)
