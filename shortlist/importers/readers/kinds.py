"""Each tool's names for the kinds of work, as BibTeX entry types."""

import re

from shortlist.importers.record import Record
from shortlist.text.folding import letters

_MASTERS = re.compile(r"(?i)master|mathesis|\bm\.? ?(?:sc?|a|eng|phil)\b")

_NAMES = {
    "article": """article journalarticle articlejournal articlemagazine articlenewspaper magazinearticle
        newspaperarticle review jour ejour mgzn news j ieeejournals ieeemagazines""",
    "inproceedings": """inproceedings conferenceproceedings conference conferencepaper paperconference
        proceedingsarticle proceedingspaper conf cpaper c ieeeconferences""",
    "incollection": "incollection chapter bookchapter booksection chap echap",
    "book": "book monograph editedbook ebook edbook b",
    "phdthesis": "phdthesis thesis dissertation thes",
    "techreport": "techreport report rprt",
    "unpublished": "unpublished manuscript unpb",
    "misc": "misc generic gen document preprint postedcontent",
    "online": "online electronic www webpage elec web blog blogpost postweblog forumpost",
    "software": "software computerprogram comp",
    "dataset": "dataset data",
    "patent": "patent pat",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def kind(name: str, genre: str = "") -> str:
    """The BibTeX type for another tool's name for it, or "" if that is unknown. `genre` tells which kind of thesis."""
    found = _KINDS.get(letters(name[:40]), "")
    return "mastersthesis" if found == "phdthesis" and _MASTERS.search(genre) else found


def in_its_place(record: Record) -> Record:
    """`record` with the publisher of a thesis as its school, and that of a report as its institution."""
    named = "school" if record.kind.endswith("thesis") else "institution" if record.kind == "techreport" else ""
    if named and not record.details.get(named) and not record.venue:
        record.details[named] = record.details.pop("institution", "") or record.details.pop("publisher", "")
    return record
