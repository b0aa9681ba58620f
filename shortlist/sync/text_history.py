"""A text that several machines edit, as whole versions that each name the versions they were made from.

Merging writes nothing: every machine works out the same text from the same versions.
"""

import json
from collections import Counter
from collections.abc import Mapping
from graphlib import TopologicalSorter
from hashlib import blake2b
from typing import NamedTuple

from shortlist import limits
from shortlist.db.tables.note_versions import shared_ends
from shortlist.text.line_merge import DIVIDER, merged

_LONGEST = 2 * limits.NOTE_CHARS  # two whole notes that collided


class Version(NamedTuple):
    """The first `head` characters of the first parent's text, then `middle`, then that text's last `tail`."""

    parents: list[str]
    head: int
    middle: str
    tail: int


def _without_echoes(text: str, base: str, *sides: str) -> str:
    """`text` with no line more often than the two sides wrote it. Both may have moved one line to other places."""
    before, mine, theirs = (Counter(each.split("\n")) for each in (base, *sides))
    allowed = mine | theirs | (mine + theirs - before)
    lines: list[str] = []
    for line in text.split("\n"):
        if allowed[line] > 0 or line.strip() in ("", DIVIDER.strip()) or not (mine[line] or theirs[line]):
            lines.append(line)
            allowed[line] -= 1
        elif lines and not lines[-1]:
            lines.pop()
    return "\n".join(lines)


class TextHistory:
    def __init__(self, versions: Mapping[str, Version]) -> None:
        """Raises ValueError or KeyError if the versions do not fit together."""
        self._parents = {name: version.parents for name, version in versions.items()}
        self._texts: dict[tuple[str, ...], str] = {(): ""}
        for name in TopologicalSorter(self._parents).static_order():
            parents, head, middle, tail = versions[name]
            base = self._texts[tuple(parents[:1])]
            self._texts[name,] = text = base[:head] + middle + base[len(base) - tail :]
            if len(text) > _LONGEST:
                raise ValueError(f"a note is longer than {_LONGEST:,} characters")
        self._heads = self._latest(set(versions))

    def _latest(self, names: set[str]) -> tuple[str, ...]:
        return tuple(sorted(names.difference(*(self._parents[name] for name in names))))

    def _ancestors(self, names: tuple[str, ...]) -> set[str]:
        found, waiting = set(names), list(names)
        while waiting:
            new = set(self._parents[waiting.pop()]) - found
            found |= new
            waiting += new
        return found

    def _merged(self, heads: tuple[str, ...]) -> str:
        if heads not in self._texts:
            base = self._merged(self._latest(self._ancestors(heads[:-1]) & self._ancestors(heads[-1:])))
            sides = self._merged(heads[:-1]), self._merged(heads[-1:])
            self._texts[heads] = _without_echoes(merged(base, *sides), base, *sides)
        return self._texts[heads]

    @property
    def text(self) -> str:
        text = self._merged(self._heads)
        return text if text.strip() else ""

    @property
    def has_collision(self) -> bool:
        """Whether two edits changed the same lines, and nobody has edited the text since."""
        return self.text.count(DIVIDER) > max((self._texts[head,].count(DIVIDER) for head in self._heads), default=0)

    def next_version(self, text: str) -> tuple[str, Version]:
        """A version that replaces the present text, and its name. Two machines that make one edit agree on both."""
        head, tail = shared_ends(self._texts[self._heads[:1]], text)
        name = blake2b(json.dumps([self._heads, text]).encode(), digest_size=8).hexdigest()
        return name, Version(list(self._heads), head, text[head : len(text) - tail], tail)
