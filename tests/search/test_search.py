import json

import pytest
from processes import sql

from shortlist import ShortlistError
from shortlist.search.query import quoted
from shortlist.text.language import folding


@pytest.fixture
def titles(library):
    """titles("query") gives the titles of its full matches, best first."""
    return lambda query: [p.title for p in library.search(query).papers if not p.partial]


@pytest.fixture
def shelf(add):
    """shelf("A title", ...) imports papers that have nothing else."""
    return lambda *titles: add(*({"title": title} for title in titles))


def test_a_typo_finds_the_four_spiking_abstracts_first_and_says_so(samples):
    results = samples.search("spikng")
    assert ["spiking" in p.abstract.lower() for p in results.papers[:5]] == [True] * 4 + [False]
    assert results.corrections == {"spikng": "spiking"}
    assert samples.search("spikng venue:icml").venues == {"ICML": results.venues["ICML"]}


@pytest.mark.parametrize("typed", ["rpotein", "orotein", "rotein", "protien", "prottein", "protei", "prtoein foldng"])
def test_a_slip_anywhere_in_a_word_is_forgiven(shelf, titles, typed):
    shelf("Protein folding", "Robot grasping")
    assert titles(typed) == ["Protein folding"]


def test_a_real_word_is_not_corrected(shelf, titles, library):
    shelf("Trail running", *(f"Trial number {n}" for n in range(20)))
    assert titles("trail") == ["Trail running"]
    assert library.search("trail").corrections == {}


def test_a_correction_never_outranks_what_was_typed(add, library):
    add({"title": "Notes", "abstract": "A long text that mentions learing once, among many other words."})
    add(*({"title": f"Learning {n}"} for n in range(150)))
    results = library.search("learing ")
    assert (results.papers[0].title, results.total) == ("Notes", 1)
    assert all(paper.partial and paper.title.startswith("Learning") for paper in results.papers[1:])
    assert len(results.papers) > 10


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        *(
            (w, t)
            for w in ("Self-supervised", "Self supervised", "Selfsupervised")
            for t in ("self supervised", "self-supervised", "selfsupervised")
        ),
        ("Képes", "kepes"),
        ("Kepes", "Képes"),
        ("Łukasz Weiß", "lukasz weiss"),
        ("O’Brien", "O'Brien"),
        ("O'Brien", "obrien"),
        ("GPT-4o", "gpt4o"),
        ("$SE(3)$", "SE(3)"),
        ("$\\beta$-VAE", "β-vae"),
        ("β-VAE", "beta vae"),
        ("Networks", "network"),
        ("Optimization", "optimizing"),
        ("基于深度学习的图像识别", "深度学习"),
        ("Нейронные сети", "НЕЙРОННЫЕ"),
        ("Нейронные сети", "нейроные"),
    ],
)
def test_spellings_find_each_other(shelf, titles, written, typed):
    paper, _ = shelf(f"{written} revisited", "Something else")
    assert titles(typed) == [paper.title]


@pytest.mark.parametrize(
    ("typed", "wanted", "other"),
    [
        ("C++", "Fast C++ kernels", "Vitamin C levels"),
        ("SE(3)", "On SE(3) flows", "SE blocks in 3 steps"),
        ("GPT-4o", "Testing GPT-4o", "GPT-4 and 4o"),
        ("学习", "机器学习", "习惯与学校"),
    ],
)
def test_symbols_and_pieces_stay_together(shelf, titles, typed, wanted, other):
    shelf(other, wanted)
    assert titles(typed) == [wanted]


@pytest.mark.parametrize("typed", ["c", "co", "con", "conj"])
def test_an_unfinished_word_reaches_a_rare_completion(shelf, titles, typed):
    common = "control context convex contrast concept consistent content continual contact convolution".split()
    shelf(*(f"{word} {n}" for word in common for n in range(3)), "Zebra conjugacy", "Zebra stripes")
    assert titles(f"zebra {typed}") == ["Zebra conjugacy"]


def test_acronyms_are_learned_from_the_librarys_own_abstracts(add, shelf, titles):
    shelf("Only SNNs here", "A spiking neural network alone")
    assert titles("snn") == ["Only SNNs here"]
    add({"title": "Definer", "abstract": "We study Spiking Neural Networks (SNNs) at length."})
    assert len(titles("snn")) == len(titles("spiking neural networks")) == 3


