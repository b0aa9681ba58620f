"""Narrow reads of many papers at once, for suggestions and statistics."""

from collections.abc import Iterable

from shortlist.db.store import AMONG, Store, id_list


class BulkReads:
    def __init__(self, store: Store) -> None:
        self._store = store

    def texts(self, ids: Iterable[int]) -> list[tuple[int, str, str, str]]:
        """Id, title, abstract and keywords (a line each), in the order asked for, of the papers that exist."""
        return self._store.rows(
            """SELECT papers.id, title, abstract,
                coalesce((SELECT group_concat(value, char(10)) FROM json_each(keywords)), '')
            FROM json_each(?) AS wanted CROSS JOIN papers ON papers.id = wanted.value""",
            id_list(ids),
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
