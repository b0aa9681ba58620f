"""A work's types, roles and variables as CSL has them, each with its name in every other format.

Readers and writers go by these tables. A variable is kept in `Paper.details` under its BibLaTeX name, and a role in
`Paper.names` under CSL's. A field that is in no table is kept as "FORMAT:NAME", and written in that format alone.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from shortlist.model import Paper
from shortlist.text.language.folding import letters
from shortlist.text.metadata.dates import iso_date, month_number
from shortlist.text.metadata.languages import language_code

EXACT_TYPE = "csltype"  # the detail that holds a CSL type which is finer than the paper's `kind`


class WorkType(NamedTuple):
    kind: str  # `Paper.kind`
    csl: str
    ris: str = "GEN"
    others: str = ""  # what other tools call it, in letters alone
    venue_field: str = "howpublished"  # in BibTeX
    genre: str = ""  # what tells it from other kinds of that name, in RIS and CSL

    @property
    def bibtex(self) -> str:
        """BibTeX's standard styles lack some kinds, and mean something else by "inbook"."""
        written = dict.fromkeys(("online", "software", "dataset", "patent"), "misc") | {"inbook": "incollection"}
        return written.get(self.kind, self.kind)


_USUAL = (
    WorkType("article", "article-journal", "JOUR", """journalarticle review ejour inpr j ieeejournals
        ieeemagazines""", "journal"),
    WorkType("inproceedings", "paper-conference", "CONF", """conferenceproceedings conference conferencepaper
        proceedingsarticle proceedingspaper cpaper c ieeeconferences""", "booktitle"),
    WorkType("incollection", "chapter", "CHAP", "bookchapter booksection echap bookinbook suppbook", "booktitle"),
    WorkType("book", "book", "BOOK", "monograph editedbook ebook edbook b mvbook collection mvcollection"),
    WorkType("phdthesis", "thesis", "THES", "dissertation", "school", "PhD thesis"),
    WorkType("techreport", "report", "RPRT", "", "institution"),
    WorkType("unpublished", "manuscript", "UNPB"),
    WorkType("misc", "article", "GEN", "generic document preprint postedcontent"),
    WorkType("online", "webpage", "ELEC", "electronic www web"),
    WorkType("software", "software", "COMP", "computerprogram"),
    WorkType("dataset", "dataset", "DATA"),
    WorkType("patent", "patent", "PAT"),
    WorkType("booklet", "pamphlet", "PAMP"),
    WorkType("mastersthesis", "thesis", "THES", "", "school", "Master's thesis"),
    WorkType("inbook", "chapter", "CHAP", "", "booktitle"),
    WorkType("proceedings", "book", "BOOK", "", "booktitle"),
    WorkType("manual", "document"),
)  # fmt: skip
_FINER = (
    WorkType("article", "article-magazine", "MGZN", "magazinearticle", "journal"),
    WorkType("article", "article-newspaper", "NEWS", "newspaperarticle", "journal"),
    WorkType("article", "review-book", "JOUR", "", "journal"),
    WorkType("incollection", "entry-encyclopedia", "ENCYC", "encyclopediaarticle inreference", "booktitle"),
    WorkType("incollection", "entry-dictionary", "DICT", "dictionaryentry", "booktitle"),
    WorkType("online", "post-weblog", "BLOG", "blogpost"),
    WorkType("online", "post", "ICOMM", "forumpost"),
    WorkType("misc", "bill", "BILL"),
    WorkType("misc", "broadcast", "VIDEO", "tvbroadcast radiobroadcast podcast"),
    WorkType("misc", "figure", "FIGURE"),
    WorkType("misc", "graphic", "ART", "artwork image"),
    WorkType("misc", "hearing", "HEAR"),
    WorkType("misc", "legal_case", "CASE", "jurisdiction"),
    WorkType("misc", "legislation", "STAT", "statute"),
    WorkType("misc", "map", "MAP"),
    WorkType("misc", "motion_picture", "MPCT", "film movie videorecording"),
    WorkType("misc", "musical_score", "MUSIC"),
    WorkType("misc", "personal_communication", "PCOMM", "email instantmessage"),
    WorkType("misc", "song", "SOUND", "audio audiorecording"),
    WorkType("misc", "speech", "SLIDE", "presentation"),
    WorkType("misc", "standard", "STAND"),
    *(
        WorkType("misc", each)
        for each in "classic entry event interview performance periodical regulation treaty".split()
    ),
)
BY_KIND = {each.kind: each for each in _USUAL}
FINER = {each.csl: each for each in _FINER}
# Where two types have one name, the earlier has it.
_NAMED = {
    letters(name): each for each in reversed(_USUAL + _FINER) for name in (each.csl, each.ris, *each.others.split())
}
_NAMED |= BY_KIND
_BELOW_A_DOCTORATE = re.compile(
    r"(?i)master|bachelor|diplom|undergrad|honou?rs|licen[cz]i|[mb]athesis|\b[mb]\.? ?(?:sc?|a|eng|phil)\b"
)
_GENRE_KEYS = {"mathesis": "Master's thesis", "bathesis": "Bachelor's thesis", "candthesis": "Candidate thesis"}
_GENRE_KEYS |= {"phdthesis": "PhD thesis", "techreport": "", "resreport": "Research report"}
_GENRE_KEYS |= {"patent": "Patent", "patentus": "U.S. patent", "patenteu": "European patent"}
_GENRE_KEYS |= {"patentuk": "British patent", "patentde": "German patent", "patentfr": "French patent"}


