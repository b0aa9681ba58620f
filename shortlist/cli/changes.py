"""Showing what a command has changed in papers' details, or would change."""

from collections.abc import Sequence
from dataclasses import asdict

from shortlist.cli.output import print_json, print_table, tell
from shortlist.library.records import Change
from shortlist.text.wording import counted, shortened


def print_change_table(changes: Sequence[Change]) -> None:
    rows = ((c.key, c.field, f"{shortened(c.old, 60)} → {shortened(c.new, 60)}".lstrip()) for c in changes)
    print_table(rows, "There is nothing to change.")


def print_changes(changes: Sequence[Change], as_json: bool, dry_run: bool) -> None:
    if as_json:
        print_json([asdict(change) for change in changes])
        return
    print_change_table(changes)
    if papers := len({change.paper_id for change in changes}):
        done = f"Changed {counted(papers)}. `shortlist undo` takes that back."
        tell(f"Dry run: {counted(papers)} would change." if dry_run else done)
