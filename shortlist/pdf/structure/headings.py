"""Which chunks are headings, and of what level."""

import re
from collections import Counter
from collections.abc import Sequence

from shortlist.pdf.references import HEADING as REFERENCES
from shortlist.pdf.structure.chunks import Body, Chunk, is_caption, is_prose

_NUMBER = re.compile(
    r"(?:(?P<digits>(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+|\d{1,2}|[A-H](?=\.? [A-Z]))"
    r"|[IVX]{1,4}(?=\.)|\(?[a-z]{1,3}(?=\)))[.)]?(?: ?\|)? +(?=\S)"
)
_USUAL = re.compile(
    r"(?i)(?:a ?b ?s ?t ?r ?a ?c ?t|introduction|background|(?:materials? and )?methods?|results(?: and discussions?)?"
    r"|discussion|conclusions?|acknowledge?ments?)\W?"
)
_LONGEST = 220  # characters
_FORMULA = re.compile(r"[=@∑∫≤≥]|https?:|\bdoi\b")

Style = tuple[str, int, bool, bool]  # font, size in half points, in capitals, runs into its paragraph


def _text(chunk: Chunk) -> str:
    return " ".join(line.text for line in chunk)


def _style(chunk: Chunk) -> Style:
    return chunk[0].font, round(2 * chunk[0].size), _text(chunk).isupper(), chunk[-1].is_lead_in


def _may_be_one(chunk: Chunk, body: Body) -> bool:
    """Whether it has a heading's words and a type of its own."""
    first, text = chunk[0], _text(chunk)
    if len(chunk) > 4 or len(text) > _LONGEST or is_caption(chunk, body) or _FORMULA.search(text):
        return False
    words = text[found.end() :] if (found := _NUMBER.match(text)) else text
    if 5 * sum(map(str.isalpha, words)) < 3 * len(words) or len(words) < 3 or text.endswith((",", ";")):
        return False
    if words.split()[0].islower() and not found:
        return False
    if first.size < 0.7 * body.size:
        return False
    is_sentence = text.endswith(".") and not chunk[-1].is_lead_in
    has_own_font = first.font != body.font and (first.is_uniform or first.is_bold or bool(found) or len(text) < 80)
    if is_sentence:
        return bool(has_own_font and first.is_uniform and (found or first.is_bold) and len(text) < 120)
    is_numbered = bool(found and "." in (found["digits"] or "")) and len(text) < 120
    return has_own_font or first.size > 1.08 * body.size or (text.isupper() and len(words) > 5) or is_numbered


def _stands_alone(chunks: Sequence[Chunk], at: int, body: Body) -> bool:
    """Whether a few words in the body's own type have space above and below, and are no sentence."""
    before, chunk, after = chunks[at - 1][-1], chunks[at], chunks[at + 1][0]
    first, text, step = chunk[0], _text(chunk), body.size * body.leading
    has_space = (first.y - before.y > 1.7 * step or first.y < before.y) and after.y - chunk[-1].y > 1.3 * step
    is_phrase = (
        text[0].isupper()
        and text[-1] not in ".,:;"
        and ": " not in text
        and 5 * sum(map(str.isalpha, text)) > 3 * len(text)
    )
    is_flush = any(abs(first.x - left) < 3 for left, _ in body.columns) and first.has_size_of(body.size)
    return (
        has_space
        and is_phrase
        and is_flush
        and len(chunk) <= 2
        and not (_FORMULA.search(text) or is_caption(chunk, body))
    )


def _leads_to(chunk: Chunk, following: Chunk, body: Body) -> bool:
    """Whether `following` starts right beneath it, or at the top of the next column."""
    last, first = chunk[-1], following[0]
    is_near = -last.size < first.y - last.y < 4.5 * body.size * body.leading and first.x < last.right + 2 * body.size
    return is_near or first.page > last.page or (first.y < last.y and first.x > last.right)


