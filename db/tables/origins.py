"""The items of another program that papers came from, each with what it last brought."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from shortlist.db.engine.repository import Repository
from shortlist.db.engine.transactions import AMONG


@dataclass(frozen=True, slots=True)
class Origin:
    paper_id: int | None  # None if the user has removed the paper
    brought: dict[str, Any]


class Origins(Repository):
    def named(self, names: Iterable[str]) -> dict[str, Origin]:
        sql = f"SELECT name, id, brought FROM origins LEFT JOIN papers USING (uid) WHERE name {AMONG}"
        rows = self._store.rows(sql, json.dumps(wanted)) if (wanted := list(names)) else []
        return {name: Origin(paper_id, json.loads(brought)) for name, paper_id, brought in rows}

    def of(self, paper_id: int) -> list[str]:
        return self._store.column("SELECT name FROM origins JOIN papers USING (uid) WHERE id = ?", paper_id)

    def set(self, name: str, paper_id: int, brought: Mapping[str, Any]) -> None:
        self._store.run(
            """INSERT INTO origins SELECT ?, uid, ? FROM papers WHERE id = ?
            ON CONFLICT DO UPDATE SET uid = excluded.uid, brought = excluded.brought""",
            *(name, json.dumps(brought), paper_id),
        )

    def move(self, names: Iterable[str], paper_id: int) -> None:
        sql = f"UPDATE origins SET uid = (SELECT uid FROM papers WHERE id = ?) WHERE name {AMONG}"
        self._store.run(sql, paper_id, json.dumps(list(names)))
