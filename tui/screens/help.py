"""The help: every key, and the query language."""

from collections.abc import Iterable

from textual.content import Content

from shortlist.frontend.actions import MOVEMENT, RATINGS, Action, Section
from shortlist.tui.keymap import Keymap
from shortlist.tui.screens.dialog import TextDialog
from shortlist.tui.themes import DERIVED, STATUS_LOOKS
from shortlist.tui.widgets import styled

_LANGUAGE = {
    "spikng nets": "Words, ranked; typos and accents are forgiven",
    '"flow matching"': "A phrase",
    "-survey": "Without this word; any filter takes a minus",
    "venue:icml,iclr": "Any of these",
    "year:2023..2025": "A range; also rating:4..",
    "author:kepes": "Also title: abstract: note: keyword: source:",
    "text:kernel": "In the PDFs; also highlight:",
    "cited-by:KEY": "In its references; also cites:KEY, cited-by:kept",
    "tag:ml": "The tag, and those under it, such as ml/snn",
    "status:queued": "new, later, queued, reading, read, dismissed",
    "decision:oral": "Also list:NAME, follow:NAME, links-to:KEY",
    "added:7d": "Also read:; today, 2026, 2026-03 or a range",
    "has:note": "Also code, tag, rating, pdf, doi, highlights",
    "sort:year": "Also title, rating, added, foryou",
}


_TO_START = (
    *(Action.SEARCH, Action.QUEUE, Action.DISMISS, Action.NOTE, Action.TAGS, Action.ADD_TO_LIST, Action.OPEN),
    *(
        Action.UNDO,
        Action.IMPORT,
        Action.NEWS,
        Action.EXPORT,
        Action.NEXT_TAB,
        Action.BACK,
        Action.PALETTE,
        Action.QUIT,
    ),
)


def _section(title: str, rows: Iterable[tuple[str, str]], width: int = 10) -> Content:
    lines = [Content.assemble((f"  {key:<{width}} ", "bold $primary"), does) for key, does in rows]
    return styled.joined([styled.text(title, "bold $accent"), *lines], "\n")


def help_dialog(keymap: Keymap) -> TextDialog:
    """Its first page has what a new user needs. Actions with no key are left to the palette."""
    moves = list(MOVEMENT.items())
    first_keys = [moves[0], ("Enter", "Read the paper"), *((keymap.shown(each), each.help) for each in _TO_START)]
    sections = [_section("To start", (row for row in first_keys if row[0])), _section("Move", moves[1:])]
    stars = " ".join(map(keymap.shown, RATINGS[1:])), "Rate, from one star to five"
    for section in Section:
        rows = (
            stars if action in RATINGS[1:] else (keymap.shown(action), action.help)
            for action in Action
            if action.section is section and keymap.shown(action) and action not in _TO_START
        )
        sections.append(_section(section, dict.fromkeys(rows)))
    signs = [styled.status(name) for name in STATUS_LOOKS]
    others = styled.text(f"{DERIVED} label taken from the abstract · ✎ has a note · ▶ selected", "$muted")
    legend = styled.joined([styled.text("Signs", "bold $accent"), styled.joined(signs), others], "\n  ")
    first = [sections[0], _section("Search", _LANGUAGE.items(), 16), legend]
    second = sections[1:]
    return TextDialog("Help", styled.joined(first, "\n\n"), styled.joined(second, "\n\n"))
