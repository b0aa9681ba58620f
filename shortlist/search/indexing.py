"""Writing papers from SQLite into a tantivy index."""

from collections.abc import Sequence

import tantivy

from shortlist.db.caches.index_rows import index_rows
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.model import Progress
from shortlist.search import documents
from shortlist.search.schema import Indexed, indexed_by, open_index
from shortlist.system.log import logged

_CHUNK = 500
_SMALLEST_HEAP = 15_000_000


def _add(writer: tantivy.IndexWriter, store: Store, ids: Sequence[int]) -> None:
    for paper in index_rows(store, ids):
        writer.add_json(documents.document(paper))


def in_memory(store: Store, ids: Sequence[int]) -> tantivy.Searcher:
    """A throwaway index of a few papers as they are now."""
    index = open_index()
    writer = index.writer(_SMALLEST_HEAP, 1)
    for start in range(0, len(ids), _CHUNK):
        _add(writer, store, ids[start : start + _CHUNK])
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index.searcher()


class Indexer:
    """Holds an index's one writer, and brings the index up to the library's last change."""

    def __init__(self, store: Store, index: tantivy.Index, writer: tantivy.IndexWriter) -> None:
        self._store, self._changes, self._writer = store, store.changes, writer
        index.reload()
        self._fed = self._committed = indexed_by(index.searcher())

    def update(self, progress: Progress | None = None) -> None:
        latest, ids = self._changes.since(self._fed.checkpoint if self._fed else None)
        # Whatever is committed after an interruption must still say truly what the index holds.
        if self._fed and ids is not None:
            highest = self._fed.highest_id
            self._fed = Indexed(self._fed.checkpoint, max([highest, *ids[-1:]]))
        else:
            self._fed = None
            self._writer.delete_documents_by_query(tantivy.Query.all_query())
            ids, highest = self._store.papers.all_ids(), 0
        for start in range(0, len(ids), _CHUNK):
            if progress and len(ids) > _CHUNK:
                progress("Updating the search index", start / len(ids))
            chunk = ids[start : start + _CHUNK]
            for paper_id in chunk:
                if paper_id <= highest:
                    self._writer.delete_documents_by_term("id", paper_id)
            _add(self._writer, self._store, chunk)
        self._fed = Indexed(latest, max([highest, *ids[-1:]]))

    def commit(self) -> None:
        if self._fed is None or self._fed == self._committed:
            return
        self._writer.delete_documents_by_term("id", 0)
        self._writer.add_document(self._fed.document())
        self._writer.commit()
        self._committed = self._fed
        with logged(ShortlistError):  # a library that cannot be written keeps its log
            self._changes.prune(self._fed.checkpoint)

    def release(self) -> None:
        self._writer.wait_merging_threads()
