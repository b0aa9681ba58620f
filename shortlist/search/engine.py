"""Answering a query: its full matches, their counts, and the closest partial matches where those are few."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tantivy import Occur
from tantivy import Query as IndexQuery

from shortlist.db.caches.id_set import EVERY, IdSet
from shortlist.db.tables.papers import Papers
from shortlist.search import ranking
from shortlist.search.clauses import Condition, Filters, all_of, filters
from shortlist.search.completion import advice, unknown_filter
from shortlist.search.highlight import Marks, marks_for
from shortlist.search.query import Phrase, Query, narrowed, parse
from shortlist.search.snapshot import Matching, Part, Snapshot, any_of, term, with_ids
from shortlist.search.term_expansion import Word, expand_words, without_neighbours
from shortlist.text.language.folding import STOP_WORDS, label, stem, words
from shortlist.text.metadata.links import arxiv_id_in, doi_in, openreview_id_in

FEW = 10  # full matches: with fewer, partial ones follow
MOST_PARTIAL = 50
_LONG = 5  # words
_QUESTION_WORDS = 6
_MEANING_WORDS = 3  # fewer are a name or a term, which words find best
_WORDS_FIRST = 3  # partial matches that meaning leaves at the top, unless the search is a question
_FUSED = 200  # partial matches that compete with those found by meaning
_MINE = 1.02  # the score of one of the user's own papers, beside an equal other's
_FEEDBACK = 0.8  # the weight of the shared words, beside the question's own


# From a question, the scores that words gave, and the papers that may be shown, to scores that heed meaning too.
Meaning = Callable[[str, Mapping[int, float], IdSet], Mapping[int, float]]


@dataclass(frozen=True, slots=True)
class Matches:
    ids: list[int]  # full matches, then partial ones
    total: int  # of full matches, however many were asked for
    counts: dict[str, dict[str, int]]  # facet -> value -> full matches
    corrections: dict[str, str]
    marks: Marks
    advice: str  # on a filter that seems mistaken
    question: str = ""  # the search's loose words, if meaning could add to what they found
    by_meaning: frozenset[int] = frozenset()  # partial matches that words did not find

    @property
    def full(self) -> list[int]:
        return self.ids[: self.total]

    @property
    def partial(self) -> list[int]:
        return self.ids[self.total :]


NO_MATCHES = Matches([], 0, {}, {}, Marks(), "")


def _identifiers(text: str) -> list[str]:
    labels = [f"url:{label(text)}", f"doi:{doi_in(text)}", f"arxiv:{arxiv_id_in(text)}".lower()]
    if forum := openreview_id_in(text):
        labels.append(f"url:https://openreview.net/forum?id={label(forum)}")
    return labels


def _named_paper(snapshot: Snapshot, query: Query) -> IndexQuery | None:
    """The paper whose DOI, arXiv id, link or key was pasted."""
    if len(query.free) != 1:
        return None
    text = query.free[0]
    labels = [] if text.isalpha() else _identifiers(text)
    if not text.isalpha() or not snapshot.frequency("text", stem(text.lower())):  # a key may be an ordinary word
        labels.append(f"key:{label(text).removeprefix('@')}")
    found = [term("labels", each) for each in labels if snapshot.frequency("labels", each)]
    return any_of(found) if found and snapshot.count(any_of(found)) else None


class Search:
    """One query against one snapshot. `chosen` holds the panes' filters, and `within` limits it to some papers."""

    def __init__(
        self,
        snapshot: Snapshot,
        papers: Papers,
        query: Query,
        chosen: Mapping[str, Sequence[str]],
        within: Sequence[int] | None = None,
    ) -> None:
        self._snapshot, self._papers, self._query = snapshot, papers, query
        self._typed = filters(snapshot, query.clauses) + Filters(among=EVERY if within is None else IdSet.of(within))
        self._among = EVERY  # narrowed by `count`
        self._panes = {
            name: filters(snapshot, parse(narrowed("", {name: values})).clauses)
            for name, values in chosen.items()
            if values
        }
        self._words: list[Word] = []
        self._forms: list[Condition] = []
        self._doubted: list[Word] | None = None  # with the corrections that give only partial matches
        if named := _named_paper(snapshot, query):
            self._typed.conditions.append((Occur.Must, named))
        else:
            read = expand_words(snapshot, query)
            self._words = without_neighbours(snapshot, read)
            self._doubted = read if any(word.is_real for word in read) else None
            self._narrow_to_typed_forms()
        needed = [] if query.as_typed else [word.typed for word in self._words if word.needed]
        # Every PDF has each common word and each single letter.
        is_telling = any(each not in STOP_WORDS and (len(each) > 1 or not each.isascii()) for each in needed)
        self._stems = [(stem(each),) for each in needed if each not in STOP_WORDS] if is_telling else []
        self._in_pdfs = with_ids(ids) if (ids := snapshot.user.in_pdfs(self._stems)) else None

    def _narrow_to_typed_forms(self) -> None:
        """Require the forms that were typed, if asked to or if a long query's other forms bring in many papers."""
        if self._query.as_typed:
            self._forms = ranking.typed_forms(self._words)
        elif len(self._words) >= _LONG:
            plain = (
                word
                for word in self._words
                if len(word.typed) > 3 and word.known and not (word.corrections or word.bound or word.label)
            )
            snapshot, loose, strict = self._snapshot, ranking.matching(self._words), ranking.typed_forms(plain)
            if snapshot.count(all_of(loose + strict)) and snapshot.count(all_of(loose)) >= FEW // 2:
                self._forms = strict

    def _filters(self, but: str | None = None) -> Filters:
        return sum((pane for name, pane in self._panes.items() if name != but), self._typed)

    def matching(self, but: str | None = None) -> Matching:
        narrowing = self._filters(but)
        found = ranking.matching(self._words) + self._forms
        if self._in_pdfs:
            found = [(Occur.Must, any_of([all_of(found), self._in_pdfs]))]
        return Matching(all_of(found + narrowing.conditions), narrowing.among)

    def count(self, facets: Sequence[str]) -> tuple[int, dict[str, dict[str, int]]]:
        """The number of full matches, and each facet's counts as if nothing were chosen in its own pane."""
        together = [name for name in facets if name not in self._panes]
        total, counts, self._among = self._snapshot.facets(self.matching(), together)
        if not total and not self._query.as_typed and self._correct_known_words():
            total, counts, self._among = self._snapshot.facets(self.matching(), together)
        for name in self._panes.keys() & facets:
            counts |= self._snapshot.facets(self.matching(but=name), [name])[1]
        return total, {name: dict(Counter(counts[name]).most_common()) for name in facets}

    def _correct_known_words(self) -> bool:
        """If no paper has all the words, try correcting even those that some paper has. True if that finds any.

        Filters are left out of the test, so that they never change what a word is taken to mean.
        """
        snapshot = self._snapshot
        if not self._words or (self._filters() != Filters() and snapshot.count(all_of(ranking.matching(self._words)))):
            return False
        self._doubted = expand_words(snapshot, self._query, freely=True)
        corrected = without_neighbours(snapshot, self._doubted)
        if not snapshot.count(all_of(ranking.matching(corrected))):
            return False
        self._words = corrected
        return True

    def _with_neighbours(self, limit: int) -> list[int]:
        """The papers that have every word, if a commoner one may stand for a word that is spelt right."""
        snapshot, words, narrowing = self._snapshot, self._doubted or [], self._filters()
        if not any(word.is_real for word in words):
            return []
        hits = snapshot.best(
            lambda part: all_of(ranking.full(snapshot, part, words) + narrowing.conditions), limit, narrowing.among
        )
        return [paper for _, paper in hits]

    def _by_rating(self, limit: int | None) -> list[int]:
        rated, matching = self._snapshot.user["rating"], self._snapshot.ids(self.matching().query, self._among)
        groups = [*(rated[stars] for stars in sorted(rated, reverse=True)), ~IdSet.union(rated.values())]
        ids = [paper for papers in groups for paper in matching & papers]
        return (ids[::-1] if self._query.reverse else ids)[:limit]

    def full(self, limit: int | None) -> list[int]:
        """The full matches in order. It follows `count`."""
        query, snapshot = self._query, self._snapshot
        if query.sort == "rating":
            return self._by_rating(limit)
        if query.sort in ("year", "title", "added"):
            descending = (query.sort != "title") != query.reverse
            return snapshot.ordered(
                self.matching().query, f"by_{query.sort}", limit, self._among, descending=descending
            )
        phrases = [c for c in query.clauses if isinstance(c, Phrase) and not c.negated and c.field != "source"]
        if not self._words and not phrases:
            return snapshot.ordered(self.matching().query, "by_added", limit, self._among)
        quoted = {stem(word) for clause in phrases for choice in clause.choices for word in choice}

        def scored(part: Part) -> IndexQuery:
            found = ranking.full(snapshot, part, self._words) if self._words else []
            for name, weight in (("text", 1.0), ("title_stems", ranking.RECALL.title)):
                found += [
                    (Occur.Should, part.weighted(name, each, weight * snapshot.idf("text", each))) for each in quoted
                ]
            return all_of(found + self._forms + self._filters().conditions)

        ids = self._mine_first({paper: score for score, paper in snapshot.best(scored, limit, self._among)})
        in_text = [tuple(map(stem, choice)) for each in phrases if each.field == "text" for choice in each.choices[:1]]
        if in_text and not self._words:
            ids = []
        if (self._in_pdfs or in_text) and (limit is None or len(ids) < limit):
            matching = snapshot.ids(self.matching().query, self._among)
            ranked = snapshot.user.in_pdfs(self._stems or in_text, ranked=True) if len(matching) > len(ids) else []
            ids += [*filter(matching.tester(), ranked), *matching]
        return list(dict.fromkeys(ids))[:limit]

    def _mine_first(self, scores: Mapping[int, float]) -> list[int]:
        """The papers by score, with the user's own ahead of their equals."""
        is_mine = self._snapshot.user.mine.tester()
        return sorted(scores, key=lambda paper: -scores[paper] * (_MINE if is_mine(paper) else 1))

    @property
    def is_question(self) -> bool:
        """Whether the words are a question or a description, rather than a few remembered ones."""
        return len(self._words) >= _QUESTION_WORDS or sum(not word.needed for word in self._words) > 2

    @property
    def question(self) -> str:
        """What the model is asked. It is "" for a search that is too short to gain from meaning."""
        is_long = sum(word.needed for word in self._words) >= _MEANING_WORDS or self.is_question
        return " ".join(self._query.free) if is_long else ""

    def closest(self, limit: int, meaning: Meaning | None) -> tuple[list[int], frozenset[int]]:
        """The best papers by words and meaning, full matches or not, and those of them that words did not find."""
        if not (meaning and self.question):
            return self._mine_first(self._by_words(limit, widen=self.is_question)), frozenset()
        scores, narrowing = self._by_words(max(limit, _FUSED), widen=False), self._filters()
        among = narrowing.among
        allowed = self._snapshot.ids(all_of(narrowing.conditions), among) if narrowing.conditions else among
        by_words = self._mine_first(scores)[: max(limit, MOST_PARTIAL)]
        first = [] if self.is_question else by_words[:_WORDS_FIRST]
        ids = list(dict.fromkeys(first + self._mine_first(meaning(self.question, scores, allowed))))[:limit]
        return ids, frozenset(ids).difference(by_words)

    def _by_words(self, limit: int, *, widen: bool) -> dict[int, float]:
        """The scores of the papers closest to having every word. `widen` adds the words that the best few share."""
        snapshot, words, is_question = self._snapshot, self._doubted or self._words, self.is_question
        if sum(word.needed and not word.bound for word in words) + any(word.bound for word in words) < 2:
            return {}
        weights = ranking.QUESTION if is_question else ranking.RECALL
        if is_question:
            words = self._words
        shared: dict[str, float] = {}
        narrowing = self._filters()

        def scored(part: Part) -> IndexQuery:
            found = ranking.partial(snapshot, part, words, weights)
            found += [(Occur.Should, part.weighted("text", each, weight)) for each, weight in shared.items()]
            return all_of(found + narrowing.conditions)

        if widen:
            best = {paper: score for score, paper in snapshot.best(scored, ranking.ANSWERS, narrowing.among)}
            answers = [(best[paper.id], paper) for paper in self._papers.get(best)]
            own = sum(word.weight for word in words if word.needed and (word.known or word.corrections))
            shared = {each: _FEEDBACK * own * share for each, share in ranking.shared_terms(snapshot, answers).items()}
        return {paper: score for score, paper in snapshot.best(scored, limit, narrowing.among)}

    def corrections(self, best: int | None) -> dict[str, str]:
        """For each corrected word, the correction that the best paper has, else the likeliest."""

        def in_best(correction: str) -> bool:
            both = [(Occur.Must, term("id", best or 0)), (Occur.Must, term("text", stem(correction)))]
            return self._snapshot.count(all_of(both)) > 0

        return {
            word.typed: next(filter(in_best, word.corrections), next(iter(word.corrections)))
            for word in self._words
            if word.corrections
        }

    def _recalls_title(self, best: int, marks: Marks) -> bool:
        """Whether most of the words are in the best match's title. That paper is then the answer."""
        titles = [paper.title for paper in self._papers.get([best])]
        in_title = sum(len(words(title[start:end])) for title in titles for start, end in marks.find(title))
        return 2 * in_title > sum(word.needed for word in self._words)

    def run(
        self, limit: int | None, facets: Sequence[str], *, partial: bool, meaning: Meaning | None = None
    ) -> Matches:
        total, counts = self.count(facets)
        ids = self.full(limit) if total and limit != 0 else []
        room = MOST_PARTIAL if limit is None else min(MOST_PARTIAL, limit - len(ids))
        question, by_meaning = "", frozenset[int]()
        marks = marks_for(self._query, self._words)
        if partial and room > 0:
            if not total or (self.is_question and total < MOST_PARTIAL and not self._recalls_title(ids[0], marks)):
                question = self.question
            closest = [] if self.is_question else self._with_neighbours(room + len(ids))
            marks = marks_for(self._query, self._doubted or []) if closest else marks
            if total < FEW or (meaning and question):
                others, by_meaning = self.closest(room + len(ids), meaning if question else None)
                closest, by_meaning = closest + others, by_meaning.difference(closest)
            closest = [paper for paper in dict.fromkeys(closest) if paper not in ids][:room]
            ids, by_meaning = ids + closest, by_meaning.intersection(closest)
        corrections = self.corrections(ids[0] if ids else None)
        if corrections and self._in_pdfs and not self._snapshot.count(all_of(ranking.matching(self._words))):
            corrections = {}  # only the words as they were typed found anything
        advised = unknown_filter(self._query) if self._words else ""  # a key may hold a colon
        advised = advised or ("" if total else advice(self._snapshot, self._query))
        return Matches(ids, total, counts, corrections, marks, advised, question, by_meaning)
