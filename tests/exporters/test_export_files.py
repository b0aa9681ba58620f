import errno
import os
import re
from pathlib import Path

import pytest

from shortlist import ShortlistError
from shortlist.exporters.options import EXTENSIONS, FORMATS, STYLES, ExportOptions, format_for
from shortlist.library import Scope

EVERY_KIND = [*({"format": name} for name in FORMATS[1:]), *({"style": name} for name in STYLES)]


@pytest.fixture
def old(write):
    return write("out/list.md", "last week's list")


def assert_untouched(old):
    assert old.read_text() == "last week's list"
    assert list(old.parent.iterdir()) == [old]


def test_the_extension_chooses_the_format():
    assert [format_for(Path(f"a{EXTENSIONS[name].upper()}")) for name in FORMATS] == list(FORMATS)
    assert (format_for(Path("a.docx")), format_for(Path("a.pages"))) == ("references", None)


def test_an_unknown_style_is_refused_with_the_choices():
    with pytest.raises(ShortlistError, match="full, checklist, table, agenda"):
        ExportOptions(style="fancy")


@pytest.mark.parametrize("kind", EVERY_KIND, ids=str)
def test_what_is_left_out_is_nowhere_in_the_file(library, add, kind):
    (paper,) = add({"title": "A Title", "abstract": "Aardvarks burrow.", "note": "Zebras disagree."})
    library.lists.add("Group", paper, date="2027-03-03")

    def export(**options):
        return library.export.text(Scope([paper.id], "Group"), **kind, **options)

    assert "Zebras" not in export(notes=False)
    assert "Aardvarks" not in export(abstracts=False)
    if kind.get("style") not in ("checklist", "table") and kind.get("format") != "references":
        assert "Aardvarks" in export(notes=False)
        assert "Zebras" in export(abstracts=False, notes=True)


def test_an_existing_file_is_replaced_only_when_asked(samples, old):
    with pytest.raises(ShortlistError, match="already exists"):
        samples.export.write(old, Scope([1]), overwrite=False)
    assert_untouched(old)
    samples.export.write(old, Scope([1]), overwrite=True)
    assert old.read_text(encoding="utf-8").startswith("# Reading list")


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_is_explained_and_leaves_the_old_file_whole(samples, old, monkeypatch, code):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(ShortlistError, match=os.strerror(code).lower()):
        samples.export.write(old, Scope([1]), overwrite=True)
    assert_untouched(old)


def test_a_template_that_fails_half_way_leaves_the_old_file_whole(samples, old, write):
    options = {"template": write("mine.j2", "{% for p in papers %}{{ 1 / (p.number - 2) }}{% endfor %}")}
    with pytest.raises(ShortlistError, match="line 1"):
        samples.export.write(old, Scope([1, 2]), overwrite=True, **options)
    assert_untouched(old)


def test_a_missing_folder_or_a_folder_as_the_file_is_explained(samples, tmp_path):
    with pytest.raises(ShortlistError, match="Could not write"):
        samples.export.write(tmp_path / "nowhere" / "list.md", Scope([1]), overwrite=True)
    with pytest.raises(ShortlistError, match="not an ordinary file"):
        samples.export.write(tmp_path, Scope([1]), overwrite=True)


def test_an_export_cannot_replace_the_library(samples):
    with pytest.raises(ShortlistError, match="the library itself"):
        samples.export.write(samples.path, Scope([1]), overwrite=True, format="csv")
    assert samples.path.read_bytes().startswith(b"SQLite")


def test_replacing_a_linked_file_keeps_the_link_and_the_permissions(samples, old, tmp_path):
    old.chmod(0o600)
    (link := tmp_path / "link.md").symlink_to(old)
    samples.export.write(link, Scope([1]), overwrite=True)
    assert link.is_symlink()
    assert (old.stat().st_mode & 0o777, old.read_bytes()[:2]) == (0o600, b"# ")


@pytest.fixture
def judged(library, add):
    (paper,) = add({"title": "Tidal Clocks", "details": {"volume": "3", "file": "/home/ada/tides.pdf"}})
    library.set_note(paper, "Unconvincing")
    library.add_tag(paper, "to-refute")
    library.rate(paper, 1)
    library.set_status(paper, "read")
    library.lists.add("Club", paper, date="2027-03-03")
    return library.export.scope(list_name="Club")


@pytest.mark.parametrize("kind", ["bibtex", "ris", "csl-json", "html", "ics", "markdown"])
def test_citations_and_agendas_hold_nothing_personal_unless_asked(library, judged, sh, kind):
    command = ("export", "--list", "Club", "--format", kind, "--style", "agenda")
    for text in (sh(*command), library.export.text(judged, format=kind, style="agenda")):
        assert "Tidal" in text
        assert not re.search(r"Unconvincing|to-refute|★|rank1|\bread\b|/home/ada", text)
    assert "Unconvincing" in sh(*command, "--notes")


@pytest.mark.parametrize("kind", ["markdown", "csv", "jsonl"])
def test_exports_for_oneself_keep_notes_and_tags(library, judged, kind):
    text = library.export.text(judged, format=kind)
    assert ("Unconvincing" in text, "to-refute" in text, "/home/ada" in text) == (True, True, kind == "jsonl")


def test_an_agenda_shows_the_tags_that_it_is_grouped_by(library, judged):
    assert "## to-refute" in library.export.text(judged, style="agenda", group_by="tag")


def test_an_extension_of_no_format_is_refused_unless_a_format_is_given(samples, sh, tmp_path):
    sh("export", "--all", "-o", path := tmp_path / "thesis.pages", status=1)
    assert (sh.err.count("\n"), "No format ends in .pages" in sh.err, path.exists()) == (1, True, False)
    assert samples.export.write(path, format="ris").format == "ris"
    assert samples.export.write(tmp_path / "README").format == "markdown"
