"""What each loose word of a query is taken to mean, in the light of this library's vocabulary."""

from __future__ import annotations

from collections.abc import Iterator

from tantivy import Query as IndexQuery

from shortlist.search import spelling
from shortlist.search.query import Query
from shortlist.search.schema import HEAD, schema
from shortlist.search.stemming import stem
from shortlist.search.view import View, idf, term
from shortlist.text.folding import STOP_WORDS, words

FEW_COMPLETIONS = 8
_MOST_WORDS = 60
_STOP_WEIGHT = 1.5
_RARE = 0.001  # of all papers: a word this rare may be a slip that some author made too
_OUTNUMBERED = 100  # how much more frequent its neighbour must be to count as a correction unasked
_ALSO_LIKELY = 0.1  # of the best correction's frequency
_OTHER_SPELLING = 0.02  # of a word's frequency: "pre training" is that for "pretraining", "the rapist" is not
_OTHER_SENSE = 0.25  # of the commonest long form of an acronym


class Word:
    """One typed word. A paper has it if it has any one of its meanings."""

    def __init__(self, typed: str, weight: float, *, known: bool) -> None:
        self.typed = typed
        self.weight = weight  # how telling it is
        self.known = known  # some paper has it, in some form
        self.corrections: dict[str, float] = {}  # word -> how likely, the best being 1
        self.phrases: list[tuple[str, ...]] = []  # other spellings, and long forms, as stems
        self.label: str | None = None  # the venue or year that it names
        self.prefix = False
        self.completions: list[str] = []  # the commonest, if it is a prefix
        self.needed = True  # a stop word only helps to rank
        self.bound: tuple[str, ...] = ()  # the stems that it must stand among, as in "SE(3)"

    def uncorrected(self) -> Word:
        word = Word(self.typed, self.weight, known=self.known)
        word.phrases, word.prefix, word.completions = self.phrases, self.prefix, self.completions
        return word


def phrase(field: str, terms: tuple[str, ...]) -> IndexQuery:
    return term(field, terms[0]) if len(terms) == 1 else IndexQuery.phrase_query(schema(), field, list(terms))


def _splits(view: View, word: str, cuts: int) -> Iterator[tuple[str, ...]]:
    for at in range(1, len(word)):
        left, right = word[:at], word[at:]
        if view.frequency("words", left):
            if view.frequency("words", right):
                yield left, right
            if cuts > 1 and at > 1:
                yield from ((left, *rest) for rest in _splits(view, right, cuts - 1) if min(map(len, rest)) > 1)


def _spellings_apart(view: View, word: str, frequency: int) -> list[tuple[str, ...]]:
    """ "self supervised" for "selfsupervised", "gpt 4o" for "gpt4o", "o brien" for "obrien"."""
    if not 3 <= len(word) <= 30 or word.isdigit():
        return []
    least = max(1, _OTHER_SPELLING * frequency)
    found = []
    for parts in sorted(_splits(view, word, 1 if frequency else 3), key=len)[:12]:
        slight = [part for part in parts if part in STOP_WORDS or (len(part) == 1 and part.isalpha())]
        if word.isalpha() and (len(parts[-1]) == 1 or len(word) < 5):
            continue
        if frequency and slight and parts[0] not in ("o", "d", "over", "under"):
            continue
        if min(view.frequency("words", part) for part in parts) >= least:
            stems = tuple(map(stem, parts))
            if view.count(phrase("text", stems)) >= least:
                found.append(stems)
    return found


def _senses(view: View, key: str) -> list[tuple[str, int]]:
    found = [(entry[len(key) :], n) for entry, n in view.completions("acronyms", key, 3)]
    return [(sense, n) for sense, n in found if n >= _OTHER_SENSE * found[0][1]]


def _long_forms(view: View, word: str) -> list[tuple[str, ...]]:
    """Unless the acronym is also an ordinary word, which most of its uses would be."""
    for acronym in dict.fromkeys((word, word.removesuffix("s"))):
        senses = _senses(view, f"{acronym}=") if len(acronym) <= 8 else []
        if senses and _is_acronym(view, acronym, sum(n for _, n in senses)):
            return [tuple(sense.split()) for sense, _ in senses]
    return []


def _is_acronym(view: View, acronym: str, definitions: int) -> bool:
    return acronym not in STOP_WORDS and 12 * definitions >= view.frequency("words", acronym)


