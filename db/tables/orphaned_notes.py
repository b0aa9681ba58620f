"""Typed words that have lost their place: the note of a removed paper, a remark on a deleted list.

Triggers keep them, whatever did the removing.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from shortlist.db.engine.transactions import AMONG, Repository
from shortlist.model import Paper
from shortlist.record.description import paper_in
from shortlist.record.groups import Group
from shortlist.record.merge import PARTS
from shortlist.record.registry import Facts, of_field, typed_texts


@dataclass(frozen=True, slots=True)
class OrphanedNote:
    id: int
    title: str  # of its paper
    text: str
    since: str
    paper_is_back: bool  # as after a second import
    list_name: str = ""  # if it is a remark or a list's description


@dataclass(frozen=True, slots=True)
class FormerPaper:
    FIELDS = "key title title_derived authors venue year abstract url doi arxiv_id".split()

    uid: str | None
    record: dict[str, Any]  # enough to know it again
    members: dict[str, Facts]  # all that it had, unless another tool removed it

    @property
    def paper(self) -> Paper:
        """From `record`, in which a trigger may have left the columns as they were stored."""
        given = {name: value for name, value in self.record.items() if value and name in self.FIELDS}
        given |= {"title_derived": str(given.get("title_derived")) in ("1", "True")}
        given |= {"year": int(given["year"])} if "year" in given else {}
        given["authors"] = json.loads(authors) if isinstance(authors := given.get("authors", []), str) else authors
        return Paper(0, given.pop("key", ""), given.pop("title", ""), **given)


def summary_of(paper: Paper) -> dict[str, Any]:
    """What is kept of a paper beside its orphaned note."""
    return {name: getattr(paper, name) for name in FormerPaper.FIELDS}


def _lines(texts: Iterable[str]) -> set[str]:
    return {part.strip() for text in texts for line in text.splitlines() for part in line.split(PARTS)} - {"", "---"}


def is_among(text: str, others: Iterable[str]) -> bool:
    """Whether each line of a text is a whole line of some others."""
    return _lines([text]) <= _lines(others)


class OrphanedNotes(Repository):
    def all(self) -> list[OrphanedNote]:
        """The newest first, less those whose words are in their place again."""
        return list(self._waiting().values())

    def _waiting(self) -> dict[int, OrphanedNote]:
        store, found = self._store, {}
        rows = store.rows(
            """SELECT max(orphan.id), orphan.uid, papers.id, json_extract(record, '$.title'), text, since, list_name
            FROM orphaned_notes AS orphan
            LEFT JOIN papers ON key = json_extract(record, '$.key') AND title = json_extract(record, '$.title')
            GROUP BY orphan.uid, text ORDER BY 1 DESC"""
        )
        by_uid = store.papers.with_uids(row[1] for row in rows)
        records = store.records.load({*by_uid.values(), *(row[2] or 0 for row in rows)}) if rows else {}
        descriptions = [each.description for each in store.lists.all()]
        for number, uid, namesake, title, text, since, list_name in rows:
            paper = by_uid.get(uid, namesake)
            if not is_among(text, typed_texts(records[paper]).values() if paper else [] if uid else descriptions):
                found[number] = OrphanedNote(number, title, text, since, paper is not None, list_name)
        return found

    def add(self, paper: FormerPaper, text: str, list_name: str = "") -> None:
        """Keep a text that has no place."""
        with self._store.transaction():
            self._store.run(
                """INSERT INTO orphaned_notes (uid, text, record, members, list_name) SELECT ?1, ?2, ?, ?, ?
                WHERE NOT EXISTS (SELECT 1 FROM orphaned_notes WHERE uid IS ?1 AND text = ?2)""",
                *(paper.uid, text, json.dumps(paper.record), json.dumps(paper.members), list_name),
            )

    def keep(self, group: Group, texts: Facts, list_names: Mapping[int, str] | None = None) -> None:
        """Keep some of a paper's typed texts with its whole record. Its comments are kept as one text."""
        if not texts:
            return
        paper = FormerPaper(group.root, summary_of(paper_in(group.shown())), dict(group.records))
        names = {str(list_id): name for list_id, name in (list_names or self._store.list_records.names()).items()}
        for list_id, remark in of_field(texts, "remark").items():
            self.add(paper, remark, names.get(list_id, ""))
        for text in filter(None, ("\n\n".join(of_field(texts, "comment").values()), texts.get("note"))):
            self.add(paper, text)

    def paper_of(self, number: int) -> FormerPaper:
        ((uid, record, members),) = self._store.rows(
            "SELECT uid, record, members FROM orphaned_notes WHERE id = ?", number
        )
        return FormerPaper(uid, json.loads(record), json.loads(members))

    def delete(self, number: int) -> None:
        sql = """DELETE FROM orphaned_notes WHERE id IN
            (SELECT twin.id FROM orphaned_notes twin, orphaned_notes one
                WHERE one.id = ? AND twin.uid IS one.uid AND twin.text = one.text)"""
        self._store.run(sql, number)

    def drop_recovered(self, uids: Iterable[str]) -> None:
        """Delete what was kept of these papers and is in its place again, or a later edit would bring it back."""
        sql = f"SELECT id FROM orphaned_notes WHERE uid {AMONG}"
        if kept := set(self._store.column(sql, json.dumps(list(uids)))):
            for number in kept - self._waiting().keys():
                self._store.run("DELETE FROM orphaned_notes WHERE id = ?", number)
