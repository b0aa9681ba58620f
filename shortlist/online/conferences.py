"""Whole conferences, from Paper Copilot's lists."""

from __future__ import annotations

import re

from shortlist import limits
from shortlist.errors import ShortlistError
from shortlist.importers.source import Source
from shortlist.online.web import Declined, Web
from shortlist.text.venues import short_venue

HOME = "https://github.com/papercopilot/paperlists"
CREDIT = f"The list of papers is the work of Paper Copilot: {HOME}"
_FOLDERS = {"neurips": "nips"}
_KEPT_ELSEWHERE = b"version https://git-lfs"  # what GitHub serves in place of its largest files


def download(web: Web, urls: dict[str, str], venue: str, year: int) -> Source:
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
        raise ShortlistError(f"Paper Copilot has no list for {name} {year}. See {HOME} for those it has.") from error
    if not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        raise ShortlistError(f"The reply for {name} {year} is not a list of papers. Does your network need a login?")
    return Source(file, content=content)
