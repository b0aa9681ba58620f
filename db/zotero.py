"""Reading a Zotero data folder, from version 5 on. Zotero may be running, so only a copy is ever opened."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shortlist.db.engine.connection import file_state
from shortlist.errors import ShortlistError, reason
from shortlist.system.log import logged

_ATTEMPTS = 5


class Unreadable(ShortlistError):
    """Its message goes on from the file's name."""


@dataclass(slots=True)
class ZoteroItem:
    """A work, note, attachment or annotation."""

    id: int
    library: str  # "user", or a group's number
    group: str  # its name
    key: str
    type: str
    added_at: str
    is_trashed: bool
    is_in_feed: bool
    version: list[Any]  # see `_version`
    parent: int | None = None
    citation_key: str = ""  # Better BibTeX's
    fields: dict[str, str] = field(default_factory=dict)  # by their base names: a thesis's university is `publisher`
    creators: list[tuple[str, str, str, bool]] = field(default_factory=list)  # role, family, given, is one field
    tags: list[tuple[str, bool]] = field(default_factory=list)  # each with whether it is automatic
    collections: list[int] = field(default_factory=list)
    related: list[str] = field(default_factory=list)  # the keys of other items
    is_retracted: bool = False
    note: str = ""
    path: str = ""
    annotation: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Collection:
    name: str
    parent: int | None
    group: str
    origin: str
    version: list[Any]


@dataclass(frozen=True, slots=True)
class ZoteroLibrary:
    items: dict[int, ZoteroItem]
    collections: dict[int, Collection]  # less those in the trash
    saved_searches: list[str]
    versions: dict[str, int]  # how far this copy has synced each library
    erased: set[str]  # the keys of what was erased here and has not been synced
    installation: str
    last_change: str

    def has_erased(self, library: str, key: str, version: list[Any]) -> bool:
        """Whether an item that this copy lacks is gone, and has not merely yet to arrive."""
        synced, changed_at, where = version[:3]
        is_own = where == self.installation and changed_at <= self.last_change
        return key in self.erased or bool(0 < synced <= self.versions.get(library, 0) or (not synced and is_own))


@contextmanager
def _copy_of(path: Path) -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory() as folder:
        for attempt in range(_ATTEMPTS):
            state, copy = file_state(path), Path(folder, f"{attempt}.sqlite")
            shutil.copyfile(path, copy)
            for suffix in ("-wal", "-journal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
            if file_state(path) == state:
                break
        else:
            raise Unreadable("Zotero keeps writing to it. Wait until its sync has ended, and try again.")
        with closing(sqlite3.connect(copy)) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            yield db


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}


def _version(synced: int, changed_at: str | None, installation: str) -> list[Any]:
    """The server's version, and for a change that it has not seen yet, when and where that was made."""
    return [synced, changed_at, installation] if changed_at else [synced, "", ""]


def _items(db: sqlite3.Connection, installation: str) -> dict[int, ZoteroItem]:
    rows = db.execute(
        """SELECT itemID, coalesce(CAST(groupID AS TEXT), 'user'), coalesce(groups.name, ''), key, typeName, dateAdded,
            itemID IN (SELECT itemID FROM deletedItems), libraries.type = 'feed',
            items.version, iif(synced, NULL, clientDateModified)
        FROM items JOIN itemTypesCombined USING (itemTypeID) JOIN libraries USING (libraryID)
        LEFT JOIN groups USING (libraryID) ORDER BY itemID"""
    )
    return {row[0]: ZoteroItem(*row[:8], _version(*row[8:], installation)) for row in rows}  # type: ignore[call-arg]


