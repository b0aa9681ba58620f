"""Which papers of the library cite which, as far as their PDFs say."""

from collections import defaultdict
from collections.abc import Sequence

from shortlist.db.engine.changes import Checkpoint
from shortlist.db.store import Store
from shortlist.pdf.references import Wanted, cited_in, comparable, names_of

SEVERAL = 2


def _wanted(names: dict[int, str]) -> Wanted:
    wanted = defaultdict(list)
    for paper, joined in names.items():
        *called, author = joined.split("\n")
        for name in called:
            wanted[name].append((paper, author))
    return wanted


class Citations:
    """Each answer first matches the PDFs and papers that are new since the last one."""

    def __init__(self, store: Store) -> None:
        self._store, self._cache, self._attachments = store, store.pdf_cache, store.attachments

    def _catch_up(self) -> None:
        cache, changes = self._cache, self._store.changes
        latest, (reached, matched, unmatched) = changes.latest(), cache.matching_state()
        if not (unmatched or (matched and reached != latest)) or not cache.is_writable:
            return
        latest, changed = changes.since(reached and Checkpoint(*reached))
        before = cache.names(changed)
        now = {
            paper: "\n".join(names_of(title, author, doi, arxiv_id))
            for paper, title, author, doi, arxiv_id in self._store.papers.citation_names(changed)
        }
        renamed = {
            paper: names for paper, names in (dict.fromkeys(before, "") | now).items() if names != before.get(paper)
        }
        found: list[tuple[str, int]] = []
        for digests, names in ((matched, renamed), (unmatched, (cache.names() | renamed) if unmatched else {})):
            if digests and (wanted := _wanted(names)):
                found += [(d, paper) for d, text in cache.bibliographies(digests) for paper in cited_in(text, wanted)]
        cache.keep_matches(latest, renamed, unmatched, found)

    def cited_by(self, paper_id: int) -> list[int]:
        """The papers that this one cites."""
        if not (digests := self._attachments.digests(paper_id)):
            return []
        self._catch_up()
        return sorted({paper for _, paper in self._cache.citations(digests)} - {paper_id})

    def in_entries(self, paper_id: int, entries: Sequence[str]) -> list[int | None]:
        """The paper that each entry of this one's reference list is, if the library has it."""
        wanted = _wanted(self._cache.names(self.cited_by(paper_id)))
        return [next(cited_in(comparable(entry), wanted), None) if wanted else None for entry in entries]

    def citing(self, paper_id: int) -> list[int]:
        """The papers that cite this one."""
        self._catch_up()
        return sorted(set(self._attachments.with_digests(self._cache.citing(paper_id))) - {paper_id})

    def often_cited(self) -> dict[int, list[int]]:
        """The papers that several of the user's papers cite, each with those, the most cited first."""
        self._catch_up()
        owners, citing = defaultdict(set), defaultdict[int, set[int]](set)
        for paper, digest in self._attachments.all_digests():
            owners[digest].add(paper)
        for digest, paper in self._cache.citations(owners) if owners else ():
            citing[paper] |= owners[digest] - {paper}
        often = {paper: sorted(by) for paper, by in sorted(citing.items()) if len(by) >= SEVERAL}
        return dict(sorted(often.items(), key=lambda each: -len(each[1])))
