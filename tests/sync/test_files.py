"""PDFs and their highlights, on machines that keep them in different places."""

from pathlib import Path

import pytest
from pdf_writer import paragraph, pdf

from shortlist import ShortlistError


def write_pdf(path, text="Some [[marked words]] here."):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pdf([paragraph(text)]))
    return path


def marked(machine):
    return [each.text for each in machine.library.pdfs.highlights(machine[1])]


def go_round(*machines):
    for _ in range(2):
        for each in machines:
            each.library.pdfs.update()
            each.sync()
    assert [each.sync().summary for each in machines] == ["Nothing came or went."] * len(machines)


@pytest.fixture
def attached(pair):
    pair[0].library.pdfs.attach(1, write_pdf(pair[0].home / "Papers" / "2025" / "one.pdf"))
    return pair


def test_highlights_travel_without_the_file(attached):
    a, b = attached
    a.sync(roots={"Papers": a.home / "Papers"})
    go_round(a, b)
    assert (marked(b), b.library.pdfs.missing()) == (
        ["marked words"],
        [(b[1].id, str(Path.home() / "Papers/2025/one.pdf"))],
    )
    assert not (a.folder / "pdfs").exists()


@pytest.mark.parametrize("first", ["a", "b"])
def test_a_path_under_a_root_resolves_on_each_machine_whenever_the_root_is_named(attached, first):
    a, b = attached
    theirs = write_pdf(b.home / "D" / "2025" / "one.pdf")
    go_round(a, b)
    for each, root in sorted([(a, a.home / "Papers"), (b, b.home / "D")], key=lambda e: e[0].home.name != first):
        each.sync(roots={"Papers": root})
        go_round(a, b)
    assert (a[1].pdf, b[1].pdf) == (str(a.home / "Papers/2025/one.pdf"), str(theirs))
    assert [each.file for each in b.library.pdfs.highlights(b[1])] == [str(theirs)]


def test_an_older_copy_of_the_file_takes_no_highlight_away_but_erasing_one_does(attached):
    a, b = attached
    write_pdf(b.home / "D" / "2025" / "one.pdf", "Some marked words here.")
    a.sync(roots={"Papers": a.home / "Papers"})
    b.sync(roots={"Papers": b.home / "D"})
    go_round(a, b)
    assert marked(a) == marked(b) == ["marked words"]
    write_pdf(Path(a[1].pdf), "[[Some]] marked words here.")
    go_round(a, b)
    assert marked(a) == marked(b) == ["Some"]


def test_relinking_on_one_machine_leaves_the_other_its_file(attached):
    a, b = attached
    a.sync(roots={"Papers": a.home / "Papers"})
    b.sync()
    theirs = write_pdf(b.home / "Elsewhere" / "renamed.pdf")
    assert b.library.pdfs.relink(theirs.parent) == (1, 0)
    b.sync(roots={"Mine": theirs.parent})
    go_round(a, b)
    assert (a.library.pdfs.files(1), b.library.pdfs.files(b[1])) == (
        [str(a.home / "Papers/2025/one.pdf")],
        [str(theirs)],
    )
    assert marked(a) == ["marked words"]


def test_pdfs_travel_by_content_when_asked_and_follow_later_marks(attached):
    a, b = attached
    a.library.pdfs.attach(2, write_pdf(a.home / "Papers" / "the same.pdf"))
    assert a.sync(pdfs=True, roots={"Papers": a.home / "Papers"}).pdfs_sent == 1
    assert b.sync(pdfs=True).pdfs_received == 2
    first = Path(b[1].pdf)
    assert (first.read_bytes(), first.is_relative_to(b.home)) == (Path(a[1].pdf).read_bytes(), True)
    assert b.library.search('text:"marked words"').total == 2
    a.library.pdfs.detach(2, a[2].pdf)
    write_pdf(Path(a[1].pdf), "[[Some]] marked words here.")
    go_round(a, b)
    assert (Path(b[1].pdf).read_bytes(), marked(b), first.exists()) == (Path(a[1].pdf).read_bytes(), ["Some"], False)
    assert (a[1].pdf, len(list((a.folder / "pdfs").iterdir()))) == (str(a.home / "Papers/2025/one.pdf"), 1)


def test_a_file_that_was_marked_here_is_never_replaced(attached):
    a, b = attached
    a.sync(pdfs=True, roots={"Papers": a.home / "Papers"})
    b.sync(pdfs=True)
    files = [
        write_pdf(Path(a[1].pdf), "[[Some]] marked words here."),
        write_pdf(Path(b[1].pdf), "Some marked words [[here]]."),
    ]
    contents = [file.read_bytes() for file in files]
    go_round(a, b)
    assert [file.read_bytes() for file in files] == contents
    assert sorted(marked(a)) == sorted(marked(b)) == ["Some", "here"]


def test_a_pdf_that_is_cut_short_waits_until_it_is_whole(attached):
    a, b = attached
    a.sync(pdfs=True, roots={"Papers": a.home / "Papers"})
    (copy,) = (a.folder / "pdfs").iterdir()
    copy.write_bytes(copy.read_bytes()[:100])
    assert ([each.file for each in b.sync().skipped], len(b.library.pdfs.missing())) == ([f"pdfs/{copy.name}"], 1)
    assert (b.sync().skipped, a.sync().pdfs_sent, b.sync().pdfs_received, b.library.pdfs.missing()) == ([], 1, 1, [])


@pytest.mark.parametrize(("name", "folder"), [("a/b", "."), ("", "."), ("Papers", "nowhere")])
def test_a_bad_root_is_refused(pair, name, folder):
    with pytest.raises(ShortlistError, match="root"):
        pair[0].sync(roots={name: pair[0].home / folder})


def test_a_copy_stands_in_for_a_file_only_while_that_is_away(attached):
    a, _ = attached
    a.sync(pdfs=True)
    file, papers = Path(a[1].pdf), a.home / "Papers"
    papers.rename(a.home / "unplugged")
    assert (a.sync().pdfs_received, Path(a[1].pdf).is_file()) == (1, True)
    (a.home / "unplugged").rename(papers)
    a.sync()
    assert a.library.pdfs.files(1) == [str(file)]
