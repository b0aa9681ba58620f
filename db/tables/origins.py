"""The items of other programs that papers came from, each with what it last said. They outlast a removed paper."""

import json
from collections.abc import Iterable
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
        sql = f"SELECT name, id, brought FROM origins LEFT JOIN papers ON id = paper_id WHERE name {AMONG} ORDER BY id"
        rows = self._store.rows(sql, json.dumps(wanted)) if (wanted := list(names)) else []
        return {name: Origin(paper_id, json.loads(brought)) for name, paper_id, brought in rows}
