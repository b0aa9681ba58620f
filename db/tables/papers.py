"""Reading, adding, changing and removing papers."""

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from shortlist import limits
from shortlist.db.engine.transactions import AMONG, Repository, id_list
from shortlist.db.tables.attachments import MAIN_FILE
from shortlist.db.tables.key_aliases import NAMED_BY
from shortlist.errors import ShortlistError
from shortlist.model import DESCRIPTION, Paper
from shortlist.system.arguments import PaperRef, PaperRefs, as_int, one_or_many, wrong_type
from shortlist.text.metadata.dates import after

_AS_JSON = ("authors", "keywords", "details", "names")
_FIELDS = (
    "id",
    "key",
    *DESCRIPTION,
    "pdf",
    "source",
    "added_at",
    "status",
    "status_at",
    "rating",
    "own",
    "note",
    "tags",
)
_LARGEST_ID = 2**63 - 1
# CROSS JOIN fixes the loop order, so rows come as they were asked for without being sorted.
_SELECT = f"""
    SELECT papers.id, papers.key, {", ".join(DESCRIPTION)}, {MAIN_FILE}, source, added_at,
        coalesce(status, 'new'), status_at, rating, own,
        coalesce(notes.text, ''), (SELECT group_concat(tag, char(10)) FROM tags WHERE paper_id = papers.id)
    FROM json_each(?) AS wanted
    CROSS JOIN papers ON papers.id = wanted.value
    LEFT JOIN imports ON imports.id = import_id
    LEFT JOIN states ON states.paper_id = papers.id
    LEFT JOIN notes ON notes.paper_id = papers.id"""
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def _paper(row: Sequence[Any], partial: Collection[int]) -> Paper:
    """A row of `_SELECT`, with its JSON and its tags decoded."""
    values = dict(zip(_FIELDS, row, strict=True))
    values |= {
        "title_derived": bool(values["title_derived"]),
        "authors": tuple(json.loads(values["authors"])),
        "keywords": tuple(json.loads(values["keywords"])),
        "details": json.loads(values["details"]),
        "names": json.loads(values["names"]),
        "own": bool(values["own"]),
        "tags": tuple(sorted(values["tags"].split("\n"))) if values["tags"] else (),
    }
    return Paper(**values, partial=values["id"] in partial)


def as_stored(value: object) -> object:
    return _encode(value) if isinstance(value, list | tuple | dict) else value


def refuse_past_limit(paper_id: int) -> None:
    if paper_id > limits.PAPERS:
        raise ShortlistError(
            f"A library takes {limits.PAPERS:,} papers in its life. Move to a new one with `shortlist export --all`."
        )


class UnknownPaper(ShortlistError):
    def __init__(self, reference: object) -> None:
        super().__init__(f"There is no paper {reference!r}. `shortlist search` shows ids and keys.")


