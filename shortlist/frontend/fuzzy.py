"""Ranking a short list of names by what has been typed, for the pickers."""

from collections.abc import Sequence

from shortlist.text.language.folding import words

_ALIKE = 72  # of 100


def ranked(typed: str, names: Sequence[str]) -> list[int]:
    """The places of the names that `typed` could mean, best first. Equals keep their order."""
    from rapidfuzz import fuzz  # slow to import, and not needed for the app's start

    wanted = words(typed)
    if not wanted:
        return [at for at, name in enumerate(names) if typed.strip() in name]

    def score(name: str) -> float:
        parts = words(name)
        if " ".join(parts).startswith(" ".join(wanted)):
            return 400 if parts == wanted else 300
        if all(any(part.startswith(word) for part in parts) for word in wanted):
            return 200
        if "".join(wanted) in "".join(parts):
            return 150
        starts = [*parts, "".join(parts)]
        return min(max(fuzz.ratio(word, part[: len(word) + 1]) for part in starts) for word in wanted)

    scores = [score(name) for name in names]
    return sorted((at for at, each in enumerate(scores) if each >= _ALIKE), key=lambda at: -scores[at])
