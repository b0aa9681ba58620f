"""Expanding a query's loose words into completions, corrections and other spellings from the library's vocabulary."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from tantivy import Query as IndexQuery

from shortlist.search import spelling
from shortlist.search.query import Query
from shortlist.search.schema import HEAD, schema
from shortlist.search.snapshot import Snapshot, idf, term
from shortlist.text.language.folding import STOP_WORDS, stem, words

FEW_COMPLETIONS = 8
_MOST_WORDS = 60
_STOP_WEIGHT = 1.5
_RARE = 0.001  # of all papers: a word this rare may be a slip that some author made too
_OUTNUMBERED = 100  # how much more frequent its neighbour must be to count as a correction unasked
_ALSO_LIKELY = 0.1  # of the best correction's frequency
_OTHER_SPELLING = 0.02  # of a word's frequency: "pre training" is that for "pretraining", "the rapist" is not
_OTHER_SENSE = 0.25  # of the commonest long form of an acronym


@dataclass(slots=True)
class Word:
    """One typed word. A paper has it if it has any one of its meanings."""

    typed: str
    weight: float  # its idf
    known: bool  # some paper has it, in some form
    corrections: dict[str, float] = field(default_factory=dict)  # word -> how likely, the best being 1
    phrases: list[tuple[str, ...]] = field(default_factory=list)  # other spellings, and long forms, as stems
    is_real: bool = False  # some paper spells it just so; its corrections then give only partial matches
    label: str | None = None  # the venue or year that it names
    prefix: bool = False
    completions: list[str] = field(default_factory=list)  # the commonest, if it is a prefix
    needed: bool = True  # a stop word only helps to rank
    bound: tuple[str, ...] = ()  # the stems that it must stand among, as in "SE(3)"
    tagged: list[int] = field(default_factory=list)  # the papers that have it in a tag

    def uncorrected(self) -> Self:
        return replace(self, corrections={}, label=None, bound=(), tagged=self.tagged if self.known else [])


def phrase(field: str, terms: tuple[str, ...]) -> IndexQuery:
    return term(field, terms[0]) if len(terms) == 1 else IndexQuery.phrase_query(schema(), field, list(terms))


def _splits(snapshot: Snapshot, word: str, cuts: int) -> Iterator[tuple[str, ...]]:
    for at in range(1, len(word)):
        left, right = word[:at], word[at:]
        if snapshot.frequency("words", left):
            if snapshot.frequency("words", right):
                yield left, right
            if cuts > 1 and at > 1:
                yield from ((left, *rest) for rest in _splits(snapshot, right, cuts - 1) if min(map(len, rest)) > 1)


def _spellings_apart(snapshot: Snapshot, word: str, frequency: int) -> list[tuple[str, ...]]:
    """The ways that papers write `word` as several, as stems: "self supervised", "gpt 4o", "o brien"."""
    if not 3 <= len(word) <= 30 or word.isdigit():
        return []
    least = max(1, _OTHER_SPELLING * frequency)
    found = []
    for parts in sorted(_splits(snapshot, word, 1 if frequency else 3), key=len)[:12]:
        slight = [part for part in parts if part in STOP_WORDS or (len(part) == 1 and part.isalpha())]
        if word.isalpha() and (len(parts[-1]) == 1 or len(word) < 5):
            continue
        if frequency and slight and parts[0] not in ("o", "d", "over", "under"):
            continue
        if min(snapshot.frequency("words", part) for part in parts) >= least:
            stems = tuple(map(stem, parts))
            if snapshot.count(phrase("text", stems)) >= least:
                found.append(stems)
    return found


def _senses(snapshot: Snapshot, key: str) -> list[tuple[str, int]]:
    found = [(entry[len(key) :], n) for entry, n in snapshot.completions("acronyms", key, 3)]
    return [(sense, n) for sense, n in found if n >= _OTHER_SENSE * found[0][1]]


def _long_forms(snapshot: Snapshot, word: str) -> list[tuple[str, ...]]:
    """What `word` stands for, if papers define it as an acronym and it is not mostly used as an ordinary word."""
    for acronym in dict.fromkeys((word, word.removesuffix("s"))):
        senses = _senses(snapshot, f"{acronym}=") if len(acronym) <= 8 else []
        if senses and _is_acronym(snapshot, acronym, sum(n for _, n in senses)):
            return [tuple(sense.split()) for sense, _ in senses]
    return []


def _is_acronym(snapshot: Snapshot, acronym: str, definitions: int) -> bool:
    return acronym not in STOP_WORDS and 12 * definitions >= snapshot.frequency("words", acronym)


def _correct(snapshot: Snapshot, word: Word, of_stem: int, unfinished: bool, freely: bool) -> None:
    frequency = snapshot.frequency("words", word.typed)  # "mathing" is a form of "math" only to a stemmer
    unknown = not (word.known or word.phrases or word.prefix)
    rare = frequency <= max(1, _RARE * snapshot.size) and (freely or (len(word.typed) > 4 and not word.prefix))
    if not (unknown or rare):
        return
    found = spelling.corrections(snapshot, word.typed, unknown=not word.known, unfinished=unfinished and unknown)
    least = 0 if unknown else max(of_stem, max(frequency, 0.2) * (2 if freely else _OUTNUMBERED))
    found = [(each, n) for each, n in found if n >= least and stem(each) != stem(word.typed)]
    if found:
        best, word.is_real = found[0][1], frequency > 0
        word.corrections = {each: (n / best) ** 0.1 for each, n in found if freely or n >= _ALSO_LIKELY * best}
        word.weight = snapshot.idf("text", stem(found[0][0]))


def without_neighbours(snapshot: Snapshot, read: list[Word]) -> list[Word]:
    """The words as a full match has them: a word that is spelt right stands only for itself."""
    alone = [replace(w, corrections={}, weight=snapshot.idf("text", stem(w.typed))) if w.is_real else w for w in read]
    for word in alone:
        word.tagged = _tagged(snapshot, word, as_typed=False) if word.is_real else word.tagged
    return alone


def _unexpanded(snapshot: Snapshot, typed: str) -> Word:
    """The word in its own forms alone, or as the venue or year that it names."""
    frequency = snapshot.frequency("text", stem(typed))
    labels = (each for each in (f"year:{typed}", f"venue:{typed}") if snapshot.frequency("labels", each))
    return Word(typed, idf(frequency, snapshot.size), known=frequency > 0, label=next(labels, None))


def _word(snapshot: Snapshot, typed: str, unfinished: bool, freely: bool) -> Word:
    frequency = snapshot.frequency("text", stem(typed))
    word = _unexpanded(snapshot, typed)
    if unfinished and len(typed) <= HEAD and not typed.isdigit():
        word.prefix = True
        word.weight = (
            snapshot.idf("title_heads", typed) if typed in STOP_WORDS or not word.known else min(word.weight, 3.0)
        )
    elif (unfinished or (not word.known and len(typed) > HEAD)) and not typed.isdigit():
        found = snapshot.completions("words", typed, FEW_COMPLETIONS + 1)
        word.completions = [each for each, _ in found if stem(each) != stem(typed)]
        if word.completions or len(found) > FEW_COMPLETIONS:
            word.prefix, word.completions = True, [each for each, _ in found]
            word.weight = idf(min(snapshot.size, max(frequency, sum(n for _, n in found))), snapshot.size)
    if word.label:
        word.weight = idf(min(snapshot.size, frequency + snapshot.frequency("labels", word.label)), snapshot.size)
    if typed in STOP_WORDS:
        word.needed = False
        word.weight = word.weight if word.prefix else min(snapshot.idf("title", typed), _STOP_WEIGHT)
        return word
    word.phrases = _long_forms(snapshot, typed) + _spellings_apart(snapshot, typed, frequency)
    if not word.known and not word.prefix and word.phrases:
        word.weight = idf(snapshot.count(phrase("text", word.phrases[0])), snapshot.size)
    if not word.label:
        _correct(snapshot, word, frequency, unfinished, freely)
    return word


def _join(snapshot: Snapshot, read: list[Word]) -> None:
    """Let neighbours be found as one word: "self supervised" as "selfsupervised", a long form as its acronym."""
    for start in range(len(read) - 1):
        for end in range(start + 2, min(start + 6, len(read)) + 1):
            run = read[start:end]
            whole = stem("".join(word.typed for word in run))
            plain = end - start <= 4 and (end - start > 2 or all(word.needed for word in run) or len(whole) > 6)
            found = [whole] if plain and len(whole) > 2 and snapshot.frequency("text", whole) else []
            meant = " ".join(stem(next(iter(word.corrections), word.typed)) for word in run)
            for acronym, definitions in _senses(snapshot, f"{meant}>"):
                if meant in dict(_senses(snapshot, f"{acronym}=")) and _is_acronym(snapshot, acronym, definitions):
                    found += [each for each in {stem(acronym), stem(f"{acronym}s")} if snapshot.frequency("text", each)]
            for word in run:
                word.phrases += [(each,) for each in found]


def _tagged(snapshot: Snapshot, word: Word, *, as_typed: bool) -> list[int]:
    meant = set(map(stem, (word.typed, *word.corrections)))

    def is_meant(said: str) -> bool:
        if as_typed:
            return said.removesuffix("s") == word.typed.removesuffix("s")
        return stem(said) in meant or (word.prefix and len(word.typed) > HEAD and said.startswith(word.typed))

    found = set(filter(is_meant, snapshot.user.vocabulary["words"]))
    return list(snapshot.user.tagged(lambda said: not found.isdisjoint(said))) if found else []


def expand_words(snapshot: Snapshot, query: Query, *, freely: bool = False) -> list[Word]:
    """The query's loose words, each with its meanings. `freely` also corrects words that some paper has."""
    tokens = [words(token) for token in query.free]
    read: list[Word] = []
    for number, token in enumerate(tokens, 1):
        token = token[: _MOST_WORDS - len(read)]
        last = query.unfinished and number == len(tokens) and query.free[-1][-1].isalnum()
        stems = tuple(map(stem, token))
        # Alone, the pieces of "GPT-4o" or of a Chinese word would match nearly anything.
        bound = (
            len(token) > 1 and min(map(len, token)) <= 2 and not freely and snapshot.count(phrase("text", stems)) > 0
        )
        for place, typed in enumerate(token, 1):
            unfinished = last and place == len(token)
            read.append(_unexpanded(snapshot, typed) if query.as_typed else _word(snapshot, typed, unfinished, freely))
            read[-1].bound = stems if bound else ()
    for word in read:
        if word.prefix and any(other.needed for other in read if other is not word) and word is read[-1]:
            word.needed = True  # "the" may be the start of "theory"
    if not any(word.needed for word in read):
        for word in read:
            word.needed = True
    if not query.as_typed:
        _join(snapshot, read)
    for word in read:
        word.tagged = _tagged(snapshot, word, as_typed=query.as_typed)
    return read
