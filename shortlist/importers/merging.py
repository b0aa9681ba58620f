"""Adding what a second description knows to a stored paper, without losing anything of the user's."""

from collections.abc import Collection

from shortlist.db.notes import Notes
from shortlist.db.papers import DESCRIPTION, Papers
from shortlist.db.states import States
from shortlist.db.store import Store
from shortlist.db.tags import Tags
from shortlist.model import Paper
from shortlist.text.line_merge import both
from shortlist.text.venues import full_venue

_PREPRINT_SERVERS = ("arxiv", "biorxiv", "medrxiv", "corr", "ssrn")
_PUBLICATION = ("venue", "venue_full", "year", "kind", "decision")


def _is_preprint(paper: Paper) -> bool:
    return (paper.venue or "").lower() in _PREPRINT_SERVERS or paper.decision in ("rejected", "withdrawn")


def _gains(stored: Paper, other: Paper) -> dict[str, object]:
    """The fields of `stored` that `other` fills or improves."""
    gains = {name: getattr(other, name) for name in DESCRIPTION if not getattr(stored, name)}
    gains.pop("title_derived", None)
    if stored.venue and other.venue and stored.venue != other.venue:  # these describe the other venue
        for name in ("venue_full", "kind", "decision", "details"):
            gains.pop(name, None)
    else:
        gains["details"] = {**other.details, **stored.details}
    if stored.title_derived and not other.title_derived:
        gains |= {"title": other.title, "title_derived": False}
    if _is_preprint(stored) and other.venue and not _is_preprint(other):
        gains |= {name: getattr(other, name) for name in _PUBLICATION}
        gains |= {"year": other.year or stored.year, "details": {**stored.details, **other.details}}
        if other.doi:
            gains["doi"] = other.doi
    gains = {name: value for name, value in gains.items() if value != getattr(stored, name)}
    if gains.get("venue_full") == full_venue(stored.venue or ""):
        del gains["venue_full"]
    return {} if gains.keys() == {"kind"} else gains  # every citation format has to state some kind


class Merger:
    """Merges a second record into a stored paper. Its methods run inside an action, and return whether it changed."""

    def __init__(self, store: Store) -> None:
        self._papers, self._states, self._notes, self._tags = (Papers(store), States(store), Notes(store), Tags(store))

    def merge_details(self, stored: Paper, other: Paper, corrected: Collection[str] = ()) -> bool:
        """Fill gaps. Fields that the user `corrected` in `other` win, unless they did so in `stored` too."""
        own = self._papers.corrected(stored.id)
        theirs = [name for name in corrected if name in (*DESCRIPTION, "key") and name not in own]
        if "key" in theirs and (not other.key or self._papers.key_is_taken(other.key)):
            theirs.remove("key")
        changes = _gains(stored, other) | {name: getattr(other, name) for name in theirs}
        if "title" in theirs:
            changes["title_derived"] = False
        changes = {name: value for name, value in changes.items() if name not in own and value != getattr(stored, name)}
        self._papers.update(stored.id, changes, corrected=theirs)
        return bool(changes)

    def merge_user_data(self, stored: Paper, other: Paper) -> bool:
        """Tags unite, differing notes are both kept, the later status wins, and a rating fills a gap."""
        tags = set(other.tags) - set(stored.tags)
        if tags:
            self._tags.change([stored.id], add=tags)
        note = both(stored.note, other.note)
        if note != stored.note:
            self._notes.set(stored.id, note)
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
        return bool(tags) or note != stored.note or rates or (later and other.status != stored.status)
