"""Loose words as index queries: which papers have them all, and in what order.

A few words are someone recalling a title, so the title weighs heavily. A question is about a topic,
so it weighs little.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tantivy import Occur, Query

from shortlist.model import Paper
from shortlist.search.clauses import Condition, word_or_plural
from shortlist.search.schema import HEAD, schema
from shortlist.search.snapshot import Part, Snapshot, any_of, term, with_ids
from shortlist.search.term_expansion import FEW_COMPLETIONS, Word, phrase
from shortlist.text.language.folding import STOP_WORDS, stem, words

_AS_TYPED = 1000.0  # lifts what was really typed above any correction
_WHOLE_TITLE = 2000.0


@dataclass(frozen=True, slots=True)
class Weights:
    """Each is a multiple of a word's weight anywhere in the paper."""

    title: float
    exact_title: float
    exact: float  # the very form that was typed
    author: float
    pair: float  # two words side by side


RECALL = Weights(title=1.5, exact_title=2.0, exact=0.7, author=3.0, pair=0.4)
QUESTION = Weights(title=0.35, exact_title=0.0, exact=0.0, author=0.0, pair=0.25)


def _constant(query: Query, score: float) -> Query:
    return Query.const_score_query(query, score)


def _starting(word: Word, *, in_title: bool = False) -> Query:
    if len(word.typed) <= HEAD:
        return term("title_heads" if in_title else "heads", word.typed)
    field = "title" if in_title else "words"
    if len(word.completions) > FEW_COMPLETIONS:
        return Query.fuzzy_term_query(schema(), field, word.typed, distance=0, prefix=True)
    return any_of([term(field, each) for each in word.completions])


def _meanings(word: Word) -> dict[str, float]:
    """The word as typed and its corrections, with how likely each is."""
    return {word.typed: 1.0, **word.corrections} if word.known else word.corrections


def _labelled(word: Word) -> list[Query]:
    """The papers whose venue or year the word names, and those that have it in a tag."""
    return ([term("labels", word.label)] if word.label else []) + ([with_ids(word.tagged)] if word.tagged else [])


def having(word: Word) -> Query:
    """The papers that have `word` in any of its meanings."""
    others = [phrase("text", each) for each in word.phrases] + _labelled(word)
    if word.bound:
        return any_of([phrase("text", word.bound), *others])
    whole = [] if word.prefix and len(word.typed) == 1 else [term("text", stem(each)) for each in _meanings(word)]
    return any_of([*whole, *others, *([_starting(word)] if word.prefix else [])])


def typed_forms(words: Iterable[Word]) -> list[Condition]:
    """Narrows `matching` to the forms that were typed, plurals aside: "robust" is then not "robustness"."""
    conditions = []
    for word in words:
        found = [word_or_plural("words", word.typed), *(phrase("text", each) for each in word.phrases)]
        if word.prefix:
            found.append(_starting(word))
        conditions.append((Occur.Must, _constant(any_of(found + _labelled(word)), 0)))
    return conditions


def matching(words: Sequence[Word]) -> list[Condition]:
    return [(Occur.Must, having(word)) for word in words if word.needed]


def _best_of(queries: list[Query]) -> Query:
    return Query.disjunction_max_query(queries) if len(queries) > 1 else any_of(queries)


def _anywhere(part: Part, word: Word) -> Query:
    """Matches as `having` does for an unbound word, with a score."""
    weight = word.weight
    if word.prefix and (len(word.typed) == 1 or word.typed in STOP_WORDS):
        return _constant(having(word), 0.5 * weight)
    found = [part.weighted("text", stem(each), weight * likely) for each, likely in _meanings(word).items()]
    found += [
        part.weighted("text", each[0], 0.9 * weight) if len(each) == 1 else _constant(phrase("text", each), weight)
        for each in word.phrases
    ]
    found += [_constant(each, 2 * weight) for each in _labelled(word)]
    return _best_of([*found, _constant(_starting(word), 0.6 * weight)] if word.prefix else found)


