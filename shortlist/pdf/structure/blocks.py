"""A paper's chunks as blocks in reading order. A paragraph is whole across columns, pages, figures and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from string import digits

from shortlist.model import Block
from shortlist.pdf.references import HEADING as REFERENCES
from shortlist.pdf.structure import entries, headings
from shortlist.pdf.structure.chunks import ITEM, Body, Chunk, chunks_of, is_caption, is_prose
from shortlist.pdf.structure.furniture import without_furniture
from shortlist.pdf.structure.line import BROKEN, Line
from shortlist.pdf.text import repaired
from shortlist.text.language.folding import letters

_ABSTRACT = 500  # characters, at least
_ASIDE = re.compile(
    r"(?i)[*∗†‡§✉©]|copyright|correspond|e-?mail|received|accepted:|citation:|this is an open.access"
    r"|key ?words|https?:|doi"
)


@dataclass(slots=True)
class _Draft:
    kind: str
    lines: list[Line]
    level: int = 0
    latest: Chunk | None = None  # of a paragraph


def _goes_on(before: Chunk, chunk: Chunk, body: Body, *, is_next: bool) -> bool:
    """Whether `chunk` is more of the paragraph whose latest part is `before`."""
    last, first = before[-1], chunk[0]
    is_elsewhere = first.page > last.page or first.y < last.y or first.x > last.right
    if (ITEM.match(first.text) and (last.ends_sentence or first.text[0] in "•▪◦●")) or first.page > last.page + 3:
        return False
    if first.text[0].islower() and not re.search(r"\w{3}[.:]$", last.text):
        return is_elsewhere or is_next or not body.stops_short(before, first)
    if (is_next and not is_elsewhere) or body.stops_short(before, first) or first.font != last.font != body.font:
        return False
    is_indented = 0.6 * first.size < first.x - body.column_of(chunk[:6])[0]
    return not (is_indented and (last.ends_sentence or first.text[0].isupper()))


def _is_cut_off(last: Line, chunk: Chunk, body: Body) -> bool:
    """Whether `chunk` is the rest of a printed line, or the next line of a sentence that has maths in other sizes."""
    first = chunk[0]
    is_next_line = first.page == last.page and -3 < first.y - last.y < 1.7 * body.size * body.leading
    has_words = first.text[0].islower() and len(re.findall(r"\b[a-z]{2,}\b", first.text)) > 3
    return last.is_lead_in or (is_next_line and has_words and not last.ends_sentence)


class _Assembly:
    def __init__(self, chunks: list[Chunk], body: Body) -> None:
        self._chunks, self._body, self._levels = chunks, body, headings.levels(chunks, body)
        self.drafts: list[_Draft] = []
        self._open: list[_Draft] = []  # the latest paragraph in each size of type
        self._list: _Draft | None = None  # of references, while that goes on
        for at, chunk in enumerate(chunks):
            self._take(at, chunk)

    def _add(self, kind: str, chunk: Chunk, level: int = 0) -> _Draft:
        self.drafts.append(draft := _Draft(kind, list(chunk), level, chunk))
        return draft

    def _starts_references(self, at: int) -> bool:
        """Some journals print them under no heading."""
        lines = [line for chunk in self._chunks[at : at + 12] for line in chunk][:40]
        numbers = [found[1] or found[2] for line in lines if (found := entries.NUMBERED.match(line.text))]
        years = sum(bool(re.search(r"\b(?:19|20)\d\d\b", line.text)) for line in lines)
        return numbers[:4] == ["1", "2", "3", "4"] and 5 * years > len(lines) and 2 * at > len(self._chunks)

    def _take(self, at: int, chunk: Chunk) -> None:
        first, listed = chunk[0], self._list
        size = listed.lines[0].size if listed and listed.lines else first.size
        is_entry = listed and abs(first.size - size) < 0.07 * size and not is_caption(chunk, self._body)
        is_bold_line = first.is_bold and first.is_uniform and not first.is_lead_in
        has_names = bool(re.search(r",|\d{4}|[A-Z]\.$", " ".join(line.text for line in chunk)))
        is_heading = at in self._levels and not (is_entry and (has_names or not (is_bold_line or first.text.isupper())))
        if is_heading or (len(chunk) == 1 and REFERENCES.match(first.text) and first.font != self._body.font):
            self._add("heading", chunk, self._levels.get(at, 1))
            self._open = [] if first.size >= 0.95 * self._body.size or not chunk[-1].is_lead_in else self._open
            self._list = self._add("reference", []) if REFERENCES.match(" ".join(e.text for e in chunk)) else None
        elif listed and is_entry:
            listed.lines += chunk
        elif is_caption(chunk, self._body) and not self._is_mid_paragraph(chunk):
            self._add("caption", chunk)
        elif not listed and re.match(r"\[1\]|1\b", first.text) and self._starts_references(at):
            self._list = self._add("reference", chunk)
        else:
            self._take_text(at, chunk)

    def _is_mid_paragraph(self, chunk: Chunk) -> bool:
        """A sentence may end in "Table 2." at the top of a column."""
        first, latest = chunk[0], self.drafts[-1] if self.drafts else None
        is_plain = first.is_uniform and first.font == self._body.font and first.has_size_of(self._body.size)
        return bool(
            is_plain
            and latest
            and latest.kind == "paragraph"
            and re.search(r"\b(?:in|see|and)$", latest.lines[-1].text)
        )

    def _take_text(self, at: int, chunk: Chunk) -> None:
        first, body = chunk[0], self._body
        same_type = next((each for each in self._open if first.has_size_of(each.lines[-1].size)), None)
        is_text, is_aside = is_prose(chunk), bool(_ASIDE.match(first.text))
        is_next = bool(same_type and same_type.latest is self._chunks[at - 1])
        if (
            self.drafts
            and (latest := self.drafts[-1]).kind == "paragraph"
            and _is_cut_off(latest.lines[-1], chunk, body)
        ):
            latest.lines, latest.latest = latest.lines + chunk, chunk
            return
        is_tail = first.has_size_of(body.size) and any(abs(first.x - left) < 3 for left, _ in body.columns)
        is_stray = len(chunk) == 1 and first.font != body.font and not first.is_lead_in
        is_small = first.size < 0.95 * body.size and len(chunk) <= 2
        is_label = (
            (is_stray or is_small) and first.page > 1 and not (chunk[-1].ends_sentence or first.text[0].isdigit())
        )
        is_mid_word = first.text[0].islower() and chunk[-1].text.endswith(BROKEN)
        may_go_on = (is_text or is_mid_word or (is_tail and chunk[-1].ends_sentence)) and not is_aside
        if same_type and same_type.latest and may_go_on and _goes_on(same_type.latest, chunk, body, is_next=is_next):
            same_type.lines += chunk
            same_type.latest = chunk
        elif (is_text and not is_label) or first.is_lead_in:
            draft = self._add("paragraph", chunk)
            if not (is_aside or is_stray):
                self._open = [each for each in self._open if each is not same_type] + [draft]
        elif self.drafts and self.drafts[-1].kind == "other" and self.drafts[-1].lines[0].page == first.page:
            self.drafts[-1].lines += chunk
        else:
            self._add("other", chunk)


def _block(kind: str, lines: Sequence[Line], level: int, compounds: str, body: Body) -> Block:
    """A table, a formula or an algorithm keeps its lines."""
    text, turns = "", []
    keeps_lines = kind == "other" or (kind == "caption" and lines[0].text.startswith(("Algorithm", "Listing")))
    for page in dict.fromkeys(line.page for line in lines):
        raw = ""
        for line in (line for line in lines if line.page == page):
            is_joined = (
                not raw or raw.endswith((BROKEN, "\xad")) or (not keeps_lines and re.search(r"\w[-‐/–]$", raw[-2:]))
            )
            raw += line.text if is_joined else f"\n{line.text}" if keeps_lines else f" {line.text}"
        if text:
            is_broken = raw[0].islower() and text.endswith("-")
            keeps_hyphen = is_broken and repaired(f"{text[-9:-1]}{BROKEN}{raw[:9]}", compounds).startswith(text[-9:])
            text = text if keeps_hyphen else text[:-1] if is_broken else f"{text} "
            turns.append((len(text), page))
        text += repaired(raw[:-1] + "-" if raw.endswith(BROKEN) else raw, compounds)
    is_marked = _ASIDE.match(text) or re.match(r"\d{1,2} ?(?:[A-Z]|http)", text)
    is_aside = kind == "paragraph" and bool(is_marked) and lines[-1].size < 0.95 * body.size
    is_small_print = lines[0].page == 1 and lines[-1].size < 0.8 * body.size and kind in ("paragraph", "other")
    return Block(kind, text, lines[0].page, level, tuple(turns), is_aside or (is_small_print and len(text) < _ABSTRACT))


def _mended(blocks: list[Block]) -> list[Block]:
    """Without the blocks that have no letter, such as a large bracket. A sentence that one broke is whole again."""
    kept: list[Block] = []
    for block in filter(lambda block: any(map(str.isalnum, block.text)), blocks):
        if (
            kept
            and block.text[0] in ".,;"
            and kept[-1].kind == block.kind == "paragraph"
            and block.page == kept[-1].page
            and not block.turns
        ):
            kept[-1] = kept[-1]._replace(text=kept[-1].text + block.text)
        else:
            kept.append(block)
    return kept


def _abstract_first(blocks: list[Block]) -> list[Block]:
    """The journal's small print, such as dates and editors, goes from above the first long paragraph to below it."""
    end = next(
        (at + 1 for at, block in enumerate(blocks[:60]) if block.kind == "paragraph" and len(block.text) >= _ABSTRACT),
        0,
    )
    is_on_the_front = end and blocks[end - 1].page == 1
    return [*sorted(blocks[:end], key=lambda block: block.is_aside), *blocks[end:]] if is_on_the_front else blocks


