"""A PDF's own DOI and arXiv id, told from those of the works that it cites. In doubt, there is none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from shortlist.pdf.references import HEADING
from shortlist.text.language.folding import letters
from shortlist.text.metadata.links import arxiv_id_in, doi_in

_STAMP = re.compile(r"(arXiv:\S+?v\d+) +(?:\[[\w.-]+\] +)?\d{1,2} [A-Z][a-z]{2} \d{4}")
_DOI = re.compile(r"(?<![\d.])10\.\n?\d{4,9}\n?/\n?[^\s\"<>]+(?:<\S+>\S*)?")
_TAIL = re.compile(r" ?\n([\w./()-]*\d[\w./()-]*)(?=\s|$)")  # what may be the rest of a DOI, on the next line
# Those of data, funders and whole journals, and templates' placeholders.
_NO_PAPERS = re.compile(r"10\.(?:5281|6084|5061|17605|17632|7910|13039|48550)/|issn\)|nnn|xxx|1122445|/0+(?:\.0+)?$")
_OF_A_PART = re.compile(r"\.[gst]\d{3}$|/(?:fig|table|supp)-\d+$|(?:/-/dc|#|\?).*|(?<=elife\.\d{5})\.\d{3}$")
_OF_ANOTHER = re.compile(
    r"(?i)erratum|corrigendum|correction|corrected|retract|comment(?:ary)? (?:on|to)|refers to|reply to|\bsee\b|related"
    r"|companion|original (?:article|version) (?:can|is)|dataset|\bdata (?:is|are|set|avail)|linked|accompanying"
)
_CITING = re.compile(
    r"(?i)et al|\bpp?\. ?\d|[“\"].+[”\"]|\(\d{4}[a-z]?\)\. [A-Z]|^\[?\d{1,2}[\]. ]? ?(?:https?:|[A-Z])"
)
_CITE_AS = re.compile(r"(?i)cite this|citation:|how to cite|cite as|reference format|to link to this")


def arxiv_id(first_page: str) -> str:
    """The id in the stamp that arXiv prints down the margin."""
    return (arxiv_id_in(found[1]) or "") if (found := _STAMP.search(first_page)) else ""


def _printed(page: str) -> Iterator[tuple[str, int]]:
    """Each DOI that can be read whole, with its place."""
    for found in _DOI.finditer(page):
        text, tail = found[0].replace("\n", ""), _TAIL.match(page, found.end())
        is_open = text.endswith(("/", "-", "_")) or not re.search(r"\d", text.partition("/")[2])
        if tail and (is_open or (text.endswith(".") and len(tail[1]) > 4 and not tail[1][0].isupper())):
            text += tail[1]
        elif is_open or (tail and re.search(r"\w[./-]\w", tail[1]) and tail[1][0].isdigit() and text[-1] != "."):
            continue
        if (doi := doi_in(text.rstrip("]"))) and not _NO_PAPERS.search(doi):
            yield _OF_A_PART.sub("", doi), found.start()


def _is_presented_as_its_own(page: str, at: int, title: str) -> bool:
    *above, line = page[max(0, at - 400) : at].split("\n")
    near = f"{above[-1]} {line}" if above and len(line) < 40 and len(above[-1]) > 40 else line
    if _OF_ANOTHER.search(near) and not _CITE_AS.search(near):
        return False
    around = page[max(0, at - 400) : at]
    if _CITE_AS.search(around) or (len(title) > 15 and title in letters(around)):
        return True
    return not _CITING.search(line) and "et al" not in near and not re.search(r"\([^)]*$|\[[^\]]*$", line)


def doi(pages: Sequence[str], metadata: str, title: str) -> str:
    """The DOI that the front page, the running feet or a "Cite this article" gives as the paper's own."""
    title, evidence, everywhere = letters(title), Counter[str](), set[str]()
    stated = {each for each, _ in _printed(metadata)}
    in_references = False
    for number, page in enumerate(pages[:30]):
        heading = None if in_references else HEADING.search(page)
        ends = 0 if in_references else heading.start() if heading else len(page)
        in_references |= bool(heading)
        points: dict[str, int] = {}
        for found, at in _printed(page):
            everywhere.add(found)
            if at >= ends:
                is_own = bool(_CITE_AS.search(page[max(0, at - 60) : at + len(found) + 60]))
                points[found] = max(points.get(found, 0), 2 if is_own else 0)
            elif _is_presented_as_its_own(page, at, title):
                points[found] = 2 if number == 0 else 1 if number == 1 or len(page) - at < 200 or at < 200 else 0
        evidence.update(points)
    evidence.update(dict.fromkeys(stated & everywhere, 2))
    evidence = +evidence
    for short, long in permutations(list(evidence)[:50], 2):
        if long.startswith(short) and evidence[long] >= evidence[short]:
            del evidence[short]  # broken across lines, or that of the whole book
    (best, most), (_, second), *_ = [*evidence.most_common(2), ("", 0), ("", 0)]
    return best if most >= 2 and most > second else ""