def levels(chunks: Sequence[Chunk], body: Body) -> dict[int, int]:
    """The place of each heading among `chunks`, with its level from 1. A heading leads to prose or to another."""
    possible = {at for at, chunk in enumerate(chunks) if _may_be_one(chunk, body)}
    possible |= {at for at in range(1, len(chunks) - 1) if _stands_alone(chunks, at, body)}
    sure = {at for at, c in enumerate(chunks) if _USUAL.fullmatch(text := _text(c[:2])) or REFERENCES.match(text)}
    sure = {at for at in sure if at + 1 in possible or any(is_prose(each) for each in chunks[at + 1 : at + 4])}
    for at in sorted(possible - {len(chunks) - 1}, reverse=True):
        chunk, following = chunks[at], chunks[at + 1]
        is_text = is_prose(following) and not is_caption(following, body) and at + 1 not in possible
        is_small_print = following[0].size <= chunk[0].size and (len(following) > 2 or following[-1].ends_sentence)
        is_text &= following[0].has_size_of(body.size) or is_small_print
        is_text &= (
            not (following[0].text.split()[0].islower() and following[0].text[0].isascii()) or chunk[-1].is_lead_in
        )
        is_above_another = at + 1 in sure and chunk[0].size >= min(body.size, chunks[at + 1][0].size) - 0.3
        if (is_text or is_above_another) and _leads_to(chunk, following, body) and not _is_in_a_float(chunks, at, body):
            sure.add(at)
    styles = Counter(_style(chunks[at]) for at in sure)
    # One that a formula, a list or a figure follows is known by its type and its number.
    sure |= {at for at in possible if styles[_style(chunks[at])] > 1 and _NUMBER.match(chunks[at][0].text)}
    start = _first_of_the_text(chunks, sure, body)
    is_bold = {_style(chunks[at]): chunks[at][0].is_bold for at in sorted(sure) if at >= start}
    # Of two types that look equally strong, the one that comes first is above the other.
    ranked = sorted(is_bold, key=lambda s: (s[3], -s[1], not s[2], "tal" in s[0], not is_bold[s]))
    chief = {_style(chunks[at]) for at in sure if _USUAL.fullmatch(_text(chunks[at])) and chunks[at][0].page > 1}
    repeated = [style for style in ranked if styles[style] > 1 and style not in chief]

    def level(chunk: Chunk) -> int:
        if (found := _NUMBER.match(chunk[0].text)) and found["digits"]:
            return min(3, found["digits"].count(".") + 1)
        above = sum(style in repeated for style in ranked[: ranked.index(_style(chunk))])
        if chunk[-1].is_lead_in:
            return 3
        return 1 if _style(chunk) in chief else min(3, above + (2 if chief else 1))

    return {at: level(chunks[at]) for at in sure if at >= start}


def _is_in_a_float(chunks: Sequence[Chunk], at: int, body: Body) -> bool:
    """Whether it is small type straight after a table's cells or a figure's labels."""
    before = chunks[at - 1]
    return (
        chunks[at][0].size < 0.95 * body.size
        and before[0].page == chunks[at][0].page
        and not is_prose(before)
        and before[0].has_size_of(chunks[at][0].size)
    )


def _first_of_the_text(chunks: Sequence[Chunk], headings: set[int], body: Body) -> int:
    """Where the title, the authors and the journal's banner are over."""
    for at, chunk in enumerate(chunks):
        if chunk[0].page > chunks[0][0].page or (
            at in headings and _USUAL.search(_text(chunk)[:24]) and len(_text(chunk)) < 24
        ):
            return at
        if at in headings and _NUMBER.match(chunk[0].text) and chunk[0].size >= body.size:
            return at
        if len(chunk) > 2 and is_prose(chunk) and chunk[0].size < 1.15 * body.size and chunk[-1].ends_sentence:
            return at - (at - 1 in headings and "," not in _text(chunks[at - 1]) and len(_text(chunks[at - 1])) < 40)
    return 0
