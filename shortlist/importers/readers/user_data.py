"""What users bring from other tools, in those tools' words, told from what databases write into the same fields."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from shortlist.model import DOCUMENTS, STATUSES
from shortlist.text.language.folding import letters
from shortlist.text.markup.html_notes import as_markdown
from shortlist.text.metadata.works import BY_KIND, FINER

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
    r"^(arXiv|Citation [Kk]ey|bibtex|DOI|IS[BS]N|PMC?ID|Publisher|Place|Number|OCLC|_eprint|tex\.\w+"
    r"|event-(?:place|date|title)|original-(?:date|title|publisher)|Original Date|issued|status|genre"
    r"|(?:[Vv]ersion|[Vv]olume|[Ii]ssue|[Ee]dition)(?=: ?v?\d\S*$)"
    rf"|[Tt]ype(?=: ?(?:{'|'.join((*FINER, *(each.csl for each in BY_KIND.values())))})$))"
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
    """Zotero's Extra field: the values that it keeps there, by names such as "citation-key", and the user's words."""
    values = {name.lower().replace(" ", "-"): value.strip() for name, value in _EXTRA.findall(field)}
    return values, _EXTRA.sub("", field).strip()


_BOOKKEEPING = re.compile(
    r"""(?:export\ date|cited\ by|times\ cited|cited\ references?(?:\ count)?|conference\ (?:code|name)|coden
         |publisher\ copyright|correspondence\ address|funding\ (?:details|text|information)(?:\ \d+)?|chemicals/cas
         |tradenames|manufacturers|accession\ number|isi\ document\ delivery\ no\.?|molecular\ sequence\ numbers
         |language\ of\ original\ document|last\ updated|copyright|sponsors|pubmed\ id|pmc?id)\ ?(?::|\ -\ )
      | cited\ by\ \d | copyright\ (?:©|\(c\)|\d{4}) | © | doi:\ ?10\.\S+$ | L\d{6,}$ | \d{4}-\d{3}[\dX]\b
      | references:\ .*\(\d{4}\)""",
    re.VERBOSE | re.IGNORECASE,
)
_CITATION = re.compile(r"\d{4}.{0,12};\s?\d+|^(?:Comment|Erratum) (?:in|on)\b|\bGrant\b|Research Support,")
_NOTICE = re.compile(
    r""" \ ?\[(?:ABSTRACT\ FROM\ (?:AUTHOR|PUBLISHER)|PUBLICATION\ ABSTRACT)\]
      | \s*Copyright\ of\ [^\n]{1,300}?\ is\ the\ property\ of\ [^\n]*
      | \ ?\(Psyc(?:INFO|Info)\ Database\ Record[^\n]{0,80}reserved\)""",
    re.VERBOSE,
)


def _is_sentence(line: str) -> bool:
    return sum(word.islower() for word in line.split()) >= max(2, len(line.split()) / 2) and not _CITATION.search(line)


def own_words(lines: Iterable[str], *, among_fields: bool = False) -> str:
    """A notes field as Markdown, less the bookkeeping. Some databases put it `among_fields` that have no labels."""
    kept = (line for line in as_markdown("\n".join(lines)).split("\n") if not _BOOKKEEPING.match(line.strip()))
    text = "\n".join(line for line in kept if not among_fields or _is_sentence(line))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def without_notices(abstract: str) -> str:
    return _NOTICE.sub("", abstract)
