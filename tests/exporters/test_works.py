"""A citation comes out as it went in, in every format and in any style."""

import json
import re
import subprocess
import zipfile

import pytest
from loopback import Reply

from shortlist import Library, ShortlistError
from shortlist.text.markup.cited_in_markdown import in_markdown
from shortlist.text.markup.cited_in_typst import in_typst

BOOK = r"""@book{ice, title = {Notes on \emph{Larus canus} in {Norway}}, author = {Noether, Emmy},
  translator = {Lovelace, Ada}, date = {1999-03-14}, origdate = {1921}, urldate = {2020-01-02}, langid = {german},
  publisher = {Cold Press}, url = {https://example.org/ice}, mrnumber = {123}}"""


def load(library, write, name, text):
    library.import_files(write(name, text))
    return library.get(library.papers.all_ids()[-1])


def items(library):
    return json.loads(library.export.text("id:1..", format="csl-json"))


@pytest.mark.parametrize("name", ["a.bib", "a.json", "a.jsonl"])
def test_roles_dates_language_and_italics_survive_a_round_trip(library, write, tmp_path, name):
    load(library, write, "in.bib", BOOK)
    library.export.write(tmp_path / name, "id:1")
    with Library.open(tmp_path / "other.db", model="off") as other:
        other.import_files(tmp_path / name)
        (item,) = items(other)
    assert (item["translator"], item["language"]) == ([{"family": "Lovelace", "given": "Ada"}], "de")
    assert [item[date]["date-parts"] for date in ("issued", "original-date", "accessed")] == [
        [[1999, 3, 14]],
        [[1921]],
        [[2020, 1, 2]],
    ]
    assert re.search(r'<i>(<span class="nocase">)?Larus canus(</span>)?</i>', item["title"])


def test_the_details_that_can_be_edited_survive_a_spreadsheet(library, write, tmp_path):
    paper = load(library, write, "in.bib", BOOK)
    library.export.write(tmp_path / "a.csv", "id:1")
    with Library.open(tmp_path / "other.db", model="off") as other:
        other.import_files(tmp_path / "a.csv")
        back = other.get(1)
    assert [back.details[name] for name in ("date", "origdate", "language")] == ["1999-03-14", "1921", "de"]
    assert back.names["translator"] == paper.names["translator"]


def test_an_unknown_field_survives_in_its_own_format_only(library, write):
    load(library, write, "in.bib", BOOK)
    assert "mrnumber = {123}" in library.export.text("id:1", format="bibtex")
    assert "mrnumber" not in library.export.text("id:1", format="ris") + library.export.text("id:1", format="csl-json")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.bib", "@book{old, title = {On Tides}, year = {1274}}"),
        ("a.bib", "@book{old, title = {On Tides}, date = {1274-03}}"),
        ("a.ris", "TY  - BOOK\nTI  - On Tides\nPY  - 1274///\nER  - \n"),
        ("a.json", '[{"id": "old", "type": "book", "title": "On Tides", "issued": {"date-parts": [[1274]]}}]'),
        ("a.csv", "Title,Year\nOn Tides,ca. 1274\n"),
    ],
)
def test_an_early_year_is_cited(library, write, name, text):
    assert load(library, write, name, text).year == 1274
    assert items(library)[0]["issued"]["date-parts"][0][0] == 1274


@pytest.mark.parametrize("text", ["1274-1290", "Monday 10:00 +1000"])
def test_pages_and_time_zones_are_no_early_years(library, write, text):
    assert load(library, write, "a.csv", f"Title,Year\nOn Tides,{text}\n").year is None


def test_subtitles_and_additions_are_cited_and_stay_apart_in_bibtex(library, write, tmp_path):
    text = r"""@article{gulls, title = {On \emph{Larus}}, titleaddon = {A Reply}, author = {Noether, Emmy}, year = 1921,
        journaltitle = {Birds}, journalsubtitle = {Sea \& Shore}}
    @incollection{terns, title = {Why Terns?}, titleaddon = {Revised}, author = {Lovelace, Ada}, year = 1843,
        booktitle = {Seabirds}, booksubtitle = {A Handbook}, booktitleaddon = {With Maps}}"""
    load(library, write, "in.bib", text)
    cited = {item["id"]: (re.sub("<.*?>", "", item["title"]), item["container-title"]) for item in items(library)}
    assert cited == {
        "gulls": ("On Larus. A Reply", "Birds: Sea & Shore"),
        "terns": ("Why Terns? Revised", "Seabirds: A Handbook. With Maps"),
    }
    library.export.write(tmp_path / "a.json", "id:1..")
    assert library.import_files(tmp_path / "a.json").added == 0
    written = library.export.text("id:1..", format="bibtex")
    assert "booktitle = {Seabirds}" in written
    assert "booksubtitle = {A Handbook}" in written


def test_crossref_xdata_and_ids_are_followed(library, write):
    text = """@xdata{press, publisher = {Cold Press}}
    @inproceedings{paper, title = {Ice}, crossref = {days}, ids = {older}}
    @proceedings{days, title = {Cold Days}, year = 2001, xdata = {press}}"""
    report = library.import_files(write("in.bib", text + "@set{both, entryset = {paper, days}}"))
    assert len(report.skipped) == 1  # a set is no paper, and the user is told
    paper = library.get("older")
    assert (paper.key, paper.venue, paper.year, paper.details["publisher"]) == (
        "paper",
        "Cold Days",
        2001,
        "Cold Press",
    )


