"""Finding papers by what they are called elsewhere."""

from __future__ import annotations

import json
from collections.abc import Iterable

from shortlist.db.store import AMONG, Store


def papers_by(store: Store, column: str, values: Iterable[str]) -> dict[str, int]:
    """The oldest paper for each of `values` that is found in `column`, such as "doi"."""
    if not (wanted := list(values)):
        return {}
    return dict(
        store.rows(f"SELECT {column}, min(id) FROM papers WHERE {column} {AMONG} GROUP BY 1", json.dumps(wanted))
    )
