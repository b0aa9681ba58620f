"""The query language, parsed. No text is an error: what cannot be understood is searched for, or ignored."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from shortlist import limits
from shortlist.errors import ShortlistError
from shortlist.model import STATUSES
from shortlist.text.display import printable
from shortlist.text.language.folding import label, words
from shortlist.text.metadata.tags import clean_tag

TEXT_FIELDS = ("any", "title", "author", "abstract", "note", "highlight", "keyword", "source", "text")
DATE_FIELDS = ("added", "read")
PAPER_FIELDS = ("key", "doi", "arxiv", "cites", "cited-by", "links-to")  # their values name a paper
LABEL_FIELDS = ("venue", "is", "status", "tag", "list", "follow", "decision", "has", *PAPER_FIELDS, *DATE_FIELDS)
NUMBER_FIELDS = ("year", "rating", "id")
HAS = ("note", "tag", "rating", "pdf", "doi", "abstract", "code", "highlight", "own", "text", "doubt")
IS = ("mine", "unseen", *STATUSES, "retracted")
SORTS = ("relevance", "year", "title", "rating", "added", "foryou")
FIELDS = (*TEXT_FIELDS, *LABEL_FIELDS, *NUMBER_FIELDS, "sort")

_ALIASES = {"authors": "author", "notes": "note", "keywords": "keyword", "tags": "tag"}
_ALIASES |= {"highlights": "highlight"}
TOKEN = re.compile(r'(?P<minus>-?)(?:(?P<field>[A-Za-z]+(?:-(?:by|to))?):)?(?P<value>(?:"[^"]*"?|[^\s"])*)')
_VALUE = re.compile(r'(?:"[^"]*"?|[^,"])+')
_RANGE = re.compile(r"(?P<compare>[<>]=?)?(?P<low>\d{0,15})(?:(?P<dots>\.{1,3}|-|–)(?P<high>\d{0,15}))?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words side by side, anywhere or in one field. Any one of `choices` will do."""

    choices: tuple[tuple[str, ...], ...]
    field: str | None = None
    negated: bool = False
    quoted: bool = False
    as_typed: bool = False


@dataclass(frozen=True, slots=True)
class Label:
    field: str
    values: tuple[str, ...]
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Range:
    field: str
    spans: tuple[tuple[int, int], ...]  # both ends included
    negated: bool = False


Clause = Phrase | Label | Range


@dataclass(frozen=True, slots=True)
class Query:
    free: tuple[str, ...] = ()  # loose words as typed, which are ranked and forgiven
    clauses: tuple[Clause, ...] = ()  # conditions that hold exactly
    sort: str | None = None
    reverse: bool = False
    incomplete: bool = False  # a field has no value yet, and is ignored
    unfinished: bool = False  # the last loose word may still be being typed
    as_typed: bool = False  # nothing is completed or corrected, and a word's only other form is its plural

    def wanted(self, field: str) -> list[str]:
        """The values that positive `field:` clauses name."""
        return [
            v for c in self.clauses if isinstance(c, Label) and c.field == field and not c.negated for v in c.values
        ]


def _completed(value: str, choices: Iterable[str]) -> str:
    """The one choice that a half-typed value can mean, else the value."""
    possible = [choice for choice in choices if choice.startswith(value)]
    return possible[0] if len(possible) == 1 else value


def _span(text: str, digits: int) -> tuple[int, int] | None:
    found = _RANGE.fullmatch(text)
    if not found or not (found["low"] or found["high"]):
        return None
    # A half-typed year stands for all that it could become: 202 is 2020..2029.
    low, high = int(found["low"].ljust(digits, "0") or 0), int((found["high"] or "9" * 15).ljust(digits, "9"))
    if found["dots"]:
        return min(low, high), max(low, high)
    compared = {">": (low + 1, high), ">=": (low, high), "<": (1, low - 1), "<=": (1, low)}
    return compared.get(found["compare"], (low, int(found["low"].ljust(digits, "9"))))


def _clause(field: str, value: str, negated: bool, as_typed: bool) -> Clause | None:
    values = [text for part in _VALUE.findall(value) if (text := label(part))]
    if field in TEXT_FIELDS:
        choices = tuple(filter(None, (tuple(words(text)) for text in values)))
        return Phrase(choices, None if field == "any" else field, negated, '"' in value, as_typed) if choices else None
    if field in NUMBER_FIELDS:
        spans = tuple(filter(None, (_span(text, 4 if field == "year" and not as_typed else 0) for text in values)))
        return Range(field, spans, negated) if any(text.strip(".<>=-") for text in values) else None
    if field == "tag":
        values = list(filter(None, map(clean_tag, values)))
    elif field == "has":
        values = [text.removesuffix("s") for text in values]
    if (known := {"is": IS, "status": STATUSES, "has": HAS}.get(field)) and not as_typed:
        values = [_completed(text, known) for text in values]
    field = "status" if field == "is" and set(values) <= set(STATUSES) else field
    return Label(field, tuple(values), negated) if values else None


