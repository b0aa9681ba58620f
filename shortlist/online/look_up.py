"""One work from its id or its link."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from shortlist import limits
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.importers import formats, received_files
from shortlist.importers.readers import web_page
from shortlist.importers.readers.values import at, items, mapping, text
from shortlist.importers.record import Record, Refused
from shortlist.importers.source import Source
from shortlist.online import doi
from shortlist.online.http_client import Declined, HttpClient
from shortlist.online.references import Reference
from shortlist.text.metadata.links import doi_in, is_web_link
from shortlist.text.metadata.titles import subtitled

_REPLY_BYTES = 8 * limits.MB
_NOT_AN_ID = "It looks like an id, but is no arXiv id, DOI, PMID:NUMBER or ISBN. Check it for a typo."
_USE_THE_BROWSER = "Save it from your browser instead: see `shortlist connector --help`."
_CHALLENGE = re.compile(
    r"(?i)just a moment|attention required|client challenge|access denied|verifying your"
    r"|checking your browser|.*\b(?:not a bot|captcha)\b"
)


class LookUp:
    def __init__(self, store: Store, web: HttpClient, urls: Mapping[str, str]) -> None:
        self._store, self._web, self._urls = store, web, urls

    def __call__(self, reference: Reference) -> Record | str:
        """The work, or the reason that there is none. arXiv's are asked for together, elsewhere."""
        urls, value = self._urls, reference.value
        try:
            match reference.kind:
                case "title":
                    return Record("", title=value)
                case "doi":
                    return doi.look_up(self._web, urls["doi"], value)
                case "pmid":
                    url = f"{urls['pubmed']}/efetch.fcgi?db=pubmed&rettype=medline&retmode=text&id={value}"
                    return self._exported(url, "pubmed") or "PubMed has no such id. Check it for a typo."
                case "anthology":
                    return self._exported(f"{urls['acl']}/{value}.bib", None) or "The ACL Anthology has no such paper."
                case "isbn":
                    return self._book(value)
                case "pmlr":
                    return self._page(f"{urls['pmlr']}/{value}.html")
                case "openreview_id":
                    return self._page(f"{urls['openreview']}/forum?id={value}")
                case "url":
                    return self._page(value) if is_web_link(value) else "Only http and https links are followed."
        except Declined as error:
            if error.status in (404, 410):
                return "There is no such page. Check the link."
            return f"The site refuses programs (error {error.status}). {_USE_THE_BROWSER}"
        except ShortlistError as error:
            return (
                f"{error} {_USE_THE_BROWSER}" if reference.kind == "url" and "Try again" in str(error) else str(error)
            )
        return _NOT_AN_ID

    def _exported(self, url: str, service: str | None) -> Record | None:
        try:
            content = self._web.get(url, doing="Looking it up", limit=_REPLY_BYTES, service=service)
            records = (
                item for item in formats.read(Source("reply.export", content=content)) if isinstance(item, Record)
            )
            return next((record for record in records if record.title), None)
        except Refused:
            return None
        except Declined as error:
            if error.status in (400, 404):
                return None
            raise

    def _book(self, isbn: str) -> Record | str:
        url = f"{self._urls['openlibrary']}/api/books?bibkeys=ISBN:{isbn}&format=json&jscmd=data"
        reply = self._web.get_json(url, doing=f"Looking up {isbn}", limit=_REPLY_BYTES, service="openlibrary")
        if not (book := mapping(reply.get(f"ISBN:{isbn}"))).get("title"):
            return f"Open Library does not have this ISBN. {_USE_THE_BROWSER}"

        def named(field: str) -> list[str]:
            return list(filter(None, (text(at(each, "name")) for each in items(book.get(field)))))

        details = {
            "isbn": isbn,
            "publisher": "".join(named("publishers")[:1]),
            "address": "".join(named("publish_places")[:1]),
        }
        title = subtitled(text(book["title"]), text(book.get("subtitle")))
        return Record(
            "", title=title, authors=named("authors"), year=text(book.get("publish_date")), kind="book", details=details
        )

    def _page(self, url: str) -> Record | str:
        content = self._web.get(url, doing="Reading the page", limit=limits.FILE_BYTES)
        if received_files.is_pdf(content):
            return received_files.as_record(self._store, content, ".pdf", "", url)
        record = web_page.read(content, url)
        if record.kind == "online" and (named := doi_in(record.doi)):
            return doi.look_up(self._web, self._urls["doi"], named)
        if record.kind == "online" and urlsplit(url).path.lower().endswith(".pdf"):
            return f"The site sent a page in place of the PDF, and may need a login. {_USE_THE_BROWSER}"
        is_challenge = record.kind == "online" and (
            _CHALLENGE.match(record.title) or url.startswith(f"{self._urls['openreview']}/forum")
        )
        return f"The site asks whether a person is there. {_USE_THE_BROWSER}" if is_challenge else record
