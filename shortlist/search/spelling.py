"""Corrections for a typed word, from the library's own vocabulary."""

from shortlist.search.snapshot import Snapshot

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_SHORTEST, _LONGEST = 3, 40
_TWO_SLIPS_FROM = 7  # letters
_SECOND_SLIP = 0.01  # how much rarer two slips are than one
_MOST = 6


def _slips_at_start(word: str) -> set[str]:
    """Every word that is one slip away within the first two letters."""
    slips = set()
    for at in (0, 1):
        head, tail = word[:at], word[at:]
        slips |= {head + tail[1:], head + tail[1] + tail[0] + tail[2:]}
        slips |= {head + letter + rest for letter in _LETTERS for rest in (tail, tail[1:])}
    return slips


def _near(snapshot: Snapshot, word: str, start: str, slips: int, *, unfinished: bool = False) -> dict[str, float]:
    from rapidfuzz import distance, process  # slow to import, and most searches correct nothing

    found: dict[str, float] = {}
    for vocabulary in snapshot.vocabularies(start):
        known = list(vocabulary)
        choices = [each[: len(word)] for each in known] if unfinished else known
        for _, edits, at in process.extract(
            word, choices, scorer=distance.OSA.distance, score_cutoff=slips, limit=None
        ):
            found[known[at]] = found.get(known[at], 0) + vocabulary[known[at]] * _SECOND_SLIP ** max(edits - 1, 0)
    return found


def corrections(snapshot: Snapshot, word: str, *, unknown: bool, unfinished: bool = False) -> list[tuple[str, float]]:
    """What `word` may have been meant as, likeliest first, each with its frequency weighed by its distance.

    Only the words that start like it are compared, so the whole vocabulary is never loaded.
    """
    if not _SHORTEST <= len(word) <= _LONGEST or word.isdigit():
        return []
    slips = 2 if unknown and len(word) >= _TWO_SLIPS_FROM else 1
    found = _near(snapshot, word, word[:2], slips)
    found |= {slip: n for slip in _slips_at_start(word) if (n := snapshot.frequency("words", slip))}
    if unknown and not found:
        found = _near(snapshot, word, word[0], slips) | _near(snapshot, word, word[1], slips)
    if unknown and not found and unfinished and len(word) > _SHORTEST:
        found = _near(snapshot, word, word[0], 1, unfinished=True)
    found.pop(word, None)
    long_enough = ((each, frequency) for each, frequency in found.items() if len(each) >= _SHORTEST)
    return sorted(long_enough, key=lambda each: (-each[1], each[0]))[:_MOST]
