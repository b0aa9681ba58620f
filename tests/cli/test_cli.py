import contextlib
import io
import json
import os
import subprocess
import sys

import pytest
from loopback import arxiv_id

from shortlist.cli.main import main
from shortlist.frontend import desktop
from shortlist.model import Paper


def shortlist(*words, **options):
    return subprocess.run([sys.executable, "-m", "shortlist", *words], capture_output=True, text=True, **options)


def test_the_main_job_from_the_shell(sh, tmp_path):
    assert sh("import", "--samples", "--json")["added"] == 38
    assert sh("import", "--samples") == "0 added, 38 unchanged.\n"
    first, second = sh("search", "spikng", "--limit", 2, "--json")
    assert "spiking" in sh.err
    sh("mark", "queued", first["id"], second["key"])
    sh("queue", "move", second["id"], 1)
    sh("tag", "add", "ml/snn", first["key"])
    sh("rate", 4, first["id"])
    sh("note", first["id"], "- a point")
    sh("note", first["id"], "and", "another")
    queue = sh("queue", "--json")
    assert [p["id"] for p in queue] == [second["id"], first["id"]]
    assert (queue[1]["tags"], queue[1]["rating"], queue[1]["note"]) == (["ml/snn"], 4, "- a point\n\nand another")
    assert "and another" in sh("export")
    assert "and another" in sh("show", first["key"])
    sh("export", "-o", tmp_path / "refs.bib")
    assert (tmp_path / "refs.bib").read_text().count("@inproceedings") == 2
    sh("export", "-o", tmp_path / "refs.bib", status=1)
    assert "--force" in sh.err


@pytest.mark.parametrize(
    "words", [["-survey"], ["-optics", "-survey"], ["-hard", "--limit", 5, "-survey"], ["graph", "--json", "-survey"]]
)
def test_a_word_with_a_minus_is_a_query_not_an_option(sh, add, words):
    add({"title": "A graph survey"}, {"title": "Graph kernels"})
    assert [p["title"] for p in sh("search", *words, "--json")] == ["Graph kernels"]


@pytest.mark.parametrize(
    "words",
    [
        ["show", "nobody2020"],
        ["show", "9" * 30],
        ["import", "missing.bib"],
        ["undo"],
        ["tag", "delete", "x"],
        ["list", "show", "x"],
        ["export", "list:x"],
        ["restore", "missing.db"],
        ["search", "--saved", "x"],
        [],
    ],
)
def test_a_failure_is_one_line_and_exit_1(sh, words):
    assert sh(*words, status=1) == ""
    assert len(sh.err.splitlines()) == 1


@pytest.mark.parametrize(
    "words",
    [
        ["mark", "finished", "1"],
        ["mark", "read"],
        ["rate", "9", "1"],
        ["import"],
        ["search", "--limt", "3"],
        ["search", "--limit", "-1"],
        ["edit", "1"],
        ["frobnicate"],
    ],
)
def test_wrong_usage_is_exit_2(sh, words):
    sh(*words, status=2)
    assert "usage:" in sh.err


def test_one_unknown_paper_changes_none(sh, samples):
    sh("mark", "read", 1, "nobody", status=1)
    assert samples.get(1).status == "new"


def test_bulk_changes_take_full_matches_only_and_can_be_undone(sh, samples, monkeypatch):
    assert sh("mark", "dismissed", "--matching", "spiking ttfs") == "Marked 1 paper dismissed.\n"
    monkeypatch.setattr("sys.stdin", io.StringIO("1 2\n3\n"))
    sh("remove", "-")
    assert samples.papers.count() == 35
    assert sh("undo") == "Undid: remove 3 papers.\n"
    sh("redo")
    assert samples.papers.count() == 35


def test_lists_saved_searches_venues_and_imports(sh, samples):
    sh("list", "add", "Reading group", 3, 1, "--remark", "3 March")
    sh("list", "move", "reading group", 1, 1)
    sh("list", "remark", "reading group", 3, "later")
    sh("list", "describe", "reading group", "Every", "Friday")
    assert [(p["id"], p["remark"]) for p in sh("list", "show", "Reading group", "--json")] == [
        (1, "3 March"),
        (3, "later"),
    ]
    assert "Every Friday" in sh("export", "--list", "reading group")
    sh("saved", "add", "snn", "spiking", "-venue:iclr")
    assert len(sh("search", "--saved", "SNN", "--json")) == 2
    sh("venue", "rename", "icml", "ICLR")
    assert sh("venue", "list", "--json") == {"ICLR": 38}
    sh("imports", "remove", sh("imports", "--json")[0]["id"])
    assert samples.papers.count() == 19