def type_named(name: str, genre: str = "") -> str:
    """The kind, or else the finer CSL type, that any tool means by `name`. It is "" if the name is unknown."""
    if not (found := _NAMED.get(letters(name[:40]))):
        return ""
    if found.kind == "phdthesis" and _BELOW_A_DOCTORATE.search(genre):
        return "mastersthesis"
    return found.csl if found.csl in FINER else found.kind


class Variable(NamedTuple):
    detail: str
    csl: str
    ris: str = ""
    zotero: str = ""
    bibtex: tuple[str, ...] = ()  # if it is not just `detail`; the first is the one that is written

    @property
    def bibtex_names(self) -> tuple[str, ...]:
        return self.bibtex or (self.detail,)


DATES = (
    Variable("date", "issued", "DA", "date"),
    Variable("urldate", "accessed", "Y2", "accessDate"),
    Variable("origdate", "original-date", "OP", "originalDate"),
    Variable("eventdate", "event-date"),
)
VARIABLES = (
    Variable("volume", "volume", "VL", "volume"),
    Variable("number", "issue", "IS", "issue", ("number", "issue")),  # but see `csl_variables`
    Variable("eid", "number", "C7"),
    Variable("pages", "page", "", "pages"),
    Variable("publisher", "publisher", "PB", "publisher"),
    Variable("address", "publisher-place", "CY", "place", ("address", "location", "city")),
    Variable("edition", "edition", "ET", "edition"),
    Variable("series", "collection-title", "T3", "series"),
    Variable("seriesnumber", "collection-number", "", "seriesNumber"),
    Variable("chapter", "chapter-number"),
    Variable("genre", "genre", "M3", "type", ("type",)),
    Variable("version", "version", "", "versionNumber"),
    Variable("pubstate", "status", "", "status"),
    Variable("language", "language", "LA", "language", ("langid", "language")),
    Variable("shorttitle", "title-short", "ST", "shortTitle"),
    Variable("shortjournal", "container-title-short", "J2", "journalAbbreviation"),
    Variable("eventtitle", "event-title", "", "meetingName"),
    Variable("eventplace", "event-place", "", "eventPlace", ("venue",)),
    Variable("authority", "authority", "", "authority"),
    Variable("section", "section", "SE", "section"),
    Variable("medium", "medium", "", "medium"),
    Variable("pagetotal", "number-of-pages", "", "numPages"),
    Variable("volumes", "number-of-volumes", "NV", "numberOfVolumes"),
    Variable("origtitle", "original-title"),
    Variable("origpublisher", "original-publisher", "", "originalPublisher"),
    Variable("isbn", "ISBN", "", "ISBN"),
    Variable("issn", "ISSN", "", "ISSN"),
    Variable("pmid", "PMID", "", "PMID"),
    Variable("pmcid", "PMCID", "", "PMCID"),
    *DATES,
)
_WITH_ISSUES = ("article", "inproceedings", "incollection", "inbook", "proceedings", "book", "")


