"""CSL-JSON, as Zotero and doi.org write it, and Crossref's works, which are nearly the same."""

import json
from typing import Any

from shortlist.importers.readers import user_data
from shortlist.importers.readers.values import (
    at,
    citation_key,
    in_its_place,
    items,
    mapping,
    names,
    terms,
    text,
)
from shortlist.importers.record import Record
from shortlist.importers.source import Source
from shortlist.model import KINDS
from shortlist.text.metadata.links import arxiv_citation
from shortlist.text.metadata.titles import subtitled
from shortlist.text.metadata.works import DATES, FINER, ROLES, VARIABLES, csl_variables, type_named

_OWN_FIELDS = frozenset({"issued", "container-title", "citation-key", "date-parts", "published-print"})
# The variables that go elsewhere than into `details`.
_READ = frozenset(
    """id citation-key type title subtitle abstract author editor container-title event URL DOI keyword categories note
    custom""".split()
).union([each.csl for each in VARIABLES], [each.csl for each in ROLES])
_SET_IN_A_NOTE = ("type", "DOI", *(each.csl for each in VARIABLES))  # there they overrule, as they do in citeproc
_OF_CROSSREF = frozenset({"indexed", "deposited", "member", "reference-count", "is-referenced-by-count", "updated-by"})
_RETRACTIONS = ("retraction", "withdrawal", "removal")


def _kind(type: str, genre: str) -> str:
    return "misc" if type == "article" else type_named(type, genre)  # CSL's "article" is a preprint or any document


def recognises(item: dict[str, Any]) -> bool:
    return not _OWN_FIELDS.isdisjoint(item) or (
        "type" in item and "authors" not in item and "year" not in item and ("id" in item or "DOI" in item)
    )


def _date(value: object) -> str:
    """One of CSL's dates as text, such as "2021-3-14"."""
    ends = ("-".join(filter(None, map(text, items(end)))) for end in items(at(value, "date-parts")))
    return "/".join(filter(None, ends)) or text(at(value, "raw") or at(value, "literal") or value)


def _issued(item: dict[str, Any]) -> str:
    dates = (_date(item.get(name)) for name in ("issued", "published", "published-print", "published-online", "posted"))
    return next(filter(None, dates), "")


def _details(item: dict[str, Any], kind: str, *, is_on_arxiv: bool) -> dict[str, str]:
    given = {
        name: value for name, value in item.items() if not (is_on_arxiv and name.startswith(("archive", "number")))
    }
    variables = csl_variables(FINER[kind].kind if kind in FINER else kind)
    details = {detail: text(given.get(variable)) for detail, variable in variables.items()}
    details |= {each.detail: _date(item.get(each.csl)) for each in DATES} | {"date": _issued(item)}
    if any(text(at(notice, "type")) in _RETRACTIONS for notice in items(item.get("updated-by"))):
        details["retracted"] = "yes"
    if not _OF_CROSSREF.isdisjoint(item):  # the rest of its fields are about its own database
        return details | {"eid": text(item.get("article-number"))}
    return details | {f"csl:{name}": json.dumps(value) for name, value in given.items() if name not in _READ}


def read(item: dict[str, Any], where: str, source: Source) -> Record:
    def field(name: str) -> str:
        return text(item.get(name))

    original = {name: value for name, value in item.items() if name != "reference"}
    extra, note = user_data.extra(field("note"))
    item = item | {name: extra[name.lower()] for name in _SET_IN_A_NOTE if name.lower() in extra}
    containers = items(item.get("container-title"))  # of a chapter: the series, then the book
    venue = text(containers[-1:]) or field("event-title") or text(at(item, "event", "name") or item.get("event"))
    is_arxiv = "arxiv" in f"{field('publisher')} {field('archive')}".lower()
    pdfs = (link.get("URL") for link in map(mapping, items(item.get("link"))) if "pdf" in str(link).lower())
    custom = {name: text(value) for name, value in mapping(item.get("custom")).items()}  # see exporters/csl.py
    kind = custom["type"] if custom.get("type") in KINDS else _kind(field("type"), field("genre"))
    found = Record(
        where,
        title=custom.get("title") or subtitled(field("title"), field("subtitle")),
        abstract=field("abstract"),
        authors=names(item.get("author")),
        editors=names(item.get("editor")),
        roles={role.csl: names(item[role.csl]) for role in ROLES if role.csl in item},
        venue=venue or ("arXiv" if is_arxiv else text(names(item.get("institution")))),
        year=_issued(item),
        url=field("URL"),
        doi=field("DOI"),
        arxiv_id=(is_arxiv and (field("archive_location") or field("number"))) or arxiv_citation(field("note")),
        keywords=terms(item.get("keyword") or item.get("subject") or item.get("categories")),
        kind=kind,
        details=_details(item, kind, is_on_arxiv=is_arxiv),
        pdf_url=text(next(pdfs, "")),
        original=original,
        key=field("citation-key")
        or extra.get("citation-key")
        or ("" if "/" in field("id") else citation_key(field("id"))),
        note=note.replace("\u2060:", ":"),
        own="zotero.org/" in field("id"),
        title_derived=at(item, "custom", "title_derived") is True,
    )
    found.details |= {
        name: custom[name] for name in ("retracted", "school", "publisher", "institution") if name in custom
    }
    return found if "school" in custom else in_its_place(found)
