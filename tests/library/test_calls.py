"""What holds for every call of `Library`: ids or keys, no silent misuse, no empty steps, and a safe close."""

import inspect
import random
import re
import sqlite3
import threading
from pathlib import Path, PureWindowsPath

import pytest
from processes import UNTITLED

from shortlist import Library, ShortlistError, limits
from shortlist.db.engine import connection, journal
from shortlist.importers.source import Source

KEY = "deeptage2025"


class Int64:
    """Like numpy's integers: not an int, but usable as one."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


@pytest.mark.parametrize("named", [lambda p: p.key, lambda p: Int64(p.id), lambda p: str(p.id), lambda p: p])
@pytest.mark.parametrize("many", [lambda each: each, lambda each: [each], lambda each: iter([each])])
def test_a_paper_is_named_by_id_key_or_record_alone_or_in_a_collection(samples, named, many):
    paper = named(samples.get(KEY))
    samples.edit(paper, venue="V", year=1999)
    samples.set_note(paper, "one")
    samples.append_note(paper, "two")
    samples.set_status(many(paper), "queued")
    samples.rate(many(paper), Int64(4))
    samples.add_tag(many(paper), "snn")
    samples.lists.add("Seminar", many(paper))
    (got,) = samples.lists.papers("Seminar")
    assert (got.key, got.where, got.note, got.status) == (KEY, "V 1999", "one\n\ntwo", "queued")
    assert (got.rating, got.tags, len(samples.similar(paper, Int64(2)))) == (4, ("snn",), 2)
    samples.remove(many(paper))
    assert samples.papers.count() == 37


def test_one_tag_is_not_split_into_letters_and_a_set_of_authors_is_names(library):
    library.import_files(UNTITLED[0], tags="snn")
    library.edit(1, authors={"Grace Hopper", "Ada Lovelace"})
    assert (library.get(1).tags, library.get(1).authors) == (("snn",), ("Ada Lovelace", "Grace Hopper"))


@pytest.mark.parametrize(
    "misuse",
    [
        'get(None)', 'get(1.5)', 'get(True)', 'get(2**70)', 'edit("nobody", venue="V")', 'edit(1, title=["a"])',
        'edit(1, authors=[{"name": "A"}])', 'edit(1, venue=b"V")', 'edit(999, venue="V")', 'set_status(None, "read")',
        'set_status([1], None)', 'set_status([1, "nobody"], "read")', 'rate([1], "4")', 'rate([1], True)',
        'add_tag([1], 5)', 'set_note(1, None)', 'append_note(1, 5)', 'search(None)', 'search("a", limit="5")',
        'suggest(limit=None)', 'import_files(5)', 'import_files([None])', 'import_files(UNTITLED, tags=[1])',
        'import_files(UNTITLED, year="2025")', 'import_files(UNTITLED, progress=1)',
        'import_files("a\\0")', 'backup(None)',
        'lists.add(None, [1])', 'lists.add("x", [999])', 'move_in_queue(1, "first")', 'export.text(5)',
        'export.text(colour="red")', 'export.text(title=5)', 'export.text(format="pdf")', 'export.scope(papers=[999])',
        'duplicates.keep_apart(1, 1)', 'notes.versions(None)', 'online.conference("icml", "2025")', 'open(None)',
    ],
)  # fmt: skip
def test_misuse_is_an_error_and_changes_nothing(samples, misuse):
    before = samples.housekeeping.revision()
    with pytest.raises(ShortlistError):
        eval(f"samples.{misuse}", {"samples": samples, "UNTITLED": UNTITLED})
    assert samples.housekeeping.revision() == before


def test_writes_that_change_nothing_are_no_steps_however_many(samples, monkeypatch):
    monkeypatch.setattr(journal, "ACTIONS_KEPT", 5)
    samples.add_tag([1], "ml")
    for _ in range(3):
        samples.remove([])
        samples.set_status([1], "new")
        samples.rate([1], None)
        samples.add_tag([1], "ml")
        samples.tags.rename("ml", "ML")
        samples.tags.change([1], add="ml", remove="ml")
        samples.venues.rename("icml", "ICML")
        samples.edit(1, title=samples.get(1).title)
        samples.set_note(1, "")
        samples.triage.set_interests("")
        samples.import_files(UNTITLED)
    samples.rate([1], 5)
    assert [samples.undo(), samples.undo(), samples.undo()[:6]] == ["rate 1 paper", "tag 1 paper", "import"]


def test_interests_are_undone_and_redone(library):
    library.triage.set_interests("proteins")
    library.triage.set_interests("bandits")
    library.undo()
    assert library.triage.interests() == "proteins"
    library.redo()
    assert library.triage.interests() == "bandits"


def test_close_waits_for_a_call_in_another_thread_and_refuses_later_ones(library):
    inside, go_on, reports = threading.Event(), threading.Event(), []

    def pause(*_):
        inside.set()
        go_on.wait(30)

    importing = threading.Thread(target=lambda: reports.append(library.import_files(UNTITLED, progress=pause)))
    closing = threading.Thread(target=library.close)
    importing.start()
    inside.wait(30)
    closing.start()
    with pytest.raises(ShortlistError, match="closed"):
        while closing.is_alive():
            library.papers.count()
    assert closing.is_alive()
    go_on.set()
    importing.join()
    closing.join()
    assert reports[0].added == 38


def test_an_old_sqlite_is_named_with_the_version_needed(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(ShortlistError, match=r"SQLite 3\.35 or later"):
        Library.open(tmp_path / "library.db")


def test_a_windows_share_is_an_address_that_sqlite_takes(tmp_path):
    assert connection.file_uri(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"
    assert connection.file_uri(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db"
    assert connection.file_uri(Path("/a.db")) == "file:///a.db"


def test_a_file_that_does_not_fit_in_memory_is_refused_by_name(library, write, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(Source, "_decoded", exhausted)
    with pytest.raises(ShortlistError, match=r"huge\.json.*memory"):
        library.import_files(write("huge.json", '[{"title": "A"}]'))


def test_a_library_refuses_more_papers_than_it_can_search(library, add, monkeypatch):
    monkeypatch.setattr(limits, "PAPERS", 1)
    add({"title": "The first"})
    with pytest.raises(ShortlistError, match="takes 1 papers"):
        add({"title": "One too many"})
    assert library.papers.count() == 1


def test_saved_searches_are_one_in_any_letter_case(library):
    library.saved_searches.set("Öl", "a")
    library.saved_searches.set("öL", "b")
    assert library.saved_searches.all() == {"Öl": "b"}


ODD_VALUES = [None, -1, 2**70, 1.5, "\ud800", "a\0b", b"x", object(), [None], {"a": 1}, 1, "deeptage2025"]


def documented_calls(library):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    groups = {"": library} | {name: getattr(library, name) for name in re.findall(r"library\.(\w+)\.\w+\(", manual)}
    for prefix, group in (groups | {"pdfs": library.pdfs}).items():
        for name in dir(group):
            if re.search(rf"\b{name}\(", manual) and callable(getattr(group, name)) and name not in ("close", "open"):
                yield f"{prefix}.{name}", getattr(group, name)


def test_any_misuse_of_a_documented_call_is_a_shortlist_error(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    luck, escaped = random.Random(0), {}
    for name, call in documented_calls(samples):
        parameters = list(inspect.signature(call).parameters)
        for _ in range(40):
            given = {each: luck.choice(ODD_VALUES) for each in parameters if luck.random() < 0.7}
            try:
                call(**given)
            except ShortlistError:
                pass
            except Exception as error:
                escaped[name, type(error).__name__] = given
    assert escaped == {}
