"""Zotero's own database: its works, with their collections, tags, notes, files and highlights."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple
from functools import cached_property, partial
from itertools import count
from pathlib import Path

from shortlist import limits
from shortlist.db import zotero
from shortlist.db.zotero import ZoteroItem, ZoteroLibrary
from shortlist.importers.readers.zotero_items import cited
from shortlist.importers.record import Collection, Item, LooseNote, Record, Refused, Skip
from shortlist.importers.source import Source
from shortlist.model import Highlight
from shortlist.system.log import logged
from shortlist.text.display import one_line, printable, shortened
from shortlist.text.language.folding import label
from shortlist.text.line_merge import DIVIDER
from shortlist.text.markup.html_notes import annotation_as_markdown, as_markdown, has_images
from shortlist.text.metadata.tags import clean_tag

_MARKS = {1: "highlight", 2: "comment", 5: "underline", 6: "comment"}  # 3 is an area, and 4 a drawing
_PROFILES = (".zotero/zotero", "Library/Application Support/Zotero/Profiles", "AppData/Roaming/Zotero/Zotero/Profiles")


def recognises(source: Source) -> bool:
    return source.start.startswith(b"SQLite format 3")


def _list_names(collections: dict[int, zotero.Collection]) -> dict[int, str]:
    """Each collection's path. Where two have the same, the later one gets its group's name or a number."""

    def path(number: int | None, depth: int = 0) -> list[str] | None:
        if number is None or depth > limits.NESTING:
            return []
        above = path(collections[number].parent, depth + 1) if number in collections else None
        return None if above is None else [*above, one_line(collections[number].name) or "Untitled"]

    names: dict[int, str] = {}
    taken = set()
    for number, collection in collections.items():
        if parts := path(number):  # else it is inside one that is in the trash
            name = "/".join(parts)
            name = name if len(name) < limits.LIST_NAME_CHARS - 50 else f"{name[:100]}…{name[-100:]}"
            marks = (
                f" ({shortened(collection.group, 40) if n == 1 else n})" for n in count(1 if collection.group else 2)
            )
            names[number] = (
                name if label(name) not in taken else next(name + m for m in marks if label(name + m) not in taken)
            )
            taken.add(label(names[number]))
    return names


def _cited(item: ZoteroItem) -> Record:
    """An item's citation and tags."""
    where = f"item {item.key} ({shortened(one_line(item.fields.get('title', '')), 40)})"
    record = cited(where, item.type, item.fields, item.creators)
    record.title = record.title or ("" if record.abstract else f"Untitled {item.type} {item.key}")
    record.keywords = [name for name, is_automatic in item.tags if is_automatic]
    record.tags = [name for name, is_automatic in item.tags if not is_automatic]
    record.details["retracted"] = "yes" if item.is_retracted else ""
    record.key, record.added_at = record.key or item.citation_key, f"{item.added_at}Z"
    record.origin, record.version = f"zotero {item.library} {item.key}", item.version
    return record


def _note(item: ZoteroItem) -> str:
    text = as_markdown(item.note)
    tags = ", ".join(name for name, _ in item.tags) if item.type == "note" else ""
    return f"{text}\n\nTags: {tags}" if text and tags else text


def _highlight(item: ZoteroItem, file: str) -> Highlight | None:
    text, comment, colour = (printable(str(item.annotation[name] or "")) for name in ("text", "comment", "color"))
    page = re.search(r'"pageIndex": ?(\d{1,6})', str(item.annotation["position"]))
    if not text and not comment:
        return None
    mark = _MARKS.get(item.annotation["type"], "comment")
    text, comment = map(annotation_as_markdown, (text, comment))
    number, printed = int(page[1]) + 1 if page else 1, one_line(str(item.annotation["pageLabel"] or ""))[:40]
    tags = tuple(filter(None, (clean_tag(name) for name, _ in item.tags)))
    return Highlight(number, text, comment, colour, mark, file, "" if printed == str(number) else printed, tags)