@pytest.mark.parametrize(
    "pasted",
    [
        "10.1000/XYZ.1",
        "https://doi.org/10.1000/xyz.1",
        "doi:10.1000/xyz.1",
        "arXiv:1706.03762v5",
        "https://arxiv.org/abs/1706.03762",
        "vaswani2017attention",
        "Attention Is All You Need",
    ],
)
def test_a_pasted_title_identifier_or_key_finds_its_paper_first(add, titles, pasted):
    add(
        {"title": "Attention, attention: you need all attention", "abstract": "Attention is all you need, 1706."},
        {
            "title": "Attention Is All You Need",
            "authors": ["Ashish Vaswani"],
            "year": 2017,
            "doi": "10.1000/xyz.1",
            "arxiv_id": "1706.03762",
        },
    )
    assert titles(pasted)[0] == "Attention Is All You Need"


def test_partial_matches_follow_are_marked_and_are_not_counted(add, library):
    add({"title": "Graph kernels", "venue": "A"}, {"title": "Graph diffusion", "venue": "B"}, {"title": "Unrelated"})
    results = library.search("graph diffusion")
    assert [(p.title, p.partial) for p in results.papers] == [("Graph diffusion", False), ("Graph kernels", True)]
    assert (results.total, results.venues) == (1, {"B": 1})
    for exact in (
        '"graph diffusion"',
        "title:graph title:diffusion",
        "graph diffusion venue:b",
        "graph diffusion -kernels",
    ):
        assert len(library.search(exact).papers) == 1


def test_a_long_query_prefers_its_own_word_forms_when_others_crowd_in(shelf, library):
    shelf("Robust control of soft robot arms", *(f"Robustness controllers softly robotic arm {n}" for n in range(12)))
    results = library.search("robust control soft robot arms")
    assert (results.total, len(results.papers)) == (1, 13)


def test_a_question_in_plain_words_finds_its_topic(samples):
    best = samples.search("how can speech be decoded from brain recordings of many different people").papers[0]
    assert "decoding of speech" in best.abstract


def test_notes_tags_authors_and_keywords_are_searched_at_once(add, library, titles):
    (paper,) = add({"title": "Plain", "authors": ["Ada Lovelace"], "keywords": ["looms"]})
    library.set_note(paper.id, "remarkable appendix")
    library.add_tag([paper.id], "history/engines")
    for query in (
        "lovelace",
        "looms",
        "apendix",
        "engines",
        "plain appendix",
        "note:remarkable",
        "tag:history",
        "#history",
        "author:lovelase",
        'author:"ada lovelace"',
        "keyword:loom",
        "source:papers",
    ):
        assert titles(query) == ["Plain"], query
    for query in ("title:lovelace", "abstract:plain", "tag:hist", "-has:note"):
        assert titles(query) == [], query


def test_a_paper_that_was_just_changed_still_ranks_among_the_others(samples):
    best, *_, worst = [p.id for p in samples.search("neural").papers]
    samples.set_status([best, worst], "queued")
    after = [p.id for p in samples.search("neural").papers]
    assert best in after[:2]
    assert worst in after[-2:]


def test_each_sort_order(add, library, titles):
    _, apple = add({"title": "Zebra", "year": 2001}, {"title": "apple", "year": 1999})
    (mango,) = add({"title": "Mango", "year": 2020})
    library.rate([apple.id], 5)
    library.rate([mango.id], 2)
    assert titles("sort:year") == titles("sort:added") == titles("") == ["Mango", "Zebra", "apple"]
    assert titles("sort:title") == titles("sort:rating") == ["apple", "Mango", "Zebra"]
    assert titles("sort:-year") == ["apple", "Zebra", "Mango"]


def test_an_overlong_query_and_a_negative_limit_are_refused(library):
    with pytest.raises(ShortlistError, match="2,000"):
        library.search("a " * 2000)
    with pytest.raises(ShortlistError, match="negative"):
        library.search("", limit=-1)


def test_highlights_cover_corrections_forms_and_unfinished_words(samples):
    text = "Spiking networks and spikes in the cortex"
    marks = samples.searches.find("spikng the cort").marks
    assert [text[start:end] for start, end in marks.find(text)] == ["Spiking", "spikes", "cortex"]


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("kepes", "Képes"),
        ("elan", "Élan"),
        ("c++", "C++"),
        ("means++", "means++"),
        ("学习", "学习"),
        ("сети", "сети"),
        ('"flow matching"', "Flow-Matching"),
    ],
)
def test_highlights_follow_the_same_folding_as_the_search(shelf, library, query, marked):
    text = "Képes, Élan, C++, means++ and 机器学习, сети, overflow matching, Flow-Matching"
    shelf(text)
    assert [text[start:end] for start, end in library.searches.find(query).marks.find(text)] == [marked]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("x au", "x author:"),
        ("author:lov", "author:lovelace"),
        ("-tag:m", "-tag:ml"),
        ("venue:icml,nat", 'venue:icml,"nature physics"'),
        ('venue:"nature p', 'venue:"nature physics"'),
        ("status:di", "status:dismissed"),
    ],
)
def test_completion(add, library, typed, first):
    add({"title": "T", "authors": ["Ada Lovelace"], "venue": "Nature Physics", "tags": ["ml/snn"]})
    assert library.searches.complete(typed)[0][1] == first


