"""The index is a cache: whatever happens to it, a search gives what SQLite holds."""

import json
import os
import shutil
import sys
import time

import pytest
import tantivy
from processes import assert_search_agrees, commit_index, numbered_papers, sql, store_of

from shortlist import Library
from shortlist.db.engine import changes
from shortlist.importers import pipeline
from shortlist.search import checksums, documents, index, index_folder, indexer_process, indexing, schema
from shortlist.search.index_folder import IndexFolder, folder_of


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    with Library.open(folder / "library.db") as library:
        library.import_files([numbered_papers(folder / "papers.jsonl", range(1, 601))])
        library.set_note(5, "kept")
        library.add_tag(5, "kept")
        commit_index(library)
    return folder


@pytest.fixture
def path(template, tmp_path):
    """A closed library of 600 papers, with its index."""
    return shutil.copytree(template, tmp_path / "copy") / "library.db"


def found(library, query):
    results = library.search(query)
    return [paper.id for paper in results.papers[: results.total]]


def rebuilds(path):
    """Whether opening and searching had to rebuild the index. Either way, the answers are checked."""
    told = []
    with Library.open(path) as library:
        library.searches.report_indexing(lambda text, share: told.append(share))
        assert found(library, "title:study7") == [7]
        assert_search_agrees(library)
    return bool(told)


def largest(folder, suffix):
    return max(folder.glob(f"*.{suffix}"), key=lambda file: file.stat().st_size)


