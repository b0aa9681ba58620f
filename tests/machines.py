"""Libraries that stand for one researcher's machines. Paper N is the one whose title starts with StudyN."""

import json
from contextlib import ExitStack

import pytest
from processes import numbered_papers, sql

from shortlist import Library


class Machine:
    def __init__(self, home, folder):
        home.mkdir(exist_ok=True)
        self.home, self.folder, self.path = home, folder, home / "library.db"
        self.library = Library.open(self.path, model="off")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.library.close()

    def load(self, numbers, **fields):
        return self.library.import_files(numbered_papers(self.home / "conference.jsonl", numbers, **fields))

    def sync(self, **choices):
        return self.library.syncing.run(self.folder, **choices)

    @property
    def papers(self):
        return self.library.papers.get(self.library.papers.all_ids())

    def all(self, number):
        return [paper for paper in self.papers if number_of(paper) == number]

    def __getitem__(self, number):
        (paper,) = self.all(number)
        return paper

    def queue(self):
        return list(map(number_of, self.library.queue()))

    def listed(self, name):
        return list(map(number_of, self.library.lists.papers(name)))

    def state(self):
        """All that the user has done, with no id in it."""
        library, papers = self.library, {}
        travelled = "SELECT paper_id FROM sync_documents"
        for paper in library.papers.get(filter(None, (paper for (paper,) in sql(self.path, travelled)))):
            held = library.papers.links(paper)
            marks = sorted((each.page, each.text, each.comment) for each in held.highlights)
            fields = {n: v for n, v in paper.as_json().items() if n not in ("id", "source", "added_at", "pdf")}
            history = sql(self.path, "SELECT changed_at, status FROM status_history WHERE paper_id = ?", paper.id)
            ((corrections,),) = sql(self.path, "SELECT corrected_at FROM papers WHERE id = ?", paper.id)
            papers[paper.key] = fields, held.former_keys, marks, held.merges, set(history), json.loads(corrections)
        lists = {
            each.name: (
                each.description,
                [(library.get(paper).key, remark) for paper, remark in library.lists.remarks(each.name).items()],
                sorted(paper.key for paper in library.lists.passed_over(each.name)),
            )
            for each in library.lists.all()
        }
        venues = sorted(sql(self.path, "SELECT * FROM venue_names"))
        tables = library.saved_searches.all(), library.online.follows(), venues, library.triage.interests()
        return papers, [paper.key for paper in library.queue()], lists, tables


def number_of(paper):
    return int(paper.abstract.removeprefix("We report result").rstrip("."))


def settle(*machines):
    """Sync until nothing more happens, which must be soon, and the machines must then agree."""
    for _ in range(6):
        if not any([(report := machine.sync()).came or report.went for machine in machines]):  # noqa: C419 (all sync)
            break
    else:
        raise AssertionError("the machines never stop answering each other")
    for machine in machines[1:]:
        for theirs, ours in zip(machine.state(), machines[0].state(), strict=True):
            assert theirs == ours, (
                (theirs, ours)
                if not isinstance(ours, dict)
                else [
                    (name, theirs.get(name), ours.get(name))
                    for name in theirs | ours
                    if theirs.get(name) != ours.get(name)
                ]
            )


@pytest.fixture
def machine(tmp_path):
    """machine("a") makes one more library that shares the folder."""
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(Machine(tmp_path / name, tmp_path / "shared"))


@pytest.fixture
def pair(machine):
    """Two machines that have papers 1 to 4 queued. Only the first has the untouched 5 to 9."""
    a, b = machine("a"), machine("b")
    a.load(range(1, 10))
    a.library.set_status([1, 2, 3, 4], "queued")
    settle(a, b)
    return a, b
