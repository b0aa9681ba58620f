"""How tags are spelled."""

import re

from shortlist.text.display import one_line


def clean_tag(text: str) -> str:
    """Lower case, hyphens for spaces, slashes for nesting: "#ML / Spiking nets" is "ml/spiking-nets"."""
    parts = (re.sub(r'[\s,"]+', "-", part).strip("-") for part in one_line(text).lower().lstrip("# ").split("/"))
    return "/".join(filter(None, parts))


def typed_tags(text: str) -> tuple[list[str], list[str]]:
    """The tags to add, and those with a minus to take off. Commas separate them or, if there are none, spaces."""
    typed = [part.strip() for part in (text.split(",") if "," in text else text.split())]
    add, remove = ([clean_tag(part) for part in typed if part.startswith("-") == minus] for minus in (False, True))
    return list(filter(None, add)), list(filter(None, remove))


def with_parents(tag: str) -> list[str]:
    """The tag and those that it nests under: "ml" and "ml/snn" for "ml/snn"."""
    parts = tag.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
