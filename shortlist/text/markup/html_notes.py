"""Notes that other tools keep as HTML, as Markdown."""

import re

from shortlist import limits

_BLOCK_FIRST = re.compile(r"\s*<(?:p|div|h[1-6]|ul|ol|blockquote|table|pre|html|body)(?:\s[^<>]*)?>", re.IGNORECASE)
_ELEMENT = re.compile(r"<(p|div|b|i|em|strong|span|a|li|h[1-6])(?:\s[^<>]*)?>[^<]*</\1>|<br ?/?>", re.IGNORECASE)
_IMAGE = re.compile(r"<img\b[^<>]*>", re.IGNORECASE)
_STRUCK = re.compile(r"<span[^<>]*line-through[^<>]*>((?:[^<]|<(?!/?span)|<span[^<>]*>[^<]*</span>)*+)</span>")
_MATHS = re.compile(r'<pre class="math">([^<]*)</pre>')
_STYLED = re.compile(r"<([ib])>(\s*+)((?:(?!</?\1>).)*+)</\1>", re.IGNORECASE | re.DOTALL)


def is_html(text: str) -> bool:
    return bool(_BLOCK_FIRST.match(text) or ("`" not in text and _ELEMENT.search(text)))


def has_images(html: str) -> bool:
    return bool(_IMAGE.search(html))


def as_markdown(note: str) -> str:
    """`note` as Markdown if it is HTML, else as it is. An image leaves the word "[image]"."""
    if not is_html(note) or len(note) > 4 * limits.NOTE_CHARS:
        return note
    from markdownify import markdownify  # slow to import, and few notes are HTML

    try:
        text = markdownify(
            _MATHS.sub(r"<p>\1</p>", _STRUCK.sub(r"<s>\1</s>", _IMAGE.sub("[image]", note))),
            heading_style="atx",
            bullets="-",
            escape_asterisks=False,
            escape_underscores=False,
            sub_symbol="<sub>",
            sup_symbol="<sup>",
        )
    except RecursionError:  # nested too deep to convert: its words are kept
        text = re.sub(r"<[^<>]*>", " ", note)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"[ \xa0]+\n", "\n", text)).strip()


def annotation_as_markdown(text: str) -> str:
    """Zotero's plain text with pairs of <i> and <b> as emphasis. All else stays, <sub>, <sup> and "n<k" too."""

    def emphasised(found: re.Match[str]) -> str:
        mark, words = "*" if found[1] in "iI" else "**", found[3].rstrip()
        return found[2] + (words and f"{mark}{words}{mark}") + found[3][len(words) :]

    return _STYLED.sub(emphasised, _STYLED.sub(emphasised, text))  # one may stand inside the other
