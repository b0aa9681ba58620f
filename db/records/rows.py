"""Loading and storing what the registry's tables hold of some papers, as the user sees them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from sqlite3 import Connection
from typing import Any

from shortlist.db.engine.transactions import AMONG, id_list
from shortlist.db.tables.papers import as_stored, refuse_past_limit
from shortlist.record import description
from shortlist.record.merge import diff
from shortlist.record.registry import TABLE_OF, TABLES, Facts, Table
from shortlist.record.rows import columns_in, facts_in, key_columns
from shortlist.text.metadata import keys
from shortlist.text.metadata.dates import now

AT_A_TIME = 1_000  # papers whose records are in memory
_PAPERS = f"SELECT papers.*, source FROM papers LEFT JOIN imports ON imports.id = import_id WHERE papers.id {AMONG}"


def named_rows(db: Connection, sql: str, *parameters: object) -> Iterator[dict[str, Any]]:
    cursor = db.execute(sql, parameters)
    names = [name for name, *_ in cursor.description]
    for row in cursor.fetchall():
        if bytes in map(type, row) and "state" not in names:  # another tool's, unless it is a sync document
            row = [each.decode(errors="replace") if isinstance(each, bytes) else each for each in row]
        yield dict(zip(names, row, strict=True))


def load(db: Connection, ids: Iterable[int], tables: Collection[str] | None = None) -> dict[int, dict[str, Any]]:
    """The record of each paper that exists, or the part of it that some tables hold."""
    wanted, records = id_list(ids), dict[int, dict[str, Any]]()
    if tables is None or "papers" in tables:
        records = {row["id"]: description.facts_in_row(row) for row in named_rows(db, _PAPERS, wanted)}
    else:
        records = {paper: {} for (paper,) in db.execute(f"SELECT id FROM papers WHERE id {AMONG}", [wanted])}
    for table in TABLES if records else ():
        if tables is None or table.name in tables:
            for row in named_rows(db, f"SELECT * FROM {table.name} WHERE paper_id {AMONG}", wanted):
                records.get(row["paper_id"], {}).update(facts_in(table, row))
    return records


def _described(facts: Facts) -> dict[str, object]:
    columns = description.columns_in(facts) | {"corrected_at": description.corrections_in(facts)}
    return {name: as_stored(value) for name, value in columns.items()} | {"added_at": facts.get("added_at") or now()}


def _is_free(db: Connection, key: str, taken: str = "SELECT 1 FROM papers WHERE key = ?1") -> bool:
    return bool(key) and not db.execute(taken, [key]).fetchall()


def _give_keys(db: Connection, changes: Mapping[int, tuple[Facts, Facts]]) -> None:
    """A paper whose key another has keeps its former one, or gets a variant that no paper has ever had."""
    ever = """SELECT 1 FROM papers WHERE key = ?1 UNION SELECT 1 FROM key_aliases WHERE alias = ?1
        UNION SELECT 1 FROM former_papers WHERE key = ?1"""
    db.execute(f"UPDATE papers SET key = '#' || id WHERE id {AMONG}", [id_list(changes)])  # two may exchange theirs
    for paper_id in sorted(changes, key=lambda each: not _is_free(db, description.key_in(changes[each][1]))):
        old, paper = description.key_in(changes[paper_id][0]), description.paper_in(changes[paper_id][1])
        variants = keys.variants(paper.key or keys.suggested_key(paper.title, paper.authors, paper.year))
        free = chain(
            (key for key in (paper.key, old) if _is_free(db, key)), (v for v in variants if _is_free(db, v, ever))
        )
        db.execute("UPDATE papers SET key = ? WHERE id = ?", [next(free), paper_id])


def add(db: Connection, paper_id: int | None, uid: str, facts: Facts, import_id: int) -> tuple[int, Facts]:
    """Add a paper's description. Returns its id, and the facts that are stored: `store` must add the rest."""
    has_key = _is_free(db, key := description.key_in(facts))
    columns = _described(facts) | {
        "id": paper_id,
        "uid": uid,
        "import_id": import_id,
        "key": key if has_key else f"#{uid}",
    }
    sql = f"INSERT INTO papers ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    added = db.execute(sql, [*columns.values()]).lastrowid
    assert added
    refuse_past_limit(added)
    stored = {name: value for name, value in facts.items() if name.startswith(("field/", "added_at"))}
    return added, stored if has_key else stored | {"field/key": {}}


def _statement(table: Table, paper_id: int, key: str, old: Facts, new: Facts) -> tuple[str, list[object]] | None:
    before, after = columns_in(table, old, key), columns_in(table, new, key)
    if before == after:
        return None
    which = {"paper_id": paper_id} | key_columns(table, key)
    where = " AND ".join(f"{column} IS ?" for column in which)
    if after is None:
        return f"DELETE FROM {table.name} WHERE {where}", [*which.values()]
    after |= {"updated_at": now()} if table.name == "notes" else {}
    if before is not None:
        return f"UPDATE {table.name} SET {' = ?, '.join(after)} = ? WHERE {where}", [*after.values(), *which.values()]
    clash = f"UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in after)}" if after else "NOTHING"
    row = which | after
    sql = f"INSERT INTO {table.name} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) ON CONFLICT DO {clash}"
    return sql, [*row.values()]


def store(db: Connection, changes: Mapping[int, tuple[Facts, Facts]]) -> None:
    """Change each paper's rows from what they hold to a new record. Facts of a list that is not here are left out."""
    statements: defaultdict[str, list[list[object]]] = defaultdict(list)
    lists, rekeyed = {str(list_id) for (list_id,) in db.execute("SELECT id FROM lists")}, {}
    for paper_id, (old, new) in changes.items():
        changed = [name.partition("/") for name in diff(old, new)]
        if any(kind in ("field", "added_at") for kind, _, _ in changed):
            columns = _described(new)
            statements[f"UPDATE papers SET {' = ?, '.join(columns)} = ? WHERE id = ?"].append(
                [*columns.values(), paper_id]
            )
            if not (key := description.key_in(old)) or description.key_in(new) not in ("", key):
                rekeyed[paper_id] = old, new
        rows = {(TABLE_OF[kind].name, key): TABLE_OF[kind] for kind, _, key in changed if kind in TABLE_OF}
        for (_, key), table in sorted(rows.items()):
            if (key in lists or table.key != ("list_id",)) and (found := _statement(table, paper_id, key, old, new)):
                statements[found[0]].append(found[1])
    for sql in sorted(statements):  # deletions first
        db.executemany(sql, statements[sql])
    if rekeyed:
        _give_keys(db, rekeyed)
