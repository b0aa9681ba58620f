"""Whether two records, which share a fingerprint, are of one paper. docs/formats.md states the rules.

Ids decide where there are any, and so does a sign of another work, such as "Part II" or a second edition. Otherwise
each field adds its weight or takes it away, so that one bad field does not outweigh five good ones.
"""

import re
from functools import cached_property

from rapidfuzz.distance import OSA

from shortlist.matching.fingerprints import abstract_letters, title_letters
from shortlist.matching.places import place_of, publisher_doi, same_venue
from shortlist.matching.titles import Likeness, is_common_title, likeness, numbered_apart
from shortlist.model import Paper
from shortlist.record.description import is_preprint
from shortlist.text.language.folding import STOP_WORDS, letters, words
from shortlist.text.metadata.names import authors_of, surname

NEAR_YEARS = 2  # between a preprint and its paper
PARTS_OF_BOOKS = ("incollection", "inbook")
_SHORT_TITLE = 6  # words: a column's title, which comes again in each issue, has fewer
_ARTICLE_PAGES = 4  # an abstract or a letter has fewer, and shares them with others
_LONGEST_ARTICLE = 60  # a range of more pages is that of a meeting's whole supplement
_WHOLE_WORKS = {"book": "book", "phdthesis": "thesis", "mastersthesis": "master's thesis", "patent": "patent"}
_WHOLE_WORKS |= {"software": "software", "dataset": "dataset"}
_DATED_WORKS = ("techreport", "software", "dataset", "online", "manual")
_NO_PERSON = re.compile(r"(?i)\b(?:anon|anonymous|investigators|network|society|association|study|trial|council)\b")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
ENOUGH = 9  # the weight that joins two records: a long title and the authors, with nothing against
_TITLE_WEIGHTS = {Likeness.SAME: 6, Likeness.SLIP: 5, Likeness.CUT: 1, Likeness.LOOSE: -3, Likeness.UNLIKE: -12}


def authors_agree(first: Paper, second: Paper) -> bool:
    """Whether most of the shorter list's surnames are in the longer one, one misread letter aside."""
    fewer, more = sorted((first.authors, second.authors), key=len)
    known = {word for name in more for word in words(name) if len(word) > 1 or not word.isascii()}

    def is_known(name: str) -> bool:
        return name in known or (len(name) > 4 and any(OSA.distance(name, each) == 1 for each in known))

    return 2 * sum(is_known(last) for name in fewer[:50] for last in words(surname(name))[-1:]) > len(fewer[:50])


def _is_by_a_group(paper: Paper) -> bool:
    return all(name.organisation or _NO_PERSON.search(name.spoken) for name in authors_of(paper)[:3])


def _weight(agrees: bool | None, gain: int, loss: int) -> int:
    return 0 if agrees is None else gain if agrees else -loss


def _same(first: object, second: object) -> bool | None:
    return first == second if first and second else None


def _differ(first: object, second: object) -> bool:
    return bool(first and second and first != second)


def _agree(first: object, second: object) -> bool:
    return bool(first and first == second)


def _edition(paper: Paper) -> str:
    named = words(paper.details.get("edition", ""))[:1]
    return "".join(str(_ORDINALS.index(n) + 1) if n in _ORDINALS else re.sub(r"(?<=\d)\D+", "", n) for n in named)


def _version(paper: Paper) -> str:
    """R gives a package's in the note."""
    noted = re.search(r"(?i)\bversion v?(\d\S*)", paper.details.get("note", ""))
    return paper.details.get("version", "").lstrip("v") or (noted[1] if noted else "")


def _own_number(paper: Paper) -> list[str]:
    """The digits of a report's or a patent's number."""
    return re.findall(r"\d", paper.details.get("number", "")) if paper.kind in ("techreport", "patent") else []


def _is_dated(paper: Paper) -> bool:
    """Whether it is a kind of work that comes again under one title, as an organisation's yearly report does."""
    return paper.kind in _DATED_WORKS or (paper.kind == "misc" and not paper.venue and _is_by_a_group(paper))


def _isbns(paper: Paper) -> set[str]:
    """The nine digits that a book's ISBN-10 and ISBN-13 share."""
    return set(re.findall(r"(?:97[89])?(\d{9})[\dXx]", paper.details.get("isbn", "").replace("-", "")))


def _is_web_page(paper: Paper) -> bool:
    """BibLaTeX calls a preprint "online" too."""
    how_published = paper.details.get("howpublished", "").lower()
    is_on_a_site = "://" in how_published or "blog" in f"{paper.url} {how_published}"
    is_posted = paper.kind == "online" or (paper.kind == "misc" and is_on_a_site)
    return is_posted and not (paper.doi or paper.arxiv_id or paper.openreview_id or is_preprint(paper))


