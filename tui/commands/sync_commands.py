"""Setting sync up, and its choices."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from shortlist.frontend.actions import Action, TabName, handles
from shortlist.text.metadata.dates import local_time
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.completion import complete_path, typed_path
from shortlist.tui.screens.questions import Picker, Prompt
from shortlist.tui.stage import Place
from shortlist.tui.widgets.rows import Choice

_MOST_SHOWN = 200  # ids that fit in a search


class SyncCommands(CommandGroup):
    async def _run(self, folder: Path | None = None, **choices: Any) -> None:
        jobs = self.controller.jobs
        self.controller.syncer.run_now(
            lambda: self.library.syncing.run(folder, **choices, progress=jobs.progress, cancelled=jobs.cancelled)
        )

    async def _choose_folder(self, present: str = "") -> None:
        about = "A folder that Dropbox, Syncthing, git or a USB stick carries. Name it once on each machine."
        prompt = Prompt("Sync through", present, "~/Dropbox/shortlist", about=about, complete=complete_path)
        if folder := await self.ask(prompt):
            await self._run(typed_path(folder))

    async def _add_root(self) -> None:
        about = "Files under this folder are found on each machine that has a root of the same name."
        folder = await self.ask(
            Prompt("Where are your PDFs here?", "", "~/Papers", about=about, complete=complete_path)
        )
        if folder and (name := await self.ask(Prompt("The root's name, on every machine", typed_path(folder).name))):
            await self._run(roots={name: typed_path(folder)})

    async def _stop(self) -> None:
        await self.write(self.library.syncing.stop)
        self.controller.syncer.finished()
        self.say("This library is no longer synced. The folder is left as it is")

    @handles(Action.SYNC)
    async def _sync(self) -> None:
        status = self.library.syncing.status()
        if not (settings := status.settings).folder:
            await self._choose_folder()
            return
        came = status.came and f"Last came, at {local_time(status.came_at)}: {status.came}."
        last = status.synced_at and f"last at {local_time(status.synced_at)}"
        switches = {"everything": "Send every paper, not only yours", "pdfs": "Send this machine's PDFs"}
        choices: list[Choice[Callable[[], Awaitable[None]]]] = [
            Choice(self._run, "Sync now", last, self.controller.syncer.failure or came),
            *(
                Choice(partial(self._run, None, **{name: not is_on}), label, "on" if is_on else "off")
                for name, label in switches.items()
                for is_on in [getattr(settings, name)]
            ),
            Choice(self._add_root, "Name a root for PDFs"),
            *(
                Choice(partial(self._run, roots={name: None}), f"Forget the root {name}", folder)
                for name, folder in settings.roots.items()
            ),
            Choice(partial(self._choose_folder, settings.folder), "Use another folder", settings.folder),
            Choice(self._stop, "Stop syncing"),
        ]
        if chosen := await self.ask(Picker("Sync", choices)):
            await chosen()

    @handles(Action.COLLISIONS)
    async def _collisions(self) -> None:
        if ids := self.library.syncing.collisions():
            await self.go(Place(TabName.LIBRARY, f"id:{','.join(map(str, ids[:_MOST_SHOWN]))}"))
        else:
            self.say("No edits have collided")
