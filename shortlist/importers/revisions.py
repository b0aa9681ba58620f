"""A source that comes again with other news of a paper: a Zotero item that was edited, a decision that is out."""

import json
from dataclasses import astuple
from hashlib import blake2b
from typing import Any

from shortlist.db.store import Store
from shortlist.db.tables.attachments import IN_ZOTERO
from shortlist.importers.entry import Entry
from shortlist.importers.fields import Fields, flat
from shortlist.importers.list_filling import ListFiller
from shortlist.importers.merging import Merger
from shortlist.model import Highlight, Paper
from shortlist.text.line_merge import merged

_EMPTY = {"abstract": "", "authors": (), "keywords": (), "title_derived": False}


def _digest(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=6).hexdigest()


def brought_by(entry: Entry) -> dict[str, Any]:
    """What is kept of an item, as JSON, to tell next time what has changed there."""
    paper, record = entry.paper, entry.record
    return {
        "fields": {name: _digest(value) for name, value in flat(paper).items() if value and name != "pdf"},
        "key": record.key,
        "note": paper.note,
        "tags": sorted(paper.tags),
        "lists": sorted(each.name for each in record.lists),
        "files": record.files,
        "highlights": [list(astuple(each)) for each in record.highlights],
    }


def follow(store: Store, lists: ListFiller, stored: Paper, entry: Entry, before: dict[str, Any]) -> None:
    """Make here the changes that were made there since `before`, inside an action. Changes made here stay."""
    papers, merger, attachments = store.papers, Merger(store), store.attachments
    paper, record, after = entry.paper, entry.record, brought_by(entry)
    offered, present = flat(paper), flat(stored)
    changed = {name for name, digest in after["fields"].items() if before["fields"].get(name) != digest}
    # A field that was emptied there is emptied here only if it still holds what came from there.
    emptied = {
        n for n, digest in before["fields"].items() if n not in after["fields"] and _digest(present.get(n)) == digest
    }
    merger.update(stored, {name: offered[name] for name in changed} | {name: _EMPTY.get(name) for name in emptied})
    merger.set_note(stored, merged(before["note"], stored.note, paper.note), paper.note, record.warnings)

    def gone(name: str) -> list[Any]:
        return [each for each in before[name] if each not in after[name]]

    store.tags.change([stored.id], add=set(paper.tags) - set(before["tags"]), remove=gone("tags"))
    lists.note(stored.id, [each for each in record.lists if each.name not in before["lists"]])
    lists.note_leaving(stored.id, gone("lists"))
    attachments.remove(stored.id, gone("files"))
    attachments.add(stored.id, [path for path in record.files if path not in before["files"]])
    erased = [Highlight(*each) for each in gone("highlights")]
    attachments.change_highlights(stored.id, IN_ZOTERO, add=record.highlights, remove=erased)
    is_as_brought = stored.key == before["key"] and "key" not in papers.corrected(stored.id)
    if paper.key and is_as_brought and papers.with_keys([paper.key]).get(paper.key) in (None, stored.id):
        papers.rekey(stored, paper.key)


def is_revision(stored: Paper, entry: Entry, source: str) -> bool:
    """Whether the source that added a paper speaks of the same submission again."""
    paper = entry.paper
    same_id = any(
        getattr(paper, name) and getattr(paper, name) == getattr(stored, name) for name in ("openreview_id", "url")
    )
    return entry.record.revisable and same_id and stored.source == source


def revised_fields(store: Store, stored: Paper, entry: Entry, source: str) -> Fields:
    """The decision, title and venue of a revision, as far as no other source has had its say."""
    offered = flat(entry.paper)
    if store.imports.merged_sources(stored.id) - {source}:
        return {"decision": offered["decision"]} if stored.venue == offered["venue"] else {}
    named = {name: offered[name] for name in ("title", "title_derived", "venue", "venue_full")}
    return {"decision": offered["decision"]} | (named if offered["venue"] and not offered["title_derived"] else {})
