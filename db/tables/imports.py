"""Where papers came from: the imports, what each source said, and the fingerprints that find a paper again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shortlist.db.engine.transactions import AMONG, Repository, id_list
from shortlist.errors import ShortlistError


@dataclass(frozen=True, slots=True)
class PastImport:
    id: int
    source: str
    imported_at: str
    papers: int
    notes: int


class Imports(Repository):
    def all(self) -> list[PastImport]:
        """The imports that still have papers, newest first."""
        rows = self._store.rows(
            """SELECT imports.id, source, imported_at, count(*), count(paper_id) FROM imports
            JOIN papers ON import_id = imports.id LEFT JOIN notes ON paper_id = papers.id
            GROUP BY imports.id ORDER BY imports.id DESC"""
        )
        return [PastImport(*row) for row in rows]

    def existing(self, import_id: int | None) -> int | None:
        found: int | None = self._store.value("SELECT id FROM imports WHERE id = ?", import_id)
        return found

    def ensure(self, import_id: int | None, source: str) -> int:
        """`import_id`, or a new import if there is none yet or it has been removed meanwhile."""
        sql = "INSERT INTO imports (source) VALUES (?) RETURNING id"
        return int(self.existing(import_id) or self._store.value(sql, source))

    def received(self, source: str) -> int:
        """The import for papers from `source` that came by sync or by a split. No step here has made it."""
        found = self._store.value("SELECT id FROM imports WHERE source = ? AND is_received", source)
        sql = "INSERT INTO imports (source, is_received) VALUES (?, 1) RETURNING id"
        return int(found or self._store.value(sql, source))

    def remove(self, import_id: int) -> int:
        """Remove the papers that an import added. Returns how many."""
        if import_id not in (each.id for each in self.all()):
            raise ShortlistError(f"There is no import {import_id}. `shortlist imports` lists them.")
        with self._store.action("remove an import"):
            ids = self._store.column("SELECT id FROM papers WHERE import_id = ?", import_id)
            self._store.records.remove(ids, are_picked_out=False)
            with (
                self._store.journal.paused()
            ):  # unlike a paper that is removed by itself, these come with the next import
                self._store.run(f"DELETE FROM origins WHERE paper_id {AMONG}", id_list(ids))
        return len(ids)

    def keep_originals(self, originals: Sequence[tuple[int, str]]) -> None:
        self._store.insert("originals", ("paper_id", "record"), originals)

    def add_fingerprints(self, by_paper: Mapping[int, Sequence[int]]) -> None:
        self._store.run(
            """INSERT OR IGNORE INTO fingerprints
            SELECT paper.key, mark.value FROM json_each(?) AS paper, json_each(paper.value) AS mark""",
            json.dumps(by_paper),
        )

    def papers_with(self, fingerprints: Iterable[int]) -> defaultdict[int, list[int]]:
        """The ids of the papers that have each fingerprint, oldest first."""
        found = defaultdict(list)
        for fingerprint, paper in self._store.rows(
            f"SELECT fingerprint, paper_id FROM fingerprints WHERE fingerprint {AMONG}", id_list(fingerprints)
        ):
            found[fingerprint].append(paper)
        return found

    def fingerprints_of(self, paper_id: int) -> list[int]:
        return self._store.column("SELECT fingerprint FROM fingerprints WHERE paper_id = ?", paper_id)

    def sharing_a_fingerprint(self, most: int) -> list[list[int]]:
        """Groups of up to `most` papers that an import found alike but kept apart."""
        groups = self._store.column(
            "SELECT group_concat(paper_id) FROM fingerprints GROUP BY fingerprint HAVING count(*) BETWEEN 2 AND ?", most
        )
        return [sorted(map(int, group.split(","))) for group in groups]

    def distinct_uids(self) -> list[tuple[str, str]]:
        """The pairs that the user has said are not duplicates."""
        return self._store.rows("SELECT uid, other_uid FROM distinct_pairs")

    def distinct_pairs(self) -> set[tuple[int, int]]:
        """The same as ids, whatever either has been merged into since."""
        pairs = self.distinct_uids()
        ids = self._store.papers.with_uids(uid for pair in pairs for uid in pair)
        return {(min(ids[a], ids[b]), max(ids[a], ids[b])) for a, b in pairs if a in ids and b in ids}

    def set_distinct(self, uids: Iterable[str], is_distinct: bool) -> None:
        add = "INSERT OR IGNORE INTO distinct_pairs VALUES (?, ?)"
        self._store.run(
            add if is_distinct else "DELETE FROM distinct_pairs WHERE (uid, other_uid) = (?, ?)", *sorted(uids)
        )

    def mark_distinct(self, first: int, second: int) -> None:
        with self._store.action("keep two papers apart"):
            if len(uids := self._store.papers.uids([first, second])) < 2:
                raise ShortlistError("A paper cannot be kept apart from itself. Name two papers.")
            self.set_distinct(uids, True)


@dataclass(frozen=True, slots=True)
class Origin:
    paper_id: int | None  # None if the user has removed the paper
    brought: dict[str, Any]


class Origins(Repository):
    def named(self, names: Iterable[str]) -> dict[str, Origin]:
        sql = f"SELECT name, id, brought FROM origins LEFT JOIN papers ON id = paper_id WHERE name {AMONG} ORDER BY id"
        rows = self._store.rows(sql, json.dumps(wanted)) if (wanted := list(names)) else []
        return {name: Origin(paper_id, json.loads(brought)) for name, paper_id, brought in rows}
