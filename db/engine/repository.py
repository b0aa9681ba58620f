"""What every repository has: the store, and through it the other repositories."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shortlist.db.store import Store


class Repository:
    def __init__(self, store: Store) -> None:
        self._store = store
