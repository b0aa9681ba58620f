"""The one definition of what a paper owns. Removal, merging, export, undo, restore and sync all walk it.

A paper's record is a mapping of facts. A fact is named after its field, as "rating" is, or after its field and its
row, as "tag/ml" and "remark/3" are. An empty value is no fact.
"""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from shortlist import limits
from shortlist.model import STATUSES
from shortlist.record import checks
from shortlist.record.checks import FIELD, NAME, UID, WORDS, Check, optional, row
from shortlist.text.metadata.keys import is_citable

Facts = Mapping[str, Any]
LAST = 2**40  # the place on a list of an entry that was given none


class Kind(Enum):
    """Each has one rule in `merge`."""

    VALUE = auto()
    PLACE = auto()  # a number that orders papers; papers with the same one go by uid
    SET = auto()  # the row is there or not, whatever its value
    TEXT = auto()
    LINE = auto()  # text in one line, whose parts " / " separates


def _anything(_: object) -> bool:
    return True


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    kind: Kind
    columns: Mapping[str, Any]  # each with its empty value; the fact of several is a list
    check: Check = _anything
    rank: Callable[[Any], str] = lambda _: ""  # of two values that collide, the one with the higher rank holds
    choose: Callable[..., Any] = max  # or with `min`, the lower
    is_work: bool = False  # the user did it: the paper travels, and outlives a removal that had not seen it
    is_local: bool = False  # it is about this machine, and never travels
    is_inherited: bool = True  # the paper that this one is merged into shows it
    holds_row: bool = True  # False if it means nothing without another fact of its row


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    key: tuple[str, ...]  # the columns that tell one paper's rows apart
    fields: tuple[Field, ...]
    check_key: Check = _anything
    stays_with_member: bool = False  # in a merged paper, a change goes to the member that brought the row
    is_private: bool = False  # it may quote the user, so an export without notes leaves it out


def _words(name: str, check: Check = NAME, **options: Any) -> Field:
    """A value in the text column of the same name."""
    return Field(name, Kind.VALUE, {name: ""}, check, **options)


def _aside(name: str, column: str, empty: object = "", check: Check = _anything, **options: Any) -> Field:
    """A value that goes when the rest of its row does."""
    return Field(name, Kind.VALUE, {column: empty}, check, holds_row=False, **options)


def _when_corrected(parts: Mapping[str, Any]) -> str:
    return f"at {parts['corrected']}" if "corrected" in parts else ""


def _newest_version(said: str) -> str:
    """Of what another program said of an item. The older of two holds, so the next import brings the rest."""
    parts = (whole := json.loads(said)).get("parts", {}).values()
    return max(f"at {each.get('version')}" for each in (whole, *parts))


# The row of `papers` becomes facts in description.py. "source" and "import" are those of its import.
DESCRIBED = Field("field", Kind.VALUE, {}, checks.description, _when_corrected)
_ARRIVAL = (
    Field("added_at", Kind.VALUE, {}, checks.time, is_inherited=False),
    Field("source", Kind.VALUE, {}, FIELD, is_inherited=False),
    Field("import", Kind.VALUE, {}, is_inherited=False, is_local=True),
)
_STATUS = row(STATUSES.__contains__, optional(checks.time))
_BOOKMARK = row(checks.number(0, 2**31), FIELD, checks.number(0, 100), checks.time)
_HIGHLIGHT = row(NAME, ("file", "zotero", "library").__contains__, checks.number(0, 2**31), NAME, NAME, WORDS)

