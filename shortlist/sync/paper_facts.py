"""A paper's rows as facts, and facts as rows."""

import json
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from typing import Any

from shortlist.db.store import Store
from shortlist.db.sync.synced_rows import Row, SyncedRows
from shortlist.db.tables.lists import PLAN
from shortlist.db.tables.papers import DESCRIPTION
from shortlist.files import stamp_of
from shortlist.importers.fields import edited_as, flat
from shortlist.model import Paper
from shortlist.sync.document import Facts, differences, kind_of, of_kind, parsed
from shortlist.sync.roots import Roots, root_of
from shortlist.text.line_merge import DIVIDER

SETS = ("tags", "status_history", "originals", "merges")  # a row is a fact, named by its JSON
_ORDERED = ("originals", "highlights")  # the fact's value is the row's place
_STATE = ("status", "rating", "own", "doubt")
_FILES = ("file", "pdf", "highlights")
_EMPTY = {name: getattr(Paper(0, "", ""), name) for name in DESCRIPTION if name not in ("title", "pdf")}
_EMPTY |= {"corrected": [], "corrected_at": {}}
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def row_facts(table: str, rows: Iterable[Row]) -> Facts:
    return {f"{table}/{_encode(row)}": place if table in _ORDERED else 0 for place, row in enumerate(rows)}


def rows_in(facts: Mapping[str, Any], table: str) -> list[Row]:
    named = of_kind(facts, table)
    return list(map(tuple, parsed(sorted(named, key=lambda row: (named[row], row))))) if named else []


def fingerprint_facts(fingerprints: Iterable[int]) -> Facts:
    """They are one fact, because every paper has several and none is ever edited."""
    listed = ",".join(map(str, sorted(set(fingerprints))))
    return {f"fingerprints/{listed}": 0} if listed else {}


def fingerprints_in(facts: Mapping[str, Any]) -> set[int]:
    return {int(each) for listed in of_kind(facts, "fingerprints") for each in listed.split(",")}


def field_facts(paper: Paper, corrections: Mapping[str, str]) -> Facts:
    """One fact for each field as the user edits it, so that authors and their names' parts stay together."""
    groups: dict[str, dict[str, Any]] = {name: {} for name in corrections}
    for name, value in flat(paper).items():
        if value and name != "pdf":
            plain = list(value) if isinstance(value, tuple) else value
            groups.setdefault(edited_as(name), {})[name] = (
                plain.decode(errors="replace") if isinstance(plain, bytes) else plain
            )
    corrected = {f"corrected/{name}": [at, groups.pop(name)] for name, at in corrections.items()}
    return corrected | {f"field/{name}": fields for name, fields in groups.items()}


def key_in(facts: Facts) -> str:
    return next((name.removeprefix("key/") for name in facts if name.startswith("key/")), "")


def _description(facts: Facts) -> dict[str, Any]:
    """The fields of `Paper` that are not empty."""
    described = (value for name, value in facts.items() if name.startswith(("field/", "corrected/")))
    groups = (each if isinstance(each, dict) else each[1] for each in described)  # a correction has its time first
    found: dict[str, Any] = {}
    for name, value in (field for group in groups for field in group.items()):
        column, _, inner = name.partition(".")
        found[column] = (
            found.get(column, {}) | {inner: value} if inner else tuple(value) if isinstance(value, list) else value
        )
    return found


def paper_in(facts: Facts) -> Paper:
    """The paper's description, with no id."""
    fields = _description(facts)
    return Paper(0, key_in(facts), fields.pop("title", ""), **fields)


def columns_in(facts: Facts) -> dict[str, object]:
    """The columns of `papers` that hold the description, less the empty ones."""
    times = {name: at for name, (at, _) in of_kind(facts, "corrected").items()}
    return _description(facts) | ({"corrected": sorted(times), "corrected_at": times} if times else {})


