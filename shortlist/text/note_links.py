"""Links from a note to another paper: [[key]], or [[key|the words to show]] as in Obsidian."""

import re

LINK = re.compile(r"\[\[@?(?P<key>[^\s\[\]|#]{1,200})(?P<heading>#[^\[\]|\n]*)?(?:\|(?P<shown>[^\[\]\n]*))?\]\]")
_OPEN = re.compile(r"\[\[([^\[\]|\n]{0,80})$")


def linked_keys(note: str) -> list[str]:
    return list(dict.fromkeys(found["key"] for found in LINK.finditer(note)))


def unfinished_link(line: str) -> str | None:
    """What has been typed of a link that is open at the end of `line`."""
    return found[1] if (found := _OPEN.search(line)) else None
