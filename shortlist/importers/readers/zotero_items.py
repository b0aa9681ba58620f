"""One of Zotero's items as a citation, whether it comes from its database or from its button in a browser."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from shortlist.importers.readers import user_data
from shortlist.importers.readers.values import in_its_place
from shortlist.importers.record import Record
from shortlist.text.metadata.works import ROLES, VARIABLES, type_named

Creator = tuple[str, str, str, bool]  # role, family name, given name, and whether the name is in one field
# Only CSL's names for these types tell them from a journal's letters and the like.
_TYPES = {"letter": "personal_communication", "case": "legal_case"}
_ROLES = {role.zotero: role.csl for role in ROLES if role.zotero} | {
    "editor": "editor",
    "scriptwriter": "script-writer",
}
_CHIEF_ROLES = ("director", "performer", "contributor")  # they stand for the authors of a work that has none


def _name(family: str, given: str, is_one_field: bool) -> str:
    return f"{{{family}}}" if is_one_field and " " in family else ", ".join(filter(None, (family, given)))


def cited(where: str, type: str, given: Mapping[str, str], creators: Sequence[Creator]) -> Record:
    """`given` holds the item's fields by their base names, so a thesis's university is its `publisher`."""
    fields, roles = defaultdict(str, given), defaultdict(list)
    extra, remarks = user_data.extra(fields["extra"])
    extra = {name.replace(" ", "-"): value for name, value in extra.items()}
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
    details["publisher"] = "" if is_preprint else details["publisher"]
    arxiv = (text for text in (fields["number"], fields["archiveLocation"]) if "arxiv" in text.lower())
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
        or (fields["publisher"] if is_preprint else ""),
        year=fields["date"],
        url=fields["url"],
        doi=fields["DOI"] or extra.get("doi", ""),
        arxiv_id=next(arxiv, extra.get("arxiv", "").partition(" ")[0]),
        kind=type_named(_TYPES.get(type, type), fields["type"]) or "misc",
        details=details,
        original={"zotero": type, **given, "creators": [list(each[:3]) for each in creators]},
        key=fields["citationKey"] or extra.get("citation-key") or extra.get("bibtex", ""),
        note=remarks,
        own=True,
    )
    return in_its_place(record)
