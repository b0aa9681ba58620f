"""Reading, adding, changing and removing papers."""

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from shortlist.db.engine.repository import Repository
from shortlist.db.engine.transactions import AMONG, id_list
from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.text.times import after
from shortlist.text.wording import counted

# What a source can say about a paper.
DESCRIPTION = (
    *("title", "title_derived", "authors", "venue", "year", "abstract", "url", "doi", "arxiv_id"),
    *("openreview_id", "keywords", "decision", "kind", "venue_full", "details", "pdf", "pdf_url", "names"),
)
_AS_JSON = ("authors", "keywords", "details", "names")
_FIELDS = ("id", "key", *DESCRIPTION, "source", "added_at", "status", "status_at", "rating", "own", "note", "tags")
_LARGEST_ID = 2**63 - 1
# CROSS JOIN fixes the loop order, so rows come as they were asked for without being sorted.
_SELECT = f"""
    SELECT papers.id, papers.key, {", ".join(DESCRIPTION)}, source, added_at,
        coalesce(status, 'new'), status_at, rating, own,
        coalesce(notes.text, ''), (SELECT group_concat(tag, char(10)) FROM tags WHERE paper_id = papers.id)
    FROM json_each(?) AS wanted
    CROSS JOIN papers ON papers.id = wanted.value
    LEFT JOIN imports ON imports.id = import_id
    LEFT JOIN states ON states.paper_id = papers.id
    LEFT JOIN notes ON notes.paper_id = papers.id"""
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def _paper(row: Sequence[Any], partial: Collection[int]) -> Paper:
    """A row of `_SELECT`, with its JSON and its tags decoded."""
    values = dict(zip(_FIELDS, row, strict=True))
    values |= {
        "title_derived": bool(values["title_derived"]),
        "authors": tuple(json.loads(values["authors"])),
        "keywords": tuple(json.loads(values["keywords"])),
        "details": json.loads(values["details"]),
        "names": json.loads(values["names"]),
        "own": bool(values["own"]),
        "tags": tuple(sorted(values["tags"].split("\n"))) if values["tags"] else (),
    }
    return Paper(**values, partial=values["id"] in partial)


def as_stored(value: object) -> object:
    return _encode(value) if isinstance(value, list | tuple | dict) else value


class UnknownPaper(ShortlistError):
    def __init__(self, reference: object) -> None:
        super().__init__(f"There is no paper {reference!r}. `shortlist search` shows ids and keys.")


