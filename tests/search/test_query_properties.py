"""No typed string raises, and filters agree with a naive evaluation."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import commit_index

from shortlist import Library
from shortlist.model import STATUSES
from shortlist.search.query import FIELDS

VENUES = ["ICML", "ICLR", "Nature Physics"]
TAGS = ["ml", "ml/snn", "done"]
WORDS = ["graph", "kernel", "robot", "flow"]


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    """Sixty random papers: half of the user's changes are in the index, and half are laid over it."""
    folder, rng = tmp_path_factory.mktemp("stocked"), random.Random(1)
    records = [
        {
            "title": f"{rng.choice(WORDS)} {rng.choice(WORDS)} {n}",
            "abstract": " ".join(rng.sample(WORDS, 2)),
            "venue": rng.choice([*VENUES, None]),
            "year": rng.choice([2021, 2023, 2025, None]),
            "decision": rng.choice(["oral", "poster", None]),
        }
        for n in range(60)
    ]
    (folder / "papers.json").write_text(json.dumps(records))
    with Library.open(folder / "library.db") as library:
        library.import_files([folder / "papers.json"])
        for _ in range(2):
            commit_index(library)
            for paper in rng.sample(range(1, 61), 25):
                library.set_status([paper], rng.choice(STATUSES))
                library.rate([paper], rng.choice([None, 1, 3, 5]))
                library.add_tag([paper], rng.choice(TAGS))
                library.set_note(paper, rng.choice(["", *WORDS]))
        yield library


def _one_of(field, values, test):
    return st.lists(st.sampled_from(values), min_size=1, max_size=2).map(
        lambda chosen: (f"{field}:" + ",".join(f'"{v}"' for v in chosen), lambda p: any(test(p, v) for v in chosen))
    )


def _range(field, values):
    ends = st.sampled_from([None, *values])
    return (
        st.tuples(ends, ends)
        .filter(lambda e: any(e) and (e[0] or 0) <= (e[1] or 9999))
        .map(
            lambda e: (
                f"{field}:{e[0] or ''}..{e[1] or ''}",
                lambda p: (e[0] or 1) <= (getattr(p, field) or 0) <= (e[1] or 9999),
            )
        )
    )


CLAUSES = st.one_of(
    _one_of("venue", [*VENUES, "nowhere"], lambda p, v: p.venue == v),
    _one_of("status", STATUSES, lambda p, v: p.status == v),
    _one_of("decision", ["oral", "poster"], lambda p, v: p.decision == v),
    _one_of("tag", TAGS, lambda p, v: any(t == v or t.startswith(f"{v}/") for t in p.tags)),
    _one_of("has", ["note", "rating"], lambda p, v: bool(getattr(p, v))),
    _one_of("year", [2021, 2022, 2025], lambda p, v: p.year == v),
    *(
        _one_of(field, WORDS, lambda p, v, field=field: v in getattr(p, field))
        for field in ("title", "abstract", "note")
    ),
    _range("year", [2021, 2022, 2025]),
    _range("rating", [1, 3, 4]),
    st.sampled_from(WORDS).map(lambda w: (w, lambda p: w in f"{p.title} {p.abstract} {p.note}")),
    st.just(('"graph kernel"', lambda p: "graph kernel" in p.title or "graph kernel" in p.abstract)),
)


@given(st.lists(st.tuples(CLAUSES, st.booleans()), max_size=3))
@settings(max_examples=300)
def test_filters_agree_with_a_naive_evaluation(stocked, clauses):
    query = " ".join(("-" if negated else "") + text for (text, _), negated in clauses)
    papers = stocked.papers.get(stocked.papers.all_ids())
    wanted = [p for p in papers if all(test(p) != negated for (_, test), negated in clauses)]
    results = stocked.search(query, limit=None)
    assert sorted(p.id for p in results.papers if not p.partial) == [p.id for p in wanted]
    assert results.total == len(wanted)
    assert results.venues == {v: n for v in VENUES if (n := sum(p.venue == v for p in wanted))}


PIECES = [
    *(f"{field}:" for field in FIELDS),
    *WORDS,
    *'-",.:*()\\/#+ <>',
    "..",
    "2023",
    "9" * 30,
    "the",
    "\0",
    "\ud800",
    "学",
    "İ",
    "²",
]


@given(st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
@settings(max_examples=600)
def test_no_typed_string_raises(stocked, text):
    results = stocked.search(text, limit=5)
    assert sum(not p.partial for p in results.papers) == min(5, results.total)
    assert all(isinstance(query, str) for _, query in stocked.searches.complete(text))
