"""Drafts, the user's own editor, restores and growth: no typed word is lost."""

import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from processes import locked, sql

from shortlist import Library, ShortlistError
from shortlist.library.records import Busy, UnknownPaper


def editor(content, status=0):
    def run(path):
        if content is not None:
            path.write_bytes(content)
        return status

    return run


@pytest.mark.parametrize(
    ("content", "status", "warning", "note"),
    [
        ("naïve café\n".encode(), 0, "", "naïve café"),
        ("a naïve café idea".encode("latin-1"), 0, "not UTF-8", "a naïve café idea"),
        ("p ≤ q".encode(), 0, "", "p ≤ q"),
        ("p ≤ q".encode("utf-16"), 0, "not UTF-8", "p ≤ q"),
        (b"", 0, "", ""),
        (b"half written", 1, "status 1", "half written"),
        (None, 2, "Nothing was changed", "before"),
        (None, 0, "returned at once", "before"),
    ],
)
def test_whatever_the_editor_does_the_text_is_kept_and_trouble_is_named(samples, content, status, warning, note):
    samples.set_note(1, "before")
    with pytest.raises(ShortlistError) if status else nullcontext() as failure:
        said = samples.drafts.open(1).edit_with(editor(content, status))
    said = str(failure.value) if status else said
    assert (warning in said, bool(said), samples.get(1).note) == (True, bool(warning), note)


def test_what_is_saved_in_an_editor_that_returned_at_once_is_taken_in_each_time(samples):
    files = []
    samples.drafts.open(1).edit_with(lambda path: files.append(path) or 0)
    for text in ("first save", "first save, and more"):
        files[0].write_text(text)
        assert (samples.take_in_drafts(), samples.get(1).note) == (1, text)


def test_a_shell_search_takes_in_a_draft_as_typed_without_loading_bs4(samples):
    draft = samples.drafts.open(1)
    draft.write("n → ∞")
    draft.close()
    script = "import sys; from shortlist.cli.main import main; main(['search', 'x']); sys.exit('bs4' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert samples.get(1).note == "n → ∞"


def test_a_draft_that_someone_is_still_writing_is_left_alone(samples):
    draft = samples.drafts.open(1)
    draft.write("mine")
    assert (samples.take_in_drafts(), samples.get(1).note) == (0, "")
    draft.close()
    assert "1 note" in next(f.message for f in Library.doctor(samples.path) if f.subject == "drafts")
    assert (samples.take_in_drafts(), samples.get(1).note) == (1, "mine")
    assert list(samples.path.with_name("library.db.drafts").iterdir()) == []


def test_an_addition_to_several_notes_outlives_a_lock(samples):
    draft = samples.drafts.addition([1, 2], "both")
    with locked(samples.path), pytest.raises(Busy):
        draft.save()
    draft.close()
    samples.take_in_drafts()
    assert [paper.note for paper in samples.papers.get([1, 2])] == ["both", "both"]


def test_each_note_written_during_a_restore_is_in_one_of_the_two_files(samples, tmp_path):
    samples.backup(tmp_path / "copy.db")
    written, stop = [], threading.Event()

    def script():
        for n in count():
            if stop.is_set():
                return
            with suppress(ShortlistError):
                samples.append_note(1 + n % 38, f"word{n}.")
                written.append(f"word{n}.")

    (writer := threading.Thread(target=script)).start()
    while len(written) < 5:
        stop.wait(0.01)
    aside = Library.restore(samples.path, tmp_path / "copy.db")
    stop.set()
    writer.join()
    kept = " ".join(text for file in (aside, samples.path) for (text,) in sql(file, "SELECT text FROM notes"))
    assert [word for word in written if word not in kept] == []