class Papers(Repository):
    def get(self, ids: Iterable[int], partial: Collection[int] = ()) -> "list[Paper]":
        """The papers in the order asked for, with the `partial` matches marked. One that is gone is left out."""
        return [_paper(row, partial) for row in self._store.rows(_SELECT, id_list(ids))]

    def one(self, reference: int | str) -> "Paper":
        """The paper with this id, key or former key."""
        text = str(reference).strip().encode(errors="replace").decode()
        is_id = text.isascii() and text.isdigit() and len(text) < len(str(_LARGEST_ID))
        found = self.get([int(text)]) if is_id else []
        for paper in found or self.get(self.with_keys([text] if isinstance(reference, str) else []).values()):
            return paper
        raise UnknownPaper(reference)

    def given_ids(self, papers: PaperRefs) -> list[int]:
        """The ids of one paper or several, however the caller names them."""
        ids = []
        for paper in one_or_many(papers):
            if isinstance(paper, str | Paper):
                ids.append(self.one(paper).id if isinstance(paper, str) else paper.id)
            elif (number := as_int(paper)) is not None:
                ids.append(max(0, min(number, 2**62)))
            else:
                raise wrong_type("A paper", paper, "an id or a key")
        return ids

    def largest_id(self) -> int:
        return int(self._store.value("SELECT coalesce(max(id), 0) FROM papers"))

    def ids_of(self, papers: PaperRefs) -> list[int]:
        """Without repeats. A paper that has been merged away stands for the one that it is part of."""
        successors = self.successors(ids := self.given_ids(papers))
        return list(dict.fromkeys(successors.get(paper, paper) for paper in ids))

    def id_of(self, paper: PaperRef) -> int:
        return self.ids_of([paper])[0]

    def uids(self, ids: Iterable[int]) -> list[str]:
        """The papers' lasting identities. Unlike an id or a key, one never means another paper, in any library."""
        sql = "SELECT uid FROM json_each(?) AS wanted CROSS JOIN papers ON papers.id = wanted.value"
        return self._store.column(sql, id_list(self.require(ids)))

    def with_uids(self, uids: Iterable[str]) -> dict[str, int]:
        """The paper that each uid is, or is a member of."""
        sql = f"SELECT uid, id FROM papers WHERE uid {AMONG} UNION SELECT uid, paper_id FROM members WHERE uid {AMONG}"
        return dict(self._store.rows(sql, *[json.dumps(list(uids))] * 2))

    def identified(self, uid: str) -> int:
        """The id of the paper that has this lasting identity, or has had it."""
        sql = "SELECT id FROM former_papers former JOIN papers ON id = paper_id WHERE former.uid = ?"
        if (paper_id := self.with_uids([uid]).get(uid) or self._store.value(sql, uid)) is None:
            raise UnknownPaper(uid)
        return int(paper_id)

    def change_uid(self, paper_id: int, uid: str) -> None:
        """The paper is one that another machine knows. A draft may still name it by its old uid."""
        self._store.run("REPLACE INTO former_papers (uid, paper_id) SELECT uid, id FROM papers WHERE id = ?", paper_id)
        self._store.run("UPDATE papers SET uid = ? WHERE id = ?", uid, paper_id)

    def former_id(self, uid: str) -> int | None:
        """The id that a paper had before it was removed or merged away, unless another has it now."""
        sql = "SELECT paper_id FROM former_papers WHERE uid = ? AND paper_id NOT IN (SELECT id FROM papers)"
        found: int | None = self._store.value(sql, uid)
        return found

    def reserve_id(self, uid: str) -> int:
        """The id that a paper which is not here will have when it comes, so that its note can have versions now."""
        if not self.former_id(uid):
            reserved = self._store.value("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'papers' RETURNING seq")
            self._store.run("REPLACE INTO former_papers (uid, paper_id) VALUES (?, ?)", uid, reserved)
        return self.former_id(uid) or 0

    def is_merged(self, paper_id: int) -> bool:
        return bool(self._store.value("SELECT 1 FROM members WHERE paper_id = ?", paper_id))

    def successors(self, ids: Iterable[int]) -> dict[int, int]:
        """Each of these papers that has been merged away, with the paper that it is part of."""
        sql = f"""SELECT former.paper_id, members.paper_id FROM members CROSS JOIN former_papers former USING (uid)
            WHERE former.paper_id {AMONG} AND former.paper_id NOT IN (SELECT id FROM papers)"""
        return dict(self._store.rows(sql, id_list(ids)))

    def merged_since(self, ids: Iterable[int], moment: str) -> dict[int, str]:
        """The uid of each of these papers that has been merged away, or has gained a member since `moment`."""
        return dict(
            self._store.rows(
                f"""SELECT former.paper_id, uid FROM members CROSS JOIN former_papers former USING (uid)
                WHERE former.paper_id {AMONG} AND former.paper_id NOT IN (SELECT id FROM papers)
                UNION SELECT papers.id, papers.uid FROM members CROSS JOIN papers ON papers.id = paper_id
                WHERE paper_id {AMONG} AND joined_at > ?""",
                *(*[id_list(ids)] * 2, moment),
            )
        )

    def forget_fingerprints(self, ids: Iterable[int]) -> None:
        """These papers went with their whole import, so other machines keep their untouched copies."""
        self._store.run(f"UPDATE former_papers SET fingerprints = NULL WHERE paper_id {AMONG}", id_list(ids))

    def removed_with_keys(self, keys: Iterable[str]) -> dict[str, str]:
        """The title of the removed paper that last had each of these keys. A draft may still cite it."""
        sql = """SELECT value, title FROM json_each(?) CROSS JOIN former_papers former ON former.key = value
            ORDER BY former.rowid"""
        return dict(self._store.rows(sql, json.dumps(list(keys))))

    def require(self, papers: PaperRefs) -> list[int]:
        """`ids_of`, once each is known to be a paper."""
        wanted = self.ids_of(papers)
        known = set(self._store.column(f"SELECT id FROM papers WHERE id {AMONG}", id_list(wanted)))
        for paper_id in wanted:
            if paper_id not in known:
                raise UnknownPaper(paper_id)
        return wanted

    def count(self) -> int:
        return int(self._store.value("SELECT count(*) FROM papers"))

    def any(self) -> bool:
        return bool(self._store.rows("SELECT 1 FROM papers LIMIT 1"))

    def all_ids(self) -> list[int]:
        return sorted(self._store.column("SELECT id FROM papers"))

    def titles(self) -> list[tuple[int, str]]:
        return self._store.rows("SELECT id, title FROM papers ORDER BY id")

    def citation_names(self, ids: Iterable[int] | None) -> list[tuple[int, str, str, str | None, str | None]]:
        """The id, title (unless it is only a label), first author, DOI and arXiv id of some papers, or of all."""
        return self._store.rows(
            f"""SELECT id, iif(title_derived, '', title), CAST(coalesce(json_extract(authors, '$[0]'), '') AS TEXT),
                CAST(doi AS TEXT), CAST(arxiv_id AS TEXT) FROM papers WHERE {"1" if ids is None else f"id {AMONG}"}""",
            *([] if ids is None else [id_list(ids)]),
        )

    def having(self, column: str, values: Iterable[str]) -> dict[str, int]:
        """The oldest paper for each of `values` that is found in `column`, such as "doi", as the paper spells it."""
        column = "json_extract(details, '$.pmid')" if column == "pmid" else column
        sql = f"SELECT {column}, min(id) FROM papers WHERE {column} {AMONG} GROUP BY 1"
        return dict(self._store.rows(sql, json.dumps(wanted))) if (wanted := list(values)) else {}

    def with_keys(self, keys: Iterable[str]) -> dict[str, int]:
        """The paper that each key names, as its key or else as a former one, in any letter case."""
        rows = self._store.rows(f"SELECT value, {NAMED_BY('value')} FROM json_each(?)", json.dumps(list(keys)))
        return {key: paper_id for key, paper_id in rows if paper_id}

    def keys(self) -> list[str]:
        return self._store.column("SELECT CAST(key AS TEXT) FROM papers")

    def with_key_start(self, start: str, limit: int) -> list[int]:
        """The papers whose keys start so, those that the user has decided on first."""
        return self._store.column(
            """SELECT id FROM papers LEFT JOIN states ON paper_id = id WHERE key >= ?1 AND key < ?1 || char(1114111)
            ORDER BY coalesce(status IN ('queued', 'reading', 'read') OR own, 0) DESC, status_at DESC LIMIT ?2""",
            *(start, limit),
        )

    def key_is_taken(self, key: str) -> bool:
        return bool(self.with_keys([key]))

    def rekey(self, paper: Paper, key: str) -> None:
        """Give a paper a key that no other has, inside an action. Its old one goes on naming it."""
        self.update(paper.id, {"key": key}, corrected=["key"])
        self._store.aliases.remove_keys_of([paper.id])
        # The new one is an alias too, in case another machine gives the paper a third.
        sql = "INSERT OR IGNORE INTO key_aliases (alias, paper_id) VALUES (?, ?)"
        self._store.run_many(sql, [(paper.key, paper.id), (key, paper.id)])

    def corrections(self, paper_id: int) -> dict[str, str]:
        """The fields that the user has set by hand, which no import may change, each with when, if that is known."""
        return dict(json.loads(self._store.value("SELECT corrected_at FROM papers WHERE id = ?", paper_id) or "{}"))

    def insert(self, papers: "Sequence[Paper]", keys: Sequence[str], import_id: int, added_at: str) -> list[int]:
        """Store the descriptions of `papers`, inside an action. Returns their new ids."""
        columns: dict[str, Sequence[object]] = {
            "key": keys,
            # Counting up from one random number keeps a batch's entries together in the index on this column.
            "uid": [f"{batch}{number:06x}" for batch in [os.urandom(13).hex()] for number in range(len(papers))],
            "import_id": [import_id] * len(papers),
            "added_at": [paper.added_at or added_at for paper in papers],
        }
        for name in DESCRIPTION:
            values = list(map(attrgetter(name), papers))
            if name == "title" or any(values):  # empty columns are many, and all but this one default to empty
                columns[name] = list(map(as_stored, values)) if name in _AS_JSON else values
        ids = self._store.insert("papers", list(columns), list(zip(*columns.values(), strict=True)))
        refuse_past_limit(max(ids, default=0))
        return ids

    def update(self, paper_id: int, changes: Mapping[str, object], *, corrected: Iterable[str] = ()) -> None:
        """Set some columns, inside an action, and mark `corrected` as the user's own."""
        if corrected:
            times = self.corrections(paper_id)
            changes = {**changes, "corrected_at": times | {name: after(times.get(name, "")) for name in corrected}}
        if changes:
            assignments = ", ".join(f"{name} = ?" for name in changes)
            values = map(as_stored, changes.values())
            self._store.run(f"UPDATE papers SET {assignments} WHERE id = ?", *values, paper_id)
