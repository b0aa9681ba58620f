import gzip
import io
import json
import zipfile
from dataclasses import replace
from itertools import pairwise

import pytest
from processes import UNTITLED, sql, store_of

from shortlist import Library, ShortlistError, limits
from shortlist.importers import pipeline

FIRST = "We study how spiking networks learn, and find that a simple rule is enough for most of the tasks we tried."
SECOND = "Diffusion models are slow to sample from, so we distil one into a network that needs a single step."


def titles(library):
    return [paper.title for paper in library.papers.get(library.papers.all_ids())]


def numbered(count):
    return "".join(json.dumps({"title": f"Paper {number}"}) + "\n" for number in range(count))


def test_the_samples_give_19_papers_of_each_conference_once(samples):
    assert samples.venues.counts() == {"ICLR": 19, "ICML": 19}
    assert samples.import_files(UNTITLED).summary == "0 added, 38 unchanged"


def test_an_abstract_list_may_be_wrapped_and_have_headings_and_titles(library, write):
    wrapped = SECOND.replace("so we ", "so we\n")
    text = f"\ufeffICML 2025 Papers\n\n{FIRST}\n\n# NIPS 2017\n\nOne Step Is Enough\n{wrapped}\n"
    library.import_files([write("list.md", text.replace("\n", "\r\n"))])
    first, second = library.papers.get(library.papers.all_ids())
    assert (first.where, first.abstract, first.title_derived) == ("ICML 2025", FIRST, True)
    assert (second.where, second.abstract, second.title) == ("NeurIPS 2017", SECOND, "One Step Is Enough")


def test_standard_input_takes_venue_year_and_tags(library, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FIRST.encode())))
    library.import_files(["-"], venue="nips", year=2020, tags=["snn"])
    assert (library.get(1).where, library.get(1).tags) == ("NeurIPS 2020", ("snn",))


@pytest.mark.parametrize(
    ("content", "where"),
    [
        ('{"title": "One"}\n{"title": "Bro\n{"title": "Two"}\n', "line 2"),
        ('{"title": "Bro\n{"title": "One"}\n{"title": "Two"}\n', "line 1"),
        ('[{"title": "One"}, {"title": Broken}, {"title": "Two"}]', "record 2"),
        ('[\n {\n  "title": "One"\n },\n {\n  "title": "a"b"\n },\n {\n  "title": "Two"\n }\n]', "record 2"),
        ('[{"title": "One"}, {"title": "Two"}, {"title": "Cut', "after record 2"),
        ('{"total": 3, "data": [{"title": "One"}, {"title": "Two"}, {"title": "Cut', "after record 2"),
        ('{\n"title": "One"\n}{\n"year": 2020\n}\n{"title": "Two"}', "record 2"),
        ("@misc{a, title = {One}}\n@misc{b, title = {Open, year = 1\n@misc{c, title = {Two}}", "line 2"),
        ("@misc{a, title = {One}}\n@misc{b, title = " + "{" * 200 + "}" * 201 + "\n@misc{c, title = {Two}}", "line 2"),
        ("TY  - JOUR\nTI  - One\nTY  - JOUR\nPY  - 2020\nER  - \nTY  - JOUR\nTI  - Two", "line 3"),
        ('Title,Year\nOne,2020\n"Open,2020\nTwo,2021\n', "line 3"),
        ("Title,Year\nOne,2020\nCats, dogs,2020\nTwo,2021\n", "line 3"),
        ("Title,Year\nOne,2020\nTwo,2021\nTotal,4041\n", "line 4"),
        (f'{{"title": "One"}}\n{{"title": "{"x" * 3000}"}}\n{{"title": "Two"}}', "line 2"),
        ('{"title": "One"}\n{"title": ' + "[" * 5000 + '\n{"title": "Two"}', "line 2"),
        ("<rss><item><title>One</title></item><item><title>Two</title></item><item><ti", "after entry 2"),
    ],
    ids=lambda value: value[:30],
)
def test_one_bad_record_is_named_and_costs_no_other(library, write, content, where):
    report = library.import_files([write("papers", content)])
    assert titles(library) == ["One", "Two"]
    assert [skip.where for skip in report.skipped] == [where]