def scribble(file):
    content = file.read_bytes()
    file.write_bytes(bytes(len(content) // 2) + content[len(content) // 2 :])


def unnoticed(damage, file):
    before = file.stat()
    damage(file)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def take_away(folder):
    """In one step: for a moment after an index was opened, a thread of tantivy's may make its lock file again."""
    folder.rename(folder.with_name("gone"))


DAMAGE = {
    "deleted": take_away,
    "a file in its place": lambda folder: (take_away(folder), folder.write_text("?")),
    "no meta.json": lambda folder: (folder / "meta.json").unlink(),
    "garbled meta.json": lambda folder: (folder / "meta.json").write_text("{"),
    "garbled .managed.json": lambda folder: (folder / ".managed.json").write_text("{"),
    "a file missing": lambda folder: largest(folder, "term").unlink(),
    "a file emptied": lambda folder: largest(folder, "idx").write_bytes(b""),
    "a file emptied long ago": lambda folder: unnoticed(lambda file: file.write_bytes(b""), largest(folder, "fast")),
    "postings overwritten": lambda folder: scribble(largest(folder, "idx")),
    "terms overwritten long ago": lambda folder: unnoticed(scribble, largest(folder, "term")),
    "deletions overwritten": lambda folder: scribble(largest(folder, "del")),
}


def test_a_sound_index_is_not_rebuilt(path):
    assert not rebuilds(path)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_rebuilt_once_with_progress(path, damage):
    DAMAGE[damage](folder_of(path))
    assert [rebuilds(path), rebuilds(path)] == [True, False]


def test_an_index_of_another_layout_is_rebuilt(path, monkeypatch):
    monkeypatch.setattr(schema, "LAYOUT", schema.LAYOUT + 1)
    assert rebuilds(path)


def test_an_older_copy_of_the_library_is_not_searched_through_the_newer_index(path):
    shutil.copy(path, older := path.with_name("older.db"))
    with Library.open(path) as library:
        library.set_note(1, "newer")
        commit_index(library)
    older.replace(path)
    sql(
        path, "INSERT INTO notes (paper_id, text) VALUES (2, 'a'), (3, 'b')"
    )  # the log is as long again, but is another
    assert rebuilds(path)


def test_writes_by_plain_sqlite_are_seen_by_an_open_library(path):
    with Library.open(path) as library:
        library.lists.add("Seminar", [4])
        for statement, query, ids in (
            ("UPDATE papers SET title = 'Zebrafish' WHERE id = 1", "zebrafish", [1]),
            ("INSERT INTO papers (key, title) VALUES ('own', 'Zebrafish again')", "title:again", [601]),
            ("INSERT INTO notes (paper_id, text) VALUES (2, 'quokka')", "note:quokka", [2]),
            ("INSERT INTO states (paper_id, status, rating) VALUES (3, 'read', 4)", "status:read rating:4", [3]),
            ("UPDATE tags SET paper_id = 6", "tag:kept", [6]),
            ("UPDATE lists SET name = 'Thesis'", "list:thesis", [4]),
            ("DELETE FROM lists", "list:thesis", []),
            ("DELETE FROM papers WHERE id = 6", "tag:kept", []),
            ("UPDATE papers SET year = 1999 WHERE id != 9", "-year:1999", [9]),
            ("DELETE FROM changes", "zebrafish -again", [1]),
            ("DELETE FROM notes", "has:note", []),
        ):
            sql(path, statement)
            assert found(library, query) == ids, statement
    assert sql(path, "PRAGMA foreign_key_check") == []


def test_a_search_sees_a_change_before_the_background_commit_does(path, monkeypatch):
    monkeypatch.setattr(index, "_QUIET_SECONDS", 0.2)
    meta = folder_of(path) / "meta.json"
    with Library.open(path) as library:
        before = meta.read_bytes()
        library.set_note(1, "quokka")
        assert found(library, "quokka") == [1]
        deadline = time.monotonic() + 30
        while meta.read_bytes() == before:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        assert found(library, "quokka") == [1]


def test_what_a_killed_commit_left_does_not_block_the_next(path):
    folder = folder_of(path)
    meta = json.loads((folder / "meta.json").read_text())
    for segment in meta["segments"]:
        for opstamp in range(meta["opstamp"] + 1, meta["opstamp"] + 20):
            (folder / f"{segment['segment_id'].replace('-', '')}.{opstamp}.del").touch()
    with Library.open(path) as library:
        library.rate([1], 5)
        assert commit_index(library)
    assert not rebuilds(path)


def test_an_index_with_other_fields_is_rebuilt(path):
    take_away(folder := folder_of(path))
    folder.mkdir()
    tantivy.Index(tantivy.SchemaBuilder().add_text_field("text").build(), str(folder))
    assert [rebuilds(path), rebuilds(path)] == [True, False]


def test_ctrl_c_while_an_import_is_being_indexed_leaves_no_paper_in_twice(path, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH", 10)
    document = documents.document

    def interrupted(paper):
        if paper.id == 615:
            raise KeyboardInterrupt
        return document(paper)

    with Library.open(path) as library:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(documents, "document", interrupted)
            library.import_files([numbered_papers(path.with_name("more.jsonl"), range(700, 730))])
        commit_index(library)
        assert_search_agrees(library)


def test_a_search_does_not_wait_for_ever_on_an_import_that_has_stalled(path, monkeypatch):
    monkeypatch.setattr(index, "_QUIET_SECONDS", 0)
    with Library.open(path) as importer, Library.open(path) as app, Library.open(path) as shell, store_of(app) as store:
        app.searches.report_indexing(lambda *_: None, wait_for_imports=False)
        stalled = IndexFolder(store).indexer()
        importer.import_files([numbered_papers(path.with_name("more.jsonl"), range(1000, 1400))])
        app.set_note(1, "quokka")
        assert (found(app, "quokka"), app.search().total, shell.search().total) == ([1], 600, 1000)
        stalled.release()
        assert app.search().total == 1000


def test_without_room_for_an_index_a_library_is_indexed_in_memory_once(path, monkeypatch):
    sizes = []
    in_memory = indexing.in_memory
    monkeypatch.setattr(index, "in_memory", lambda store, ids: sizes.append(len(ids)) or in_memory(store, ids))
    monkeypatch.setattr(IndexFolder, "path", path / "impossible")
    with Library.open(path) as library:
        assert_search_agrees(library)
        library.set_note(1, "quokka")
        assert (found(library, "quokka"), sizes) == ([1], [600, 1])


def test_the_change_log_is_pruned_and_an_index_older_than_it_is_rebuilt(path, monkeypatch):
    monkeypatch.setattr(changes, "KEPT", 10)
    folder = folder_of(path)
    shutil.copytree(folder, older := path.with_name("older"))
    with Library.open(path) as library:
        library.append_note(range(1, 50), "noted")
        commit_index(library)
    assert sql(path, "SELECT count(*) FROM changes") == [(11,)]
    assert not checksums.is_damaged(folder, thorough=True)
    take_away(folder)
    older.rename(folder)
    assert rebuilds(path)


@pytest.mark.parametrize("python", [sys.executable, "no-such-python"])
def test_a_long_import_is_indexed_when_it_returns_with_or_without_a_second_process(library, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    library.import_files([numbered_papers(library.path.with_name("many.jsonl"), range(2100))])
    with store_of(library) as store:
        committed, _ = IndexFolder(store).committed()
    assert committed.searcher.num_docs == 2100 + 1  # and the checkpoint


def test_the_second_process_changes_its_writer_when_the_library_becomes_large(path, monkeypatch):
    monkeypatch.setattr(index_folder, "_LARGE_LIBRARY", 610)
    heaps, indexer = [], IndexFolder.indexer
    monkeypatch.setattr(IndexFolder, "indexer", lambda folder: heaps.append(folder.is_large()) or indexer(folder))

    for start in (700, 708, 716):
        for n in range(start, start + 8):
            sql(path, "INSERT INTO papers (key, title) VALUES (?, 'Late')", f"late{n}")
        indexer_process.index_more(path, False)
    indexer_process.index_more(path, True)
    with Library.open(path) as library, store_of(library) as store:
        committed, _ = IndexFolder(store).committed()
        assert (heaps, committed.searcher.num_docs) == ([False, True], 624 + 1)  # and the checkpoint
        assert_search_agrees(library)
