"""Finding a paper of the library in the catalogues of arXiv, Crossref and OpenAlex, by its title."""

from collections.abc import Iterable, Mapping
from urllib.parse import quote, urlencode

from shortlist.errors import ShortlistError
from shortlist.importers import formats
from shortlist.importers.cleaning import cleaned
from shortlist.importers.readers.values import at, items, text
from shortlist.importers.record import Record, Refused
from shortlist.importers.source import Source
from shortlist.limits import MB
from shortlist.matching.places import publisher_doi
from shortlist.matching.rules import authors_agree
from shortlist.matching.titles import Likeness, is_common_title, likeness, numbered_apart
from shortlist.model import Paper
from shortlist.online.arxiv import Arxiv
from shortlist.online.http_client import Declined, HttpClient
from shortlist.record.description import is_guessed
from shortlist.text.language.folding import STOP_WORDS, words
from shortlist.text.markup.maths import readable

_REPLY_BYTES = 32 * MB
_SEARCHED_WORDS = 6
_TELLING_WORDS = 4  # a shorter title needs its authors


def is_namesake(paper: Paper, found: Paper) -> bool:
    """Whether a search's result is `paper`, perhaps in another version. A near miss is worse than nothing."""
    if likeness(paper.title, found.title) < Likeness.SLIP or numbered_apart(paper.title, found.title):
        return False
    if paper.authors and authors_agree(paper, found):
        return True
    return (not paper.authors or (is_guessed(paper) and not paper.abstract)) and len(
        words(paper.title)
    ) > _TELLING_WORDS


class Catalogues:
    def __init__(self, web: HttpClient, urls: Mapping[str, str], venue_names: dict[str, str] | None = None) -> None:
        self._web, self._urls, self._venue_names = web, urls, venue_names or {}

    def described(self, record: Record) -> Paper | None:
        found = cleaned(record, self._venue_names)
        return found if isinstance(found, Paper) else None

    def _namesakes(self, paper: Paper, records: Iterable[Record]) -> list[tuple[Paper, Record]]:
        return [(found, each) for each in records if (found := self.described(each)) and is_namesake(paper, found)]

    def _records(self, service: str, name: str, path: str) -> list[Record]:
        url = f"{self._urls[service]}/{path}"
        try:
            content = self._web.get(url, doing=f"Searching {name}", limit=_REPLY_BYTES, service=service)
            return [item for item in formats.read(Source(f"{name}.json", content=content)) if isinstance(item, Record)]
        except Refused:
            return []  # a reply that lists no work
        except Declined as error:
            if error.status == 404:
                return []
            raise ShortlistError(f"{name} declined the search (error {error.status}). Try again later.") from error

    def on_arxiv(self, paper: Paper) -> Paper | None:
        # arXiv's search splits and folds words in its own way, so only plain ones are asked for.
        plain = [word for word in _title(paper).lower().split() if word.isascii() and word.isalpha()]
        telling = sorted(set(plain) - STOP_WORDS, key=lambda word: (-len(word), word))[:_SEARCHED_WORDS]
        records = Arxiv(self._web, self._urls["arxiv"]).by_title(telling) if telling else []
        return next((found for found, _ in self._namesakes(paper, records)), None)

    def on_crossref(self, paper: Paper) -> list[Paper]:
        """The published works that are this paper, the likeliest first."""
        if not (title := _title(paper)):
            return []
        query = urlencode({"query.bibliographic": " ".join([title, *paper.authors[:1]]), "rows": 5})
        found = self._namesakes(paper, self._records("crossref", "Crossref", f"works?{query}"))
        return [each for each, _ in found if publisher_doi(each) and each.venue]

    def open_copies(self, paper: Paper) -> list[str]:
        """The addresses of the PDFs that OpenAlex knows."""
        if paper.doi:  # a look-up is free, and searches are rationed
            records = self._records("openalex", "OpenAlex", f"works/doi:{quote(paper.doi)}")
        elif title := " ".join(words(_title(paper))):
            query = urlencode({"filter": f"title.search:{title}", "per_page": 10})
            records = [
                each for _, each in self._namesakes(paper, self._records("openalex", "OpenAlex", f"works?{query}"))
            ]
        else:
            return []
        elsewhere = [text(at(place, "pdf_url")) for each in records for place in items(each.original.get("locations"))]
        return list(filter(None, [*(each.pdf_url for each in records), *elsewhere]))


def _title(paper: Paper) -> str:
    """The title to search for, or "" if it would find anything at all."""
    return "" if paper.title_derived or is_common_title(paper.title) else readable(paper.title)
