"""The inbox: what has come for each list, follow and saved search since the user last looked, and the best of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from shortlist.errors import ShortlistError
from shortlist.exporters.options import Digest
from shortlist.library.group import Group, public_calls
from shortlist.library.lists import Lists
from shortlist.library.searches import Searches
from shortlist.search.query import quoted
from shortlist.suggest.taste import of_list
from shortlist.text.metadata.dates import period

_UNDECIDED = "is:unseen"
_ENOUGH_TO_JUDGE = 4  # papers on a list: with fewer, nothing tells a good candidate from the best of a poor lot


@dataclass(frozen=True, slots=True)
class Arrivals:
    """The undecided papers of one list, follow or saved search."""

    kind: str  # "list", "follow" or "search"
    name: str
    narrowed_by: str  # a follow's query, or the saved search's
    new: int  # since the last look
    undecided: int  # with those
    query: str  # finds the new ones or, if there are none, the rest

    @property
    def shown(self) -> str:
        parts = [f"{self.new:,} new"] if self.new else []
        parts += [f"{self.undecided:,} undecided"] if self.undecided > self.new else []
        return " · ".join(parts) or "nothing new"

    @property
    def for_list(self) -> str | None:
        return self.name if self.kind == "list" else None


@dataclass(frozen=True, slots=True)
class Inbox:
    sources: list[Arrivals]
    new: int  # papers, each counted once


@public_calls
class News(Group):
    def all(self, kind: str | None = None) -> list[Arrivals]:
        """Each follow and then each saved search, or only those of one `kind`."""
        return [arrivals for arrivals, _ in self._arrivals(kind)]

    def inbox(self) -> Inbox:
        """Those, and then each list that has new candidates."""
        found, lists = list(self._arrivals(None)), Lists(self._parts)
        for each in lists.all():
            if new := lists.arrivals(each.name):
                found.append((Arrivals("list", each.name, each.query, len(new), len(new), f"id:{min(new)}.."), new))
        return Inbox([arrivals for arrivals, _ in found], len({paper for _, new in found for paper in new}))

    def _arrivals(self, kind: str | None) -> Iterator[tuple[Arrivals, list[int]]]:
        store = self._store
        sources = [("follow", f.name, f.query, f"follow:{quoted(f.name)}") for f in store.follows.all()]
        sources += [("search", name, query, query) for name, query in store.saved_searches.all().items()]
        for its_kind, name, narrowed_by, query in sources:
            if kind in (None, its_kind):
                seen = store.last_looks.newest_seen(its_kind, name) or 0
                ids = Searches(self._parts).find(f"{_UNDECIDED} {query} ").ids
                new = [paper for paper in ids if paper > seen]
                asked = f"id:{seen + 1}.. {query}" if 0 < len(new) < len(ids) else query
                yield Arrivals(its_kind, name, narrowed_by, len(new), len(ids), asked), new

    def note_look(self, kind: str, name: str) -> None:
        """Start counting the new papers of a list, follow or search afresh. It does not wait for another writer."""
        with self._store.short_busy_timeout():
            if kind == "list":
                self._store.lists.note_visit(name)
            else:
                self._store.last_looks.note(kind, name)

    def digest(self, limit: int = 5, *, since: str | None = None) -> Digest:
        """The best of the papers that have come since the last digest, or in a period such as "7d"."""
        parts, newest = self._parts, self._store.reads.newest()
        if since is not None and not period(since.lower()):
            raise ShortlistError(f"{since!r} is not a period. Give one such as today, 7d or 2026-03.")
        last = None if since else parts.store.last_looks.newest_seen("digest")
        added = since if since and ".." in since else f"{since or '7d'}.."
        query = f"{_UNDECIDED} id:..{newest} " + (f"added:{added}" if last is None else f"id:{last + 1}..")
        new, projects = Searches(parts).find(query, 0).total, {}
        for each in parts.store.lists.all() if new else ():
            if of_list(parts.store, each.name) or each.sources:
                is_judged = each.size >= _ENOUGH_TO_JUDGE
                good = len(parts.suggester.good_candidates(each.name, query)) if is_judged else limit
                if best := parts.suggester.rank(query, min(max(good, 1), limit), each.name):
                    projects[each.name] = parts.store.papers.get(best)
        shown = {paper.id for papers in projects.values() for paper in papers}
        others = (
            [paper for paper in parts.suggester.rank(query, limit + len(shown)) if paper not in shown] if new else []
        )
        return Digest(new, projects, parts.store.papers.get(others[:limit]), newest)

    def note_digest(self, digest: Digest) -> None:
        """Let the next digest start where this one ended."""
        self._store.last_looks.note("digest", newest=digest.newest)
