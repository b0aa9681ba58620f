"""What has come since the user last looked: for each follow and saved search, and as a digest for each project."""

from dataclasses import dataclass

from shortlist.errors import ShortlistError
from shortlist.exporters.options import Digest
from shortlist.library.group import Group, public_calls
from shortlist.library.searches import SavedSearches, Searches
from shortlist.search.query import quoted
from shortlist.suggest.taste import of_list
from shortlist.text.metadata.dates import period

_UNDECIDED = "status:new -has:own"
_ENOUGH_TO_JUDGE = 4  # papers on a list: with fewer, nothing tells a good candidate from the best of a poor lot


@dataclass(frozen=True, slots=True)
class Arrivals:
    """The undecided papers of one follow or saved search."""

    kind: str  # "follow" or "search"
    name: str
    narrowed_by: str  # a follow's query, or the saved search's
    new: int  # since the last look
    undecided: int  # with those
    query: str  # finds the new ones or, if there are none, the rest

    @property
    def shown(self) -> str:
        new, older = f"{self.new:,} new" * bool(self.new), f"{self.undecided:,} undecided" * (self.undecided > self.new)
        return " · ".join(filter(None, (new, older))) or "nothing new"


@public_calls
class News(Group):
    def all(self, kind: str | None = None) -> list[Arrivals]:
        """Each follow and then each saved search, or only those of one `kind`."""
        parts, found = self._parts, []
        sources = [("follow", f.name, f.query, f"follow:{quoted(f.name)}") for f in parts.store.follows.all()]
        sources += [("search", name, query, query) for name, query in SavedSearches(parts).all().items()]
        for its_kind, name, narrowed_by, query in sources:
            if kind in (None, its_kind):
                seen = parts.store.last_looks.newest_seen(its_kind, name) or 0
                ids = Searches(parts).find(f"{_UNDECIDED} {query} ").ids
                new = sum(paper > seen for paper in ids)
                asked = f"id:{seen + 1}.. {query}" if 0 < new < len(ids) else query
                found.append(Arrivals(its_kind, name, narrowed_by, new, len(ids), asked))
        return found

    def note_look(self, kind: str, name: str) -> None:
        """Start counting a follow's or a search's new papers afresh. It does not wait for another writer."""
        with self._store.impatient():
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
            if of_list(parts.store, each.name):
                good = parts.suggester.good_candidates(each.name, query) if each.size >= _ENOUGH_TO_JUDGE else limit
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
