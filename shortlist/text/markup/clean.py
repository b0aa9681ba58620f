"""Titles and abstracts as sources give them, with their HTML and JATS, made fit to read and to search."""

import html
import re
import unicodedata
from functools import cache

from shortlist.text.display import printable
from shortlist.text.markup.latex import BOLD, END, ITALIC, from_latex
from shortlist.text.markup.maths import script
from shortlist.text.markup.spans import literal_spans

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


_NEEDS_CARE = re.compile(r"[^ !-#%'-;=-\[\]-_a-z]|--")  # all but plain ASCII with no sign of markup
_MISDECODED = re.compile(r"[ÂÃÄÅ][\x80-\xbf]|â[\x80€]")
_UNFOLDED = re.compile(r"[\ufb00-\ufb06\u00ad\u200b]")
_STYLED = re.compile(rf"([{ITALIC}{BOLD}])( ?)([^{ITALIC}{BOLD}{END}]*?)( ?){END}")
_MARKERS = re.compile(f"[{ITALIC}{BOLD}{END}]")
_SAME_LINK = re.compile(r"(https?://[^\s()]{1,500}) \(\1\)")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\((https?://[^\s()]{1,500})\)")
_GLYPH_NUMBER = re.compile(r"\(cid:\d+\)")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_TEX_QUOTES = re.compile(r"``([^`]{1,300}?)(?:''|\"|”)")
_TEX_DASH = re.compile(r"(?<!-)---(?!-)|(?<=\w)--(?=\w)|(?<= )--(?= )")
_BROKEN_WORD = re.compile(r"(?<![A-Za-z])([A-Za-z]{2,30})- ([a-z]{2,30})\b")
_ABSTRACT_LABEL = re.compile(r"abstract\s*[:.—–]\s*", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(?i)\W*(?:no abstract(?: is)?(?: available| provided)?|abstract (?:is )?(?:not |un)available"
    r"|n/?a|none|null|tb[ad])?\W*"
)
_AFTER_HANGING_HYPHEN = frozenset({"and", "or", "to", "vs", "versus", "as", "nor", "but"})
_COMPOUND_STARTS = frozenset(
    """self multi non high low real large small long short well cross semi fine two three first second end data
    model state task time few zero open closed higher lower sample human""".split()
)


def _dash(hyphens: re.Match[str]) -> str:
    return "—" if len(hyphens[0]) == 3 else "–"


def with_marks(text: str, latex: bool) -> str:
    """`text` after the steps that titles and abstracts share. Emphasis is left marked."""
    if not text.isascii():
        if _MISDECODED.search(text):
            from ftfy import fix_encoding  # slow to import, and seldom needed

            text = fix_encoding(text)
        text = _UNFOLDED.sub(lambda c: unicodedata.normalize("NFKC", c[0]).strip("\u00ad\u200b"), text)
        text = unicodedata.normalize("NFC", text)
    text = printable(text)
    if "<" in text or "&" in text:
        text = from_html(text)
    if "\\" in text or "$" in text or "{" in text or (latex and "~" in text):
        hides_tags = "textless" in text
        text = from_latex(text, strict=latex)
        text = from_html(text) if hides_tags else text
    if "--" in text or "`" in text:
        text = "".join(
            _TEX_DASH.sub(_dash, span.text) if span.kind == "text" else span.text
            for span in literal_spans(_TEX_QUOTES.sub(r"“\1”", text))
        )
    return text


def clean_line(text: str, *, latex: bool = False) -> str:
    """A title, name or venue as one plain line. `latex` says that braces only group."""
    if not _NEEDS_CARE.search(text):
        return " ".join(text.split())
    return " ".join(printable(with_marks(text, latex)).split())


def _asterisks(found: re.Match[str]) -> str:
    """A marked span with Markdown's asterisks, or with none if it is only part of a word."""
    style, lead, inner, trail = found.groups()
    before, after = (found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 1])
    in_word = (before.isalnum() and not lead) or (after.isalnum() and not trail)
    if in_word or "*" in inner or "\n" in inner or not inner[:1].isalnum():
        return lead + inner + trail
    stars = "**" if style == BOLD else "*"
    return f"{lead}{stars}{inner.strip()}{stars}{trail}"


def _mend_broken_words(text: str) -> str:
    """Joins "in- clude", left by a line end in a PDF, but not "short- and long-term"."""
    lowered = text.lower()
    present = cache(lambda: set(re.findall(r"[a-z]+(?:-[a-z]+)?", lowered)))

    def is_used(word: str) -> bool:
        return word in lowered and word in present()

    def mend(found: re.Match[str]) -> str:
        left, right = found.groups()
        if right in _AFTER_HANGING_HYPHEN:
            return found[0]
        if is_used((left + right).lower()):
            return left + right
        in_compound = "-" in (text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1])
        hyphenated = is_used(f"{left}-{right}".lower()) or left.lower() in _COMPOUND_STARTS
        keeps_hyphen = hyphenated or left.isupper() or right == "based" or (in_compound and left in ("of", "the"))
        return f"{left}-{right}" if keeps_hyphen else left + right

    return _BROKEN_WORD.sub(mend, text)


def _once(text: str) -> str:
    """An abstract that was pasted twice, once."""
    half = len(text) // 2
    if half >= 80 and text[:half].strip() == (second := text[half:].strip()):
        return second
    return text


def clean_abstract(text: str, *, latex: bool = False) -> str:
    """Paragraphs of readable text, with `*emphasis*`, `**bold**` and `$maths$`. A placeholder gives ""."""
    text = with_marks(text, latex)
    if not text.isprintable():
        text = printable(_MARKERS.sub("", _STYLED.sub(_asterisks, text)))
    if ":" in text and "(cid:" in text:
        text = _GLYPH_NUMBER.sub("", text)
    if ":" in text and "(http" in text:
        text = _SAME_LINK.sub(r"\1", _MARKDOWN_LINK.sub(r"\1 (\2)", text))
    if "  " in text or not text.isprintable():
        text = "\n\n".join(filter(None, (" ".join(part.split()) for part in _PARAGRAPH_BREAK.split(text))))
    text = text.strip()
    if "- " in text:
        text = _mend_broken_words(text)
    if text[:1] == text[-1:] == '"' and (text.count('"') == 2 or '""' in text[1:-1]):  # a CSV cell, never unquoted
        text = text[1:-1].replace('""', '"').strip()
    if label := _ABSTRACT_LABEL.match(text):
        text = text[label.end() :]
    return "" if len(text) < 40 and _PLACEHOLDER.fullmatch(text) else _once(text)
