"""The registry is the whole of what a paper owns, and each kind of field has one rule."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from processes import sql

from shortlist.record.merge import diff, merge, patched
from shortlist.record.registry import TABLES
from shortlist.text.line_merge import holds

# What this machine knows about its papers, which is no part of them.
BOOKKEEPING = {"changes", "note_versions", "members", "former_papers", "sync_documents"}
NO_FACT = {"id", "paper_id", "updated_at"}


def columns(library, table):
    return {name for (name,) in sql(library.path, "SELECT name FROM pragma_table_info(?)", table)}


def test_each_table_with_a_papers_id_is_in_the_registry_with_all_its_columns(library):
    tables = [name for (name,) in sql(library.path, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    owned = {name: columns(library, name) - NO_FACT for name in tables if "paper_id" in columns(library, name)}
    registered = {table.name: {*table.key, *(c for field in table.fields for c in field.columns)} for table in TABLES}
    assert {name: each for name, each in owned.items() if name not in BOOKKEEPING} == registered


def test_each_table_of_the_users_work_is_logged_and_goes_with_its_paper(library):
    triggers = dict(sql(library.path, "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"))
    for table in TABLES:
        assert f"{table.name}_update_logged" in triggers or not any(field.is_work for field in table.fields)
        assert f"FROM {table.name} " in triggers["papers_cleared_up"] or table.name == "origins"


@pytest.mark.parametrize(
    ("name", "base", "ours", "theirs", "merged"),
    [
        ("rating", 3, 3, 5, 5),
        ("rating", 3, 4, 5, 4),
        ("rating", None, None, 5, 5),
        ("status", None, ["read", "2020-01-01"], ["later", "2021-01-01"], ["later", "2021-01-01"]),
        ("field/year", None, {"year": 1}, {"year": 2, "corrected": ""}, {"year": 2, "corrected": ""}),
        ("tag/x", True, True, None, None),
        ("entry/1", "2020-01-01", "2021-01-01", None, None),
        ("remark/1", "Soon", "Soon / Mine", "Theirs", "Mine / Theirs"),
        ("note", "One\nTwo", "One", "Zero\nOne\nTwo", "Zero\nOne"),
        ("note", "?", "safe", "not safe", "safe\n\n---\n\nnot safe"),
        ("note", "?", "Dose 1\nfatal", "Dose 2\nfatal", "Dose 1\nfatal\n\n---\n\nDose 2\nfatal"),
        ("note", "a\n\n---\n\nb", "a\n\n---\n\nb\n\nc", "b", "b\n\nc"),
    ],
)
def test_the_rule_of_each_kind(name, base, ours, theirs, merged):
    assert merge(*(patched({}, {name: value}) for value in (base, ours, theirs))).get(name) == merged


texts = st.lists(st.sampled_from(["yes", "not yes", "yes?", "no", "", "so"]), max_size=5).map("\n".join)


@given(texts, texts, texts)
def test_no_line_that_either_side_wrote_is_dropped(base, ours, theirs):
    note = merge(*({"note": text} if text.strip() else {} for text in (base, ours, theirs))).get("note", "")
    written = {*ours.split("\n"), *theirs.split("\n")} - set(base.split("\n"))
    assert [line for line in written if not holds(note, line)] == []


@given(*[st.dictionaries(st.sampled_from(["rating", "own", "doubt"]), st.integers(1, 3))] * 2)
def test_a_diff_turns_one_record_into_the_other(old, new):
    assert patched(old, diff(old, new)) == merge(old, old, new) == new
