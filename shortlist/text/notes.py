"""What a note's Markdown may hold: [[key]] or [[key|words]] links to other papers, and quoted highlights."""

import re

from shortlist.model import Highlight
from shortlist.text.display import one_line

LINK = re.compile(r"\[\[@?(?P<key>[^\s\[\]|#]{1,200})(?P<heading>#[^\[\]|\n]*)?(?:\|(?P<shown>[^\[\]\n]*))?\]\]")
_OPEN = re.compile(r"\[\[([^\[\]|\n]{0,80})$")


def linked_keys(note: str) -> list[str]:
    return list(dict.fromkeys(found["key"] for found in LINK.finditer(note)))


def unfinished_link(line: str) -> str | None:
    """What has been typed of a link that is open at the end of `line`."""
    return found[1] if (found := _OPEN.search(line)) else None


def quotation(highlight: Highlight) -> str:
    """The marked words as a block quotation with their page, and then the user's comment."""
    text = re.sub(r"[\\*_`\[\]<$]|^[#>+-]", r"\\\g<0>", one_line(highlight.text))
    text = f"~~{text}~~" if text and highlight.kind == "strikeout" else text
    comment = " ".join(filter(None, [highlight.comment, *(f"#{tag}" for tag in highlight.tags)]))
    if not text:
        return f"{comment} (p. {highlight.printed_page})"
    return f"> {text} (p. {highlight.printed_page})" + (f"\n\n{comment}" if comment else "")