def test_suggestions_similar_papers_and_stats(sh, samples):
    assert "protein" in sh("suggest", "--interests", "protein design", "--json")[0]["abstract"].lower()
    assert "SNN" in sh("similar", "deeptage2025", "--json")[0]["abstract"]
    sh("mark", "read", 1)
    assert sh("stats", "--json")["statuses"]["read"] == 1
    assert "1 of 19" in sh("stats")


def test_backup_restore_and_doctor(sh, tmp_path):
    sh("import", "--samples")
    sh("backup", tmp_path / "copy.db")
    sh("remove", 1)
    assert "Restored 38 papers" in sh("restore", tmp_path / "copy.db")
    assert all(finding["level"] != "problem" for finding in sh("doctor", "--json"))


def test_a_note_is_edited_in_the_users_editor_and_a_failed_editor_loses_nothing(sh, samples, write, monkeypatch):
    script = write("editor.py", "import sys; open(sys.argv[2], 'a').write(' more'); sys.exit(int(sys.argv[1]))")
    samples.set_note(1, "Some")
    monkeypatch.setenv("EDITOR", f"{sys.executable} {script} 0")
    sh("note", 1)
    monkeypatch.setenv("EDITOR", f"{sys.executable} {script} 3")
    sh("note", 1, status=1)
    assert (samples.get(1).note, "status 3" in sh.err) == ("Some\n more\n more", True)
    sh("note", 1, "--restore", 2)
    assert samples.get(1).note == "Some"


def test_terminal_escapes_never_reach_the_output(sh, samples, write):
    samples.set_note(1, "red \x1b[31m \x9b31m alert")
    path = write("odd\x1b[31m.jsonl", '{"title": "Fine"}\nbroken\n')
    printed = sh("import", path) + sh.err + sh("show", 1) + sh("imports") + sh("export", "--paper", 1)
    assert "alert" in printed
    assert not set(printed) & {"\x1b", "\x9b"}


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ('thme = "dark"', "Did you mean 'theme'"),
        ('theme = "pink"', "pink"),
        ("[keys]\nqueu = 'z'", "queu"),
        ("editor = 3", "editor"),
        ("theme = ", "line 1"),
        ("[services]\narxiv = 'file:///x'", "arxiv"),
        ("keys = 1", "[keys]"),
        ('library = "a\\u0000b"', "NUL"),
        ("[services]\narxv = 'https://example.org'", "Did you mean 'arxiv'"),
    ],
)
def test_a_mistake_in_the_config_is_named(sh, write, config, named):
    write("config.toml", config + "\n")
    sh("queue", status=1)
    assert named in sh.err


def test_the_library_is_the_flag_then_the_variable_then_the_config(sh, write, tmp_path, monkeypatch):
    write("config.toml", 'library = "configured.db"')
    sh("queue", "--library", tmp_path / "after.db")
    sh("--library", tmp_path / "before.db", "queue")
    assert {path.name for path in tmp_path.glob("*.db")} == {"after.db", "before.db"}
    sh("queue")
    assert not (tmp_path / "configured.db").exists()
    monkeypatch.delenv("SHORTLIST_LIBRARY")
    sh("queue")
    assert (tmp_path / "configured.db").exists()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "tcsh"])
def test_completion_scripts_name_the_commands(sh, shell):
    assert "duplicates" in sh("completion", shell)


def test_open_takes_the_pdf_else_the_page_and_never_a_program(write, monkeypatch):
    monkeypatch.setattr(desktop, "_launch", str)
    pdf, program = write("a.pdf", "%PDF"), write("a.sh", "echo")
    assert desktop.open_paper(Paper(1, "k", "T", pdf=str(pdf), url="https://example.org")) == str(pdf)
    assert desktop.open_paper(Paper(1, "k", "T", pdf=str(program), url="https://example.org")) == "https://example.org"
    with pytest.raises(desktop.ShortlistError, match="Only http"):
        desktop.open_paper(Paper(1, "k", "T", url="file:///etc/passwd"))


def test_standard_input_is_imported():
    done = shortlist("import", "-", "--venue", "COLT", "--json", input='{"title": "Piped"}\n')
    assert json.loads(done.stdout)["added"] == 1


