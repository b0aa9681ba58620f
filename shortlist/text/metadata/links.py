"""Identifiers and links, however they are written."""

import re
from collections.abc import Sequence
from itertools import cycle, groupby
from operator import mul
from urllib.parse import unquote

from shortlist.text.markup.spans import URL

_DOI = r"\b10\.\d{4,9}/[^\s\"]+"
_ARXIV_NUMBER = r"(\d{4}\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?"
_NAMED_ARXIV = rf"(?i:arxiv(?:\.org[/:](?:abs/|pdf/|html/)?|[:. ] ?)|\babs/){_ARXIV_NUMBER}(?!\d)"
_WEB_LINK = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
_LINK = re.compile(r"(?i)(?:[a-z]+://|www\.|[\w.-]+\.[a-z]{2,}/)\S*")
_SCHEMES = "arxiv|doi|pmid|pmcid|pmc|isbn(?:-1[03])?|issn|hdl|urn|corpusid|s2cid|ssrn|hal|oclc|jstor|lccn"
_LIKE_AN_ID = re.compile(
    rf"(?i)(?:{_SCHEMES})(?:: ?\S*|:? ?[\dx -]+)|10\.\d\S*|[\d\W_]*(?:v\d+)?|[a-z.-]+/\d+"
    rf"|\S*(?:\d{{5}}|\d{{4}}[./:]|\d\d-\d{{4}})\S*"
)
_OPENREVIEW = r"openreview\.net/(?:forum|pdf)\?id=([\w-]+)"
_CODE_HOSTS = r"(?:git(?:hub|lab)\.com|(?:bitbucket|codeberg|pypi)\.org|huggingface\.co|anonymous\.4open\.science)"
_CODE = rf"(?:https?://)?(?:www\.)?\b{_CODE_HOSTS}/[\w./~%#=+-]*[\w/]"


def doi_in(text: str) -> str | None:
    """The DOI in a field or link, in lower case."""
    found = re.search(_DOI, unquote(text) if "%" in text else text)
    if not found:
        return None
    doi = found[0].replace("\\_", "_").rstrip(".,;}").lower()
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi


def arxiv_id_in(text: str) -> str | None:
    """The arXiv id, without its version, in a link, a citation or a field that holds it alone."""
    found = re.fullmatch(_ARXIV_NUMBER, text.strip()) or re.search(_NAMED_ARXIV, text)
    return re.sub(r"\.[A-Z]{2}/", "/", found[1]) if found else None


def arxiv_citation(note: str) -> str:
    """The line of a note that gives the paper's own arXiv id. One in passing may be another paper's."""
    found = re.search(r"(?im)^(?:preprint,? |_?eprint:? |https?://)?arxiv.{0,100}", note)
    return found[0] if found else ""


def openreview_id_in(text: str) -> str | None:
    found = re.search(_OPENREVIEW, text)
    return found[1] if found else None


def is_link(text: str) -> bool:
    """Whether it is meant as one, even without its "https://"."""
    return bool(_LINK.fullmatch(text))


def is_web_link(text: str) -> bool:
    return bool(_WEB_LINK.fullmatch(text)) and text.isprintable()


def isbn_in(text: str) -> str | None:
    """The digits of an ISBN that stands alone, if its check digit is right."""
    found = re.fullmatch(r"(?:ISBN(?:-1[03])?:? ?)?((?:\d[ -]?){9}[\dX]|97[89][ -]?(?:\d[ -]?){10})", text.upper())
    digits = [10 if each == "X" else int(each) for each in re.findall(r"[\dX]", found[1])] if found else []
    weights, modulus = (range(10, 0, -1), 11) if len(digits) == 10 else (cycle((1, 3)), 10)
    is_right = found and not sum(map(mul, digits, weights)) % modulus
    return re.sub(r"[ -]", "", found[1]) if found and is_right else None


def looks_like_an_id(text: str) -> bool:
    """Whether it names a work by some scheme, known or not, and so cannot be a title."""
    return bool(_LIKE_AN_ID.fullmatch(text))


def typed_references(arguments: Sequence[str]) -> list[str]:
    """Ids, links and quoted titles as they are, and each run of loose words as one title."""
    joined: list[str] = []
    for each in arguments:
        if joined and re.fullmatch(f"(?i)(?:{_SCHEMES}):?", joined[-1]) and re.search(r"\d", each):
            joined[-1] += f" {each}"
        else:
            joined.append(each.rstrip(",;") if is_link(each) or re.search(r"\d{5}", each) else each)

    def is_word(text: str) -> bool:
        is_id = arxiv_id_in(text) or doi_in(text) or isbn_in(text) or re.match(f"(?i)(?:{_SCHEMES}):?\\d", text)
        return " " not in text and not (is_id or is_link(text))

    return [each for loose, run in groupby(joined, is_word) for each in ([" ".join(run)] if loose else run)]


def code_links(abstract: str) -> list[str]:
    """The links in an abstract that lead to code or data."""
    may_have_one = any(end in abstract for end in (".com/", ".org/", ".co/", ".science/"))
    found = re.findall(_CODE, abstract) if may_have_one else []
    return list(dict.fromkeys(link if "://" in link else f"https://{link}" for link in found))


def other_links(abstract: str) -> list[str]:
    """The abstract's remaining links, such as a project page."""
    return list(dict.fromkeys(link for link in re.findall(URL, abstract) if not re.match(_CODE, link)))
