"""Which paper of this library a document from another machine is about, when no name tells."""

import re
from collections.abc import Callable
from dataclasses import replace
from os.path import commonprefix

from shortlist.db.store import Store
from shortlist.importers.fields import applied
from shortlist.importers.fingerprints import is_whole
from shortlist.importers.matching import same_paper
from shortlist.importers.merging import gains
from shortlist.model import Paper
from shortlist.sync.document import differences, of_kind
from shortlist.sync.paper_facts import field_facts, fingerprints_in, paper_in, row_facts
from shortlist.sync.replica import Replica

_CANDIDATES = 12  # per fingerprint, as in an import


def _sharing_a_fingerprint(store: Store, replica: Replica) -> tuple[list[int], set[int]]:
    """The papers that may be the document's, and those of them that began as the very same record."""
    found = store.imports.papers_with(fingerprints_in(replica.facts))
    same = {paper for mark, papers in found.items() if is_whole(mark) for paper in papers}
    return sorted(same.union(*(papers[-_CANDIDATES:] for papers in found.values()))), same


def untouched_copies(store: Store, replica: Replica) -> list[int]:
    """The papers here that are the removed paper of `replica`, and that have not travelled themselves."""
    return [paper for paper in _sharing_a_fingerprint(store, replica)[1] if not store.sync.of_paper(paper)]


def match(store: Store, replica: Replica, replica_of: Callable[[int], Replica | None]) -> Paper | None:
    """The paper that an import would take it for. What one machine has held as two papers stays two."""
    ids, same = _sharing_a_fingerprint(store, replica)
    if not ids:
        return None
    theirs, makers = paper_in(replica.facts), replica.document.marks("maker").keys()
    for paper in sorted(
        store.papers.get(ids), key=lambda p: (p.id not in same, p.title != theirs.title, p.key != theirs.key)
    ):
        if paper.id in same or same_paper(paper, theirs):
            other = replica_of(paper.id)
            if not other or makers.isdisjoint(other.document.marks("maker")):
                return paper
    return None


def are_variants(first: str, second: str) -> bool:
    """Whether two keys differ only as those of two papers with one author, year and first word do, if at all."""
    shared = len(commonprefix([first, second]))
    return all(re.fullmatch("[a-z]?", key[shared:]) for key in (first, second))


def learn_from(replica: Replica, other: Paper) -> None:
    """Write what another record of the paper adds to its description, and keep that record's key as an alias."""
    paper, corrected = paper_in(replica.facts), of_kind(replica.facts, "corrected")
    improved = applied(paper, gains(paper, replace(other, pdf=None)))
    changes = differences(field_facts(paper, {}), field_facts(improved, {}))
    replica.write({name: value for name, value in changes.items() if name.partition("/")[2] not in corrected})
    if other.key and not are_variants(paper.key, other.key):
        replica.write(row_facts("key_aliases", [(other.key,)]))
