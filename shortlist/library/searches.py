"""Searching for ids and counts, and saved searches."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from shortlist.db.store import Store
from shortlist.db.tables.ordering import in_order
from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.model import IN_QUEUE, Paper, Progress
from shortlist.search.completion import completions
from shortlist.search.engine import Matches, Search
from shortlist.search.query import Query, narrowed, parse, with_name_changed
from shortlist.search.snapshot import Snapshot
from shortlist.search.user_data import OFTEN_CITED
from shortlist.system.arguments import PaperRefs
from shortlist.text.display import one_line


def strictly_parsed(query: str) -> Query:
    """An unset shell variable in a query must not turn a change to a few papers into one to all."""
    parsed = parse(query, as_typed=True)
    if parsed.incomplete or not (parsed.free or parsed.clauses):
        raise ShortlistError(f"The query {query!r} is empty or half-typed. For every paper, give id:1..")
    return parsed


@contextmanager
def searches_following(store: Store, field: str, old: str, new: str) -> Iterator[None]:
    """One step, for renaming a tag, list or venue, after which saved searches and lists' queries use the new name."""
    with store.action(f"rename the {field} {one_line(old)}"):
        yield
        for name, query in store.saved_searches.all().items():
            store.saved_searches.set(name, with_name_changed(query, field, old, new))
        for each in store.lists.all():
            store.lists.set_query(each.name, with_name_changed(each.query, field, old, new))


@public_calls
class Searches(Group):
    def find(
        self,
        query: str,
        limit: int | None = None,
        *,
        chosen: Mapping[str, Sequence[str]] | None = None,
        facets: Sequence[str] = (),
        within: PaperRefs | None = None,
        partial: bool = False,
        as_typed: bool = False,
        meaning: bool = True,
    ) -> Matches:
        """The ids that match `query` and each filter pane's `chosen` values, with counts for the `facets`."""
        parts, parsed, chosen = self._parts, parse(query, as_typed=as_typed), chosen or {}
        ids = None
        if within is not None:  # a set of ids takes as many bits as its largest
            largest = parts.store.papers.largest_id()
            ids = [each for each in parts.store.papers.given_ids(within) if each <= largest]
        if any(clause.field in ("text", "highlight", "cites", "cited-by") for clause in parsed.clauses):
            parts.follow_pdfs()
        if parsed.sort == "foryou":
            order: Sequence[int] = parts.suggester.by_taste(narrowed(query, chosen))
        else:
            order = ids or self._users_order(parsed, chosen)

        def search(snapshot: Snapshot) -> Matches:
            asked = Search(snapshot, parts.store.papers, parsed, chosen, ids)
            by_meaning = parts.meaning if meaning and partial and asked.question else None
            return asked.run(None if order else limit, facets, partial=partial, meaning=by_meaning)

        matches = parts.index.read(search)
        return replace(matches, ids=(in_order(matches.full, order) + matches.partial)[:limit])

    def _users_order(self, query: Query, chosen: Mapping[str, Sequence[str]]) -> list[int]:
        """The order of the lists or the queue that `query` is limited to, unless it asks for another."""
        lists, statuses = self._store.lists, {*query.wanted("status"), *chosen.get("status", ())}
        if query.sort:
            return []
        if set(OFTEN_CITED) & set(query.wanted("cited-by")):
            return list(self._parts.citations.often_cited())
        if names := [name for name in query.wanted("list") if lists.find(name)]:
            return list(dict.fromkeys(paper for name in names for paper in lists.remarks(name)))
        return self._store.states.queue() if statuses and statuses <= set(IN_QUEUE) and not query.free else []

    def papers(self, matches: Matches) -> list[Paper]:
        """The papers of `matches`, with the partial ones marked."""
        return self._store.papers.get(matches.ids, matches.partial)

    def as_typed(self, query: str) -> Matches:
        """The papers that have the words of `query` as typed, plurals aside: for choosing papers to change."""
        strictly_parsed(query)
        return self.find(query, as_typed=True)

    def to_cite(self, text: str, limit: int) -> list[Paper]:
        """The papers that the start of a key or a few words may mean, the user's own first."""
        papers, start = self._store.papers, text.strip()
        found = papers.get(papers.with_key_start(start, limit)) if start else []
        mine = self._parts.index.read(lambda snapshot: snapshot.user.mine).tester()
        for narrowing in ("is:mine", ""):
            found += papers.get(self.find(f"{narrowing} {text}", limit).ids)
        unique = {paper.id: paper for paper in found}.values()
        return sorted(unique, key=lambda paper: (paper.key != start, not mine(paper.id)))[:limit]

    def complete(self, query: str) -> list[tuple[str, str]]:
        """What could come next in `query`: each as a short label, and as the whole query that it would make."""
        return self._parts.index.read(lambda snapshot: completions(snapshot, query))

    def report_indexing(self, progress: Progress, *, wait_for_imports: bool = True) -> None:
        """Tell `progress` of long index updates, and set whether a search waits for a running import's papers."""
        self._parts.index.progress, self._parts.index.waits_for_imports = progress, wait_for_imports


@public_calls
class SavedSearches(Group):
    def all(self) -> dict[str, str]:
        """Each name with its query."""
        return self._store.saved_searches.all()

    def get(self, name: str) -> str:
        for saved, query in self.all().items():
            if saved.casefold() == name.casefold():
                return query
        raise ShortlistError(f"There is no saved search {name!r}. `shortlist saved` lists them.")

    def set(self, name: str, query: str) -> None:
        with self._store.action(f"set the saved search {one_line(name)}"):
            if one_line(name).casefold() not in map(str.casefold, self.all()):
                self._store.last_looks.note("search", one_line(name))
            self._store.saved_searches.set(name, query)

    def delete(self, name: str) -> None:
        self._store.saved_searches.delete(name)