def test_a_note_that_is_often_added_to_grows_the_library_in_line_with_its_text(samples):
    def size():
        return sql(samples.path, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]

    sizes, pieces = [size()], [f"{n:03} " + "x" * 296 for n in range(730)]
    for half in (pieces[:365], pieces[365:]):
        for piece in half:
            samples.append_note(1, piece)
        sizes.append(size())
    assert sizes[2] - sizes[1] < 1.3 * (sizes[1] - sizes[0]) < 4_000_000
    assert samples.notes.versions(1)[700].text == "\n\n".join(pieces[:29])
    for _ in range(3):
        samples.undo()
    assert samples.get(1).note == "\n\n".join(pieces[:-3])


class Typist(RuleBasedStateMachine):
    """Someone types, while others write, undo and restore, and the app ends in any way."""

    paper = st.integers(0, 2)

    @initialize()
    def start(self):
        self.folder = Path(tempfile.mkdtemp())
        self.path, self.draft, self.words, self.numbers = self.folder / "library.db", None, set(), count()
        self.library = Library.open(self.path)
        self.import_more()
        self.import_more()
        self.back_up()

    def teardown(self):
        if self.draft:
            self.draft.close()
        self.library.close()
        shutil.rmtree(self.folder)

    def word(self):
        self.words.add(word := f"w{next(self.numbers)}w")
        return word

    def pick(self, n):
        ids = self.library.papers.all_ids()
        return ids and ids[n % len(ids)]

    @rule()
    def import_more(self):
        (file := self.folder / "more.jsonl").write_text(f'{{"title": "Study number {next(self.numbers)}"}}')
        self.library.import_files(file)

    @rule(n=paper, between=st.sampled_from([" ", "\n", "\n\n"]), at_start=st.booleans())
    def type(self, n, between, at_start):
        if draft := self.draft or (self.pick(n) and self.library.drafts.open(self.pick(n))):
            draft.write(between.join([self.word(), draft.text] if at_start else [draft.text, self.word()]))
            self.draft = draft

    @precondition(lambda self: self.draft and self.draft.text.split())
    @rule()
    def delete_a_word(self):
        word = self.draft.text.split()[-1]
        self.words.discard(word)
        self.draft.write(self.draft.text.replace(word, ""))

    @precondition(lambda self: self.draft)
    @rule(looks=st.booleans())
    def autosave(self, looks):
        with suppress(UnknownPaper):
            saved, stored = self.draft.save()
            if looks:
                self.draft.take_in(saved, stored)

    @precondition(lambda self: self.draft)
    @rule(killed=st.booleans())
    def quit(self, killed):
        if not killed:
            self.draft.save_or_orphan()
        self.draft.close()
        self.library.close()
        self.library, self.draft = Library.open(self.path), None

    @rule(n=paper, how=st.sampled_from(["append_note", "set_note"]))
    def another_writer(self, n, how):
        if self.pick(n):
            getattr(self.library, how)(self.pick(n), self.word())

    @rule(n=paper)
    def remove(self, n):
        self.library.remove(self.pick(n))

    @rule(how=st.sampled_from(["undo", "undo", "redo"]))
    def step(self, how):
        getattr(self.library, how)()

    @rule()
    def back_up(self):
        self.library.backup(self.folder / "copy.db", overwrite=True)

    @rule()
    def restore(self):
        Library.restore(self.path, self.folder / "copy.db")

    @invariant()
    def every_word_can_be_reached(self):
        library = self.library
        texts = [self.draft.text if self.draft else ""]
        for paper in library.papers.get(library.papers.all_ids()):
            texts += [paper.note, *(version.text for version in library.notes.versions(paper))]
        if not self.words <= set(" ".join(texts).split()):  # the rest must come back through "Recover a note"
            library.backup(self.folder / "trial.db", overwrite=True)
            with Library.open(self.folder / "trial.db") as trial:
                for orphan in trial.notes.orphans():
                    with suppress(ShortlistError):  # an earlier one held this one's text too
                        paper = trial.notes.recover(orphan.id)
                        texts += [paper.note, *(version.text for version in trial.notes.versions(paper))]
        assert self.words - set(" ".join(texts).split()) == set()


TestTypist = Typist.TestCase
TestTypist.settings = settings(max_examples=30, stateful_step_count=25)
