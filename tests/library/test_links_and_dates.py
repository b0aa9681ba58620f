"""Links between notes, the paper beside a note in the user's editor, and filters by date."""

from datetime import datetime, timedelta

import pytest
from processes import set_status_at, sql

from shortlist.text.metadata.dates import stored_time


def found(library, query):
    return sorted(paper.id for paper in library.search(query, limit=None).papers if not paper.partial)


def test_a_link_shows_on_both_papers_and_outlasts_a_new_key(samples, sh):
    key = samples.get(2).key
    samples.set_note(1, f"Unlike [[{key.upper()}|theirs]], and [[nothing]].")
    samples.set_note(3, f"[[{key}]] but not [{samples.get(4).key}]")
    assert found(samples, f"links-to:{key}") == [1, 3]
    samples.edit(2, key="a/b")
    samples.set_note(3, "")
    assert (found(samples, "links-to:a/b"), [paper.id for paper in samples.notes.links(1)]) == ([1], [2])
    assert f"links in {samples.get(1).key}" in sh("show", "a/b")


def test_links_are_live_in_the_vault(samples, tmp_path):
    old, plain = samples.get(2).key, samples.get(3).key
    samples.set_note(1, f"[[{old}]], [[{plain}]], [[a/b|that one]], [[nothing]]")
    samples.edit(2, key="a/b")
    assert samples.export.vault(tmp_path / "vault").written == 3
    assert (
        f"[[a-b|{old}]], [[{plain}]], [[a-b|that one]], [[nothing]]"
        in (tmp_path / "vault" / f"{samples.get(1).key}.md").read_text()
    )
    assert (tmp_path / "vault" / "a-b.md").exists() and (tmp_path / "vault" / f"{plain}.md").exists()


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (lambda text: text, "Old"),
        (lambda text: text.replace("Old", "New\n\nAnd more"), "New\n\nAnd more"),
        (lambda text: text + "Beneath\n", "Old\nBeneath"),
        (lambda text: text.replace("\n-->", "\nInside\n-->"), "Old\nInside"),
        (lambda text: "Only this", "Only this"),
        (lambda text: text.replace("Old", ""), ""),
    ],
)
def test_the_editor_shows_the_paper_and_saves_only_what_the_user_wrote(samples, edit, note):
    samples.set_note(1, "Old")

    def editor(path):
        shown = " ".join(path.read_text().split())
        assert samples.get(1).title in shown and samples.get(1).abstract[:60] in shown
        path.write_text(edit(path.read_text()))
        return 0

    samples.drafts.open(1).edit_with(editor)
    samples.take_in_drafts()
    assert samples.get(1).note == note


@pytest.fixture
def dated(samples):
    now = datetime.now()
    for paper, moment in {
        1: now - timedelta(days=3),
        2: datetime(2020, 3, 31, 23, 30),
        3: datetime(2020, 4, 1),
        4: datetime(2019, 12, 31),
    }.items():
        sql(samples.path, "UPDATE papers SET added_at = ? WHERE id = ?", stored_time(moment), paper)
    set_status_at(samples, [5], "read", at=stored_time(datetime(2020, 3, 2)))
    samples.set_status(6, "read")
    samples.set_status(7, "queued")
    return samples


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("added:2020", [2, 3]),
        ("added:2020-03", [2]),
        ("added:2020-04-01", [3]),
        ("added:2019..2020-03", [2, 4]),
        ("added:<2020", [4]),
        ("added:..2019,2020-04", [3, 4]),
        ("added:7d -added:today", [1]),
        ("-added:2d", [1, 2, 3, 4]),
        ("read:today", [6]),
        ("read:2020-03", [5]),
        ("read:2020..", [5, 6]),
    ],
)
def test_papers_are_found_by_when_they_were_added_or_read(dated, query, ids):
    assert found(dated, query) == ids


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("added:lately", "no date “lately”: try 7d or 2026-03"),
        ("read:2020-13", "no date “2020-13”: try 7d or 2026-03"),
        ("neural:networks", "no field “neural”"),
        ("journal:icml", "no field “journal”: try venue"),
        ("DeepTAGE:Deep", ""),
        ("https://example.org/x", ""),
    ],
)
def test_a_mistaken_filter_gets_a_hint_even_if_its_words_find_something(samples, query, advice):
    assert samples.searches.find(query).advice == advice
