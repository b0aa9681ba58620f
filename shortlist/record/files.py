"""A paper's files and highlights as facts."""

from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from shortlist.model import Highlight
from shortlist.record.registry import TABLE_OF, Facts, of_field
from shortlist.text.language.folding import letters

IN_ZOTERO = "zotero"  # a highlight's origin
IN_FILE = "file"
IN_LIBRARY = "library"


def uid_from(*parts: object) -> str:
    """A name for a file or a highlight, which every machine makes alike."""
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def file_uid(facts: Facts, path: str) -> str:
    """The uid of the paper's file at `path`, or else one for it."""
    return next((uid for uid, known in of_field(facts, "path").items() if known == path), uid_from(path))


def file_facts(facts: Facts, uid: str, path: str) -> dict[str, Any]:
    """What gives a paper one more file, after those that it has."""
    return {f"file/{uid}": max(of_field(facts, "file").values(), default=0) + 1, f"path/{uid}": path}


def highlight_uids(origin: str, highlights: Iterable[Highlight]) -> list[str]:
    """For highlights that bring no name of their own. One keeps its uid when its comment or colour changes."""
    seen, uids = Counter[object](), []
    for each in highlights:
        marked = origin, each.page, each.kind, each.text or each.comment
        seen[marked] += 1
        uids.append(uid_from(marked, seen[marked]))
    return uids


def mark_of(highlight: Highlight) -> str:
    """Its page and a hash of its words and comment, which are the same in the library and in an annotated copy."""
    return f"{highlight.page} {uid_from(letters(highlight.text), highlight.comment)}"


def without_highlights(facts: Facts, uids: Iterable[str]) -> dict[str, Any]:
    gone = {f"{field.name}/{uid}" for uid in uids for field in TABLE_OF["highlight"].fields}
    return {name: value for name, value in facts.items() if name not in gone}


def highlight_facts(uid: str, file: str, origin: str, highlight: Highlight, order: int) -> dict[str, Any]:
    h = highlight
    facts = {"highlight": [file, origin, h.page, h.kind, h.colour, h.text], "comment": h.comment, "order": order}
    facts |= {"page_label": h.label, "marked_as": " ".join(h.tags), "lead_in": h.before}
    return {f"{name}/{uid}": value for name, value in facts.items() if value}
