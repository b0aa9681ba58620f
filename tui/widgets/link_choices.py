"""The papers that an open [[ in a note may go on to."""

from shortlist.errors import ShortlistError
from shortlist.library import Marks
from shortlist.log import logged
from shortlist.text.wording import shortened
from shortlist.tui.backend import Backend
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.choices import Choice, Choices

_OFFERED = 12


class LinkChoices(Choices[str]):
    def __init__(self, backend: Backend) -> None:
        super().__init__("links", "No paper matches.")
        self._backend = backend
        self.typed: str | None = None  # after the brackets; None while no link is open
        self._shown_for: str | None = None
        self.can_focus, self.always_current, self.display = False, True, False
        self.border_title = "Link to · Tab takes it"
        self.disable_messages(self.Moved, self.Chosen)

    def offer(self, typed: str | None) -> None:
        if typed != self.typed:
            self.typed, self.display = typed, typed is not None
            if typed is not None:
                self.run_worker(self.settle(), group="links")

    async def settle(self) -> None:
        """Returns once the choices are those for what has been typed."""
        if (typed := self.typed) is not None and typed != self._shown_for:
            with logged(ShortlistError):
                papers = await self._backend.run_search(self._backend.library.searches.to_cite, typed, _OFFERED)
                if typed == self.typed != self._shown_for:
                    self._shown_for = typed
                    self.show([Choice(p.key, styled.title(p, Marks()).plain, shortened(p.key, 22)) for p in papers], 0)
