"""A query's exact conditions: as index queries or, for the user's own data, as a set of ids."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tantivy import FieldType, Occur
from tantivy import Query as IndexQuery

from shortlist.db.caches.id_set import EVERY, IdSet
from shortlist.search import spelling
from shortlist.search.query import Clause, Label, Phrase, Range
from shortlist.search.schema import EVERY_PAPER, schema
from shortlist.search.snapshot import Snapshot, any_of, term, with_ids
from shortlist.search.term_expansion import phrase
from shortlist.text.language.folding import label, stem
from shortlist.text.metadata.links import arxiv_id_in, doi_in

Condition = tuple[Occur, IndexQuery]


def _label(snapshot: Snapshot, field: str, value: str) -> IndexQuery:
    if field == "venue" and not snapshot.frequency("labels", f"venue:{value}"):
        from shortlist.text.metadata.venues import short_venue  # its tables take a twentieth of a shell search to build

        value = label(short_venue(value)[0])  # NIPS is NeurIPS
    elif field in ("doi", "arxiv"):
        value = (doi_in(value) if field == "doi" else arxiv_id_in(value)) or value
    return term("labels", f"{field}:{value}")


def _forms(snapshot: Snapshot, field: str, word: str, forgiving: bool) -> list[str]:
    """The forms of `word` in `field`. Failing any, what it is the start of, or a slip for."""
    if field in ("author", "source"):
        forms = [word] if snapshot.frequency(field, word) else []
    else:
        root = stem(word)
        forms = [
            each for each, _ in snapshot.completions(field, root[:-1] if len(root) > 3 else root) if stem(each) == root
        ]
    if forms or not forgiving:
        return forms
    if forms := [each for each, _ in snapshot.completions(field, word, 500)]:
        return forms
    unknown = not snapshot.frequency("words", word)
    return [each for each, _ in spelling.corrections(snapshot, word, unknown=True)] if unknown else []


def _in_field(field: str, words: tuple[str, ...]) -> IndexQuery:
    if field != "abstract":
        return phrase(field, words)
    return all_of([(Occur.Must, phrase("words", words)), (Occur.MustNot, term("outside", words[0]))])


def word_or_plural(field: str, word: str) -> IndexQuery:
    """The papers that have `word` in `field`, in the singular or the plural."""
    return any_of([term(field, form) for form in {word, f"{word}s", word.removesuffix("s")}])


def _words(snapshot: Snapshot, clause: Phrase, words: tuple[str, ...]) -> IndexQuery:
    if clause.field == "text":
        return with_ids(snapshot.user.in_pdfs([tuple(map(stem, words))]))
    if clause.as_typed and not clause.negated:
        field = "words" if clause.field is None or clause.field == "abstract" else clause.field
        any_form = _words(snapshot, replace(clause, as_typed=False, quoted=True), words)
        tagged = snapshot.user.tagged(lambda said: clause.field is None and set(words) <= set(said))
        typed = all_of([(Occur.Must, word_or_plural(field, word)) for word in words])
        return all_of([(Occur.Must, any_form), (Occur.Must, any_of([typed, with_ids(list(tagged))]))])
    if clause.field is None:
        stems = tuple(map(stem, words))
        tagged = snapshot.user.tagged(lambda said: f" {' '.join(stems)} " in f" {' '.join(map(stem, said))} ")
        return any_of([phrase("text", stems), *([with_ids(list(tagged))] if tagged else [])])
    if clause.field == "author" and len(words) > 1:  # a middle name or initial may stand between
        return IndexQuery.phrase_query(schema(), "author", list(words), slop=1)
    if len(words) > 1:
        return _in_field(clause.field, words)
    field = "words" if clause.field == "abstract" else clause.field
    forms = _forms(snapshot, field, words[0], forgiving=not (clause.negated or clause.quoted))
    return any_of([_in_field(clause.field, (form,)) for form in forms])


def _matching(snapshot: Snapshot, clause: Clause) -> IndexQuery:
    match clause:
        case Label(field, values):
            return any_of([_label(snapshot, field, value) for value in values])
        case Range(field, spans):
            return any_of(
                [
                    IndexQuery.range_query(schema(), field, FieldType.Integer, max(low, 1), high)
                    for low, high in spans
                    if max(low, 1) <= high
                ]
            )
        case Phrase(choices):
            return any_of([_words(snapshot, clause, words) for words in choices])


def _own(snapshot: Snapshot, clause: Clause) -> IdSet | None:
    """The papers of a clause on the user's own data, or None if the index answers it."""
    if isinstance(clause, Range) and clause.field == "rating":
        rated = snapshot.user["rating"].items()
        return IdSet.union(papers for stars, papers in rated if any(a <= int(stars) <= b for a, b in clause.spans))
    if not isinstance(clause, Label):
        return None
    found = {value: snapshot.user.labelled(clause.field, value) for value in clause.values}
    if all(papers is None for papers in found.values()):
        return None
    return IdSet.union(
        snapshot.ids(_label(snapshot, clause.field, value)) if papers is None else papers
        for value, papers in found.items()
    )


@dataclass(slots=True)
class Filters:
    """Conditions that narrow a search and leave its scores alone."""

    conditions: list[Condition] = field(default_factory=list)
    among: IdSet = EVERY

    def __add__(self, other: "Filters") -> "Filters":
        return Filters(self.conditions + other.conditions, self.among & other.among)


def filters(snapshot: Snapshot, clauses: Iterable[Clause]) -> Filters:
    found = Filters()
    for clause in clauses:
        if (papers := _own(snapshot, clause)) is not None:
            found.among &= ~papers if clause.negated else papers
        elif clause.negated:
            found.conditions.append((Occur.MustNot, _matching(snapshot, clause)))
        else:
            found.conditions.append((Occur.Must, IndexQuery.const_score_query(_matching(snapshot, clause), 0)))
    return found


def all_of(parts: list[Condition]) -> IndexQuery:
    if all(occur != Occur.Must for occur, _ in parts):
        parts = [(Occur.Must, IndexQuery.const_score_query(term("labels", EVERY_PAPER), 0)), *parts]
    return parts[0][1] if len(parts) == 1 else IndexQuery.boolean_query(parts)
