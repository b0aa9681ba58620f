"""Reading lists by name: what each is called, is about, and takes its candidates from."""

from collections.abc import Iterable
from dataclasses import dataclass

from shortlist import limits
from shortlist.db.engine.transactions import Repository
from shortlist.db.tables.key_values import checked_name
from shortlist.errors import ShortlistError
from shortlist.text.display import one_line, printable
from shortlist.text.language.folding import label
from shortlist.text.metadata.dates import now

_SELECT = "SELECT name, description, (SELECT count(*) FROM list_entries WHERE list_id = id), query, sources FROM lists"
_BETWEEN = " / "  # the sources, as between the parts of a remark, so that they merge as those do


@dataclass(frozen=True, slots=True)
class ReadingList:
    name: str
    description: str
    size: int
    query: str = ""  # that finds candidates for it
    follows: tuple[str, ...] = ()  # that bring candidates for it

    @property
    def sources(self) -> str:
        """Where its candidates come from, in one line."""
        return " · ".join(filter(None, [self.query and f"finds {self.query}", *(f"follows {f}" for f in self.follows)]))


class NamedLists(Repository):
    def all(self) -> list[ReadingList]:
        return [self._read(*row) for row in self._store.rows(f"{_SELECT} ORDER BY name")]

    def _read(self, name: str, description: str, size: int, query: str, sources: str) -> ReadingList:
        """A source that is no longer followed is left out, and is back if that is undone."""
        followed = (each.name for each in self._store.follows.all()) if sources else ()
        return ReadingList(name, description, size, query, tuple(f for f in followed if f in sources.split(_BETWEEN)))

    def find(self, name: str) -> ReadingList | None:
        """The list that `list:NAME` would search."""
        wanted = label(one_line(name))
        found = (each for each in self._store.column("SELECT name FROM lists ORDER BY name") if label(each) == wanted)
        rows = self._store.rows(f"{_SELECT} WHERE name = ?", next(found, None))
        return self._read(*rows[0]) if rows else None

    def get(self, name: str) -> ReadingList:
        if found := self.find(name):
            return found
        raise ShortlistError(f"There is no list {name!r}. `shortlist list` shows the lists.")

    def id_of(self, name: str) -> int:
        return int(self._store.value("SELECT id FROM lists WHERE name = ?", self.get(name).name))

    def _free(self, name: str, but: ReadingList | None = None) -> str:
        if self.find(name := checked_name(name, "list", limits.LIST_NAME_CHARS)) not in (None, but):
            raise ShortlistError(f"There is already a list {name!r}. Choose another name.")
        return name

    def create(self, name: str, description: str = "") -> None:
        with self._store.action(f"create the list {one_line(name)}"):
            self._store.run(
                "INSERT INTO lists (name, description) VALUES (?, ?)", self._free(name), printable(description).strip()
            )

    def rename(self, name: str, new: str) -> None:
        with self._store.action(f"rename the list {one_line(name)}"):
            sql = "UPDATE lists SET name = ?1, is_renamed = 1 WHERE id = ?2 AND name != ?1 COLLATE BINARY"
            self._store.run(sql, self._free(new, self.get(name)), self.id_of(name))

    def describe(self, name: str, description: str) -> None:
        with self._store.action(f"describe the list {one_line(name)}"):
            self._store.run(
                "UPDATE lists SET description = ? WHERE id = ?", printable(description).strip(), self.id_of(name)
            )

    def set_query(self, name: str, query: str) -> None:
        """Say which papers are candidates for the list, beside those of its follows. An empty query says nothing."""
        if len(query) > limits.QUERY_CHARS:
            raise ShortlistError(f"A search holds up to {limits.QUERY_CHARS:,} characters. Shorten it.")
        with self._store.action(f"set the query of the list {one_line(name)}"):
            self._store.run("UPDATE lists SET query = ? WHERE id = ?", one_line(query), self.id_of(name))

    def change_sources(self, name: str, add: Iterable[str], remove: Iterable[str]) -> None:
        """Give a list some follows, or take them from it, inside an action."""
        sources = {*self.get(name).follows, *add} - set(remove)
        self._store.run("UPDATE lists SET sources = ? WHERE id = ?", _BETWEEN.join(sorted(sources)), self.id_of(name))

    def delete(self, name: str) -> None:
        """The list goes. Its papers stay in the library, and its remarks can be recovered."""
        with self._store.action(f"delete the list {one_line(name)}"):
            self._store.list_records.delete(self.id_of(name))

    def last_visit(self, name: str) -> int:
        """The id of the newest paper when the list was last triaged, or else when a paper was last put on it."""
        list_id = self.id_of(name)
        return int(
            self._store.value(
                """SELECT coalesce((SELECT id FROM papers WHERE added_at <= max(coalesce(?2, ''),
                    coalesce((SELECT max(added_at) FROM list_entries WHERE list_id = ?1), ''))
                ORDER BY id DESC LIMIT 1), (SELECT max(paper_id) FROM list_entries WHERE list_id = ?1), 0)""",
                list_id,
                self._store.settings.get(f"list {list_id} visited", None),
            )
        )

    def note_visit(self, name: str) -> None:
        """Start counting what is new for it afresh. It is no step to undo."""
        self._store.settings.set(f"list {self.id_of(name)} visited", now())
