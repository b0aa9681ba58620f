"""Choosing the phrases that explain a suggestion."""

from collections.abc import Mapping
from itertools import pairwise

from shortlist.model import Paper
from shortlist.search.highlight import Marks
from shortlist.search.snapshot import Snapshot
from shortlist.suggest.phrases import Stems, phrases
from shortlist.suggest.reason import Reason
from shortlist.suggest.terms import READ_CHARS, slot, terms_in

_PHRASES = 4
_IN_TITLES = 0.15  # of the papers that have a word: "diffusion" is in the titles of half of them, "various" of none
_SLIGHT = 0.2  # of the strongest phrase's part in the score


def _is_a_term(snapshot: Snapshot, phrase: Stems, parts: Mapping[int, float]) -> bool:
    """Whether the wanted papers have the whole phrase, and a single word is of the kind that titles have."""
    if len(phrase) == 1:
        return snapshot.frequency("title_stems", phrase[0]) >= _IN_TITLES * snapshot.frequency("text", phrase[0])
    return all(parts.get(slot(" ".join(pair)), 0) > 0 for pair in pairwise(phrase))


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
