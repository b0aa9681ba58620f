"""Identifiers and links, however they are written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import unquote

from shortlist.text.patterns import pattern
from shortlist.text.spans import URL

_DOI = pattern(r"\b10\.\d{4,9}/[^\s\"]+")
_ARXIV_NUMBER = r"(\d{4}\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?"
_BARE_ARXIV = pattern(_ARXIV_NUMBER)
_NAMED_ARXIV = pattern(rf"(?i:arxiv(?:\.org[/:](?:abs/|pdf/|html/)?|[:. ] ?)|\babs/){_ARXIV_NUMBER}(?!\d)")
_WEB_LINK = pattern(r"https?://[^\s/]\S*", re.IGNORECASE)
_OPENREVIEW = pattern(r"openreview\.net/(?:forum|pdf)\?id=([\w-]+)")
_CODE_HOSTS = r"(?:git(?:hub|lab)\.com|(?:bitbucket|codeberg|pypi)\.org|huggingface\.co|anonymous\.4open\.science)"
_CODE = pattern(rf"(?:https?://)?(?:www\.)?\b{_CODE_HOSTS}/[\w./~%#=+-]*[\w/]")
_ENDS_A_HOST = pattern(r"\.(?:com|org|co|science)/")  # quick to rule out, which `_CODE` is not
_LONGEST_START = len("https://www.anonymous.4open")


def doi_in(text: str) -> str | None:
    """The DOI in a field or link, in lower case."""
    found = _DOI.search(unquote(text) if "%" in text else text)
    if not found:
        return None
    doi = found[0].replace("\\_", "_").rstrip(".,;}").lower()
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi


def arxiv_id_in(text: str) -> str | None:
    """The arXiv id, without its version, in a link, a citation or a field that holds it alone."""
    found = _BARE_ARXIV.fullmatch(text.strip()) or _NAMED_ARXIV.search(text)
    return re.sub(r"\.[A-Z]{2}/", "/", found[1]) if found else None


def arxiv_citation(note: str) -> str:
    """The line of a note that gives the paper's own arXiv id. One in passing may be another paper's."""
    found = re.search(r"(?im)^(?:preprint,? |_?eprint:? |https?://)?arxiv.{0,100}", note)
    return found[0] if found else ""


def openreview_id_in(text: str) -> str | None:
    found = _OPENREVIEW.search(text)
    return found[1] if found else None


def is_web_link(text: str) -> bool:
    return bool(_WEB_LINK.fullmatch(text)) and text.isprintable()


def typed_references(arguments: Sequence[str]) -> list[str]:
    """Ids, links and quoted titles as they are, and each run of loose words as one title."""

    def is_word(text: str) -> bool:
        return " " not in text and not (arxiv_id_in(text) or doi_in(text) or is_web_link(text))

    return [each for loose, run in groupby(arguments, is_word) for each in ([" ".join(run)] if loose else run)]


def code_links(abstract: str) -> list[str]:
    """The links in an abstract that lead to code or data."""
    if "/" not in abstract or not (host := _ENDS_A_HOST.search(abstract)):
        return []
    found = _CODE.findall(abstract, max(0, host.start() - _LONGEST_START))
    return list(dict.fromkeys(link if "://" in link else f"https://{link}" for link in found))


def other_links(abstract: str) -> list[str]:
    """The abstract's remaining links, such as a project page."""
    return list(dict.fromkeys(link for link in URL.findall(abstract) if not _CODE.match(link)))
