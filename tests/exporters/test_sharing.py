"""A list sent to a colleague as Markdown, and a library carried to a second machine as JSON Lines."""

import random
import re
from dataclasses import replace

import pytest
from processes import UNTITLED, set_status_at, sql

from shortlist import Library
from shortlist.exporters.options import STYLES
from shortlist.library import Scope

RECORDS = [
    {
        "title": "A* | [Search] <b> it's $x_i$",
        "authors": [f"{letter}. Author" for letter in "ABCDEFGHIJKLMNOP"],
        "venue": "ICML",
        "year": 2024,
        "url": "https://example.org/a_(b)",
        "doi": "10.1000/xyz",
        "abstract": "# 1. We **do** it for $5, $\\alpha_i$ and [CLS].\n\n- See https://example.org/a_b for `more`",
    },
    {"title": "Deep learning", "authors": ["Yann LeCun"], "venue": "Nature", "details": {"volume": "521"}},
    {"title": "Loose Leaves"},
    {"title": "Adam", "authors": ["Diederik Kingma"], "year": 2015, "abstract": "Steps adapt.", "keywords": ["a; b"]},
]


@pytest.fixture
def other(tmp_path):
    with Library.open(tmp_path / "other.db") as opened:
        yield opened


@pytest.fixture
def mine(library, add):
    add(*RECORDS)
    return library


@pytest.fixture
def send(tmp_path):
    def send(source, target, ids=None, edit=str, **options):
        text = source.export.text(
            Scope(ids or source.papers.all_ids(), options.pop("list_name", None), options.pop("whole_library", False)),
            **options,
        )
        (tmp_path / "sent").write_text(edit(text), encoding="utf-8")
        return target.import_files([tmp_path / "sent"])

    return send


@pytest.fixture
def carry(send):
    return lambda source, target: send(source, target, format="jsonl", whole_library=True)


@pytest.fixture
def both(mine, other, carry):
    """Two machines that hold the same papers under the same ids."""
    carry(mine, other)
    return mine, other


def listed(library, name="Reading list"):
    return library.papers.get(library.lists.remarks(name))


def citation(paper):
    return paper.key, paper.title, paper.title_derived, paper.authors, paper.where, paper.url, paper.doi, paper.details


def everything(library):
    keys = {paper.id: paper.key for paper in library.papers.get(library.papers.all_ids())}
    return {
        "papers": {key: replace(library.get(key), id=0, source=None) for key in keys.values()},
        "queue": [paper.key for paper in library.queue()],
        "lists": {
            each: [(keys[paper], remark) for paper, remark in library.lists.remarks(each.name).items()]
            for each in library.lists.all()
        },
        "named": [
            sorted(sql(library.path, f"SELECT name, value FROM {table}"))
            for table in ("saved_searches", "follows", "venue_names")
        ],
    }


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("group_by", [None, "venue"])
def test_a_colleague_gets_the_same_papers_in_the_same_order(mine, other, send, style, group_by):
    papers = mine.papers.get([4, 1, 3, 2])
    assert send(mine, other, [4, 1, 3, 2], style=style, group_by=group_by).added == 4
    assert list(map(citation, listed(other))) == list(map(citation, papers))
    abstracts = [paper.abstract if style in ("full", "agenda") else "" for paper in papers]
    assert [paper.abstract for paper in listed(other)] == abstracts
    assert send(mine, other, [4, 1, 3, 2], style=style, group_by=group_by).unchanged == 4


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("has_them", [False, True])
def test_papers_without_titles_arrive_once_each(samples, other, send, style, has_them):
    if has_them:
        other.import_files(UNTITLED)
    ids = samples.papers.all_ids()[::-1]
    send(samples, other, ids, style=style)
    assert list(map(citation, listed(other))) == list(map(citation, samples.papers.get(ids)))
    other.import_files(UNTITLED)
    assert [paper.abstract for paper in listed(other)] == [paper.abstract for paper in samples.papers.get(ids)]
    assert other.papers.count() == 38


def test_a_named_list_arrives_with_its_description_and_remarks(mine, other, send):
    mine.lists.create("Kepler's <seminar>", "Tuesdays.\n\n- bring *tea*")
    mine.lists.add("Kepler's <seminar>", [2, 1], "3 March")
    send(mine, other, [2, 1], list_name="Kepler's <seminar>", style="agenda")
    assert everything(other)["lists"] == everything(mine)["lists"]


def test_the_senders_notes_and_judgements_stay_the_senders(mine, other, send):
    mine.set_note(4, "Dull.\n\n`kingma2015adam`\n\nNot an abstract.")
    mine.add_tag([4], "boring")
    mine.set_status([4], "read")
    send(mine, other, [4])
    (paper,) = listed(other)
    assert (paper.note, paper.tags, paper.status, paper.abstract) == ("", (), "new", "Steps adapt.")


def test_a_paper_deleted_from_the_text_or_damaged_is_reported(mine, other, send):
    def edit(text):
        return re.sub(r"- \[ \] Loose.*\n", "", text).replace('"Nature"', '"Nature').replace("\n", "\r\n")

    report = send(mine, other, style="checklist", edit=edit)
    assert [skip.reason for skip in report.skipped] == ["its citation is damaged", "loose was taken out of the list"]
    assert report.added == 2


