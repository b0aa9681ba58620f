"""The authors' names in the lines under a title."""

import re

from shortlist.text.language.folding import STOP_WORDS

_NOT_OF_A_NAME = re.compile(
    r"(?i)\b(?:univ|institu|depart|dept|labora|labs?\b|school|college|cent(?:er|re)|facult|hospital|academ|research"
    r"|scien|engineer|technolog|comput|abstract|introduc|keyword|receiv|accept|publish|correspond|article|journal"
    r"|volume|inc\b|corp|gmbh|ltd|google|microsoft|deepmind|facebook|united|usa\b|street|avenue|anonymous|editor"
    r"|license|copyright|access|review|division|program|medic|conference|system|learning|network|analysis|collaboration|sample)"
)
_ASIDE = re.compile(
    r"\([^)]*\)|\{[^}]*\}|\S*@\S+|https?://\S+|(?:\d{4}-){3}\w{4}|[\ue000-\uf8ff]|(?i:^(?:by|authors?(?:\(s\))?:) )"
)
_BETWEEN = re.compile(r"[,;&·•|*∗†‡§¶#+$^⋆♠♣♦♥✉\d]+|\s(?:and|AND|und|y|et)\s|^and\s|\sand$")
_TITLES = re.compile(
    r"(?:(?:Senior |Student |Graduate |Life )*(?:Member|Fellow)|IEEE|Jr\.?|I+|[a-z]|M\.?D\.?|Ph\.?\s?D\.?|[A-Z]{2,5}"
    r"|[MB]\.?Sc?\.?|et al\.?)?"
)
_PARTICLES = frozenset("van von der den de del della di da dos das du la le el al bin ter ten e".split())


def _is_name(text: str) -> bool:
    parts = text.split()
    return (
        2 <= len(parts) <= 5
        and all(part[0].isupper() or part in _PARTICLES or re.match(r"[a-z]+['’-][A-Z]", part) for part in parts)
        and not any(len(part) > 2 and part.lower() in STOP_WORDS - {"may", "will", "can"} for part in parts)
        and bool(re.fullmatch(r"[^\W\d_]+(?:[ .'’‐-]+[^\W\d_]+)+\.?", text))
        and not _NOT_OF_A_NAME.search(text)
    )


def names_in(line: str) -> list[str]:
    """The names in a byline, up to any affiliation that follows them. None if the line is something else."""
    parts = [part.strip(" .") for part in _BETWEEN.split(_ASIDE.sub(",", line[:3000]))]
    parts = [part for part in parts if not _TITLES.fullmatch(part)]
    names: list[str] = []
    for part in parts:
        if _NOT_OF_A_NAME.search(part):
            return names
        if _is_name(part):
            names.append(" ".join(w.title() if w.isupper() and len(w) > 2 else w for w in part.split()))
        elif not names:
            return []
    return names if 2 * len(names) > len(parts) else []
