"""arXiv's API: papers by id, and a category's papers since a moment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import urlencode

from defusedxml import ElementTree

from shortlist.errors import ShortlistError
from shortlist.importers.readers import arxiv_feed
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.limits import MB
from shortlist.online.http_client import ATTEMPTS, Declined, HttpClient, Unavailable
from shortlist.text.links import arxiv_id_in

PAGE = 500
DEEPEST = 8_000  # arXiv fails on offsets from 10,000, so a longer run starts afresh from the last date seen
IDS_AT_ONCE = 50
_REPLY_BYTES = 64 * MB
_ATOM = "{http://www.w3.org/2005/Atom}"
_TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"

_UNDIVIDED = "gr-qc hep-ex hep-lat hep-ph hep-th math-ph nucl-ex nucl-th quant-ph".split()
_TWO_LETTER_SUBJECTS = "astro-ph cs econ eess math nlin q-bio q-fin stat".split()
_NAMED_SUBJECTS = ("cond-mat", "physics")


def category_named(text: str) -> str:
    """The category as arXiv spells it: `cs.LG` for `CS.lg`. An archive such as `cs` stands for all of its own."""
    archive, dot, subject = text.strip().lower().partition(".")
    if not dot and archive in (*_UNDIVIDED, *_TWO_LETTER_SUBJECTS, *_NAMED_SUBJECTS):
        return archive
    if archive in _TWO_LETTER_SUBJECTS and re.fullmatch("[a-z]{2}", subject):
        return f"{archive}.{subject.upper()}"
    if archive in _NAMED_SUBJECTS and re.fullmatch("[a-z][a-z-]{2,15}", subject):
        return f"{archive}.{subject}"
    raise ShortlistError(
        f"{text!r} is not an arXiv category. Give one such as cs.LG: see https://arxiv.org/category_taxonomy."
    )


def moment_in(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def id_of(record: Record) -> str | None:
    return arxiv_id_in(record.arxiv_id) or arxiv_id_in(record.url)


@dataclass(frozen=True, slots=True)
class Page:
    items: list[Record | Skip]
    size: int  # entries, readable or not
    total: int  # of the whole query
    newest: datetime | None  # the last submission on it


class Arxiv:
    def __init__(self, web: HttpClient, base_url: str) -> None:
        self._web, self._base_url = web, base_url

    def _page(self, doing: str, **query: object) -> Page:
        url = f"{self._base_url}/query?{urlencode(query)}"
        content = self._web.get(url, doing=doing, limit=_REPLY_BYTES, service="arxiv")
        try:
            feed = ElementTree.fromstring(content)
            total = int(feed.findtext(_TOTAL) or 0)
        except (SyntaxError, ValueError, LookupError):
            feed = None
        if feed is None or feed.tag != f"{_ATOM}feed":
            raise Unavailable("The reply from arXiv is not a list of papers. Does your network need a login?")
        entries = feed.findall(f"{_ATOM}entry")
        dates = filter(None, (moment_in(entry.findtext(f"{_ATOM}published") or "") for entry in entries))
        items = list(arxiv_feed.read(Source("arXiv", content=content))) if entries else []
        return Page(items, len(entries), total, max(dates, default=None))

    def by_id(self, ids: Sequence[str]) -> dict[str, Record | str]:
        """Each id's paper, or the reason that there is none."""
        found: dict[str, Record | str] = {}
        for start in range(0, len(ids), IDS_AT_ONCE):
            found |= self._some(ids[start : start + IDS_AT_ONCE])
        return found

    def _some(self, ids: Sequence[str]) -> dict[str, Record | str]:
        def ask() -> Page:
            return self._page("Asking arXiv", id_list=",".join(ids), max_results=len(ids))

        try:
            if not (page := ask()).size:  # an unknown id, or one of arXiv's spurious empty replies
                page = ask()
        except Unavailable as error:
            return dict.fromkeys(ids, str(error))
        except ShortlistError as error:
            if isinstance(error, Declined) and error.status != 400:
                return dict.fromkeys(ids, str(error))
            if half := len(ids) // 2:  # one malformed id fails the whole request
                return self._some(ids[:half]) | self._some(ids[half:])
            return {ids[0]: "arXiv does not accept this id. One looks like 1706.03762."}
        records = {id_of(item): item for item in page.items if isinstance(item, Record)}
        return {each: records.get(each, "arXiv has no paper with this id. Check it for a typo.") for each in ids}

    def by_title(self, title_words: Sequence[str]) -> list[Record]:
        """The few papers whose titles best match these words."""
        asked = " AND ".join(f"ti:{word}" for word in title_words)
        page = self._page("Searching arXiv", search_query=asked, max_results=10)
        return [item for item in page.items if isinstance(item, Record)]

    def since(self, category: str, moment: datetime) -> Iterator[Page]:
        """The pages of papers submitted since `moment`, oldest first so that a failure leaves no gap."""
        pattern = category if "." in category or category in _UNDIVIDED else f"{category}.*"
        start = total = empty = 0
        while True:
            page = self._page(
                f"Fetching {category}" + (f" ({start:,} of {total:,})" if total else ""),
                search_query=f"cat:{pattern} AND submittedDate:[{moment:%Y%m%d%H%M} TO 219912312359]",
                sortBy="submittedDate",
                sortOrder="ascending",
                start=start,
                max_results=PAGE,
            )
            total = total or page.total  # a spurious empty page may claim that there are none
            start, empty = start + page.size, 0 if page.size else empty + 1
            if page.size:
                yield page
            if start >= total:
                return
            if empty == ATTEMPTS:
                raise ShortlistError(f"arXiv sent only {start:,} of {total:,} papers. Fetch again later for the rest.")
            if start >= DEEPEST and page.newest and page.newest > moment:
                moment, start, total = page.newest, 0, 0
