"""A paper's citation details, as the user sees and types them."""

from shortlist.model import CITATION_DETAILS, Paper
from shortlist.text.metadata.names import editors_of, in_role
from shortlist.text.metadata.works import EXACT_TYPE


def typed_value(paper: Paper, field: str) -> str:
    """One of the `EDITABLE` fields, in the form that an edit takes."""
    if field in ("authors", "editors", "translators"):
        return "; ".join(name.typed for name in in_role(paper, field.removesuffix("s")))
    value = paper.details.get(field) if field in CITATION_DETAILS else getattr(paper, field)
    return "; ".join(value) if isinstance(value, tuple) else str(value or "")


def printed_in(paper: Paper) -> str:
    """Type, volume, pages and the rest in one line: "article · 12(3), pp. 201–214"."""
    details = paper.details
    issue = details.get("volume", "") + (f"({details['number']})" if details.get("number") else "")
    pages = f"pp. {details['pages']}" if details.get("pages") else ""
    editors = ", ".join(name.spoken or "others" for name in editors_of(paper))
    translators = ", ".join(name.spoken for name in in_role(paper, "translator"))
    parts = (
        details.get("genre") or details.get(EXACT_TYPE, "").replace("_", " ") or paper.kind,
        details.get("pubstate"),
        details.get("version") and f"version {details['version']}",
        ", ".join(filter(None, (issue, pages))),
        details.get("edition") and f"edition {details['edition']}",
        editors and f"edited by {editors}",
        translators and f"translated by {translators}",
        details.get("school"),
        details.get("publisher"),
    )
    return " · ".join(filter(None, parts))
