"""Three machines act at random while files arrive late, twice and cut short. More seeds: SHORTLIST_SEEDS=200"""

import os
import random
from collections import Counter
from contextlib import suppress

import pytest
from machines import number_of, settle
from processes import assert_search_agrees

from shortlist import ShortlistError
from shortlist.sync import exchange

PAPERS = range(1, 9)


def carry(luck, source, target):
    """As a sync program does for a moment, in one direction. Deletions travel only from a file's writer."""
    mine = f"-{source.library.housekeeping.setting('sync machine', ['-'])[0]}-"
    for file in target.folder.iterdir():
        if mine in file.name and not (source.folder / file.name).exists() and luck.random() < 0.7:
            file.unlink()
    for file in source.folder.iterdir():
        copy, data = target.folder / file.name, file.read_bytes()
        if luck.random() < 0.6 and (not copy.exists() or copy.stat().st_size <= len(data)):
            copy.write_bytes(data if copy.exists() or luck.random() < 0.8 else data[: luck.randrange(len(data) + 1)])


def act(luck, machine, step, written):
    library, paper, other = machine.library, luck.choice(machine.papers), luck.choice(machine.papers)
    name = luck.choice(["Thesis", "Group", "Old"])

    def write():
        lines = paper.note.split("\n") if paper.note else []
        lines.insert(luck.randint(0, len(lines)), f"line{step}.")
        library.set_note(paper, "\n".join(lines))
        written.add(f"line{step}.")

    def erase(how):
        written.difference_update(paper.note.split())
        how()

    def regret():
        library.add_tag(paper, f"oops{step}")
        machine.sync()
        library.undo()
        if not library.papers.get(paper):  # it was removed elsewhere, and takes its tag along
            written.add(f"oops{step}")
        machine.sync()

    actions = [
        *[write] * 5,
        lambda: erase(lambda: library.set_note(paper, "")),
        lambda: erase(lambda: library.remove(paper)),
        *[lambda: library.set_status(paper, luck.choice(["queued", "queued", "reading", "read", "new"]))] * 3,
        lambda: library.move_in_queue(paper, luck.randint(1, 4)),
        lambda: library.tags.change(paper, add=luck.choice("xy"), remove="x"),
        lambda: library.rate(paper, luck.choice([None, 1, 5])),
        lambda: library.edit(paper, year=2000 + step),
        lambda: library.edit(paper, key=luck.choice(["one", "two", "three"])),
        *[lambda: library.lists.add(name, [paper, other], luck.choice(["", f"remark{step}"]))] * 2,
        lambda: library.lists.move_to(name, paper, 1),
        lambda: library.lists.pass_over(name, paper),
        lambda: library.lists.rename(name, luck.choice(["Thesis", "New"])),
        lambda: library.lists.delete(name),
        lambda: library.saved_searches.set(luck.choice(["best", "Best"]), f"year:{2000 + step}"),
        regret,
    ]
    with suppress(ShortlistError):  # such as a move of a paper that is not in the queue
        luck.choice(actions)()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHORTLIST_SEEDS", "4"))))
def test_the_machines_end_alike_with_every_line_once(machine, monkeypatch, seed):
    for name, value in {"BATCH": 6, "SPARSE_FILES": 3, "KEPT_FILES": 2}.items():
        monkeypatch.setattr(exchange, name, value)
    luck, machines, written = random.Random(seed), [machine(name) for name in "abc"], set()
    shared = machines[0].folder
    for each in machines:
        each.folder = each.home / "shared"
        each.sync()
    for each in machines[:2]:
        each.load(luck.sample(PAPERS, len(PAPERS)))
    for step in range(220):
        each = luck.choice(machines)
        if each.papers and luck.random() < 0.7:
            act(luck, each, step, written)
        else:
            carry(luck, luck.choice([other for other in machines if other is not each]), each)
            each.sync()
    for each in machines:
        each.folder = shared
    settle(*machines)
    papers = machines[2].papers
    lines = Counter(word for paper in papers for word in paper.note.split() if word.startswith("line"))
    tags = {tag for paper in papers for tag in paper.tags if tag.startswith("oops")}
    assert tags <= written
    assert (
        {line for line in written if line.startswith("line")} - lines.keys(),
        [line for line in lines if lines[line] > 1],
    ) == (set(), [])
    for each in machines:
        assert max(Counter(map(number_of, each.papers)).values(), default=1) == 1
        assert_search_agrees(each.library)
