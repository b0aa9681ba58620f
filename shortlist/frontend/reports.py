"""An import's report in words, for the shell and the app alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from shortlist.model import ImportReport, KeyChange, Skipped
from shortlist.text.display import counted


def brought_line(report: ImportReport) -> str:
    """Such as "With them came 12 notes, 3 lists.", or ""."""
    brought = ", ".join(counted(n, noun) for noun, n in report.brought.items())
    return f"With {'it' if report.added + report.merged == 1 else 'them'} came {brought}." if brought else ""


def doubts_line(report: ImportReport, how_to_check: str) -> str:
    papers = counted(report.doubtful, "PDF")
    return f"The details of {papers} are uncertain. {how_to_check} goes through them." if report.doubtful else ""


def by_reason(lead: str, entries: Sequence[Skipped], named: int, *, whole_paths: bool = True) -> Iterator[str]:
    """A line for each entry, but only `named` for each reason, and then one with how many more have it."""
    reasons = defaultdict(list)
    for entry in entries:
        reasons[entry.reason].append(entry)
    for reason, found in reasons.items():
        for entry in found[:named]:
            yield f"{lead} {entry.file if whole_paths else Path(entry.file).name}, {entry.where}: {reason}"
        if len(found) > named:
            yield f"{lead} {len(found) - named:,} more: {reason}"


def key_line(change: KeyChange) -> str:
    fate = "both name the paper" if change.is_alias else "correct your manuscripts"
    return f"The key {change.old} is {change.new} here; {fate}."


def failure_lines(failures: Mapping[str, str]) -> list[str]:
    """A line for each reason, given each paper's key with the reason that it failed."""
    keys = defaultdict(list)
    for key, reason in failures.items():
        keys[reason].append(key)
    return [f"{found[0]}{f' and {len(found) - 1:,} more' if found[1:] else ''}: {why}" for why, found in keys.items()]
