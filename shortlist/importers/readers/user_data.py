"""What users bring from other tools, in those tools' words: statuses, ratings and paths to PDFs."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from shortlist.model import DOCUMENTS, STATUSES
from shortlist.text.folding import letters

_STATUSES = {
    **{status: status for status in STATUSES},
    **dict.fromkeys(("done", "finished"), "read"),
    **dict.fromkeys(("toread", "todo", "queue"), "queued"),
    **dict.fromkeys(("inprogress", "started", "skimmed"), "reading"),
    **dict.fromkeys(("notreading", "skip", "skipped"), "dismissed"),
    "maybe": "later",
}
_ZOTERO_FILE = re.compile(r"(?i:zotero)[/\\]{1,2}storage[/\\]{1,2}[A-Z0-9]{8}[/\\]|[:\s]files/\d+/[^\n]*\.pdf")
_EXTRA = re.compile(
    r"^(arXiv|Citation [Kk]ey|bibtex|DOI|IS[BS]N|PMC?ID|Publisher|Place|Number|OCLC|_eprint|event-place|tex\.\w+)"
    r"[:=] ?(\S.*)\n?",
    re.MULTILINE,
)
_RATING = re.compile(r"(?:rank)?([1-5])(?:[.,]0+)?(?: ?/ ?5| stars?)?", re.IGNORECASE)


def status(text: str) -> str:
    return _STATUSES.get(letters(text[:40]), "")


def rating(text: str) -> int | None:
    """From "4", "4/5", JabRef's "rank4" or four stars."""
    found = _RATING.fullmatch(unicodedata.normalize("NFKC", text[:40]).strip())
    return int(found[1]) if found else sum(map(text.count, "★⭐")) or None


def files(paths: Iterable[str], folder: Path | None) -> list[str]:
    """The documents among some attachments. A relative path starts at `folder`."""
    found = []
    for path in map(str.strip, paths):
        if path.lower().startswith("file:"):
            path = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(re.sub(r"(?i)^file:(?://(?:localhost)?)?", "", path)))
        if path.lower().endswith(DOCUMENTS) and "://" not in path:
            is_whole = path.startswith(("/", "~")) or PureWindowsPath(path).is_absolute()
            found.append(_at_home(path) if is_whole or folder is None else str(folder.absolute() / path))
    return found


def _at_home(path: str) -> str:
    return str(Path.home() / path[2:]) if path.startswith("~/") else path


def is_from_zotero(text: str) -> bool:
    """Whether an export names files as Zotero stores them, or as it writes them beside an export."""
    return bool(_ZOTERO_FILE.search(text))


def extra(field: str) -> tuple[dict[str, str], str]:
    """Zotero's Extra field: the values that it keeps there, by their names in lower case, and the user's own words."""
    return {name.lower(): value.strip() for name, value in _EXTRA.findall(field)}, _EXTRA.sub("", field).strip()
