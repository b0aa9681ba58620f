"""What the index holds for each paper.

A document is written as JSON, which tantivy takes in one call. Folded text needs no escaping there.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, compress
from operator import itemgetter

from shortlist.db.searched import Searched
from shortlist.search.query import HAS
from shortlist.search.schema import EVERY_PAPER, HEAD
from shortlist.search.stemming import stem
from shortlist.text import acronyms
from shortlist.text.folding import fold, label, words
from shortlist.text.links import code_links
from shortlist.text.maths import readable
from shortlist.text.tags import with_parents

_IDS = 2**32
_HAS = [f'"has:{name}"' for name in HAS]
_first_two, _first = itemgetter(slice(HEAD)), itemgetter(0)
_folded = lru_cache(maxsize=16)(fold)
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def _heads(words: Iterable[str]) -> str:
    heads = set(map(_first_two, words))
    return " ".join([*heads, *set(map(_first, heads))])


def _array_words(array: str) -> list[str]:
    """Folding drops JSON's punctuation, so only an escape calls for parsing it."""
    if array == "[]":
        return []
    return words(" ".join(map(str, json.loads(array))) if "\\" in array else array)


def _texts(paper: Searched, title: list[str]) -> str:
    folded = fold(readable(paper.abstract))
    abstract, authors, keywords = folded.split(), _array_words(paper.authors), _array_words(paper.keywords)
    note, tags = words(paper.note), words(paper.tags or "")
    title_stems, title_text = " ".join(map(stem, title)), " ".join(title)
    stems = '", "'.join([" ".join(map(stem, each)) for each in (authors, keywords, note, abstract, tags) if each])
    in_abstract = set(abstract)
    elsewhere = {*title, *authors, *keywords, *note, *tags} - in_abstract
    outside = " ".join(elsewhere)
    return (
        f'"text": ["{title_stems}", "{stems}"], "title_stems": "{title_stems}", "title": "{title_text}", '
        f'"by_title": "{title_text[:200] or " "}", "author": "{" ".join(authors)}", "keyword": "{" ".join(keywords)}", '
        f'"note": "{" ".join(note)}", "source": "{_folded(paper.source)}", "words": ["{folded}", "{outside}"], '
        f'"outside": "{outside}", "heads": "{_heads(chain(in_abstract, elsewhere))}", "title_heads": "{_heads(title)}"'
    )


def _labelled(field: str, value: object) -> str:
    return _quoted(f"{field}:{label(str(value))}")


@lru_cache(maxsize=1024)
def _shared_labels(status: str, venue: str | None, year: int | None, decision: str | None) -> tuple[str, ...]:
    named = {"status": status, "venue": venue, "year": year, "decision": decision}
    return _quoted(EVERY_PAPER), *(_labelled(field, value) for field, value in named.items() if value)


def _labels(paper: Searched, title: list[str], tags: Iterable[str]) -> list[str]:
    # In the order of HAS.
    has = (paper.note, paper.tags, paper.rating, paper.pdf, paper.doi, paper.abstract, code_links(paper.abstract))
    labels = [
        *_shared_labels(paper.status, paper.venue, paper.year, paper.decision),
        *compress(_HAS, has),
        _quoted(f"key:{paper.key.casefold()}"),
        f'"title_words:{len(title)}"',
    ]
    if paper.url:
        labels.append(_quoted(f"url:{paper.url}"))
    if paper.doi:
        labels.append(_labelled("doi", paper.doi))
    if paper.arxiv_id:
        labels.append(_labelled("arxiv", paper.arxiv_id))
    if paper.lists:
        labels += [_labelled("list", name) for name in paper.lists.split("\n")]
    return labels + [_labelled("tag", tag) for tag in tags]


def _acronyms(paper: Searched) -> list[str]:
    found = []
    for acronym, long_form in acronyms.definitions(f"{paper.title} . {paper.abstract}"):
        spelled = " ".join(map(stem, long_form))
        found.append(f'"{acronym}={spelled}", "{spelled}>{acronym}"')
    return found


def document(paper: Searched) -> str:
    title, year, rating = words(readable(paper.title)), paper.year or 0, paper.rating or 0
    fields = [
        _texts(paper, title),
        f'"id": {paper.id}, "status": {_quoted(paper.status)}, "acronyms": [{", ".join(_acronyms(paper))}]',
        # Ties go to the paper that came first in its file.
        f'"by_added": {paper.import_id * _IDS - paper.id}, "by_year": {year * _IDS - paper.id}',
        f'"by_rating": {rating * _IDS - paper.id}',
    ]
    tags = {parent for tag in paper.tags.split("\n") for parent in with_parents(tag)} if paper.tags else ()
    fields.append(f'"labels": [{", ".join(_labels(paper, title, tags))}]')
    for name, value in (("venue", paper.venue), ("tag", list(tags)), ("year", year), ("rating", rating)):
        if value:
            fields.append(f'"{name}": {value if isinstance(value, int) else _quoted(value)}')
    return f"{{{', '.join(fields)}}}"
