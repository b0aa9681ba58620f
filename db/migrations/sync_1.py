"""The documents of sync folder format 1, which were loro CRDTs, as histories.

Each loro change becomes a version under that change's id, so machines that upgrade at different times agree.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from graphlib import TopologicalSorter
from hashlib import blake2b
from typing import Any

from loro import ID, Frontiers, LoroDoc, VersionVector

from shortlist.db.migrations.old_records import old_highlights, unmerged
from shortlist.record.history import KEPT, History, Unreadable
from shortlist.record.marks import uid_from
from shortlist.record.merge import PARTS
from shortlist.record.registry import Facts, of_field
from shortlist.text.language.folding import label
from shortlist.text.line_merge import DIVIDER

Frontier = tuple[tuple[int, int], ...]  # the latest operations in a state, each as its peer and counter

_RENAMED = {"status_history": "history", "originals": "original"}
_LISTED = {"tags": "tag", "key_aliases": "alias"}
_SAME = "field rating doubt note origin passed remark date presenter section event maker name".split()


def _list_key(name: str) -> str:
    return f"list/{blake2b(label(name).encode(), digest_size=8).hexdigest()}-0"


def _old_facts(document: LoroDoc) -> dict[str, Any]:
    """A text was stored as its own versions."""
    stored: Any = document.get_map("facts").get_value()
    facts, texts = {name: json.loads(value) for name, value in stored.items()}, defaultdict[str, dict[str, Any]](dict)
    for name, (parents, *patch) in of_field(facts, "version").items():
        text, _, version = name.rpartition("/")
        texts[text][version] = parents, {"note": patch if any(patch) else None}
    for name, versions in texts.items():
        text = History(versions).facts.get("note", "")
        facts[name] = text.replace(DIVIDER, PARTS) if name.startswith("remark/") else text
    return {name: value for name, value in facts.items() if not name.startswith("version/")}


def _paper_facts(old: Facts) -> dict[str, Any]:
    facts = {name: value for name, value in old.items() if name.partition("/")[0] in (*_SAME, KEPT)}
    for before, now in _RENAMED.items():
        facts |= {f"{now}/{row}": True for row in of_field(old, before)}
    for before, now in _LISTED.items():
        facts |= {f"{now}/{json.loads(row)[0]}": True for row in of_field(old, before)}
    facts |= {f"fingerprint/{n}": True for listed in of_field(old, "fingerprints") for n in listed.split(",")}
    facts |= {f"entry/{name}": at or True for name, at in of_field(old, "entry").items()}
    facts |= {f"field/{n}": parts | {"corrected": at} for n, (at, parts) in of_field(old, "corrected").items()}
    for key in sorted(keys := of_field(old, "key"), key=lambda key: (-keys[key], key))[:1]:
        facts["field/key"] = facts.get("field/key", {}) | {"key": key}
    for at, status in sorted(of_field(old, "status").items())[-1:]:
        facts["status"] = [status, at or None]
    facts["source"], facts["added_at"] = old.get("arrival/", ("", ""))
    facts |= {"own": int("own" in old), "field/pdf": None}
    for place, (name, digest) in enumerate(sorted(of_field(old, "file").items()), 1):
        file = {"file": -1 if name == old.get("pdf") else place, "file_name": name, "content": digest}
        facts |= {f"{field}/{uid_from(name)}": value for field, value in file.items()}
    marks = of_field(old, "highlights")
    facts |= old_highlights(map(json.loads, sorted(marks, key=marks.__getitem__)))
    return {name: value for name, value in facts.items() if value}


def records_in(name: str, old: Facts) -> dict[str, Facts]:
    """By document, the records that one old document's facts hold."""
    if not name.startswith("paper/"):
        return {
            name: {
                fact.replace("paper/", "") if fact.startswith("distinct/") else fact: value
                for fact, value in old.items()
                if value != ""
            }
        }
    facts, names = _paper_facts(old), sorted(of_field(old, "name") or [name])
    root, kept = names[0].removeprefix("paper/"), {f"{KEPT}/{token}": True for token in of_field(old, KEPT)}
    members = unmerged(root, facts, map(json.loads, of_field(old, "merges")), _list_key)
    # Where two documents had become one, the first name has the paper and the others are merged into that.
    twin = {fact: value for fact, value in facts.items() if fact == "field/title"} | {f"merged_into/{root}": True}
    return {f"paper/{uid}": {**each, **kept} for uid, each in members.items()} | dict.fromkeys(names[1:], twin | kept)


def _parents(document: LoroDoc) -> dict[Frontier, list[Frontier]]:
    """The state after each change, and after each meeting of several, with the states that it was made from."""
    log, parents = json.loads(document.export_json_updates(VersionVector(), document.oplog_vv)), {}

    def named(text: str) -> tuple[int, int]:
        counter, peer = map(int, text.split("@"))
        return int(log["peers"][peer]), counter

    changes = [(named(each["id"]), tuple(sorted(map(named, each["deps"])))) for each in log["changes"]]
    depended_on = {each for _, before in changes for each in before}
    for (peer, start), before in changes:
        meta = document.get_change(ID(peer, start))
        assert meta
        for counter in range(start, start + meta.len):  # loro joins one peer's changes
            if (peer, counter) in depended_on or counter == start + meta.len - 1:
                parents[((peer, counter),)], before = [before] if before else [], ((peer, counter),)
    latest = tuple(
        sorted({each for (each,) in parents} - {each for found in parents.values() for f in found for each in f})
    )
    meetings = [frontier for frontier in (*(before for _, before in changes), latest) if len(frontier) > 1]
    return parents | {frontier: [(each,) for each in frontier] for frontier in meetings}


def _converted(name: str, state: bytes) -> tuple[dict[str, History], Facts]:
    document = LoroDoc()
    if document.import_(state).pending or document.is_shallow():
        raise ValueError("it lacks its beginning")
    latest, order, length = _old_facts(document), document.get_movable_list("order").to_vec(), document.len_ops
    parents, records = {} if name == "queue" else _parents(document), dict[Frontier, Mapping[str, Facts]]()
    for frontier in TopologicalSorter(parents).static_order():
        document.checkout(Frontiers.from_ids([ID(*each) for each in frontier]))
        records[frontier] = records_in(name, _old_facts(document))
    histories = {each: History({}) for found in records.values() for each in found}
    for frontier, found in records.items():
        for each, history in histories.items():
            history.add(found.get(each, {}), list(map(uid_from, parents[frontier])), uid_from(frontier))
    if order:
        places = {"order_1": [f"{length:012}", [str(each).removeprefix("paper/") for each in order]]}
        histories[f"order/{name}"] = History({uid_from(length, order): ([], places)})
    return histories, latest


def converted(name: str, state: bytes) -> tuple[dict[str, History], Facts]:
    """By name, the histories that one document becomes; and its facts as they were."""
    try:
        return _converted(name, state)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # loro raises nothing narrower
        raise Unreadable from error
