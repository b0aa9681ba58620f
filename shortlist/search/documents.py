"""What the index holds for each paper."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING

import tantivy

from shortlist.search.query import HAS
from shortlist.text import acronyms
from shortlist.text.folding import fold, label
from shortlist.text.links import code_links
from shortlist.text.maths import readable
from shortlist.text.tags import with_parents

if TYPE_CHECKING:
    from shortlist.model import Paper

LAYOUT = 3  # raise it with any change to this module or to folding: older indexes are then rebuilt
FACETS = ("venue", "year", "status", "tag")
HEAD = 2  # prefixes up to this length are indexed, because they have too many completions to walk
EVERY_PAPER = "paper"  # a label that the checkpoint's document lacks

_IDS = 2**32
_first_two = itemgetter(slice(HEAD))
_first = itemgetter(0)
_named = attrgetter("venue", "year", "decision", "doi", "arxiv_id")
_had = attrgetter("note", "tags", "rating", "pdf", "doi", "abstract")  # in the order of HAS
_label, _folded = lru_cache(maxsize=1024)(label), lru_cache(maxsize=16)(fold)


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
    # `words` is the abstract and then the paper's other words, which `outside` names. So one field is both the
    # whole vocabulary and, less `outside`, the abstract: a field for each would take a third longer to index.
    for name in ("title", "author", "keyword", "note", "source", "words"):
        builder.add_text_field(name, tokenizer_name="words")
    for name in ("outside", "heads", "title_heads"):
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


def _labels(paper: Paper, tags: Iterable[str], lists: Iterable[str]) -> Iterator[str]:
    yield from (EVERY_PAPER, f"status:{paper.status}", f"key:{paper.key.casefold()}")
    if paper.url:
        yield f"url:{paper.url}"
    for field, value in zip(("venue", "year", "decision", "doi", "arxiv"), _named(paper), strict=True):
        if value:
            yield f"{field}:{_label(str(value))}"
    for name, present in zip(HAS, (*_had(paper), code_links(paper.abstract)), strict=True):
        if present:
            yield f"has:{name}"
    for tag in tags:
        yield f"tag:{_label(tag)}"
    for name in lists:
        yield f"list:{_label(name)}"


def _add_texts(doc: tantivy.Document, paper: Paper) -> None:
    add = doc.add_text
    title, abstract = fold(readable(paper.title)), fold(readable(paper.abstract))
    authors, keywords = fold(" ".join(paper.authors)), fold(" ".join(paper.keywords))
    note, tags = fold(paper.note), fold(" ".join(paper.tags))
    for field, text in (("title", title), ("author", authors), ("keyword", keywords), ("note", note)):
        if text:
            add(field, text)
            add("text", text)
    add("text", abstract)
    if tags:
        add("text", tags)
    title_words, in_abstract = title.split(), set(abstract.split())
    elsewhere = set(f"{title} {authors} {keywords} {note} {tags}".split()) - in_abstract
    outside = " ".join(elsewhere)
    add("title_stems", title)
    add("by_title", " ".join(title_words)[:200] or " ")
    add("words", abstract)
    add("words", outside)
    add("outside", outside)
    add("heads", _heads(chain(in_abstract, elsewhere)))
    add("title_heads", _heads(title_words))
    add("source", _folded(paper.source or ""))


def document(paper: Paper, import_id: int, lists: Iterable[str]) -> tantivy.Document:
    doc = tantivy.Document()
    _add_texts(doc, paper)
    add_text, add_integer = doc.add_text, doc.add_integer
    add_text("status", paper.status)
    if paper.venue:
        add_text("venue", paper.venue)
    tags = {parent for tag in paper.tags for parent in with_parents(tag)}
    for tag in tags:
        add_text("tag", tag)
    for each in _labels(paper, tags, lists):
        add_text("labels", each)
    for acronym, long_form in acronyms.definitions(f"{paper.title} . {paper.abstract}"):
        spelled = " ".join(map(stem, long_form))
        add_text("acronyms", f"{acronym}={spelled}")
        add_text("acronyms", f"{spelled}>{acronym}")
    add_integer("id", paper.id)
    # Ties go to the paper that came first in its file.
    for field, number in (("by_added", import_id), ("by_year", paper.year), ("by_rating", paper.rating)):
        add_integer(field, int(number or 0) * _IDS - paper.id)
    for field, number in (("year", paper.year), ("rating", paper.rating)):
        if number:
            add_integer(field, int(number))
    return doc
