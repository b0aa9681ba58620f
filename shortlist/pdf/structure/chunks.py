"""Runs of lines that belong together on one page and in one column, and the habits of the paper's body text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from shortlist.pdf.structure.line import BROKEN, Line

CAPTION = re.compile(
    r"(?:(?:Supplementary|Extended Data|Appendix) )?(?i:f ?i ?g(?: ?u ?r ?e|\.)?|t ?a ?b(?: ?l ?e|\.)|scheme|chart"
    r"|plate|algorithm|listing|box)[ -]{0,2}(?:[A-Z]?\.?\d+(?:\.\d+)?[A-Za-z]?|[IVX]+)"
    r"(?P<after>\s?[.:|—–-](?!\d)|$| [A-Z]| \([a-z]\) [A-Z])"
)
ITEM = re.compile(r"[•▪◦∙●■\uf0b7] ?|[–-] (?=[A-Z])|\[\d+\] |\(?(?:\d{1,2}|[ivx]{1,4}|[a-h])[.)] ")
_LONG = 30  # characters: a line of prose has more, and a table's cell or an axis's label fewer

Chunk = list[Line]


@dataclass(frozen=True, slots=True)
class Body:
    """How the paper sets its running text."""

    size: float
    font: str
    leading: float  # from one baseline to the next, in sizes
    columns: tuple[tuple[float, float], ...]  # each one's left and right edge
    is_justified: bool

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Body":
        prose = [line for line in lines if len(line.text) > _LONG] or lines
        early = prose[: max(60, 2 * len(prose) // 3)]  # before the references, which may be longer than the rest
        size = Counter(round(line.size, 1) for line in early).most_common(1)[0][0]
        body = [line for line in prose if line.has_size_of(size)]
        gaps = [gap for a, b in pairwise(body) if a.page == b.page and 0.9 < (gap := (b.y - a.y) / size) < 3]
        columns, flush = list[tuple[float, float]](), 0
        for left, count in Counter(round(line.x / 2) for line in body).most_common(6):
            rights = sorted(line.right for line in body if abs(round(line.x / 2) - left) <= 1)
            if count >= len(body) / 25 and not any(-4 < 2 * left - known < 4 * size for known, _ in columns):
                columns.append((2.0 * left, right := rights[3 * len(rights) // 4]))
                flush += sum(abs(each - right) < 2 for each in rights)
        font = Counter(line.font for line in body).most_common(1)[0][0]
        return cls(size, font, median(gaps) if gaps else 1.2, tuple(columns), flush > 0.4 * len(body))

    def column_of(self, chunk: Sequence[Line]) -> tuple[float, float]:
        """The edges that the chunk's lines could reach."""
        left, right = min(line.x for line in chunk[-8:]), max(line.right for line in chunk[-8:])
        fitting = [(a, b) for a, b in self.columns if a - 4 <= left < b and right <= b + 3 * self.size]
        if len(chunk) > 2 or not fitting:
            return left, right
        return max(fitting)[0], max(max(fitting)[1], right)

    def stops_short(self, chunk: Chunk, following: Line) -> bool:
        """Whether the first word of the following line would have fitted on the chunk's last."""
        last = chunk[-1]
        right = self.column_of(chunk)[1]
        is_flush = self.is_justified and sum(abs(line.right - right) < 2 for line in chunk[-4:-1]) > 1
        letter = (last.right - last.x) / len(last.text)
        slack = 0 if is_flush else letter * (len(following.text.split(" ", 1)[0]) + 3)
        slack = max(slack, 0 if last.ends_sentence else 0.25 * (right - last.x))
        return right - last.right > 0.5 * last.size + slack and not last.text.endswith(BROKEN)


def is_caption(chunk: Sequence[Line], body: Body) -> bool:
    """ "Table 2 Shows" may open a sentence, so with no punctuation the type must differ from the body's."""
    first = chunk[0]
    found = CAPTION.match(first.text)
    is_set_apart = first.font != body.font or not (first.is_uniform and first.has_size_of(body.size))
    return bool(found and (is_set_apart or found["after"].strip() in tuple(".:|—–-")))


