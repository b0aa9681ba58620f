"""How tags are spelled."""

from __future__ import annotations

import re

from shortlist.text.controls import one_line


def clean_tag(text: str) -> str:
    """Lower case, hyphens for spaces, slashes for nesting: "#ML / Spiking nets" is "ml/spiking-nets"."""
    parts = (re.sub(r'[\s,"]+', "-", part).strip("-") for part in one_line(text).lower().lstrip("# ").split("/"))
    return "/".join(filter(None, parts))


def typed_tags(text: str) -> list[str]:
    """The tags in a typed line, parted by spaces or commas."""
    return list(dict.fromkeys(filter(None, map(clean_tag, re.split(r"[\s,]+", text)))))


def with_parents(tag: str) -> list[str]:
    """ "ml/snn" gives "ml" and "ml/snn"."""
    parts = tag.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
