"""Saving from a browser: the papers of one click, the files that follow them, and what the pop-up chooses for them."""

import mimetypes
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from shortlist.errors import ShortlistError
from shortlist.importers import formats, received_files
from shortlist.importers.options import ImportOptions
from shortlist.importers.readers import web_page, zotero_items
from shortlist.importers.record import Record, Refused
from shortlist.importers.source import Source
from shortlist.library.group import Group, public_calls
from shortlist.library.parts import Parts
from shortlist.model import PDF_SOURCE, Paper
from shortlist.pdf import upkeep
from shortlist.text.display import one_line, printable, shortened
from shortlist.text.metadata.tags import clean_tag

_SOURCE = "the browser"


@dataclass(slots=True)
class _Added:
    """What the pop-up has given one paper, and so may take back."""

    list_id: int | None = None
    tags: set[str] = field(default_factory=set)
    note: str = ""


def _suffix(content: bytes, media_type: str) -> str:
    if received_files.is_pdf(content):
        return ".pdf"
    if "pdf" in media_type or not content:
        raise ShortlistError("The site sent something else in place of the PDF. It may need a login.")
    return mimetypes.guess_extension(media_type.partition(";")[0].strip()) or (".epub" if "epub" in media_type else "")


def _with_paragraph(note: str, former: str, new: str) -> str:
    """`note` with `new` in place of its paragraph `former`. If the user has edited that, it stays."""
    before, found, after = f"\n\n{note}\n\n".rpartition(f"\n\n{former}\n\n")
    parts = (before[2:], new, after[:-2]) if former and found else (note.rstrip(), new)
    return "\n\n".join(filter(None, parts))


@public_calls
class Save(Group):
    """The papers of one click. All that is done through it is one step to undo."""

    def __init__(self, parts: Parts, source: str, records: Mapping[str, Record]) -> None:
        """`records` go by the browser's names for them."""
        super().__init__(parts)
        self._label = (
            f"save “{shortened(one_line(next((r.title for r in records.values()), '')), 40)}” from the browser"
        )
        self._action: int | None = None
        self._lock, self._added, taken = threading.Lock(), dict[str, _Added](), list[str]()
        self._uids: dict[str, str] = {}

        def queue(ids: list[int]) -> None:
            with self._store.action(self._label) as self._action:
                self._store.states.join_queue(dict.fromkeys(ids))
            self._uids = {name: self._store.papers.uids([paper])[0] for name, paper in zip(taken, ids, strict=False)}

        with parts.importing(
            ImportOptions(include_removed=True, include_rejected=True, step_name=self._label)
        ) as running:
            taken += [name for name, record in records.items() if running.records(source, [record])]
            running.finish(queue)
        if not self._uids:
            raise ShortlistError("There is no paper in what the browser sent.")

    @contextmanager
    def _step(self) -> Iterator[None]:
        with self._lock, self._store.action(self._label, resume=self._action) as self._action:
            yield

    def _paper_ids(self) -> dict[int, str]:
        """Each paper that is still there, whatever it has been merged into since, with its uid."""
        return {paper: uid for uid, paper in self._store.papers.with_uids(self._uids.values()).items()}

    def papers(self) -> list[Paper]:
        present = self._store.papers.with_uids(self._uids.values())
        return [self._store.papers.one(present[uid]) for uid in self._uids.values() if uid in present]

    def attach(self, item: str, content: bytes, media_type: str) -> None:
        """Give one of the papers a file, which is kept in the library's own folder."""
        if item not in self._uids:
            raise ShortlistError("The browser sent a file for a paper that it has not saved.")
        paper = self._store.papers.one(self._store.papers.identified(self._uids[item]))
        suffix = _suffix(content, media_type)
        with self._lock:
            path = received_files.keep(self._store, paper, content, suffix)
        with self._step():
            upkeep.attach(self._store, self._store.papers.one(paper.id).id, path)
        self._parts.follow_pdfs([paper.id])

    def choose(self, list_id: int | None, tags: Sequence[str], note: str) -> None:
        """Put the papers on a list, and give them tags and a note. It takes back only what an earlier choice added."""
        store, wanted, note = self._store, set(filter(None, map(clean_tag, tags))), printable(note).strip()
        added = {}
        with self._step():
            names = store.list_records.names()
            if list_id is not None and list_id not in names:
                raise ShortlistError("That list has been deleted.")
            for paper_id, uid in self._paper_ids().items():
                paper, before = store.papers.one(paper_id), self._added.get(uid, _Added())
                now = added[uid] = _Added(list_id, (wanted - set(paper.tags)) | (wanted & before.tags), note)
                store.tags.change(paper_id, add=wanted, remove=before.tags - wanted)
                if before.list_id in names and before.list_id != list_id:
                    store.lists.remove(names[before.list_id], paper_id)
                if list_id is not None and not store.lists.add(names[list_id], paper_id) and before.list_id != list_id:
                    now.list_id = None  # it was on that list already
                if note != before.note:
                    store.notes.set(paper_id, _with_paragraph(paper.note, before.note, note))
        self._added |= added


@public_calls
class Browser(Group):
    """Each save is stored before it returns. Papers merge as in an import, and join the queue."""

    def lists(self) -> dict[int, str]:
        """Each list's name, by a number that no other list ever gets."""
        return self._store.list_records.names()

    def save_items(self, items: Iterable[Mapping[str, Any]], proxy: str = "") -> Save:
        """`items` are as Zotero's translators leave them."""
        records: dict[str, Record] = {}
        for number, item in enumerate(items):
            name = str(item.get("id"))
            records[f"{name} {number}" if name in records else name] = zotero_items.from_the_browser(item, proxy)
        return Save(self._parts, _SOURCE, records)

    def save_page(self, title: str, url: str) -> Save:
        return Save(self._parts, _SOURCE, {"": web_page.plain_page(title, url)})

    def save_file(self, content: bytes, media_type: str, title: str, url: str) -> Save:
        """A PDF that is open in a tab. A scan takes the tab's `title`."""
        record = received_files.as_record(self._store, content, _suffix(content, media_type), title, url)
        save = Save(self._parts, PDF_SOURCE, {"": record})
        self._parts.follow_pdfs(paper.id for paper in save.papers())
        return save

    def save_citations(self, content: bytes) -> Save:
        """RIS or BibTeX that a site offers. The files that it names are not on this machine."""
        try:
            found = [
                each for each in formats.read(Source("download.export", content=content)) if isinstance(each, Record)
            ]
        except Refused as error:
            raise ShortlistError(f"Nothing was saved: {error}") from error
        for record in found:
            record.files, record.facts, record.members, record.library = [], {}, {}, {}
        return Save(self._parts, _SOURCE, {str(number): record for number, record in enumerate(found)})
