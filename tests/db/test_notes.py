"""Notes: their earlier versions, and edits that cross."""

import pytest
from processes import sql

from shortlist import ShortlistError, limits
from shortlist.text.line_merge import both

THOUGHT = "The ablation in table 3 contradicts the abstract, so ask about the baseline."


def sitting(library, *texts, between=lambda: None):
    """Open paper 1's note, and save each text in turn."""
    draft = library.drafts.open(1)
    for text in texts:
        draft.write(text)
        draft.save()
        between()
    return draft


def typing(text):
    return [text[:n] for n in range(1, len(text) + 1)]


def versions(library):
    return [version.text for version in library.notes.versions(1)]


def test_a_sitting_with_typos_is_one_step_and_one_version(samples):
    samples.set_note(1, "Before")
    sitting(samples, *typing("Before teh"), "Before t", *typing("Before the talk")[8:])
    assert versions(samples) == ["Before"]
    samples.undo()
    assert samples.get(1).note == "Before"
    samples.redo()
    assert samples.get(1).note == "Before the talk"


@pytest.mark.parametrize("text", [THOUGHT, "Ask Ada", "ok"])
def test_a_note_typed_and_slowly_backspaced_in_one_sitting_can_be_brought_back(samples, text):
    sitting(samples, *typing(text), *reversed(typing(text)), "")
    assert (samples.get(1).note, versions(samples)) == ("", [text])


def test_a_note_eaten_from_its_start_and_typed_over_can_be_brought_back(samples):
    sitting(samples, THOUGHT, *(THOUGHT[n:] for n in range(len(THOUGHT))), *typing("Never mind"))
    assert versions(samples) == [THOUGHT]


def test_slow_backspacing_keeps_the_version_while_other_changes_go_on(samples):
    tags = iter(range(100))
    sitting(samples, "T", THOUGHT, *typing(THOUGHT)[::-9], between=lambda: samples.add_tag([2], f"t{next(tags)}"))
    assert THOUGHT in versions(samples)


def test_each_replacement_leaves_a_version_whoever_makes_it(samples):
    samples.set_note(1, "first")
    samples.set_note(1, "second")
    sql(samples.path, "UPDATE notes SET text = 'third'")
    sql(samples.path, "INSERT OR REPLACE INTO notes (paper_id, text) VALUES (1, 'fourth')")
    samples.remove([1])
    assert versions(samples) == ["fourth", "third", "second", "first"]


@pytest.mark.parametrize(
    ("base", "theirs", "mine", "kept"),
    [
        ("", "Theirs", "Mine", "Mine\n\n---\n\nTheirs"),
        ("", "look at this", "ok", "ok\n\n---\n\nlook at this"),
        ("Base", "Base, they say", "Base, I say", "Base, I say\n\n---\n\nBase, they say"),
        ("Base", "Base\n\nAppended", "Base, edited", "Base, edited\n\nAppended"),
        ("Base", "Base\n\nAppended", "Base\n\nAppended", "Base\n\nAppended"),
        ("Base", "Base\n\nAppended", "", "Appended"),
        ("Base", "", "Base, edited", "Base, edited"),
        ("Base", "Theirs", "Base", "Theirs"),
    ],
)
def test_two_edits_of_one_note_keep_both_texts(samples, base, theirs, mine, kept):
    samples.set_note(1, base)
    draft = samples.drafts.open(1)
    samples.set_note(1, theirs)
    draft.write(mine)
    assert draft.save() == (mine, kept)
    assert samples.get(1).note == kept


def test_joining_notes_repeats_nothing():
    joined = both("One.", "Two.")
    assert [both(joined, "Two."), both("Two.", joined), both(joined, "Two.\n\n---\n\nOne.")] == [joined] * 3


def test_typing_on_after_an_undo_elsewhere_loses_nothing(samples):
    draft = sitting(samples, "Half")
    samples.undo()
    draft.write("Half done")
    draft.save()
    assert samples.get(1).note == "Half done"


def test_odd_characters_are_stored_and_come_back_from_undo(samples):
    text = "nul \0, escape \x1b[31m, 数学, 🙂, 'quotes' \\ and \r\n"
    sitting(samples, "x", text)
    samples.set_note(1, "plain")
    samples.undo()
    assert samples.get(1).note == text
    sitting(samples, "lone \ud800")
    assert samples.get(1).note == "lone ?"


def test_a_note_past_the_limit_is_refused_and_the_old_one_stays(samples):
    samples.set_note(1, "Short")
    with pytest.raises(ShortlistError, match="Shorten"):
        samples.append_note(1, "x" * limits.NOTE_CHARS)
    assert samples.get(1).note == "Short"


def test_two_copies_of_a_note_that_were_each_added_to_keep_their_start_once():
    one, two = "Shared.\n\nFrom here.", "Shared.\n\nFrom there."
    merged = both(one, two)
    assert merged == "Shared.\n\nFrom here.\n\n---\n\nFrom there."
    assert both(merged, two) == merged
    assert both(two, merged) == merged