def _in_our_syntax(text: str) -> str:
    """`text` with the habits of other search boxes translated: `venue: icml`, `NOT survey`, `flow OR diffusion`."""
    if text.isupper() or not (": " in text or "NOT" in text or "OR" in text):
        return text
    terms: list[str] = []
    for token in TOKEN.finditer(text):
        term, last = token[0], terms[-1] if terms else ""
        if not term:
            continue
        if last == "NOT":
            terms[-1] = f"-{term}"
        elif last.endswith(":") and last.lstrip("-")[:-1] in FIELDS and not token["field"]:
            terms[-1] += term
        elif last == "OR" and len(terms) > 1 and (either := _either(terms[-2], token)):
            terms[-2:] = [either]
        else:
            terms.append(term)
    return " ".join(terms) + (" " if text[-1].isspace() else "")


def _either(first: str, second: re.Match[str]) -> str | None:
    """One term for two words, or for two values of one field."""
    one = next(TOKEN.finditer(first))
    field = one["field"] or "any"
    if one["minus"] or second["minus"] or field != (second["field"] or "any"):
        return None
    return f"{field}:{one['value']},{second['value']}"


def parse(text: str, *, as_typed: bool = False) -> Query:
    if len(text) > limits.QUERY_CHARS:
        raise ShortlistError(f"A search holds up to {limits.QUERY_CHARS:,} characters. Shorten it.")
    text = printable(text).replace("“", '"').replace("”", '"')
    text = _in_our_syntax(text)
    free: list[str] = []
    clauses: list[Clause | None] = []
    sort = ""
    for token in TOKEN.finditer(text):
        negated, field, value = bool(token["minus"]), (token["field"] or "").lower(), token["value"]
        field = _ALIASES.get(field, field)
        if field == "sort":
            sort = value.lower()
        elif field in FIELDS and (value or not _in_prose(text, token)):
            clauses.append(_clause(field, value, negated, as_typed))
        elif value.startswith("#") and value[1:2].isalpha() and not field:
            clauses.append(_clause("tag", value, negated, as_typed))
        elif (typed := tuple(words(token[0]))) and (negated or '"' in value):
            clauses.append(Phrase((typed,), None, negated, '"' in value, as_typed))
        elif typed:
            free.append(token[0])
    order = sort and _completed(re.sub("[^a-z]", "", sort), SORTS)
    return Query(
        free=tuple(free),
        clauses=tuple(filter(None, clauses)),
        sort=order if order in SORTS else None,
        reverse=order in SORTS and sort.startswith("-"),
        incomplete=None in clauses,
        unfinished=not (as_typed or text[-1:].isspace()),
        as_typed=as_typed,
    )


def _in_prose(text: str, token: re.Match[str]) -> bool:
    """Whether a field's name is only a word of a pasted title, as in "Open Source: A Survey"."""
    return token["field"][0].isupper() and bool(text[token.end() :].strip())


def quoted(value: str) -> str:
    """`value` as it is written after `field:`."""
    value = " ".join(re.sub('["“”]', " ", value).split())
    return f'"{value}"' if re.search(r"[\s,]", value) else value


def sorted_by(text: str, order: str) -> str:
    """The query `text` with `order` in place of its own. An empty order is the default."""
    rest = TOKEN.sub(lambda token: "" if (token["field"] or "").lower() == "sort" else token[0], text)
    return f"sort:{order} {rest.strip()}" if order else rest.strip()


def with_name_changed(text: str, field: str, old: str, new: str) -> str:
    """The query `text` once a tag, list or venue has been renamed. The tags under a tag go with it."""
    compared = clean_tag if field == "tag" else label

    def value(found: re.Match[str]) -> str:
        name, former = compared(label(found[0])), compared(old)
        is_meant = name == former or (field == "tag" and name.startswith(f"{former}/"))
        return quoted(new + name[len(former) :]) if is_meant else found[0]

    def term(token: re.Match[str]) -> str:
        named = (token["field"] or ("tag" if token["value"].startswith("#") else "")).lower()
        if _ALIASES.get(named, named) != field or (values := _VALUE.sub(value, token["value"])) == token["value"]:
            return token[0]
        return f"{token['minus']}{field}:{values}"

    return TOKEN.sub(term, text)


def narrowed(text: str, chosen: Mapping[str, Iterable[str]]) -> str:
    """The query `text` with a filter for each field that has chosen values."""
    filters = [f"{field}:{values}" for field in chosen if (values := ",".join(map(quoted, chosen[field])))]
    return " ".join([*filters, text])  # first, so that an open quote in `text` cannot swallow them
