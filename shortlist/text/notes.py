"""What a note's Markdown may hold: [[key]] or [[key|words]] links, quotations, and `name:: value` lines."""

import re
from collections.abc import Mapping

from shortlist.model import Highlight
from shortlist.text.display import one_line

LINK = re.compile(r"\[\[@?(?P<key>[^\s\[\]|#]{1,200})(?P<heading>#[^\[\]|\n]*)?(?:\|(?P<shown>[^\[\]\n]*))?\]\]")
_QUOTATION = re.compile(r"^> (.+) \(p\. ([^()\n]{1,40})\)$", re.MULTILINE)
_FIELD = re.compile(r"^[ \t]*(?:[-*+] +)?([*_]{0,2}\w[^:`>\[\n]{0,59})::(?:[ \t]+|$)(.*)", re.MULTILINE)
_FENCED = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.MULTILINE | re.DOTALL)
_OPEN = re.compile(r"\[\[([^\[\]|\n]{0,80})$")


def linked_keys(note: str) -> list[str]:
    return list(dict.fromkeys(found["key"] for found in LINK.finditer(note)))


def with_keys_changed(text: str, new_keys: Mapping[str, str]) -> str:
    """`text` with its links under their new keys. `new_keys` goes by the old ones in lower case."""
    return LINK.sub(lambda link: link[0].replace(link["key"], new_keys.get(link["key"].lower(), link["key"]), 1), text)


def unfinished_link(line: str) -> str | None:
    """What has been typed of a link that is open at the end of `line`."""
    return found[1] if (found := _OPEN.search(line)) else None


def quotation(highlight: Highlight) -> str:
    """The marked words as a block quotation with their page, and then the user's comment."""
    text = re.sub(r"[\\*_`\[\]<$]|^[#>+-]", r"\\\g<0>", one_line(highlight.text))
    text = text.replace("\\*", "*") if highlight.origin == "zotero" else text
    text = f"~~{text}~~" if text and highlight.kind == "strikeout" else text
    comment = " ".join(filter(None, [highlight.comment, *(f"#{tag}" for tag in highlight.tags)]))
    if not text:
        return f"{comment} (p. {highlight.printed_page})"
    return f"> {text} (p. {highlight.printed_page})" + (f"\n\n{comment}" if comment else "")


def quotations_in(note: str) -> list[tuple[str, str]]:
    """The words and the printed page of each quotation that `quotation` wrote."""
    return [(re.sub(r"\\(.)|~~", r"\1", text), page) for text, page in _QUOTATION.findall(note)]


def fields_in(note: str) -> list[tuple[str, str]]:
    """The name and the value of each line such as "dataset:: ImageNet", outside code."""
    return [(name.strip("*_ "), value.strip()) for name, value in _FIELD.findall(_FENCED.sub("", note))]