@pytest.mark.parametrize("query", ["icml 2020 bandits", "bandits icml year:202", "icml bandits year:2019..20"])
def test_a_venue_or_year_needs_no_field_and_a_year_may_be_half_typed(add, titles, query):
    add(
        {"title": "Linear bandits", "venue": "ICML", "year": 2020},
        {"title": "Dueling bandits", "venue": "ICML", "year": 2014},
        {"title": "Sleeping bandits", "venue": "COLT", "year": 2020},
    )
    assert titles(query) == ["Linear bandits"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("venue: icml", {"Image diffusion"}),
        ("diffusion NOT image", {"Text diffusion"}),
        ("text OR flow", {"Text diffusion", "Flow"}),
        ("venue:icml OR venue:colt", {"Image diffusion", "Flow"}),
    ],
)
def test_habits_from_other_search_boxes(add, titles, query, found):
    add({"title": "Image diffusion", "venue": "ICML"}, {"title": "Text diffusion"}, {"title": "Flow", "venue": "COLT"})
    assert set(titles(query)) == found


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("venue:icm", "no venue “icm”: try icml"),
        ("status:qeued", "no status “qeued”: try queued"),
        ("tag:nope", "no tag “nope”"),
        ("vneue:icml qqq", "no field “vneue”: try venue"),
        ("status:queued", ""),
    ],
)
def test_a_mistaken_filter_is_named(samples, query, advice):
    assert samples.searches.find(query).advice == advice


@pytest.mark.parametrize("awkward", ['a "quote"', "back\\slash", 'x"}, {"id": 9', "Képes 量子", "tab\tbed"])
def test_any_text_in_any_field_can_be_indexed_and_found(library, add, awkward):
    text = f"{awkward} quokka"
    (paper,) = add({"title": text, "authors": [text], "keywords": [text], "abstract": text, "venue": text})
    library.set_note(paper.id, f"{awkward}\nquokka")
    library.add_tag([paper.id], text)
    library.lists.create(text, "")
    library.lists.add(library.lists.all()[0].name, [paper.id])
    paper = library.get(paper.id)
    queries = [f"{field}:quokka" for field in ("title", "author", "keyword", "abstract", "note")]
    queries += [
        f"{field}:{quoted(value)}"
        for field, value in (("venue", paper.venue), ("tag", paper.tags[0]), ("list", library.lists.all()[0].name))
    ]
    assert [query for query in queries if library.search(query).venues != {paper.venue: 1}] == []


def test_authors_that_another_tool_stored_with_escapes_are_found(shelf, library, titles):
    shelf("Kernels")
    sql(library.path, "UPDATE papers SET authors = ?", json.dumps(["A. Képes\nB. Second"]))
    assert titles("author:kepes author:b") == ["Kernels"]


def test_a_whole_title_comes_before_longer_ones_that_hold_it(add, titles):
    crowd = {"abstract": "Graph kernels, and more graph kernels."}
    add({"title": "Graph kernels for graph kernels"} | crowd, {"title": "Kernels graph"}, {"title": "Graph kernels"})
    assert titles("graph kernels")[0] == "Graph kernels"


def test_the_forms_of_a_word_share_a_stem():
    assert [folding.stem(word) for word in ["learning", "learns", "robust", "量"]] == [
        "learn",
        "learn",
        "robust",
        "量",
    ]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *(("import_id", value) for value in ("", "abc", 1.5, None)),
        *((column, b'["zed"]') for column in ("authors", "keywords")),
        *((column, b"zed") for column in ("key", "venue", "url", "doi", "arxiv_id", "decision")),
        ("year", 2020.5),
    ],
)
def test_a_value_of_another_type_from_another_tool_stops_no_search(shelf, library, titles, column, value):
    shelf("Kernels")
    sql(library.path, f"UPDATE papers SET {column} = ?", value)
    assert titles("kernels sort:year") == ["Kernels"]