class PaperFacts:
    """Its methods run inside a transaction. `write` leaves out the key and aliases, which other papers may hold."""

    def __init__(self, store: Store, roots: Roots) -> None:
        self._papers, self._rows, self._state = store.papers, SyncedRows(store), store.sync
        self._attachments, self._imports, self._roots = store.attachments, store.imports, roots
        self.list_names: dict[int, str] = {}  # of their documents

    def read(self, paper: Paper) -> Facts:
        rows, corrections = self._rows.of(paper.id), self._papers.corrections(paper.id)
        facts = field_facts(paper, corrections) | {f"key/{paper.key}": int("key" in corrections)}
        if paper.status != "new" or paper.status_at:
            facts[f"status/{paper.status_at or ''}"] = paper.status
        single = {
            "rating": paper.rating,
            "own": paper.own,
            "note": paper.note,
            "doubt": rows["doubt"] and rows["doubt"][0][0],
        }
        facts |= {name: value for name, value in single.items() if value}
        for table in (*SETS, "key_aliases"):
            facts |= row_facts(table, rows[table])
        facts |= fingerprint_facts(mark for (mark,) in rows["fingerprints"])
        facts |= {f"origin/{name}": brought for name, brought in rows["origins"]}
        names = self.list_names
        facts |= {f"passed/{names[list_id]}": at for list_id, at in rows["passed_over"] if list_id in names}
        for list_id, remark, added_at, *plan in rows["list_entries"]:
            if name := names.get(list_id):
                said = zip(("remark", *PLAN), (remark, *plan), strict=True)
                facts |= {f"entry/{name}": added_at or ""} | {f"{kind}/{name}": text for kind, text in said if text}
        return (
            facts | self._file_facts(paper, rows) if paper.pdf or rows["attachments"] or rows["highlights"] else facts
        )

    def _file_facts(self, paper: Paper, rows: Mapping[str, list[Row]]) -> Facts:
        """A file keeps the name under which it has travelled, wherever it is here."""
        paths = self._state.paths(paper.id)

        def names_of(path: str) -> list[str]:
            if path and path not in paths.values():
                paths[name := self._roots.name_of(path)] = path
                self._state.set_path(paper.id, name, path, None)
            return [name for name, known in paths.items() if known == path] or [""]

        files = ({str(paper.pdf): None} if paper.pdf else {}) | dict(rows["attachments"])
        facts = {f"file/{name}": digest or "" for path, digest in files.items() for name in names_of(path)}
        facts |= row_facts(
            "highlights", ((name, *rest) for path, *rest in rows["highlights"] for name in names_of(path))
        )
        return facts | ({"pdf": names_of(str(paper.pdf))[0]} if paper.pdf else {})

    def note_digests(self, paper_id: int, changes: Mapping[str, Any]) -> None:
        """Remember each file's latest content, given the changes that were made to its paper here."""
        if files := of_kind(changes, "file"):
            for name, path in self._state.paths(paper_id).items():
                if files.get(name):
                    self._state.set_path(paper_id, name, path, files[name])

    def rename_files(self) -> list[int]:
        """Let the files that are under a root travel by it from now on. Returns the papers that have files."""
        paths = self._state.all_paths()
        for paper_id, name, path, _ in paths:
            if not root_of(name) and root_of(self._roots.name_of(path)) and stamp_of(path):
                self._state.forget_paths(paper_id, [name])
        return sorted({paper_id for paper_id, *_ in paths})

    def write(self, paper_id: int, present: Facts, wanted: Facts) -> None:
        rows, changed = self._rows, set(map(kind_of, differences(present, wanted)))
        if changed & {"field", "corrected"}:
            self._papers.update(paper_id, _EMPTY | columns_in(wanted))
        if changed.intersection(_STATE):
            at, status = next(iter(of_kind(wanted, "status").items()), ("", "new"))
            rows.set_state(paper_id, status, at or None, wanted.get("rating"), "own" in wanted, wanted.get("doubt"))
        if "note" in changed:
            rows.set_note(paper_id, wanted.get("note", ""))
        if "fingerprints" in changed:
            marks = fingerprints_in(wanted)
            if gone := fingerprints_in(present) - marks:
                self._imports.remove_fingerprints(paper_id, gone)
            self._imports.add_fingerprints({paper_id: list(marks)})
        if "origin" in changed:
            rows.set_origins(paper_id, of_kind(wanted, "origin").items())
        for table in changed.intersection(SETS):
            self._replace(table, paper_id, rows_in(present, table), rows_in(wanted, table))
        if changed & {"entry", "remark", "passed", *PLAN}:
            self._write_lists(paper_id, wanted)
        if changed.intersection(_FILES) or "file" in map(kind_of, present):
            self._write_files(paper_id, wanted)

    def _replace(self, table: str, paper_id: int, present: list[Row], wanted: list[Row]) -> None:
        if gone := set(present).difference(wanted):
            self._rows.remove(table, paper_id, gone)
        known = set(present)
        self._rows.add(table, paper_id, [row for row in dict.fromkeys(wanted) if row not in known])

    def _write_lists(self, paper_id: int, wanted: Facts) -> None:
        present, entries, passed = self._rows.of(paper_id), {}, []
        for list_id, name in self.list_names.items():
            if (added_at := wanted.get(f"entry/{name}")) is not None:
                remark = wanted.get(f"remark/{name}", "").replace(DIVIDER, " / ")
                entries[list_id] = (
                    list_id,
                    remark,
                    added_at or None,
                    *(wanted.get(f"{kind}/{name}", "") for kind in PLAN),
                )
            elif (passed_at := wanted.get(f"passed/{name}")) is not None:
                passed.append((list_id, passed_at))
        self._rows.remove("list_entries", paper_id, [row for row in present["list_entries"] if row[0] not in entries])
        for row in set(entries.values()).difference(present["list_entries"]):
            self._rows.set_entry(paper_id, row)
        self._replace("passed_over", paper_id, present["passed_over"], passed)

    def _place(self, name: str, digest: str, known: str, attached: Mapping[str, str | None]) -> str:
        """Where a file is here: where its name leads, where it was, or else an attached file that seems to be it."""
        named = self._roots.path_of(name)
        base = PureWindowsPath(name).name
        alike = (p for p, held in attached.items() if (digest and held == digest) or PureWindowsPath(p).name == base)
        return next((path for path in (named, known, *alike) if stamp_of(path)), named)

    def _write_files(self, paper_id: int, wanted: Facts) -> None:
        files, known = of_kind(wanted, "file"), self._state.paths(paper_id)
        attached = {path: digest for _, path, digest in self._attachments.all([paper_id])}
        leaving = {
            path: held for path, held in attached.items() if path not in map(known.get, files) or held in files.values()
        }
        places = {name: self._place(name, digest, known.get(name, ""), leaving) for name, digest in files.items()}
        highlights = rows_in(wanted, "highlights")
        for name in {row[0] for row in highlights} - places.keys() - {""}:
            places[name] = known.get(name) or self._roots.path_of(name)
        self._state.forget_paths(paper_id, known.keys() - places.keys())
        for name, path in places.items():
            self._state.set_path(paper_id, name, path, files.get(name) or None)
        # The digest of a file that is here is that of this machine's copy.
        rows = {
            places[n]: (attached.get(places[n]) if stamp_of(places[n]) else None) or d or None for n, d in files.items()
        }
        present = self._rows.of(paper_id)
        self._replace("attachments", paper_id, present["attachments"], list(rows.items()))
        self._replace(
            "highlights", paper_id, present["highlights"], [(places.get(n, ""), *rest) for n, *rest in highlights]
        )
        if (main := places.get(wanted.get("pdf", ""))) != self._papers.one(paper_id).pdf:
            self._papers.update(paper_id, {"pdf": main})
