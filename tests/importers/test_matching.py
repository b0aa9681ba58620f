"""Which records are one paper, and taking a merge apart."""

import pytest

ARTICLE = {
    "title": "Salt intrusion in a tidal river during a long drought",
    "author": "Okafor, Ngozi and Lindqvist, Per",
    "journal": "Journal of Coastal Research",
    "year": "2010",
    "volume": "26",
    "number": "4",
    "pages": "611--620",
}
UNPLACED = {"volume": "", "number": "", "pages": ""}


@pytest.fixture
def cite(library, write):
    def cite(key, type="article", **fields):
        lines = "".join(f"{name} = {{{value}}},\n" for name, value in (ARTICLE | fields).items() if value)
        return library.import_files(write(f"{key}.bib", f"@{type}{{{key},\n{lines}}}"))

    return cite


@pytest.mark.parametrize(
    "other",
    [
        {"journal": "J Coast Res", "pages": "611-20", "author": "Okafor, N. and Lindqvist, P."},
        {"title": "Salt intrusion in a tidal rivers during a long drougt"},
        {"title": ARTICLE["title"] + ".[Erratum appears in J Coast Res. 2011 Jan"},
        {"title": ARTICLE["title"] + ": a field study", "pages": "610--620"},
        {"pages": "711--620"},
        {"year": "2009", **UNPLACED},
        {"journal": "arXiv", "year": "2008", **UNPLACED},
    ],
)
def test_one_work_as_two_databases_give_it(library, cite, other):
    cite("first")
    cite("second", **other)
    assert library.papers.count() == 1
    assert library.get("second").key == "first"


@pytest.mark.parametrize(
    "other",
    [
        {"volume": "27", "year": "2011"},
        {"pages": "S40", "number": "Suppl 1"},
        {"journal": "Estuaries and Coasts", **UNPLACED},
        {"title": "Erratum: " + ARTICLE["title"]},
        {"title": "Reply to: " + ARTICLE["title"], "pages": "620"},
        {"type": "phdthesis", "journal": "", **UNPLACED},
        {"author": "Haddad, Samir", **UNPLACED},
    ],
)
def test_other_works_of_the_same_name_stay_apart(library, cite, other):
    cite("first")
    cite("second", **other)
    assert library.papers.count() == 2


def test_editions_stay_apart(library, cite):
    for edition in ("2nd", "Third", "3"):
        cite(f"e{edition}", "book", journal="", edition=edition, **UNPLACED)
    assert library.papers.count() == 2


def test_an_imports_merge_is_taken_apart_long_after_and_stays_apart(library, cite):
    preprint = {"journal": "arXiv", "year": "2009", "comment": "About the preprint", "groups": "early", **UNPLACED}
    cite("first", comment="About the article")
    cite("second", **preprint)
    library.append_note("first", "Written since")
    (merge,) = library.duplicates.merged("first")

    again = library.duplicates.split(merge.id)

    kept = library.get("first")
    assert (again.key, again.venue, again.note, again.tags) == ("second", "arXiv", "About the preprint", ("early",))
    assert ("About the preprint" in kept.note, "Written since" in kept.note, kept.tags) == (False, True, ())
    assert cite("second", **preprint).summary == "0 added, 1 unchanged"
    assert library.duplicates.find() == []
    library.undo()
    assert library.papers.count() == 1


def test_the_stronger_interest_wins_a_merge_and_the_dropped_key_lives_on(library, add):
    kept, dropped = add({"title": "One Name", "status": "dismissed"}, {"title": "Another", "status": "queued"})
    library.duplicates.merge(kept, dropped)
    assert (library.get(dropped.key).id, library.get(kept).status) == (kept.id, "queued")
    assert library.search(f"key:{dropped.key}").total == 1


def test_a_key_that_must_change_is_reported(library, cite):
    cite("same")
    (change,) = cite("same", title="Something else entirely", author="Haddad, Samir", **UNPLACED).keys
    assert (change.old, change.is_alias, library.get(change.new).title) == ("same", False, "Something else entirely")


def test_a_renamed_key_goes_on_working(library, cite):
    cite("old")
    library.edit("old", key="new")
    assert (library.get("old").key, library.papers.former_keys("new")) == ("new", ["old"])
