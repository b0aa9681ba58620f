"""What is new in an arXiv category, through OAI-PMH. It goes by the day of announcement, so held papers are in it."""

from datetime import datetime, timedelta
from urllib.parse import urlencode
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from shortlist.errors import ShortlistError
from shortlist.importers.readers.arxiv import preprint
from shortlist.importers.record import Record
from shortlist.limits import MB
from shortlist.online.arxiv_categories import set_of
from shortlist.online.http_client import HttpClient, Unavailable
from shortlist.online.reports import Listing
from shortlist.text.display import one_line

_REPLY_BYTES = 64 * MB
_MONTHS_TURN = timedelta(days=3)
_LONGEST_HOLD = timedelta(days=90)


def _text(element: Element, name: str) -> str:
    return (element.findtext(f"{{*}}{name}") or "").strip()


def _record(paper: Element) -> Record:
    people = paper.iterfind("{*}authors/{*}author")
    record = Record(
        _text(paper, "id"),
        title=_text(paper, "title"),
        abstract=_text(paper, "abstract"),
        authors=[
            " ".join(filter(None, (_text(p, part) for part in ("forenames", "keyname", "suffix")))) for p in people
        ],
        doi=next(iter(_text(paper, "doi").split()), ""),
        keywords=_text(paper, "categories").split(),
        details={"comment": _text(paper, "comments")},
        original={name: _text(paper, name) for name in ("created", "journal-ref", "license")},
    )
    preprint(record, record.where)
    record.origin = f"arxiv:{record.arxiv_id or record.where}"
    return record


def _is_new(record: Record, since: datetime) -> bool:
    """The listing has revised papers too. An id starts with its year and month, and `created` is the last version's."""
    month = f"{record.year}-{record.arxiv_id.rpartition('/')[2][2:4]}"
    is_unrevised = record.original["created"][:7] <= month
    return month >= f"{since - (_LONGEST_HOLD if is_unrevised else _MONTHS_TURN):%Y-%m}"


def _page(web: HttpClient, url: str, doing: str) -> Element:
    content = web.get(url, doing=doing, limit=_REPLY_BYTES, service="arxiv")
    try:
        page: Element = ElementTree.fromstring(content)
    except (SyntaxError, ValueError, LookupError):
        page = Element("")
    if not page.tag.endswith("OAI-PMH"):
        raise Unavailable("The reply from arXiv is not a list of papers. Does your network need a login?")
    error = page.find("{*}error")
    if error is not None and error.get("code") != "noRecordsMatch":
        said = one_line(f"{error.get('code')}: {error.text or ''}")[:200]
        raise ShortlistError(f"arXiv broke off the listing ({said}). Fetch again for the rest.")
    return page


def read(web: HttpClient, base_url: str, category: str, since: datetime, listing: Listing) -> None:
    asked = {"metadataPrefix": "arXiv", "set": set_of(category), "from": f"{since:%Y-%m-%d}"}
    began, tokens = "", {""}
    while True:
        doing = f"Fetching {category}" + (f" ({len(listing.items):,} so far)" if began else "")
        page = _page(web, f"{base_url}?{urlencode({'verb': 'ListRecords'} | asked)}", doing)
        began = began or _text(page, "responseDate")
        for record in map(_record, page.iterfind("{*}ListRecords/{*}record/{*}metadata/{*}arXiv")):
            (listing.items if _is_new(record, since) else listing.revised).append(record)
        token = (page.findtext("{*}ListRecords/{*}resumptionToken") or "").strip()
        if token and token in tokens:
            raise ShortlistError("arXiv's listing goes round in a circle. Fetch again later for the rest.")
        if not token:
            listing.mark = began
            return
        tokens.add(token)
        asked = {"resumptionToken": token}
