"""Why a paper was suggested."""

import re
from dataclasses import dataclass, field

from shortlist.db.papers import Papers
from shortlist.model import Paper
from shortlist.search.highlight import Marks
from shortlist.search.snapshot import Snapshot
from shortlist.search.term_expansion import phrase as side_by_side
from shortlist.suggest.taste import Taste
from shortlist.suggest.vectors import Vector
from shortlist.text.maths import readable

_WORDS = 5
_SLIGHT = 0.15  # of the strongest term's part in the score
_RESEMBLANCE = 0.05  # unrelated abstracts of one field have a cosine of about 0.03
_NEIGHBOURS = 3


@dataclass(frozen=True, slots=True)
class Reason:
    words: tuple[str, ...] = ()  # the strongest first, as the paper spells them
    marks: Marks = field(default_factory=Marks)
    resembles: Paper | None = None  # the closest kept paper, if any is close
    cited_by: tuple[Paper, ...] = ()  # the user's papers that cite it, if several do


def _spelling(snapshot: Snapshot, phrase: tuple[str, ...], texts: list[str]) -> str | None:
    """The stems as the paper spells them. None for a lone number or letter, or a pair that no title has."""
    if len(phrase) > 1 and not snapshot.count(side_by_side("title_stems", phrase)):
        return None
    marks = Marks(frozenset([phrase]))
    for text in texts:
        for start, end in marks.find(text):
            spelled = " ".join(text[start:end].split())
            if re.fullmatch(r"[\w +#‐-–-]+", spelled) and not re.fullmatch(r"[\d\W]+|[A-Za-z]", spelled):
                return spelled
    return None


def explain(snapshot: Snapshot, paper: Paper, vector: Vector, taste: Taste, papers: Papers) -> Reason:
    own = dict(vector.items())
    likeness = {other: kept.dot(own) for other, kept in taste.kept.items() if other != paper.id}
    nearest = sorted(likeness, key=lambda other: -likeness[other])[:_NEIGHBOURS]
    # A paper of a minor interest owes its place to its own few neighbours, which the overall profile hides.
    close = {taste.kept[other]: likeness[other] for other in nearest}
    close |= {interest: interest.dot(own) for interest in taste.interests}
    profile = taste.like({each: cosine**2 for each, cosine in close.items() if cosine > 0})
    parts = {term: value * profile.weight(term) for term, value in own.items() if term in profile.liked}
    for term, part in parts.items():  # a pair reads better than its halves, so it speaks for them
        if " " in term and part > 0:
            parts[term] += sum(max(parts.get(half, 0), 0) for half in term.split()) * 0.7

    texts = [readable(text) for text in (paper.abstract, paper.title, *paper.keywords)]
    chosen: dict[tuple[str, ...], str] = {}
    floor = max(_SLIGHT * max(parts.values(), default=0), 1e-9)
    for term in sorted(parts, key=lambda term: -parts[term])[: 6 * _WORDS]:
        if len(chosen) == _WORDS or parts[term] < floor:
            break
        phrase = tuple(term.split())
        touching = [other for other in chosen if set(other) & set(phrase)]
        if not touching:
            if spelled := _spelling(snapshot, phrase, texts):
                chosen[phrase] = spelled
        elif (
            len(touching) == 1
            and (joined := _joined(touching[0], phrase))
            and (spelled := _spelling(snapshot, joined, texts))
        ):
            chosen = dict((joined, spelled) if other in touching else (other, text) for other, text in chosen.items())
    resembled = papers.get(other for other in nearest[:1] if likeness[other] >= _RESEMBLANCE)
    return Reason(tuple(chosen.values()), Marks(frozenset(chosen)), next(iter(resembled), None))


def _joined(phrase: tuple[str, ...], pair: tuple[str, ...]) -> tuple[str, ...] | None:
    """Two overlapping phrases as one, as for "spiking neural" and "neural network". None if they do not chain."""
    if len(phrase) > 2 or set(pair) <= set(phrase):
        return None
    if phrase[-1] == pair[0]:
        return phrase + pair[1:]
    return pair[:-1] + phrase if pair[-1] == phrase[0] else None
