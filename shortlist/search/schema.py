"""The index's fields, and its record of how far it has got."""

import json
from dataclasses import dataclass
from functools import cache

import tantivy
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from shortlist.db.engine.changes import Checkpoint

LAYOUT = 13  # raise it with any change to the fields, to documents.py or to folding: older indexes are then rebuilt
FACETS = ("is", "venue", "year", "status", "tag", "list")
HEAD = 2  # prefixes up to this length are indexed, because they have too many completions to walk
# Each paper is one bit of one of the `WORDS` of its `block`. A word is whole bytes, and a float holds its sum exactly.
WORDS, WORD_BITS = ("bits0", "bits1", "bits2", "bits3"), 48
EVERY_PAPER = "paper"  # a label that the checkpoint's document lacks


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("id", indexed=True, fast=True)
    for name in ("year", "by_added", "by_year", "block", *WORDS):
        builder.add_integer_field(name, fast=True)
    # Python folds all text, and stems queries with tantivy's own stemmer, so that they agree with the index.
    for name in ("text", "title_stems"):  # of every searched field, and of the title
        builder.add_text_field(name, tokenizer_name="stems")
    # `words` is the abstract and then the paper's other words, which `outside` names. So one field is both the
    # whole vocabulary and, less `outside`, the abstract: a field for each would take a third longer to index.
    for name in ("title", "author", "keyword", "note", "highlight", "source", "words"):
        builder.add_text_field(name, tokenizer_name="words")
    for name in ("outside", "heads", "title_heads"):
        builder.add_text_field(name, tokenizer_name="words", index_option="basic")
    for name in ("labels", "acronyms"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("venue", "by_title"):
        builder.add_text_field(name, fast=True, tokenizer_name="column", index_option="basic")
    builder.add_bytes_field("checkpoint", stored=True)
    return builder.build()


def open_index(folder: str | None = None) -> tantivy.Index:
    """With no folder, it is a new one in memory."""
    index = tantivy.Index(schema(), folder)
    index.register_tokenizer("words", TextAnalyzerBuilder(Tokenizer.whitespace()).build())
    index.register_tokenizer(
        "stems", TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.stemmer("english")).build()
    )
    # A column is only counted and sorted by, so it keeps its whole value and gives no terms to search for.
    index.register_fast_field_tokenizer("column", TextAnalyzerBuilder(Tokenizer.raw()).build())
    index.register_tokenizer("column", TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.remove_long(0)).build())
    index.config_reader(reload_policy="manual")
    return index


@dataclass(frozen=True, slots=True)
class Indexed:
    """How far an index has got. It is kept in a document of the index, so that both commit together."""

    checkpoint: Checkpoint
    highest_id: int

    def document(self) -> tantivy.Document:
        document = tantivy.Document()
        document.add_integer("id", 0)
        document.add_bytes("checkpoint", json.dumps([LAYOUT, *self.checkpoint, self.highest_id]).encode())
        return document


def indexed_by(searcher: tantivy.Searcher) -> Indexed | None:
    if not (hits := searcher.search(tantivy.Query.term_query(schema(), "id", 0), 1).hits):
        return None
    layout, change, nonce, highest = json.loads(bytes(searcher.doc(hits[0][1])["checkpoint"][0]))
    return Indexed(Checkpoint(change, nonce), highest) if layout == LAYOUT else None
