"""A source that comes again with other news of a paper: a Zotero item that was edited, a decision that is out.

What an item last said is kept in its own terms, and is the base against which it is merged next time.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from hashlib import blake2b
from pathlib import PureWindowsPath
from typing import Any

from shortlist.importers.entry import Entry
from shortlist.model import Highlight, Paper
from shortlist.record import description
from shortlist.record.description import Fields, flat, is_preprint
from shortlist.record.files import file_uid, highlight_facts
from shortlist.record.marks import IN_ZOTERO, highlight_uids
from shortlist.record.registry import Facts, of_field
from shortlist.text.line_merge import DIVIDER

Said = dict[str, Any]
_EMPTY = {"abstract": "", "authors": (), "keywords": (), "title_derived": False}


def _digest(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=6).hexdigest()


def said_by(entry: Entry) -> Said:
    """What is kept of an item. Its notes, files and highlights are `parts`, where they have names of their own."""
    paper, record = entry.paper, entry.record
    said = {
        "fields": {name: _digest(value) for name, value in flat(paper).items() if value},
        "key": record.key,
        "note": "" if record.parts else paper.note,
        "tags": sorted(paper.tags),
        "lists": sorted(record.places),
        "files": [] if record.parts else record.files,
        "highlights": [],
    }
    return said | {"version": record.version, "parts": record.parts} if record.parts else said


def only_lacks(entry: Entry, before: Said) -> bool:
    """Whether an item has less than format 3 noted of it and nothing new. With no version noted, it may be older."""
    parts, paper = entry.record.parts.values(), entry.paper
    marks = [part["highlight"][1:] for part in parts if "highlight" in part]
    had, has = (
        {
            *tags,
            *filter(None, note.splitlines()),
            *(PureWindowsPath(f).name for f in files),
            *(m[1] + m[2] for m in marked),
        }
        for tags, note, files, marked in (
            (before["tags"], before["note"], before["files"], before["highlights"]),
            (paper.tags, paper.note, entry.record.files, marks),
        )
    )
    return has < had


def with_file_parts(before: Said, entry: Entry, attached: list[str]) -> Said:
    """What format 3 noted of an item, with a part for each file that has been detached here, so that it stays so."""
    detached = {PureWindowsPath(path).name for path in before["files"]} - {PureWindowsPath(p).name for p in attached}
    uids = [uid for uid, path in entry.record.paths.items() if PureWindowsPath(path).name in detached]
    return before | {"parts": {uid: {"version": [], "file": True} for uid in uids}}


def newest(before: Said, entry: Entry) -> Said:
    """The later version of the item, and of each of its parts. An older copy never overrules a newer."""
    after, parts = said_by(entry), dict(before.get("parts", {}))
    for name, old in parts.items():
        if name not in entry.record.parts and len(old) > 1 and entry.record.has_erased(name, old["version"]):
            parts[name] = {"version": [*old["version"], "erased"]}
    for name, new in entry.record.parts.items():
        parts[name] = max(new, parts.get(name, new), key=lambda part: part["version"])
    latest = max(after, before, key=lambda said: said.get("version", []))
    return latest | {"parts": parts} if parts else latest


def facts_said(said: Said, ours: Facts, list_key: Callable[[str], str | None]) -> dict[str, Any]:
    """The note, tags, list entries, files and highlights that an item gives a paper which now has `ours`."""
    parts = said.get("parts", {})
    note = DIVIDER.join(filter(None, [said["note"], *(part.get("note") for part in parts.values())]))
    facts: dict[str, Any] = {f"tag/{tag}": True for tag in said["tags"]} | ({"note": note} if note else {})
    facts |= {f"entry/{key}": True for key in map(list_key, said["lists"]) if key}
    files = [*(file_uid(ours, path) for path in said["files"]), *(uid for uid, part in parts.items() if "file" in part)]
    facts |= {f"file/{uid}": place for place, uid in enumerate(files, 1)}
    unnamed = [Highlight(*each) for each in said["highlights"]]
    for uid, each in zip(highlight_uids(IN_ZOTERO, unnamed), unnamed, strict=True):
        known = ours.get(f"highlight/{uid}", [""])[0]
        facts |= highlight_facts(uid, known, IN_ZOTERO, each, ours.get(f"order/{uid}", 0))
    for uid, part in parts.items():
        if "highlight" in part:
            order, *marked = part["highlight"]
            each = Highlight(*marked)
            facts |= highlight_facts(uid, each.file, IN_ZOTERO, each, order)
        if "alias" in part:
            facts[f"alias/{part['alias']}"] = True
    return facts


def revised(own: Paper, shown: Paper, entry: Entry, before: Said) -> Paper:
    """A paper's `own` description with the changes that its item has had since `before`."""
    offered, present, after = flat(entry.paper), flat(own), said_by(entry)["fields"]
    changes = {name: offered[name] for name, digest in after.items() if before["fields"].get(name) != digest}
    # A field that was emptied there is emptied here only if it still holds what came from there.
    emptied = (n for n, digest in before["fields"].items() if n not in after and _digest(present.get(n)) == digest)
    if not entry.record.origin.startswith("feed:"):  # a feed's gaps were filled from elsewhere
        changes |= {name: _EMPTY.get(name) for name in emptied}
    if is_preprint(entry.paper) and shown.venue and not is_preprint(shown) and "venue" not in changes:
        changes = description.gains(own, entry.paper)  # the published citation stays
    key = entry.paper.key if entry.paper.key and own.key == before["key"] else own.key
    return replace(description.applied(own, changes), key=key)


def is_revision(stored: Paper, entry: Entry, source: str) -> bool:
    """Whether the source that added a paper speaks of the same submission again."""
    paper = entry.paper
    same_id = any(
        getattr(paper, name) and getattr(paper, name) == getattr(stored, name) for name in ("openreview_id", "url")
    )
    return entry.record.revisable and same_id and stored.source == source


def revised_fields(stored: Paper, ours: Facts, entry: Entry, source: str) -> Fields:
    """The decision, title and venue of a revision, as far as no other source has had its say."""
    offered = flat(entry.paper)
    if {json.loads(row)[1] for row in of_field(ours, "original")} - {source, None}:
        return {"decision": offered["decision"]} if stored.venue == offered["venue"] else {}
    named = {name: offered[name] for name in ("title", "title_derived", "venue", "venue_full")}
    return {"decision": offered["decision"]} | (named if offered["venue"] and not offered["title_derived"] else {})
