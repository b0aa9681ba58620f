import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from shortlist import ShortlistError
from shortlist.exporters import escaping, note_markdown
from shortlist.exporters.options import GROUPS, STYLES
from shortlist.library import Scope
from shortlist.text.markup.spans import spans

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
WITH_MATHS = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
AWKWARD = [
    "Either | Or",
    "A* and D* Search *Revisited*",
    "_Private_ and __dunder__ names",
    "# P is hard #",
    "[CLS](x) and ![a](b) and [[wiki]] and [^1]",
    "<script>alert(1)</script> <b>",
    "Use `code` and a \\ backslash\\",
    "R&D &amp; &#35;",
    "~~struck~~ for $5 and $10",
    "1. Introduction",
    "- a dash",
    "> a quotation",
    "---",
    "[a]: https://example.org",
]


def export(library, papers, **options):
    return library.export.text(Scope([paper.id for paper in papers], options.pop("list_name", None)), **options)


def shown(inline):
    return "".join(" " if token.type.endswith("break") else token.content for token in inline.children)


def lines(markdown):
    return [shown(token) for token in GITHUB.parse(markdown) if token.type == "inline"]


def headings(markdown, *levels):
    tokens = GITHUB.parse(markdown)
    return [shown(tokens[at + 1]) for at, t in enumerate(tokens) if t.type == "heading_open" and t.tag in levels]


def shape(markdown):
    return [t.type for block in GITHUB.parse(markdown) for t in (block, *(block.children or ())) if t.type != "text"]


@pytest.fixture
def papers(library, add):
    added = add(
        {
            "title": "Attention Is All You Need",
            "authors": ["Ashish Vaswani", "Noam Shazeer"],
            "venue": "NeurIPS",
            "year": 2017,
            "url": "https://arxiv.org/abs/1706.03762",
            "abstract": "Recurrence is **not** needed. Code is at https://github.com/tensorflow/tensor2tensor.",
        },
        {"title": "Adam", "authors": ["Diederik Kingma"], "venue": "ICLR", "year": 2015, "abstract": "Steps adapt."},
        {"title": "Loose Leaves", "authors": ["A. Author"]},
    )
    library.set_status([added[1].id], "read")
    library.add_tag([added[0].id, added[1].id], "ml/classic")
    library.add_tag([added[1].id], "optimisers")
    library.set_note(added[0].id, "Ask about **scaling**.")
    return added


def test_the_full_list_shows_links_venue_tags_notes_and_abstracts_in_the_order_given(library, papers):
    markdown = export(library, papers[::-1])
    html = GITHUB.render(markdown)
    assert headings(markdown, "h2") == ["1. Loose Leaves", "2. Adam", "3. Attention Is All You Need"]
    assert '<a href="https://arxiv.org/abs/1706.03762">Attention Is All You Need</a>' in html
    assert '<a href="https://github.com/tensorflow/tensor2tensor">Code</a>' in html
    assert "NeurIPS 2017 · Code · #ml/classic · vaswani2017attention" in lines(markdown)[-4]
    assert "Recurrence is <strong>not</strong> needed." in html
    assert "Ask about <strong>scaling</strong>." in html
    assert "shortlist" not in html


def test_the_checklist_ticks_what_is_read(library, papers):
    assert re.findall(r"(?m)^- \[(.)\] ", export(library, papers, style="checklist")) == [" ", "x", " "]


@pytest.mark.parametrize("style", STYLES)
def test_a_named_list_shows_its_name_description_and_remarks(library, papers, style):
    library.lists.create("Seminar", "Tuesdays at noon.")
    library.lists.add("Seminar", [papers[1].id], "3 March, section 4 only")
    markdown = export(library, papers, style=style, list_name="Seminar")
    assert lines(markdown)[:2] == ["Seminar", "Tuesdays at noon."]
    assert sum("3 March, section 4 only" in line for line in lines(markdown)) == 1
    assert "3 March" not in export(library, papers, style=style)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_stays_text_and_leaves_the_structure_alone(library, papers, style, text):
    paper = papers[0]
    library.edit(paper.id, title="Plain", abstract="Plain", authors="Plain", venue="Plain")
    plain = export(library, papers, style=style)
    abstract = text.replace("*Revisited*", "").replace("https://", "")
    library.edit(paper.id, title=text, abstract=f"{abstract}\n{abstract}", authors=[text.replace(";", "")], venue=text)
    markdown = export(library, papers, style=style, title=text)
    assert shape(markdown) == shape(plain)
    assert headings(markdown, "h1") == [text]
    assert sum(line.count(text) for line in lines(markdown)[1:]) >= 2
    assert (" ".join(f"{abstract} {abstract}".split()) in lines(markdown)) == (style in ("full", "agenda"))