TABLES = (
    Table("states", (), (
        Field("status", Kind.VALUE, {"status": "new", "status_at": None}, _STATUS, lambda v: v[1] or "", is_work=True),
        Field("queue", Kind.PLACE, {"position": None}, checks.place, holds_row=False),
        Field("rating", Kind.VALUE, {"rating": None}, checks.number(1, 5), is_work=True),
        Field("own", Kind.VALUE, {"own": 0}, checks.number(1, 1), is_work=True),
        Field("doubt", Kind.VALUE, {"doubt": None}, FIELD, is_inherited=False),
    )),
    Table("bookmarks", (), (
        Field("bookmark", Kind.VALUE, {"page": 0, "words": "", "percent": 0, "moved_at": ""}, _BOOKMARK,
              lambda value: value[3]),
    ), is_private=True),
    Table("status_history", ("changed_at", "status"), (Field("history", Kind.SET, {}),),
          lambda key: row(checks.time, STATUSES.__contains__)(json.loads(key))),
    Table("notes", (), (Field("note", Kind.TEXT, {"text": ""}, checks.note, is_work=True),)),
    Table("tags", ("tag",), (Field("tag", Kind.SET, {}, is_work=True),), checks.tag),
    Table("list_entries", ("list_id",), (
        Field("entry", Kind.SET, {"added_at": None}, checks.true_or_time, is_work=True),
        Field("place", Kind.PLACE, {"position": LAST}, checks.place, holds_row=False),
        Field("remark", Kind.LINE, {"remark": ""}, WORDS, is_work=True),
        _words("date", checks.time, is_work=True),
        _words("presenter", is_work=True),
        _words("section", is_work=True),
        _aside("event", "event", check=NAME),
    )),
    Table("passed_over", ("list_id",), (
        Field("passed", Kind.SET, {"passed_at": ""}, checks.true_or_time, is_work=True),
    )),
    Table("key_aliases", ("alias",), (Field("alias", Kind.SET, {}, is_work=True),), is_citable),
    Table("attachments", ("uid",), (
        Field("file", Kind.SET, {"position": 0}, checks.place, is_work=True),
        _aside("file_name", "name", check=checks.travelling_path),
        _aside("content", "content", None, checks.DIGEST),
        _aside("signature", "signature", check=FIELD),
        _aside("path", "path", check=FIELD, is_local=True),
        _aside("own_path", "own_path", is_local=True),
        _aside("digest", "digest", None, is_local=True),
        _aside("marks", "marks", is_local=True),
        _aside("stranger", "stranger", is_local=True),
        _aside("downloaded", "downloaded", is_local=True),
    ), UID, stays_with_member=True),
    Table("highlights", ("uid",), (
        Field("highlight", Kind.VALUE,
              {"file": "", "origin": "file", "page": 0, "kind": "comment", "colour": "", "text": ""},
              _HIGHLIGHT, is_work=True),
        Field("comment", Kind.TEXT, {"comment": ""}, WORDS, is_work=True),
        Field("order", Kind.PLACE, {"position": 0}, checks.place, holds_row=False),
        _aside("page_label", "label", check=NAME),
        _aside("marked_as", "tags", check=WORDS),
        _aside("lead_in", "lead_in", check=FIELD),
    ), UID, stays_with_member=True, is_private=True),
    Table("superseded_marks", ("mark",), (Field("superseded", Kind.SET, {}),),
          lambda key: bool(re.fullmatch(r"\d{1,10} [0-9a-f]{16}", key)), is_private=True),
    Table("origins", ("name",), (
        Field("origin", Kind.VALUE, {"brought": ""}, checks.item, _newest_version, min),
    ), FIELD, stays_with_member=True, is_private=True),
    Table("originals", ("record", "source"), (Field("original", Kind.SET, {}),),
          lambda key: row(checks.json_object, optional(FIELD))(json.loads(key)), is_private=True),
    Table("fingerprints", ("fingerprint",), (Field("fingerprint", Kind.SET, {}),),
          lambda key: str(int(key)) == key and int(key).bit_length() < 64),
    Table("followed", ("name",), (Field("followed", Kind.SET, {}),), FIELD),
    Table("merge_links", ("into_uid",), (
        Field("merged_into", Kind.SET, {"merged_at": ""}, checks.true_or_time, is_work=True),
    ), UID),
)  # fmt: skip

