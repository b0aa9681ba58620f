"""Where sentences start, in a paper's prose."""

import re

_END = re.compile(r"""[.!?][)\]"”’']*(?:\d{1,3}(?:[,–-]\d{1,3})*)?\s+(?=[^\sa-z,;])|[。！？]""")
_ABBREVIATION = re.compile(r"(?:\b(?:[A-Z]|al|e\.g|i\.e|vs|cf|[Ff]igs?|[Ee]qs?|[Ss]ec|[Tt]ab|[Nn]o|pp?|[Rr]efs?|Dr))$")


def sentence_starts(text: str) -> list[int]:
    """The place of each sentence's first character. "et al." and "Fig. 2" end none."""
    starts = [0]
    for found in _END.finditer(text):
        before = text[max(0, found.start() - 6) : found.start()]
        is_decimal = before[-1:].isdigit() and found[0][1:2].isdigit()
        if not (is_decimal or _ABBREVIATION.search(before) or found.end() == len(text)):
            starts.append(found.end())
    return starts
