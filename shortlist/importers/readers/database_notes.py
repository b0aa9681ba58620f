"""Telling the user's notes from what databases write into the same field, and into abstracts."""

import re
from collections.abc import Iterable

from shortlist.text.html_notes import as_markdown

_BOOKKEEPING = re.compile(
    r"""(?:export\ date|cited\ by|times\ cited|cited\ references?(?:\ count)?|conference\ (?:code|name)|coden
         |publisher\ copyright|correspondence\ address|funding\ (?:details|text|information)(?:\ \d+)?|chemicals/cas
         |tradenames|manufacturers|accession\ number|isi\ document\ delivery\ no\.?|molecular\ sequence\ numbers
         |language\ of\ original\ document|last\ updated|copyright|sponsors|pubmed\ id|pmc?id)\ ?(?::|\ -\ )
      | cited\ by\ \d | copyright\ (?:©|\(c\)|\d{4}) | © | doi:\ ?10\.\S+$ | L\d{6,}$ | \d{4}-\d{3}[\dX]\b
      | references:\ .*\(\d{4}\)""",
    re.VERBOSE | re.IGNORECASE,
)
_CITATION = re.compile(r"\d{4}.{0,12};\s?\d+|^(?:Comment|Erratum) (?:in|on)\b|\bGrant\b|Research Support,")
_NOTICE = re.compile(
    r""" \ ?\[(?:ABSTRACT\ FROM\ (?:AUTHOR|PUBLISHER)|PUBLICATION\ ABSTRACT)\]
      | \s*Copyright\ of\ [^\n]{1,300}?\ is\ the\ property\ of\ [^\n]*
      | \ ?\(Psyc(?:INFO|Info)\ Database\ Record[^\n]{0,80}reserved\)""",
    re.VERBOSE,
)


def _is_sentence(line: str) -> bool:
    return sum(word.islower() for word in line.split()) >= max(2, len(line.split()) / 2) and not _CITATION.search(line)


def own_words(lines: Iterable[str], *, among_fields: bool = False) -> str:
    """A notes field as Markdown, less the bookkeeping. Some databases put it `among_fields` that have no labels."""
    kept = (line for line in as_markdown("\n".join(lines)).split("\n") if not _BOOKKEEPING.match(line.strip()))
    text = "\n".join(line for line in kept if not among_fields or _is_sentence(line))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def without_notices(abstract: str) -> str:
    return _NOTICE.sub("", abstract)
