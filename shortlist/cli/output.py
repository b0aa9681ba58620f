"""Results to standard output, and everything else to standard error."""

import json
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from shortlist.model import Highlight, Paper
from shortlist.text.display import byline, counted, one_line, printable, shortened
from shortlist.text.markup.maths import readable
from shortlist.text.metadata.links import code_links

BOLD, DIM, BLUE, YELLOW = "1", "2", "34", "33"
_JSON_CONTROLS = {code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}
_progress_shown = False


def styled(text: str, style: str) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{style}m{text}\x1b[0m" if coloured and text else text


def width() -> int:
    return shutil.get_terminal_size().columns


def show_progress(doing: str, share: float | None) -> None:
    global _progress_shown
    if sys.stderr.isatty():
        bar = "" if share is None else f"{'━' * round(20 * share):─<20} {share:4.0%}  "
        print(f"\r\x1b[K{shortened(bar + one_line(doing), width() - 1)}", end="", file=sys.stderr, flush=True)
        _progress_shown = True


def clear_progress() -> None:
    global _progress_shown
    if _progress_shown:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        _progress_shown = False


def tell(message: str) -> None:
    """A warning or hint, in one line."""
    clear_progress()
    print(one_line(message), file=sys.stderr)


def say(text: str) -> None:
    clear_progress()
    print(printable(text))


def say_changed(message: str, changed: int, named: int) -> None:
    """`message`, whose "{}" stands for the papers that changed, and a word on the others that were named."""
    say(message.replace("{}", counted(changed), 1))
    if changed < named:
        tell(f"{counted(named - changed)} needed no change.")


def say_removed(papers: int, notes: int) -> None:
    say(f"Removed {counted(papers)}." + (" `shortlist undo` takes that back." if papers else ""))
    if notes:
        tell(f"{counted(notes, 'note')} went too. `shortlist recover` brings notes back, at any time.")


def print_json(value: object) -> None:
    clear_progress()
    print(json.dumps(value, ensure_ascii=False, indent=2).translate(_JSON_CONTROLS))


def print_table(rows: Iterable[Sequence[object]], if_empty: str) -> None:
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    if not cells:
        tell(if_empty)
    widths = [min(60, max(map(len, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(wide) for cell, wide in zip(row, widths, strict=True)).rstrip())


def print_mapping(values: Mapping[str, object], as_json: bool, if_empty: str) -> None:
    if as_json:
        print_json(values)
    else:
        print_table(values.items(), if_empty)


def _title(paper: Paper) -> str:
    return paper.warning + ("≈ " if paper.title_derived else "") + one_line(readable(paper.title))


def _state(paper: Paper) -> list[str]:
    status = "" if paper.status == "new" else paper.status
    return [*filter(None, (paper.where, status, "★" * (paper.rating or 0))), *(f"#{tag}" for tag in paper.tags)]


def print_papers(
    papers: Sequence[Paper],
    as_json: bool,
    remarks: Mapping[int, str] | None = None,
    beneath: Mapping[int, str] | None = None,
) -> None:
    """As JSON; or two lines for each paper on a terminal; or, in a pipe, one line of tab-separated fields."""
    if as_json:
        print_json([paper.as_json() for paper in papers])
        return
    clear_progress()
    digits = max((len(str(paper.id)) for paper in papers), default=0)
    for paper in papers:
        extra = [*(["partial match"] if paper.partial else []), *filter(None, [(remarks or {}).get(paper.id)])]
        more = [beneath[paper.id]] if beneath and paper.id in beneath else []
        if not sys.stdout.isatty():
            fields = (str(paper.id), paper.key, paper.status, paper.where, _title(paper), *extra, *more)
            print("\t".join(map(one_line, fields)))
            continue
        room = width() - digits - 3
        about = one_line(" · ".join(filter(None, [*extra, paper.key, *_state(paper), byline(paper.authors, 2)])))
        print(f"{styled(f'{paper.id:>{digits}}', BLUE)}  {styled(shortened(_title(paper), room), BOLD)}")
        print(f"{'':{digits}}  {styled(shortened(about, room), DIM)}")
        for line in more:
            print(textwrap.indent(wrapped(one_line(line), room), " " * (digits + 2)))


def wrapped(text: str, room: int = 100) -> str:
    room = min(width(), room)
    return "\n".join(textwrap.fill(line, room, break_long_words=False) for line in printable(text).split("\n"))


def print_highlights(highlights: Sequence[Highlight]) -> None:
    for each in highlights:
        said = [each.text and f"“{each.text}”", each.comment, " ".join(f"#{tag}" for tag in each.tags)]
        print(wrapped(f"p. {each.printed_page}  " + " — ".join(filter(None, said))))


def print_paper(paper: Paper, more_facts: Mapping[str, str], cited_as: str) -> None:
    print(styled(wrapped(_title(paper)), BOLD))
    facts = {
        "authors": ", ".join(paper.authors),
        "label": "a stand-in for the title; correct it with `shortlist edit --title`" if paper.title_derived else "",
        "paper": " · ".join([str(paper.id), paper.key, *_state(paper), *filter(None, [paper.decision])]),
        "cited as": cited_as,
        "link": paper.link,
        "doi": paper.doi,
        "code": " ".join(code_links(paper.abstract)),
        "keywords": ", ".join(paper.keywords),
        **more_facts,
    }
    for name, fact in facts.items():
        if fact:
            print(f"{styled(f'{name:<9}', DIM)}{one_line(fact)}")
    if paper.abstract:
        print(f"\n{wrapped(readable(paper.abstract))}")
    if paper.note:
        print(f"\n{styled('Note', YELLOW)}\n{printable(paper.note)}")
