"""Cutting a paper's blocks into the passages that a search or a question can find."""

import re
from collections.abc import Iterator, Sequence

from shortlist.db.caches.pdf_text import IndexedPassage
from shortlist.model import Block
from shortlist.text.language.folding import stem, words
from shortlist.text.language.sentences import sentence_starts

LONGEST = 1100  # characters: about as much as the model reads
_SHORTEST_PROSE = 40


def stems(text: str) -> str:
    return " ".join(map(stem, words(text)))


def _parts(text: str) -> Iterator[tuple[int, int]]:
    """Parts of about one length, which end with a sentence where there is one."""
    start, breaks = 0, sentence_starts(text) if len(text) > LONGEST else []
    while (left := len(text) - start) > LONGEST:
        ideal = start + left // (left // LONGEST + 1)
        near = [at for at in breaks if start + LONGEST // 4 < at <= start + LONGEST]
        end = min(near, key=lambda at: abs(at - ideal)) if near else text.rfind(" ", start, ideal) + 1 or ideal
        yield start, end
        start = end
    yield start, len(text)


def passages_of(blocks: Sequence[Block]) -> list[IndexedPassage]:
    found, section = [], ""
    for number, block in enumerate(blocks):
        if block.kind == "heading":
            section = stems(re.sub(r"^[\d.]+", "", block.text)) if block.level else ""
        is_prose = block.kind in ("paragraph", "caption") and len(block.text) >= _SHORTEST_PROSE
        for start, end in _parts(block.text):
            if said := stems(block.text[start:end]):
                texts = (said, section, "") if is_prose else ("", "", said)
                found.append(IndexedPassage(*texts, number, start, end))
    return sorted(found, key=lambda passage: not passage.prose)
