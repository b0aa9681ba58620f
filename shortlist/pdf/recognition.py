"""Which paper a PDF is, from its front page and its metadata."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from shortlist import limits
from shortlist.pdf import identifiers
from shortlist.pdf.bylines import names_in
from shortlist.pdf.contents import Recognised
from shortlist.pdf.journals import journal
from shortlist.pdf.page import Page
from shortlist.pdf.references import HEADING
from shortlist.pdf.structure.line import Line
from shortlist.pdf.titles import Block, blocks, text_of, title_of
from shortlist.text.language.folding import letters
from shortlist.text.metadata.names import surname

NO_TEXT = "it has no text, as a scan has none, so it is named after its file"
_ABSTRACT = re.compile(r"(?i)(?:a ?b ?s ?t ?r ?a ?c ?t|summary|resum(?:o|en)|résumé|zusammenfassung)\b[\s.:—–-]*")
_AFTER_ABSTRACT = re.compile(
    r"(?i)(?:key ?words?|index terms|ccs concepts|categories and subject|(?:1|I)?\.? ?introduction$|©|copyright|[*∗†])"
)
_SUPPLEMENT = re.compile(r"(?i)(?:online |electronic )?supp(?:lement\w*|orting) (?:materials?|information|appendix)")
_YEAR = r"\b(19[4-9]\d|20\d\d)\b"
_DATED = (
    rf"(?i)(?:published|vol(?:ume|\.)|proceedings|conference|cite this|citation:)[^\n]{{0,90}}?{_YEAR}",
    rf"(?i)(?:©|copyright)[^\n]{{0,60}}?{_YEAR}",
    rf"{_YEAR}[^\n]{{0,60}}(?i:doi|vol\b)|\({_YEAR}\),? \d+[:,–]|\d+ \({_YEAR}\) \d",
    rf"(?i)accepted[^\n]{{0,30}}?{_YEAR}",
)


def _authors(page: Page, title: Block, in_metadata: str) -> list[str]:
    """The names in the first byline under the title, and in the later lines of the same type."""
    below = sorted((line for line in page.lines if line.y > title[-1].y + 1), key=lambda line: round(line.y))
    below = [line for line in below if line.y < title[-1].y + 0.45 * page.height and line not in title]
    names: list[str] = []
    first: Line | None = None
    carried = ""  # a name that the last line left unfinished
    for line in below[:60]:
        if _ABSTRACT.match(line.text) and (names or line.x >= title[0].x):
            break
        if first and (abs(line.opening_size - first.opening_size) > 0.04 * first.size or line.is_bold != first.is_bold):
            continue
        if not (carried or names_in(line.text) or re.match(r"[A-Z]\S* +[A-Z]", line.text)):
            continue
        text = f"{carried} {page.without_marks(line, ',')}".strip()
        start, _, last = text.rpartition(",")
        carried = last if text.count(",") > 2 and len(last.split()) == 1 and last.strip().istitle() else ""
        if found := names_in(start if carried else text):
            names, first = names + found, first or line
    on_page = letters(text_of(page.lines))
    return list(dict.fromkeys(names)) or [n for n in names_in(in_metadata) if letters(surname(n)) in on_page]


def _abstract(page: Page, title: Block) -> str:
    start = next((at for at, line in enumerate(page.lines) if _ABSTRACT.match(line.text)), None)
    if start is None:  # some journals print it with no heading, in a type of its own
        prose = [block for block in blocks(page.lines) if block[0].y > title[-1].y and len(text_of(block)) > 400]
        is_set_off = len(prose) > 1 and (prose[0][0].size, prose[0][0].is_bold) != (
            prose[1][0].size,
            prose[1][0].is_bold,
        )
        text = text_of(prose[0]) if is_set_off else ""
        return "" if "@" in text or re.search(r"Universit|Institut|©", text) else text
    lines = page.lines[start : start + 1]
    for line in page.lines[start + 1 :]:
        is_other_text = len(lines) > 1 and (abs(line.size - lines[1].size) > 0.6 or line.y < lines[-1].y - 5)
        if _AFTER_ABSTRACT.match(line.text) or is_other_text:
            break
        lines.append(line)
    text = _ABSTRACT.sub("", text_of(lines), 1)
    return text if 100 < len(text) < 5000 else ""


def _year(front: str, arxiv_id: str) -> int | None:
    if found := re.search(r"(?:^|/)(\d\d)\d\d", arxiv_id):
        return int(found[1]) + (1900 if found[1] > "90" else 2000)
    years = (
        int(year) for pattern in _DATED for found in re.finditer(pattern, front) for year in found.groups() if year
    )
    return next((year for year in years if year <= date.today().year + 1), None)


def recognise(page: Page, pages: Sequence[str], metadata: Mapping[str, str]) -> Recognised:
    """`pages` holds the text from the front page on."""
    if not page.lines:
        return Recognised(doubt=NO_TEXT)
    title, lines, is_sure = title_of(page, metadata.get("Title", ""), "\n".join(pages[:6]))
    authors = _authors(page, lines, metadata.get("Author", "")) if lines else []
    arxiv_id = identifiers.arxiv_id(pages[0])
    venue, year = journal(page.lines, metadata.get("Subject", ""))
    doubt = "" if is_sure and authors else "no authors were found" if is_sure else "its title is a guess"
    return Recognised(
        title=title[: limits.TITLE_CHARS],
        authors=tuple(authors),
        year=year or _year(HEADING.split(pages[0])[0], arxiv_id),
        abstract=_abstract(page, lines) if lines else "",
        doi=identifiers.doi(pages, "\n".join(metadata.values()), title),
        arxiv_id=arxiv_id,
        venue=venue,
        is_supplement=any(_SUPPLEMENT.match(line.text) for line in page.lines[:3]),
        doubt=doubt,
    )