def _bonuses(snapshot: Snapshot, part: Part, word: Word, weights: Weights, *, full: bool) -> list[Query]:
    weight, meanings = word.weight, _meanings(word)
    in_title = [part.weighted("title_stems", stem(each), weights.title * weight * p) for each, p in meanings.items()]
    in_title += [_constant(phrase("title_stems", each), weights.title * weight) for each in word.phrases]
    if word.prefix:
        in_title.append(_constant(_starting(word, in_title=True), weights.title * weight))
    bonuses = [_best_of(in_title)]
    if weights is QUESTION:
        return bonuses
    bonuses.append(
        _best_of([part.weighted("title", each, weights.exact_title * weight * p) for each, p in meanings.items()])
    )
    for each, likely in meanings.items():
        anywhere = snapshot.frequency("text", stem(each))
        if 4 * snapshot.frequency("author", each) >= anywhere:
            bonuses.append(_constant(term("author", each), weights.author * weight * likely))
    likeliest = next(iter(meanings), None)
    if full and word.corrections and (word.known or word.prefix or word.phrases):
        bonuses.append(_constant(having(word.uncorrected()), _AS_TYPED))
    elif (
        full
        and likeliest
        and (word.prefix or snapshot.frequency("words", likeliest) < snapshot.frequency("text", stem(likeliest)))
    ):
        bonuses.append(_constant(term("words", likeliest), weights.exact * weight))
    return bonuses


def _pairs(words: Sequence[Word], weights: Weights) -> list[Query]:
    field = "text" if weights is QUESTION else "title_stems"
    return [
        _constant(phrase(field, (_root(first), _root(second))), weights.pair * (first.weight + second.weight))
        for first, second in pairwise(words)
        if first.needed and second.needed
    ]


def _small_words(part: Part, words: Sequence[Word]) -> list[Query]:
    """Bonuses for titles that have the longer stop words, such as "through", which tell titles apart."""
    small = [word for word in words if not word.needed and len(word.typed) > 3]
    return [part.weighted("title", word.typed, RECALL.exact_title * word.weight) for word in small]


def _nearly_the_title(words: Sequence[Word]) -> list[Query]:
    """A bonus for a title that has all the words but one."""
    if len(words) < 4:
        return []
    in_title = [(Occur.Should, term("title_stems", _root(word))) for word in words]
    return [_constant(Query.boolean_query(in_title, len(words) - 1), 2 * sum(word.weight for word in words))]


def _root(word: Word) -> str:
    return stem(next(iter(_meanings(word)), word.typed))


def _title_as_typed(words: Sequence[Word]) -> list[Query]:
    typed = tuple(word.typed for word in words)
    whole = [(Occur.Must, term("labels", f"title_words:{len(typed)}")), (Occur.Must, phrase("title", typed))]
    found = [_constant(Query.boolean_query(whole), _WHOLE_TITLE)]
    if len(typed) > 2 or not all(word.needed for word in words):
        found.append(_constant(phrase("title", typed), sum(word.weight for word in words)))
    return found


def full(snapshot: Snapshot, part: Part, words: Sequence[Word]) -> list[Condition]:
    """Scores for the papers that have every word."""
    needed = [word for word in words if word.needed]
    bonuses = [bonus for word in needed for bonus in _bonuses(snapshot, part, word, RECALL, full=True)]
    bonuses += _pairs(words, RECALL) + _title_as_typed(words) + _small_words(part, words)
    return [
        *((Occur.Must, _anywhere(part, word)) for word in needed),
        *((Occur.Must, _constant(having(word), 0)) for word in needed if word.bound),
        *((Occur.Should, bonus) for bonus in bonuses),
    ]


def partial(snapshot: Snapshot, part: Part, words: Sequence[Word], weights: Weights) -> list[Condition]:
    """Scores for the papers that have any word."""
    needed = [word for word in words if word.needed]
    found = [_anywhere(part, word) for word in needed] + _pairs(words, weights)
    found += [bonus for word in needed for bonus in _bonuses(snapshot, part, word, weights, full=False)]
    if weights is RECALL:
        found += _small_words(part, words) + _nearly_the_title(words)
    return [(Occur.Must, any_of(found))]


ANSWERS = 8  # how many of the best hits are read
_TERMS = 25


def shared_terms(snapshot: Snapshot, answers: Sequence[tuple[float, Paper]]) -> dict[str, float]:
    """Stems with weights that sum to 1. A hit counts by how close its score is to the best."""
    shares: Counter[str] = Counter()
    weights: dict[str, float] = {}
    for score, paper in answers:
        terms = Counter(stem(word) for word in words(f"{paper.title} {paper.abstract}") if word not in STOP_WORDS)
        trust = (score / answers[0][0]) ** 3 / max(terms.total(), 1)
        shares.update(terms.keys())
        for each, count in terms.items():
            weights[each] = weights.get(each, 0) + trust * count
    telling = {each: weight * snapshot.idf("text", each) for each, weight in weights.items() if shares[each] > 1}
    best = sorted(telling, key=lambda each: -telling[each])[:_TERMS]
    total = sum(telling[each] for each in best)
    return {each: telling[each] / total for each in best}
