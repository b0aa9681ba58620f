"""Reading, adding, changing and removing papers."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from shortlist.db.store import AMONG, Store, id_list
from shortlist.errors import ShortlistError
from shortlist.text.wording import counted

if TYPE_CHECKING:
    from shortlist.model import Paper

# What a source can say about a paper, in the order of `Paper`'s fields.
DESCRIPTION = (
    *("title", "title_derived", "authors", "venue", "year", "abstract", "url", "doi", "arxiv_id"),
    *("openreview_id", "keywords", "decision", "kind", "venue_full", "details", "pdf", "pdf_url"),
)
_LARGEST_ID = 2**63 - 1
# CROSS JOIN fixes the loop order, so rows come as they were asked for without being sorted.
_SELECT = f"""
    SELECT papers.id, papers.key, {", ".join(DESCRIPTION)}, source, added_at,
        coalesce(status, 'new'), status_at, rating,
        coalesce(notes.text, ''), (SELECT group_concat(tag, char(10)) FROM tags WHERE paper_id = papers.id)
    FROM json_each(?) AS wanted
    CROSS JOIN papers ON papers.id = wanted.value
    LEFT JOIN imports ON imports.id = import_id
    LEFT JOIN states ON states.paper_id = papers.id
    LEFT JOIN notes ON notes.paper_id = papers.id"""
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Headline(NamedTuple):
    """What a list shows of a `Paper`."""

    id: int
    key: str
    title: str
    title_derived: bool
    authors: tuple[str, ...]
    where: str
    status: str
    rating: int | None
    tags: tuple[str, ...]
    partial: bool


def _fields(row: Sequence[Any], partial: Collection[int]) -> list[Any]:
    values = list(row)
    values[3] = bool(row[3])
    values[4] = tuple(json.loads(row[4]))
    values[12] = () if row[12] == "[]" else tuple(json.loads(row[12]))
    values[16] = {} if row[16] == "{}" else json.loads(row[16])
    values[-1] = tuple(sorted(row[-1].split("\n"))) if row[-1] else ()
    values.append(row[0] in partial)
    return values


def _array(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_encode, texts))}]"  # the encoder is slow to start, except on a string


_AS_JSON: dict[str, Callable[[Any], str]] = {"authors": _array, "keywords": _array, "details": _encode}


def _stored(value: object) -> object:
    return _encode(value) if isinstance(value, list | tuple | dict) else value


class UnknownPaper(ShortlistError):
    def __init__(self, reference: object) -> None:
        super().__init__(f"There is no paper {reference!r}. `shortlist search` shows ids and keys.")


class Papers:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, ids: Iterable[int], partial: Collection[int] = ()) -> "list[Paper]":
        """The papers in the order asked for, with the `partial` matches marked. One that is gone is left out."""
        from shortlist.model import Paper

        return [Paper(*_fields(row, partial)) for row in self._store.rows(_SELECT, id_list(ids))]

    def headlines(self, ids: Iterable[int], partial: Collection[int] = ()) -> list[Headline]:
        """Like `get`, for a shell search."""
        found = []
        for row in self._store.rows(_SELECT, id_list(ids)):
            values = _fields(row, partial)
            paper, key, title, derived, authors, venue, year, *_, status, _, rating, _, tags, lacks = values
            where = " ".join(str(part) for part in (venue, year) if part)
            found.append(Headline(paper, key, title, derived, authors, where, status, rating, tags, lacks))
        return found

    def stream(self, ids: Sequence[int]) -> "Iterator[Paper]":
        """Like `get`, holding only a few in memory."""
        for start in range(0, len(ids), 500):
            yield from self.get(ids[start : start + 500])

    def one(self, reference: int | str) -> "Paper":
        """The paper with this id or key."""
        text = str(reference).strip()
        if text.isascii() and text.isdigit():
            ids = [int(text)] if len(text) < len(str(_LARGEST_ID)) else []
        else:
            ids = self._store.column("SELECT id FROM papers WHERE key = ?", text.encode(errors="replace").decode())
        for paper in self.get(ids):
            return paper
        raise UnknownPaper(reference)

    def require(self, ids: Iterable[int]) -> list[int]:
        """`ids` without repeats, once each is known to be a paper."""
        wanted = list(dict.fromkeys(ids))
        known = set(self._store.column(f"SELECT id FROM papers WHERE id {AMONG}", id_list(wanted)))
        for paper_id in wanted:
            if paper_id not in known:
                raise UnknownPaper(paper_id)
        return wanted

    def count(self) -> int:
        return int(self._store.value("SELECT count(*) FROM papers"))

    def any(self) -> bool:
        return bool(self._store.rows("SELECT 1 FROM papers LIMIT 1"))

    def all_ids(self) -> list[int]:
        return sorted(self._store.column("SELECT id FROM papers"))

    def titles(self) -> list[tuple[int, str]]:
        return self._store.rows("SELECT id, title FROM papers ORDER BY id")

    def key_is_taken(self, key: str) -> bool:
        return bool(self._store.db.execute("SELECT 1 FROM papers WHERE key = ?", (key,)).fetchall())

    def taken_keys(self, keys: Sequence[str]) -> list[str]:
        """Those of `keys` that some paper has, as that paper spells them."""
        return self._store.column(f"SELECT key FROM papers WHERE key {AMONG}", json.dumps(keys))

    def corrected(self, paper_id: int) -> list[str]:
        """The fields that the user has set by hand, which no import may change."""
        return list(json.loads(self._store.value("SELECT corrected FROM papers WHERE id = ?", paper_id) or "[]"))

    def insert(self, papers: "Sequence[Paper]", keys: Sequence[str], import_id: int, added_at: str) -> list[int]:
        """Store the descriptions of `papers`, inside an action. Returns their new ids."""
        columns: dict[str, Sequence[object]] = {
            "key": keys,
            "import_id": [import_id] * len(papers),
            "added_at": [paper.added_at or added_at for paper in papers],
        }
        for name in DESCRIPTION:
            values = list(map(attrgetter(name), papers))
            if name == "title" or any(values):  # empty columns are many, and all but this one default to empty
                columns[name] = list(map(_AS_JSON[name], values)) if name in _AS_JSON else values
        return self._store.insert("papers", list(columns), list(zip(*columns.values(), strict=True)))

    def update(self, paper_id: int, changes: Mapping[str, object], *, corrected: Iterable[str] = ()) -> None:
        """Set some columns, inside an action, and mark `corrected` as the user's own."""
        if corrected:
            changes = {**changes, "corrected": sorted({*self.corrected(paper_id), *corrected})}
        if changes:
            assignments = ", ".join(f"{name} = ?" for name in changes)
            values = map(_stored, changes.values())
            self._store.run(f"UPDATE papers SET {assignments} WHERE id = ?", *values, paper_id)

    def remove(self, ids: Iterable[int]) -> None:
        ids = list(ids)
        with self._store.action(f"remove {counted(len(ids))}"):
            self._store.run(f"DELETE FROM papers WHERE id {AMONG}", id_list(self.require(ids)))
