"""A small Zotero data folder, with the tables and columns that an import reads."""

import sqlite3
from itertools import count

_SCHEMA = """
CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type, version DEFAULT 0);
CREATE TABLE groups (groupID, libraryID, name);
CREATE TABLE itemTypesCombined (itemTypeID, typeName);
CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID, libraryID, key, dateAdded DEFAULT '2020-01-02 03:04:05',
    version DEFAULT 0, synced DEFAULT 0, clientDateModified DEFAULT '2020-01-02 03:04:05');
CREATE TABLE settings (setting, key, value);
CREATE TABLE syncDeleteLog (key);
CREATE TABLE deletedItems (itemID);
CREATE TABLE fieldsCombined (fieldID PRIMARY KEY, fieldName);
CREATE TABLE baseFieldMappingsCombined (itemTypeID, baseFieldID, fieldID);
CREATE TABLE itemDataValues (valueID PRIMARY KEY, value);
CREATE TABLE itemData (itemID, fieldID, valueID, PRIMARY KEY (itemID, fieldID));
CREATE TABLE creators (creatorID, lastName, firstName, fieldMode);
CREATE TABLE creatorTypes (creatorTypeID, creatorType);
CREATE TABLE itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
CREATE TABLE tags (tagID PRIMARY KEY, name);
CREATE TABLE itemTags (itemID, tagID, type);
CREATE TABLE collections (collectionID INTEGER PRIMARY KEY, collectionName, parentCollectionID, libraryID, key,
    version, synced, clientDateModified);
CREATE TABLE collectionItems (collectionID, itemID);
CREATE TABLE itemNotes (itemID, parentItemID, note);
CREATE TABLE itemAttachments (itemID, parentItemID, path);
CREATE TABLE itemAnnotations (itemID, parentItemID, type, text, comment, color, sortIndex, position,
    pageLabel);
CREATE TABLE relationPredicates (predicateID, predicate);
CREATE TABLE itemRelations (itemID, predicateID, object);
CREATE TABLE savedSearches (savedSearchName);
INSERT INTO libraries (libraryID, type) VALUES (1, 'user'), (2, 'group'), (3, 'feed');
INSERT INTO relationPredicates VALUES (1, 'dc:relation');
INSERT INTO groups VALUES (77, 2, 'Lab');
INSERT INTO creatorTypes VALUES ('author', 'author'), ('editor', 'editor');
"""
GROUP, FEED = 2, 3


class Zotero:
    """It holds its database open and locked, with the latest writes in the log, as a running Zotero does."""

    def __init__(self, folder):
        folder.mkdir(parents=True)
        self.folder, self._numbers = folder, count(1)
        self.db = sqlite3.connect(folder / "zotero.sqlite", isolation_level=None)
        self.db.executescript(f"PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; {_SCHEMA}")

    def insert(self, table, *row):
        self.db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def item(self, type="journalArticle", *, library=1, authors=(), editors=(), **fields):
        item = next(self._numbers)
        self.insert("itemTypesCombined", item, type)
        self.db.execute(
            "INSERT INTO items (itemID, itemTypeID, libraryID, key) VALUES (?, ?, ?, ?)",
            (item, item, library, f"KEY{item:05}"),
        )
        for role, names in (("author", authors), ("editor", editors)):
            for name in names:
                family, _, given = name.partition(", ")
                self.insert("creators", number := next(self._numbers), family, given, int(not given))
                self.insert("itemCreators", item, number, role, number)
        self.set(item, **fields)
        return item

    def touch(self, item):
        """As after a change that Zotero's server has seen."""
        self.db.execute("UPDATE libraries SET version = version + 1")
        self.db.execute(
            "UPDATE items SET synced = 1, version = (SELECT max(version) FROM libraries) WHERE itemID = ?", [item]
        )

    def erase(self, item):
        self.touch(item)
        self.db.execute("DELETE FROM items WHERE itemID = ?", [item])

    def set(self, item, **fields):
        for name, value in fields.items():
            self.insert("fieldsCombined", name, name)
            self.insert("itemDataValues", value, value)
            self.insert("itemData", item, name, value)
        self.touch(item)

    def tag(self, item, name, *, automatic=False):
        self.insert("tags", name, name)
        self.insert("itemTags", item, name, int(automatic))
        self.touch(item)

    def collection(self, name, *items, parent=None):
        self.insert(
            "collections",
            number := next(self._numbers),
            name,
            parent,
            1,
            f"COL{number:05}",
            0,
            0,
            "2020-01-02 03:04:05",
        )
        for item in items:
            self.insert("collectionItems", number, item)
        return number

    def note(self, parent, html):
        self.insert("itemNotes", item := self.item("note"), parent, html)
        return item

    def file(self, parent, name, content=b"%PDF-1.4"):
        self.insert("itemAttachments", item := self.item("attachment"), parent, f"storage:{name}")
        path = self.folder / "storage" / f"KEY{item:05}" / name
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
        return item, path

    def highlight(self, attachment, page, text, comment="", label=""):
        position = f'{{"pageIndex": {page - 1}}}'
        mark = self.item("annotation")
        self.insert("itemAnnotations", mark, attachment, 1, text, comment, "#ffd400", page, position, label)
        return mark