def test_json_lines_carries_everything_that_the_user_wrote(mine, other, carry):
    mine.set_status([3, 1, 4], "queued")
    mine.set_status([1], "reading")
    mine.states.move([4], -2)
    mine.set_note(1, "  indented\u2028and *kept*\n")
    mine.add_tag([1, 2], "ml/snn")
    mine.rate([2], 5)
    mine.edit(3, title="Leaves \\textbf{as typed}", key="my:key", authors="Gool, Luc", year=1066, decision="best oral")
    mine.lists.add("Seminar", [4, 2], "3 March")
    mine.lists.create("Empty", "For later.")
    mine.saved_searches.set("recent", "year:2024..")
    mine.online.follow("cs.LG")
    mine.venues.rename("Nature", "Nat.")
    assert carry(mine, other).added == 4
    assert everything(other) == everything(mine)


def test_carrying_twice_or_back_changes_nothing(both, carry):
    mine, other = both
    mine.set_note(1, "Desk.")
    other.set_note(1, "Laptop.")
    for library, remark in ((mine, "desk"), (other, "laptop")):
        library.lists.create("Seminar", f"From the {remark}.")
        library.lists.add("Seminar", [2], remark)
    carry(mine, other)
    carry(other, mine)
    settled = everything(mine), everything(other)
    for source, target in [(mine, other), (other, mine)] * 2:
        assert carry(source, target).unchanged == 4
    assert (everything(mine), everything(other)) == settled
    assert sorted(mine.lists.remarks("Seminar")[2].split(" / ")) == ["desk", "laptop"]
    assert mine.lists.get("Seminar").description.count("From the desk.") == 1


def test_tags_unite_and_differing_notes_are_both_kept(both, carry):
    mine, other = both
    for library, word in ((mine, "desk"), (other, "laptop")):
        library.add_tag([1], word)
        library.set_note(1, f"Written on the {word}.")
    assert carry(mine, other).merged == 1
    assert other.get(1).tags == ("desk", "laptop")
    assert other.get(1).note == "Written on the laptop.\n\n---\n\nWritten on the desk."


def test_a_note_that_only_grew_is_not_doubled(both, carry):
    mine, other = both
    for text in ("First.", "Second."):
        mine.append_note(1, text)
        carry(mine, other)
    assert other.get(1).note == "First.\n\nSecond."


def test_the_later_status_wins_in_both_directions(both, carry):
    mine, other = both
    set_status_at(mine, [1, 2], "queued", at="2025-01-02T00:00:00.000Z")
    set_status_at(other, [1], "read", at="2025-01-03T00:00:00.000Z")
    set_status_at(other, [2], "dismissed", at="2025-01-01T00:00:00.000Z")
    carry(mine, other)
    carry(other, mine)
    for library in both:
        assert [paper.status for paper in library.papers.get([1, 2])] == ["read", "queued"]


def test_queued_papers_join_the_end_of_the_queue_in_their_own_order(both, carry):
    mine, other = both
    other.set_status([2], "queued")
    mine.set_status([4, 1, 3], "queued")
    carry(mine, other)
    assert [paper.id for paper in other.queue()] == [2, 4, 1, 3]


def test_what_was_removed_after_a_merge_is_not_brought_back_by_the_same_file(both, carry):
    mine, other = both
    mine.add_tag([1], "desk")
    carry(mine, other)
    other.remove_tag([1], "desk")
    carry(mine, other)
    assert other.get(1).tags == ()


def test_a_correction_reaches_the_same_paper_on_the_other_machine(both, carry):
    mine, other = both
    other.add_tag([3], "laptop")
    carry(other, mine)
    other.set_note(3, "Only here.")
    carry(other, other)
    mine.edit(3, title="Bound Volumes", key="bound")
    assert carry(mine, other).added == 0
    assert (other.get("bound").title, other.get("bound").note) == ("Bound Volumes", "Only here.")


def test_papers_that_both_machines_imported_and_annotated_are_not_doubled(samples, other, carry):
    other.import_files(UNTITLED[::-1])
    samples.edit(1, title="The Real Title", abstract="Rewritten.")
    other.set_note(other.get(samples.get(1).key).id, "Laptop.")
    assert carry(other, samples).added == 0
    assert carry(samples, other).added == 0
    assert other.get(samples.get(1).key).title == samples.get(1).title == "The Real Title"


def test_a_merge_is_one_step_to_undo_and_can_then_be_done_again(both, carry):
    mine, other = both
    before = everything(other)
    mine.set_status([2, 1], "queued")
    mine.set_note(1, "Desk.")
    mine.lists.add("Seminar", [1], "3 March")
    carry(mine, other)
    other.undo()
    assert everything(other) == before
    carry(mine, other)
    assert everything(other) == everything(mine)


@pytest.mark.parametrize("seed", range(4))
def test_two_machines_agree_after_any_work_and_an_exchange(both, carry, seed):
    chance, written = random.Random(seed), []
    for step in range(40):
        library, paper, word = chance.choice(both), chance.randint(1, 4), f"w{step:02}"
        match chance.randrange(5):
            case 0:
                status = chance.choice(["new", "queued", "reading", "read"])
                set_status_at(library, [paper], status, at=f"2025-01-01T00:00:{step:02}.000Z")
            case 1:
                library.append_note(paper, word)
                written.append((paper, word))
            case 2:
                library.add_tag([paper], word)
            case 3:
                library.lists.add(chance.choice("AB"), [paper])
            case 4:
                carry(*chance.sample(both, 2))
    carry(*both)
    carry(*both[::-1])

    def state(library):
        papers = library.papers.get(library.papers.all_ids())
        lists = {each.name: set(library.lists.remarks(each.name)) for each in library.lists.all()}
        return [(paper.key, paper.status, paper.tags) for paper in papers], lists

    assert state(both[0]) == state(both[1])
    assert all(word in library.get(paper).note for paper, word in written for library in both)
    assert (carry(*both).unchanged, carry(*both[::-1]).unchanged) == (4, 4)
