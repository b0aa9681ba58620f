"""Statuses, ratings, tags and lists as sets of ids, read from SQLite.

They are not in the index, where changing one would mean indexing the paper's text again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from shortlist.db.caches.id_set import IdSet, id_groups, in_period, tag_counts
from shortlist.db.store import Store
from shortlist.pdf.citations import Citations
from shortlist.search.query import DATE_FIELDS
from shortlist.text.language.folding import label, stem, words
from shortlist.text.metadata.dates import period
from shortlist.text.metadata.tags import with_parents

FIELDS = ("is", "status", "rating", "tag", "list", "follow")
OFTEN_CITED = ("mine", "kept")  # after `cited-by:`, the papers that several of the user's papers cite
BATCH_TAG = 100  # a tag on more new papers than this names a batch, not a liking


class Groups:
    """Each value of a field with its papers, as of when that field is first asked for."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[str, dict[str, IdSet]] = {}

    def __getitem__(self, field: str) -> dict[str, IdSet]:
        if field not in self._read:
            self._read[field] = self._groups(field)
        return self._read[field]

    def _groups(self, field: str) -> dict[str, IdSet]:
        return {value: IdSet.of(ids) for value, ids in id_groups(self._store, field).items()}


class UserData(Groups):
    def _groups(self, field: str) -> dict[str, IdSet]:
        groups = super()._groups(field)
        if field == "status":
            return groups | {"new": ~IdSet.union(groups.values())}
        nested: defaultdict[str, IdSet] = defaultdict(IdSet)
        for value, papers in groups.items():
            for name in with_parents(value) if field == "tag" else [value]:
                nested[name] |= papers
        return dict(nested)

    @property
    def mine(self) -> IdSet:
        return self["is"]["mine"]

    def unseen(self, asked_tags: Collection[str] = ()) -> IdSet:
        """The new papers that are not the user's. A tag does not count if it names a batch, or is asked for."""
        tagged = self._store.reads.chosen_by_tag(BATCH_TAG)
        asked = {paper for paper, tag in tagged if any(label(name) in asked_tags for name in with_parents(tag))}
        seen = [*self._store.reads.mine(but_for_tags=True), *(paper for paper, _ in tagged if paper not in asked)]
        return self["status"]["new"] & ~IdSet.of(seen)

    def labelled(self, field: str, value: str) -> IdSet | None:
        """The papers of the filter `field:value`, or None if it is one for the index."""
        if field == "is" and value in ("mine", "unseen"):
            return self.mine if value == "mine" else self.unseen()
        if field == "is":
            return None if value == "retracted" else self.labelled("status", value)
        if field == "has" and value == "text":
            return IdSet.of(self._store.attachments.with_digests(self._store.pdf_cache.with_text()))
        if field == "has":
            return IdSet.union(self[value].values()) if value in ("tag", "rating", "own", "doubt") else None
        if field in ("cites", "cited-by"):
            return IdSet.of(self._citations(field, value))
        if field == "links-to":
            linked = self._store.papers.with_keys([value]).get(value)
            return IdSet.of(self._store.notes.backlinks(linked) if linked else ())
        if field in DATE_FIELDS:
            return IdSet.of(in_period(self._store, field, *times) if (times := period(value)) else ())
        if field not in FIELDS:
            return None
        return IdSet.union(papers for name, papers in self[field].items() if label(name) == value)

    def in_pdfs(self, phrases: Sequence[Sequence[str]], *, ranked: bool = False) -> list[int]:
        """The papers in whose PDFs one passage has all these phrases of stems; if `ranked`, by their best passage."""
        digests = self._store.pdf_cache.having(phrases, ranked=ranked) if phrases else []
        return list(dict.fromkeys(paper for digest in digests for paper in self._owners[digest]))

    @cached_property
    def _owners(self) -> defaultdict[str, list[int]]:
        owners = defaultdict(list)
        for paper, digest in self._store.attachments.all_digests():
            owners[digest].append(paper)
        return owners

    def _citations(self, field: str, key: str) -> Iterable[int]:
        citations = Citations(self._store)
        if (paper := self._store.papers.with_keys([key]).get(key)) is None:
            return citations.often_cited() if field == "cited-by" and key in OFTEN_CITED else ()
        return citations.citing(paper) if field == "cites" else citations.cited_by(paper)

    @cached_property
    def _tags(self) -> dict[str, tuple[list[str], int]]:
        return {tag: (words(tag), papers) for tag, papers in tag_counts(self._store).items()}

    @cached_property
    def vocabulary(self) -> dict[str, Counter[str]]:
        """How many papers have each word in their tags, and each stem, under the names of the index's fields."""
        found: dict[str, Counter[str]] = {"words": Counter(), "text": Counter()}
        for tag_words, papers in self._tags.values():
            found["words"].update(dict.fromkeys(tag_words, papers))
            found["text"].update(dict.fromkeys(map(stem, tag_words), papers))
        return found

    def tagged(self, wanted: Callable[[list[str]], bool]) -> IdSet:
        """The papers that have a tag whose words are `wanted`."""
        return IdSet.union(self["tag"].get(tag, IdSet()) for tag, (said, _) in self._tags.items() if wanted(said))
