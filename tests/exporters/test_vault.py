import re

import pytest
import yaml

from shortlist import Library, ShortlistError
from shortlist.exporters.vault import INDEX, VaultReport, obsidian_tag
from shortlist.library import Scope


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "vault" / "Papers"


@pytest.fixture
def sync(library, folder):
    return lambda ids=None: library.export.vault(folder, Scope(ids or library.papers.all_ids()))


@pytest.fixture
def note(library, add, sync, folder):
    """The note of paper 1, of two."""
    add(
        {"title": "Adam: A [Method] | #1", "authors": ["Diederik Kingma"], "year": 2015, "abstract": "Steps adapt."},
        {"title": "Deep learning", "authors": ["Yann LeCun"], "year": 2015},
    )
    library.add_tag([1], "ml/optimisers")
    library.set_note(1, "First thoughts.")
    assert sync() == VaultReport(written=2, unchanged=0)
    return folder / "kingma2015adam.md"


def text(path):
    return path.read_text(encoding="utf-8")


def properties(path):
    return yaml.safe_load(text(path).split("---\n")[1])


def edit(path, old, new):
    assert old in text(path)
    path.write_text(text(path).replace(old, new, 1), encoding="utf-8")


def names(folder):
    return sorted(path.name for path in folder.rglob("*.md") if path.name != INDEX)


def linked(folder):
    return re.findall(r"\[\[([^|\]]+)(?:\|[^|\[\]]+)?\]\]", text(folder / INDEX))


def test_each_paper_gets_a_note_with_front_matter_and_a_link_in_the_index(note, folder):
    assert properties(note) == {
        "title": "Adam: A [Method] | #1",
        "aliases": ["Adam: A [Method] | #1"],
        "authors": ["Diederik Kingma"],
        "year": 2015,
        "citekey": "kingma2015adam",
        "status": "new",
        "tags": ["ml/optimisers"],
    }
    assert "Steps adapt." in text(note)
    assert "> First thoughts." in text(note)
    assert linked(folder) == ["kingma2015adam", "lecun2015deep"]


@pytest.mark.parametrize(
    ("tag", "valid"),
    [("ml/snn", "ml/snn"), ("c++", "cpp"), ("2025", "_2025"), ("v1.5", "v1-5"), ("?", "_"), ("é", "é")],
)
def test_tags_are_valid_in_obsidian(tag, valid):
    assert obsidian_tag(tag) == valid


def test_unchanged_files_are_not_touched(library, note, sync, folder):
    edit(note, "status: new", 'status: "new"\nmine: 1')
    before = {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}
    library.rate([2], 5)
    assert sync() == VaultReport(written=1, unchanged=1)
    touched = [path.name for path, was in before.items() if (path.stat().st_ino, path.stat().st_mtime_ns) != was]
    assert touched == ["lecun2015deep.md"]


def test_the_users_text_and_properties_outlast_every_update(library, note, sync):
    edit(note, "status: new\n", "status: new  # for now\n# a comment\ndue:   2026-03-01\nproject: '[[Thesis]]'\n")
    edit(note, "- ml/optimisers\n", "- ml/optimisers\n- from-obsidian\n")
    edit(note, "<!-- shortlist keeps", "Above.\n\n<!-- shortlist keeps")
    note.write_text(text(note) + "\nBelow.\n", encoding="utf-8")
    library.remove_tag([1], "ml/optimisers")
    for status in ("queued", "reading", "read"):
        library.set_status([1], status)
        library.set_note(1, f"Thoughts while {status}.")
        library.add_tag([1], "classic")
        sync()
    for own in ("# for now\n", "# a comment\n", "due:   2026-03-01\n", "'[[Thesis]]'", "Above.", "Below."):
        assert text(note).count(own) == 1
    assert (properties(note)["status"], properties(note)["tags"]) == ("read", ["classic", "from-obsidian"])
    assert re.findall("(?i)thoughts.*", text(note)) == ["Thoughts while read."]


def test_a_property_that_the_user_changed_keeps_their_value(library, note, sync):
    edit(note, "status: new", "status: skimmed\nrating: 2")
    library.set_status([1], "read")
    library.rate([1], 5)
    sync()
    assert (properties(note)["status"], properties(note)["rating"]) == ("skimmed", 2)


def test_a_property_that_the_library_dropped_goes(library, note, sync):
    library.edit(1, year=None)
    sync()
    assert "year" not in properties(note)


def test_text_typed_inside_the_generated_part_is_kept_once(library, note, sync):
    edit(note, "Steps adapt.", "Steps ==adapt==.\n\nBut do they converge?")
    library.rate([1], 3)
    sync()
    for abstract in ("Steps change.", "Steps change again."):
        library.edit(1, abstract=abstract)
        sync()
        assert abstract in text(note)
        assert text(note).count("Steps ==adapt==.\n\nBut do they converge?") == 1


