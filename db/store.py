"""One open library file, with its repositories."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from shortlist.db.caches.bulk_reads import BulkReads
from shortlist.db.caches.pdf_cache import PdfCache
from shortlist.db.caches.vector_cache import VectorCache
from shortlist.db.engine.changes import Changes
from shortlist.db.engine.transactions import Engine
from shortlist.db.sync.state import SyncState
from shortlist.db.tables.attachments import Attachments
from shortlist.db.tables.follows import Follows
from shortlist.db.tables.imports import Imports, Origins
from shortlist.db.tables.key_aliases import KeyAliases
from shortlist.db.tables.key_values import KeyValueTable, LastLooks, Settings
from shortlist.db.tables.list_entries import Lists
from shortlist.db.tables.list_records import ListRecords
from shortlist.db.tables.notes import Notes
from shortlist.db.tables.papers import Papers
from shortlist.db.tables.states import States
from shortlist.db.tables.tags import Tags
from shortlist.db.tables.venues import Venues
from shortlist.db.upkeep.backups import pdfs_folder_of

if TYPE_CHECKING:
    from shortlist.db.records.records import Records
    from shortlist.db.tables.orphaned_notes import OrphanedNotes


class Store(Engine):
    """A repository's methods that write open an action themselves, unless they say that they run inside one."""

    def __init__(self, path: Path, *, keeps_backups: bool = True) -> None:
        super().__init__(path, keeps_backups=keeps_backups)
        self.pdfs_folder = pdfs_folder_of(path)
        self.aliases = KeyAliases(self)
        self.attachments = Attachments(self)
        self.changes = Changes(self)
        self.follows = Follows(self)
        self.imports = Imports(self)
        self.last_looks = LastLooks(self)
        self.list_records = ListRecords(self)
        self.lists = Lists(self)
        self.notes = Notes(self)
        self.origins = Origins(self)
        self.papers = Papers(self)
        self.pdf_cache = PdfCache(path)
        self.reads = BulkReads(self)
        self.saved_searches = KeyValueTable(self, "saved_searches", "saved search")
        self.settings = Settings(self)
        self.states = States(self)
        self.sync = SyncState(self)
        self.tags = Tags(self)
        self.vector_cache = VectorCache(path, self.changes, self.reads)
        self.venues = Venues(self)

    # A search needs no whole records, and starts sooner without their modules.

    @cached_property
    def records(self) -> Records:
        from shortlist.db.records.records import Records

        return Records(self)

    @property
    def orphans(self) -> OrphanedNotes:
        return self.records.orphans

    @contextmanager
    def scratch_copy(self) -> Iterator[Store]:
        """A copy to try things on, which is then thrown away."""
        with tempfile.TemporaryDirectory() as folder:
            self.back_up(Path(folder, "copy.db"), overwrite=False, with_files=False)
            with closing(Store(Path(folder, "copy.db"), keeps_backups=False)) as copy:
                yield copy
