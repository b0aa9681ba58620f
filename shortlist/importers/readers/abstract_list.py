"""Plain text: headings such as "ICML 2025 Papers", and one abstract to a paragraph."""

import re
from collections.abc import Iterator

from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.language.folding import STOP_WORDS, words
from shortlist.text.metadata.venues import KNOWN, short_venue

_FEWEST_WORDS = 8
_HEADING = re.compile(
    r"(?:(?:accepted )?(?:papers|abstracts) (?:from|of|at|in) )?"
    r"(?P<venue>[^\W_][^:.?!]{0,90}?)[ ,'’-]*(?P<year>(?:19|20)\d\d|(?<=['’])\d\d)"
    r"(?P<tail>[ :–—-]*(?:accepted |selected )?(?:papers|abstracts))?(?: \(\d+\))?:?",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=*_~ ]{3,}")
_BULLET = re.compile(r"(?:[-*•]|\d{1,4}[.)])\s+")
_SENTENCE_ENDS = (".", "!", "?", "。", '."', ".”", ".)")


def recognises(source: Source) -> bool:
    """Prose, in a file that is named as text or on standard input."""
    if not source.is_named_as_prose:
        return False
    head = source.head
    prose = sum(char.isalpha() or char == " " for char in head)
    return prose > 0.75 * len(head.strip()) and any(end in head for end in _SENTENCE_ENDS)


def _bare(line: str) -> str:
    """A heading or title without its Markdown or numbering."""
    line = _without_bullet(line.lstrip("#").strip())
    line = line[2:-2] if line.startswith("**") and line.endswith("**") else line
    return re.sub(r"(?i)^title: *", "", line).strip()


def _without_bullet(line: str) -> str:
    found = _BULLET.match(line)
    return line[found.end() :] if found else line


def _heading(line: str) -> tuple[str, str] | None:
    """The venue and year, if the line is a heading and not a title that ends in a year."""
    found = _HEADING.fullmatch(_bare(line)) if len(line) < 140 else None
    if not found:
        return None
    venue, year = found["venue"].strip(), found["year"]
    is_heading = found["tail"] or " " not in venue or short_venue(venue)[0].split(" ")[0] in KNOWN
    return (venue, year if len(year) == 4 else f"20{year}") if is_heading else None


def _is_title(lines: list[str]) -> bool:
    """Whether the first line is a title, and not just the first line of wrapped text."""
    first, rest = lines[0], lines[1:]
    if first.startswith("#") or _bare(first) != _without_bullet(first):
        return True
    if len(first) > 250 or first.endswith((".", ",", ";", "。")) or _bare(first)[:1].islower():
        return False
    if not rest:
        return True
    if rest[0].lower().startswith(("abstract:", "authors:")):
        return True
    if rest[0][0].islower() or first.split()[-1].lower() in STOP_WORDS:
        return False
    next_word_fits = len(first) + 1 + len(rest[0].split()[0]) <= 0.85 * max(map(len, rest))
    telling = [word for word in first.split() if word.lower() not in STOP_WORDS and word[0].isalpha()]
    return next_word_fits or all(word[0].isupper() for word in telling)


def _paragraphs(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines, with the number of its first line. A heading stands alone."""
    lines: list[str] = []
    numbered = [(number, line.strip()) for number, line in enumerate(f"{text}\n".split("\n"), 1)]
    for number, line in numbered:
        blank = not line or _RULE.fullmatch(line)
        ended = not lines or lines[-1].endswith(_SENTENCE_ENDS)
        heading = ended and _heading(line)
        unwrapped = lines and ended and len(lines[-1]) > 400 and not line[:1].islower()  # one abstract to a line
        if lines and (blank or heading or unwrapped):
            yield number - len(lines), lines
            lines = []
        if heading:
            yield number, [line]
        elif not blank:
            lines.append(line)


def read(source: Source) -> Iterator[Record | Skip]:
    venue = year = ""
    waiting: Record | None = None  # a title in a paragraph of its own, for the abstract that follows
    for number, lines in _paragraphs(source.text):
        heading = _heading(lines[0]) if len(lines) == 1 else None
        record = Record(f"line {number}", venue=venue, year=year)
        if not heading and _is_title(lines):
            record.title = _bare(lines.pop(0))
        if waiting and (heading or record.title):
            yield Skip(waiting.where, "a heading or title with no abstract under it", unreadable=False)
        elif waiting:
            record = waiting
        waiting = None
        if heading:
            venue, year = heading
            continue
        if lines and (authors := re.match(r"(?i)authors?: *(.+)", lines[0])):
            record.authors = re.split(r" *[,;] *(?:and )?| and ", authors[1])
            lines.pop(0)
        record.abstract = _without_bullet(" ".join(lines))
        if record.title and not lines:
            waiting = record
        elif not record.title and len(words(record.abstract[:2000])) < _FEWEST_WORDS:
            yield Skip(record.where, "too short to be an abstract")
        else:
            record.original = {"title": record.title, "abstract": record.abstract}
            yield record
    if waiting:
        yield Skip(waiting.where, "a heading or title with no abstract under it")
