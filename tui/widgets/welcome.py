"""What an empty library shows."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from shortlist.frontend.actions import Action
from shortlist.frontend.config import zotero_folder
from shortlist.tui.widgets import styled

_LOGO = """\
┏━┓╻ ╻┏━┓┏━┓╺┳╸╻  ╻┏━┓╺┳╸
┗━┓┣━┫┃ ┃┣┳┛ ┃ ┃  ┃┗━┓ ┃
┗━┛╹ ╹┗━┛╹┗╸ ╹ ┗━╸╹┗━┛ ╹"""
_WAYS_IN = {
    Action.SAMPLES: "Load 38 sample abstracts from ICML and ICLR 2025",
    Action.ZOTERO: "Move in your Zotero library; nothing there is changed",
    Action.IMPORT: "Import files: PDFs, BibTeX, RIS, CSV, plain text…",
    Action.GET: "Download a whole conference",
    Action.ADD: "Add a paper by arXiv id, DOI or title",
    Action.HELP: "See all the keys",
}


class Welcome(Widget, can_focus=True):
    auto_links = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", f"screen.run('{Action.SAMPLES.name}')")]

    def __init__(self, key_of: Callable[[Action], str]) -> None:
        super().__init__()
        self._key_of = key_of
        self._ways = {way: does for way, does in _WAYS_IN.items() if way is not Action.ZOTERO or zotero_folder()}

    def render(self) -> Content:
        ways = (
            styled.clickable(
                Content.assemble((f"{self._key_of(action) or 'Enter':>5}  ", "bold $primary"), does), action
            )
            for action, does in self._ways.items()
        )
        motto = styled.text("From three thousand abstracts to the twenty you will read.", "italic $muted")
        return styled.joined([Content.styled(_LOGO, "$accent"), motto, styled.joined(ways, "\n")], "\n\n")
