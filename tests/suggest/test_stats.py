from datetime import date, datetime, time, timedelta

import pytest
from processes import set_status_at


def days_ago(days):
    return datetime.combine(date.today() - timedelta(days=days), time(12)).astimezone().isoformat()


def stats(library, query=""):
    return library.stats.summary(query)


@pytest.fixture
def ids(add):
    records = [
        ("Spiking neurons", "ICLR", 2024),
        ("Protein folding", "ICML", 2024),
        ("Spiking transformers", "ICML", 2025),
        ("Motion planning", "ICML", 2023),
        ("Notes on volcanoes", None, None),
    ]
    return [paper.id for paper in add(*({"title": t, "venue": v, "year": y} for t, v, y in records))]


def test_an_empty_library_has_empty_charts(library):
    found = stats(library)
    assert (found.papers, found.queue_size, found.oldest_queued_days) == (0, 0, None)
    assert list(found.read_per_week.values()) == [0] * 12
    assert found.status_by_venue == found.top_tags == found.by_year == {}


def test_reading_is_counted_by_the_week_from_monday(library, ids):
    monday = date.today().weekday()
    for paper, days in zip(ids, (0, monday, monday + 1, monday + 77, monday + 78), strict=True):
        set_status_at(library, [paper], "read", at=days_ago(days))
    weeks = stats(library).read_per_week
    assert list(weeks.values()) == [1, *[0] * 9, 1, 2]
    assert list(weeks)[-1] == (date.today() - timedelta(days=monday)).isoformat()


def test_the_queue_is_counted_by_age(library, ids):
    for paper, days in zip(ids, (6, 7, 40, 200), strict=False):
        set_status_at(library, [paper], "queued", at=days_ago(days))
    found = stats(library)
    assert (found.queue_size, found.oldest_queued_days) == (4, 200)
    assert found.queue_ages == {"under a week": 1, "1 to 4 weeks": 1, "1 to 3 months": 1, "over 3 months": 1}


def test_beginning_a_paper_does_not_make_it_younger_but_queueing_it_again_does(library, ids):
    for status, days in (("queued", 90), ("later", 60), ("queued", 30), ("reading", 1)):
        set_status_at(library, ids[:1], status, at=days_ago(days))
    assert stats(library).oldest_queued_days == 30


def test_a_time_that_another_tool_garbled_is_left_out(library, ids):
    set_status_at(library, ids[:1], "queued", at="last Tuesday")
    found = stats(library)
    assert (found.queue_size, found.oldest_queued_days) == (1, None)


def test_venues_come_largest_first_and_add_up(library, ids):
    library.set_status([ids[1], ids[4]], "dismissed")
    found = stats(library)
    assert [(venue, each["new"], each["dismissed"]) for venue, each in found.status_by_venue.items()] == [
        ("ICML", 2, 1),
        ("ICLR", 1, 0),
        ("No venue", 0, 1),
    ]
    assert found.statuses == {"new": 3, "later": 0, "queued": 0, "reading": 0, "read": 0, "dismissed": 2}


def test_a_search_narrows_every_figure_and_shows_its_share_of_each_year(library, ids):
    library.set_status(ids[:2], "queued")
    library.add_tag(ids, "all")
    library.add_tag(ids[:1], "snn")
    library.add_tag(ids[1:2], "bio")
    found = stats(library, "spikng")
    assert (found.papers, found.queue_size) == (2, 1)
    assert list(found.top_tags.items()) == [("all", 2), ("snn", 1)]
    assert list(found.by_year.items()) == [(2023, (0, 1)), (2024, (1, 2)), (2025, (1, 1))]
