"""The export dialog: a few choices, and a live preview of what they give."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Label

from shortlist.errors import ShortlistError
from shortlist.frontend.config import Config
from shortlist.library import EXTENSIONS, FORMATS, GROUPS, STYLES, Scope, format_for, is_for_others
from shortlist.system.files import user_path
from shortlist.text.display import counted, printable
from shortlist.tui.controller import Controller
from shortlist.tui.screens.dialog import Dialog
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.search_bar import LineInput
from shortlist.tui.widgets.switches import Switches
from shortlist.tui.widgets.text_pane import TextPane

_PREVIEW_CHARS = 12_000


def citation_styles(config: Config) -> dict[str, str]:
    """The styles that the app offers, by their short names. The one in the config comes first."""
    usual = ("apa", "chicago", "harvard", "ieee", "mla", "nature", "vancouver")
    return {Path(style).stem: style for style in filter(None, (config.csl, *usual))}


class ExportDialog(Dialog[tuple[Scope, dict[str, Any], Path | None]]):
    """Answers once the file is written, or with no path if the export should go to the clipboard."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+y", "copy", priority=True),
        Binding("down", "app.focus_next"),
    ]

    def __init__(self, controller: Controller, scopes: Mapping[str, Scope], name: str, last: Mapping[str, str]) -> None:
        """`name` is the file's, less its extension. `last` is what `settings` gave the last time."""
        extension = EXTENSIONS.get(last.get("Format", ""), ".md")
        self._file = LineInput(os.path.join(last.get("folder", ""), name + extension), select=True)  # noqa: PTH118
        hints = [("↓", "options"), ("←→", "change"), ("Enter", "write"), ("Ctrl+Y", "copy"), ("Esc", "close")]
        super().__init__("Export", hints, self._file)
        self._controller = controller
        self._scopes = {f"{label} ({len(scope.ids):,})": scope for label, scope in scopes.items()}
        self._switches = Switches(
            {"Papers": list(self._scopes), "Format": FORMATS, "Style": STYLES, "Group by": ("nothing", *GROUPS)}
            | {"Cite in": ("no style", *citation_styles(controller.config))}
            | dict.fromkeys(("Abstracts", "Notes"), ("yes", "no"))
        )
        self._switches.start_from(last)
        self._own_notes = last.get("own notes", "yes")  # the choice for exports that are not for others
        self._was_for_others = self._is_for_others
        self._switches.start_from({"Notes": "no" if self._is_for_others else self._own_notes})
        self._page = TextPane()
        self._page.border_title = "Preview"
        self.notes_written = 0
        self._warned_of: Path | None = None
        self._unchosen_format = ""  # the one shown when the file was named, until the user turns that switch

    def body(self) -> ComposeResult:
        yield Horizontal(Label("File"), self._file)
        yield self._switches
        yield self._page

    @property
    def _scope(self) -> Scope:
        return self._scopes[self._switches.chosen["Papers"]]

    @property
    def _is_for_others(self) -> bool:
        return is_for_others(self._switches.chosen["Format"], self._switches.chosen["Style"])

    def _follow_kind(self) -> None:
        if self._is_for_others != self._was_for_others:
            self._was_for_others = self._is_for_others
            self._switches.choose("Notes", "no" if self._is_for_others else self._own_notes)
        elif not self._is_for_others:
            self._own_notes = self._switches.chosen["Notes"]

    def settings(self, path: Path | None) -> dict[str, str]:
        """What the next export starts from, given where this one went."""
        chosen = {name: value for name, value in self._switches.chosen.items() if name not in ("Papers", "Notes")}
        folder = str(path.parent) if path and path.parent != Path.cwd() else ""
        return chosen | {"own notes": self._own_notes, "folder": folder}

    def _options(self) -> dict[str, Any]:
        self._follow_kind()
        chosen = self._switches.chosen
        style = citation_styles(self._controller.config).get(chosen["Cite in"])
        return {
            "csl": {"markdown": style, "references": style or self._controller.config.csl}.get(chosen["Format"]),
            "format": chosen["Format"],
            "style": chosen["Style"],
            "group_by": chosen["Group by"] if chosen["Group by"] in GROUPS else None,
            "abstracts": chosen["Abstracts"] == "yes",
            "notes": chosen["Notes"] == "yes",
        }

    def on_input_changed(self) -> None:
        self.show_error("")
        self._warned_of = None
        self._switches.choose("Format", format_for(Path(self._file.value)) or self._switches.chosen["Format"])
        self._unchosen_format = self._switches.chosen["Format"]
        self._show_preview()

    def on_switches_changed(self) -> None:
        path, wanted = Path(self._file.value), self._switches.chosen["Format"]
        if wanted != self._unchosen_format:
            self._unchosen_format = ""
        if format_for(path) not in (None, wanted):
            self._file.fill(self._file.value.removesuffix(path.suffix) + EXTENSIONS[wanted])
        self._show_preview()

    def on_switches_left(self) -> None:
        self.set_focus(self._file)

    @work(group="preview", exclusive=True)
    async def _show_preview(self) -> None:
        preview = self._controller.library.export.preview
        try:
            text = await self._controller.run_thread(preview, self._scope, _PREVIEW_CHARS, **self._options())
        except ShortlistError as error:
            text = str(error)
        content = Content(printable(text).expandtabs(4))
        for pattern, style in (
            (r"(?m)^(#+ .*|@\w+|TY  - .*)", "bold $primary"),
            (r"(?m)^>.*", "$accent"),
            (r"<!--.*?-->|\]\(.*?\)", "$muted"),
        ):
            content = content.highlight_regex(pattern, style=style)
        self._page.show(content)
        notes = self._controller.library.notes.count(self._scope.ids) if self._options()["notes"] else 0
        warning = styled.text(f"it may hold {notes:,} of your notes" if notes else "", "$warning")
        self._page.border_title = styled.joined([styled.text("Preview"), warning])
        self._page.border_subtitle = (
            f"the start of {counted(len(self._scope.ids))}" if len(text) == _PREVIEW_CHARS else None
        )

    def action_copy(self) -> None:
        self.answer((self._scope, self._options(), None))

    async def on_rows_chosen(self) -> None:
        await self.on_input_submitted()

    async def on_input_submitted(self) -> None:
        name = self._file.value.strip()
        path, options = user_path(name).absolute(), self._options()
        if not name:
            self.show_error("Name a file, or press Ctrl+Y to copy.")
        elif os.path.isfile(path) and path != self._warned_of:  # noqa: PTH113
            self._warned_of = path
            self.show_error(f"{path.name} already exists. Press Enter again to replace it, or change the name.")
        elif await self.succeeds(self._write(path, options)):
            self.answer((self._scope, options, path))

    async def _write(self, path: Path, options: dict[str, Any]) -> None:
        write = self._controller.library.export.write
        if path.suffix and self._unchosen_format:
            options = options | {"format": None}
        report = await self._controller.run_ranking(
            write, path, self._scope, overwrite=path == self._warned_of, **options
        )
        self.notes_written = report.notes
        for warning in report.warnings:
            self._controller.warn(warning)
