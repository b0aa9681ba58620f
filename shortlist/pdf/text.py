"""A page's text as pdfium gives it, made fit to read and to search."""

import re
import unicodedata

from shortlist.text.display import printable

_LIGATURES = re.compile("[\ufb00-\ufb06]")
_SPLIT_WORD = re.compile(r"[\ufffe\x02\xad](?:\r\n)?")
# Older TeX files draw an accent apart from its letter.
_ACCENTS = dict(zip("´¨ˆ˜ˇ˘˚˙˝`", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u0307\u030b\u0300", strict=True))
_DETACHED = re.compile(r"([´¨ˆ˜ˇ˘˚˙˝]|`(?<=[a-z]`)) ?([A-Za-zı])")
_TRAILING = re.compile(r"([aeiouy]) ?([´¨ˆ˜])(?= ?(?:[\d,.;\ue000-\uf8ff]|$))", re.MULTILINE)


def repaired(raw: str, whole: str = "") -> str:
    """`raw` with its words whole. A hyphen at a line's end stays if the `whole` document has it in mid-line too."""

    def joint(found: re.Match[str]) -> str:
        around = f"{raw[max(0, found.start() - 4) : found.start()]}-{raw[found.end() : found.end() + 4]}"
        before, after = raw[max(0, found.start() - 12) : found.start()], raw[found.end() : found.end() + 12]
        is_compound = re.match(r"(?:of|to|and|the|by|in)-", after) or re.search(r"-(?:of|to|and|the|by|in)$", before)
        is_name = after[:1].isupper() and not (before[-1:] + after[:2]).isupper()
        return "-" if around in whole or is_compound or is_name else ""

    text = _SPLIT_WORD.sub(joint, raw).replace("\r\n", "\n")
    if not text.isascii():
        text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = _TRAILING.sub(lambda found: found[1] + _ACCENTS[found[2]], text)
        text = _DETACHED.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
        text = unicodedata.normalize("NFC", text)
    return printable(text)
