"""A Markdown file that shortlist and the user both write in.

Shortlist's text lies between two comments. The second holds digests of what was written, so the file
itself tells which changes are the user's, on any machine and after any number of years.
"""

import json
import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

from shortlist.exporters import front_matter
from shortlist.exporters.front_matter import digest

BEGIN = "<!-- shortlist keeps this part up to date. Write above or below it. -->"
RESCUED = "## Kept from your edits above"
_END = re.compile(r"^<!-- end of shortlist's part (\{.*\}) -->[ \t]*\r?$", re.MULTILINE)


def state_of(note: str) -> dict[str, Any]:
    """What the closing comment says. Empty if there is none, or it has been damaged."""
    found = _END.search(note)
    try:
        state: dict[str, Any] = json.loads(found[1]) if found else {}
    except (ValueError, RecursionError):
        return {}
    written = state.get("properties")
    return state if isinstance(written, dict) and all(isinstance(each, str) for each in written.values()) else {}


def _edits(present: str, new: str) -> str:
    """The lines of `present` that replacing it with `new` would lose."""
    lines = present.split("\n")
    changes = SequenceMatcher(None, lines, new.split("\n")).get_opcodes()
    lost = ("\n".join(lines[start:end]).strip("\n") for kind, start, end, _, _ in changes if kind != "equal")
    return "\n\n".join(filter(str.strip, lost))


def updated(note: str, body: str, properties: Mapping[str, Any], identity: Mapping[str, object]) -> str:
    """`note`, which may be empty, with shortlist's part brought up to date and nothing of the user's lost."""
    old, body = state_of(note), body.strip()
    state = {**identity, "text": digest(body), "properties": front_matter.digests(properties)}
    if old == state:
        return note
    note = front_matter.updated(note, properties, old.get("properties", {}))
    data = json.dumps(state, separators=(",", ":")).replace("--", "-\\u002d")
    closing = f"<!-- end of shortlist's part {data} -->"
    end = _END.search(note)
    start = note.rfind(BEGIN, 0, end.start()) if end else -1
    if not end or start < 0:  # without both comments, all that is there counts as the user's
        rest = _END.sub("", note).replace(BEGIN, "").rstrip("\n")
        return f"{rest}\n\n{BEGIN}\n\n{body}\n\n{closing}\n".lstrip("\n")
    present = note[start + len(BEGIN) : end.start()].strip()
    if old.get("text") == state["text"]:
        return note[: end.start()] + closing + note[end.end() :]
    if digest(present) != old.get("text") and (edits := _edits(present, body)):
        closing += f"\n\n{RESCUED}\n\n{edits}"
    return f"{note[:start]}{BEGIN}\n\n{body}\n\n{closing}{note[end.end() :]}"
