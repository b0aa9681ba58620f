"""How far a library is from having meaning."""

from typing import NamedTuple

from shortlist.db.store import Store
from shortlist.meaning.model_files import ModelFiles


class ModelStatus(NamedTuple):
    model: str | None  # None if it is turned off
    is_downloaded: bool
    embedded: int
    papers: int


def model_status(store: Store, files: ModelFiles | None) -> ModelStatus:
    (cache := store.vector_cache).follow()
    embedded = cache.count(files.identity) if files else 0
    return ModelStatus(files.name if files else None, bool(files and files.network), embedded, store.papers.count())