@pytest.mark.parametrize("comment", ["<!-- shortlist keeps.*", "<!-- end of.*", "<!--.*"])
def test_deleting_the_comments_loses_nothing_and_makes_no_second_note(library, note, sync, folder, comment):
    note.write_text(re.sub(comment, "Mine.", text(note)), encoding="utf-8")
    library.set_note(1, "Second thoughts.")
    sync()
    assert all(part in text(note) for part in ("Mine.", "First thoughts.", "Second thoughts."))
    assert len(names(folder)) == 2
    assert sync().written == 0


def test_front_matter_that_cannot_be_read_is_left_as_it_is(library, note, sync):
    edit(note, "status: new", "status: new\nbroken: [a, b")
    head = text(note).split("<!--")[0]
    library.set_note(1, "Second thoughts.")
    sync()
    assert text(note).startswith(head)
    assert "Second thoughts." in text(note)


def test_windows_line_ends_and_stray_bytes_are_kept(library, note, sync):
    note.write_bytes(note.read_bytes().replace(b"\n", b"\r\n") + b"caf\xe9\r\n")
    library.set_note(1, "Second thoughts.")
    sync()
    assert note.read_bytes().endswith(b"caf\xe9\r\n")
    assert b"> Second thoughts.\r\n" in note.read_bytes()
    assert b"First thoughts." not in note.read_bytes()


def test_a_name_outlasts_a_new_title_and_key(library, note, sync, folder):
    library.edit(1, title="Adam", key="adam")
    library.edit(2, key="kingma2015adam")
    sync()
    assert names(folder) == ["kingma2015adam.md", "lecun2015deep.md"]
    assert (properties(note)["citekey"], properties(note)["title"]) == ("adam", "Adam")


def test_a_note_that_the_user_renamed_and_filed_is_followed(library, note, sync, folder):
    (folder / "Done").mkdir()
    moved = note.rename(folder / "Done" / "Adam paper.md")
    library.rate([1], 5)
    sync()
    assert (properties(moved)["rating"], note.exists(), linked(folder)[0]) == (5, False, "Adam paper")


def test_a_second_machine_writes_to_the_same_notes(library, note, folder, tmp_path):
    library.export.write(tmp_path / "all.jsonl", Scope([2, 1]), overwrite=False, format="jsonl")
    with Library.open(tmp_path / "laptop.db") as laptop:
        laptop.import_files([tmp_path / "all.jsonl"])
        assert laptop.export.vault(folder, Scope(laptop.papers.all_ids())).written == 0
        laptop.edit(laptop.get("kingma2015adam").id, title="Adam", key="adam")
        assert laptop.export.vault(folder, Scope(laptop.papers.all_ids())).written == 1
    assert len(names(folder)) == 2
    assert properties(note)["citekey"] == "adam"


def test_papers_of_one_title_keep_their_own_notes(add, sync, folder):
    add(*({"title": "Editorial", "year": year} for year in (2020, 2021)))
    sync([1])
    sync([2])
    assert [properties(folder / name)["year"] for name in names(folder)] == [2020, 2021]


def test_names_are_valid_on_windows_and_never_take_the_users_files(library, add, sync, folder, write):
    mine = write("vault/Papers/Mine.md", "My own page.")
    keys = ["DBLP:conf/a", "dblp/conf:a", "CON", "nul.x", "dot.", "mine"]
    add(*({"title": f"Paper {key}", "key": key} for key in keys))
    sync()
    expected = ["CON-paper", "DBLP-conf-a", "Mine", "dblp-conf-a-2", "dot-", "mine-2", "nul-x"]
    assert names(folder) == [f"{name}.md" for name in expected]
    assert text(mine) == "My own page."
    assert sync().written == 0


def test_a_removed_papers_note_stays_and_is_not_given_to_another(library, note, sync, add, folder):
    before = text(note)
    library.remove([1])
    add({"key": "kingma2015adam", "title": "Adam and Eve", "authors": ["Diederik Kingma"], "year": 2015})
    sync()
    assert text(note) == before
    assert linked(folder) == ["lecun2015deep", "kingma2015adam-2", "kingma2015adam"]


def test_the_users_lines_in_the_index_are_kept(note, sync, folder):
    edit(folder / INDEX, "# Papers\n", "# Papers\n\nStart with Adam.\n")
    sync([2])
    assert "Start with Adam." in text(folder / INDEX)


def test_a_derived_label_is_marked(samples, sync, folder):
    sync([1])
    assert properties(folder / f"{samples.get(1).key}.md")["title_derived"] is True


def test_a_file_in_the_folders_place_is_explained(samples, write):
    with pytest.raises(ShortlistError, match="Could not make the folder"):
        samples.export.vault(write("taken", "a file"), Scope([1]))
