"""The values in a JSON file: one document, one to a line, or several in a row. Damage costs only what it touches."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from shortlist import limits
from shortlist.importers.record import Refused, Skip
from shortlist.importers.source import Source

_DECODER = json.JSONDecoder(strict=False)  # people paste abstracts with their line breaks
REMARK = r"(?://|#|```)[^\n]*+"  # a comment, or the fence round a pasted block
_GAP = re.compile(rf"(?:[\s,\[\]\ufeff]++|{REMARK})*+")
_WRAPPED_LIST = re.compile(r'"(?:items|results|data|notes|papers)"\s*:\s*\[\s*(?=\{)')
_STRING_OR_LAST_COMMA = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|,(?=\s*+[\]}])')
_TOO_DEEP = f"nested more than {limits.NESTING} deep"
_MOST_DAMAGE = 1000  # each mistake costs a pass over the text before it


def _depth(value: object) -> int:
    level, depth = [value], 0
    while level := [each for each in level if isinstance(each, list | dict)]:
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
        depth += 1
    return depth


def _decoded(text: str, start: int) -> tuple[object, int]:
    value, end = _DECODER.raw_decode(text, start)
    if text.count("{", start, end) + text.count("[", start, end) > limits.NESTING < _depth(value):
        raise RecursionError
    return value, end


def _without_trailing_commas(text: str) -> str:
    """`text` with a space for each comma before a closing bracket, the usual slip in JSON edited by hand."""
    return _STRING_OR_LAST_COMMA.sub(lambda found: " " if found[0] == "," else found[0], text)


def _is_one_to_a_line(source: Source) -> bool:
    """Whether some early line is a whole object, and none is the indented inside of one."""
    lines = list(islice(filter(str.strip, source.head.split("\n")), 5))
    whole = [line for line in lines if line.strip().startswith('{"') and line.rstrip(" \t,").endswith("}")]
    return len(lines) > 1 and bool(whole) and lines[0].strip() != "{" and not lines[0].rstrip().endswith("[")


def _lines(source: Source) -> Iterator[tuple[str, object]]:
    for number, line in enumerate(source.lines(), 1):
        if line is None:
            yield "", Skip(f"line {number}", f"it is longer than {limits.LINE_CHARS // limits.MB} MB")
            continue
        where, line = f"line {number}", line.strip().removeprefix("\ufeff")
        at = len(line) if line.startswith(("//", "#", "```")) else 0
        mended = False
        while at < len(line):
            try:
                value, at = _decoded(line, at)
                at += len(line[at : at + 9]) - len(line[at : at + 9].lstrip(" \t,"))
            except ValueError:
                if not mended:
                    line, mended = _without_trailing_commas(line), True
                    continue
                value, at = Skip(where, "not valid JSON"), len(line)
            except RecursionError:
                value, at = Skip(where, _TOO_DEEP), len(line)
            yield where, value


def _next_record(text: str, start: int) -> int | None:
    """Where the record after the damaged one at `start` begins: it opens just as that one does."""
    opening = re.compile(r'\{\s*"[^"\n]{0,80}"').match(text, start)
    if not opening:
        return None
    lead = text[max(0, start - 200) : start]
    indent = lead[lead.rfind("\n") :] if "\n" in lead and not lead[lead.rfind("\n") :].strip() else ""
    found = text.find(indent + ("{" if indent else opening[0]), opening.end())
    return found + len(indent) if found >= 0 else None


def _in_a_row(text: str) -> Iterator[tuple[str, object]]:
    """Each value with its place. An array's elements come one at a time, so a mistake costs only its own."""
    at, number, mistakes, mended = 0, 0, 0, False
    while gap := _GAP.match(text, at):
        if gap[0].count("[") > limits.NESTING:
            raise Refused(f"it is {_TOO_DEEP}. Export it again.")
        if (start := gap.end()) == len(text):
            break
        number += 1
        try:
            value, at = _decoded(text, start)
        except RecursionError as error:
            raise Refused(f"it is {_TOO_DEEP}. Export it again.") from error
        except ValueError as error:
            if not mended:
                text, number, mended = _without_trailing_commas(text), number - 1, True
                continue
            place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            if number == 1 and "[" not in gap[0] and not at and (wrapped := _WRAPPED_LIST.search(text, 0, 4000)):
                at, number, mistakes = wrapped.end(), 0, 1
                continue
            resume, mistakes = _next_record(text, start), mistakes + 1
            if resume is None or mistakes * len(text) > _MOST_DAMAGE * limits.MB:
                raise Refused(f"its JSON is damaged or cut short{place}. Export it again.") from error
            value, at = Skip(f"record {number}", f"not valid JSON{place}"), resume
        yield f"record {number}", value
    if text.lstrip().startswith("[") and gap and "]" not in gap[0]:
        raise Refused("its JSON is cut short. Export it again.")


def values(source: Source) -> Iterator[tuple[str, object]]:
    """Each value with its place. A `Skip` stands for one that cannot be read."""
    by_line = source.head.lstrip().startswith("{") and _is_one_to_a_line(source)
    return _lines(source) if by_line else _in_a_row(source.text)
