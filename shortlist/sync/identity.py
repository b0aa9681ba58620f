"""Which paper of this library a document from another machine is about, when no uid tells."""

import re
from collections.abc import Mapping
from os.path import commonprefix

from shortlist.db.store import Store
from shortlist.matching.fingerprints import CANDIDATES, is_whole
from shortlist.matching.rules import same_paper
from shortlist.record.description import key_in, paper_in
from shortlist.record.groups import Group, links_in
from shortlist.record.merge import absorb, diff
from shortlist.record.registry import Facts, of_field
from shortlist.sync.replica import PAPER, Replica, Replicas


def _fingerprints(facts: Facts) -> set[int]:
    return set(map(int, of_field(facts, "fingerprint")))


def _are_variants(first: str, second: str) -> bool:
    """Whether two keys differ only as those of two papers with one author, year and first word do, if at all."""
    shared = len(commonprefix([first, second]))
    return all(re.fullmatch("[a-z]?", key[shared:]) for key in (first, second))


def _twin(store: Store, replicas: Replicas, uid: str, replica: Replica, group: Group) -> str | None:
    """The member that an import would take the document for. What one machine has held as two papers stays two."""
    theirs, makers = replica.facts, of_field(replica.history.facts, "maker").keys()
    apart = {other for pair in store.imports.distinct_uids() if uid in pair for other in pair}
    if group.records.keys() & {*links_in(theirs), *apart} or any(uid in links_in(f) for f in group.records.values()):
        return None
    documents = replicas.load(PAPER + member for member in group.records).values()
    has_met = any(makers & of_field(each.history.facts, "maker").keys() for each in documents)
    for member, facts in group.records.items():
        if of_field(facts, "origin").keys() & of_field(theirs, "origin").keys() and not has_met:
            return member
        began_alike = any(map(is_whole, _fingerprints(facts) & _fingerprints(theirs)))
        if began_alike and (not has_met or key_in(facts) == key_in(theirs)):
            return member
    return (
        None
        if has_met
        else next((m for m, f in group.records.items() if same_paper(paper_in(f), paper_in(theirs))), None)
    )


def _adopt(store: Store, replicas: Replicas, uid: str, replica: Replica, paper_id: int, ours: Facts) -> None:
    """An untouched paper becomes the document's, which learns what it adds."""
    store.papers.change_uid(paper_id, uid)
    theirs = replica.facts
    alias = {} if _are_variants(key_in(theirs), key_in(ours)) else {f"alias/{key_in(ours)}": True}
    learnt = diff(theirs, absorb(theirs, replicas.outward(ours), {}) | alias)
    replica.write({name: value for name, value in learnt.items() if value is not None})


def settle(store: Store, replicas: Replicas, arrived: Mapping[str, Replica]) -> int:
    """Make each new document one paper with its twin here. Returns how many papers went, being removed elsewhere."""
    here, removed = store.papers.with_uids(arrived), list[int]()
    new = {uid: _fingerprints(replica.history.facts) for uid, replica in arrived.items() if uid not in here}
    having = store.imports.papers_with({mark for marks in new.values() for mark in marks})
    items = {uid: of_field(arrived[uid].history.facts, "origin") for uid in new}
    origins = store.origins.named(name for names in items.values() for name in names)
    for uid, marks in new.items():
        same = {paper for mark in marks if is_whole(mark) for paper in having[mark]}
        same |= {paper for name in items[uid] if name in origins and (paper := origins[name].paper_id)}
        if not (ids := same.union(*(having[mark][-CANDIDATES:] for mark in marks))):
            continue
        replica, groups = arrived[uid], store.records.groups(ids)
        travelled = {*store.sync.names_of(ids).values(), *(p for p, group in groups.items() if group.root in arrived)}
        if not replica.history.is_kept:
            removed += same - travelled if not replica.stored.deviations and replica.stored.paper_id is None else ()
            continue
        title = replica.facts.get("field/title")
        for paper in sorted(groups, key=lambda p: (p not in same, groups[p].shown().get("field/title") != title, p)):
            if twin := _twin(store, replicas, uid, replica, group := groups[paper]):
                if paper in travelled or group.parents:
                    replica.write({f"merged_into/{twin}": True})
                else:
                    _adopt(store, replicas, uid, replica, paper, group.records[twin])
                break
    gone = store.records.groups(set(removed)).values()
    store.records.put({uid: None for group in gone for uid in group.records})
    return len(gone)
