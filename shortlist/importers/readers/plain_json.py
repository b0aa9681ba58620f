"""JSON objects with the fields of `Paper` or other usual names. shortlist's JSON Lines export is one such file."""

from typing import Any

from shortlist.importers.readers import columns
from shortlist.importers.readers.values import mapping, text
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.model import Highlight
from shortlist.record import checks
from shortlist.record.files import highlight_facts
from shortlist.record.marks import IN_ZOTERO, highlight_uids, uid_from
from shortlist.record.registry import TABLE_OF, is_valid, with_lists
from shortlist.text.display import one_line, printable


def _texts(value: object) -> list[str]:
    if isinstance(value, str):
        return value.split(";")
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _mapping(value: object) -> dict[str, str]:
    return {key: each for key, each in value.items() if isinstance(each, str)} if isinstance(value, dict) else {}


def _checked(facts: dict[str, Any]) -> dict[str, Any]:
    named: list[str] = []
    with_lists(facts, named.append)
    if not (all(is_valid(*fact) for fact in facts.items()) and all(map(checks.list_name, named))):
        raise ValueError("a fact is damaged")
    return facts


def _with_facts(own: dict[str, Any]) -> dict[str, Any]:
    """The `shortlist` object that library formats 1 to 3 exported, as today's."""
    facts: dict[str, Any] = {f"alias/{alias}": True for alias in _texts(own.get("aliases"))}
    facts |= {f"passed/{name}": True for name in _texts(own.get("passed_over"))} | {"queue": own.get("queue_position")}
    for each in own.get("lists", []):
        said = {name: each.get(name) for name in ("remark", "date", "presenter", "section", "event")}
        facts |= {f"{n}/{each['name']}": v for n, v in (said | {"entry": True, "place": each["position"]}).items()}
    marks = [Highlight(**each) for each in own.get("highlights", [])]
    for order, (uid, mark) in enumerate(zip(highlight_uids(IN_ZOTERO, marks), marks, strict=True), 1):
        facts |= highlight_facts(uid, uid_from(mark.file), IN_ZOTERO, mark, order)
    tables = {table: _mapping(rows) for table, rows in own.get("library", {}).items()}
    times = own.get("corrected_at", {})
    named = {
        f"{t}/{n.lower()}": [n, v] for t in ("saved_searches", "venue_names") for n, v in tables.get(t, {}).items()
    }
    follows, details = tables.get("follows", {}), tables.get("follow_details", {})
    named |= {f"follows/{name.lower()}": [name, details.get(name, "{}")] for name in follows}
    lists = [{"title": name, "description": text} for name, text in _described_lists(tables).items()]
    return own | {
        "facts": {name: value for name, value in facts.items() if value},
        "corrected": {name: times.get(name, "") for name in _texts(own.get("corrected")) if name != "pdf"},
        "lists": {each["name"]: each["description"] for each in own.get("lists", [])},
        "library": {"facts": named, "list_facts": lists, "marks": follows, "orphans": []} if tables else {},
    }


def _add_own(record: Record, own: dict[str, Any]) -> None:
    """The `shortlist` object of an export: see exporters/jsonl.py."""
    own = own if "facts" in own else _with_facts(own)
    record.verbatim, record.original, record.uid = True, {}, str(own.get("uid", "unknown"))
    record.facts = {
        n: v
        for n, v in _checked(own["facts"]).items()
        if n.partition("/")[0] in TABLE_OF and not n.startswith("merged_into/")
    }
    places = [name for name in record.facts if name == "queue" or name.startswith("place/")]
    record.places = {name.partition("/")[2]: record.facts.pop(name) for name in places}
    record.corrected = {name: at for name, at in _mapping(own.get("corrected")).items() if checks.time(at)}
    record.files += _texts(own.get("files"))
    record.fingerprints = [
        int.from_bytes(bytes.fromhex(each)[:8], signed=True) for each in _texts(own.get("fingerprints"))
    ]
    record.lists, record.library = _described_lists(own), own.get("library", {})
    record.members = {uid: _checked(facts) for uid, facts in own.get("members", {}).items()}
    record.versions = [[text, at] for text, at in own.get("versions", []) if checks.note(text) and checks.time(at)]
    if library := record.library:
        record.library = {
            "facts": _checked(library["facts"]),
            "list_facts": [_checked({"title": each["title"]} | each) for each in library["list_facts"]],
            "marks": {one_line(name): one_line(mark) for name, mark in library["marks"].items()},
            "orphans": [
                (_checked(facts), text, one_line(list_name), is_of_paper)
                for facts, text, list_name, is_of_paper in library["orphans"]
                if checks.note(text)
            ],
        }


def _described_lists(own: dict[str, Any]) -> dict[str, str]:
    return {name: printable(text) for name, text in _mapping(own.get("lists")).items() if checks.list_name(name)}


def read(item: dict[str, Any], where: str, source: Source) -> Record | Skip:
    record = columns.read(item, where, source.folder)
    if "details" in item:
        record.details |= _mapping(item["details"])
    if "shortlist" in item:
        record.kind, record.files = text(item.get("kind")), list(filter(None, [text(item.get("pdf"))]))
        record.names, record.own = mapping(item.get("names")), item.get("own") is True
        try:
            _add_own(record, item["shortlist"])
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            return Skip(where, "its `shortlist` field is damaged")
    return record
