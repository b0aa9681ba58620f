"""The kinds of source that can be followed: naming one, and listing what is new in it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.tables.follows import Follow
from shortlist.db.tables.papers import Papers
from shortlist.errors import ShortlistError
from shortlist.online import arxiv_listing, biorxiv, feeds
from shortlist.online.arxiv_categories import category_named
from shortlist.online.http_client import HttpClient
from shortlist.online.openalex import OpenAlex
from shortlist.online.reports import Listing
from shortlist.system.log import logged
from shortlist.text.display import one_line
from shortlist.text.metadata.dates import stored_time
from shortlist.text.metadata.links import is_web_link

FIRST_FETCH = timedelta(days=7)
_OPENALEX_FILTERS = {"author": "authorships.author.id", "cites": "cites", "journal": "primary_location.source.issn"}
_ISSN = re.compile(r"(?i)(?:(?:journal|issn):? ?)?(\d{4})-?(\d{3}[\dx])")


def kind_of(name: str) -> tuple[str, str]:
    """ "arxiv", "author", "cites", "journal", "biorxiv", "medrxiv" or "feed", and the rest of the name."""
    if issn := _ISSN.fullmatch(name):
        return "journal", "-".join(issn.groups()).upper()
    kind, _, rest = name.partition(":")
    if kind.lower() in (*_OPENALEX_FILTERS, *biorxiv.SERVERS, "arxiv"):
        return kind.lower(), rest.strip()
    return ("feed", name) if is_web_link(name) else ("arxiv", name)


def named(typed: str, known: Sequence[Follow], papers: Papers) -> Follow | None:
    """The follow that `typed` names among `known`, without going online."""
    kind, rest = kind_of(typed := one_line(typed))
    names = {typed, rest if kind == "arxiv" else f"{kind}:{rest}"}
    with logged(ShortlistError):
        if kind in biorxiv.SERVERS:
            names.add(f"{kind}:{biorxiv.subject_named(kind, rest)}")
        elif kind == "cites":
            names.add(f"cites:{papers.one(rest).key}")
    folded = set(map(str.casefold, names))
    return next((each for each in known if {each.name.casefold(), f"author:{each.target}".casefold()} & folded), None)


def new(typed: str, known: Sequence[Follow], papers: Papers, catalogue: OpenAlex) -> Follow:
    """The follow that `typed` asks for. An author or a paper is looked up."""
    (kind, rest), target = kind_of(name := one_line(typed)), ""
    if len(name) > limits.QUERY_CHARS // 2:
        raise ShortlistError(f"A follow's name holds up to {limits.QUERY_CHARS // 2:,} characters. Shorten it.")
    if kind in _OPENALEX_FILTERS and not rest:
        raise ShortlistError(f"{name!r} names nothing. Write author:NAME, cites:KEY or journal:ISSN.")
    if kind == "arxiv":
        name = category_named(rest)
    elif kind in biorxiv.SERVERS:
        name = f"{kind}:{biorxiv.subject_named(kind, rest)}"
    elif kind == "cites":
        name, target = f"cites:{(paper := papers.one(rest)).key}", "|".join(catalogue.works_for(paper))
    elif kind == "journal":
        digits = (
            [10 if digit == "X" else int(digit) for digit in rest.replace("-", "")] if _ISSN.fullmatch(rest) else []
        )
        if not digits or sum(digit * (8 - at) for at, digit in enumerate(digits)) % 11:
            raise ShortlistError(f"{rest!r} is not an ISSN. One looks like 0028-0836; the journal's page has it.")
        name, target = f"journal:{rest}", rest
    elif kind == "author":
        target, author = catalogue.author(rest)
        has_namesake = any(
            each.name.casefold() == f"author:{author}".casefold() and each.target != target for each in known
        )
        name = f"author:{author} ({target})" if has_namesake else f"author:{author}"
    return Follow(name, target, mark=stored_time(datetime.now(UTC) - FIRST_FETCH))


def source_of(follow: Follow) -> str:
    """The `source` of its papers."""
    kind, rest = kind_of(follow.name)
    return {"arxiv": f"arXiv {rest}", "feed": urlsplit(rest).netloc if kind == "feed" else ""}.get(kind, follow.name)


def list_new(store: Store, web: HttpClient, urls: Mapping[str, str], follow: Follow) -> Listing:
    """What has appeared since the follow's mark. A failure is in the listing, beside what had come before it."""
    (kind, rest), listing, since = kind_of(follow.name), Listing(), datetime.now(UTC) - FIRST_FETCH
    with suppress(ValueError, OverflowError):  # one that came from another machine has no mark
        since = min(datetime.fromisoformat(follow.mark).astimezone(UTC), datetime.now(UTC))
    try:
        if kind == "arxiv":
            arxiv_listing.read(web, urls["arxiv_oai"], rest, since, listing)
        elif kind in biorxiv.SERVERS:
            biorxiv.read(web, urls["biorxiv_api"], kind, rest, since, listing)
        elif kind == "feed":
            feeds.read(store, web, urls, rest, listing)
        elif follow.target:
            OpenAlex(web, urls["openalex"]).read(
                f"{_OPENALEX_FILTERS[kind]}:{follow.target}", follow.name, since, listing
            )
        else:
            raise ShortlistError("Its id at OpenAlex is not known. Unfollow it, and follow it again.")
    except ShortlistError as error:
        listing.failure = str(error)
    return listing
