"""Whole conferences, from Paper Copilot's lists."""

import re
from collections.abc import Mapping

from shortlist import limits
from shortlist.errors import ShortlistError
from shortlist.importers.source import Source
from shortlist.online.http_client import Declined, HttpClient
from shortlist.online.services import PAPER_COPILOT
from shortlist.text.metadata.venues import short_venue

_FOLDERS = {"neurips": "nips"}
_KEPT_ELSEWHERE = b"version https://git-lfs"  # what GitHub serves in place of its largest files


def download(web: HttpClient, urls: Mapping[str, str], venue: str, year: int) -> Source:
    name = short_venue(venue.strip())[0]
    folder = re.sub(r"[ -]", "", name.lower())
    if not re.fullmatch(r"[a-z0-9]{2,30}", folder):
        raise ShortlistError(f"{venue!r} is not a conference's short name. Give one such as icml, iclr or neurips.")
    if not 1950 <= year <= 2199:
        raise ShortlistError(f"{year} is not the year of a conference. Give all four digits.")
    folder = _FOLDERS.get(folder, folder)
    file = f"{folder}{year}.json"

    def get(service: str) -> bytes:
        return web.get(f"{urls[service]}/{folder}/{file}", doing=f"Downloading {name} {year}", limit=limits.FILE_BYTES)

    try:
        content = get("papercopilot")
        if content.startswith(_KEPT_ELSEWHERE):
            content = get("papercopilot_large")
    except Declined as error:
        if error.status != 404:
            raise
        raise ShortlistError(
            f"Paper Copilot has no list for {name} {year}. See {PAPER_COPILOT} for those it has."
        ) from error
    if not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        raise ShortlistError(f"The reply for {name} {year} is not a list of papers. Does your network need a login?")
    return Source(file, content=content)
