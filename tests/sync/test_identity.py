"""One paper stays one, two stay two, and each has one key everywhere."""

import json

from machines import settle


def add(machine, number, **fields):
    record = {"title": f"Deep Study {'I' * number}", "authors": ["Ada Lovelace"], "year": 2020}
    (machine.home / "one.jsonl").write_text(json.dumps(record | {"abstract": f"We report result{number}."} | fields))
    machine.library.import_files(machine.home / "one.jsonl")
    return machine[number]


def test_a_paper_that_three_machines_imported_and_touched_is_one(machine):
    machines = [machine(name) for name in "abc"]
    for each, numbers in zip(machines, ([1, 2, 3], [3, 1, 2], [2, 3, 1]), strict=True):
        each.load(numbers)
        each.library.add_tag(each[1], each.home.name)
        each.library.set_status(each[1], "queued")
    machines[1].library.edit(machines[1][1], year=1843)
    settle(*machines)
    for each in machines:
        assert (len(each.papers), each[1].tags, each[1].year, each.queue()) == (3, ("a", "b", "c"), 1843, [1])


def test_a_preprint_here_and_its_paper_there_are_the_published_one_under_both_keys(machine):
    a, b = machine("a"), machine("b")
    title = "Notes upon the Analytical Engine and Its Many Uses"
    a.library.rate(add(a, 1, title=title, venue="arXiv", arxiv_id="2001.00001"), 5)
    b.library.add_tag(add(b, 1, title=title, venue="ICML", year=2021), "x")
    settle(a, b)
    assert (a[1].where, a[1].arxiv_id, a[1].rating, a[1].tags) == ("ICML 2021", "2001.00001", 5, ("x",))
    assert b.library.get("lovelace2020notes") == b.library.get("lovelace2021notes")


def test_what_one_machine_holds_as_two_papers_arrives_as_two(machine):
    a, b = machine("a"), machine("b")
    for number in (1, 2):
        a.library.rate(add(a, number), number)
    a.library.edit(1, doi="10.1000/one")
    a.library.edit(2, doi="10.1000/one", title=a[1].title)
    settle(a, b)
    assert len(b.papers) == 2


def test_two_papers_that_took_one_key_end_with_the_same_two_and_both_users_are_told(machine):
    a, b = machine("a"), machine("b")
    a.library.rate(add(a, 1), 1)
    b.library.rate(add(b, 2), 2)
    assert a[1].key == b[2].key == "lovelace2020deep"
    b.sync()
    for each in (a, b):
        (notice,) = each.library.syncing.notices(each.sync())
        assert "lovelace2020deep now has lovelace2020deepa" in notice
    settle(a, b)
    assert (b[1].key, a[2].key) == ("lovelace2020deep", "lovelace2020deepa")


def test_an_untouched_paper_gives_its_key_up(machine):
    a, b = machine("a"), machine("b")
    add(b, 2)
    a.library.rate(add(a, 1), 1)
    a.sync()
    assert [(each.old, each.new) for each in b.sync().keys] == [("lovelace2020deep", "lovelace2020deepa")]
    assert (b[1].key, b[2].key) == ("lovelace2020deep", "lovelace2020deepa")


def test_two_papers_can_exchange_their_keys(pair):
    a, b = pair
    for paper, key in ((1, "spare"), (2, "authorstudy1"), (1, "authorstudy2")):
        a.library.edit(paper, key=key)
    settle(a, b)
    assert (b[1].key, b[2].key) == ("authorstudy2", "authorstudy1")


def test_two_new_keys_for_one_paper_both_name_it(pair):
    a, b = pair
    a.library.edit(1, key="from-a")
    b.library.edit(b[1], key="second")
    settle(a, b)
    assert a.library.get("from-a") == a.library.get("second") == a.library.get("authorstudy1")
