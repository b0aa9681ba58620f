import pytest

from shortlist import Library
from shortlist.library import Scope

ABSTRACT = (
    "We describe residual learning, which eases the training of deep networks for image recognition "
    "by letting each layer fit only the difference from its input."
)
STOCK = "This article does not have an abstract. Please see the full text on the site of the publisher for all details."
RESNET = {"title": "Deep Residual Learning for Image Recognition", "authors": ["Kaiming He", "Jian Sun"], "year": 2016}
EDITORIAL = {"title": "Editorial", "authors": ["A. Author"], "venue": "Nature", "year": 2020}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"title": "ResNet", "doi": "10.1109/CVPR.2016.90"}, RESNET | {"url": "https://doi.org/10.1109/cvpr.2016.90"}),
        ({"title": "ResNet", "arxiv_id": "1512.03385v1"}, RESNET | {"url": "https://arxiv.org/abs/1512.03385v2"}),
        ({"title": "ResNet", "openreview_id": "aB3"}, RESNET | {"url": "https://openreview.net/forum?id=aB3"}),
        ({"abstract": ABSTRACT}, RESNET | {"abstract": ABSTRACT}),
        ({"title": "Training deep networks by residuals", "abstract": ABSTRACT}, RESNET | {"abstract": ABSTRACT}),
        (RESNET, {"title": "Deep residual learning for image recognition.", "authors": ["He, K."], "year": 2015}),
        (RESNET | {"venue": "CVPR", "pages": "770-778"}, RESNET | {"venue": "CVPR", "pages": "1-9"}),
    ],
)
def test_one_paper_from_two_sources_is_stored_once(add, first, second):
    assert len(add(first)) == 1
    assert add(second) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (RESNET, RESNET | {"authors": ["A. Author"]}),
        (RESNET, RESNET | {"authors": []}),
        (RESNET, RESNET | {"year": 2024}),
        (RESNET | {"doi": "10.1000/a"}, RESNET | {"doi": "10.1000/b"}),
        ({"title": "On cats", "key": "same"}, {"title": "On dogs", "key": "same"}),
        ({"title": "On cats", "issn": "0028-0836"}, {"title": "On dogs", "issn": "0028-0836"}),
        (EDITORIAL, EDITORIAL | {"year": 2021}),
        (EDITORIAL | {"pages": "1"}, EDITORIAL | {"pages": "201"}),
        ({"title": "Cats that hunt mice", "abstract": STOCK}, {"title": "Dogs that herd sheep", "abstract": STOCK}),
        (
            RESNET | {"title": "Residual nets, Part I", "abstract": ABSTRACT},
            RESNET | {"title": "Residual nets, Part II", "abstract": ABSTRACT},
        ),
        (
            {"title": "Fleece", "kind": "incollection", "doi": "10.1000/book", "abstract": ABSTRACT},
            {"title": "Guano", "kind": "incollection", "doi": "10.1000/book", "abstract": ABSTRACT},
        ),
    ],
)
def test_different_papers_stay_apart(add, first, second):
    assert len(add(first, second)) == 2
    assert add(first, second) == []


def test_a_real_title_replaces_a_label_and_the_users_work_stays(library, add):
    (paper,) = add({"abstract": ABSTRACT})
    library.set_note(paper.id, "mine")
    library.set_status([paper.id], "queued")
    library.edit(paper.id, year=2015)
    add(RESNET | {"abstract": ABSTRACT, "key": "theirs", "status": "read", "note": "theirs"})
    merged = library.get(paper.id)
    assert (merged.title, merged.title_derived, merged.authors[0]) == (RESNET["title"], False, "Kaiming He")
    assert (merged.key, merged.status, merged.year) == (paper.key, "queued", 2015)
    assert "mine" in merged.note and "theirs" in merged.note


def test_a_preprint_gains_its_published_venue_and_keeps_it(library, add):
    (paper,) = add(RESNET | {"venue": "arXiv preprint arXiv:1512.03385", "year": 2015})
    add(RESNET | {"venue": "CVPR"})
    add(RESNET | {"venue": "CoRR", "year": 2015})
    assert (library.get(paper.id).where, library.get(paper.id).arxiv_id) == ("CVPR 2016", "1512.03385")


def test_a_tag_that_was_removed_does_not_come_back(library, add):
    (paper,) = add(RESNET | {"tags": ["vision"]})
    library.remove_tag([paper.id], "vision")
    add(RESNET | {"tags": ["vision"]})
    assert library.get(paper.id).tags == ()


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv", "jsonl"])
def test_an_export_comes_back_as_the_same_papers(library, add, tmp_path, format):
    papers = add(
        RESNET | {"venue": "CVPR", "authors": ["François Chollet"], "note": "% a\n\n@article{b,\nTY  - JOUR\n}"},
        RESNET | {"year": 2024, "authors": ["François Chollet"]},
        {"title": "=A page without authors", "volume": "3"},
        {"abstract": ABSTRACT},
    )
    path = tmp_path / "export"
    library.export.write(path, Scope([paper.id for paper in papers]), format=format, notes=True)
    assert library.import_files([path]).summary == "0 added, 4 unchanged"
    with Library.open(tmp_path / "other.db") as other:
        other.import_files([path])
        for paper in papers:
            copy = other.get(paper.key)
            for field in ("title", "title_derived", "authors", "venue", "year", "abstract"):
                assert getattr(copy, field) == getattr(paper, field)
            assert copy.note == paper.note


@pytest.fixture
def doubtful(add):
    add({"title": "Residual nets, Part I"}, {"title": "Residual nets, Part II"})
    return add(
        RESNET | {"note": "first"}, RESNET | {"title": "Deep Residual Lerning for Image Recognition", "note": "second"}
    )


def test_only_the_doubtful_pair_is_offered(library, doubtful):
    assert [[pair.first, pair.second] for pair in library.duplicates.find()] == [doubtful]


def test_merging_a_pair_keeps_both_notes_and_can_be_undone(library, doubtful):
    keep, drop = doubtful
    library.duplicates.merge(keep.id, drop.id)
    assert "first" in library.get(keep.id).note and "second" in library.get(keep.id).note
    assert library.papers.get([drop.id]) == []
    library.undo()
    assert library.papers.get([keep.id, drop.id]) == doubtful


def test_a_merged_paper_is_not_imported_again(library, add, doubtful):
    library.duplicates.merge(doubtful[0].id, doubtful[1].id)
    assert add(RESNET | {"title": doubtful[1].title}) == []


def test_a_pair_kept_apart_is_not_offered_again(library, doubtful):
    library.duplicates.keep_apart(doubtful[1].id, doubtful[0].id)
    assert library.duplicates.find() == []


def test_an_import_finds_a_paper_by_the_doi_that_the_user_gave_it(library, add):
    (paper,) = add({"title": "A note to self about deep learning"})
    library.edit(paper.id, doi="10.1038/nature14539")
    assert add({"title": "Deep learning", "doi": "10.1038/NATURE14539", "year": 2015}) == []
    assert library.get(paper.id).year == 2015
