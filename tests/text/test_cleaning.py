import pytest
from hypothesis import given
from hypothesis import strategies as st

from shortlist.text.markup.clean import clean_abstract, clean_line
from shortlist.text.metadata.links import arxiv_id_in, doi_in
from shortlist.text.metadata.names import parsed, people


@pytest.mark.parametrize(
    ("raw", "read"),
    [
        (r"\textbf{I}nvariant", "Invariant"),
        (r"2$\sim$3$\times$ faster", "2∼3× faster"),
        (r"without \emphany \mathcalO(\sqrtT) term", "without any O(√T) term"),
        ('"A cell with ""quotes"" in it."', 'A cell with "quotes" in it.'),
        ("$10, as at https://example.org/a_b. $a$", "$10, as at https://example.org/a_b. $a$"),
        (r"only 1\% of it", "only 1% of it"),
        (r"it is \emph{not} \textbf{400 hours}", "it is *not* **400 hours**"),
        ("e\ufb03cient \x1b[31mnets\x07", "efficient nets"),
        ("<jats:p>CO<sub>2</sub> &amp; <i>E. coli</i></jats:p>", "CO₂ & *E. coli*"),
        ("Harvard&amp;#039;s", "Harvard's"),
        ("we in- clude short- and long-term", "we include short- and long-term"),
        ("SchÃ¶lkopf", "Schölkopf"),
        ("[No abstract available]", ""),
    ],
)
def test_an_abstract_reads_well(raw, read):
    assert clean_abstract(raw) == read


@pytest.mark.parametrize(
    "text", ["95% of", "R&D", "$5 and $10", "a<b", "[CLS]", "<think>", "**400 hours**", "$O(n^2)$"]
)
def test_what_only_looks_like_markup_survives(text):
    assert clean_abstract(f"It has {text} in it.") == f"It has {text} in it."


def test_an_abstract_pasted_twice_shows_once():
    once = "Neurons in the brain are spatially organised, so that neighbours respond alike to the same input."
    assert clean_abstract(f"{once} {once}") == once


@pytest.mark.parametrize(
    ("raw", "read"),
    [
        (r"Fran{\c{c}}ois", "François"),
        (r"{\v S}ivic", "Šivic"),
        (r"Sch{\"o}lkopf", "Schölkopf"),
        (r"R{\'{e}}mi", "Rémi"),
        (r"{\L}ukasz", "Łukasz"),
        (r"{{BERT}}: {\em Deep} Nets", "BERT: Deep Nets"),
    ],
)
def test_latex_accents_and_braces_become_letters(raw, read):
    assert clean_line(raw, latex=True) == read


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Luc Van Gool, Radu Timofte", ["Luc Van Gool", "Radu Timofte"]),
        ("Van Gool, Luc", ["Luc Van Gool"]),
        ("Vaswani, Ashish and Shazeer, Noam", ["Ashish Vaswani", "Noam Shazeer"]),
        ("Yann LeCun, Yoshua Bengio, and Geoffrey Hinton", ["Yann LeCun", "Yoshua Bengio", "Geoffrey Hinton"]),
        ("Kingma, D. P., & Ba, J.", ["D. P. Kingma", "J. Ba"]),
        ("Kingma, D., Ba, J.", ["D. Kingma", "J. Ba"]),
        ("Watson JD, Crick FH.", ["J. D. Watson", "F. H. Crick"]),
        ("Watson J.D.; Crick F.H.", ["J.D. Watson", "F.H. Crick"]),
        ("Steele, Jr., Guy L.; Kaiming He", ["Guy L. Steele Jr.", "Kaiming He"]),
        ("Kaiming He et al.", ["Kaiming He"]),
    ],
)
def test_authors_in_one_string_are_told_apart(written, names):
    assert [spoken for name in people(written) if (spoken := parsed(name).spoken)] == names


def test_identifiers_are_found_in_links():
    assert doi_in("https://doi.org/10.1038%2FNature14539.") == "10.1038/nature14539"
    assert arxiv_id_in("https://arxiv.org/pdf/1706.03762v5.pdf") == "1706.03762"
    assert arxiv_id_in("arXiv:math.GT/0309136") == "math/0309136"


@given(
    st.lists(st.sampled_from([*"{}$\\<>&*_^~ \n\x1b\x01é", "\\emph{", "\\'", "<i>", "</i>", "&#27;", "ab"])).map(
        "".join
    )
)
def test_cleaned_text_holds_no_control_characters(raw):
    for latex in (False, True):
        assert clean_line(raw, latex=latex).isprintable()
        assert clean_abstract(raw, latex=latex).replace("\n", "").isprintable()
