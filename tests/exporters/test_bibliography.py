"""`shortlist bib`: from a draft to exactly its references."""

import hashlib

import pytest
from pybtex.database import parse_string

from shortlist import Library, ShortlistError
from shortlist.cli import draft_commands
from shortlist.text.markup.cited_in_latex import in_latex
from shortlist.text.markup.cited_in_markdown import in_markdown
from shortlist.text.markup.cited_in_typst import in_typst

THEIRS = "% Ada's own\n@string{jair = {JAIR}}\n@Article{theirs,\n  title = {Caf\\'e},\n  journal = jair\n}\n"


@pytest.fixture
def cited(library, add, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    papers = add(
        *({"title": f"The {key} paper", "authors": ["Ada Lovelace"], "year": 1843} for key in ("one", "two", "three"))
    )
    for paper, key in zip(papers, ("one", "two", "three"), strict=True):
        library.edit(paper, key=key, abstract="Secret abstract", pdf="/secret/file.pdf")
        library.set_note(paper, "Secret note")
        library.add_tag(paper, "secret")
        library.rate(paper, 1)
        library.set_status(paper, "read")
    return tmp_path / "refs.bib"


def keys(path):
    return list(parse_string(path.read_text(), "bibtex").entries)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\cite{a, b} \citep[see][p.~3]{c} \Citet*{d} \citeauthor {e}{\em x}", "a b c d e"),
        (r"\parencites(all)(of it)[1]{a}[{[2]}]{b,c} \textcite{d}\footfullcite{e} \nocite{*}\nocite{f}", "a b c d e f"),
        (r"\volcite[see]{3}[45]{a} \citefield{b}{title} \textcquote[3]{c}{Some words}", "a b c"),
        ("50\\% \\cite{a} % \\cite{no}\n\\\\% \\cite{no}\n\\cite{b,% why\n  c}", "a b c"),
        ("\\begin{verbatim}\\cite{no}\\end{verbatim} \\verb|\\cite{no}| \\url{x%20y} \\cite{a}", "a"),
        ("\\begin{comment}\\cite{no}\\end{comment}\n\\iffalse \\cite{no} \\fi \\cite{a}\\end{document}\\cite{no}", "a"),
        (
            r"\newcommand{\mycite}[1]{\cite{#1}} \setcitestyle{round} \citestyle{nature} \mycite{DBLP:x/y-1}",
            "DBLP:x/y-1",
        ),
        (r"\newcites{sec}{Secondary} \citesec{a} \mintinline{tex}{\cite{no}} \lstinline{\cite{no}}", "a"),
    ],
)
def test_latex_is_read(source, expected):
    assert in_latex(source).keys == expected.split()


def test_markdown_and_quarto_are_read():
    found = in_markdown(
        "---\nnocite: |\n  @a\n---\nAs @b says [see -@c, p. 3; @{odd+key.}; @d:2020]. Ask ada@example.org, or \\@no.\n"
        "`@no` <!-- @no -->\n```{python}\n@no\n```\n[x](https://example.org/@no) @fig-one, 5% \\citep{e}.\n"
        "{{< include _part.qmd >}}"
    )
    assert ([key for key in found.keys if key not in found.labels], found.includes) == (
        "a b c odd+key. d:2020 e".split(),
        ["_part.qmd"],
    )


def test_an_indented_row_of_a_simple_table_is_no_code():
    assert in_markdown("  Study   Depth\n-------   -----\n     @a       3\n\nText.\n\n    @no\n").keys == ["a"]


def test_typst_has_nested_comments_and_a_drafts_own_citing_functions():
    source = '#let c(k) = cite(k, form: "prose")\n/* one /* two */ @no */ #c(<a>) #locate(<no>)'
    assert in_typst(source).keys == ["a"]


def test_typst_is_read():
    found = in_typst(
        '#import "@preview/cetz:0.2.0"\n#include "part.typ"\n= Intro <intro>\n'
        'See @a. And @b[p. 7], @intro, "said @c".\n'
        '#cite(<d>, form: "prose") #cite(label("e/1")) // @no\n/* @no */ `@no` ada\\@no #link("https://x.org") @f'
    )
    assert ([key for key in found.keys if key not in found.labels], found.includes) == (
        "a b c f d e/1".split(),
        ["part.typ"],
    )


