"""Papers' text as styled content. Nothing here passes through a markup parser."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from textual.content import EMPTY_CONTENT, Content, Span

from shortlist.frontend.actions import Action
from shortlist.library import Marks
from shortlist.model import Highlight, Paper
from shortlist.text.display import one_line, printable
from shortlist.text.language.derived_titles import around_contribution
from shortlist.text.markup.maths import as_unicode, readable
from shortlist.text.markup.spans import spans
from shortlist.text.notes import LINK
from shortlist.tui.themes import DERIVED, STATUS_LOOKS

MARK = "bold $mark"
_HIGHLIGHTS_SHOWN = 100
_NOTE_LINE = re.compile(r"(?P<heading>#{1,6} +)|(?P<bullet> *[-*+] +)|(?P<quote>> ?)")


@lru_cache(maxsize=2000)
def text(value: str, style: str = "") -> Content:
    """Any text, on one line."""
    return Content.styled(one_line(value), style) if style else Content(one_line(value))


def marked(content: Content, marks: Marks) -> Content:
    spans = [Span(start, end, MARK) for start, end in marks.find(content.plain)]
    return content.add_spans(spans) if spans else content


def joined(parts: Iterable[Content], between: str = " · ") -> Content:
    present = [part for part in parts if part.plain]
    return Content.styled(between, "$muted").join(present) if present[1:] else next(iter(present), EMPTY_CONTENT)


def title(paper: Paper, marks: Marks, style: str = "") -> Content:
    words = marked(text(readable(paper.title), style), marks)
    words = Content.assemble((paper.warning, "bold $error"), words) if paper.warning else words
    return Content.assemble((f"{DERIVED} ", "$muted"), words) if paper.title_derived else words


@lru_cache(maxsize=64)
def emphasised(source: str) -> Content:
    """An abstract, or a line of a note, with its emphasis shown and its maths in Unicode."""
    pieces = []
    for span in spans(printable(source)):
        style = " ".join(
            name for name, on in (("bold", span.bold), ("italic", span.italic or span.kind == "maths")) if on
        )
        pieces.append((as_unicode(span.text) if span.kind == "maths" else span.text, style))
    return Content.assemble(*(piece if piece[1] else Content(piece[0]) for piece in pieces))


def note(source: str) -> Content:
    lines = []
    for line in printable(source).expandtabs(4).split("\n"):
        start = _NOTE_LINE.match(line)
        rest = emphasised(line[start.end() :] if start else line)
        if start and start["heading"]:
            rest = rest.stylize("bold $accent")
        elif start:
            rest = Content.styled(re.sub("[-*+]", "•", start[0]) if start["bullet"] else "▎ ", "$accent") + rest
        lines.append(rest)
    return Content("\n").join(lines).highlight_regex(LINK, style="$primary")


def abstract(source: str, marks: Marks, *, sets_off: bool) -> Content:
    """With `sets_off`, the sentence that says what the paper does is a paragraph of its own, in bold."""
    parts = around_contribution(source) if sets_off else (source, "", "")
    before, said, after = map(emphasised, parts)
    return joined((marked(part, marks) for part in (before, said.stylize_before("bold $primary"), after)), "\n\n")


def highlights(marked_passages: Sequence[Highlight], marks: Marks) -> Content:
    """Each passage beside a bar of its colour, with its page and the user's comment."""
    lines = [text("Highlights", "bold $muted")] if marked_passages else []
    for each in marked_passages[:_HIGHLIGHTS_SHOWN]:
        colour = each.colour if re.fullmatch(r"#[0-9a-fA-F]{6}", each.colour) else "$accent"
        style = {"underline": "underline", "strikeout": "strike"}.get(each.kind, "")
        said = [
            emphasised(one_line(each.text)).stylize_before(style),
            note(each.comment).stylize_before("italic $accent"),
        ]
        words = joined([*(marked(part, marks) for part in said), tags(each.tags)], " — ")
        lines.append(Content.assemble(("▌", colour), (f"p. {each.printed_page}  ", "$muted"), words))
    if (more := len(marked_passages) - _HIGHLIGHTS_SHOWN) > 0:
        lines.append(text(f"and {more:,} more", "$muted"))
    return joined(lines, "\n")


def tags(names: Iterable[str]) -> Content:
    return text(" ".join(f"#{name}" for name in names), "$secondary")


def stars(rating: int | None) -> Content:
    return text("★" * (rating or 0), "$accent")


def status(name: str) -> Content:
    sign, colour = STATUS_LOOKS[name]
    return Content() if name == "new" else text(f"{sign} {name}", f"${colour}")


@lru_cache(maxsize=256)
def _plain(source: str) -> str:
    return one_line(emphasised(source).plain if "*" in source or "$" in source else source)


def snippet(source: str, marks: Marks, width: int) -> Content | None:
    """The stretch of `source` that shows the most matches, or None if it has none."""
    line = _plain(source[:6000])
    found = marks.find(line)
    return _around(line, tuple(found), width) if found else None


@lru_cache(maxsize=256)
def _around(line: str, found: Sequence[tuple[int, int]], width: int) -> Content:
    said = [(a, b, line[a : min(b, a + 5)].lower()) for a, b in found]

    def variety(start: int) -> int:
        end = start + width * 3 // 4
        return len({word for a, b, word in said if start <= a and b <= end})

    first = max((start for start, _ in found[:20]), key=variety)
    start = line.find(" ", first - width // 5, first) + 1 if first > width // 5 else 0
    start = start or (first if first > width // 5 else 0)
    shown = ("…" if start else "") + line[start : start + width + 1]
    shift = bool(start) - start
    inside = (Span(a + shift, min(b + shift, len(shown)), MARK) for a, b in found if start <= a < start + width)
    return Content(shown, [Span(0, len(shown), "$muted"), *inside])


def clickable(content: Content, action: Action | None) -> Content:
    """`content`, which runs `action` when it is clicked."""
    return content.stylize(f"@click=screen.run('{action.name}')") if action else content


def keys(hints: Iterable[tuple[str, str]]) -> Content:
    """A line of keys, each with what it does."""
    return joined((Content.assemble((key, "bold $primary"), (f" {does}", "$muted")) for key, does in hints), "  ")