def _abstract_fits(paper: Paper) -> bool:
    """Whether the abstract is about what the title names, as a publisher's stock text would not."""
    telling = {word[:5] for word in words(paper.title) if word not in STOP_WORDS}
    return 2 * len(telling & {word[:5] for word in words(paper.abstract)}) >= max(len(telling), 3)


class _Pair:
    """The evidence on two records."""

    def __init__(self, first: Paper, second: Paper) -> None:
        self.a, self.b = first, second
        self.here, self.there = place_of(first), place_of(second)
        self.titled = not (first.title_derived or second.title_derived)
        self.years_apart = abs(first.year - second.year) if first.year and second.year else 0
        self.has_preprint = is_preprint(first) or is_preprint(second)
        self.has_chapter = first.kind in PARTS_OF_BOOKS or second.kind in PARTS_OF_BOOKS

    @cached_property
    def titles(self) -> Likeness:
        return likeness(self.a.title, self.b.title) if self.titled else Likeness.UNLIKE

    @cached_property
    def authors(self) -> bool | None:
        """Whether they agree, or None if either has none, or names a group where the other names its members."""
        if not (self.a.authors and self.b.authors):
            return None
        return authors_agree(self.a, self.b) or (None if _is_by_a_group(self.a) != _is_by_a_group(self.b) else False)

    @cached_property
    def venues(self) -> bool | None:
        return None if self.has_preprint else same_venue(self.a, self.b)

    @cached_property
    def same_abstract(self) -> bool:
        return _agree(abstract_letters(self.a), abstract_letters(self.b))

    @cached_property
    def has_long_title(self) -> bool:
        return min(len(words(paper.title)) for paper in (self.a, self.b)) >= _SHORT_TITLE

    @cached_property
    def pages(self) -> bool | None:
        """Whether they share a page, or None if that cannot be told."""
        here, there = self.here, self.there
        if not (here.first_page and here.last_page and there.first_page and there.last_page) or self.has_preprint:
            return None
        if here.first_page <= there.last_page and there.first_page <= here.last_page:
            return True
        is_numbered = here.has_article_number != there.has_article_number or (here.first_page == 1) != (
            there.first_page == 1
        )
        is_numbered &= here.is_supplement == there.is_supplement
        return None if is_numbered and self.has_long_title and not self.years_apart else False

    @property
    def same_place(self) -> bool:
        return bool(self.pages and _agree(self.here.volume, self.there.volume) and self.years_apart <= 1)

    @property
    def printed_apart(self) -> bool:
        return self.place_weight < 0

    @property
    def place_weight(self) -> int:
        """What volume, issue and pages say. Short pieces share their pages, and a column has the same in each issue."""
        here, there = self.here, self.there
        is_same_span = (here.first_page, here.last_page) == (there.first_page, there.last_page)
        is_own_span = is_same_span and _ARTICLE_PAGES <= here.length <= _LONGEST_ARTICLE
        is_other_year = bool(self.years_apart) and _differ(here.volume, there.volume)  # two fields, and no slip
        is_told_by_pages = bool(self.pages and (self.has_long_title or is_own_span)) and not is_other_year
        weight = _weight(self.pages, 6 if is_own_span else 2, 12)
        weight += _weight(_same(here.volume, there.volume), 2, 4 if is_told_by_pages else 9)
        weight += _weight(_same(here.issue, there.issue), 1, 2 if is_told_by_pages else 10)
        if here.is_supplement != there.is_supplement and not (self.pages or _agree(here.volume, there.volume)):
            # A meeting's abstract often comes again as an article, which is longer.
            printed = there if here.is_supplement else here
            is_as_short = printed.first_page and printed.length <= 2 and not (here.is_known and there.is_known)
            weight -= 0 if is_as_short and not self.years_apart else 6
        return weight

    @property
    def year_weight(self) -> int:
        if not self.years_apart:
            return int(bool(self.a.year and self.b.year))
        if self.venues is None:
            return 0 if self.years_apart <= NEAR_YEARS else -6
        is_online_first = self.here.is_known != self.there.is_known
        is_one_volume = _agree(self.here.volume, self.there.volume) and self.has_long_title
        return -8 if self.years_apart > 1 else -1 if is_online_first or is_one_volume or self.pages else -4

    @property
    def weight(self) -> int:
        a, b = self.a, self.b
        title = _TITLE_WEIGHTS[self.titles]
        if is_common_title(a.title):
            is_alike = (a.venue, a.year, a.details) == (b.venue, b.year, b.details)
            is_alike &= not (_differ(a.abstract, b.abstract) or _differ(a.url, b.url))
            title = min(title, 3 if is_alike else -1 if self.same_place else -12)
        elif self.titles is Likeness.CUT and (self.here.is_supplement or self.there.is_supplement):
            title = _TITLE_WEIGHTS[Likeness.LOOSE]  # one group has many abstracts on a page, with titles alike
        authors = -2 if self.authors is None else _weight(self.authors, 3, 7)
        return title + authors + _weight(self.venues, 2, 4) + self.year_weight + self.place_weight

    @property
    def are_other_editions(self) -> bool:
        """Whether they are a thesis and an article, say, a paper and its blog post, or two editions or versions."""
        a, b = self.a, self.b
        kinds_count = "misc" not in (a.kind or "misc", b.kind or "misc") and not self.same_place
        if kinds_count and _WHOLE_WORKS.get(a.kind or "") != _WHOLE_WORKS.get(b.kind or ""):
            return True
        if any(_differ(told(a), told(b)) for told in (_edition, _version, _own_number)):
            return True
        if self.years_apart and _is_dated(a) and _is_dated(b) and not self.has_preprint:
            return True
        if _is_web_page(a) != _is_web_page(b) and not _agree(a.url, b.url) and all(p.kind or p.venue for p in (a, b)):
            return True
        is_book = "book" in (a.kind, b.kind) or (self.has_chapter and not self.has_preprint)
        return is_book and bool(self.years_apart) and not _isbns(a) & _isbns(b)

    def by_doi(self) -> bool:
        """Chapters may all carry their book's DOI, and abstracts their supplement's."""
        is_shared = self.has_chapter or self.here.is_supplement or self.there.is_supplement
        if self.titles >= Likeness.CUT or not self.titled:
            return True
        is_doubted = is_shared or self.printed_apart
        return not is_doubted and (self.authors is not False or self.titles is Likeness.LOOSE)

    def by_abstract(self) -> bool:
        """A book's blurb or a publisher's stock text is no evidence."""
        if not self.titled:
            return True
        is_common = is_common_title(self.a.title)
        if (
            self.venues is False
            and (self.years_apart or self.here.is_known or self.there.is_known)
            and not self.same_place
        ):
            return False
        if self.titles is Likeness.SAME and not is_common:
            return True
        if self.has_chapter or is_common or self.authors is False:
            return False
        if self.authors:
            return self.a.venue != self.b.venue or self.titles >= Likeness.LOOSE
        return _abstract_fits(self.a) and _abstract_fits(self.b)


