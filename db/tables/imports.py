"""Where papers came from: the imports, what each source said, and the fingerprints that find a paper again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from shortlist.db.engine.repository import Repository
from shortlist.db.engine.transactions import AMONG, id_list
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

    def ensure(self, import_id: int | None, source: str) -> int:
        """`import_id`, or a new import if there is none yet or it has been removed meanwhile."""
        found = self._store.value("SELECT id FROM imports WHERE id = ?", import_id)
        return int(found or self._store.value("INSERT INTO imports (source) VALUES (?) RETURNING id", source))

    def remove(self, import_id: int) -> int:
        """Remove the papers that an import added. Returns how many."""
        if import_id not in (each.id for each in self.all()):
            raise ShortlistError(f"There is no import {import_id}. `shortlist imports` lists them.")
        with self._store.action("remove an import"):
            # Unlike a paper that is removed by itself, these come back when they are imported again.
            self._store.run("DELETE FROM origins WHERE uid IN (SELECT uid FROM papers WHERE import_id = ?)", import_id)
            return self._store.run("DELETE FROM papers WHERE import_id = ?", import_id)

    def keep_originals(self, originals: Sequence[tuple[int, str]], source: str | None = None) -> list[int]:
        """Returns their ids. `source` is given for a record that was merged into a paper."""
        return self._store.insert("originals", ("paper_id", "record", "source"), [(*o, source) for o in originals])

    def originals(self, paper_id: int) -> dict[int, str]:
        """What each source said, as JSON, the oldest first."""
        return dict(self._store.rows("SELECT id, record FROM originals WHERE paper_id = ? ORDER BY id", paper_id))

    def merged_sources(self, paper_id: int) -> set[str]:
        """The sources that have added something to a paper since it arrived."""
        return set(self._store.column("SELECT source FROM originals WHERE paper_id = ? AND source NOT NULL", paper_id))

    def move_originals(self, ids: Iterable[int], target: int) -> None:
        self._store.run(f"UPDATE originals SET paper_id = ? WHERE id {AMONG}", target, id_list(ids))

    def remove_fingerprints(self, paper_id: int, fingerprints: Iterable[int]) -> None:
        sql = f"DELETE FROM fingerprints WHERE paper_id = ? AND fingerprint {AMONG}"
        self._store.run(sql, paper_id, id_list(fingerprints))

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

    def hand_over(self, source: int, target: int) -> None:
        """Let paper `target` answer for all that `source` was imported as, and keep its history."""
        self.add_fingerprints({target: self.fingerprints_of(source)})
        for table in ("originals", "status_history", "key_aliases", "merges", "highlights", "attachments"):
            self._store.run(f"UPDATE OR IGNORE {table} SET paper_id = ? WHERE paper_id = ?", target, source)
        notes = self._store.notes
        notes.add_versions(target, notes.versions(source))

    def distinct_pairs(self) -> set[tuple[int, int]]:
        return set(self._store.rows("SELECT paper_id, other_id FROM distinct_pairs"))

    def mark_distinct(self, first: int, second: int) -> None:
        with self._store.action("keep two papers apart"):
            if len(self._store.papers.require([first, second])) < 2:
                raise ShortlistError("A paper cannot be kept apart from itself. Name two papers.")
            self._store.run("INSERT OR IGNORE INTO distinct_pairs VALUES (?, ?)", *sorted((first, second)))