def _fill(db: sqlite3.Connection, items: dict[int, ZoteroItem]) -> None:
    def of_items(sql: str) -> Iterator[tuple[ZoteroItem, Any]]:
        return ((items[row[0]], row[1:]) for row in db.execute(sql) if row[0] in items)

    for item, (name, value) in of_items(
        """SELECT itemID, fieldName, CAST(value AS TEXT) FROM itemData JOIN items USING (itemID)
        JOIN itemDataValues USING (valueID) LEFT JOIN baseFieldMappingsCombined AS base USING (itemTypeID, fieldID)
        JOIN fieldsCombined AS named ON named.fieldID = coalesce(base.baseFieldID, itemData.fieldID)"""
    ):
        item.fields[name] = value or ""
    for item, creator in of_items(
        """SELECT itemID, creatorType, coalesce(lastName, ''), coalesce(firstName, ''), fieldMode IS 1 FROM itemCreators
        JOIN creators USING (creatorID) JOIN creatorTypes USING (creatorTypeID) ORDER BY itemID, orderIndex"""
    ):
        item.creators.append(creator)
    for item, tag in of_items("SELECT itemID, name, type != 0 FROM itemTags JOIN tags USING (tagID) ORDER BY name"):
        item.tags.append(tag)
    for item, (collection,) in of_items("SELECT itemID, collectionID FROM collectionItems"):
        item.collections.append(collection)
    for item, row in of_items("SELECT itemID, parentItemID, coalesce(note, '') FROM itemNotes"):
        item.parent, item.note = row
    for item, row in of_items("SELECT itemID, parentItemID, coalesce(path, '') FROM itemAttachments"):
        item.parent, item.path = row
    for item, (address,) in of_items(
        """SELECT itemID, object FROM itemRelations JOIN relationPredicates USING (predicateID)
        WHERE predicate = 'dc:relation'"""
    ):
        item.related.append(str(address).rpartition("/")[2])
    for item, _ in of_items("SELECT itemID FROM retractedItems") if "retractedItems" in _tables(db) else ():
        item.is_retracted = True
    if "itemAnnotations" in _tables(db):  # from version 6
        names = ("type", "text", "comment", "color", "sortIndex", "position", "pageLabel")
        for item, (parent, *values) in of_items(
            f"SELECT itemID, parentItemID, {', '.join(names)} FROM itemAnnotations"
        ):
            item.parent, item.annotation = parent, dict(zip(names, values, strict=True))


def _collections(db: sqlite3.Connection, installation: str) -> dict[int, Collection]:
    trashed = "SELECT collectionID FROM deletedCollections" if "deletedCollections" in _tables(db) else ""
    rows = db.execute(
        f"""SELECT collectionID, collectionName, parentCollectionID, coalesce(groups.name, ''),
            'zotero ' || coalesce(groupID, 'user') || ' ' || key,
            collections.version, iif(synced, NULL, clientDateModified)
        FROM collections LEFT JOIN groups USING (libraryID) WHERE collectionID NOT IN ({trashed})
        ORDER BY groupID NOT NULL, collectionID"""
    )
    return {row[0]: Collection(*row[1:5], _version(*row[5:], installation)) for row in rows}  # type: ignore[call-arg]


def _better_bibtex_keys(folder: Path) -> dict[int, str]:
    """The citation keys that the plugin keeps by item: all before Zotero 8, and then those of read-only groups."""
    keys: dict[int, str] = {}
    if (path := folder / "better-bibtex.sqlite").is_file():
        with _copy_of(path) as db:
            if "better-bibtex" in _tables(db):
                for (data,) in db.execute("SELECT data FROM \"better-bibtex\" WHERE name = 'better-bibtex.citekey'"):
                    keys.update({each["itemID"]: each["citekey"] for each in json.loads(data)["data"]})
            if "citationkey" in _tables(db):
                keys.update(db.execute("SELECT itemID, citationKey FROM citationkey"))
    if (path := folder / "better-bibtex" / "read-only.json").is_file():
        with logged(ValueError, KeyError, TypeError):
            keys.update({each["itemID"]: str(each["citationKey"] or "") for each in json.loads(path.read_bytes())})
    return keys


def _library(db: sqlite3.Connection) -> ZoteroLibrary:
    def column(sql: str) -> list[Any]:
        return [value for (value,) in db.execute(sql)]

    installation = str(column("SELECT max(value) FROM settings WHERE key = 'localUserKey'")[0])
    _fill(db, items := _items(db, installation))
    versions = """SELECT coalesce(CAST(groupID AS TEXT), 'user'), libraries.version
        FROM libraries LEFT JOIN groups USING (libraryID) WHERE type != 'feed'"""
    return ZoteroLibrary(
        items,
        _collections(db, installation),
        column("SELECT savedSearchName FROM savedSearches"),
        dict(db.execute(versions).fetchall()),
        set(column("SELECT key FROM syncDeleteLog")),
        installation,
        column("SELECT coalesce(max(clientDateModified), '') FROM items")[0],
    )


def read(path: Path) -> ZoteroLibrary | None:
    """All that a zotero.sqlite holds, or None if it is some other database."""
    try:
        with _copy_of(path) as db:
            if not {"itemData", "itemDataValues", "itemCreators"} <= _tables(db):
                return None
            library = _library(db)
        for item_id, key in _better_bibtex_keys(path.parent).items():
            if item_id in library.items:
                library.items[item_id].citation_key = key
    except OSError as error:
        raise Unreadable(f"it cannot be copied ({reason(error)}). Close Zotero, and try again.") from error
    except (sqlite3.DatabaseError, ValueError, KeyError, TypeError) as error:
        raise Unreadable(
            f"it is damaged, or from before Zotero 5 ({error}). Open it in Zotero, or export BibTeX from there."
        ) from error
    return library