def _is_own_export(first: Paper, second: Paper) -> bool:
    """Whether two papers with one key agree in all that an export holds, even if they have no authors."""
    told = [(title_letters(p), p.authors, p.year, p.doi, p.url) for p in (first, second)]
    return first.key == second.key and told[0] == told[1] and not _differ(first.venue, second.venue)


def same_as_guessed(first: Paper, second: Paper) -> bool:
    """For two records of which one was read from a PDF, where the year and some names may be wrong or missing."""
    if _agree(first.doi, second.doi) or _agree(first.arxiv_id, second.arxiv_id):
        return True
    if _differ(publisher_doi(first), publisher_doi(second)) or _differ(first.arxiv_id, second.arxiv_id):
        return False
    pair = _Pair(first, second)
    if pair.titles < Likeness.SLIP or is_common_title(first.title) or numbered_apart(first.title, second.title):
        return pair.same_abstract
    ours, theirs = ({letters(surname(name)) for name in paper.authors} for paper in (first, second))
    return bool(ours & theirs) if ours and theirs else len(words(first.title)) > 3


def same_paper(first: Paper, second: Paper) -> bool:
    if _agree(first.arxiv_id, second.arxiv_id) or _agree(first.openreview_id, second.openreview_id):
        return True
    pair, same_doi = _Pair(first, second), _agree(first.doi, second.doi)
    if pair.titled and numbered_apart(first.title, second.title):
        is_cut_short = pair.titles is Likeness.CUT and not (
            "part" in words(first.title) and "part" in words(second.title)
        )
        return same_doi and is_cut_short
    if same_doi:
        return pair.by_doi()
    if _differ(publisher_doi(first), publisher_doi(second)) or _differ(first.arxiv_id, second.arxiv_id):
        return False
    if pair.are_other_editions or (_differ(*(p.details.get("pmid") for p in (first, second))) and not pair.same_place):
        return False
    if not pair.printed_apart and (_is_own_export(first, second) or (pair.same_abstract and pair.by_abstract())):
        return True
    return pair.weight >= ENOUGH
