"""A query's exact conditions, as index queries."""

from __future__ import annotations

from collections.abc import Iterable

from tantivy import FieldType, Occur
from tantivy import Query as IndexQuery

from shortlist.search import spelling
from shortlist.search.query import Clause, Label, Phrase, Range
from shortlist.search.reading import phrase
from shortlist.search.schema import EVERY_PAPER, schema
from shortlist.search.stemming import stem
from shortlist.search.view import View, any_of, term
from shortlist.text.folding import label

Condition = tuple[Occur, IndexQuery]


def _label(view: View, field: str, value: str) -> IndexQuery:
    if field == "venue" and not view.frequency("labels", f"venue:{value}"):
        from shortlist.text.venues import short_venue  # slow to import

        value = label(short_venue(value)[0])  # NIPS is NeurIPS
    elif field in ("doi", "arxiv"):
        from shortlist.text.links import arxiv_id_in, doi_in

        value = (doi_in(value) if field == "doi" else arxiv_id_in(value)) or value
    return term("labels", f"{field}:{value}")


def _forms(view: View, field: str, word: str, forgiving: bool) -> list[str]:
    """The forms of `word` in `field`. Failing any, what it is the start of, or a slip for."""
    if field in ("author", "source"):
        forms = [word] if view.frequency(field, word) else []
    else:
        root = stem(word)
        forms = [
            each for each, _ in view.completions(field, root[:-1] if len(root) > 3 else root) if stem(each) == root
        ]
    if forms or not forgiving:
        return forms
    if forms := [each for each, _ in view.completions(field, word, 500)]:
        return forms
    unknown = not view.frequency("words", word)
    return [each for each, _ in spelling.corrections(view, word, unknown=True)] if unknown else []


def _in_field(field: str, words: tuple[str, ...]) -> IndexQuery:
    if field != "abstract":
        return phrase(field, words)
    return all_of([(Occur.Must, phrase("words", words)), (Occur.MustNot, term("outside", words[0]))])


def _words(view: View, clause: Phrase, words: tuple[str, ...]) -> IndexQuery:
    if clause.field is None:
        return phrase("text", tuple(map(stem, words)))
    if clause.field == "author" and len(words) > 1:  # a middle name or initial may stand between
        return IndexQuery.phrase_query(schema(), "author", list(words), slop=1)
    if len(words) > 1:
        return _in_field(clause.field, words)
    field = "words" if clause.field == "abstract" else clause.field
    forms = _forms(view, field, words[0], forgiving=not (clause.negated or clause.quoted))
    return any_of([_in_field(clause.field, (form,)) for form in forms])


def _matching(view: View, clause: Clause) -> IndexQuery:
    match clause:
        case Label(field, values):
            return any_of([_label(view, field, value) for value in values])
        case Range(field, spans):
            return any_of(
                [
                    IndexQuery.range_query(schema(), field, FieldType.Integer, max(low, 1), high)
                    for low, high in spans
                    if max(low, 1) <= high
                ]
            )
        case Phrase(choices):
            return any_of([_words(view, clause, words) for words in choices])


def conditions(view: View, clauses: Iterable[Clause]) -> list[Condition]:
    """They narrow a search and leave its scores alone."""
    return [
        (Occur.MustNot, query) if clause.negated else (Occur.Must, IndexQuery.const_score_query(query, 0))
        for clause in clauses
        for query in [_matching(view, clause)]
    ]


def all_of(parts: list[Condition]) -> IndexQuery:
    if all(occur != Occur.Must for occur, _ in parts):
        parts = [(Occur.Must, IndexQuery.const_score_query(term("labels", EVERY_PAPER), 0)), *parts]
    return parts[0][1] if len(parts) == 1 else IndexQuery.boolean_query(parts)
