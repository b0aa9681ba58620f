"""What users bring from other tools, in those tools' words: statuses, ratings and paths to PDFs."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from shortlist import limits
from shortlist.model import STATUSES
from shortlist.text.clean import clean_abstract
from shortlist.text.folding import letters

_STATUSES = {
    **{status: status for status in STATUSES},
    **dict.fromkeys(("done", "finished"), "read"),
    **dict.fromkeys(("toread", "todo", "queue"), "queued"),
    **dict.fromkeys(("inprogress", "started", "skimmed"), "reading"),
    **dict.fromkeys(("notreading", "skip", "skipped"), "dismissed"),
    "maybe": "later",
}
_RATING = re.compile(r"(?:rank)?([1-5])(?:[.,]0+)?(?: ?/ ?5| stars?)?", re.IGNORECASE)


def status(text: str) -> str:
    return _STATUSES.get(letters(text[:40]), "")


def rating(text: str) -> int | None:
    """From "4", "4/5", JabRef's "rank4" or four stars."""
    found = _RATING.fullmatch(unicodedata.normalize("NFKC", text[:40]).strip())
    return int(found[1]) if found else sum(map(text.count, "★⭐")) or None


def pdf(paths: Iterable[str], folder: Path | None) -> str:
    """The first PDF among some attachments. A relative path starts at `folder`."""
    for path in map(str.strip, paths):
        if path.lower().startswith("file:"):
            path = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(re.sub(r"(?i)^file:(?://(?:localhost)?)?", "", path)))
        if path.lower().endswith(".pdf") and "://" not in path:
            is_whole = path.startswith(("/", "~")) or PureWindowsPath(path).is_absolute()
            return path if is_whole or folder is None else str(folder.absolute() / path)
    return ""


def note(text: str) -> str:
    """A note as Markdown. Zotero's are HTML."""
    if not text.lstrip().startswith(("<p", "<div", "<h1", "<ul")) or len(text) > limits.NOTE_CHARS:
        return text
    return clean_abstract(re.sub(r"</?(?:h[1-6]|blockquote)>", "\n\n", text).replace("<li>", "<li>- "))