def test_a_closed_pipe_is_quiet(samples):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-m", "shortlist", "export", "--all"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_shell_search_loads_neither_the_app_nor_the_parsers(samples):
    loaded = shortlist("search", "neural", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "tantivy" in loaded
    assert [name for name in ("textual", "jinja2", "httpx", "bibtexparser", "sqlite_utils") if name in loaded] == []


@pytest.mark.parametrize("query", ["gene", "title:gene", "spikng", "snn", "year:202", "status:n", "gene quokka"])
def test_a_change_takes_words_as_typed(sh, library, add, query):
    add({"title": "General Spiking Neural Networks (SNNx)", "year": 2024}, {"title": "Generating text"})
    assert sh("remove", "--matching", query) == "Removed 0 papers.\n"
    assert (library.papers.count(), len(sh.err.splitlines())) == (2, 1)


@pytest.mark.parametrize("query", ["generator", "title:generators", '"generator"', "any:generator", "generator icml"])
def test_as_typed_a_plural_is_the_same_word_and_other_forms_are_not(sh, library, add, query):
    add(*({"title": title, "venue": "ICML"} for title in ("A Generator", "Two Générators", "Generating text")))
    assert sh("remove", "--matching", query).startswith("Removed 2 papers.")
    assert [paper.title for paper in library.search().papers] == ["Generating text"]


def test_a_change_counts_only_the_papers_that_it_changed(sh, samples):
    for command in (["mark", "read"], ["rate", 3], ["tag", "add", "x"], ["list", "add", "x"]):
        sh(*command, 1)
        assert " 2 papers" in sh(*command, 1, 2, 3)
        assert sh.err == "1 paper needed no change.\n"


@pytest.mark.parametrize(
    "words",
    [
        ["export", "--all", "-o", "out.md", "--title"],
        ["export", "--all", "--list"],
        ["edit", "1", "--title"],
        ["edit", "1", "--pdf"],
        ["note", "1"],
        ["search"],
        ["show"],
        ["list", "create"],
        ["list", "create", "x", "--description"],
        ["list", "add", "x", "1", "--remark"],
        ["saved", "add", "x"],
        ["saved", "remove"],
        ["tag", "rename", "x"],
        ["venue", "rename", "icml"],
        ["import", "--samples", "--venue"],
        ["import", "--samples", "--encoding"],
        ["suggest", "--interests"],
        ["follow", "--remove"],
        ["remove", "--matching"],
    ],
)
def test_an_undecodable_argument_works_or_gets_one_line(samples, tmp_path, words):
    with contextlib.chdir(tmp_path), contextlib.suppress(SystemExit):
        assert main([*words, os.fsdecode(b"caf\xe9")]) in (0, 1)


def test_a_search_shows_a_paper_on_a_terminal_as_the_queue_does(sh, library, add, monkeypatch):
    (paper,) = add({"title": "Bounds of $O(n^2)$", "authors": ["A. Author"], "venue": "ICML", "year": 2025})
    library.set_status([paper.id], "queued")
    library.rate([paper.id], 2)
    library.add_tag([paper.id], "theory")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = "1  Bounds of O(n²)\n   author2025bounds · ICML 2025 · queued · ★★ · #theory · A. Author\n"
    assert sh("search", "bounds") == sh("queue") == shown


def test_the_public_names_load_in_a_new_process_and_the_records_are_dataclasses():
    code = """
import dataclasses, shortlist, typing
assert set(shortlist.__all__) <= set(dir(shortlist)) and not hasattr(shortlist, "Papers")
from shortlist import *
assert typing.get_type_hints(Library.queue)["return"] == list[Paper] and typing.get_type_hints(Library.import_files)
assert all(map(dataclasses.is_dataclass, (ImportReport, Paper, Results))) and Library.open and ShortlistError
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("query", ["", "tag:", "spiking venue:", "sort:year", "..."])
def test_an_empty_or_half_typed_query_removes_nothing(sh, samples, query):
    sh("remove", "--matching", query, status=1)
    assert samples.papers.count() == 38


def test_an_unquoted_title_is_one_paper(sh):
    sh("add", "Attention", "is", "all", "you", "need")
    assert [p["title"] for p in sh("queue", "--json")] == ["Attention is all you need"]


def test_writing_a_file_says_that_notes_are_in_it(sh, samples, tmp_path):
    samples.set_note(1, "private")
    sh("export", "--all", "-o", tmp_path / "thesis.bib", "--notes")
    assert "as bibtex, with 1 note" in sh.err


def test_the_online_commands(sh, services, write):
    write("config.toml", services.config)
    services.conference("icml", 2025, ["Accepted", {"title": "Refused", "status": "Reject"}])
    services.arxiv_paper("1706.03762", "Attention Is All You Need", authors=["Ashish Vaswani"], days_ago=3000)
    services.arxiv_paper(arxiv_id(1), "Fresh")
    assert sh("get", "icml", 2025) == "1 added, 1 skipped.\n"
    assert "Paper Copilot" in sh.err
    assert "queued" in sh("add", "arxiv.org/abs/1706.03762")
    assert sh("pdf", sh("queue", "--json")[0]["key"]).endswith(".pdf\n")
    sh("follow", "cs.LG")
    assert sh("fetch", "--json")["added"] == 1
    services.stop()
    sh("get", "iclr", 2025, status=1)
    assert len(sh.err.splitlines()) == 1


@pytest.mark.parametrize("command", [["import"], ["backup"], ["restore"], ["export", "--all", "-o"]])
def test_a_path_under_an_unknown_users_home_is_a_clear_error(sh, samples, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sh(*command, "~no-such-user/papers", status=1)
    assert "~no-such-user" in sh.err