def _correct(view: View, word: Word, of_stem: int, unfinished: bool, freely: bool) -> None:
    frequency = view.frequency("words", word.typed)  # "mathing" is a form of "math" only to a stemmer
    unknown = not (word.known or word.phrases or word.prefix)
    rare = frequency <= max(1, _RARE * view.size) and (freely or (len(word.typed) > 4 and not word.prefix))
    if not (unknown or rare):
        return
    found = spelling.corrections(view, word.typed, unknown=not word.known, unfinished=unfinished and unknown)
    least = 0 if unknown else max(of_stem, max(frequency, 0.2) * (2 if freely else _OUTNUMBERED))
    found = [(each, n) for each, n in found if n >= least and stem(each) != stem(word.typed)]
    if found:
        best = found[0][1]
        word.corrections = {each: (n / best) ** 0.1 for each, n in found if freely or n >= _ALSO_LIKELY * best}
        word.weight = view.idf("text", stem(found[0][0]))


def _word(view: View, typed: str, unfinished: bool, freely: bool) -> Word:
    frequency = view.frequency("text", stem(typed))
    word = Word(typed, idf(frequency, view.size), known=frequency > 0)
    if unfinished and len(typed) <= HEAD and not typed.isdigit():
        word.prefix = True
        word.weight = view.idf("title_heads", typed) if typed in STOP_WORDS or not word.known else min(word.weight, 3.0)
    elif (unfinished or (not word.known and len(typed) > HEAD)) and not typed.isdigit():
        found = view.completions("words", typed, FEW_COMPLETIONS + 1)
        word.completions = [each for each, _ in found if stem(each) != stem(typed)]
        if word.completions or len(found) > FEW_COMPLETIONS:
            word.prefix, word.completions = True, [each for each, _ in found]
            word.weight = idf(min(view.size, max(frequency, sum(n for _, n in found))), view.size)
    for label in (f"venue:{typed}", f"year:{typed}"):
        if labelled := view.frequency("labels", label):
            word.label, word.weight = label, idf(min(view.size, frequency + labelled), view.size)
    if typed in STOP_WORDS:
        word.needed = False
        word.weight = word.weight if word.prefix else min(view.idf("title", typed), _STOP_WEIGHT)
        return word
    word.phrases = _long_forms(view, typed) + _spellings_apart(view, typed, frequency)
    if not word.known and not word.prefix and word.phrases:
        word.weight = idf(view.count(phrase("text", word.phrases[0])), view.size)
    if not word.label:
        _correct(view, word, frequency, unfinished, freely)
    return word


def _join(view: View, read: list[Word]) -> None:
    """Let neighbours be found as one word: "self supervised" as "selfsupervised", a long form as its acronym."""
    for start in range(len(read) - 1):
        for end in range(start + 2, min(start + 6, len(read)) + 1):
            run = read[start:end]
            whole = stem("".join(word.typed for word in run))
            plain = end - start <= 4 and (end - start > 2 or all(word.needed for word in run) or len(whole) > 6)
            found = [whole] if plain and len(whole) > 2 and view.frequency("text", whole) else []
            meant = " ".join(stem(next(iter(word.corrections), word.typed)) for word in run)
            for acronym, definitions in _senses(view, f"{meant}>"):
                if meant in dict(_senses(view, f"{acronym}=")) and _is_acronym(view, acronym, definitions):
                    found += [each for each in {stem(acronym), stem(f"{acronym}s")} if view.frequency("text", each)]
            for word in run:
                word.phrases += [(each,) for each in found]


def read_words(view: View, query: Query, *, freely: bool = False) -> list[Word]:
    """`freely` also doubts words that some paper has: for when no paper has them all."""
    tokens = [words(token) for token in query.free]
    read: list[Word] = []
    for number, token in enumerate(tokens, 1):
        token = token[: _MOST_WORDS - len(read)]
        last = query.unfinished and number == len(tokens) and query.free[-1][-1].isalnum()
        stems = tuple(map(stem, token))
        # Alone, the pieces of "GPT-4o" or of a Chinese word would match nearly anything.
        bound = len(token) > 1 and min(map(len, token)) <= 2 and not freely and view.count(phrase("text", stems)) > 0
        for place, typed in enumerate(token, 1):
            read.append(_word(view, typed, last and place == len(token), freely))
            read[-1].bound = stems if bound else ()
    for word in read:
        if word.prefix and any(other.needed for other in read if other is not word) and word is read[-1]:
            word.needed = True  # "the" may be the start of "theory"
    if not any(word.needed for word in read):
        for word in read:
            word.needed = True
    _join(view, read)
    return read
