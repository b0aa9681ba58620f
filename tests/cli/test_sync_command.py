"""`shortlist sync`."""

from shortlist import Library


def test_it_is_set_up_once_and_says_what_came_and_went(sh, samples, tmp_path):
    folder, other = tmp_path / "shared", ("--library", tmp_path / "other.db")
    sh("sync", status=1)
    assert "`shortlist sync FOLDER`" in sh.err
    sh("note", "deeptage2025", "Here")
    assert sh("sync", folder) == "Went: 1 paper.\n"
    assert sh("sync", folder, *other) == "Came: 1 paper added.\n"
    for library, text in ((samples.path, "Mine"), (other[1], "Theirs")):
        with Library.open(library) as opened:
            opened.set_note("deeptage2025", text)
    assert sh("sync", "--json")["sent"] == 1
    sh("sync", *other)
    assert sh.err == "Two edits of the note on deeptage2025 collided. Both are kept in it.\n"
    assert "collided  deeptage2025" in sh("sync", "--status", *other)


def test_its_choices_are_remembered_until_they_are_taken_back(sh, samples, tmp_path):
    assert sh("sync", tmp_path / "shared", "--all", "--pdfs", "--root", f"Papers={tmp_path}") == "Went: 38 papers.\n"
    chosen = {"folder": str(tmp_path / "shared"), "everything": True, "pdfs": True, "roots": {"Papers": str(tmp_path)}}
    assert sh("sync", "--status", "--json")["settings"] == chosen
    sh("sync", "--no-all", "--root", "Papers=")
    assert sh("sync", "--status", "--json")["settings"] == chosen | {"everything": False, "roots": {}}
    sh("sync", "--root", "Papers", status=1)
    sh("sync", "--stop", "--pdfs", status=2)
    assert "not synced" in sh("sync", "--stop")
