"""The entries of a paper's list of references, and the places in its text that cite them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from shortlist.model import Block, Paper
from shortlist.pdf.structure.entries import NUMBERED
from shortlist.text.language.folding import letters
from shortlist.text.metadata.links import arxiv_id_in, doi_in

_YEAR = r"(?:1[89]|20)\d\d"
_LABEL = re.compile(r"\[([^\[\]]{2,40})\]")
_QUOTED = re.compile(r"[“\"‘]([^“”\"]{12,}?)[,.]?(?:[”\"]|’(?!\w))")
_BETWEEN_PARTS = re.compile(
    rf"(?<!\bvs)(?<!\b(?:cv|sp))(?<!\b(?:spp|var))\.:? |(?<=\b[A-Z]): |(?<=\b[A-Z]{{2}}): "
    rf"|(?<=al): |(?<=[?!]) (?=[A-Z])|[.,]? \({_YEAR}[a-z]?\)[.:,]? "
)
_SURNAME_FIRST = re.compile(r"[^,.]+, [^\W\d_]\.|[^,.]+ [A-Z]{1,3}\b[,:. ](?! ?[A-Z][a-z]+[,.])")
_BROKEN_DOI = re.compile(r"\b10\. ?\d{4,9} ?/\S*(?:(?<=[/-]) \S+| (?!http|pmid|arxiv)(?=\S*\d)[a-z\d(.]\S*)?")
_NUMBERS = r"\d{1,3}(?: ?[,;–−-] ?\d{1,3})*"
_BY_NUMBER = (
    rf"\[({_NUMBERS})(?:, [^\]]{{1,20}})?\]",
    rf"\(({_NUMBERS})\)",
    rf"(?<=[a-z]{{2}}[a-z.,;)])({_NUMBERS})(?![\w.]\w)",
)
_BY_NAME = re.compile(
    rf"(?P<name>[^\W\d_a-z][\w’'-]+)(?: et al\.?| (?:and|&) (?:[a-z]+ )*[^\W\d_][\w’'-]+)?"
    rf",? [(\[]?(?P<year>{_YEAR}[a-z]?)\b"
)


@dataclass(frozen=True, slots=True)
class Reference:
    """One entry of a reference list."""

    text: str
    title: str | None
    block: int
    paper: Paper | None = None  # the library's

    @property
    def named_by(self) -> str:
        """What `add` would take for it: an arXiv id, a DOI or its title."""
        arxiv_id, doi = arxiv_id_in(self.text), doi_in(_BROKEN_DOI.sub(lambda doi: doi[0].replace(" ", ""), self.text))
        return doi or (f"arXiv:{arxiv_id}" if arxiv_id else self.title or self.unlabelled[:300])

    @property
    def sure_doi(self) -> str | None:
        """Its DOI, unless the end of a line may have broken that."""
        return doi if (doi := doi_in(self.text)) == self.named_by else None

    @property
    def unlabelled(self) -> str:
        return _unlabelled(self.text)

    @property
    def year(self) -> str:
        return found[0] if (found := re.search(rf"(?<![\d.:/–-]){_YEAR}(?![\d–-]|\.\d)", self.text)) else ""


def _unlabelled(entry: str) -> str:
    return entry[found.end() :].strip() if (found := NUMBERED.match(entry) or _LABEL.match(entry)) else entry


def _is_names(part: str, *, follows_an_initial: bool) -> bool:
    said = re.findall(r"[^\W\d_]+", part)
    are_capitals = all(word[0].isupper() or len(word) < 4 for word in said)
    return len(said) < 2 or (
        are_capitals and (follows_an_initial or len(said[-1]) < 3 or 3 * part.count(",") >= len(said))
    )


def title_in(entry: str) -> str | None:
    """The words in quotation marks, or else the first sentence after the authors. Some styles print no title."""
    entry = _unlabelled(entry)[:3000]
    if found := _QUOTED.search(entry):
        return found[1]
    for before, part in pairwise(_BETWEEN_PARTS.split(entry)):
        follows_an_initial = bool(re.search(r"\b[A-Z]$", before)) and not _SURNAME_FIRST.match(entry)
        if not _is_names(part, follows_an_initial=follows_an_initial):
            title = re.sub(rf",? \(?{_YEAR}[a-z]?\)?$|, (?:In:?|arXiv) .*", "", part.strip(" .,"))
            return title if len(title) < 400 and not re.search(r"://|\d[,:(] ?\d", title) else None
    return None


def entries_of(blocks: Sequence[Block]) -> list[Reference]:
    return [Reference(b.text, title_in(b.text), number) for number, b in enumerate(blocks) if b.kind == "reference"]


class InText:
    """Finds the citations in a paper's prose, in the one way in which that paper cites."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._entries = entries = [Reference(b.text, None, n) for n, b in enumerate(blocks) if b.kind == "reference"]
        self._numbered = {int(n[1] or n[2]): each for each in entries if (n := NUMBERED.match(each.text))}
        self._labelled = {letters(label[1]): each for each in entries if (label := _LABEL.match(each.text))}
        prose = " ".join(block.text for block in blocks[:400] if block.kind == "paragraph")
        is_by_number = 2 * len(self._numbered) > len(entries)
        ways = [re.compile(way) for way in _BY_NUMBER] if is_by_number else []
        self._way = max(ways, key=lambda way: len(set(way.findall(prose))), default=None)

    def _of_numbers(self, numbers: str) -> Iterator[Reference]:
        for first, last in re.findall(r"(\d+)(?: ?[–−-] ?(\d+))?", numbers):
            yield from filter(None, map(self._numbered.get, range(int(first), int(last or first) + 1)))

    def _of_name(self, name: str, year: str) -> list[Reference]:
        named = [each for each in self._entries if year in each.text and name in each.text]
        return sorted(named, key=lambda each: each.text.index(name))[:1]

    def citations(self, text: str) -> list[tuple[int, int, list[Reference]]]:
        """The start and end of each citation in `text`, with the entries that it names."""
        found = (
            [(*each.span(), list(self._of_numbers(each[1]))) for each in self._way.finditer(text)] if self._way else []
        )
        if not self._way:
            found += [(*each.span(), self._of_name(each["name"], each["year"])) for each in _BY_NAME.finditer(text)]
            for each in _LABEL.finditer(text):
                found.append(
                    (*each.span(), [e for part in each[1].split(",") if (e := self._labelled.get(letters(part)))])
                )
        return sorted((each for each in found if each[2]), key=lambda each: each[0])
