"""Noting what a merge gives a paper, and taking a merge apart again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from shortlist.db.store import Store
from shortlist.db.tables.lists import PLAN, ListEntry
from shortlist.importers.fields import differing, edited_as, flat, store_fields
from shortlist.importers.merging import Merger
from shortlist.model import Paper
from shortlist.text import keys
from shortlist.text.line_merge import merged
from shortlist.text.times import now

_PERSONAL = ("note", "status", "rating", "own")


@dataclass(frozen=True, slots=True)
class Absorbed:
    """All that makes the record which is merged away a paper of its own again."""

    paper: Paper
    fingerprints: Sequence[int]
    lists: Sequence[ListEntry]
    files: Sequence[str]
    corrected: Sequence[str]


def _holdings(store: Store, paper: Paper) -> dict[str, set[Any]]:
    imports = store.imports
    return {
        "tags": set(paper.tags),
        "fingerprints": set(imports.fingerprints_of(paper.id)),
        "originals": set(imports.originals(paper.id)),
        "aliases": set(store.aliases.of(paper.id)),
        "files": set(store.attachments.of(paper.id)),
        "origins": set(store.origins.of(paper.id)),
        "corrected": set(store.papers.corrected(paper.id)),
    }


def _values(paper: Paper) -> dict[str, Any]:
    return flat(paper) | {name: getattr(paper, name) for name in (*_PERSONAL, "key")}


@contextmanager
def recorded(store: Store, kept: Paper, absorbed: Absorbed) -> Iterator[None]:
    """Notes as a merge whatever the block gives the paper `kept`. It runs inside an action."""
    held, before = _holdings(store, kept), _values(kept)
    listed = {entry.name.casefold() for entry in store.lists.holding([kept.id]).get(kept.id, [])}
    yield
    result = store.papers.one(kept.id)
    gained: dict[str, Any] = {name: sorted(items - held[name]) for name, items in _holdings(store, result).items()}
    gained["lists"] = [entry.name for entry in absorbed.lists if entry.name.casefold() not in listed]
    gained["fields"] = {
        name: [before.get(name), new] for name, new in _values(result).items() if new != before.get(name)
    }
    extras = {name: list(getattr(absorbed, name)) for name in ("fingerprints", "files", "corrected")}
    store.merges.add(kept.id, absorbed.paper.as_json() | extras | {"lists": list(map(asdict, absorbed.lists))}, gained)


def _give_back(store: Store, kept: Paper, gained: dict[str, Any]) -> None:
    """Take from a paper what a merge gave it. What the user has changed since stays."""
    papers, states, changes = store.papers, store.states, gained["fields"]
    since = differing(kept, {name: new for name, (_, new) in changes.items()})
    described = {name: old for name, (old, _) in changes.items() if name not in (*_PERSONAL, "key", "pdf", *since)}
    store_fields(papers, kept, described)
    freed = set(gained["corrected"]) - {edited_as(name) for name in since if name not in (*_PERSONAL, "key")}
    papers.update(kept.id, {"corrected": sorted(set(papers.corrected(kept.id)) - freed)})
    old = {name: before for name, (before, after) in changes.items() if getattr(kept, name, None) == after}
    if "key" in old and papers.with_keys([old["key"]]).get(old["key"]) in (None, kept.id):
        papers.rekey(kept, old["key"])
        store.aliases.remove([kept.key])
    if "note" in changes:
        store.notes.set(kept.id, merged(changes["note"][1], kept.note, changes["note"][0]))
    if "status" in old:
        states.set_status([kept.id], old["status"])
    if "rating" in old:
        states.rate([kept.id], old["rating"])
    if "own" in old:
        states.set_own([kept.id], old["own"])
    store.tags.change([kept.id], remove=gained["tags"])
    store.aliases.remove(set(gained["aliases"]) & set(store.aliases.of(kept.id)))
    store.attachments.remove(kept.id, gained["files"])
    store.imports.remove_fingerprints(kept.id, gained["fingerprints"])
    lists, left = store.lists, {name.casefold() for name in gained["lists"]}
    for entry in lists.holding([kept.id]).get(kept.id, []):
        if entry.name.casefold() in left:
            lists.remove(entry.name, [kept.id])


def _add_again(store: Store, absorbed: dict[str, Any]) -> Paper:
    papers, imports = store.papers, store.imports
    values: dict[str, Any] = {each.name: absorbed[each.name] for each in fields(Paper) if each.name in absorbed}
    values |= {name: tuple(values[name]) for name in ("authors", "keywords", "tags")}
    paper = Paper(**values)
    offered = keys.variants(paper.key or keys.suggested_key(paper.title, paper.authors, paper.year))
    key = next(each for each in offered if not papers.key_is_taken(each))
    (paper_id,) = papers.insert([paper], [key], imports.ensure(None, paper.source or "a merge"), now())
    papers.update(paper_id, {}, corrected=absorbed["corrected"])
    Merger(store).merge_user_data(Paper(paper_id, key, paper.title), paper, [])
    store.states.set_own([paper_id], paper.own)
    imports.add_fingerprints({paper_id: absorbed["fingerprints"]})
    store.attachments.add(paper_id, absorbed["files"])
    for entry in absorbed["lists"]:
        store.lists.add(entry["name"], [paper_id], entry["remark"], {name: entry.get(name, "") for name in PLAN})
    return replace(paper, id=paper_id, key=key)


def split(store: Store, merge_id: int) -> Paper:
    """Make what a merge absorbed a paper of its own again, which no import will merge. Returns that paper."""
    papers, imports = store.papers, store.imports
    with store.action("take a merge apart"):
        kept_id, absorbed, gained = store.merges.take(merge_id)
        _give_back(store, papers.one(kept_id), gained)
        paper = _add_again(store, absorbed)
        imports.move_originals(gained["originals"], paper.id)
        store.origins.move(gained["origins"], paper.id)
        store.attachments.move_highlights(gained["files"], kept_id, paper.id)
        for alias in gained["aliases"]:
            store.aliases.add(paper.id, alias)
        imports.mark_distinct(kept_id, paper.id)
    return papers.one(paper.id)
