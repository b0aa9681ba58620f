"""Finding papers in a PDF's list of references, by title, DOI or arXiv id.

A title counts only where it is all that stands between two marks of punctuation, so "Deep Learning" is not found
inside a longer title. Only letters are compared, so broken words and odd spacing do no harm.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from shortlist.text.language.folding import letters
from shortlist.text.markup.maths import readable
from shortlist.text.metadata.links import arxiv_id_in, doi_in
from shortlist.text.metadata.names import surname

HEADING = re.compile(
    r"(?im)^\W{0,3}(?:[\dIVX]{1,4}\.? ?)?(?:r ?e ?f ?e ?r ?[eê] ?n ?c ?(?:e ?s|ias)"
    r"(?: (?:cited|and notes|bibliogr\w+))?|bibliogra\w+|literatur[ae]? ?(?:cited|citada|verzeichnis)?"
    r"|works cited|références)\W{0,3}$"
)
_MOST_CHARS = 300_000
_SURE_LETTERS = 40  # a title this long is no accident, wherever it stands
_FEWEST_LETTERS = 16  # for a paper with no authors to confirm it
_LONGEST_TITLE = 300
_AUTHORS_WITHIN = 600  # letters before the title
_PIECE = re.compile(r"([^.:\n]*)([.:\n]+|$)")
_PUNCTUATION = re.compile(r"[,;?!“”\"‘()\[\]«»]|’(?!\w)|\b(?:19|20)\d\d[a-z]?\b(?= [A-Z])")

Wanted = Mapping[str, Sequence[tuple[int, str]]]  # a title's letters or an id -> each paper and its first surname


def prepared(pages: Sequence[str]) -> str:
    """The `comparable` form of a paper's list of references."""
    text = "\n".join(pages)
    headings = [found.end() for found in HEADING.finditer(text)]
    start = next((at for at in headings if at > len(text) // 10), headings[0] if headings else 2 * len(text) // 3)
    return comparable(text[start : start + _MOST_CHARS])


def comparable(text: str) -> str:
    """Some references, cut down to what `cited_in` compares: their ids in one line, and then their letters."""
    unbroken = re.sub(r"(?<=[/:-])\n|(?<=\.)\n(?=[\da-z]\S*\d)", "", text)
    ids = [f"doi:{doi_in(found)}" for found in re.findall(r"10\.\d{4,9}/\S+", unbroken)]
    ids += [f"arxiv:{arxiv_id_in(found)}" for found in re.findall(r"(?i)(?:arxiv[:.] ?|abs/)\S+", unbroken)]
    pieces = _PIECE.findall(_PUNCTUATION.sub(r"\g<0>.", text))
    return " ".join(ids) + "\n" + "".join(letters(words) + marks for words, marks in pieces)


def names_of(title: str, first_author: str, doi: str | None, arxiv_id: str | None) -> list[str]:
    """What a list of references may call a paper, and last its first author's surname."""
    first = letters(surname(first_author))
    spelled = letters(readable(title))
    names = [spelled if len(spelled) >= (6 if first else _FEWEST_LETTERS) else "", doi and f"doi:{doi}"]
    return [*filter(None, [*names, arxiv_id and f"arxiv:{arxiv_id}"]), first]


def cited_in(references: str, wanted: Wanted) -> Iterator[int]:
    """The papers among `wanted` that `comparable` references name."""
    ids, _, text = references.partition("\n")
    yield from (paper for each in ids.split() for paper, _ in wanted.get(each, ()))
    run = re.sub(r"[.:\n]", "", text)
    if len(wanted) < 100 and not any(name in run for name in wanted):
        return
    at, breaks = 0, {0: "."}  # each place in `run` where a title could start or end, with what stands there
    for words, marks in _PIECE.findall(text):
        at += len(words)
        breaks[at] = breaks.get(at, "") + (marks or ".")
    places = list(breaks)
    for number, start in enumerate(places):
        for end in places[number + 1 : number + 12]:
            if end - start > _LONGEST_TITLE:
                break
            for paper, author in wanted.get(run[start:end], ()):
                is_set_off = "." in breaks[end] and breaks[start].strip("\n")
                is_confirmed = author in run[max(0, start - _AUTHORS_WITHIN) : start]
                if (is_set_off and is_confirmed) or (end - start >= _SURE_LETTERS and ":" not in breaks[end]):
                    yield paper
