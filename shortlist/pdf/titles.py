"""Which text on a front page is the title: large type, high up, with no sign of being a journal's banner."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from shortlist.pdf.bylines import names_in
from shortlist.pdf.page import Page
from shortlist.pdf.structure.line import BROKEN, Line
from shortlist.pdf.text import repaired
from shortlist.text.language.folding import STOP_WORDS, letters

_GENRES = """original research article articles paper papers review reviews brief short report reports communication
    communications case study open access full regular letter letters editorial commentary perspective note technical
    invited special issue section mini systematic contribution investigation accepted author manuscript preprint
    abstract introduction references keywords info contents highlights peer reviewed to the editor artigo and methods
    methodology software protocol feature focus""".split()
_BANNER = re.compile(
    r"(?i)^(?:the )?(?:\w+ )?(?:journal|proceedings|transactions|annals|bulletin|revista|archives|acta)\b"
    r"|\b(?:journal|letters|magazine|press|universit\w+|library|repository)$|^universit|www\.|https?:|\bdoi\b|issn"
    r"|©|^arxiv:|^vol(?:ume|\.)|contents lists|provisional pdf|downloaded from|see discussions|author manuscript"
    r"|to cite this|public access|^submitted to|^under review|^published (?:as|in)"
)
_FILE_NAME = re.compile(r"(?i)\.(?:docx?|pdf|dvi|tex|eps|indd|qxd)$|^microsoft word|^untitled|^\S+$")

Block = list[Line]


def _is_genre(text: str) -> bool:
    """Whether it is a heading such as "Research Article"."""
    return bool(re.fullmatch(f"(?:{'|'.join(_GENRES)}|\\d){{0,6}}", letters(text)))


def _is_alike(first: Line, second: Line) -> bool:
    return abs(first.size - second.size) <= 0.04 * first.size


def _continues(block: Block, line: Line) -> bool:
    last, gap = block[-1], line.y - block[-1].y
    are_small_capitals = last.text.isupper() and line.text.isupper() and abs(line.size - last.size) <= last.size / 4
    spacing = 1.3 * (last.y - block[-2].y) if len(block) > 1 else 2.4 * last.size
    is_wrapped = "".join(last.text.split()[-1:]).lower() in STOP_WORDS or line.text[:1].islower()
    return (
        (_is_alike(last, line) or are_small_capitals)
        and 0 < gap <= spacing
        and (line.is_bold == last.is_bold or is_wrapped)
        and not (len(block) == 1 and _is_genre(last.text))
        and (is_wrapped or len(names_in(line.text)) < 3)
    )


def blocks(lines: Sequence[Line]) -> list[Block]:
    """Runs of lines in one type."""
    found: list[Block] = []
    for line in lines:
        if found and _continues(found[-1], line):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def text_of(block: Block) -> str:
    return repaired(" ".join(line.text for line in block).replace(f"{BROKEN} ", BROKEN))


def _score(block: Block, page: Page, stated: str) -> float:
    text = text_of(block)
    length = len(re.findall(r"[^\W\d_]{2,}", text)) if text.isascii() else max(len(text.split()), len(text) // 8)
    if _is_genre(text) or not length:
        return 0
    score: float = block[0].size * (1.08 if block[0].is_bold else 1) * {1: 0.35, 2: 0.55, 3: 0.8}.get(length, 1)
    cited_with_a_year = (
        re.compile(rf"{re.escape(text)},? \(?(?:19|20)\d\d") if length < 9 else None
    )  # so it is the journal
    score *= 0.4 if _BANNER.search(text) or (cited_with_a_year and cited_with_a_year.search(page.text)) else 1
    score *= 0.5 if len(text) > 300 else 1
    score *= 0.7 if len(names_in(text)) > 2 else 1
    score *= (0.7 if block[0].y > 0.6 * page.height else 1) - 0.1 * block[0].y / page.height
    below = [line for line in page.lines if 0 < line.y - block[-1].y < 70 and line.size <= block[0].size]
    score *= 1.2 if any(names_in(line.text) for line in below) else 1
    is_stated = length > 2 and stated and stated.startswith(letters(text))
    return float(score * (1.6 if is_stated else 1))


def _in_its_usual_case(title: str, body: str) -> str:
    """A title in capitals, with each word as the paper's body spells it."""

    def recased(found: re.Match[str]) -> str:
        word = found[0]
        if word.lower() in STOP_WORDS and found.start() and not title[: found.start()].endswith(": "):
            return word.lower()
        spellings = Counter(re.findall(rf"(?i)\b{word}\b", body))
        spellings[word] -= 1
        usual = spellings.most_common(1)[0][0] if +spellings else word.lower()
        return usual.capitalize() if usual.islower() else usual

    return re.sub(r"[^\W\d_]+", recased, title)


def title_of(page: Page, in_metadata: str, body: str) -> tuple[str, Block, bool]:
    """The title, its lines, and whether it is beyond reasonable doubt."""
    in_metadata = "" if _FILE_NAME.search(in_metadata) else " ".join(in_metadata.split())
    stated, found = letters(in_metadata), blocks(page.lines)
    ranked = sorted(((_score(block, page, stated), -at) for at, block in enumerate(found)), reverse=True)
    if not ranked or not ranked[0][0]:
        return "", [], False
    best = -ranked[0][1]
    above = found[best - 1] if best else []
    if above and _is_alike(above[0], found[best][0]) and _score(above, page, stated) > 0.8 * ranked[0][0]:
        best -= len(text_of(above).split()) > 4  # the second is its translation
    block, following = found[best], found[best + 1 : best + 2]
    if text_of(block).endswith(":") and following and not names_in(text_of(following[0]))[1:]:
        block = block + following[0]  # a subtitle in smaller type
    whole = text_of([*block[:-1], replace(block[-1], text=page.without_marks(block[-1], ""))])
    title = re.sub(r"(?<=\w-) ", "", whole).rstrip("*∗†‡§¶⋆★☆✩, ")
    is_stated = len(stated) > 15 and stated.startswith(letters(title)) and stated in letters(body[:6000])
    is_capitals = sum(map(str.isupper, title)) > 0.8 * sum(map(str.isalpha, title))
    if is_stated and (is_capitals or stated != letters(title)):
        title = in_metadata
    elif is_capitals:
        title = _in_its_usual_case(title, body[:20_000])
    stands_out = len(ranked) < 2 or ranked[0][0] > 1.15 * ranked[1][0]
    return title, block, is_stated or (stands_out and 15 < len(title) < 250)
