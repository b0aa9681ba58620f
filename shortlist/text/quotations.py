"""A highlight as Markdown."""

import re

from shortlist.model import Highlight
from shortlist.text.control_characters import one_line


def quotation(highlight: Highlight) -> str:
    """The marked words as a block quotation with their page, and then the user's comment."""
    text = re.sub(r"[\\*_`\[\]<$]|^[#>+-]", r"\\\g<0>", one_line(highlight.text))
    text = f"~~{text}~~" if text and highlight.kind == "strikeout" else text
    if not text:
        return f"{highlight.comment} (p. {highlight.page})"
    return f"> {text} (p. {highlight.page})" + (f"\n\n{highlight.comment}" if highlight.comment else "")
