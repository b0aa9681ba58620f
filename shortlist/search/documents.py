"""What the index holds for each paper."""

import json
from collections.abc import Iterable

from shortlist.db.caches.index_rows import IndexRow
from shortlist.search.schema import EVERY_PAPER, HEAD, WORD_BITS, WORDS
from shortlist.text.language import acronyms
from shortlist.text.language.folding import fold, label, stem, words
from shortlist.text.markup.maths import readable
from shortlist.text.metadata.links import code_links

_IDS = 2**32


def _heads(words: Iterable[str]) -> str:
    """The first letter, and the first two, of each word."""
    heads = {word[:HEAD] for word in words}
    return " ".join([*heads, *{head[0] for head in heads}])


def _texts(paper: IndexRow, title: list[str]) -> dict[str, object]:
    authors, keywords = (words(" ".join(map(str, json.loads(array)))) for array in (paper.authors, paper.keywords))
    abstract, note, marked = words(readable(paper.abstract)), words(paper.note), words(paper.highlights)
    parts = [" ".join(each) for each in (title, authors, keywords, note, marked, abstract)]
    in_abstract = set(abstract)
    outside = {*title, *authors, *keywords, *note, *marked} - in_abstract
    fields = {"title": title, "author": authors, "keyword": keywords, "note": note, "outside": outside}
    fields |= {"highlight": marked} if marked else {}
    return {name: " ".join(each) for name, each in fields.items()} | {
        "text": [parts[0], *filter(None, parts[1:])],
        "title_stems": parts[0],
        "source": fold(paper.source),
        "words": [parts[-1], " ".join(outside)],
        "heads": _heads(in_abstract | outside),
        "title_heads": _heads(title),
    }


def _labels(paper: IndexRow, title: list[str]) -> list[str]:
    """What the exact filters look for, each as "field:value"."""
    has = {name: getattr(paper, name) for name in ("note", "pdf", "doi", "abstract")} | {
        "code": code_links(paper.abstract),
        "highlight": paper.highlights,
    }
    named = [("venue", paper.venue), ("year", paper.year), ("decision", paper.decision)]
    named += [("doi", paper.doi), ("arxiv", paper.arxiv_id), ("key", paper.key), ("title_words", str(len(title)))]
    named += [("key", alias) for alias in paper.aliases.split()]
    named += [("is", "retracted")] if paper.is_retracted else []
    named += [("has", name) for name, value in has.items() if value]
    return [EVERY_PAPER, *(f"{field}:{label(str(value))}" for field, value in [*named, ("url", paper.url)] if value)]


def _acronyms(paper: IndexRow) -> list[str]:
    """Each definition both ways round, so that a prefix finds it from either end."""
    found = []
    for acronym, long_form in acronyms.definitions(f"{paper.title} . {paper.abstract}"):
        spelled = " ".join(map(stem, long_form))
        found += [f"{acronym}={spelled}", f"{spelled}>{acronym}"]
    return found


def document(paper: IndexRow) -> str:
    """The paper's document as JSON, which tantivy takes in one call."""
    title = words(readable(paper.title))
    columns = {"venue": paper.venue, "year": paper.year}
    orders = {"by_added": paper.import_id, "by_year": paper.year or 0}
    block, word = divmod(paper.id // WORD_BITS, len(WORDS))
    return json.dumps(
        _texts(paper, title)
        | {name: value for name, value in columns.items() if value}
        | {name: value * _IDS - paper.id for name, value in orders.items()}  # ties go to the first in its file
        | {"id": paper.id, "by_title": " ".join(title)[:200] or " "}
        | {"block": block, WORDS[word]: 1 << paper.id % WORD_BITS}
        | {"labels": _labels(paper, title), "acronyms": _acronyms(paper)}
    )
