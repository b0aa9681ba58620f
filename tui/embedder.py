"""Keeping the library embedded while the app is open, and saying how far that is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.worker import Worker

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action
from shortlist.library import ModelStatus
from shortlist.system.log import logged

if TYPE_CHECKING:
    from shortlist.tui.screens.main import MainScreen

_OFFERED = "model offered"


class Embedder:
    def __init__(self, main: MainScreen) -> None:
        self._main, self._library = main, main.library
        self._looking: Worker[None] | None = None
        self._running: Worker[None] | None = None
        self._on_screen = ""
        self._settled_at: object = None  # the library's revision when nothing was left to embed
        self.has_failed = False
        self.status = ModelStatus(None, False, 0, 0)

    def look(self) -> None:
        """Bring the top bar up to date, and start embedding if there is anything to embed."""
        if not self._main.tab.bar.box.has_focus:  # or each letter would start it again
            self._on_screen = self._main.tab.query_on_screen
        is_settled = self._settled_at == self._main.revision
        if not (is_settled or self._main.backend.closing.is_set()) and (not self._looking or self._looking.is_finished):
            self._looking = self._main.run_worker(self._look(), group="model")

    async def _look(self) -> None:
        revision = self._main.revision
        with logged(ShortlistError):  # the tab says what is wrong with the library
            model, is_downloaded, embedded, papers = self.status = await self._main.backend.run_reading(
                self._library.housekeeping.model_status
            )
            is_waiting = bool(model) and embedded < papers
            self._settled_at = None if is_waiting else revision
            self._main.top.show_meaning(f"meaning {embedded * 100 // papers}%" if is_waiting and is_downloaded else "")
            if is_waiting and not is_downloaded:
                await self._offer()
            elif is_waiting and not self.has_failed and (not self._running or self._running.is_finished):
                self._running = self._main.run_worker(self._embed(), group="model")

    async def _offer(self) -> None:
        main, settings = self._main, self._library.housekeeping
        if main.is_active and not main.editor and not settings.setting(_OFFERED, False):
            await main.backend.run_write(settings.set_setting, _OFFERED, True)
            how = f"Press {key}" if (key := main.keymap.shown(Action.MODEL)) else "Use the palette"
            offer = f"{how} to download a 23 MB model. No text leaves this machine."
            main.notify(offer, title="Search by meaning too?", timeout=15, markup=False)

    async def _embed(self) -> None:
        backend, first = self._main.backend, self._on_screen

        def embed() -> None:
            self._library.meaning.embed_quietly(first, lambda: backend.closing.is_set() or self._on_screen != first)

        try:
            await backend.run_embedding(embed)
        except ShortlistError as error:
            self.has_failed = True
            self._main.show_error(error)
