"""What a user may type to name a paper, and whether the library has that paper already."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import parse_qsl

from shortlist.db.store import Store
from shortlist.matching import fingerprints
from shortlist.matching.titles import is_common_title
from shortlist.model import Paper
from shortlist.text.markup.clean import clean_line
from shortlist.text.metadata import links

_PUBMED = re.compile(
    r"(?i)(?:pmid:? ?|\S*pubmed\.ncbi\.nlm\.nih\.gov/|\S*ncbi\.nlm\.nih\.gov/pubmed/)(\d{1,9})(?:[/?#]\S*)?"
)
_PUBMED_CENTRAL = re.compile(r"(?i)(?:pmcid:? ?)?pmc(\d{4,9})")
_ANTHOLOGY = re.compile(
    r"(?:aclanthology\.org|aclweb\.org/anthology)/(\d{4}\.[\w-]+\.\d+|[A-Z]\d\d-\d{4})(?:v\d)?(?:\.\w+|/)?(?:[?#]|$)"
)
_PMLR = re.compile(r"proceedings\.mlr\.press/(v\d+/[\w-]+)|/mlresearch/(v\d+)/main/assets(/[\w-]+)")
_PAGE_OF_A_DOI = re.compile(r"(?:/(?:abstract|full|e?pdf|meta)|\.pdf|/)$")
_PAGE_OF_A_PREPRINT = re.compile(r"^(10\.(?:1101|64898)/[\d.]+)v\d+.*")
# Silverchair's sites follow the DOI with their own number for the article, and perhaps its title.
_SILVERCHAIR = re.compile(
    r"(?i)/(?:article[\w-]*|advance-article[\w-]*)/doi/(10\.\d+/\S+?)/\d{4,}(?:/[^/]*[a-z][^/]*)?/?$"
)
_DISCUSSION_PAGE = re.compile(r"huggingface\.co/papers/")
_PLACE_ON_A_PAGE = re.compile(r"#[\w.:=-]*$")  # "#/paper/7" names a page of its own
_PAGES = {"anthology": "https://aclanthology.org/{}/", "pmlr": "https://proceedings.mlr.press/{}.html"}
_COLUMNS = ("arxiv_id", "doi", "pmid", "openreview_id", "url")


@dataclass(frozen=True, slots=True)
class Reference:
    kind: Literal["arxiv_id", "doi", "pmid", "isbn", "anthology", "pmlr", "openreview_id", "url", "title", "mistyped"]
    value: str


def _doi_in_link(link: str) -> str | None:
    """The DOI in a link's path, or else in its query, as at PLOS."""
    path, _, query = link.partition("#")[0].partition("?")
    if found := _SILVERCHAIR.search(path):
        return links.doi_in(found[1])
    named = (value for name, value in parse_qsl(query) if name.lower() in ("id", "doi", "identifiervalue"))
    return links.doi_in(path) or links.doi_in(" ".join(named))


def parsed(text: str) -> Reference:
    is_link = links.is_link(text)
    doi = _doi_in_link(text) if is_link else links.doi_in(text)
    arxiv_id = links.arxiv_id_in(_DISCUSSION_PAGE.sub("arxiv.org/abs/", text))
    if arxiv_id and (not doi or doi.startswith("10.48550/")):
        return Reference("arxiv_id", arxiv_id)
    if doi:
        on_a_page = is_link and "doi.org/" not in text
        return Reference("doi", _PAGE_OF_A_PREPRINT.sub(r"\1", _PAGE_OF_A_DOI.sub("", doi)) if on_a_page else doi)
    if found := _PUBMED.fullmatch(text):
        return Reference("pmid", found[1])
    if found := _PUBMED_CENTRAL.fullmatch(text):
        return Reference("url", f"https://pmc.ncbi.nlm.nih.gov/articles/PMC{found[1]}/")
    if isbn := links.isbn_in(text):
        return Reference("isbn", isbn)
    if not is_link:
        return Reference("mistyped" if links.looks_like_an_id(text) else "title", text)
    if found := _ANTHOLOGY.search(text):
        return Reference("anthology", found[1])
    if found := _PMLR.search(text):
        return Reference("pmlr", "".join(found.groups("")))
    forum = links.openreview_id_in(text)
    page = _PLACE_ON_A_PAGE.sub("", text if "://" in text else f"https://{text}")
    return Reference("openreview_id", forum) if forum else Reference("url", page)


def in_library(store: Store, references: Sequence[Reference]) -> dict[Reference, list[int]]:
    """The papers that each reference may mean. One that means none is left out."""
    by_column = {
        column: store.papers.having(column, (each.value for each in references if each.kind == column))
        for column in _COLUMNS
    }
    pages = {each: _PAGES[each.kind].format(each.value) for each in references if each.kind in _PAGES}
    by_page = store.papers.having("url", [each for page in pages.values() for each in (page, page.rstrip("/"))])
    found = {}
    for each in references:
        page = pages.get(each, "")
        if paper := by_column.get(each.kind, {}).get(each.value) or by_page.get(page) or by_page.get(page.rstrip("/")):
            found[each] = [paper]
        elif each.kind in ("title", "mistyped") and (papers := _called(store, each.value)):
            found[each] = papers
    return found


def _called(store: Store, text: str) -> list[int]:
    """The papers whose key or whole title is `text`, whatever their authors."""
    if by_key := store.papers.with_keys([text]):
        return list(by_key.values())
    typed = Paper(0, "", clean_line(text))
    if is_common_title(typed.title):
        return []
    alike = {paper for ids in store.imports.papers_with(fingerprints.fingerprints(typed)).values() for paper in ids}
    papers = store.papers.get(sorted(alike))
    return [paper.id for paper in papers if fingerprints.title_letters(paper) == fingerprints.title_letters(typed)]