MARKUP = st.text("ab1 *_`[]()<>!#&;|~\\-+=.:/{}^@%\n", max_size=30).filter(str.strip)


@settings(max_examples=500)
@given(MARKUP)
def test_any_title_reads_as_it_was_written(title):
    markdown = escaping.inline(title)
    assert shape(markdown) == shape("plain")
    assert lines(markdown) == [" ".join(title.split())]
    assert lines(f"| {escaping.cell(markdown)} |\n|---|") == [" ".join(title.split())]


@settings(max_examples=500)
@given(MARKUP)
def test_any_abstract_keeps_its_words_and_gains_only_emphasis(abstract):
    abstract = " ".join(abstract.split())
    markdown = escaping.prose(abstract)
    assert lines(markdown) == ["".join(span.text for span in spans(abstract))]
    assert {kind.split("_")[0] for kind in shape(markdown)} <= {"paragraph", "inline", "em", "strong"}


def test_ordinary_prose_gets_no_backslashes():
    prose = "State-of-the-art (SOTA) R&D: 95% of snake_case, p < 0.05, <5% error, pass@1, C#, ~3× and 2 * 3 > 5!"
    assert escaping.prose(prose) == escaping.inline(prose) == prose


@pytest.mark.parametrize(
    ("text", "written"),
    [("#P-hard", r"\#P-hard"), ("see @smith", r"see \@smith"), ("a ==b==", r"a \==b\=="), ("a. b", r"a\. b")],
)
def test_what_only_obsidian_or_pandoc_would_take_for_markup_is_escaped(text, written):
    assert escaping.prose(text) == written


def test_maths_stays_maths():
    markdown = escaping.prose(r"For $x_i$ and $\frac{a}{b^*}$ we pay $5 or $10.")
    found = [t.content for t in WITH_MATHS.parse(markdown)[1].children if t.type == "math_inline"]
    assert found == ["x_i", r"\frac{a}{b^*}"]


@pytest.mark.parametrize(
    "text", ["$a<b$ and $c>d$", "$Q^*$ and $V^*$", r"$\bar{x}_i$ and $y_{j}$", "$[a](b)$", "$x_1 <script>$"]
)
def test_maths_is_not_markup_to_a_renderer_that_knows_no_maths(text):
    assert shape(escaping.prose(text)) == shape("plain")


def test_a_bar_in_maths_does_not_split_a_table_cell(library, papers):
    library.edit(papers[0].id, title=r"On $p(x|y)$ and $\|w\|$ in $(0,n]$")
    markdown = export(library, papers[:1], style="table")
    assert r"On $p(x\vert{}y)$ and $\Vert{}w\Vert{}$ in $(0,n\rbrack{}$" in lines(markdown)
    assert "link_open" in shape(markdown)


def test_a_link_with_brackets_leads_where_it_should():
    assert 'href="https://example.org/a%281%29%7Cb"' in GITHUB.render(escaping.link("A", "https://example.org/a(1)|b"))


@pytest.mark.parametrize("style", ["full", "agenda"])
@pytest.mark.parametrize(
    "note",
    ["```python\nx = 1", "<!-- hidden", "<script>", "a <details>", "# Big\n## Bigger", "- a\n  ```\n<div>", "$$\nx"],
)
def test_a_note_cannot_swallow_the_entries_after_it(library, papers, style, note):
    before = headings(export(library, papers, style=style), "h1", "h2")
    library.set_note(papers[0].id, note)
    markdown = export(library, papers, style=style)
    assert headings(markdown, "h1", "h2") == before
    assert not {"html_block", "html_inline"} & set(shape(markdown))
    assert "Steps adapt." in lines(markdown)
    assert "$$" not in markdown


