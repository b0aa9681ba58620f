import pytest
from hypothesis import given
from hypothesis import strategies as st

from shortlist.text.language.derived_titles import around_contribution, derive_label
from shortlist.text.language.folding import words

_OPENING = "Large Language Models (LLMs) are slow to serve. "


@pytest.mark.parametrize(
    ("rest", "label"),
    [
        ("We propose Sparse Token Routing (STR), which skips layers.", "STR: Sparse Token Routing"),
        (
            "We introduce QuickServe, a scheduler for batched decoding. It is fast.",
            "QuickServe: a scheduler for batched decoding",
        ),
        (
            "We present a cache that predicts its own misses, called Foresee. Foresee is fast.",
            "Foresee: a cache that predicts its own misses",
        ),
        ("We propose a new bound on the cost of decoding with LLMs.", "Bound on the cost of decoding with LLMs"),
        ("We study how batch size affects latency on GPUs.", "How batch size affects latency on GPUs"),
    ],
)
def test_a_label_says_what_is_introduced_name_first(rest, label):
    assert derive_label(_OPENING + rest) == label


def test_the_samples_get_distinct_labels_of_their_own_words(samples):
    papers = samples.search("").papers
    assert "DeepTAGE: Deep Temporal-Aligned Gradient Enhancement" in {p.title for p in papers}
    assert len({p.title for p in papers}) == 38
    for paper in papers:
        assert paper.title_derived
        assert not paper.authors
        assert set(words(paper.title)) <= set(words(paper.abstract)) | {"a"}


@given(
    st.text(min_size=1).filter(str.strip)
    | st.lists(
        st.sampled_from(["We propose ", "ABC", " (", ")", ", a ", "called ", ". ", "$", "x" * 90, " "]), min_size=1
    )
    .map("".join)
    .filter(str.strip)
)
def test_any_abstract_gets_a_short_label(abstract):
    assert 0 < len(derive_label(abstract)) <= 140


@pytest.mark.parametrize(
    ("abstract", "label"),
    [
        (
            "Ice is hard to map. We propose to use radar to address the problem because it is cheap. "
            "Then we introduce sled-mounted antennas and couple them to a glacier model.",
            "Introduce sled-mounted antennas and couple them to a glacier model",
        ),
        (
            "We find that when asked about the weather, most barometers (brass, glass) lag behind the storm.",
            "Most barometers lag behind the storm",
        ),
    ],
)
def test_a_label_says_what_the_paper_does(abstract, label):
    assert derive_label(abstract) == label


@pytest.mark.parametrize(
    ("before", "said", "after"),
    [
        ("Owls hunt, e.g. Tyto does.", "We propose a count, after Smith et al. (2020), of 3.5 nests.", "It works."),
        ("We know little.", "In this work, we count owls.", "Finally, we present a map."),
        ("", "We show that owls see.", ""),
        ("Owls are counted. The count is low.", "", ""),
    ],
)
def test_the_sentence_that_says_what_a_paper_does_is_found(before, said, after):
    assert around_contribution(f"{before} {said} {after}".strip()) == (before, said, after)
