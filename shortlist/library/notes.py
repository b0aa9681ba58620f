"""Notes, their earlier versions, and those whose paper has been removed."""

import os

from shortlist.db.tables.notes import NoteVersion
from shortlist.db.tables.orphaned_notes import FormerPaper, OrphanedNote, is_among
from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.matching.fingerprints import findable_by
from shortlist.matching.rules import same_paper
from shortlist.model import Paper
from shortlist.record.description import corrections_in, facts_of, paper_in
from shortlist.record.merge import merge
from shortlist.record.registry import Facts, typed_texts
from shortlist.system.arguments import PaperRef, PaperRefs


def _records(former: FormerPaper) -> dict[str, Facts]:
    """What adds a paper again. Of one that another tool removed, only the description is known."""
    marks = {f"fingerprint/{each}": True for each in findable_by(former.paper)}
    facts = facts_of(former.paper) | marks | {"source": "recovered notes"}
    return former.members or {former.uid or os.urandom(16).hex(): facts}


@public_calls
class Notes(Group):
    def count(self, ids: PaperRefs) -> int:
        """How many of these papers have a note."""
        return self._store.notes.count(self._ids(ids))

    def links(self, paper: PaperRef) -> list[Paper]:
        """The papers that this one's note names as [[key]]."""
        return self._store.papers.get(self._store.notes.links(self._id(paper)))

    def backlinks(self, paper: PaperRef) -> list[Paper]:
        """The papers whose notes link to this one."""
        return self._store.papers.get(self._store.notes.backlinks(self._id(paper)))

    def orphans(self) -> list[OrphanedNote]:
        """The notes and remarks that have lost their place, newest first."""
        return self._store.orphans.all()

    def recover(self, orphan_id: int) -> Paper | None:
        """The paper that has got its note or remark back, added again if need be. None for a list's description."""
        store = self._store
        with store.action("recover a note"):
            if not (orphan := next((each for each in self.orphans() if each.id == orphan_id), None)):
                raise ShortlistError(f"There is no orphaned note {orphan_id}. `shortlist recover` lists them.")
            former = store.orphans.paper_of(orphan_id)
            store.orphans.delete(orphan_id)
            if orphan.list_name and not former.uid:
                store.lists.add(orphan.list_name, [])
                list_id = store.lists.id_of(orphan.list_name)
                store.list_records.put(
                    list_id, merge({}, store.list_records.all()[list_id], {"description": orphan.text})
                )
                return None
            paper = self._brought_back(former)
            if not is_among(orphan.text, typed_texts(store.records.load([paper])[paper]).values()):
                if orphan.list_name:
                    store.lists.add(orphan.list_name, [paper])
                fact = f"remark/{store.lists.id_of(orphan.list_name)}" if orphan.list_name else "note"
                store.records.edit(paper, lambda facts: merge({}, facts, {fact: orphan.text}))
        return store.papers.one(paper)

    def _brought_back(self, former: FormerPaper) -> int:
        """The id of a former paper. If it has been imported again meanwhile, the two become one."""
        store, records = self._store, _records(former)
        root = former.uid if former.uid in records else next(iter(records))
        if not (present := store.papers.with_uids(records)).get(root):
            described = paper_in(records[root])
            alike = {each for ids in store.imports.papers_with(findable_by(described)).values() for each in ids}
            twins = (
                each
                for each in store.papers.get(sorted(alike))
                if (each.key, each.title) == (described.key, described.title) or same_paper(each, described)
            )
            if twin := next(twins, None):
                records = records | {root: {**records[root], f"merged_into/{store.papers.uids([twin.id])[0]}": True}}
            store.records.put({uid: facts for uid, facts in records.items() if uid not in present})
            is_named_by_hand = "key" in corrections_in(records[root])
            gives_way = twin and "key" not in store.papers.corrections(twin.id)
            if twin and is_named_by_hand and gives_way and not store.papers.having("key", [described.key]):
                store.papers.rekey(twin, described.key)
        return store.papers.identified(root)

    def versions(self, paper: PaperRef) -> list[NoteVersion]:
        """The note's earlier texts, newest first."""
        return self._store.notes.versions(self._id(paper))

    def restore(self, paper: PaperRef, version: int) -> None:
        """Bring back an earlier text, where 1 is the newest of `versions`."""
        versions = self.versions(paper)
        if not 1 <= version <= len(versions):
            raise ShortlistError(f"This note has {len(versions)} earlier versions, so there is no version {version}.")
        self._store.notes.set(self._id(paper), versions[version - 1].text)
