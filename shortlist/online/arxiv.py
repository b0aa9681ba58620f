"""arXiv's API: papers by id or by title."""

from collections.abc import Sequence
from urllib.parse import urlencode

from defusedxml import ElementTree

from shortlist.errors import ShortlistError
from shortlist.importers.readers import feed
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.limits import MB
from shortlist.online.http_client import Declined, HttpClient, Unavailable
from shortlist.text.metadata.links import arxiv_id_in

IDS_AT_ONCE = 50
_REPLY_BYTES = 64 * MB
_ATOM = "{http://www.w3.org/2005/Atom}"


def id_of(record: Record) -> str | None:
    return arxiv_id_in(record.arxiv_id) or arxiv_id_in(record.url)


class Arxiv:
    def __init__(self, web: HttpClient, base_url: str) -> None:
        self._web, self._base_url = web, base_url

    def _page(self, doing: str, **query: object) -> list[Record | Skip]:
        url = f"{self._base_url}/query?{urlencode(query)}"
        content = self._web.get(url, doing=doing, limit=_REPLY_BYTES, service="arxiv")
        try:
            reply = ElementTree.fromstring(content)
        except (SyntaxError, ValueError, LookupError):
            reply = None
        if reply is None or reply.tag != f"{_ATOM}feed":
            raise Unavailable("The reply from arXiv is not a list of papers. Does your network need a login?")
        return list(feed.read(Source("arXiv", content=content)))

    def by_id(self, ids: Sequence[str]) -> dict[str, Record | str]:
        """Each id's paper, or the reason that there is none."""
        found: dict[str, Record | str] = {}
        for start in range(0, len(ids), IDS_AT_ONCE):
            found |= self._some(ids[start : start + IDS_AT_ONCE])
        return found

    def _some(self, ids: Sequence[str]) -> dict[str, Record | str]:
        def ask() -> list[Record | Skip]:
            return self._page("Asking arXiv", id_list=",".join(ids), max_results=len(ids))

        try:
            page = ask() or ask()  # an unknown id, or one of arXiv's spurious empty replies
        except Unavailable as error:
            return dict.fromkeys(ids, str(error))
        except ShortlistError as error:
            if isinstance(error, Declined) and error.status != 400:
                return dict.fromkeys(ids, str(error))
            if half := len(ids) // 2:  # one malformed id fails the whole request
                return self._some(ids[:half]) | self._some(ids[half:])
            return {ids[0]: "arXiv does not accept this id. One looks like 1706.03762."}
        records = {id_of(item): item for item in page if isinstance(item, Record)}
        return {each: records.get(each, "arXiv has no paper with this id. Check it for a typo.") for each in ids}

    def by_title(self, title_words: Sequence[str]) -> list[Record]:
        """The few papers whose titles best match these words."""
        asked = " AND ".join(f"ti:{word}" for word in title_words)
        page = self._page("Searching arXiv", search_query=asked, max_results=10)
        return [item for item in page if isinstance(item, Record)]
