import pytest

from shortlist import Library, ShortlistError
from shortlist.db.tables.lists import ReadingList


@pytest.fixture
def lists(samples):
    samples.lists.add("Spring seminar", [3, 1, 2])
    return samples.lists


def order(lists):
    return list(lists.remarks("Spring seminar"))


def test_adding_creates_the_list_and_keeps_the_order_given(lists):
    lists.add("spring seminar", [1, 5, 5])
    assert order(lists) == [3, 1, 2, 5]
    assert lists.all() == [ReadingList("Spring seminar", "", 4)]


@pytest.mark.parametrize(
    ("ids", "by", "expected"),
    [([2], -1, [3, 2, 1]), ([3], 99, [1, 2, 3]), ([3], -1, [3, 1, 2]), ([1, 2], -1, [1, 2, 3])],
)
def test_papers_move_by_hand_and_stop_at_the_ends(lists, ids, by, expected):
    lists.move("Spring seminar", ids, by)
    assert order(lists) == expected


def test_a_search_for_the_list_follows_its_order_and_its_name(samples, lists):
    assert [paper.id for paper in samples.search('list:"spring seminar"').papers] == [3, 1, 2]
    lists.move("Spring seminar", [2], -2)
    lists.rename("Spring seminar", "Autumn")
    assert [paper.id for paper in samples.search("list:autumn").papers] == [2, 3, 1]
    assert samples.search('list:"spring seminar"').total == 0


def test_a_paper_has_its_own_remark_in_each_list(lists):
    lists.remark("Spring seminar", [1], "3 March,\nsection 4 only")
    lists.add("Thesis", [1], "cite")
    remarks = [(name, lists.remarks(name)[1]) for name in lists.holding(1)]
    assert remarks == [("Spring seminar", "3 March, section 4 only"), ("Thesis", "cite")]


def test_a_list_is_there_after_a_restart(samples, lists):
    lists.describe("Spring seminar", "Tuesdays.")
    with Library.open(samples.path) as again:
        assert (again.lists.get("Spring seminar").description, order(again.lists)) == ("Tuesdays.", [3, 1, 2])


def test_deleting_a_list_keeps_its_papers_and_can_be_undone(samples, lists):
    lists.remark("Spring seminar", [1], "first")
    lists.delete("Spring seminar")
    assert (lists.all(), samples.papers.count()) == ([], 38)
    samples.undo()
    assert list(lists.remarks("Spring seminar").items()) == [(3, ""), (1, "first"), (2, "")]


def test_a_removed_paper_leaves_its_lists_and_undo_puts_it_back(samples, lists):
    samples.remove([1])
    lists.remove("Spring seminar", [2])
    assert order(lists) == [3]
    samples.undo()
    samples.undo()
    assert order(lists) == [3, 1, 2]


def test_a_list_can_be_renamed_to_other_capitals(lists):
    lists.rename("Spring seminar", "Spring Seminar")
    assert lists.all()[0].name == "Spring Seminar"


@pytest.mark.parametrize(
    ("action", "arguments", "message"),
    [
        ("create", ["SPRING SEMINAR"], "already a list"),
        ("create", ["  "], "needs a name"),
        ("rename", ["Winter", "Summer"], "no list 'Winter'"),
        ("remark", ["Spring seminar", [9], "x"], "not in the list"),
        ("move", ["Spring seminar", [9], 1], "not in the list"),
        ("add", ["Another", [1, 999]], "999"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(lists, action, arguments, message):
    with pytest.raises(ShortlistError, match=message):
        getattr(lists, action)(*arguments)
    assert lists.all() == [ReadingList("Spring seminar", "", 3)]