def zipped(name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


REFUSED = {
    "damaged or cut off": lambda: b"%PDF-1.7",
    "is empty": lambda: b"",
    "web page": lambda: "<!DOCTYPE html><html></html>",
    "format is unknown": lambda: FIRST,
    "holds no papers": lambda: '{"results": []}',
    r"error reply \(Too Many Requests": lambda: '{"message": "Too Many Requests", "code": "429"}',
    r"error reply \(Bad filter": lambda: '{"status": "failed", "message": [{"message": "Bad filter"}]}',
    "error reply from arXiv": lambda: "<feed><entry><id>x/api/errors#id</id><title>Error</title></entry></feed>",
    "XML entities": lambda: '<!DOCTYPE feed [<!ENTITY a "aa">]><feed><entry><title>&a;</title></entry></feed>',
    "it is nested more": lambda: "[" * 100_000,
    "nested more than 100": lambda: "<feed>" + "<a>" * 100_000,
    "too many aliases": lambda: "title: T\nref: &a [x]\nfiles: [" + "*a, " * 50 + "]",
    "macros expand": lambda: "@misc{k,\ntitle = jan" + " # jan" * 5000 + "}",
    "unpacks to far more.*Unpack": lambda: gzip.compress(b" " * 40 * limits.MB),
    "unpacks to far more.*CSV": lambda: zipped("xl/workbook.xml", b" " * 40 * limits.MB),
    "workbook is damaged": lambda: zipped("xl/workbook.xml", "<a"),
    "no xlsx workbook": lambda: zipped("word/document.xml", "<a/>"),
    "gzip file is damaged": lambda: gzip.compress(numbered(50).encode())[:-20],
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_by_name(library, write, reason):
    with pytest.raises(ShortlistError, match=rf"download\.bin.*{reason}"):
        library.import_files([write("download.bin", REFUSED[reason]())])
    assert titles(library) == []


def test_one_huge_line_is_refused(library, write, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARS", limits.MB)
    report = library.import_files([write("a.jsonl", numbered(2) + '{"title": "' + "x" * 3 * limits.MB)])
    assert (report.added, "it is longer than 1 MB" in report.skipped[0].reason) == (2, True)


def test_an_unreadable_file_does_not_cost_the_rest_of_a_folder(library, write, tmp_path):
    write("in/a.pdf", "%PDF-1.4")
    write("in/deeper/b.jsonl", numbered(2))
    assert library.import_files([tmp_path / "in"]).summary == "2 added, 1 skipped"


def test_another_encoding_can_be_named(library, write):
    library.import_files([write("a.csv", "Title\nНейронные сети\n".encode("cp1251"))], encoding="cp1251")
    assert titles(library) == ["Нейронные сети"]


def test_a_dry_run_reports_and_stores_nothing(library, write):
    assert library.import_files([write("a.jsonl", numbered(3) * 2)], dry_run=True).summary == "3 added, 3 unchanged"
    assert titles(library) == []


def test_a_cancelled_import_is_finished_by_running_it_again(library, write):
    path, asked = write("a.jsonl", numbered(250)), iter([False, True])
    report = library.import_files([path], cancelled=lambda: next(asked))
    assert (report.cancelled, report.added) == (True, 100)
    assert library.import_files([path]).summary == "150 added, 100 unchanged"


def test_a_note_can_be_written_in_the_middle_of_an_import(library, write, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH", 50)

    def write_a_note(*_):
        with Library.open(library.path) as other:
            if other.papers.count() == 100:
                other.set_note(1, "meanwhile")

    library.import_files([write("a.jsonl", numbered(150))], progress=write_a_note)
    assert (library.get(1).note, library.papers.count()) == ("meanwhile", 150)


def test_an_import_of_several_batches_is_one_step_to_undo(library, write, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH", 2)
    library.import_files([write("a.jsonl", numbered(5))])
    library.undo()
    assert titles(library) == []


def test_a_whole_import_can_be_removed(library, write):
    library.import_files([write("a.jsonl", numbered(2)), write("b.jsonl", numbered(3))])
    newest = library.imports.all()[0]
    assert (newest.source, library.imports.remove(newest.id)) == ("b.jsonl", 1)
    assert titles(library) == ["Paper 0", "Paper 1"]


def test_unknown_fields_are_kept(library, add):
    add({"title": "Kernels", "shelf": "B4"})
    assert json.loads(sql(library.path, "SELECT record FROM originals")[0][0]) == {"shelf": "B4"}


def test_the_size_of_a_batch_changes_nothing(tmp_path, write, monkeypatch):
    def paper(n, **fields):
        return {"title": f"Kernels {n}", "authors": ["A. Author"], "year": 2020, "abstract": f"{FIRST} {n}"} | fields

    known = write("known.jsonl", "\n".join(json.dumps(paper(n)) for n in (1, 2)))
    records = [
        paper(3, key="Mine", status="queued"),
        paper(1, status="queued", tags=["old"]),
        paper(4, key="mine", status="queued", note="second"),
        paper(5, key="author2020kernelsc"),
        paper(3, doi="10.1000/three", keywords=['a "quoted" word']),
        *(paper(n) for n in range(6, 130)),
        paper(7),
        paper(2, url="https://example.org/2"),
    ]
    file, outcomes = write("new.jsonl", "\n".join(map(json.dumps, records))), []
    for size in (1, 7, 1000):
        monkeypatch.setattr(pipeline, "BATCH", size)
        with Library.open(tmp_path / f"{size}.db") as library:
            library.import_files([known])
            assert library.import_files([file]).summary == "127 added, 3 merged, 1 unchanged"
            assert [p.title for p in library.queue()] == ["Kernels 3", "Kernels 1", "Kernels 4"]
            papers = library.papers.get(library.papers.all_ids())
            outcomes.append([replace(p, added_at="", status_at=None) for p in papers])
    assert outcomes[0] == outcomes[1] == outcomes[2]
    keys = [p.key.removeprefix("author2020kernels") for p in outcomes[0][:7]]
    assert keys == ["", "a", "Mine", "b", "c", "d", "e"]
    assert (outcomes[0][2].doi, outcomes[0][2].keywords) == ("10.1000/three", ('a "quoted" word',))


@pytest.mark.parametrize(("locked_seconds", "grows"), [(1000, True), (0, False)])
def test_batches_grow_with_an_import_only_while_a_note_need_not_wait_long(
    library, write, monkeypatch, locked_seconds, grows
):
    monkeypatch.setattr(pipeline, "BATCH", 5)
    monkeypatch.setattr(pipeline, "_LOCKED_SECONDS", locked_seconds)
    stored = [0]
    with store_of(library) as store:
        running = pipeline.Import(store, pipeline.ImportOptions(), lambda: stored.append(library.papers.count()))
        running.files([write("a.jsonl", numbered(200))])
    assert (max(after - before for before, after in pairwise(stored)) > 5) == grows
