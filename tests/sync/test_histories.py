"""Three machines take every kind of step in any order. The long form: SHORTLIST_HISTORIES=1000

Each line of a note, tag, remark and comment is a numbered mark, so that a loss or a doubling shows.
"""

import json
import os
import re
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from machines import Machine, settle
from pdf_writer import paragraph, pdf
from processes import assert_search_agrees
from zotero_folder import Zotero

from shortlist import Library, ShortlistError

MARK = re.compile(r"(?:line|tag|remark|comment)\d+")
WORKS = {"owl": "Owls that hunt by ear", "moth": "Moths around lamps", "newt": "Newts in cold ponds"}
WORKS |= {"wren": "Wrens and their songs", "toad": "Toads crossing roads"}
PRIVATE = pdf([paragraph("Payslip for October, with the salary and the tax that was withheld.")])

machines, numbers, names = st.integers(0, 2), st.integers(0, 7), st.sampled_from(["Thesis", "Group"])


def marks_on(machine):
    library = machine.library
    texts = [text for paper in machine.papers for text in (paper.note, *paper.tags)]
    texts += [each.comment for paper in machine.papers for each in library.papers.links(paper).highlights]
    texts += [remark for each in library.lists.all() for remark in library.lists.remarks(each.name).values()]
    return set(MARK.findall(" ".join(texts)))


def marks_to_recover(machine):
    notes = machine.library.notes
    texts = [each.text for each in notes.orphans()]
    return set(MARK.findall(" ".join(texts + [v.text for paper in machine.papers for v in notes.versions(paper)])))