def test_exactly_the_cited_papers_are_written_in_a_stable_order_and_with_nothing_private(sh, write, cited, tmp_path):
    (tmp_path / "parts").mkdir()
    write("main.tex", "\\cite{two}\\input{parts/a}\n% \\input{parts/gone}")
    (tmp_path / "parts" / "a.tex").write_bytes("Caf\xe9 \\cite{one}\\input{main}".encode("cp1252"))
    sh("bib", "main.tex", "-o", cited)
    assert (keys(cited), sh.err) == (["one", "two"], f"{cited} has 2 cited papers from the library.\n")
    assert not [word for word in ("secret", "rank", "readstatus") if word in cited.read_text().lower()]
    written = cited.stat().st_mtime_ns
    assert sh("bib", "main.tex", "-o", cited, "--json")["keys"] == ["one", "two"]
    assert (cited.stat().st_mtime_ns, sh("bib", "main.tex")) == (written, cited.read_text())
    assert "Secret note" in sh("bib", "main.tex", "--notes")
    write("main.tex", "\\cite{three} for someone")
    sh("bib", "main.tex", "-o", cited)
    assert keys(cited) == ["three"]


def test_an_old_key_is_written_as_the_draft_has_it_and_an_unknown_one_is_named(sh, write, cited, library):
    library.edit("one", key="renamed")
    write("main.md", "[@one; @TWO; @thre; @zzzzzz]")
    sh("bib", "main.md", "-o", cited, status=1)
    assert keys(cited) == ["one", "TWO"]
    assert sh.err.splitlines()[1:] == ["No paper has the key thre. Did you mean three?", "No paper has the key zzzzzz."]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_someone_else_put_in_the_file_stays(sh, write, cited, library, line_end):
    write("main.tex", "\\cite{one,two,three}")
    sh("bib", "main.tex", "-o", cited)
    text = cited.read_text().replace("@misc{two", f"{THEIRS}\n@misc{{two").replace("The three", "The third")
    cited.write_bytes(("% caf\xe9\n" + text + "@misc{uncited, title={X}}").replace("\n", line_end).encode("cp1252"))
    library.remove("two")
    library.edit("one", year=1844)
    write("main.tex", "\\cite{one,two,theirs}")
    sh("bib", "main.tex", "-o", cited)
    first = cited.read_bytes()
    entries = parse_string(first.decode("cp1252"), "bibtex").entries
    assert (sorted(entries), entries["one"].fields["year"]) == (["one", "theirs", "three", "two", "uncited"], "1844")
    assert THEIRS.replace("\n", line_end).encode() in first
    assert "Edited by hand, and so left as it is: three" in sh.err
    sh("bib", "main.tex", "-o", cited)
    assert cited.read_bytes() == first


@pytest.mark.parametrize(
    ("name", "draft"),
    [
        ("main.tex", r"\def\ref#1{\cite{#1}} \ref{two}"),
        ("main.tex", r"\hyphenblockcquote{french}{two}{Deux}"),
        ("main.tex", r"% \cite{two}"),
        ("main.tex", r"\nocite{*}"),
        ("main.tex", r"\def\t#1{\cite{t#1}} \t{wo}"),
        ("main.tex", r"\input{table.dat}"),
        ("main.tex", r"\input{wide}"),
        ("main.tex", r"\def\chapter#1{\include{chapters/#1}}"),
        ("main.tex", r"\usepackage{amsmath,macros}"),
        ("main.tex", r"\csvreader{table.dat}"),
        ("main.md", r"\input{table.dat}"),
        ("main.md", "---\nnocite: '@*'\n---"),
        ("main.rmd", "```{r child='table.dat'}\n```"),
        ("main.typ", '#for n in (1, 2) { include "part" + str(n) + ".typ" }'),
        ("main.typ", '#bibliography("refs.bib", full: true)'),
    ],
)
def test_an_entry_that_may_still_be_cited_is_kept_and_updated(sh, write, cited, library, name, draft):
    write("table.dat", r"1 & \cite{two}")
    write("macros.sty", r"\def\classic{\cite{two}}")
    write("wide.tex", "\\cite{two}".encode("utf-16"))
    sh("bib", write("first.tex", "\\cite{two}"), "-o", cited)
    library.edit("two", title="Quite another name")
    sh("bib", write(name, draft), "-o", cited)
    assert (keys(cited), "Quite another name" in cited.read_text()) == (["two"], True)