def csl_variables(kind: str) -> dict[str, str]:
    """Each detail's CSL variable. BibTeX's `number` is a journal's issue, but a report's or a case's own number."""
    named = {each.detail: each.csl for each in VARIABLES}
    return named if kind in _WITH_ISSUES else named | {"number": "number", "eid": "issue"}


class Role(NamedTuple):
    csl: str
    bibtex: str
    ris: str = ""
    zotero: str = ""


# Besides authors and editors.
ROLES = (
    Role("translator", "translator", "A4", "translator"),
    Role("container-author", "bookauthor", "", "bookAuthor"),
    Role("collection-editor", "serieseditor", "", "seriesEditor"),
    Role("reviewed-author", "reviewedauthor", "", "reviewedAuthor"),
    Role("original-author", "origauthor"),
    Role("editorial-director", "redactor"),
    *(
        Role(name, name.replace("-", ""), "", name)
        for name in """chair compiler composer contributor curator director executive-producer guest host illustrator
        interviewer narrator organizer performer producer recipient script-writer series-creator""".split()
    ),
)

_STATES = {"inpress": "in press", "inpreparation": "in preparation", "inprep": "in preparation"}
_STATES |= {name: name for name in ("forthcoming", "submitted", "prepublished", "accepted")}
_STATES |= {"toappear": "to appear"}
# Fields in which people and their tools keep what is not for co-authors.
_PRIVATE = re.compile(
    r"""(?ix) annotation$ | annote$ | file$ | owner$ | review$ | timestamp$ | ris:[CU]\d
    | \w+:.*(?:note|comment|annot|remark|review|summary|todo|priva|secret|memo|owner|file|path|local|bdsk|mendeley
        |read|rank|rating|relevan|priorit|quality|printed|tag|label|group|added|modifi|creat|custom|^my|:my)"""
)


def state_named(text: str) -> str:
    """ "in press" and the like, where a source has that in place of a year."""
    return _STATES.get(letters(text[:40]).lstrip("0"), "")  # Zotero puts 0000-00-00 before it


def is_private(detail: str) -> bool:
    return bool(_PRIVATE.match(detail))


def foreign_fields(paper: Paper, format: str) -> dict[str, str]:
    """The fields that came in `format` and are in no table, as they were."""
    prefix = f"{format}:"
    return {name.removeprefix(prefix): value for name, value in paper.details.items() if name.startswith(prefix)}


def tidied(details: Mapping[str, str], kind: str, year: int | None) -> dict[str, str]:
    """`details` with one spelling for each value, less those that the kind and the year say already."""
    found = dict(details)
    for name in found.keys() & (each.detail for each in DATES):
        found[name] = iso_date(found[name]) or ("" if name == "date" else found[name])
    if not found.get("date", "").startswith((f"{year}-", f"{year}/")):
        found.pop("date", None)
    if "pmid" in found:  # a spreadsheet may have dressed it as a number, or rounded it
        digits = re.sub(r"(?i)^pmid:?|[.,]0+$(?<!000)|[,.'\s]", "", found["pmid"])
        found["pmid"] = str(int(digits)) if re.fullmatch(r"\d{1,9}", digits) else ""
    if "language" in found:
        found["language"] = language_code(found["language"])
    if "pubstate" in found:
        found["pubstate"] = state_named(found["pubstate"]) or found["pubstate"]
    if genre := found.get("genre"):
        genre = _GENRE_KEYS.get(genre, genre)
        is_implied = kind in BY_KIND and letters(genre) == letters(BY_KIND[kind].genre)
        # Databases call a journal's papers "Article" there.
        found["genre"] = "" if is_implied or (kind in _WITH_ISSUES and type_named(genre)) else genre
    return {name: value for name, value in found.items() if value}


def issued(paper: Paper) -> str:
    """When it came out, as exactly as that is known: "2021", "2021-03" or "2021-03-14". A corrected year wins."""
    if not paper.year:
        return ""
    if (date := paper.details.get("date", "")).startswith(str(paper.year)):
        return date
    month = month_number(paper.details.get("month", ""))
    return f"{paper.year}-{month:02}" if month else str(paper.year)