class Histories(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.stack = ExitStack()
        # A thread of tantivy's may make its lock file again while the folder is being deleted.
        self.home = Path(self.stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        made = (Machine(self.home / name, self.home / "shared") for name in "sabc")
        source, *self.machines = map(self.stack.enter_context, made)
        self.zotero, self.copies, self.children = Zotero(self.home / "Zotero"), [], []
        self.stack.callback(self.zotero.db.close)
        self.item = self.zotero.item(title="Herons in the reeds", citationKey="heron")
        self.due, self.count, self.may_be_gone = {}, 0, set()  # each mark that must survive, with its machine
        rows = ({"key": key, "title": title, "tags": ["wild"]} for key, title in WORKS.items())
        (source.home / "works.jsonl").write_text("\n".join(map(json.dumps, rows)))
        source.library.import_files(source.home / "works.jsonl")
        for each in (source, *self.machines):
            each.sync(pdfs=True, roots={"Papers": each.home})

    def mark(self, kind, machine):
        self.count += 1
        self.due[f"{kind}{self.count}"] = machine
        return f"{kind}{self.count}"

    def give_up(self, marks):
        for mark in marks:
            self.due.pop(mark, None)

    def pick(self, at, number):
        """A machine's library, and one of its papers."""
        machine = self.machines[at]
        if not machine.papers:
            (machine.home / "one.jsonl").write_text(json.dumps({"title": f"Filler {self.mark('tag', None)}"}))
            self.due.popitem()
            machine.library.import_files(machine.home / "one.jsonl")
        papers = sorted(machine.papers, key=lambda paper: paper.key)
        return machine.library, papers[number % len(papers)]

    @rule(order=st.lists(machines, min_size=1, max_size=3))
    def sync(self, order):
        for at in order:
            self.machines[at].sync()

    @rule(at=machines, number=numbers, place=numbers)
    def write(self, at, number, place):
        library, paper = self.pick(at, number)
        paragraphs = paper.note.split("\n\n") if paper.note else []
        paragraphs.insert(place, self.mark("line", at))
        library.set_note(paper, "\n\n".join(paragraphs))

    @rule(at=machines, number=numbers, place=numbers)
    def cross_out(self, at, number, place):
        library, paper = self.pick(at, number)
        for line in MARK.findall(paper.note)[place % 3 :][:1]:
            library.set_note(paper, re.sub(rf"(?m)^{line}$", "", paper.note).strip())
            self.give_up([line])

    @rule(at=machines, number=numbers, untag=st.booleans())
    def tag(self, at, number, untag):
        library, paper = self.pick(at, number)
        library.tags.change(paper, add=self.mark("tag", at), remove=paper.tags[:untag])
        self.give_up(paper.tags[:untag])

    @rule(at=machines, number=numbers, status=st.sampled_from(["queued", "read", "dismissed"]), place=st.integers(1, 3))
    def decide(self, at, number, status, place):
        library, paper = self.pick(at, number)
        library.set_status(paper, status)
        library.move_in_queue(paper, place) if status == "queued" else library.rate(paper, place)

    @rule(at=machines, number=numbers, key=st.sampled_from(["first", "second"]))
    def correct(self, at, number, key):
        library, paper = self.pick(at, number)
        with suppress(ShortlistError):  # the key is taken
            library.edit(paper, key=key, year=2000 + number)

    @rule(at=machines, number=numbers, name=names)
    def remark(self, at, number, name):
        library, paper = self.pick(at, number)
        library.lists.add(name, paper)
        library.lists.remark(name, paper, f"{library.lists.remarks(name)[paper.id]} {self.mark('remark', at)}")

    @rule(at=machines, name=names, new=st.none() | names)
    def rename_or_delete_list(self, at, name, new):
        lists = self.machines[at].library.lists
        with suppress(ShortlistError):  # there is none, or the name is taken
            lists.rename(name, new) if new else lists.delete(name)

    @rule(at=machines, number=numbers)
    def remove(self, at, number):
        library, paper = self.pick(at, number)
        before = marks_on(self.machines[at])
        self.may_be_gone |= {paper.title, *(each.title for each in library.duplicates.merged(paper))}
        library.remove(paper)
        self.give_up(mark for mark in before - marks_on(self.machines[at]) if mark.startswith(("tag", "comment")))

    @rule(at=machines)
    def recover(self, at):
        for orphan in self.machines[at].library.notes.orphans()[:1]:
            self.machines[at].library.notes.recover(orphan.id)

    @rule(at=machines, first=numbers, second=numbers)
    def merge(self, at, first, second):
        (library, keep), (_, drop) = self.pick(at, first), self.pick(at, second)
        if keep != drop:
            library.duplicates.merge(keep, drop)

    @rule(at=machines, number=numbers)
    def split(self, at, number):
        duplicates = self.machines[at].library.duplicates
        if merges := duplicates.merged():
            duplicates.split(merges[number % len(merges)].id)

    @rule(at=machines, redo=st.booleans())
    def undo(self, at, redo):
        """It may take away this machine's own marks and Zotero's, but none of another machine's."""
        machine = self.machines[at]
        before = marks_on(machine)
        label = machine.library.redo() if redo else machine.library.undo()
        gone = before - marks_on(machine)
        repeats_a_deletion = redo and label and label.startswith(("tag", "remove", "edit"))
        self.give_up([mark for mark in gone if self.due.get(mark) in (at, None) or repeats_a_deletion])

    @rule(at=machines, restore=st.booleans())
    def back_up_or_restore(self, at, restore):
        machine, file = self.machines[at], self.machines[at].home / "stick.db"
        if restore and file.exists():
            before = marks_on(machine)
            Library.restore(machine.path, file)
            gone = (mark for mark in before - marks_on(machine) if self.due.get(mark) in (at, None))
            self.give_up([mark for mark in gone if mark.startswith("tag")])
        else:
            machine.library.backup(file, overwrite=True)

    @rule(at=machines)
    def move_by_json_lines(self, at):
        export = self.machines[at].library.export
        export.write(file := self.home / "all.jsonl", export.scope(everything=True), overwrite=True)
        with Library.open(self.home / f"new{(count := self.count)}.db", model="off") as new:
            if export.scope(everything=True).ids:
                new.import_files(file)
            copies = new.papers.get(new.papers.all_ids())
            assert sorted((p.key, p.note, p.tags) for p in copies) == sorted(
                (p.key, p.note, p.tags) for p in self.machines[at].papers
            )
        self.count = count + 1

    @rule(at=machines, change=st.sampled_from(["note", "tag", "erase", "stale"]))
    def import_zotero(self, at, change):
        if change == "note":
            self.children.append((self.zotero.note(self.item, f"<p>{(line := self.mark('line', None))}</p>"), line))
        elif change == "tag":
            self.zotero.tag(self.item, self.mark("tag", None))
        elif change == "erase" and self.children:
            child, line = self.children.pop()
            self.zotero.erase(child)
            self.give_up([line])
        if change != "stale" or not self.copies:
            self.copies.append(shutil.copytree(self.zotero.folder, self.home / f"Zotero{len(self.copies)}"))
        report = self.machines[at].library.import_files(self.copies[0 if change == "stale" else -1])
        if report.skipped:  # the paper was removed here
            self.give_up([mark for mark, maker in self.due.items() if maker is None])

    @rule(at=machines, number=numbers, then=st.sampled_from(["nothing", "clean", "private", "delete"]))
    def mark_a_pdf(self, at, number, then):
        library, paper = self.pick(at, number)
        comment = self.mark("comment", at)
        text, file = (
            f"We watched [[for {self.count} nights]] and wrote down all we saw.",
            self.machines[at].home / f"{comment}.pdf",
        )
        file.write_bytes(pdf([paragraph(text)], comment=comment))
        library.pdfs.attach(paper, file)
        if then == "delete":
            file.unlink()
        elif then != "nothing":
            file.write_bytes(PRIVATE if then == "private" else pdf([paragraph(re.sub(r"[][]", "", text))]))

    @rule(at=machines, number=numbers)
    def highlight_in_the_reader(self, at, number):
        library, paper = self.pick(at, number)
        comment = self.mark("comment", at)
        file, words = self.machines[at].home / f"{comment}.pdf", f"for {self.count} days"
        file.write_bytes(pdf([paragraph(f"We listened {words} and wrote down all that we heard.")]))
        library.pdfs.attach(paper, file)
        document = library.reader.document(paper, str(file))
        library.reader.mark(paper, document, document.find(words, 1), "blue", comment)

    def teardown(self):
        with self.stack:
            settle(*self.machines)
            first = self.machines[0]
            recoverable = set().union(*map(marks_to_recover, self.machines))
            assert self.due.keys() - marks_on(first) - recoverable == set()
            for paper in first.papers:
                assert [line for line, times in Counter(MARK.findall(paper.note)).items() if times > 1] == []
            titles = Counter(each.title for each in (*first.papers, *first.library.duplicates.merged()))
            assert [title for title in WORKS.values() if titles[title] > 1] == []
            assert set(WORKS.values()) - self.may_be_gone - titles.keys() == set()
            assert PRIVATE not in (file.read_bytes() for file in (self.home / "shared").rglob("*.pdf"))
            assert_search_agrees(first.library)


RUNS = int(os.environ.get("SHORTLIST_HISTORIES", "8"))
TestHistories = Histories.TestCase
TestHistories.settings = settings(
    max_examples=RUNS,
    stateful_step_count=45,
    derandomize=RUNS < 100,
    phases=[Phase.generate],  # sync breaks ties by chance, so a shorter history may not fail again
    suppress_health_check=list(HealthCheck),
)