def _follows_directly(chunk: Chunk, line: Line, body: Body) -> bool:
    last, gap = chunk[-1], line.y - chunk[-1].y
    if line.page != last.page or line.x > max(each.right for each in chunk[-3:]) + 2 * line.size:
        return False
    if line.right < min(each.x for each in chunk[-3:]) or gap < -0.3 * line.size:
        return False
    steps = [step for a, b in pairwise(chunk[-4:]) if (step := b.y - a.y) > 0.8 * a.size]
    usual = min(steps) if steps else max(body.leading, 1.2) * max(last.size, line.size)
    is_mid_sentence = line.text[0].islower() or not last.ends_sentence
    return gap <= usual * (1.5 if is_mid_sentence and len(last.text) > _LONG else 1.18)


def _continues(chunk: Chunk, line: Line, body: Body) -> bool:
    first, last = chunk[0], chunk[-1]
    if not _follows_directly(chunk, line, body):
        return False
    is_same_row = line.y - last.y < 0.5 * line.size
    if is_caption(chunk, body):
        is_label = len(chunk) == 1 and len(first.text) < 14
        is_whole = first.text[0] == "T" and not (is_same_row or is_label)  # a table's cells follow its caption
        is_whole &= _is_cells(line) or (body.stops_short(chunk, line) and (len(chunk) > 1 or last.ends_sentence))
        return (is_label or is_same_row or abs(line.size - last.size) < 0.13 * last.size) and not is_whole
    if last.text.endswith(BROKEN) and line.has_size_of(last.size):
        return True
    if last.is_lead_in or line.is_lead_in:
        # It may be the end of a heading that began on the line above.
        is_one = not last.is_lead_in and last.is_uniform and last.font == line.font and not last.ends_sentence
        is_one &= line.has_size_of(last.size) and not body.stops_short(chunk, line)
        return is_one or not (
            last.is_lead_in or last.ends_sentence or _is_own_type(last, line, body) or body.stops_short(chunk, line)
        )
    if not line.has_size_of(last.size) and not (line.text.isupper() and last.text.isupper() and line.font == last.font):
        return line.text[0].islower() and len(last.text) > _LONG < len(line.text) and line.has_size_of(first.size)
    is_short = body.stops_short(chunk, line)
    if (
        len(chunk) <= 3
        and all(_is_own_type(each, line, body) for each in chunk)
        and (is_short or not line.text[0].islower())
    ):
        return False
    if _is_own_type(line, last, body) and (last.ends_sentence or is_short) and not line.text[0].islower():
        return False
    if last.is_uniform and last.font != body.font and ITEM.match(line.text) and is_short:
        return False
    if line.text[0].islower() and not ITEM.match(line.text):
        return True
    if (ITEM.match(line.text) or CAPTION.match(line.text)) and (is_short or line.text[0] in "•▪◦●["):
        return line.text[0] == "[" and not last.ends_sentence
    is_hanging = len(chunk) > 1 and chunk[1].x > first.x + 0.4 * first.size and chunk[1].y - first.y > 0.5 * first.size
    if is_hanging and line.x < last.x - 0.4 * line.size:
        return False
    is_indented = (
        0.6 * line.size < line.x - body.column_of(chunk)[0] < 6 * line.size and line.x > last.x + 0.5 * line.size
    )
    if is_indented and len(chunk) > 1 and last.ends_sentence:
        return False
    return not (is_short and (last.ends_sentence or (last.font == body.font and last.has_size_of(body.size))))


def _is_own_type(line: Line, other: Line, body: Body) -> bool:
    """Whether `line` is all in a font that is neither the body's nor that of its neighbour, as a heading is."""
    return line.is_uniform and line.font not in (other.font, body.font)


def _is_cells(line: Line) -> bool:
    """Whether its words stand far apart, as in a table's row."""
    return line.right - line.x > 0.62 * line.size * len(line.text)


def is_prose(chunk: Sequence[Line]) -> bool:
    """Whether it reads as sentences, and not as a table, a formula or the labels in a figure."""
    text = " ".join(line.text for line in chunk[:12])
    said = re.findall(r"[^\W\d_]{2,}", text)
    is_worded = sum(map(len, said)) > 0.5 * len(text) and (
        not text.isascii() or 4 * sum(map(str.islower, said)) > len(said)
    )
    is_dense = 2 * sum(map(_is_cells, chunk)) <= len(chunk) or max(map(ord, text)) > 0x2E80
    return is_worded and is_dense and (max(len(line.text) for line in chunk) > _LONG or chunk[-1].ends_sentence)


def chunks_of(lines: Sequence[Line], body: Body) -> list[Chunk]:
    found: list[Chunk] = []
    for line in lines:
        if found and _continues(found[-1], line, body):
            found[-1].append(line)
        else:
            found.append([line])
    return found
