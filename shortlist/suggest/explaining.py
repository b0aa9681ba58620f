"""The phrases of a text that could name a subject, and choosing those that explain a suggestion."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from shortlist.model import Paper
from shortlist.search.highlight import Marks
from shortlist.search.snapshot import Snapshot
from shortlist.search.term_expansion import phrase as in_a_row
from shortlist.suggest.progress import Reason
from shortlist.suggest.terms import READ_CHARS, slot, terms_in
from shortlist.text.language.folding import words
from shortlist.text.language.vague_words import FILLERS, VAGUE, root
from shortlist.text.markup.maths import readable

Stems = tuple[str, ...]
_LONGEST = 4  # words
# A verb, an adverb or an adjective such as "near-optimal": no subject's name ends with one.
_NO_NOUN = re.compile(
    r"[a-z]{3,}[^e]ed|[a-z]{4,}ally|optimal|(?!variable)\w{4,}able|\w+-\w*(?:al|wise|aware|free|ic|ive|ed|en)"
)
_CLAUSE = re.compile(r"[^\w\s+#-]|\n|\s-+\s")


def _has_letters(token: str) -> bool:
    return any(map(str.isalpha, token)) and (len(token) > 1 or not token.isascii())


def phrases(text: str) -> Iterator[tuple[Stems, str]]:
    """Each run of words with a telling one in it, and its spelling. None begins or ends inside a hyphenated word."""
    for clause in _CLAUSE.split(readable(text)):
        run: list[tuple[Stems, str]] = []
        for token in clause.split():
            stems = tuple(map(root, words(token)))
            if not stems or not all(stems) or stems[-1] in FILLERS or not _has_letters(token):
                run = []
                continue
            run = [(before + stems, f"{spelled} {token}") for before, spelled in run if len(before) < _LONGEST]
            run.append((stems, token))
            if not _NO_NOUN.fullmatch(token):
                yield from (each for each in run if not VAGUE.issuperset(each[0]))


_PHRASES = 3
_IN_TITLES = 0.2  # of the papers that have a word: "diffusion" is in the titles of half of them, "various" of none
_SLIGHT = 0.2  # of the strongest phrase's part in the score


def _is_a_term(snapshot: Snapshot, phrase: Stems, parts: Mapping[int, float]) -> bool:
    """Whether it is a phrase that titles use, which the wanted papers have whole."""
    if len(phrase) == 1:
        return snapshot.frequency("title_stems", phrase[0]) >= _IN_TITLES * snapshot.frequency("text", phrase[0])
    is_wanted = all(parts.get(slot(" ".join(pair)), 0) > 0 for pair in pairwise(phrase))
    in_titles, anywhere = (
        snapshot.count(in_a_row(field, phrase)) if is_wanted else 0 for field in ("title_stems", "text")
    )
    return is_wanted and in_titles >= _IN_TITLES / 3 * anywhere > 0


def explain(snapshot: Snapshot, paper: Paper, parts: Mapping[int, float], resembles: Paper | None) -> Reason:
    """The phrases of a paper that add most to its score. `parts` has what each term adds, by slot."""
    spellings: dict[Stems, str] = {}
    for text in (paper.abstract[:READ_CHARS], paper.title, *paper.keywords):
        for stems, spelled in phrases(text):
            spellings.setdefault(stems, spelled)
    worth = {stems: sum(parts.get(slot(term), 0) for term in terms_in(stems)) for stems in spellings}
    chosen: list[Stems] = []
    for stems in sorted(worth, key=lambda stems: -worth[stems]):
        if len(chosen) == _PHRASES or worth[stems] <= (_SLIGHT * worth[chosen[0]] if chosen else 0):
            break
        if not any(set(stems) & set(other) for other in chosen) and _is_a_term(snapshot, stems, parts):
            chosen.append(stems)
    return Reason(tuple(spellings[stems] for stems in chosen), Marks(frozenset(chosen)), resembles)
