"""The parts of stored text that are not plain: maths, links and the authors' emphasis."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# A price has no closing dollar, or has a space before it or a digit after it. LaTeX inside overrules that.
MATHS = r"""(?x:\$\$[^$]{1,2000}\$\$
      | \$(?=[^$\\^_]{0,600}[\\^_])(?!\d[\d,.]*[kKMB]?\ [a-z]{2,}\b)(?![^$]{0,600}://)(?:[^$\\]|\\.){1,600}\$
      | \$(?!\s)[^$\n]{1,200}(?<![\s(\\])\$(?!\d))"""
URL = r"https?://[^\s<>\"{}\\|^`*$]{0,2000}[^\s<>\"{}\\|^`*$.,;:!?')\]”’]"
_EMPHASIS = r"""(?x)(?<![\w*])\*\*\*(?P<both>[^\s*](?:[^*\n]{0,600}[^\s*])?)\*\*\*(?!\*)
      | (?<!\*)\*\*(?P<bold>[^\s*](?:(?:[^*\n]|\*(?!\*)){0,600}[^\s*])?)\*\*(?!\*)
      | (?<![\w*)])\*(?P<italic>[^\s*,.;)\-](?:[^*\n]{0,600}[^\s*(])?)\*(?![\w*])"""
_PROTECTED = rf"(?P<url>{URL})|(?<!\\)(?P<maths>{MATHS})"


@dataclass(frozen=True, slots=True)
class Span:
    text: str  # maths keeps its dollars
    kind: str = "text"  # or "maths" or "url"
    bold: bool = False
    italic: bool = False


def literal_spans(text: str, bold: bool = False, italic: bool = False) -> Iterator[Span]:
    """`text` cut at its maths and links. An asterisk is a character, as it is in a title."""
    at = 0
    if "$" in text or "://" in text:
        for found in re.finditer(_PROTECTED, text):
            if found.start() > at:
                yield Span(text[at : found.start()], "text", bold, italic)
            yield Span(found[0], "url" if found["url"] else "maths", bold, italic)
            at = found.end()
    if at < len(text):
        yield Span(text[at:], "text", bold, italic)


def spans(text: str, bold: bool = False, italic: bool = False) -> Iterator[Span]:
    """An abstract cut at its maths, links and emphasis, without the asterisks that mark the emphasis."""
    at = 0
    if "*" in text:
        masked = re.sub(MATHS, lambda maths: "x" * len(maths[0]), text)  # a star in maths is not emphasis
        for found in re.finditer(_EMPHASIS, masked):
            style = found.lastgroup or ""
            yield from literal_spans(text[at : found.start()], bold, italic)
            inner = text[found.start(style) : found.end(style)]
            yield from spans(inner, bold or style != "italic", italic or style != "bold")
            at = found.end()
    yield from literal_spans(text[at:], bold, italic)