@pytest.mark.parametrize(
    ("title", "is_same"), [("The One Paper", True), ("The one paper II", False), ("Notes on an engine", False)]
)
def test_a_co_authors_entry_is_replaced_only_with_the_same_work(sh, write, cited, tmp_path, title, is_same):
    with Library.open(tmp_path / "theirs.db", model="off") as theirs:
        theirs.import_files(write("theirs.bib", f"@misc{{one, title={{{title}}}, author={{Lovelace, A.}}}}"))
        theirs.export.bibliography(write("main.tex", "\\cite{one}"), cited)
    before = cited.read_text()
    sh("bib", "main.tex", "-o", cited)
    assert (cited.read_text() != before, "Another paper in the file" not in sh.err) == (is_same, is_same)
    sh("bib", write("main.tex", ""), "-o", cited)
    assert keys(cited) == ([] if is_same else ["one"])


def test_a_paper_can_be_cited_by_its_old_key_and_its_new(library, write, cited):
    library.edit("one", key="first")
    assert library.export.bibliography(write("main.md", "@one @first"), cited).keys == ("first", "one")


def test_an_entry_with_no_shortlistid_is_updated(sh, write, cited, library):
    body = "@misc{one,\n  title = {The one papper},\n  author = {Lovelace, Ada},\n  year = {1842},\n"
    seal = hashlib.blake2b("".join(body.split()).encode(), digest_size=4).hexdigest()
    cited.write_text(f"{body}  shortlist = {{{seal}}},\n}}\n")
    sh("bib", write("main.tex", "\\cite{one}"), "-o", cited)
    assert ("1843" in cited.read_text(), keys(cited)) == (True, ["one"])


@pytest.mark.parametrize("piece", ["`", "~", "](x", "{{< include x", " "])
def test_a_draft_with_a_huge_run_of_unclosed_marks_is_read(library, write, cited, piece):
    draft = write("main.md", "@one {{< include \n" + piece * 500_000)
    assert library.export.bibliography(draft).keys == ("one",)


def test_a_preamble_is_written_once(sh, write, cited, library):
    library.edit("one", authors="Nguy\u1ec5n, An")
    write("main.tex", "\\cite{one,two}")
    sh("bib", "main.tex", "-o", cited)
    first = cited.read_text()
    sh("bib", "main.tex", "-o", cited)
    assert (cited.read_text(), first.startswith("@preamble")) == (first, True)


def test_a_missing_included_file_is_named_and_drops_nothing(sh, write, cited):
    write("main.tex", "\\cite{one}")
    sh("bib", "main.tex", "-o", cited)
    write("main.tex", "\\input{chapter}")
    sh("bib", "main.tex", "-o", cited)
    assert (keys(cited), "main.tex includes chapter, which is not there." in sh.err) == (["one"], True)


@pytest.mark.parametrize(
    ("draft", "output", "cause"),
    [
        ("none.tex", "refs.bib", "no file"),
        ("main.docx", "refs.bib", "not a draft"),
        ("main.tex", "main.tex", "not a .bib"),
    ],
)
def test_a_wrong_file_is_refused(library, write, cited, draft, output, cause):
    source = write("main.tex", "\\cite{one}")
    with pytest.raises(ShortlistError, match=cause):
        library.export.bibliography(draft, output)
    assert (source.read_text(), cited.exists()) == ("\\cite{one}", False)


def test_a_draft_in_utf_16_is_refused_and_not_taken_for_one_that_cites_nothing(sh, cited, tmp_path):
    (tmp_path / "main.tex").write_text("\\cite{one}", encoding="utf-16")
    sh("bib", "main.tex", "-o", cited, status=1)
    assert ("UTF-8" in sh.err, cited.exists()) == (True, False)


def test_watching_follows_the_draft_and_the_library_and_outlasts_a_save(sh, write, cited, library, monkeypatch):
    draft, seen = write("main.tex", "\\cite{one}"), []

    def meanwhile():
        yield draft.unlink()
        yield write("main.tex", "\\cite{one,new}")
        yield library.edit("two", key="new")
        yield None
        raise KeyboardInterrupt

    steps = meanwhile()
    monkeypatch.setattr(draft_commands.time, "sleep", lambda _: (seen.append(keys(cited)), next(steps)))
    sh("bib", "main.tex", "-o", cited, "--watch")
    assert seen == [["one"]] * 3 + [["new", "one"]] * 2


def test_export_points_a_draft_to_bib(sh, cited):
    sh("export", "main.tex", status=1)
    assert "`shortlist bib main.tex -o refs.bib`" in sh.err
