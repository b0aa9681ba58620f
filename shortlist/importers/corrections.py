"""The user's corrections to a paper's details."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from numbers import Number
from typing import Any

from shortlist import limits
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.matching.fingerprints import findable_by
from shortlist.model import CITATION_DETAILS, EDITABLE, GUESSED_VENUE, KINDS, KeyChange
from shortlist.pdf.upkeep import attach
from shortlist.record.description import Fields, columns_for, differing, edited_as
from shortlist.system.files import storable
from shortlist.text.display import counted, one_line, printable, shortened
from shortlist.text.metadata import links
from shortlist.text.metadata.dates import iso_date
from shortlist.text.metadata.keys import is_valid_key
from shortlist.text.metadata.languages import language_code
from shortlist.text.metadata.names import author_fields, editor_fields
from shortlist.text.metadata.rich_titles import RICH_TITLE
from shortlist.text.metadata.works import EXACT_TYPE

_LONGEST = {"title": limits.TITLE_CHARS, "abstract": limits.ABSTRACT_CHARS, "authors": limits.NOTE_CHARS}


def _as_text(name: str, value: object) -> str:
    """A field's value as it would be typed: names in any collection are joined with semicolons."""
    if value is None or isinstance(value, str | Number | os.PathLike):
        return "" if value is None else str(value)
    if (
        name in ("authors", "editors", "translators", "keywords")
        and isinstance(value, Iterable)
        and not isinstance(value, Mapping)
    ):
        names = list(value)
        if all(isinstance(each, str) for each in names):
            return "; ".join(sorted(names) if isinstance(value, Set) else names)
    raise ShortlistError(f"The {name} cannot be {shortened(repr(value), 60)}. Give text.")


def _checked(name: str, value: object) -> object:
    """`value` as it is stored. Text is taken for any field, with semicolons between names."""
    if name not in EDITABLE:
        raise ShortlistError(f"{name!r} cannot be edited. Use one of: {', '.join(EDITABLE)}.")
    given = _as_text(name, value)
    if len(given) > (longest := _LONGEST.get(name, limits.FIELD_CHARS)):
        raise ShortlistError(f"The {name} is longer than {longest:,} characters. Shorten it.")
    text = one_line(given)
    match name:
        case "abstract":
            return printable(given).strip()
        case "authors" | "editors" | "translators" | "keywords":
            return tuple(filter(None, map(str.strip, text.split(";"))))
        case "title" if not text:
            raise ShortlistError("A paper needs a title.")
        case "key" if not is_valid_key(text):
            raise ShortlistError(
                f'{text!r} cannot be a key. Use no space and none of , {{ }} % # ~ \\ " and not digits alone.'
            )
        case _ if not text:
            return None
        case "year" if not (text.isascii() and text.isdigit() and len(text) == 4 and text[0] != "0"):
            raise ShortlistError(f"{text!r} is not a year. Give four digits.")
        case "year":
            return int(text)
        case "url" if not links.is_web_link(text):
            raise ShortlistError(f"{text!r} is not a web link. It should start with https://.")
        case "doi" | "arxiv_id":
            find, example = (
                (links.doi_in, "10.1126/science.169.3946.635") if name == "doi" else (links.arxiv_id_in, "1706.03762")
            )
            if found := find(text):
                return found
            raise ShortlistError(f"{text!r} is not a valid {name.replace('_', ' ')}. One looks like {example}.")
        case "pdf":
            return storable(given.strip())
        case "kind" if text.lower().lstrip("@") not in KINDS:
            raise ShortlistError(f"{text!r} is not a type of work. Use one of: {', '.join(KINDS)}.")
        case "decision" | "kind":
            return text.lower().lstrip("@")
        case "date" | "urldate" | "origdate" if not (iso_date(text) and re.fullmatch(r"[\d/-]+", text)):
            raise ShortlistError(f"{text!r} is not a date. Write it as 2021, 2021-03 or 2021-03-14.")
        case "date" | "urldate" | "origdate":
            return iso_date(text)
        case "retracted" if text.lower() not in ("yes", "no"):
            raise ShortlistError(f"{text!r} does not say whether it is retracted. Give yes or no.")
        case "retracted":
            return text.lower()
        case "language":
            return language_code(text)
        case "pages":
            return text.replace("--", "–")
    return text


def _flat_fields(name: str, value: Any) -> Fields:
    """What a checked value sets."""
    if name == "authors":
        return dict(zip(("authors", "names.author"), author_fields(value), strict=True))
    if name == "editors":
        return dict(zip(("details.editor", "names.editor"), editor_fields(value), strict=True))
    if name == "translators":
        return {"names.translator": editor_fields(value)[1]}
    if name == "date" and value:
        return {"details.date": value, "year": int(value[:4])}
    return {f"details.{name}" if name in CITATION_DETAILS else name: value}


def correct(store: Store, ids: list[int], fields: Mapping[str, object]) -> list[KeyChange]:
    """Give each paper these values, as one step. Returns the key, if it was a former key of another paper."""
    papers = store.papers
    with store.action("edit a paper's details" if len(ids) == 1 else f"edit {counted(len(ids))}"):
        named = papers.with_keys([str(_checked("key", fields["key"]))] if "key" in fields else [])
        changed = [paper for paper in ids if _correct_one(store, paper, fields)]
        store.imports.add_fingerprints({paper.id: findable_by(paper) for paper in papers.get(changed)})
        passed = [
            KeyChange(key, papers.one(each).key, is_alias=False) for key, each in named.items() if each not in ids
        ]
        store.notes.follow_keys(passed, store.notes.with_links() if passed else {})
    return passed


def _correct_one(store: Store, paper_id: int, fields: Mapping[str, object]) -> bool:
    """Store the changed fields, inside an action, and mark them as corrected. Returns whether any changed."""
    papers = store.papers
    paper = papers.one(paper_id)
    checked = {name: _checked(name, value) for name, value in fields.items()}
    key, pdf = str(checked.pop("key", paper.key)), checked.pop("pdf", paper.pdf)
    changes = differing(paper, {k: v for name, value in checked.items() for k, v in _flat_fields(name, value).items()})
    corrected = set(map(edited_as, changes))
    if key != paper.key:
        if set(papers.having("key", [key]).values()) - {paper_id}:
            raise ShortlistError(f"Another paper has the key {key!r}. Choose another.")
        papers.rekey(paper, key)
    if "title" in changes:
        changes |= {"title_derived": False, f"details.{RICH_TITLE}": None}
    if "kind" in changes:
        changes[f"details.{EXACT_TYPE}"] = None
    if "venue" in changes:
        changes |= {"venue_full": None, f"details.{GUESSED_VENUE}": None}  # those were of the venue that was wrong
        corrected.add("venue_full")
    if pdf != paper.pdf:
        store.attachments.remove(paper_id, [paper.pdf or ""])
        if pdf:
            attach(store, paper_id, str(pdf), is_main=True)
    papers.update(paper_id, columns_for(paper, changes), corrected=corrected)
    if corrected & {"title", "authors"}:
        store.states.set_doubt([paper_id], None)
    return bool(corrected) or (key, pdf) != (paper.key, paper.pdf)
