"""Other reference managers' exports, with what the user wrote in them."""

import json

import pytest

from shortlist import limits

ENDNOTE = """<?xml version="1.0" encoding="UTF-8"?><xml><records><record>
<ref-type name="Journal Article">17</ref-type>
<contributors><authors><author><style face="normal">Okafor, Ngozi</style></author></authors></contributors>
<titles><title><style>Salt in a Tidal River</style></title><secondary-title>Estuaries</secondary-title></titles>
<pages>3-9</pages><volume>7</volume><dates><year>2010</year></dates>
<research-notes>Ask about the gauges</research-notes></record></records></xml>"""
OVID = """<1>
Title
  Salt in a Tidal River.
Source
  Estuaries. 7(2):3-9, 2010 Mar.
Authors
  Okafor N.
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", ENDNOTE),
        ("a.txt", OVID),
        ("a.csv", "```csv\nTitle,Authors,Year\nSalt in a Tidal River,Ngozi Okafor,2010\n```\n"),
    ],
)
def test_formats_give_the_paper(library, write, name, text):
    assert library.import_files(write(name, text)).summary == "1 added"
    paper = library.get(1)
    assert (paper.title.rstrip("."), paper.year) == ("Salt in a Tidal River", 2010)
    assert paper.authors[0].endswith("Okafor")


def test_a_markdown_list_gives_its_links(library, write):
    text = (
        "# Rivers\n\n- [Salt in a Tidal River](https://arxiv.org/abs/2101.00001)\n- [Mud](https://doi.org/10.5555/m)\n"
    )
    library.import_files(write("list.md", text))
    assert [(p.title, p.arxiv_id, p.doi) for p in library.search().papers] == [
        ("Salt in a Tidal River", "2101.00001", None),
        ("Mud", None, "10.5555/m"),
    ]


def test_every_annote_comes(library, write):
    library.import_files(write("a.bib", "@misc{a, title={Mud}, annote={First}, annote={<p>Second <i>one</i></p>}}"))
    assert "First" in library.get("a").note and "Second *one*" in library.get("a").note


@pytest.mark.parametrize(
    ("field", "written", "read"),
    [
        ("title", r"CO\textsubscript{2} at 10\textsuperscript{3} m", "CO₂ at 10³ m"),
        ("title", r"A \vphantom{(}Gap", "A Gap"),
        ("title", "“Wrapped Whole”", "Wrapped Whole"),
        ("doi", r"10.5555/a\_b", "10.5555/a_b"),
    ],
)
def test_text_is_read_as_it_was_meant(library, write, field, written, read):
    fields = {"title": "Mud"} | {field: written}
    library.import_files(write("a.bib", "@misc{a," + ",".join(f"{k}={{{v}}}" for k, v in fields.items()) + "}"))
    assert getattr(library.get("a"), field) == read


def test_a_word_is_found_in_thai(library, add):
    add({"title": "การเรียนรู้ของเครื่องจักร"})
    assert library.search("เรียนรู้").total == 1


def test_records_after_an_overlong_line_still_come(library, write, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARS", limits.MB)
    lines = [{"title": "Before"}, {"title": "x" * 2 * limits.MB}, {"title": "After"}]
    assert library.import_files(write("a.jsonl", "\n".join(map(json.dumps, lines)))).summary == "2 added, 1 skipped"


def test_a_note_that_would_grow_too_long_costs_no_record_and_no_text(library, write):
    def file(name, letter, *more):
        records = [{"title": "Mud", "doi": "10.5555/m", "note": letter * (limits.NOTE_CHARS - 10)}, *more]
        return write(name, "\n".join(map(json.dumps, records)))

    library.import_files(file("a.jsonl", "a"))
    report = library.import_files(file("b.jsonl", "b", {"title": "After"}))
    assert (report.added, "earlier version" in report.warnings[0].reason) == (1, True)
    assert (library.get(1).note[0], library.notes.versions(1)[0].text[0]) == ("a", "b")


def test_an_overlong_tag_and_key_are_reported(library, write):
    report = library.import_files(write("a.jsonl", json.dumps({"title": "Mud", "tags": ["t" * 201], "key": "k" * 201})))
    assert ("tag was cut" in report.warnings[0].reason, report.keys[0].old) == (True, "k" * 201)


def test_an_export_of_format_3_brings_a_paper_that_was_passed_over(library, add):
    add({"title": "Dunes", "note": "Keep me", "shortlist": {"passed_over": ["Seminar"]}})
    assert [paper.note for paper in library.lists.passed_over("Seminar")] == ["Keep me"]
