"""The HTML and JATS that publishers leave in titles and abstracts."""

import html
import re

from shortlist.text.latex import BOLD, END, ITALIC
from shortlist.text.maths import script

_TAG = re.compile(r"<(/?)((?:jats:|mml:)?([A-Za-z][\w-]{0,20}))(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'))*\s*/?>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9A-Fa-f]{1,6}|[A-Za-z]{2,10}\d{0,2});")
_ESCAPED_TWICE = re.compile(r"&amp;(?=#\d{1,7};|amp;|quot;|apos;)")
_SCRIPT = re.compile(r"<((?:jats:)?(sub|sup|inf))>([^<>]{1,80})</\1>", re.IGNORECASE)
_HEADING = re.compile(r"<(jats:title|h[1-6])>\s*([^<>]{0,100}?)[:.\s]*</\1>\s*(?:<(?:jats:)?p>)?")
_STYLES = {"i": ITALIC, "em": ITALIC, "italic": ITALIC, "b": BOLD, "strong": BOLD, "bold": BOLD}
_BLOCKS = frozenset({"p", "div", "sec", "li", "ul", "ol"})
_INLINE = frozenset({"u", "span", "scp", "sc", "tt", "sub", "sup", "inline-formula", "tex-math", "tex"})


def _script(found: re.Match[str]) -> str:
    return script("^" if found[2].lower() == "sup" else "_", html.unescape(found[3]))


def from_html(text: str) -> str:
    """`text` without formatting tags and entities. `a<b` and `<think>` are not tags, and stay."""
    if "<" in text:
        text = _SCRIPT.sub(_script, text)
        text = _HEADING.sub(lambda h: "" if h[2].lower() in ("", "abstract") else f"\n\n{h[2]}: ", text)
        closed = {found[2].lower() for found in _TAG.finditer(text) if found[1]}

        def replace(tag: re.Match[str]) -> str:
            name = tag[3].lower()
            if name == "br":
                return " "
            if tag[2].lower() not in closed and ":" not in tag[2]:
                return tag[0]
            if name in _STYLES:
                return END if tag[1] else _STYLES[name]
            if name in _BLOCKS:
                return "\n\n"
            return "" if name in _INLINE or ":" in tag[2] else tag[0]

        text = _TAG.sub(replace, text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPED_TWICE.sub("&", text))
