"""Reading again what a paper's first source said, so that it gains from all that the readers have learnt since.

`originals` does not say which format a record had, and leaves out the values that the paper held word for word. So
the format is told by the record's shape, and a stored value is replaced only by another reading of the same text.
"""

import json
from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from shortlist.db.store import Store
from shortlist.importers.cleaning import cleaned
from shortlist.importers.fields import Change, Fields, described, flat, store_fields, uncorrected
from shortlist.importers.fingerprints import findable_by
from shortlist.importers.readers import bibtex, json_records, medline, ris, table, user_data, web_of_science
from shortlist.importers.readers.bibtex_entries import Entry
from shortlist.importers.readers.tagged import Tagged
from shortlist.importers.record import Record
from shortlist.importers.source import Source
from shortlist.model import Paper
from shortlist.text.folding import label, letters, words
from shortlist.text.keys import is_citable
from shortlist.text.titles import bare_title

_ALIKE = 70  # of 100
_REPLACED = ("title", "abstract", "authors", "doi", "url", "pdf")


def _record(original: dict[str, Any], paper: Paper) -> Record | None:
    name, from_zotero = paper.source or "", user_data.is_from_zotero(" ".join(map(str, original.values())))
    if original and all(isinstance(lines, list) and tag.isupper() for tag, lines in original.items()):
        tags = Tagged({tag: list(map(str, lines)) for tag, lines in original.items()})
        if "TY" in original:
            return ris.record("", tags, None, from_zotero=from_zotero)
        return medline.record("", tags) if "PMID" in original else web_of_science.record("", tags)
    is_plain = all(isinstance(value, str) for value in original.values())
    if is_plain and ".bib" in name.lower():
        entry = Entry("", paper.kind or "misc", "", {"title": "title"} | original)
        return replace(bibtex.record(entry, None, from_zotero=from_zotero), own=from_zotero or "file" in original)
    if is_plain and ".json" not in name.lower():
        return table.record(original, "", None)
    reader = json_records.reader_for({"title": "title"} | original)
    found = reader(original, "", Source(name)) if reader else None
    return found if isinstance(found, Record) else None


def _is_same_text(old: Any, new: Any) -> bool:
    first, second = (" ".join(words(" ".join(each) if isinstance(each, tuple) else each)) for each in (old, new))
    return fuzz.token_set_ratio(first, second) >= _ALIKE or fuzz.partial_ratio(letters(first), letters(second)) >= 90


def _better(paper: Paper, read: Paper, original: dict[str, Any]) -> Fields:
    present, offered = flat(paper), {name: value for name, value in flat(read).items() if value}
    is_republished = paper.year and read.year and paper.year != read.year  # a later source has given its venue
    found = {name: value for name, value in offered.items() if not present.get(name) and name != "title_derived"}
    found |= {n: offered[n] for n in _REPLACED if n in offered and present[n] and _is_same_text(present[n], offered[n])}
    if paper.url and "\\" not in paper.url:  # only escapes were ever misread in a link
        found.pop("url", None)
    if "authors" not in found or "names.author" not in offered:
        found.pop("names.author", None)
    if "names.editor" in found:
        found["details.editor"] = offered["details.editor"]
    said = {letters(str(value)) for value in original.values()}
    if read.venue and letters(paper.venue_full or paper.venue or "") in said and not is_republished:
        found |= {"venue": read.venue, "venue_full": read.venue_full}
    if read.kind and paper.kind in ("misc", "thesis", "phdthesis"):
        found["kind"] = read.kind
    if paper.venue and read.venue and found.get("venue", paper.venue) != read.venue:
        found = {name: value for name, value in found.items() if name in (*_REPLACED, "names.author")}
    return found


class _Rereading:
    def __init__(self, store: Store, *, dry_run: bool) -> None:
        self._store, self._papers, self._dry_run = store, store.papers, dry_run
        venues = store.venues
        self._venue_names = {label(old): new for old, new in venues.renamed().items()}

    def paper(self, paper: Paper) -> list[Change]:
        original = json.loads(next(iter(self._store.imports.originals(paper.id).values()), "{}"))
        record = _record(original, paper) if original and isinstance(original, dict) else None
        fields: Fields = {} if paper.title_derived else {"title": bare_title(paper.title)}
        fields |= {"decision": "under review"} if paper.decision == "active" else {}
        changes = []
        if record:
            has_title = record.title not in ("", "title")
            record.title = record.title if has_title else "untitled"
            if isinstance(read := cleaned(record, self._venue_names), Paper):
                fields |= _better(paper, read if has_title else replace(read, title=""), original)
                changes = self._user_data(paper, read, record)
        if (fields := uncorrected(self._papers, paper, fields)) and not self._dry_run:
            store_fields(self._papers, paper, fields)
            self._store.imports.add_fingerprints({paper.id: findable_by(self._papers.one(paper.id))})
        return described(paper, fields) + changes

    def _user_data(self, paper: Paper, read: Paper, record: Record) -> list[Change]:
        """A note that the user has touched since stays as it is, and so do tags once there are any."""
        store, notes = self._store, self._store.notes
        note = read.note if read.note and not notes.versions(paper.id) and _grew(paper.note, read.note) else paper.note
        tags = () if paper.tags else read.tags
        alias = record.key if is_citable(record.key) and not self._papers.key_is_taken(record.key) else ""
        if not self._dry_run:
            if note != paper.note:
                notes.set(paper.id, note)
            store.tags.change([paper.id], add=tags)
            if alias:
                store.aliases.add(paper.id, alias)
            if record.own:
                store.states.set_own([paper.id], True)
            store.attachments.add(paper.id, [path for path in record.files[1:] if path.startswith("/")])
        shown = {"note": (paper.note, note), "tags": ("", ", ".join(tags)), "former key": ("", alias)}
        return [Change(paper.id, paper.key, field, old, new) for field, (old, new) in shown.items() if old != new]


def _grew(old: str, new: str) -> bool:
    """Whether `new` is the same note read better, and `old` not one that the user wrote here."""
    return not old or _is_same_text(old, new)


def reread(store: Store, ids: list[int], *, dry_run: bool) -> list[Change]:
    """What reading these papers' sources again changes. Unless it is a `dry_run`, that is stored, as one step."""
    rereading, changes, action = _Rereading(store, dry_run=dry_run), list[Change](), None
    for start in range(0, len(ids), 500):
        with store.action("read the sources again", resume=action) as action:
            for paper in store.papers.get(ids[start : start + 500]):
                changes += rereading.paper(paper)
    return changes
