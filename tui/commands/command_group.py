"""What every group of commands starts from."""

from collections.abc import Callable, Sequence

from shortlist.errors import ShortlistError
from shortlist.frontend import desktop
from shortlist.frontend.reports import failure_lines
from shortlist.library.records import Change, Refresh
from shortlist.model import Paper
from shortlist.text.display import counted
from shortlist.tui.controller import Controller
from shortlist.tui.screens.questions import ChangesDialog, Confirm

FAILURES_SHOWN = 3


class CommandGroup:
    def __init__(self, controller: Controller) -> None:
        self.controller, self.library, self.go = controller, controller.library, controller.stage.go
        self.write, self.ask, self.say = controller.write, controller.ask, controller.say

    @property
    def targets(self) -> list[int]:
        """The selection, else the paper under the cursor."""
        return self.controller.view.targets() or [self.paper.id]

    @property
    def paper(self) -> Paper:
        if not (current := self.controller.view.current):
            raise ShortlistError("There is no paper here to do that to.")
        return self.library.get(current.id)

    def open_in_viewer(self, paper: Paper, file: str | None, page: int) -> str:
        files = sorted(self.library.pdfs.files(paper), key=lambda each: each != file)
        return desktop.open_paper(paper, files, viewer=self.controller.config.viewer, page=page)

    async def copy(self, text: str, what: str) -> None:
        self.controller.app.copy_to_clipboard(text)  # through the terminal, which works over SSH
        await self.controller.run_ranking(desktop.copy, text)
        self.say(f"Copied {what}")

    def review_changes(
        self, doing: str, preview: Callable[[], Sequence[Change]], change: Callable[[], Sequence[Change]]
    ) -> None:
        """Show the changes that `preview` finds, and make them with `change` if the user agrees."""

        async def changed(changes: Sequence[Change]) -> None:
            self.say(f"Changed {counted(len({each.paper_id for each in changes}))}", undoable=bool(changes))

        async def review(changes: Sequence[Change]) -> None:
            if not changes:
                self.say("There is nothing to change")
            elif await self.ask(ChangesDialog(changes)):
                self.controller.jobs.start(doing, change, changed)

        async def found(changes: Sequence[Change]) -> None:
            self.controller.perform(lambda: review(changes))

        self.controller.jobs.start(doing, preview, found)

    async def confirm_removal(self, question: str, notes: int) -> bool:
        going = f" Their {counted(notes, 'note')} can be recovered." if notes else ""
        return bool(await self.ask(Confirm("Remove", question + going)))

    def refresh(self, ids: list[int]) -> None:
        """Look papers up online, and offer what would change."""
        jobs, online, found = self.controller.jobs, self.library.online, Refresh()

        def preview() -> list[Change]:
            nonlocal found
            found = online.look_up(ids, progress=jobs.progress, cancelled=jobs.cancelled)
            lines = failure_lines(found.failures)
            if lines and not found.changes:
                raise ShortlistError(lines[0])
            for line in lines[:FAILURES_SHOWN]:
                self.controller.warn(line)
            return found.changes

        self.review_changes("Looking up", preview, lambda: online.apply(found))