class Papers(Repository):
    def get(self, ids: Iterable[int], partial: Collection[int] = ()) -> "list[Paper]":
        """The papers in the order asked for, with the `partial` matches marked. One that is gone is left out."""
        return [_paper(row, partial) for row in self._store.rows(_SELECT, id_list(ids))]

    def one(self, reference: int | str) -> "Paper":
        """The paper with this id, key or former key."""
        text = str(reference).strip().encode(errors="replace").decode()
        is_id = text.isascii() and text.isdigit() and len(text) < len(str(_LARGEST_ID))
        found = self.get([int(text)]) if is_id else []
        for paper in found or self.get(self.with_keys([text] if isinstance(reference, str) else []).values()):
            return paper
        raise UnknownPaper(reference)

    def uids(self, ids: Iterable[int]) -> list[str]:
        """The papers' lasting identities. Unlike an id or a key, one never means another paper, in any library."""
        sql = "SELECT uid FROM json_each(?) AS wanted CROSS JOIN papers ON papers.id = wanted.value"
        return self._store.column(sql, id_list(self.require(ids)))

    def identified(self, uid: str) -> int:
        """The id of the paper with this lasting identity."""
        if (paper_id := self._store.value("SELECT id FROM papers WHERE uid = ?", uid)) is None:
            raise UnknownPaper(uid)
        return int(paper_id)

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

    def citation_names(self, ids: Iterable[int] | None) -> list[tuple[int, str, str, str | None, str | None]]:
        """The id, title (unless it is only a label), first author, DOI and arXiv id of some papers, or of all."""
        return self._store.rows(
            f"""SELECT id, iif(title_derived, '', title), CAST(coalesce(json_extract(authors, '$[0]'), '') AS TEXT),
                CAST(doi AS TEXT), CAST(arxiv_id AS TEXT) FROM papers WHERE {"1" if ids is None else f"id {AMONG}"}""",
            *([] if ids is None else [id_list(ids)]),
        )

    def having(self, column: str, values: Iterable[str]) -> dict[str, int]:
        """The oldest paper for each of `values` that is found in `column`, such as "doi", as the paper spells it."""
        sql = f"SELECT {column}, min(id) FROM papers WHERE {column} {AMONG} GROUP BY 1"
        return dict(self._store.rows(sql, json.dumps(wanted))) if (wanted := list(values)) else {}

    def with_keys(self, keys: Iterable[str]) -> dict[str, int]:
        """The paper that each key names, as its key or else as a former one, in any letter case."""
        rows = self._store.rows(
            """SELECT value, coalesce((SELECT id FROM papers WHERE papers.key = value),
                (SELECT paper_id FROM key_aliases WHERE alias = value)) FROM json_each(?)""",
            json.dumps(list(keys)),
        )
        return {key: paper_id for key, paper_id in rows if paper_id}

    def keys(self) -> list[str]:
        return self._store.column("SELECT CAST(key AS TEXT) FROM papers")

    def with_key_start(self, start: str, limit: int) -> list[int]:
        """The papers whose keys start so, those that the user has decided on first."""
        return self._store.column(
            """SELECT id FROM papers LEFT JOIN states ON paper_id = id WHERE key >= ?1 AND key < ?1 || char(1114111)
            ORDER BY coalesce(status IN ('queued', 'reading', 'read') OR own, 0) DESC, status_at DESC LIMIT ?2""",
            *(start, limit),
        )

    def key_is_taken(self, key: str) -> bool:
        return bool(self.with_keys([key]))

    def rekey(self, paper: Paper, key: str) -> None:
        """Give a paper a key that no other has, inside an action. Its old one goes on naming it."""
        aliases = self._store.aliases
        aliases.remove([key])
        self.update(paper.id, {"key": key})
        aliases.add(paper.id, paper.key)

    def corrected(self, paper_id: int) -> list[str]:
        """The fields that the user has set by hand, which no import may change."""
        return list(self.corrections(paper_id))

    def corrections(self, paper_id: int) -> dict[str, str]:
        """When each of those fields was last set, or "" where that is not known."""
        for names, times in self._store.rows("SELECT corrected, corrected_at FROM papers WHERE id = ?", paper_id):
            return {name: json.loads(times).get(name, "") for name in json.loads(names)}
        return {}

    def insert(self, papers: "Sequence[Paper]", keys: Sequence[str], import_id: int, added_at: str) -> list[int]:
        """Store the descriptions of `papers`, inside an action. Returns their new ids."""
        columns: dict[str, Sequence[object]] = {
            "key": keys,
            # Counting up from one random number keeps a batch's entries together in the index on this column.
            "uid": [f"{batch}{number:06x}" for batch in [os.urandom(13).hex()] for number in range(len(papers))],
            "import_id": [import_id] * len(papers),
            "added_at": [paper.added_at or added_at for paper in papers],
        }
        for name in DESCRIPTION:
            values = list(map(attrgetter(name), papers))
            if name == "title" or any(values):  # empty columns are many, and all but this one default to empty
                columns[name] = list(map(as_stored, values)) if name in _AS_JSON else values
        return self._store.insert("papers", list(columns), list(zip(*columns.values(), strict=True)))

    def update(self, paper_id: int, changes: Mapping[str, object], *, corrected: Iterable[str] = ()) -> None:
        """Set some columns, inside an action, and mark `corrected` as the user's own. A mapping also says when."""
        if corrected:
            times = self.corrections(paper_id)
            times |= corrected if isinstance(corrected, Mapping) else {n: after(times.get(n, "")) for n in corrected}
            changes = {**changes, "corrected": sorted(times), "corrected_at": times}
        if changes:
            assignments = ", ".join(f"{name} = ?" for name in changes)
            values = map(as_stored, changes.values())
            self._store.run(f"UPDATE papers SET {assignments} WHERE id = ?", *values, paper_id)

    def remove(self, ids: Iterable[int]) -> int:
        ids = list(ids)
        with self._store.action(f"remove {counted(len(ids))}"):
            return self._store.run(f"DELETE FROM papers WHERE id {AMONG}", id_list(self.require(ids)))
