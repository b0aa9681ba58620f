"""Narrow reads of many papers at once, for suggestions and statistics."""

from collections.abc import Iterable
from typing import NamedTuple

from shortlist.db.caches.id_set import MINE, MINE_BUT_FOR_TAGS
from shortlist.db.engine.transactions import AMONG, Repository, id_list


class PaperText(NamedTuple):
    id: int
    title: str
    abstract: str
    keywords: str  # a line each


class BulkReads(Repository):
    def texts(self, ids: Iterable[int]) -> list[PaperText]:
        """The texts of the papers that exist, in the order asked for."""
        rows = self._store.rows(
            """SELECT papers.id, title, abstract,
                coalesce((SELECT group_concat(value, char(10)) FROM json_each(keywords)), '')
            FROM json_each(?) AS wanted CROSS JOIN papers ON papers.id = wanted.value""",
            id_list(ids),
        )
        return [PaperText(*row) for row in rows]

    def mine(self, *, but_for_tags: bool = False) -> list[int]:
        """The user's papers, the latest decision first."""
        sql = f"SELECT paper_id FROM ({MINE_BUT_FOR_TAGS if but_for_tags else MINE}) LEFT JOIN states USING (paper_id)"
        return self._store.column(f"{sql} ORDER BY status_at DESC, paper_id DESC")

    def corrections(self) -> list[str]:
        """It differs after any correction of a paper's details."""
        return self._store.column("SELECT corrected_at FROM papers WHERE corrected_at != '{}'")

    def newest_first(self) -> list[int]:
        return self._store.column("SELECT id FROM papers ORDER BY id DESC")

    def chosen_by_tag(self, most: int) -> list[tuple[int, str]]:
        """Each paper and tag that shows a choice: not one on over `most` new papers, or on all of an import."""
        return self._store.rows(
            """WITH tagged AS (
                SELECT paper_id, tag, import_id FROM tags CROSS JOIN papers ON id = paper_id
                WHERE tag NOT IN (
                    SELECT tag FROM tags LEFT JOIN states USING (paper_id)
                    WHERE coalesce(status, 'new') = 'new' GROUP BY 1 HAVING count(*) > ?)
            ), batches AS (
                SELECT tag, import_id FROM tagged WHERE import_id GROUP BY 1, 2
                HAVING count(*) > 1 AND count(*) = (SELECT count(*) FROM papers WHERE import_id = tagged.import_id)
            )
            SELECT paper_id, tag FROM tagged WHERE (tag, coalesce(import_id, 0)) NOT IN batches""",
            most,
        )

    def newest(self) -> int:
        """The id of the paper that was added last."""
        return self._store.value("SELECT max(id) FROM papers") or 0

    def taggings(self) -> list[tuple[int, str]]:
        """Each paper's id with each of its tags."""
        return self._store.rows("SELECT paper_id, tag FROM tags ORDER BY paper_id, tag")

    def tag_counts(self, ids: Iterable[int], limit: int) -> dict[str, int]:
        """The most used tags of these papers."""
        sql = f"SELECT tag, count(*) FROM tags WHERE paper_id {AMONG} GROUP BY tag ORDER BY 2 DESC, 1 LIMIT ?"
        return dict(self._store.rows(sql, id_list(ids), limit))

    def decided(self) -> list[tuple[int, str, str | None, str | None]]:
        """Each paper that is not new: id, status, venue, and since when.

        A paper that is being read has been in the queue since it joined it, not since it was begun.
        """
        return self._store.rows(
            """SELECT id, status, venue, iif(status = 'reading', coalesce((
                SELECT min(changed_at) FROM status_history WHERE paper_id = papers.id AND id > coalesce((
                    SELECT max(id) FROM status_history
                    WHERE paper_id = papers.id AND status NOT IN ('queued', 'reading')), 0)), status_at), status_at)
            FROM states CROSS JOIN papers ON id = paper_id WHERE status != 'new'"""
        )