def _with_title(blocks: list[Block], title: str) -> list[Block]:
    """The lines that are the title become a heading of level 0, and come first with the authors beneath them."""
    wanted = letters(title)
    for at, block in enumerate(blocks[:60] if wanted else ()):
        lines = block.text.split("\n")[:12]
        for start, end in combinations(range(len(lines) + 1), 2):
            if letters(" ".join(lines[start:end])).rstrip(digits) == wanted.rstrip(digits) and not block.turns:
                before, after = "\n".join(lines[:start]), "\n".join(block.text.split("\n")[end:])
                parts = [block._replace(text=before), Block("heading", title, block.page), block._replace(text=after)]
                first, *heading = parts
                return [each for each in (*heading, *blocks[:at], first, *blocks[at + 1 :]) if each.text]
    return blocks


def blocks_of(pages: Sequence[list[Line]], title: str = "") -> list[Block]:
    lines = [line for page in without_furniture(pages) for line in page]
    if not lines:
        return []
    body = Body.of(lines)
    compounds = " ".join(
        Counter(word for line in lines if "-" in line.text for word in line.text.split() if "-" in word)
    )
    blocks = [
        _block(draft.kind, part, draft.level, compounds, body)
        for draft in _Assembly(chunks_of(lines, body), body).drafts
        if draft.lines
        for part in (entries.entries(draft.lines) if draft.kind == "reference" else [draft.lines])
    ]
    return _with_title(_abstract_first(_mended(blocks)), title)
