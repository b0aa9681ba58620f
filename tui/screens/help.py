"""The help: every key, and the query language."""

from __future__ import annotations

from collections.abc import Iterable

from textual.content import Content

from shortlist.tui.actions import GROUPS, MOVEMENT
from shortlist.tui.keymap import Keymap
from shortlist.tui.screens.reader import Reader
from shortlist.tui.themes import DERIVED, STATUS_LOOKS
from shortlist.tui.widgets import prose

_LANGUAGE = {
    "spikng nets": "Words, ranked; typos and accents are forgiven",
    '"flow matching"': "A phrase",
    "-survey": "Without this word; any filter takes a minus",
    "venue:icml,iclr": "Any of these",
    "year:2023..2025": "A range; also rating:4..",
    "author:kepes": "Also title: abstract: note: keyword: source:",
    "tag:ml": "The tag, and those under it, such as ml/snn",
    "status:queued": "new, later, queued, reading, read, dismissed",
    "decision:oral": "Also list:NAME",
    "has:note": "Also code, tag, rating, pdf, doi, abstract",
    "sort:year": "Also title, rating, added, foryou",
}


def _section(title: str, rows: Iterable[tuple[str, str]], width: int = 10) -> Content:
    lines = [Content.assemble((f"  {key:<{width}} ", "bold $primary"), does) for key, does in rows]
    return prose.joined([prose.text(title, "bold $accent"), *lines], "\n")


def help_dialog(keymap: Keymap) -> Reader:
    sections = [_section("Move", MOVEMENT.items())]
    for title, actions in GROUPS.items():
        rows = [(keymap.shown(action.name) or "palette", action.help) for action in actions]
        stars = [row for row in rows if "★" in row[1]]
        rows = [
            (" ".join(key for key, _ in stars), "Rate, from one star to five") if row in stars else row for row in rows
        ]
        sections.append(_section(title, dict.fromkeys(rows)))
    signs = [prose.status(name) for name in STATUS_LOOKS]
    others = prose.text(f"{DERIVED} label taken from the abstract · ✎ has a note · ▶ selected", "$muted")
    legend = prose.joined([prose.text("Signs", "bold $accent"), prose.joined(signs), others], "\n  ")
    first, second = [*sections[:3], _section("Search", _LANGUAGE.items(), 16)], [*sections[3:], legend]
    return Reader("Help", prose.joined(first, "\n\n"), prose.joined(second, "\n\n"))
