"""What the index holds for each paper."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from operator import itemgetter

import tantivy

from shortlist.model import Paper
from shortlist.text import acronyms
from shortlist.text.folding import fold, label
from shortlist.text.links import code_links
from shortlist.text.maths import readable
from shortlist.text.tags import with_parents

LAYOUT = 1  # raise it with any change to this module or to folding: older indexes are then rebuilt
FACETS = ("venue", "year", "status", "tag")
HEAD = 2  # prefixes up to this length are indexed, because they have too many completions to walk
EVERY_PAPER = "paper"  # a label that the checkpoint's document lacks

_IDS = 2**32
_first_two = itemgetter(slice(HEAD))
_first = itemgetter(0)


def _analyzer(*, stems: bool) -> tantivy.TextAnalyzer:
    # `fold` has done the rest, in Python, so that queries and highlighting agree with the index.
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    return (builder.filter(tantivy.Filter.stemmer("english")) if stems else builder).build()


_STEMMER = _analyzer(stems=True)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return "".join(_STEMMER.analyze(word)) or word


def stems(folded: str) -> list[str]:
    return _STEMMER.analyze(folded)


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("id", indexed=True, fast=True)
    for name in ("year", "rating", "by_added", "by_year", "by_rating"):
        builder.add_integer_field(name, fast=True)
    builder.add_text_field("text", tokenizer_name="stems")  # every searched field, for matching
    builder.add_text_field("title_stems", tokenizer_name="stems")
    for name in ("title", "author", "abstract", "keyword", "note", "source"):
        builder.add_text_field(name, tokenizer_name="words")
    for name in ("words", "heads", "title_heads"):  # the vocabulary, and its short prefixes
        builder.add_text_field(name, tokenizer_name="words", index_option="basic")
    for name in ("labels", "acronyms"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("venue", "status", "tag", "by_title"):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("checkpoint", stored=True)
    return builder.build()


def prepared(index: tantivy.Index) -> tantivy.Index:
    index.register_tokenizer("words", _analyzer(stems=False))
    index.register_tokenizer("stems", _analyzer(stems=True))
    index.config_reader(reload_policy="manual")
    return index


def _heads(words: Iterable[str]) -> str:
    heads = set(map(_first_two, words))
    return " ".join(heads.union(map(_first, heads)))


def _labels(paper: Paper, tags: Iterable[str], lists: Iterable[str]) -> list[str]:
    has = {
        "note": paper.note,
        "tag": paper.tags,
        "rating": paper.rating,
        "pdf": paper.pdf,
        "doi": paper.doi,
        "abstract": paper.abstract,
        "code": code_links(paper.abstract),
    }
    named = {"venue": paper.venue, "decision": paper.decision, "doi": paper.doi, "arxiv": paper.arxiv_id}
    return [
        EVERY_PAPER,
        f"status:{paper.status}",
        f"key:{paper.key.casefold()}",
        *([f"url:{paper.url}"] if paper.url else []),
        *(f"{field}:{label(value)}" for field, value in named.items() if value),
        *(f"has:{name}" for name, present in has.items() if present),
        *(f"tag:{label(tag)}" for tag in tags),
        *(f"list:{label(name)}" for name in lists),
    ]


def document(paper: Paper, import_id: int, lists: Iterable[str]) -> tantivy.Document:
    doc = tantivy.Document()
    add_text, add_integer = doc.add_text, doc.add_integer
    title, abstract = fold(readable(paper.title)), fold(readable(paper.abstract))
    authors, tags = (
        fold(" ".join(paper.authors)),
        {parent for tag in paper.tags for parent in with_parents(tag)},
    )
    keywords, note = fold(" ".join(paper.keywords)), fold(paper.note)
    searched = (title, authors, abstract, keywords, note, fold(" ".join(paper.tags)))
    for part in filter(None, searched):
        add_text("text", part)
    vocabulary = set(" ".join(searched).split())
    title_words = title.split()
    for field, text in (
        *(("title", title), ("title_stems", title), ("author", authors), ("abstract", abstract)),
        *(
            ("keyword", keywords),
            ("note", note),
            ("source", fold(paper.source or "")),
            ("venue", paper.venue),
        ),
        *(
            ("words", " ".join(vocabulary)),
            ("heads", _heads(vocabulary)),
            ("title_heads", _heads(title_words)),
        ),
        *(("status", paper.status), ("by_title", " ".join(title_words)[:200] or " ")),
    ):
        if text:
            add_text(field, text)
    for field, values in (("labels", _labels(paper, tags, lists)), ("tag", tags)):
        for value in values:
            add_text(field, value)
    for acronym, long_form in acronyms.definitions(f"{paper.title} . {paper.abstract}"):
        spelled = " ".join(map(stem, long_form))
        add_text("acronyms", f"{acronym}={spelled}")
        add_text("acronyms", f"{spelled}>{acronym}")
    add_integer("id", paper.id)
    # Ties go to the paper that came first in its file.
    for field, number in (("added", import_id), ("year", paper.year), ("rating", paper.rating)):
        add_integer(f"by_{field}", (number or 0) * _IDS - paper.id)
        if number and field != "added":
            add_integer(field, number)
    return doc
