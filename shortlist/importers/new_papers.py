"""Storing papers that the library does not have yet, many at a time, each under a free citation key."""

from collections.abc import Iterator, Sequence

from shortlist.db.store import Store
from shortlist.importers.entry import Entry
from shortlist.text.metadata import keys
from shortlist.text.metadata.dates import now


def _compared(key: str) -> bytes:
    """As SQLite compares keys: it ignores the case of ASCII letters only."""
    return key.encode().lower()


class Adder:
    """One import's new papers."""

    def __init__(self, store: Store) -> None:
        self._store, self._papers, self._imports = store, store.papers, store.imports
        self._started = now()
        self._import_ids: dict[str, int] = {}
        self._variants: dict[str, Iterator[str]] = {}

    def add(self, source: str, entries: Sequence[Entry]) -> None:
        """Store the entries, inside an action, and give each its `paper_id` and its final `key`."""
        import_id = self._import_ids[source] = self._imports.ensure(self._import_ids.get(source), source)
        self._give_keys(entries)
        ids = self._papers.insert([e.paper for e in entries], [e.key for e in entries], import_id, self._started)
        for entry, paper_id in zip(entries, ids, strict=True):
            entry.paper_id = paper_id
        with self._store.journal.paused():
            self._imports.add_fingerprints({entry.paper_id: entry.all_fingerprints for entry in entries})
            self._imports.keep_originals([(entry.paper_id, entry.original) for entry in entries if entry.original])

    def _give_keys(self, entries: Sequence[Entry]) -> None:
        wanted = [entry.paper.key or entry.key for entry in entries]
        taken = set(map(_compared, self._papers.with_keys(wanted)))
        removed = self._papers.removed_with_keys(wanted)  # drafts may still cite those
        # The source's own keys go first, so that a key which is made up here cannot take one of them.
        for entry, key in sorted(zip(entries, wanted, strict=True), key=lambda each: not each[0].paper.key):
            was_another = removed.get(key, entry.paper.title) != entry.paper.title
            if _compared(key) in taken or (was_another and not entry.paper.key):
                variants = self._variants.setdefault(entry.key, keys.variants(entry.key))
                key = next(v for v in variants if _compared(v) not in taken and self._is_free(v, entry.paper.title))
            elif was_another:
                entry.record.warnings.append(f"its key {key} was a removed paper's. Check drafts that cite it")
            entry.key = key
            taken.add(_compared(key))

    def _is_free(self, key: str, title: str) -> bool:
        return not self._papers.key_is_taken(key) and self._papers.removed_with_keys([key]).get(key, title) == title
