"""A file is known by its content, and its highlights outlast it."""

import os
from datetime import date, timedelta

import pytest
from pdf_writer import article, paragraph, pdf
from processes import store_of

from shortlist import Library, ShortlistError
from shortlist.db.upkeep import backups

TEXT = "The ice sang [[all night]] as the cold\ndeepened, and [[by dawn]] it had cracked from shore to shore."
PRIVATE = pdf([paragraph("Dear tenant, the rent for your flat rises by ten pounds from the first of May.")])


def marked(*kept):
    lines = (line if n in kept else line.replace("[[", "").replace("]]", "") for n, line in enumerate(TEXT.split("\n")))
    return pdf([[(10, line) for line in lines]], comment="Hear this")


def marks(library):
    return [each.text for each in library.pdfs.highlights(1)]


@pytest.fixture
def file(library, add, write):
    add({"title": "Singing ice"})
    library.pdfs.attach(1, path := write("ice.pdf", marked(0, 1)))
    return path


@pytest.mark.parametrize(("kept", "left"), [((1,), ["by dawn"]), ((), ["all night", "by dawn"])])
def test_erasing_a_highlight_counts_but_a_clean_copy_erases_none(library, file, kept, left):
    file.write_bytes(marked(*kept))
    assert marks(library) == left


def test_a_highlight_that_is_removed_here_stays_out_until_that_is_undone(library, file, sh):
    sh("highlights", 1, "--remove", 1)
    file.write_bytes(marked(0, 1) + b"\n")
    assert marks(library) == ["by dawn"]
    library.undo()
    assert marks(library) == ["all night", "by dawn"]


def test_another_document_at_the_path_is_not_the_papers_until_its_own_is_back(library, file):
    file.write_bytes(PRIVATE)
    assert (len(marks(library)), library.get(1).pdf, library.pdfs.missing()) == (2, None, [(1, str(file))])
    assert (library.search("text:tenant").total, "ice sang" in library.pdfs.pages(1)[0][0]) == (0, True)
    file.write_bytes(marked(1))
    assert (marks(library), library.get(1).pdf) == (["by dawn"], str(file))


def test_another_paper_that_is_saved_over_a_file_is_imported_as_itself(library, file):
    file.write_bytes(article("Thunder over Frozen Lakes"))
    assert (library.import_files(file).added, library.get(2).pdf, len(marks(library))) == (1, str(file), 2)


def test_a_private_file_at_an_attached_path_never_reaches_the_folder(library, file, tmp_path):
    file.write_bytes(PRIVATE)
    assert library.syncing.run(tmp_path / "shared", pdfs=True).pdfs_sent == 0


def test_a_file_that_is_online_only_is_not_read_and_blocks_no_sync(library, file, tmp_path):
    file.unlink()
    with file.open("wb") as placeholder:
        placeholder.truncate(1_000_000)
    report = library.syncing.run(tmp_path / "shared", pdfs=True)
    assert (library.pdfs.update(), report.sent, report.pdfs_sent, len(marks(library))) == (0, 1, 0, 2)


def test_a_split_gives_a_file_back_with_where_it_moved_and_what_was_marked_since(library, file, add, tmp_path):
    file.write_bytes(marked(0))
    library.duplicates.merge(add({"title": "Another record"})[0], 1)
    (tmp_path / "new").mkdir()
    moved = file.rename(tmp_path / "new" / "ice.pdf")
    assert library.pdfs.relink(moved.parent) == (1, 0)
    assert len(library.pdfs.highlights(2)) == 2
    library.duplicates.split(library.duplicates.merged()[0].id)
    assert (library.pdfs.files(1), len(marks(library)), library.papers.links(2).highlights) == (
        [str(moved)],
        2,
        (),
    )


def test_a_name_that_cannot_be_stored_is_refused_and_passed_over(library, file):
    odd = file.rename(file.with_name(os.fsdecode(b"\xff.pdf")))
    assert library.pdfs.relink(odd.parent) == (0, 1)
    with pytest.raises(ShortlistError, match="Rename"):
        library.pdfs.attach(1, odd)


@pytest.fixture
def own(library, add, write):
    """A marked PDF in the library's own folder."""
    add({"title": "Singing ice"})
    library.pdfs.attach(1, path := write("library.db.pdfs/ice.pdf", marked(0)))
    return path


def test_a_backup_brings_a_marked_pdf_to_another_machine(library, own, tmp_path):
    library.backup(tmp_path / "stick.db")
    Library.restore(tmp_path / "new" / "papers.db", tmp_path / "stick.db")
    with Library.open(tmp_path / "new" / "papers.db") as restored:
        assert restored.get(1).pdf == str(tmp_path / "new" / "papers.db.pdfs" / "ice.pdf")
    assert (tmp_path / "new" / "papers.db.pdfs" / "ice.pdf").read_bytes() == marked(0)


def test_daily_backups_share_one_copy_and_a_restore_sets_a_later_one_aside(library, own):
    for day in range(3):
        with store_of(library) as store:
            latest = backups.keep(store.db, library.path, f"daily-{date.today() - timedelta(day)}")
    assert len(list(latest.parent.glob("pdfs/*"))) == 1
    own.write_bytes(marked(0, 1))
    aside = Library.restore(library.path, latest)
    assert own.read_bytes() == marked(0)
    Library.restore(library.path, aside)
    assert own.read_bytes() == marked(0, 1)


def test_a_private_file_does_not_pass_for_one_that_could_not_be_read(library, add, write, tmp_path):
    add({"title": "Singing ice"})
    library.pdfs.attach(1, path := write("ice.pdf", marked(0)[:200]))
    path.write_bytes(PRIVATE)
    assert library.syncing.run(tmp_path / "shared", pdfs=True).pdfs_sent == 0


def test_undoing_an_attachment_takes_back_its_highlights_but_redoing_a_detachment_does_not(library, file):
    library.undo()
    assert marks(library) == []
    library.redo()
    library.pdfs.detach(1, file)
    library.undo()
    library.redo()
    assert marks(library) == ["all night", "by dawn"]


def test_a_comment_can_be_recovered_though_the_note_is_back_by_another_way(library, file, add):
    library.set_note(1, "Cold")
    library.remove(1)
    add({"title": "Singing ice", "note": "Cold"})
    assert ["Hear this" in each.text for each in library.notes.orphans()] == [True]
