"""OpenAlex: finding an author or a paper, and listing the author's works or those that cite the paper."""

import re
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote, urlencode

from shortlist.errors import ShortlistError
from shortlist.importers.readers import openalex
from shortlist.importers.readers.values import at, items, mapping, text
from shortlist.importers.source import Source
from shortlist.limits import MB
from shortlist.model import Paper
from shortlist.online.http_client import Declined, HttpClient
from shortlist.online.reports import Listing
from shortlist.text.display import counted, one_line
from shortlist.text.language.folding import letters, words
from shortlist.text.metadata.dates import now

PAGE = 100
MOST_PAGES = 50  # a twentieth of a day's budget
LOOK_BACK = timedelta(days=180)  # OpenAlex learns of a work, and of its references, long after its date
JOURNAL_LOOK_BACK = timedelta(days=30)  # it hears of a journal's papers within days, and there are many
_REPLY_BYTES = 64 * MB
_FIELDS = "id,doi,title,publication_year,type,authorships,primary_location,best_oa_location,biblio,keywords"
_FIELDS += ",ids,language,is_retracted,abstract_inverted_index"


def _id(item: object) -> str:
    return text(at(item, "id")).rpartition("/")[2]


class OpenAlex:
    def __init__(self, web: HttpClient, base_url: str) -> None:
        self._web, self._base_url = web, base_url

    def _get(self, path: str, doing: str = "Asking OpenAlex", **query: object) -> dict[str, Any]:
        url = f"{self._base_url}/{quote(path, safe='/:')}" + (f"?{urlencode(query)}" if query else "")
        return self._web.get_json(url, doing=doing, limit=_REPLY_BYTES, service="openalex")

    def _one(self, path: str) -> dict[str, Any]:
        try:
            return self._get(path)
        except Declined as error:
            if error.status != 404:
                raise
            return {}

    def author(self, typed: str) -> tuple[str, str]:
        """The id and name of the one author that a name, an ORCID or an OpenAlex id stands for."""
        if found := re.search(r"(?i)(?:^|/)(A\d{4,})$|(\d{4}(?:-\d{4}){2}-\d{3}[\dX])$", typed):
            people = [self._one(f"authors/{found[1].upper()}" if found[1] else f"authors/orcid:{found[2]}")]
        else:
            people = items(self._get("authors", search=typed, per_page=10).get("results"))
            people = [each for each in people if letters(text(at(each, "display_name"))) == letters(typed)] or people
        if not (people := [each for each in people if _id(each)]):
            raise ShortlistError(f"OpenAlex knows no author {typed!r}. Check the spelling, or give an ORCID.")
        if people[1:]:
            offered = "; ".join(map(_described, people[:4]))
            raise ShortlistError(one_line(f"OpenAlex has several such authors. Follow one of: {offered}."))
        return _id(people[0]), one_line(text(at(people[0], "display_name"))) or typed

    def works_for(self, paper: Paper) -> list[str]:
        """The ids of a paper. Its preprint often has one of its own, and citations are split between the two."""
        dois = dict.fromkeys(filter(None, [paper.doi, paper.arxiv_id and f"10.48550/arxiv.{paper.arxiv_id}"]))
        found = [_id(self._one(f"works/doi:{doi}")) for doi in dois]
        if not any(found) and not paper.title_derived:
            asked = self._get("works", filter=f"title.search:{' '.join(words(paper.title))}", select="id,title")
            found = [
                _id(w) for w in items(asked.get("results")) if letters(text(at(w, "title"))) == letters(paper.title)
            ]
        if not any(found):
            raise ShortlistError(f"OpenAlex does not know {paper.key}. Give it its DOI with `shortlist edit`.")
        return list(dict.fromkeys(filter(None, found)))

    def read(self, condition: str, name: str, since: datetime, listing: Listing) -> None:
        began, cursor = now(), "*"
        since -= JOURNAL_LOOK_BACK if name.startswith("journal:") else LOOK_BACK
        for _ in range(MOST_PAGES):
            page = self._get(
                "works",
                f"Fetching {name}",
                filter=f"{condition},from_publication_date:{since:%Y-%m-%d}",
                select=_FIELDS,
                sort="publication_date:desc",
                per_page=PAGE,
                cursor=cursor,
            )
            if not isinstance(works := page.get("results"), list):
                raise ShortlistError("The reply from OpenAlex is not a list of papers. Fetch again later.")
            for work in map(mapping, works):
                record = openalex.read(work, _id(work), Source("OpenAlex", content=b""))
                record.origin, record.original = f"openalex:{_id(work)}", {"id": work.get("id")}
                listing.items.append(record)
            if not (works and (cursor := text(at(page, "meta", "next_cursor")))):
                listing.mark = began
                return
        raise ShortlistError(
            f"Only the newest {counted(MOST_PAGES * PAGE)} were taken, to spare OpenAlex's daily limit."
        )


def _described(author: dict[str, Any]) -> str:
    places = (text(at(each, "display_name")) for each in items(author.get("last_known_institutions"))[:1])
    facts = [text(author.get("display_name")), *places, f"{text(author.get('works_count')) or 0} works"]
    return f"author:{_id(author)} ({', '.join(facts)})"
