"""What each merge absorbed and changed, so that it can be taken apart at any time."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from shortlist.db.engine.repository import Repository
from shortlist.errors import ShortlistError


@dataclass(frozen=True, slots=True)
class Merge:
    """A record that became part of a paper."""

    id: int
    paper_id: int
    title: str  # this and `where` are the absorbed record's
    where: str
    source: str
    merged_at: str


class Merges(Repository):
    def all(self, paper_id: int | None = None) -> list[Merge]:
        """Those of one paper or of all, newest first."""
        rows = self._store.rows(
            f"""SELECT id, paper_id, json_extract(absorbed, '$.title'),
                trim(coalesce(json_extract(absorbed, '$.venue'), '') || ' '
                    || coalesce(json_extract(absorbed, '$.year'), '')),
                coalesce(json_extract(absorbed, '$.source'), ''), merged_at
            FROM merges WHERE {"? IS NULL" if paper_id is None else "paper_id = ?"} ORDER BY id DESC""",
            paper_id,
        )
        return [Merge(*row) for row in rows]

    def add(self, paper_id: int, absorbed: Mapping[str, Any], gained: Mapping[str, Any]) -> None:
        texts = (json.dumps(each, ensure_ascii=False).encode(errors="replace").decode() for each in (absorbed, gained))
        self._store.run("INSERT INTO merges (paper_id, absorbed, gained) VALUES (?, ?, ?)", paper_id, *texts)

    def take(self, merge_id: int) -> tuple[int, dict[str, Any], dict[str, Any]]:
        """Delete a merge, inside an action. Returns its paper's id, what that absorbed, and what it gained."""
        sql = "DELETE FROM merges WHERE id = ? RETURNING paper_id, absorbed, gained"
        for paper_id, absorbed, gained in self._store.rows(sql, min(merge_id, 2**63 - 1)):
            return paper_id, json.loads(absorbed), json.loads(gained)
        raise ShortlistError(f"There is no merge {merge_id}. `shortlist duplicates merged` lists them.")
