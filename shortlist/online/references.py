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

_LINK = re.compile(r"(?i)(?:[a-z]+://|www\.|[\w.-]+\.[a-z]{2,}/)\S*")
_MEANT_AS_ID = re.compile(r"(?i)(?:arxiv|doi): ?\S*|10\.\d\S*|[\d\W_]*(?:v\d+)?|[a-z.-]+/\d+")
_PAGE_OF_A_DOI = re.compile(r"(?:/(?:abstract|full|e?pdf|meta)|\.pdf|/)$")
_PAGE_OF_A_PREPRINT = re.compile(r"^(10\.(?:1101|64898)/[\d.]+)v\d+.*")
# Silverchair's sites follow the DOI with their own number for the article, and perhaps its title.
_SILVERCHAIR = re.compile(
    r"(?i)/(?:article[\w-]*|advance-article[\w-]*)/doi/(10\.\d+/\S+?)/\d{4,}(?:/[^/]*[a-z][^/]*)?/?$"
)
_DISCUSSION_PAGE = re.compile(r"huggingface\.co/papers/")
_COLUMNS = ("arxiv_id", "doi", "openreview_id", "url")


@dataclass(frozen=True, slots=True)
class Reference:
    kind: Literal["arxiv_id", "doi", "openreview_id", "url", "title", "mistyped"]
    value: str


def _doi_in_link(link: str) -> str | None:
    """The DOI in a link's path, or else in its query, as at PLOS."""
    path, _, query = link.partition("#")[0].partition("?")
    if found := _SILVERCHAIR.search(path):
        return links.doi_in(found[1])
    named = (value for name, value in parse_qsl(query) if name.lower() in ("id", "doi", "identifiervalue"))
    return links.doi_in(path) or links.doi_in(" ".join(named))


def parsed(text: str) -> Reference:
    is_link = bool(_LINK.fullmatch(text))
    doi = _doi_in_link(text) if is_link else links.doi_in(text)
    arxiv_id = links.arxiv_id_in(_DISCUSSION_PAGE.sub("arxiv.org/abs/", text))
    if arxiv_id and (not doi or doi.startswith("10.48550/")):
        return Reference("arxiv_id", arxiv_id)
    if doi:
        on_a_page = is_link and "doi.org/" not in text
        return Reference("doi", _PAGE_OF_A_PREPRINT.sub(r"\1", _PAGE_OF_A_DOI.sub("", doi)) if on_a_page else doi)
    if is_link:
        forum = links.openreview_id_in(text)
        return Reference("openreview_id", forum) if forum else Reference("url", text)
    return Reference("mistyped" if _MEANT_AS_ID.fullmatch(text) else "title", text)


def in_library(store: Store, references: Sequence[Reference]) -> dict[Reference, list[int]]:
    """The papers that each reference may mean. One that means none is left out."""
    by_column = {
        column: store.papers.having(column, (each.value for each in references if each.kind == column))
        for column in _COLUMNS
    }
    found = {}
    for each in references:
        if paper := by_column.get(each.kind, {}).get(each.value):
            found[each] = [paper]
        elif each.kind == "title" and (papers := _called(store, each.value)):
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
