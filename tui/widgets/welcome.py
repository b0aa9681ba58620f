"""What an empty library shows."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from shortlist.tui.widgets import prose

_LOGO = """\
┏━┓╻ ╻┏━┓┏━┓╺┳╸╻  ╻┏━┓╺┳╸
┗━┓┣━┫┃ ┃┣┳┛ ┃ ┃  ┃┗━┓ ┃
┗━┛╹ ╹┗━┛╹┗╸ ╹ ┗━╸╹┗━┛ ╹"""
_WAYS_IN = {
    "samples": "Load 38 sample abstracts from ICML and ICLR 2025",
    "import": "Import a file: BibTeX, RIS, CSV, JSON, plain text…",
    "get": "Download a whole conference",
    "add": "Add a paper by arXiv id, DOI or title",
    "help": "See all the keys",
}


class Welcome(Widget, can_focus=True):
    auto_links = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.do('samples')")]

    def __init__(self, key_of: Callable[[str], str]) -> None:
        super().__init__()
        self._key_of = key_of

    def render(self) -> Content:
        ways = (
            Content.assemble((f"{self._key_of(name) or 'Enter':>5}  ", "bold $primary"), does).stylize(
                f"@click=screen.do('{name}')"
            )
            for name, does in _WAYS_IN.items()
        )
        motto = prose.text("From three thousand abstracts to the twenty you will read.", "italic $muted")
        return prose.joined([Content.styled(_LOGO, "$accent"), motto, prose.joined(ways, "\n")], "\n\n")
