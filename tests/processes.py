"""Real processes for tests, and what those tests share. A fork server makes each start in milliseconds."""

import json
import multiprocessing
import shutil
import sqlite3
from contextlib import closing, contextmanager
from unittest.mock import patch

from shortlist.db import migrations
from shortlist.db.engine import schema
from shortlist.db.store import Store
from shortlist.model import STATUSES
from shortlist.search.index import Index
from shortlist.search.index_folder import folder_of
from shortlist.seeds import SAMPLES

if "forkserver" in multiprocessing.get_all_start_methods():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "shortlist.importers.pipeline", "sqlite_utils"])
else:
    context = multiprocessing.get_context("spawn")


def _answering(pipe, function, arguments):
    try:
        pipe.send((function(*arguments), None))
    except Exception as error:
        pipe.send((None, repr(error)))
        raise


def started(function, *arguments):
    """Run `function` in another process. Calling the result waits for what it returns."""
    ours, theirs = context.Pipe()
    process = context.Process(target=_answering, args=(theirs, function, arguments), daemon=True)
    process.start()
    theirs.close()

    def result():
        try:
            assert ours.poll(200), "the process hangs"
            value, error = ours.recv()
        finally:
            process.kill()
            process.join()
        assert error is None, error
        return value

    return result


def sql(path, statement, *parameters):
    """As another tool would: a plain connection, with foreign keys off."""
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
        return connection.execute(statement, parameters).fetchall()


@contextmanager
def locked(path):
    """As when `sqlite3` is left inside a transaction."""
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def numbered_papers(path, numbers, **fields):
    """Write a file of papers that each have the word `studyN`. "{}" in a field stands for N."""
    with path.open("w") as file:
        for n in numbers:
            paper = {"title": f"Study{n} of Networks", "authors": ["A. Author"], "abstract": f"We report result{n}."}
            file.write(json.dumps(paper | {name: value.format(n) for name, value in fields.items()}) + "\n")
    return path


def assert_search_agrees(library):
    papers = library.papers.get(library.papers.all_ids())
    expected = {f"status:{status}": [p.id for p in papers if p.status == status] for status in STATUSES}
    expected |= {"": [p.id for p in papers], "has:note": [p.id for p in papers if p.note]}
    for tag in {tag for paper in papers for tag in paper.tags}:
        expected[f"tag:{tag}"] = [p.id for p in papers if any(f"{t}/".startswith(f"{tag}/") for t in p.tags)]
    for query, ids in expected.items():
        results = library.search(query, limit=None)
        assert (sorted(paper.id for paper in results.papers), results.total) == (ids, len(ids)), query


def next_format(change):
    """The modules' attributes as they will be once `change` has been added as a migration."""
    return [(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, change]), (schema, "VERSION", schema.VERSION + 1)]


UNTITLED = tuple(path.with_suffix(".txt") for path in SAMPLES)


def set_status_at(library, ids, status, at):
    """As if it had been done at another time."""
    with patch("shortlist.db.tables.states.now", return_value=at):
        library.set_status(ids, status)


@contextmanager
def store_of(library):
    """The library's file at the level of its tables, on a connection of its own."""
    with closing(Store(library.path)) as store:
        yield store


def commit_index(library):
    """Bring the index on disk up to date, as another process would. False if one has it."""
    with store_of(library) as store, closing(Index(store)) as index:
        return index.catch_up()


def delete_index(library):
    shutil.rmtree(folder_of(library.path), ignore_errors=True)
