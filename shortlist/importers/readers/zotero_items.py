"""One of Zotero's items as a citation, whether it comes from its database or from its button in a browser."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from shortlist.importers.readers import user_data
from shortlist.importers.readers.values import in_its_place, items, mapping, text
from shortlist.importers.record import Record
from shortlist.text.display import one_line, shortened
from shortlist.text.line_merge import DIVIDER
from shortlist.text.markup.html_notes import as_markdown
from shortlist.text.metadata.dates import now
from shortlist.text.metadata.works import ROLES, VARIABLES, type_named

Creator = tuple[str, str, str, bool]  # role, family name, given name, and whether the name is in one field
# Only CSL's names for these types tell them from a journal's letters and the like.
_TYPES = {"letter": "personal_communication", "case": "legal_case"}
_ROLES = {role.zotero: role.csl for role in ROLES if role.zotero} | {
    "editor": "editor",
    "scriptwriter": "script-writer",
    "castMember": "performer",
    **dict.fromkeys(("attorneyAgent", "counsel", "cosponsor", "commenter"), "contributor"),
}
# A field has another name in some types of item. Zotero's database says which, and its button does not.
_BASE_NAMES = {
    name: base
    for base, names in {
        "publicationTitle": "bookTitle proceedingsTitle websiteTitle blogTitle forumTitle encyclopediaTitle "
        "dictionaryTitle",
        "publisher": "university institution repository company studio label distributor network",
        "type": "thesisType reportType websiteType genre letterType manuscriptType mapType postType presentationType",
        "number": "reportNumber archiveID patentNumber billNumber docketNumber episodeNumber documentNumber identifier",
        "title": "caseName nameOfAct subject",
        "date": "issueDate dateDecided dateEnacted",
        "pages": "firstPage codePages",
        "volume": "reporterVolume codeVolume",
    }.items()
    for name in names.split()
}
_CHIEF_ROLES = ("director", "performer", "contributor")  # they stand for the authors of a work that has none


def _name(family: str, given: str, is_one_field: bool) -> str:
    return f"{{{family}}}" if is_one_field and " " in family else ", ".join(filter(None, (family, given)))


def cited(where: str, type: str, given: Mapping[str, str], creators: Sequence[Creator]) -> Record:
    """`given` holds the item's fields by their base names, so a thesis's university is its `publisher`."""
    fields, roles = defaultdict(str, given), defaultdict(list)
    extra, remarks = user_data.extra(fields["extra"])
    is_preprint = type == "preprint"
    for role, *name in creators:
        roles[_ROLES.get(role, "author")].append(_name(str(name[0]), str(name[1]), bool(name[2])))
    authors, editors = roles.pop("author", []), roles.pop("editor", [])
    if not (authors or editors) and (chief := next((role for role in (*_CHIEF_ROLES, *roles) if role in roles), "")):
        authors = roles.pop(chief)
    details = {
        each.detail: extra.get(each.csl.lower()) or fields[each.zotero] or extra.get(each.zotero.lower(), "")
        for each in VARIABLES
    }
    details["number"] = fields["issue"] or ("" if is_preprint else fields["number"])
    details["volume"] = details["volume"] or fields["codeNumber"]
    details["series"] = details["series"] or fields["seriesTitle"]
    details["publisher"] = "" if is_preprint else details["publisher"]
    arxiv = (each for each in (fields["number"], fields["archiveLocation"]) if "arxiv" in each.lower())
    record = Record(
        where,
        title=fields["title"],
        abstract=fields["abstractNote"],
        authors=authors,
        editors=editors,
        roles=dict(roles),
        venue=fields["publicationTitle"]
        or fields["conferenceName"]
        or fields["reporter"]
        or fields["code"]
        or (fields["publisher"] if is_preprint else ""),
        year=fields["date"],
        url=fields["url"],
        doi=fields["DOI"] or extra.get("doi", ""),
        arxiv_id=next(arxiv, extra.get("arxiv", "").partition(" ")[0]),
        kind=type_named(extra.get("type") or _TYPES.get(type, type), fields["type"]) or "misc",
        details=details,
        original={"zotero": type, **given, "creators": [list(each[:3]) for each in creators]},
        key=fields["citationKey"] or extra.get("citation-key") or extra.get("bibtex", ""),
        note=remarks,
        own=True,
    )
    return in_its_place(record)


def _unproxied(url: str, scheme: str) -> str:
    """A link as it is outside a campus's proxy, whose `scheme` is such as "%h.proxy.example.edu/%p"."""
    if "%h" not in scheme or len(scheme) > 200 or scheme.count("%") > 2:
        return url
    pattern = (
        re.escape(scheme.rpartition("://")[2]).replace("%h", r"(?P<host>[\w.-]+)", 1).replace("%p", "(?P<path>.*)", 1)
    )
    if not (found := re.fullmatch(rf"(?P<start>https?://){pattern}", url)):
        return url
    host = found["host"] if "." in found["host"] else found["host"].replace("-", ".")
    return f"{found['start']}{host}/{found.groupdict().get('path', '')}"


def from_the_browser(item: Mapping[str, Any], proxy: str) -> Record:
    """An item as a site's translator leaves it. Its tags are the site's, and so are keywords."""
    said = {
        name: text(value)
        for name, value in item.items()
        if isinstance(value, str | int) and name not in ("id", "itemType")
    }
    fields = {_BASE_NAMES.get(name, name): value for name, value in said.items() if value}
    fields["url"] = _unproxied(fields.get("url", ""), proxy)
    if fields.get("accessDate") == "CURRENT_TIMESTAMP":
        fields["accessDate"] = now()[:10]
    creators = [
        (
            text(each.get("creatorType")),
            text(each.get("lastName") or each.get("name")),
            text(each.get("firstName")),
            not each.get("firstName"),
        )
        for each in map(mapping, items(item.get("creators")))
    ]
    record = cited(
        shortened(one_line(fields.get("title", "")), 40) or "item", text(item.get("itemType")), fields, creators
    )
    record.keywords = [text(mapping(each).get("tag", each)) for each in items(item.get("tags"))]
    notes = (as_markdown(text(mapping(each).get("note", each))) for each in items(item.get("notes")))
    record.note = DIVIDER.join(filter(None, notes))  # its "extra" is the site's too, and no note
    return record
