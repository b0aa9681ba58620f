"""Taking papers out: opening, copying, exporting and backing up."""

import re
from dataclasses import replace
from datetime import date

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, handles
from shortlist.library.records import Snippet, VaultReport
from shortlist.system.log import logged
from shortlist.text.display import counted, shortened
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.completion import complete_path, typed_path
from shortlist.tui.screens.comparison import ComparisonDialog
from shortlist.tui.screens.dialog import TextDialog
from shortlist.tui.screens.export import ExportDialog, citation_styles
from shortlist.tui.screens.questions import Confirm, Picker, Prompt
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice

_MOST_COPIED = 5000  # papers: terminals drop much larger clipboards without a word


class ExportCommands(CommandGroup):
    def _check_size(self, number: int) -> None:
        if number > _MOST_COPIED:
            raise ShortlistError(f"The clipboard takes up to {counted(_MOST_COPIED)}. Export them to a file.")

    @handles(Action.COPY)
    async def _copy_snippet(self) -> None:
        ids, snippet = self.targets, self.library.export.snippet
        self._check_size(len(ids))
        quick = [kind for kind in Snippet if kind is not Snippet.REFERENCE]
        choices: list[Choice[tuple[Snippet, str | None]]] = await self.controller.run_thread(
            lambda: [Choice((kind, None), kind.value, snippet(kind, ids[:3])[:200]) for kind in quick]
        )
        styles = citation_styles(self.controller.config)
        choices += [Choice((Snippet.REFERENCE, style), f"Reference in {name} style") for name, style in styles.items()]
        if chosen := await self.ask(Picker("Copy", choices)):
            text = await self.controller.run_thread(snippet, chosen[0], ids, csl=chosen[1])
            await self.copy(text, shortened(text, 60))

    @handles(Action.EXPORT)
    async def _export(self) -> None:
        export = self.library.export
        scopes = await self.controller.view.scopes()
        scopes |= await self.controller.run_thread(
            lambda: {"the queue": export.scope(), "all": export.scope(everything=True)}
        )
        if not (scopes := {label: scope for label, scope in scopes.items() if scope.ids}):
            raise ShortlistError("There is nothing to export yet. Import some papers first.")
        name = re.sub(r"\W+", "-", (next(iter(scopes.values())).list_name or "").lower()).strip("-") or "reading-list"
        housekeeping = self.library.housekeeping
        dialog = ExportDialog(self.controller, scopes, name, housekeeping.setting("export", {}))
        if answer := await self.ask(dialog):
            scope, options, path = answer
            await self.controller.run_write(self._remember, "export", dialog.settings(path))
            if path:
                notes = f" and {dialog.notes_written:,} of your notes" if dialog.notes_written else ""
                self.say(f"Wrote {counted(len(scope.ids))}{notes} to {path}")
            else:
                self._check_size(len(scope.ids))
                await self.copy(
                    await self.controller.run_ranking(export.text, scope, **options), counted(len(scope.ids))
                )

    def _remember(self, name: str, value: object) -> None:
        with logged(ShortlistError):  # a busy or read-only library only forgets it
            self.library.housekeeping.set_setting(name, value)

    @handles(Action.COMPARE)
    async def _compare(self) -> None:
        export, scopes = self.library.export, await self.controller.view.scopes()
        table = await self.controller.run_thread(export.comparison, next(iter(scopes.values()), "has:note"))
        if not scopes:  # nobody asked for the papers whose notes fill no column
            table = replace(table, rows=[row for row in table.rows if any(row[1])])

        async def write(text: str) -> None:
            await self.controller.run_thread(export.write_comparison, typed_path(text), table)

        match await self.ask(ComparisonDialog(table)):
            case "copy":
                await self.copy(table.as_markdown(), "the table as Markdown")
            case "write":
                prompt = Prompt(
                    "Write the table",
                    "comparison.md",
                    about="End it in .md or .csv.",
                    complete=complete_path,
                    submit=write,
                )
                if text := await self.ask(prompt):
                    self.say(f"Wrote {typed_path(text).absolute()}")

    @handles(Action.BIB)
    async def _bib(self) -> None:
        export, reports = self.library.export, []
        former, former_bib = self.library.housekeeping.setting("bib", ["", ""])
        about = "LaTeX, Markdown, Quarto or Typst."

        async def read(text: str) -> None:
            await self.controller.run_ranking(export.bibliography, typed_path(text))

        async def write(text: str) -> None:
            reports.append(await self.controller.run_ranking(export.bibliography, draft, typed_path(text)))

        prompt = Prompt("The draft", former, "main.tex", about=about, complete=complete_path, submit=read)
        if not (text := await self.ask(prompt)):
            return
        draft = typed_path(text).absolute()
        usual = former_bib if str(draft) == former else str(draft.with_name("refs.bib"))
        about = "Entries that someone else put in this file stay."
        if text := await self.ask(Prompt("Its bibliography", usual, about=about, complete=complete_path, submit=write)):
            await self.controller.run_write(self._remember, "bib", [str(draft), str(typed_path(text).absolute())])
            self.say(f"{typed_path(text).name} has {counted(len(reports[-1].keys), 'cited paper')} from the library")
            if problems := reports[-1].problems:
                await self.ask(TextDialog("To check", styled.joined(map(styled.text, problems), "\n")))
            if incomplete := [paper.id for paper in self.library.papers.get(reports[-1].incomplete)]:
                question = f"Look up the details of {counted(len(incomplete), 'incomplete paper')} online?"
                is_wanted = await self.ask(Confirm("Refresh", question))
                if is_wanted:
                    self.refresh(incomplete)

    @handles(Action.VAULT)
    async def _vault(self) -> None:
        export, housekeeping = self.library.export, self.library.housekeeping
        scopes = await self.controller.view.scopes()
        scopes = scopes or {"your papers": await self.controller.run_thread(export.mine)}
        label, scope = next(iter(scopes.items()))
        if not scope.ids:
            raise ShortlistError("There is nothing to write. Queue or note some papers, or search for some.")

        async def done(report: VaultReport) -> None:
            self.say(f"Wrote {counted(report.written, 'note')}; {report.unchanged:,} unchanged")

        about = f"One note for each of {counted(len(scope.ids))}: {label}."
        prompt = Prompt("Obsidian folder", housekeeping.setting("vault", ""), about=about, complete=complete_path)
        if folder := await self.ask(prompt):
            self.controller.run_write(self._remember, "vault", folder)
            self.controller.jobs.start("Writing the vault", lambda: export.vault(typed_path(folder), scope), done)

    @handles(Action.BACKUP)
    async def _backup(self) -> None:
        prompt = Prompt(
            "Back up to",
            f"shortlist-{date.today()}.db",
            complete=complete_path,
            submit=lambda text: self.controller.run_ranking(self.library.backup, typed_path(text)),
        )
        if file := await self.ask(prompt):
            self.say(f"Copied the library to {typed_path(file).absolute()}")