# The facts of a list, and those of the library as a whole. They merge and travel as a paper's do.
_OF_NO_PAPER = (
    Field("title", Kind.VALUE, {}, checks.list_name),
    Field("description", Kind.TEXT, {}, WORDS),
    Field("query", Kind.VALUE, {}, checks.text(limits.QUERY_CHARS)),
    Field("sources", Kind.LINE, {}, WORDS),  # the names of its follows
    Field("collection", Kind.VALUE, {}, checks.collection, _newest_version, min),
    *(Field(name, Kind.VALUE, {}, checks.NAMED) for name in ("saved_searches", "venue_names", "follows")),
    Field("interest", Kind.PLACE, {}, checks.place),
    Field("distinct", Kind.SET, {}),
    # An order as sync folder format 1 held it, with how recent it is. It places the papers that have no place.
    Field("order_1", Kind.VALUE, {}, row(NAME, lambda uids: all(map(UID, uids))), lambda value: str(value[0])),
)
# "seen/LINK/NAME" is what a merged paper has taken of the fact NAME of one of its members. See groups.py.
SEEN = Field("seen", Kind.VALUE, {}, is_inherited=False)

TABLE_OF = {field.name: table for table in TABLES for field in table.fields}
FIELDS = {f.name: f for f in (DESCRIBED, *_ARRIVAL, SEEN, *_OF_NO_PAPER, *(f for t in TABLES for f in t.fields))}
_KEY_CHECKS: dict[str, Check] = {
    "interest": checks.text(limits.QUERY_CHARS),
    "distinct": lambda key: row(UID, UID)(key.split()),
}
_KEY_CHECKS |= {name: table.check_key for name, table in TABLE_OF.items()}
_UNKNOWN = Field("", Kind.VALUE, {})  # from a later release: it is carried along unread


def field_of(name: str) -> Field:
    return FIELDS.get(name.partition("/")[0], _UNKNOWN)


def of_field(facts: Facts, field: str) -> dict[str, Any]:
    """The facts named "FIELD/ROW", by their row."""
    prefix = f"{field}/"
    return {name[len(prefix) :]: value for name, value in facts.items() if name.startswith(prefix)}


def is_valid(name: str, value: Any) -> bool:
    """Whether a fact from another library is one that an import could have brought."""
    kind, slash, key = name.partition("/")
    try:
        name.encode()
        if kind == SEEN.name:
            inner = key.partition("/")[2]
            said = optional(lambda each: is_valid(inner, each))
            return field_of(inner) is not SEEN and bool(row(said, said)(value))
        if kind in TABLE_OF and bool(slash) != bool(TABLE_OF[kind].key):
            return False
        return bool(_KEY_CHECKS.get(kind, _anything)(key) and field_of(name).check(value))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return False


def is_work(name: str, value: Any) -> bool:
    """Whether giving a fact this value shows that the user wants the paper. Dismissing it does not."""
    if value is None or (name == "status" and value[0] == "dismissed"):
        return False
    return field_of(name).is_work or (field_of(name) is DESCRIBED and "corrected" in value)


def typed_texts(facts: Facts) -> dict[str, Any]:
    """The facts that the user has typed: the note, remarks and comments."""
    return {name: text for name, text in facts.items() if field_of(name).kind in (Kind.TEXT, Kind.LINE)}


def with_lists(facts: Facts, renamed: Callable[[str], str | None]) -> dict[str, Any]:
    """`facts` with each list called by its `renamed` name, less those of a list that has none."""
    found = {}
    for name, value in facts.items():
        inner = name.split("/", 2)[-1] if name.startswith("seen/") else name
        kind, _, key = inner.partition("/")
        if kind not in TABLE_OF or TABLE_OF[kind].key != ("list_id",):
            found[name] = value
        elif (new := renamed(key)) is not None:
            found[name.removesuffix(key) + new] = value
    return found
