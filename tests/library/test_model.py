"""Random runs of a library's actions, against a model that is too simple to be wrong."""

import json
import tempfile
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from processes import assert_search_agrees

from shortlist import Library
from shortlist.model import IN_QUEUE, STATUSES

TAGS = st.sampled_from(["ml", "ml/snn", "mlops", "done"])
TEXTS = st.text("ab \n'\0é", max_size=6)
PICKS = st.lists(st.integers(0, 5), min_size=1, max_size=3)
has_papers = precondition(lambda self: self.model.papers)


@dataclass
class Entry:
    title: str
    status: str = "new"
    rating: int | None = None
    note: str = ""
    tags: frozenset = frozenset()
    year: int | None = None


@dataclass
class Model:
    papers: dict = field(default_factory=dict)
    queue: list = field(default_factory=list)
    lists: dict = field(default_factory=dict)


class LibraryMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.library = Library.open(Path(self.folder.name, "library.db"))
        self.model, self.past, self.future = Model(), [], []
        self.last_id, self.notes_ever = 0, set()

    def teardown(self):
        try:
            assert_search_agrees(self.library)
        finally:
            self.library.close()
            self.folder.cleanup()

    @contextmanager
    def step(self):
        before = deepcopy(self.model)
        yield self.model
        if self.model != before:
            self.past.append(before)
            self.future.clear()

    def chosen(self, picks):
        ids = sorted(self.model.papers)
        return list(dict.fromkeys(ids[pick % len(ids)] for pick in picks))

    @initialize()
    def start(self):
        self.import_papers([0, 1, 2])

    @rule(picks=PICKS)
    def import_papers(self, picks):
        file, titles = Path(self.folder.name, "papers.jsonl"), [f"Study{n} of Networks" for n in picks]
        file.write_text("".join(json.dumps({"title": title, "authors": ["A. Author"]}) + "\n" for title in titles))
        self.library.import_files([file])
        with self.step() as model:
            for title in titles:
                if all(entry.title != title for entry in model.papers.values()):
                    self.last_id += 1
                    model.papers[self.last_id] = Entry(title)

    @has_papers
    @rule(picks=PICKS, status=st.sampled_from(STATUSES + IN_QUEUE))
    def mark(self, picks, status):
        self.library.set_status(ids := self.chosen(picks), status)
        with self.step() as model:
            for paper in ids:
                model.papers[paper].status = status
            joined = model.queue + [paper for paper in ids if paper not in model.queue]
            model.queue = [paper for paper in joined if model.papers[paper].status in IN_QUEUE]

    @precondition(lambda self: self.model.queue)
    @rule(pick=st.integers(0, 5), by=st.integers(-3, 3))
    def move(self, pick, by):
        with self.step() as model:
            paper = model.queue.pop(at := pick % len(model.queue))
            model.queue.insert(max(0, at + by), paper)
        self.library.states.move([paper], by)

    @has_papers
    @rule(picks=PICKS, rating=st.none() | st.integers(1, 5))
    def rate(self, picks, rating):
        self.library.rate(ids := self.chosen(picks), rating)
        with self.step() as model:
            for paper in ids:
                model.papers[paper].rating = rating

    @has_papers
    @rule(picks=PICKS, tag=TAGS, adding=st.booleans())
    def tag(self, picks, tag, adding):
        (self.library.add_tag if adding else self.library.remove_tag)(ids := self.chosen(picks), tag)
        with self.step() as model:
            for entry in map(model.papers.get, ids):
                entry.tags = entry.tags | {tag} if adding else entry.tags - {tag}

    @precondition(lambda self: any(entry.tags & {"ml", "ml/snn"} for entry in self.model.papers.values()))
    @rule()
    def rename_tag(self):
        self.library.tags.rename("ml", "done")
        with self.step() as model:
            for entry in model.papers.values():
                entry.tags = frozenset({"ml": "done", "ml/snn": "done/snn"}.get(tag, tag) for tag in entry.tags)

    @has_papers
    @rule(picks=PICKS, text=TEXTS, appending=st.booleans())
    def note(self, picks, text, appending):
        paper = self.chosen(picks)[0]
        (self.library.append_note if appending else self.library.set_note)(paper, text)
        with self.step() as model:
            entry = model.papers[paper]
            if not appending:
                entry.note = text if text.strip() else ""
            elif text.strip():
                entry.note = f"{entry.note.rstrip()}\n\n{text}" if entry.note else text
        self.notes_ever.add((paper, entry.note))

    @has_papers
    @rule(picks=PICKS, year=st.integers(2020, 2022))
    def correct(self, picks, year):
        self.library.edit(paper := self.chosen(picks)[0], year=year)
        with self.step() as model:
            model.papers[paper].year = year

    @has_papers
    @rule(picks=PICKS, name=st.sampled_from(["Seminar", "Thesis"]))
    def add_to_list(self, picks, name):
        self.library.lists.add(name, ids := self.chosen(picks))
        with self.step() as model:
            model.lists[name] = list(dict.fromkeys(model.lists.get(name, []) + ids))

    @has_papers
    @rule(pick=st.integers(0, 5))
    def remove(self, pick):
        self.library.remove([paper := self.chosen([pick])[0]])
        with self.step() as model:
            del model.papers[paper]
            for order in (model.queue, *model.lists.values()):
                order[:] = [other for other in order if other != paper]

    @rule(times=st.integers(1, 4))
    def undo(self, times):
        self.retrace(times, self.library.undo, self.past, self.future)

    @rule(times=st.integers(1, 4))
    def redo(self, times):
        self.retrace(times, self.library.redo, self.future, self.past)

    def retrace(self, times, method, source, target):
        for _ in range(times):
            assert (method() is not None) == bool(source)
            if source:
                target.append(self.model)
                self.model = source.pop()

    @rule()
    def restart(self):
        self.library.close()
        self.library = Library.open(self.library.path)

    @rule()
    def search(self):
        assert_search_agrees(self.library)

    @invariant()
    def library_matches_the_model(self):
        library = self.library
        papers = library.papers.get(library.papers.all_ids())
        assert self.model == Model(
            {p.id: Entry(p.title, p.status, p.rating, p.note, frozenset(p.tags), p.year) for p in papers},
            [paper.id for paper in library.queue()],
            {each.name: list(library.lists.remarks(each.name)) for each in library.lists.all()},
        )

    @invariant()
    def every_note_ever_written_can_be_found(self):
        notes = self.library.notes
        for paper, text in self.notes_ever:
            assert text in (
                "",
                *(each.note for each in self.library.papers.get(paper)),
                *(version.text for version in notes.versions(paper)),
            )


TestLibrary = LibraryMachine.TestCase
TestLibrary.settings = settings(max_examples=10, stateful_step_count=40)
