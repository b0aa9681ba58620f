"""Taking papers out: opening, copying, exporting and backing up."""

from __future__ import annotations

import re
from datetime import date

from shortlist import desktop
from shortlist.errors import ShortlistError
from shortlist.text.wording import counted, shortened
from shortlist.tui.commands.group import Group
from shortlist.tui.completing import complete_path, typed_path
from shortlist.tui.screens.picker import Picker
from shortlist.tui.screens.prompt import Confirm, Prompt
from shortlist.tui.tabs.tab import Scope
from shortlist.tui.widgets.choices import Choice

_OPENED_UNASKED = 5
_MOST_COPIED = 5000  # papers: terminals drop much larger clipboards without a word


class Sharing(Group):
    async def do_open(self) -> None:
        ids = self.targets
        if len(ids) <= _OPENED_UNASKED or await self.ask(Confirm("Open", f"Open all {counted(len(ids))}?")):
            opened = [desktop.open_paper(paper) for paper in self.library.papers.stream(ids)]
            self.say(f"Opened {opened[0] if len(opened) == 1 else counted(len(opened))}")

    async def _copy(self, text: str, what: str) -> None:
        self.main.app.copy_to_clipboard(text)  # through the terminal, which works over SSH
        await self.backend.think(desktop.copy, text)
        self.say(f"Copied {what}")

    def _check_size(self, number: int) -> None:
        if number > _MOST_COPIED:
            raise ShortlistError(f"The clipboard takes up to {counted(_MOST_COPIED)}. Export them to a file.")

    async def do_copy(self) -> None:
        from shortlist.exporters.snippets import SNIPPETS, snippet

        self._check_size(len(self.targets))
        papers = self.library.papers.get(self.targets)
        choices = [Choice(kind, label, snippet(kind, papers[:3])[:200]) for kind, label in SNIPPETS.items()]
        if kind := await self.ask(Picker("Copy", choices)):
            text = snippet(kind, papers)
            await self._copy(text, shortened(text, 60))

    async def do_export(self) -> None:
        from shortlist.tui.screens.export import ExportDialog

        library = self.library
        everything = await self.backend.search(lambda: library.finder.for_export("", library.papers.all_ids()))
        scopes = [
            *await self.main.tab.scopes(),
            Scope("the queue", library.states.queue()),
            Scope("all", everything, whole_library=True),
        ]
        if not (scopes := [scope for scope in scopes if scope.ids]):
            raise ShortlistError("There is nothing to export yet. Import some papers first.")
        name = re.sub(r"\W+", "-", scopes[0].title.lower()).strip("-") or "reading-list"
        if answer := await self.ask(ExportDialog(self.backend, scopes, f"{name}.md")):
            scope, options, path = answer
            if path:
                self.say(f"Wrote {counted(len(scope.ids))} to {path}")
            else:
                self._check_size(len(scope.ids))
                text = await self.backend.think(lambda: "".join(library.exporter.render(scope.ids, options)))
                await self._copy(text, counted(len(scope.ids)))

    async def do_vault(self) -> None:
        from shortlist.exporters.vault import VaultReport

        library, scopes = self.library, await self.main.tab.scopes()
        scope = (
            scopes[0]
            if scopes
            else Scope("what you have kept, noted or tagged", await self.backend.search(library.finder.kept))
        )
        if not scope.ids:
            raise ShortlistError("There is nothing to write. Queue or note some papers, or search for some.")

        async def done(report: VaultReport) -> None:
            self.say(f"Wrote {counted(report.written, 'note')}; {report.unchanged:,} unchanged")

        about = f"One note for each of {counted(len(scope.ids))}: {scope.label}."
        if folder := await self.ask(
            Prompt("Obsidian folder", library.settings.get("vault", ""), about=about, complete=complete_path)
        ):
            await self.write(library.settings.set, "vault", folder)
            self.main.jobs.start(
                "Writing the vault", lambda: library.exporter.vault(scope.ids, typed_path(folder)), done
            )

    async def do_backup(self) -> None:
        prompt = Prompt(
            "Back up to",
            f"shortlist-{date.today()}.db",
            complete=complete_path,
            submit=lambda text: self.backend.think(self.library.backup, typed_path(text)),
        )
        if file := await self.ask(prompt):
            self.say(f"Copied the library to {typed_path(file).absolute()}")
