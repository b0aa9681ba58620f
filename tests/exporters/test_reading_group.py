"""A list with dates, presenters and sections, as an agenda, a web page and a calendar."""

from datetime import date, datetime

import pytest
from bs4 import BeautifulSoup
from icalendar import Calendar

from shortlist import Library, ShortlistError
from shortlist.text.metadata.dates import typed_date

HOSTILE = '<script>alert("x")</script>; a,b\\n'


@pytest.fixture
def group(library, add, sh):
    add(
        {
            "title": "Owls in $\\mathbb{R}^2$",
            "authors": ["Ada Lovelace"],
            "url": "https://example.org/1",
            "abstract": "On *owls*.",
        },
        {"title": "Ice"},
        {"title": "Mice"},
    )
    library.set_note(1, "A secret ![x](https://example.org/pixel.png) <b>")
    sh("list", "add", "Group", 1, "--date", "3 March 2027", "--presenter", "Ada", "--section", "Birds")
    sh("list", "add", "Group", 2, 3, "--section", "Cold")
    assert sh("list", "add", "Group", 2, "--date", "2027-03-10 14:00") == "Set the date of 1 paper in Group.\n"
    return library


def events(text):
    return {str(each["uid"]): each for each in Calendar.from_ical(text).walk("VEVENT")}


@pytest.mark.parametrize("typed", ["2027-03-03", "2027/3/3", "3.3.2027", "March 3rd, 2027", "3 mar 2027"])
def test_a_date_is_taken_as_people_write_it(typed):
    assert (typed_date(typed), typed_date(f"{typed} 2 pm")) == ("2027-03-03", "2027-03-03 14:00")


@pytest.mark.parametrize(
    ("typed", "cause"), [("3/4/2027", "day or month"), ("2027-02-30", "not a whole"), ("3 March", "not a whole")]
)
def test_a_doubtful_date_is_refused_and_adds_nothing(group, typed, cause):
    with pytest.raises(ShortlistError, match=cause):
        group.lists.add("Other", 1, date=typed)
    assert group.lists.find("Other") is None


def test_the_agenda_and_the_list_show_the_plan_and_it_can_be_undone(group, sh):
    agenda = sh("export", "--list", "Group", "--style", "agenda", "--notes")
    assert "## Birds\n\n### Session 1\n\n*Wed 3 March 2027 · presented by Ada*" in agenda
    assert ("## Cold\n\n### Session 2\n\n*Wed 10 March 2027, 14:00*" in agenda, "with 1 note of yours" in sh.err) == (
        True,
        True,
    )
    assert "Wed 3 March 2027 · Ada · Birds" in sh("list", "show", "Group")
    group.undo()
    assert [(each["date"], each["section"]) for each in sh("list", "show", "Group", "--json")][:2] == [
        ("2027-03-03", "Birds"),
        ("", "Cold"),
    ]


def test_the_page_stands_alone_keeps_text_as_text_and_has_notes_only_if_asked(group, sh, tmp_path):
    group.edit(2, title=HOSTILE, abstract=HOSTILE, authors=HOSTILE)
    group.lists.edit_entries("Group", 2, remark=HOSTILE, presenter=HOSTILE, section=HOSTILE)
    group.lists.describe("Group", HOSTILE)
    group.add_tag(1, "secret")
    sh("export", "--list", "Group", "-o", tmp_path / "group.html")
    page = BeautifulSoup((tmp_path / "group.html").read_text(), "html.parser")
    assert [each.text for each in page.select("article h3")] == ["Owls in ℝ²", HOSTILE, "Mice"]
    assert (page.select_one(".when").text, page.select_one(".abstract em").text) == ("Wed 3 March 2027 · Ada", "owls")
    assert ("secret" in str(page), "note" in sh.err) == (False, False)
    noted = BeautifulSoup(sh("export", "--list", "Group", "--format", "html", "--notes"), "html.parser")
    assert ("A secret" in noted.text, noted.select("script, img, link, iframe, b, [src]")) == (True, [])


def test_a_calendars_events_update_and_do_not_double(group, sh, tmp_path):
    group.lists.edit_entries("Group", 2, presenter=HOSTILE)
    sh("export", "--list", "Group", "-o", tmp_path / "group.ics")
    assert sh.err.splitlines() == [
        f"Wrote 2 papers to {tmp_path}/group.ics as ics.",
        "The calendar leaves out 1 paper with no date.",
    ]
    text = (tmp_path / "group.ics").read_bytes()
    first, second = (before := events(text)).values()
    assert (first["dtstart"].dt, second["dtstart"].dt) == (date(2027, 3, 3), datetime(2027, 3, 10, 14))
    assert (first["summary"], b"secret" in text, text.count(b"\n") == text.count(b"\r\n")) == (
        "Owls in ℝ² (Ada)",
        False,
        True,
    )
    group.lists.rename("Group", "Seminar")
    group.edit(1, key="new", title="Owls")
    group.lists.edit_entries("Seminar", 1, date="2027-04-01")
    after = events(group.export.text("list:Seminar", format="ics", notes=True))
    moved = after[str(first["uid"])]
    assert (after.keys(), moved["dtstart"].dt, "A secret" in moved["description"]) == (
        before.keys(),
        date(2027, 4, 1),
        True,
    )
    assert moved["sequence"] >= first["sequence"] > 0


@pytest.mark.parametrize(("scope", "cause"), [("owls", "Name a list"), ("list:Group mice", "has a date")])
def test_a_calendar_needs_a_list_with_dates(group, tmp_path, scope, cause):
    with pytest.raises(ShortlistError, match=cause):
        group.export.write(tmp_path / "x.ics", scope)
    assert not (tmp_path / "x.ics").exists()


def test_the_plan_travels_and_outlasts_a_merge(group, tmp_path):
    def plans(library):
        return [entry.plan for entry in library.lists.entries("Group").values()]

    group.sync(tmp_path / "shared")
    group.export.write(tmp_path / "all.jsonl", group.export.scope(everything=True))
    for way, source in (("sync", "shared"), ("import_files", "all.jsonl")):
        with Library.open(tmp_path / f"{way}.db") as other:
            getattr(other, way)(tmp_path / source)
            assert plans(other) == plans(group)
    second = plans(group)[1]
    group.duplicates.merge(3, 2)
    assert plans(group)[1] == second