def test_findings_and_a_bachelors_thesis_are_cited_as_what_they_are(library, add, write):
    add({"title": "A", "venue": "ACL", "year": 2023, "url": "https://aclanthology.org/2023.findings-acl.7/"})
    load(library, write, "in.bib", "@thesis{b, title = {B}, type = {Bachelor's thesis}, institution = {Cold College}}")
    findings, thesis = sorted(items(library), key=lambda item: item["title"])
    assert findings["container-title"] == "Findings of the Association for Computational Linguistics: ACL 2023"
    assert (thesis["type"], thesis["genre"]) == ("thesis", "Bachelor's thesis")


def test_references_are_formatted_as_text_for_word_and_in_a_reading_list(sh, library, write, program, tmp_path):
    program("pandoc")
    load(library, write, "in.bib", BOOK)
    assert sh("export", "id:1", "--format", "references", "--csl", "apa").startswith(
        "Noether, E. (1999). Notes on Larus canus"
    )
    assert sh("export", "id:1", "--format", "references", "--csl", "ieee").startswith("[1] E. Noether")
    sh("export", "id:1", "-o", tmp_path / "refs.docx")
    assert "Cold Press" in zipfile.ZipFile(tmp_path / "refs.docx").read("word/document.xml").decode()
    assert "Noether, E. (1999)." in sh("export", "id:1", "--csl", "apa")
    sh("export", "id:1", "--format", "references", "--csl", "ieeee", status=1)
    assert "ieee" in sh.err.replace("ieeee", "")


def test_without_pandoc_one_line_says_how_to_get_it(samples, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ShortlistError, match=r"need pandoc\. Install"):
        samples.export.text("id:1", format="references")


def test_bib_finds_in_markdown_what_pandoc_cites(program):
    draft = """---\nnocite: |\n  @a\n---
See @b, [-@c, p. 3; also @d.] and @{e.}, but not ada@no.example, \\@no, `@no` or <!-- @no -->.

    @no in code

[@f:1_x]: and a note[^1], [a link](https://example.org/@no).

[^1]: As @g says.

```{r}
x@no
```
$@no$ and @h's."""
    tree = subprocess.run(
        [program("pandoc"), "-t", "json"], input=draft, capture_output=True, text=True, check=True
    ).stdout
    assert (
        set(in_markdown(draft).keys)
        == set(re.findall(r'"citationId":"([^"]+)"', tree))
        >= {"a", "b", "c", "d", "e.", "g", "h"}
    )


def test_bib_finds_in_typst_what_typst_cites(program, write):
    draft = """#set heading(numbering: "1.")
= Ice <ice>
See @a. And @b[p. 7], @ice, #cite(<c>, form: "prose"), #cite(label("d")) and #emph[also @e]. // @no
/* @no */ `@no` ada\\@no #link("https://example.org/@no") #let text = "@no"
"""
    write(
        "refs.bib", "".join(f"@misc{{{key}, title = {{T}}, author = {{A}}, year = 2000}}\n" for key in ("no", *"abcde"))
    )
    main = write("main.typ", draft + '#bibliography("refs.bib")')
    cited = subprocess.run(
        [program("typst"), "query", main, "cite", "--field", "key"], capture_output=True, text=True, check=True
    )
    found = in_typst(draft)
    assert set(found.keys) - set(found.labels) == {key.strip("<>") for key in json.loads(cited.stdout)} == set("abcde")


def test_a_retraction_is_learnt_shown_found_and_named_by_bib(sh, library, add, services, write):
    (paper,) = add({"title": "Warm ice", "doi": "10.5555/warm", "key": "warm"})
    work = {
        "DOI": "10.5555/warm",
        "type": "journal-article",
        "title": "Warm ice",
        "container-title": "Cold",
        "updated-by": [{"type": "retraction"}],
    }
    services.script("/doi/10.5555/warm", Reply(json.dumps(work).encode()))
    write("config.toml", services.config)
    sh("refresh", "key:warm,other", "--yes")
    assert "RETRACTED: Warm ice" in sh("search", "is:retracted")
    assert "RETRACTED" in library.export.text("id:1")
    sh("bib", write("main.tex", r"\textcquote[3]{warm}{no key}"), "-o", write("refs.bib", ""))
    assert re.search("Retracted: warm", sh.err) and re.search(r"warm.*author", sh.err) and "refresh" in sh.err
    library.export.write(sent := write("list.md", ""), "id:1", overwrite=True)
    with Library.open(sent.with_name("other.db"), model="off") as other:
        other.import_files(sent)
        assert (other.get(1).title, other.get(1).is_retracted) == (paper.title, True)


@pytest.mark.parametrize(
    ("title", "typed"),
    [
        ("심층 학습을 이용한 번역", "학습"),
        ("الشبكات العصبية", "شبكات"),
        ("يادگيري عميق", "یادگیری"),
        ("हिंदी भाषा", "भाषा"),
        ("അവന്\u200d വന്നു", "അവൻ"),
    ],
)
def test_other_scripts_are_found_as_their_readers_type_them(library, add, title, typed):
    add({"title": title}, {"title": "भीष"})
    found = library.search(f"{typed} ")
    assert (found.total, found.papers[0].title) == (1, title)


@pytest.mark.parametrize(
    "pmid", ["25599000", "25599000.0", "25,599,000", "25.599.000", "PMID: 25599000", "２５５９９０００"]
)
def test_a_pmid_and_a_date_are_read_as_a_spreadsheet_writes_them(library, write, pmid):
    paper = load(library, write, "a.csv", f'Title,Date,PMID\nSalt,43904,"{pmid}"\n')
    assert (paper.year, paper.details["pmid"]) == (2020, "25599000")
