"""Giving a key to one of two papers that want it, and telling the user of each key that passes to another paper."""

from collections.abc import Iterable
from itertools import islice

from shortlist.db.store import Store
from shortlist.model import KeyChange
from shortlist.record.description import key_in
from shortlist.record.registry import Facts, of_field
from shortlist.text.metadata import keys


class KeyWatch:
    """Made before some records are stored. Its methods run inside that transaction."""

    def __init__(self, store: Store, records: Iterable[Facts]) -> None:
        self._store = store
        self._keys = {key for facts in records for key in (key_in(facts), *of_field(facts, "alias"))}
        self._named, self._removed = store.papers.with_keys(self._keys), store.papers.removed_with_keys(self._keys)
        self._linking = store.notes.with_links() if self._keys else {}
        self.clashes: dict[int, str] = {}  # each paper that could not have its key

    def _precedence(self, paper_id: int) -> tuple[object, ...]:
        """The same on every machine: a key given by hand, then the paper added first, and last an untouched one."""
        papers = self._store.papers
        is_untouched, by_hand = not self._store.sync.names_of([paper_id]), "key" in papers.corrections(paper_id)
        return is_untouched, not by_hand, papers.one(paper_id).added_at, papers.uids([paper_id])

    def settle(self) -> list[KeyChange]:
        """Returns the keys that name another paper than they did. The links that were here follow their papers."""
        papers, changes = self._store.papers, {}
        for paper_id, key in self.clashes.items():
            holder = next(iter(papers.having("key", [key]).values()), paper_id)
            if holder != paper_id:
                winner, loser = sorted((paper_id, holder), key=self._precedence)
                papers.update(winner, {"key": f"#{winner}"})
                variants = islice(keys.variants(key), 1, None)
                free = next(each for each in variants if papers.with_keys([each]).get(each, loser) == loser)
                papers.update(loser, {"key": free})
                changes[key], paper_id = KeyChange(key, free, is_alias=False), winner
            papers.update(paper_id, {"key": key})
        named, successors = papers.with_keys(self._keys), papers.successors(self._named.values())
        for key, paper_id in named.items():
            former = successors.get(self._named.get(key, 0), self._named.get(key))
            if former is None and key in self._removed and self._removed[key] != papers.one(paper_id).title:
                changes.setdefault(key, KeyChange(key, "", is_alias=False))
            elif former not in (None, paper_id):
                changes.setdefault(
                    key, KeyChange(key, next((p.key for p in papers.get([former or 0])), ""), is_alias=False)
                )
        lost = (change for key, change in changes.items() if self._named.get(key) not in (None, named.get(key)))
        self._store.notes.follow_keys(lost, self._linking)
        return list(changes.values())