def test_a_notes_own_markdown_is_kept():
    note = "- *one* `<b>`\n- [two](https://example.org) $x_i$ H<sub>2</sub>O\n\n```c\n# if a<b\n```\n\n    <code>"
    assert GITHUB.render(note_markdown.quoted(note)) == f"<blockquote>\n{GITHUB.render(note)}</blockquote>\n"


@pytest.mark.parametrize(
    ("group_by", "expected"),
    [
        ("venue", ["ICLR", "NeurIPS", "No venue"]),
        ("year", ["Year 2017", "Year 2015", "No year"]),
        ("tag", ["ml/classic", "optimisers", "Untagged"]),
        ("status", ["New", "Read"]),
    ],
)
def test_groups_get_headings_and_a_table_of_contents(library, papers, group_by, expected):
    markdown = export(library, papers, group_by=group_by)
    assert headings(markdown, "h2") == ["Contents", *expected]
    anchors = [name.lower().replace(" ", "-").replace("/", "") for name in expected]
    assert re.findall(r'href="#(.*?)"', GITHUB.render(markdown)) == anchors


def test_a_paper_is_under_each_of_its_tags_and_keeps_its_number(library, papers):
    assert [name[0] for name in headings(export(library, papers, group_by="tag"), "h3")] == ["1", "2", "2", "3"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("group_by", [None, *GROUPS])
def test_an_empty_export_is_a_document_that_says_so(library, style, group_by):
    assert lines(export(library, [], style=style, group_by=group_by)) == ["Reading list", "0 papers."]


@pytest.mark.parametrize("style", STYLES)
def test_a_derived_label_is_marked_and_explained(samples, style):
    paper = samples.get(1)
    text = "\n".join(lines(export(samples, [paper], style=style)))
    assert f"{paper.title} †" in text
    assert "† marks a label derived from the abstract" in text


def test_the_users_template_gets_the_fields_and_filters(library, papers, write):
    template = write(
        "mine.j2",
        "{{ title }} ({{ papers | length }}), from {{ papers[0].key }}\n"
        "{% for paper in papers[1:] %}\n{{ paper.number }} {{ paper.title | md }} [{{ paper.where }}]\n{% endfor %}\n",
    )
    expected = "Reading list (3), from vaswani2017attention\n2 Adam [ICLR 2015]\n3 Loose Leaves []\n"
    assert export(library, papers, template=template) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% for %}", "Expected an expression"),
        ("{{ papers[0].tilte }}", "a paper has no field 'tilte'"),
        ("{{ title.__class__.__mro__ }}", "unsafe"),
        ("{{ papers._read }}", "unsafe"),
        ("{% include '../options.py' %}", "options.py"),
        ("{{ 'x' * 10000000000 }}", "too large"),
        ("{{ 1 / 0 }}", "division by zero"),
    ],
)
def test_a_faulty_template_is_refused_with_its_line(library, papers, write, line, cause):
    with pytest.raises(ShortlistError, match=rf"mine\.j2 fails at line 2: .*{cause}"):
        export(library, papers, template=write("mine.j2", f"fine\n{line}\n"))


def test_a_missing_or_binary_template_is_refused(library, papers, write, tmp_path):
    with pytest.raises(ShortlistError, match="Could not read the template"):
        export(library, papers, template=tmp_path / "none.j2")
    with pytest.raises(ShortlistError, match="not UTF-8"):
        export(library, papers, template=write("binary.j2", b"\xff\xfe\xfd"))


def test_the_manual_names_every_field_and_its_example_runs(library, papers, write):
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    fields = export(library, papers[:1], template=write("fields.j2", "{{ papers[0] | join(' ') }}")).split()
    assert [field for field in fields if f"`{field}`" not in manual] == ["partial"]
    example = write("example.j2", re.search(r"```jinja\n(.*?)```", manual, re.DOTALL)[1])
    assert lines(export(library, papers, template=example))[2] == "Adam, Diederik Kingma"
