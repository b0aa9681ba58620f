"""Titles and abstracts as Markdown that means the same to GitHub, Obsidian and pandoc.

A character gets a backslash only where one of them could read it as markup.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from urllib.parse import quote

from shortlist.text.display import one_line, printable
from shortlist.text.markup.spans import Span, literal_spans, spans

_MARKUP = re.compile(
    r"""[\\`\[\]$]
      | \*(?:(?<!\ \*)|(?!\ ))
      | _(?:(?<![^\W_]_)|(?![^\W_]))
      | <(?!\ |=?[\d.]+[\ %,)])
      | &(?=\#?\w+;)
      | [\#@](?<![^\W_].)          # a tag in Obsidian, a citation in pandoc
      | =(?==) | %(?=%)            # Obsidian's highlights and comments
      | \{(?=[\#.=}-]|\w+=)        # pandoc's attributes
    """,
    re.VERBOSE,
)
_PAIRED = "~^"  # struck out or raised, given a partner
_BLOCK_START = re.compile(
    r"""(?=[>|:~=%] | [-+](?:[\ -]|$))
      | (?:\d{1,9}|[a-z]|[ivx]+|[IVX]{2,})(?=[.)](?:\ |$)) | [A-Z](?=\)\ )
      | (?=\((?:\d+|[A-Za-z]|[ivxIVX]+)\)(?:\ |$))""",
    re.VERBOSE,
)
_TAG_IN_MATHS = re.compile(r"(<(?=[A-Za-z/!?])|\](?=[(\[])|\[(?=\[))")
_OPENING_SUBSCRIPT = re.compile(r"(?<![^\W_])(?<!\\)_(?=\S)")
_CLOSING_SUBSCRIPT = re.compile(r"(?<![\s\\])_(?![^\W_])")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def _characters(text: str, line: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", text)
    for mark in _PAIRED:
        if mark in text and line.count(mark) > 1:
            text = text.replace(mark, f"\\{mark}")
    return text


def _maths(maths: str, line: str) -> str:
    """The same formula to TeX, with nothing that a renderer which reads Markdown first would take for its own."""
    maths = _TAG_IN_MATHS.sub(r"\1 ", maths).replace("`", "‘")
    if "*" in maths and line.count("*") > 1:
        maths = maths.replace("*", r"{\ast}")
    if "_" in maths and (opening := _OPENING_SUBSCRIPT.search(line)) and _CLOSING_SUBSCRIPT.search(line, opening.end()):
        maths = _CLOSING_SUBSCRIPT.sub(" _", maths)
    return maths


def _span(span: Span, line: str, links: bool) -> str:
    if span.kind == "maths":
        return _maths(span.text, line)
    return f"<{span.text}>" if span.kind == "url" and links else _characters(span.text, line)


def _unblocked(line: str) -> str:
    """`line`, unable to begin a list, quotation or rule."""
    found = _BLOCK_START.match(line)
    return f"{line[: found.end()]}\\{line[found.end() :]}" if found else line


def inline(text: object) -> str:
    """A title, name or remark as one line. An asterisk is a character."""
    line = one_line("" if text is None else str(text))
    return _unblocked("".join(_span(span, line, links=False) for span in literal_spans(line)))


def _emphasised(runs: Iterable[tuple[bool, str]], stars: str) -> str:
    """The runs joined, with `stars` round the marked ones, except where Markdown would show them as stars."""
    listed = [(False, " "), *runs, (False, " ")]
    pieces = []
    for (_, before), (marked, text), (_, after) in zip(listed, listed[1:], listed[2:], strict=False):
        stuck = (before[-1].isalnum() and not text[0].isalnum()) or (after[0].isalnum() and not text[-1].isalnum())
        pieces.append(f"{stars}{text}{stars}" if marked and not stuck else text)
    return "".join(pieces)


def _paragraph(line: str) -> str:
    def italics(run: Iterable[Span]) -> str:
        parts = groupby(run, lambda span: span.italic)
        return _emphasised(((on, "".join(_span(s, line, links=True) for s in part)) for on, part in parts), "*")

    runs = groupby(spans(line), lambda span: span.bold)
    return _unblocked(_emphasised(((bold, italics(run)) for bold, run in runs), "**"))


def prose(abstract: str) -> str:
    """An abstract's paragraphs, with its own emphasis, maths and links."""
    lines = (" ".join(part.split()) for part in _PARAGRAPH_BREAK.split(printable(abstract)))
    return "\n\n".join(_paragraph(line) for line in lines if line)


def lines(comment: str) -> str:
    """A comment with its emphasis, and with each of its lines kept."""
    paragraphs = _PARAGRAPH_BREAK.split(printable(comment))
    return "\n\n".join("  \n".join(filter(None, map(prose, each.split("\n")))) for each in paragraphs)


def cell(markdown: str) -> str:
    """A line of Markdown, fit for a table."""

    def mend(found: re.Match[str]) -> str:
        if found["maths"]:  # there, `\|` would be another symbol
            return found[0].replace("\\|", r"\Vert{}").replace("|", r"\vert{}")
        return r"\|" if found[0] == "|" else found[0]

    if "|" not in markdown:
        return markdown
    return re.sub(r"\\.|\||(?P<maths>\$\$?(?:[^$\\]|\\.)+\$\$?)", mend, markdown)


def link(text: object, url: str | None) -> str:
    """`text` as a link to `url`, or by itself if there is none."""
    if not url:
        return inline(text)
    shown = inline(text)
    if "$" in shown:  # half-open intervals would end the link's text
        shown = re.sub(r"(?<!\\)[\[\]]", lambda b: r"\lbrack{}" if b[0] == "[" else r"\rbrack{}", shown)
    address = re.sub(r"&(?=#?\w+;)", "&amp;", quote(url, safe="%/:?#@!&+,;=~"))
    return f"[{shown}]({address})"
