"""Keeping the library embedded while the app is open, and saying how far that is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action
from shortlist.library import ModelStatus
from shortlist.system.log import logged

if TYPE_CHECKING:
    from shortlist.tui.controller import Controller

_OFFERED = "model offered"
_PAUSE_SECONDS = 0.5


class Embedder:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._library = controller, controller.library
        self._on_screen = ""
        self._settled_at: object = None  # the library's revision when nothing was left to embed
        self.has_failed = False
        self.status = ModelStatus(None, False, 0, 0)

    def look(self) -> None:
        """Bring the top bar up to date, and start embedding if there is anything to embed."""
        if not self._controller.view.is_searching:  # or each letter would start it again
            self._on_screen = self._controller.view.query_on_screen
        if self._settled_at != self._controller.shown_revision:
            self._controller.start_once("model", self._look)

    async def _look(self) -> None:
        revision = self._controller.shown_revision
        with logged(ShortlistError):  # the tab says what is wrong with the library
            model, is_downloaded, embedded, papers, pdfs = self.status = await self._controller.run_thread(
                self._library.housekeeping.model_status
            )
            is_waiting = bool(model) and (embedded < papers or pdfs > 0)
            self._settled_at = None if is_waiting else revision
            how_far = f"meaning {embedded * 100 // papers}%" if embedded < papers and is_downloaded else ""
            self._controller.update_status(meaning=how_far)
            if is_waiting and not is_downloaded:
                await self._offer()
            elif is_waiting and not self.has_failed:
                self._controller.start_once("embedding", self._embed)

    async def _offer(self) -> None:
        controller, settings = self._controller, self._library.housekeeping
        if (
            controller.stage.is_active
            and not controller.stage.is_editing_note
            and not settings.setting(_OFFERED, False)
        ):
            await controller.run_write(settings.set_setting, _OFFERED, True)
            how = f"Press {key}" if (key := controller.keymap.shown(Action.MODEL)) else "Use the palette"
            controller.app.notify(f"Search by meaning too? {how} for a 23 MB model. No text leaves this machine.")

    async def _embed(self) -> None:
        controller, first = self._controller, self._on_screen

        def is_over() -> bool:
            """Asked between batches. The answer waits for a pause in the keys, which should have the machine."""
            while controller.idle_seconds < _PAUSE_SECONDS and not controller.closing.wait(_PAUSE_SECONDS):
                pass
            return controller.closing.is_set() or self._on_screen != first

        try:
            await controller.run_thread(self._library.meaning.embed_quietly, first, is_over)
        except ShortlistError as error:
            self.has_failed = True
            self._controller.show_error(error)