class _Reader:
    def __init__(self, library: ZoteroLibrary, folder: Path) -> None:
        self._library, self._folder = library, folder
        self._lists = _list_names(library.collections)
        self._children: defaultdict[int | None, list[ZoteroItem]] = defaultdict(list)
        for item in library.items.values():
            self._children[item.parent].append(item)
        works = (item for item in self._children[None] if item.type != "note" and not item.is_trashed)
        self._works = {(item.library, item.key): item for item in works}
        self._linked = {(item.library, key) for item in self._works.values() for key in item.related}

    def _links(self, item: ZoteroItem) -> str:
        """A line that links to the item's related items. Each gets its key in Zotero as a former key."""
        related = filter(None, (self._works.get((item.library, key)) for key in sorted(item.related)))
        titles = ((each.key, re.sub(r"[][|]", "", one_line(each.fields.get("title", each.key)))) for each in related)
        links = ", ".join(f"[[zotero-{key}|{shortened(title, 80)}]]" for key, title in titles)
        return links and f"Related: {links}"

    @cached_property
    def _base_folder(self) -> Path | None:
        """Where linked files with relative paths start. Zotero keeps that in its profile, not with its data."""
        for preferences in (file for folder in _PROFILES for file in Path.home().glob(f"{folder}/*/prefs.js")):
            with logged(OSError, ValueError):
                if found := re.search(r'zotero\.baseAttachmentPath", (".*")\);', preferences.read_text("utf-8")):
                    return Path(json.loads(found[1]))
        return None

    def _file(self, attachment: ZoteroItem, warnings: list[str]) -> str:
        scheme, _, name = attachment.path.partition(":")
        if scheme == "attachments" and not self._base_folder:
            warnings.append(
                "Zotero's base folder for linked files is unknown here: `shortlist relink FOLDER` finds them"
            )
            return name
        folders = {"storage": self._folder / "storage" / attachment.key}
        folder = self._base_folder if scheme == "attachments" else folders.get(scheme)
        path = str(folder / name) if folder else attachment.path
        if not os.path.exists(path):  # noqa: PTH110 (unlike Path's, it never raises)
            warnings.append("a file is not on this machine; its path is kept")
        return path

    def _attach(self, attachment: ZoteroItem, record: Record) -> None:
        if attachment.path and not attachment.is_trashed:
            record.paths[attachment.key] = printable(self._file(attachment, record.warnings))
            record.parts[attachment.key]["file"] = True
        for mark in self._children[attachment.id]:
            part = record.parts[mark.key] = {
                "version": max(mark.version, attachment.version) if attachment.is_trashed else mark.version
            }
            if mark.is_trashed or attachment.is_trashed:
                continue
            if mark.annotation and (highlight := _highlight(mark, attachment.key)):
                order = re.sub(r"\D", "", str(mark.annotation.get("sortIndex")))[-11:]  # its place on the page
                part["highlight"] = [int(order or 0), *json.loads(json.dumps(astuple(highlight)[:-1]))]
            if mark.annotation.get("type") not in _MARKS:
                record.warnings.append("a drawing or a marked area stays in Zotero")

    def _record(self, item: ZoteroItem) -> Record:
        record = _cited(item)
        record.has_erased = partial(self._library.has_erased, item.library)
        notes = {item.key: [record.note, self._links(item)]}
        record.parts[item.key] = {"version": item.version}
        if (item.library, item.key) in self._linked:
            record.parts[item.key]["alias"] = f"zotero-{item.key}"
        for child in [item] if item.type == "attachment" else self._children[item.id]:
            record.parts[child.key], said = {"version": child.version}, notes.setdefault(child.key, [])
            if child.type == "attachment":
                self._attach(child, record)
            if not child.is_trashed:
                if child.type == "attachment" and not child.path and child.fields.get("url", record.url) != record.url:
                    said.append(f"{child.fields.get('title', 'Link')}: {child.fields['url']}")
                said.append(_note(child))
                record.warnings += ["a picture in a note stays in Zotero"] if has_images(child.note) else []
        for key, said in notes.items():
            if note := printable(DIVIDER.join(filter(None, said))).strip():
                record.parts[key]["note"] = note
        record.note = DIVIDER.join(part["note"] for part in record.parts.values() if "note" in part)
        record.files = list(record.paths.values())
        names = [self._library.collections[number].origin for number in item.collections if number in self._lists]
        record.places = dict.fromkeys([*names, *filter(None, [one_line(item.group)])], item.id)
        return record

    def _collection(self, number: int) -> Collection:
        """Its name is its path, so it is as new as the newest collection above it."""
        collections, above = self._library.collections, [number]
        while (parent := collections[above[-1]].parent) in collections and parent not in above:
            above.append(parent)
        return Collection(collections[number].origin, self._lists[number], max(collections[n].version for n in above))

    def items(self) -> Iterator[Item]:
        yield list(map(self._collection, self._lists))
        for item in self._children[None]:
            where = f"item {item.key}"
            if item.is_trashed or item.is_in_feed:
                yield Skip(where, "it is in the trash" if item.is_trashed else "it is in a feed", unreadable=False)
            elif item.type != "note":
                yield self._record(item)
            elif text := _note(item):
                yield LooseNote(where, f"zotero-{item.key}", shortened(text.partition("\n")[0].lstrip("# "), 80), text)
        filled = {number for item in self._children[None] for number in item.collections}
        parents = {collection.parent for collection in self._library.collections.values()}
        for number in self._lists.keys() - filled - parents:
            yield Skip(self._lists[number], "an empty collection", unreadable=False)
        for name in self._library.saved_searches:
            yield Skip(name, "a saved search, which is in Zotero's own terms", unreadable=False)


def read(source: Source) -> Iterator[Item]:
    try:
        library = zotero.read(source.path) if source.path else None
    except zotero.Unreadable as error:
        raise Refused(str(error)) from error
    if not library or not source.path:
        raise Refused("it is a database, but not Zotero's. Export BibTeX or RIS from it, or use `shortlist restore`.")
    for number, item in enumerate(_Reader(library, source.path.parent.absolute()).items()):
        source.share_read = number / len(library.items) if library.items else 0
        yield item
