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
    "cited-by:KEY": "In its references; also cites:KEY, cited-by:mine",
    "tag:ml": "The tag, and those under it, such as ml/snn",
    "is:mine": "Your own, and all that you have done anything with",
    "is:retracted": "As far as refresh and fetch have learnt",
    "status:queued": "new, later, queued, reading, read, dismissed",
    "decision:oral": "Also list:NAME, follow:NAME, links-to:KEY",
    "added:7d": "Also read:; today, 2026, 2026-03 or a range",
    "has:note": "Also code, tag, rating, pdf, doi, highlights",
    "sort:year": "Also title, rating, added, foryou",
}


_DOZEN = 12
_ALWAYS = (Action.UNDO, Action.NEXT_TAB, Action.PALETTE, Action.QUIT)


def _section(title: str, rows: Iterable[tuple[str, str]], width: int = 10) -> Content:
    lines = [Content.assemble((f"  {key:<{width}} ", "bold $primary"), does) for key, does in rows]
    return styled.joined([styled.text(title, "bold $accent"), *lines], "\n")


def help_dialog(keymap: Keymap, here: list[tuple[str, str]]) -> TextDialog:
    """It opens on the keys that matter `here`. Actions with no key are left to the palette."""
    always = {keymap.shown(each): each.help for each in _ALWAYS if keymap.shown(each)}
    own = [row for row in here if row[0] not in always][: _DOZEN - len(always)]
    sections = [_section("Here", [*own, *always.items()]), _section("Move", MOVEMENT.items())]
    stars = " ".join(map(keymap.shown, RATINGS[1:])), "Rate, from one star to five"
    for section in Section:
        rows = (
            stars if action in RATINGS[1:] else (keymap.shown(action), action.help)
            for action in Action
            if action.section is section and keymap.shown(action)
        )
        sections.append(_section(section, dict.fromkeys(rows)))
    signs = [styled.status(name) for name in STATUS_LOOKS]
    others = styled.text(f"{DERIVED} label taken from the abstract · ✎ has a note · ▶ selected", "$muted")
    legend = styled.joined([styled.text("Signs", "bold $accent"), styled.joined(signs), others], "\n  ")
    first = [sections[0], _section("Search", _LANGUAGE.items(), 16), legend]
    second = sections[1:]
    return TextDialog("Help", styled.joined(first, "\n\n"), styled.joined(second, "\n\n"))
