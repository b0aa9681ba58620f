import pytest

from shortlist import ShortlistError
from shortlist.text.metadata.venues import KNOWN, full_venue, short_venue


@pytest.mark.parametrize(
    ("spelled", "short", "year"),
    [
        ("Proceedings of the 42nd International Conference on Machine Learning", "ICML", None),
        ("Forty-second International Conference on Machine Learning", "ICML", None),
        ("ICML.cc/2025/Conference", "ICML", 2025),
        ("ICML'25", "ICML", 2025),
        ("icml2025", "ICML", 2025),
        ("AAAI-94", "AAAI", 1994),
        ("Proc. of ICML", "ICML", None),
        ("ICLR 2025 Spotlight", "ICLR", 2025),
        ("NIPS", "NeurIPS", None),
        ("Advances in neural information processing systems 30", "NeurIPS", None),
        ("Adv. Neural Inf. Process. Syst.", "NeurIPS", None),
        ("5th International Conference on Learning Representations, ICLR 2017, Toulon, France", "ICLR", 2017),
        ("2016 IEEE Conference on Computer Vision and Pattern Recognition (CVPR)", "CVPR", 2016),
        ("Computer Vision – ECCV 2020", "ECCV", 2020),
        ("colmweb.org/COLM/2025/Conference", "COLM", 2025),
        ("The 58th Annual Meeting of the Association for Computational Linguistics (Volume 1)", "ACL", None),
        ("Findings of the Association for Computational Linguistics: EMNLP 2020", "EMNLP Findings", 2020),
        ("ICML 2024 Workshop on Mechanistic Interpretability", "ICML Workshop", 2024),
        ("NeurIPS.cc/2023/Workshop/ATTRIB", "NeurIPS Workshop", 2023),
        ("2019 Conference on Computer Vision and Pattern Recognition Workshops (CVPRW)", "CVPR Workshop", 2019),
        ("arXiv preprint arXiv:2005.14165", "arXiv", None),
        ("CoRR", "arXiv", None),
        ("J. Mach. Learn. Res.", "JMLR", None),
        ("2020 19th International Conference on Machine Learning and Applications (ICMLA)", "ICMLA", 2020),
        ("Proceedings of the 12th Symposium on Operating Systems", "Symposium on Operating Systems", None),
        ("NUCLEIC ACIDS RESEARCH", "Nucleic Acids Research", None),
    ],
)
def test_a_venue_has_one_name_however_it_is_spelled(spelled, short, year):
    assert short_venue(spelled) == (short, year)


@pytest.mark.parametrize(
    "name",
    [
        "Machine Learning",
        "Artificial Intelligence",
        "Computational Linguistics",
        "Language Resources and Evaluation",
        "Proceedings of the IEEE",
        "Proceedings of the National Academy of Sciences",
        "International Conference on Machine Learning and Cybernetics",
        "International Conference on Machine Learning, Optimization, and Data Science",
    ],
)
def test_a_similar_name_is_another_venue(name):
    assert short_venue(name) == (name, None)


@pytest.mark.parametrize("short", KNOWN)
def test_the_cited_name_leads_back_to_the_short_one(short):
    assert short_venue(full_venue(short))[0] == short_venue(short)[0] == short


def test_the_original_is_kept_for_citations(add):
    (paper,) = add({"title": "A paper", "venue": "ICML.cc/2025/Conference"})
    assert (paper.venue, paper.year, paper.venue_full) == ("ICML", 2025, "ICML.cc/2025/Conference")


def test_letter_case_does_not_make_a_second_venue(library, add):
    add({"title": "First", "venue": "Scientific Reports"})
    add({"title": "Second", "venue": "Scientific reports"})
    assert library.venues.counts() == {"Scientific Reports": 2}


def test_a_rename_merges_venues_and_holds_for_later_imports(library, add):
    add({"title": "First", "venue": "AIJ"}, {"title": "Second", "venue": "Artificial Intelligence"})
    library.venues.rename("aij", "artificial intelligence")
    add({"title": "Third", "venue": "AIJ"})
    assert library.venues.counts() == {"Artificial Intelligence": 3}


def test_renaming_an_unknown_venue_is_refused(library):
    with pytest.raises(ShortlistError, match="No paper has the venue"):
        library.venues.rename("Nowhere", "Somewhere")
