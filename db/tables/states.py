"""Statuses, ratings and the queue."""

from collections.abc import Iterable, Mapping

from shortlist.db.engine.transactions import AMONG, Repository, id_list
from shortlist.db.tables.ordering import end_after, moved, placed, steps_to
from shortlist.errors import ShortlistError
from shortlist.model import IN_QUEUE, STATUSES
from shortlist.text.display import counted
from shortlist.text.metadata.dates import now


class States(Repository):
    def set_status(self, ids: Iterable[int], status: str) -> int:
        """Returns how many changed. Papers join the queue's end in order."""
        if status not in STATUSES:
            raise ShortlistError(f"{status!r} is not a status. Use one of: {', '.join(STATUSES)}.")
        store, ids = self._store, list(ids)
        with store.action(f"mark {counted(len(ids))} {status}"):
            ids, when = self._store.papers.require(ids), now()
            present = dict(store.rows(f"SELECT paper_id, status FROM states WHERE paper_id {AMONG}", id_list(ids)))
            changing = [paper for paper in ids if present.get(paper, "new") != status]
            last = self.end()
            store.run_many(
                """INSERT INTO states (paper_id, status, status_at, position) VALUES (?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET status = excluded.status, status_at = excluded.status_at,
                    position = iif(excluded.position AND status IN ('queued', 'reading'),
                        coalesce(position, excluded.position), excluded.position)""",
                ((paper, status, when, last + n if status in IN_QUEUE else None) for n, paper in enumerate(changing)),
            )
            store.run_many(
                "INSERT INTO status_history (paper_id, status, changed_at) VALUES (?, ?, ?)",
                ((paper, status, when) for paper in changing),
            )
        return len(changing)

    def join_queue(self, ids: Iterable[int]) -> None:
        """Queue papers, but for any that is being read."""
        reading = set(self._store.column("SELECT paper_id FROM states WHERE status = 'reading'"))
        self.set_status([paper for paper in ids if paper not in reading], "queued")

    def rate(self, ids: Iterable[int], rating: int | None) -> int:
        if rating not in (None, 1, 2, 3, 4, 5):
            raise ShortlistError(f"{rating!r} is not a rating. Give one to five stars.")
        ids = list(ids)
        with self._store.action(f"rate {counted(len(ids))}"):
            ids = self._store.papers.require(ids)
            if rating is not None:
                self._store.run_many("INSERT OR IGNORE INTO states (paper_id) VALUES (?)", ((p,) for p in ids))
            return self._store.run(
                f"UPDATE states SET rating = ? WHERE paper_id {AMONG} AND rating IS NOT ?", rating, id_list(ids), rating
            )

    def doubt(self, paper_id: int) -> str:
        return self._store.value("SELECT doubt FROM states WHERE paper_id = ?", paper_id) or ""

    def doubts(self) -> dict[int, str]:
        return dict(self._store.rows("SELECT paper_id, doubt FROM states WHERE doubt NOT NULL ORDER BY 1"))

    def set_doubt(self, ids: list[int], doubt: str | None) -> int:
        """Say why papers' details should be checked, or that they need not be. It runs inside an action."""
        if doubt:
            self._store.run_many("INSERT OR IGNORE INTO states (paper_id) VALUES (?)", ([paper] for paper in ids))
        return self._store.run(
            f"UPDATE states SET doubt = ?1 WHERE doubt IS NOT ?1 AND paper_id {AMONG}", doubt, id_list(ids)
        )

    def set_own(self, ids: Iterable[int], own: bool) -> int:
        """Say whether papers are of the user's own library. Returns how many changed."""
        ids = list(ids)
        with self._store.action(f"mark {counted(len(ids))} as {'yours' if own else 'unseen'}"):
            ids = self._store.papers.require(ids)
            if own:
                self._store.run_many("INSERT OR IGNORE INTO states (paper_id) VALUES (?)", ((p,) for p in ids))
            return self._store.run(
                f"UPDATE states SET own = ? WHERE paper_id {AMONG} AND own != ?", own, id_list(ids), own
            )

    def all_have(self, ids: list[int], status: str) -> bool:
        having = self._store.value(
            f"SELECT count(*) FROM states WHERE status = ? AND paper_id {AMONG}", status, id_list(ids)
        )
        return bool(having == len(ids))

    def end(self) -> float:
        """The place for a paper that joins the queue."""
        return end_after(self._store.value("SELECT max(position) FROM states WHERE position NOT NULL"))

    def places(self) -> dict[int, float | None]:
        """The queued papers in their order, each with its place."""
        return dict(
            self._store.rows(
                """SELECT paper_id, position FROM states CROSS JOIN papers ON id = paper_id
                WHERE status IN ('queued', 'reading') ORDER BY position NULLS LAST, uid"""
            )
        )

    def queue(self) -> list[int]:
        return list(self.places())

    def queue_length(self) -> int:
        return int(self._store.value("SELECT count(*) FROM states WHERE status IN ('queued', 'reading')"))

    def move(self, ids: Iterable[int], by: int) -> None:
        with self._store.action("reorder the queue"):
            queue, ids = self.queue(), set(ids)
            if not ids <= set(queue):
                raise ShortlistError("Only papers in the queue can be moved. Queue them first.")
            if (order := moved(queue, ids, by)) != queue:
                self.set_places(placed(self.places(), order, ids))

    def move_to(self, paper_id: int, place: int) -> None:
        with self._store.action("reorder the queue"):
            self.move([paper_id], steps_to(self.queue(), paper_id, place))

    def set_places(self, places: Mapping[int, float]) -> None:
        self._store.run_many("UPDATE states SET position = ?2 WHERE paper_id = ?1", places.items())

    def judged(self) -> list[tuple[int, str, str | None, int | None]]:
        """Each paper that has a status or a rating, oldest first: id, status, since when, rating."""
        return self._store.rows(
            """SELECT paper_id, status, status_at, rating FROM states WHERE status != 'new' OR rating
            ORDER BY status_at NULLS LAST, paper_id"""
        )
