"""A paper's citation details, as the user sees and types them."""

from shortlist.model import CITATION_DETAILS, Paper
from shortlist.text.metadata.names import authors_of, editors_of


def typed_value(paper: Paper, field: str) -> str:
    """One of the `EDITABLE` fields, in the form that an edit takes."""
    if field in ("authors", "editors"):
        return "; ".join(name.typed for name in (authors_of if field == "authors" else editors_of)(paper))
    value = paper.details.get(field) if field in CITATION_DETAILS else getattr(paper, field)
    return "; ".join(value) if isinstance(value, tuple) else str(value or "")


def printed_in(paper: Paper) -> str:
    """Type, volume, pages and the rest in one line: "article · 12(3), pp. 201–214"."""
    details = paper.details
    issue = details.get("volume", "") + (f"({details['number']})" if details.get("number") else "")
    pages = f"pp. {details['pages']}" if details.get("pages") else ""
    editors = ", ".join(name.spoken or "others" for name in editors_of(paper))
    parts = (
        paper.kind,
        ", ".join(filter(None, (issue, pages))),
        details.get("edition") and f"edition {details['edition']}",
        editors and f"edited by {editors}",
        details.get("school"),
        details.get("publisher"),
    )
    return " · ".join(filter(None, parts))
