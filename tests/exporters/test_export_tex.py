"""Citations that TeX can compile, and that come back as they went."""

import json

import pytest

from shortlist import Library

DETAILS = {"volume": "12", "number": "3", "pages": "201–214", "publisher": "Delta Press", "edition": "2"}


def exported(library, format="bibtex"):
    return library.export.text(library.export.scope(everything=True), format=format)


@pytest.mark.parametrize("extension", ["bib", "ris", "json", "csv", "jsonl"])
@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "incollection", "venue": "Rivers", "editors": "Lindqvist, Per; de la Cruz, Ana", **DETAILS},
        {"kind": "mastersthesis", "school": "Delta University"},
        {"kind": "software", "authors": "{Coastal Survey Office}; Garcia Marquez, Ana; others"},
        {"title": "CO₂ and Ca²⁺ in ℒ", "authors": "Thị Nguyễn; Ștefan Jastrzębski", "kind": "misc"},
    ],
)
def test_citation_data_survives_a_round_trip(library, add, tmp_path, extension, fields):
    (paper,) = add({"title": "Mud Flats", "authors": ["Ngozi Okafor"], "year": 2001})
    library.edit(paper, **fields)
    library.export.write(tmp_path / f"out.{extension}", library.export.scope(everything=True))
    with Library.open(tmp_path / "other.db") as other:
        other.import_files(tmp_path / f"out.{extension}")
        assert exported(other) == exported(library)
        assert (other.get(1).title, other.get(1).authors) == (library.get(1).title, library.get(1).authors)


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"abstract": "See https://example.org/a%20b#c for more."}, r"\url{https://example.org/a\%20b\#c}"),
        ({"authors": ["Minh Nguyễn"]}, r"\csname u8:\detokenize{ễ}\endcsname{\~{\^e}}"),
        ({"authors": ["Jan Wałęsa"]}, r"\ProvideTextCommandDefault{\k}"),
        ({"authors": ["Ji\u0332m Fox\ufffc"]}, "author = {Fox, Ji\u0332m}"),
        ({"title": r"In $\mathbb{R}^n$"}, r"\providecommand{\mathbb}{\mathbf}"),
    ],
)
def test_what_pdflatex_lacks_is_defined_or_rewritten(library, add, record, expected):
    add({"title": "Mud"} | record)
    assert expected in exported(library)


def test_entries_that_need_xelatex_are_named(library, add, tmp_path):
    _, foreign = add({"title": "Über Schlick"}, {"title": "Ил и песок"})
    (warning,) = library.export.write(tmp_path / "a.bib", library.export.scope(everything=True)).warnings
    assert warning == f"Citing {foreign.key} needs XeLaTeX or LuaLaTeX, for these scripts: Cyrillic."


def test_csl_has_no_tex_and_a_note_cannot_pose_as_a_field(library, add):
    add({"title": r"Sparse $\ell_1$ Mud", "note": "author: ask her"})
    (item,) = json.loads(library.export.text("mud", format="csl-json", notes=True))
    assert (item["title"], item["note"].startswith("author:")) == ("Sparse ℓ₁ Mud", False)
