"""Adding what a second description knows to a stored paper, without losing anything of the user's."""

from collections.abc import Mapping
from typing import Any

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.tables.notes import NoteVersion
from shortlist.importers.fields import Fields, differing, edited_as, flat, store_fields, uncorrected
from shortlist.importers.places import is_preprint
from shortlist.importers.record import PDF_SOURCE
from shortlist.model import Paper
from shortlist.text.line_merge import both
from shortlist.text.names import authors_of, editors_of
from shortlist.text.times import now
from shortlist.text.venues import full_venue

_PUBLICATION = ("venue", "venue_full", "kind", "decision")
_NOTE_TOO_LONG = (
    f"with the paper's own, its note would pass {limits.NOTE_CHARS:,} characters, so it is kept as an earlier version"
)


def is_guessed(paper: Paper) -> bool:
    """Whether all that is known of a paper was read from its PDF."""
    return paper.source == PDF_SOURCE and not paper.kind and paper.venue in (None, "arXiv")


def gains(stored: Paper, other: Paper) -> Fields:
    """The fields of `stored` that `other` fills or improves."""
    present, offered = flat(stored), flat(other)
    found = {name: value for name, value in offered.items() if not present.get(name) and name != "title_derived"}
    printed = {name: value for name, value in offered.items() if name.startswith("details.") or name == "names.editor"}
    if stored.venue and other.venue and stored.venue != other.venue and is_preprint(other) != is_preprint(stored):
        found = {name: value for name, value in found.items() if name not in (*_PUBLICATION, *printed)}
    elif stored.venue and other.venue and stored.venue != other.venue:  # another spelling, or another venue
        found = {name: value for name, value in found.items() if name not in _PUBLICATION}
    if stored.authors and (stored.authors != other.authors or authors_of(stored) == authors_of(other)):
        found.pop("names.author", None)
    if "editor" in stored.details and editors_of(stored):
        found.pop("names.editor", None)
    if stored.title_derived and not other.title_derived:
        found |= {"title": other.title, "title_derived": False}
    if is_preprint(stored) and other.venue and not is_preprint(other):
        found |= {name: offered[name] for name in _PUBLICATION} | printed
        found |= {name: offered[name] for name in ("year", "doi") if offered[name]}
    if is_guessed(stored) and other.source != PDF_SOURCE and not other.title_derived:
        found |= {name: offered[name] for name in ("title", "authors", "year", "abstract") if offered[name]}
        found |= {"names.author": offered.get("names.author")} if other.authors else {}
    found = differing(stored, found)
    if found.get("venue_full") == full_venue(stored.venue or ""):
        del found["venue_full"]
    return {} if found.keys() == {"kind"} else found  # every citation format has to state some kind


class Merger:
    """Merges a second record into a stored paper. Its methods run inside an action, and return whether it changed."""

    def __init__(self, store: Store) -> None:
        self._papers, self._states, self._notes, self._tags = (store.papers, store.states, store.notes, store.tags)

    def update(self, stored: Paper, fields: Mapping[str, Any]) -> bool:
        """Set flat fields, but none that the user has corrected."""
        changes = uncorrected(self._papers, stored, fields)
        store_fields(self._papers, stored, changes)
        return bool(changes)

    def merge_details(self, stored: Paper, other: Paper, corrected: Mapping[str, str]) -> bool:
        """Fill gaps. Fields that the user `corrected` in `other` win, unless they did so in `stored` since."""
        ours = self._papers.corrections(stored.id) if corrected else {}
        theirs = {name for name, at in corrected.items() if name not in ours or at > ours[name]}
        offered = dict.fromkeys(flat(stored)) | flat(other) if theirs else {}
        offered = {name: value for name, value in offered.items() if edited_as(name) in theirs}
        gained = {name: value for name, value in gains(stored, other).items() if name not in offered}
        changes = uncorrected(self._papers, stored, gained) | differing(stored, offered)
        taken = set(map(edited_as, offered))
        rekeyed = (
            "key" in theirs
            and bool(other.key)
            and self._papers.with_keys([other.key]).get(other.key) in (None, stored.id)
        )
        if rekeyed:
            taken.add("key")
            self._papers.rekey(stored, other.key)
        store_fields(self._papers, stored, changes, {name: corrected[name] for name in taken})
        return bool(changes) or (rekeyed and other.key != stored.key)

    def set_note(self, stored: Paper, united: str, theirs: str, warnings: list[str]) -> bool:
        """Store `united`, which is the paper's note with `theirs` merged in. If that is too long, say so."""
        if len(united) > limits.NOTE_CHARS:
            self._notes.add_versions(stored.id, [NoteVersion(theirs, now())])
            warnings.append(_NOTE_TOO_LONG)
        elif united != stored.note:
            self._notes.set(stored.id, united)
        return united != stored.note

    def merge_user_data(self, stored: Paper, other: Paper, warnings: list[str]) -> bool:
        """Tags unite, differing notes are both kept, the later status wins, and a rating fills a gap."""
        tags = set(other.tags) - set(stored.tags)
        if tags:
            self._tags.change([stored.id], add=tags)
        noted = self.set_note(stored, both(stored.note, other.note), other.note, warnings)
        rates = other.rating is not None and stored.rating is None
        if rates:
            self._states.rate([stored.id], other.rating)
        # A status that comes with no time is older than any decision made here.
        later = (
            (other.status_at or "") > stored.status_at
            if stored.status_at
            else bool(other.status_at or other.status != "new")
        )
        if later:
            self._states.set_status([stored.id], other.status, at=other.status_at)
        return bool(tags) or noted or rates or (later and other.status != stored.status)
