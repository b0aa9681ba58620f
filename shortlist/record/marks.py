"""What highlights and files are known by, on every machine and in every copy."""

from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b

from shortlist.model import Highlight
from shortlist.text.language.folding import letters

IN_ZOTERO = "zotero"  # a highlight's origin
IN_FILE = "file"
IN_LIBRARY = "library"


def uid_from(*parts: object) -> str:
    """A name for a file or a highlight, which every machine makes alike."""
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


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
