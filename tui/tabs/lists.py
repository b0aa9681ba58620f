"""The Lists tab: named reading lists, each in its own order and with remarks."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from textual.content import Content

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, Hint, handles
from shortlist.library import NO_MATCHES, Scope
from shortlist.library.records import ListEntry, ReadingList
from shortlist.system.log import logged
from shortlist.text.display import counted
from shortlist.tui.screens.edit import EditDialog
from shortlist.tui.screens.questions import Picker, Prompt
from shortlist.tui.tabs.browser import Listing
from shortlist.tui.tabs.queue import ReorderableTab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices, Rows


class ListsTab(ReorderableTab):
    HINTS = (
        *(Action.NEW_LIST, Action.TRIAGE, Action.REMARK, Action.EXPORT),
        *(Action.MOVE_UP, Action.MOVE_DOWN, Action.TAKE_OFF, Action.MANAGE_LIST),
    )
    PLACEHOLDER = "Search this list"

    def build(self, state: dict[str, Any]) -> None:
        super().build(state)
        self.names = Choices[str]("names", "none yet")
        self.names.border_title = "Lists"
        self.side = [self.names]
        self._name: str = state.get("list", "")
        self._lists: list[ReadingList] = []
        self._arrivals: dict[str, int] = {}
        self._counted_at: object = None

    def asked(self) -> object:
        return self.text, self._name

    async def load(self) -> None:
        self._lists = await self.backend.run_search(self.library.lists.all)
        names = [each.name for each in self._lists]
        if self._name not in names and not self.outdated:
            self._name = names[0] if names else ""
        self._show_names()
        await super().load()
        if (revision := self.library.housekeeping.revision()) != self._counted_at:
            self._counted_at = revision
            self.run_worker(self._count_arrivals(), group="arrivals", exclusive=True)

    async def _count_arrivals(self) -> None:
        for name in [each.name for each in self._lists]:
            with logged(ShortlistError):  # it has been deleted meanwhile
                arrivals = await self.backend.run_ranking(self.library.lists.arrivals, name)
                if arrivals != self._arrivals.get(name, 0):
                    self._arrivals[name] = arrivals
                    self._show_names()
                    self._entitle()

    def _show_names(self) -> None:
        names = [each.name for each in self._lists]
        new = {name: f"+{arrivals:,} · " for name, arrivals in self._arrivals.items() if arrivals}
        choices = [Choice(each.name, each.name, f"{new.get(each.name, '')}{each.size:,}") for each in self._lists]
        self.names.show(choices, names.index(self._name) if self._name in names else None)

    def _entitle(self) -> None:
        description = next((each.description for each in self._lists if each.name == self._name), "")
        arrivals, key = self._arrivals.get(self._name), self.host.keymap.shown(Action.TRIAGE)
        self.list.border_title = styled.joined(
            [
                styled.text(self._name or "Papers"),
                styled.text(f"{counted(arrivals, 'new candidate')}: press {key}" if arrivals else "", "$accent"),
                styled.text(description, "not bold $muted"),
            ]
        )

    @property
    def list_name(self) -> str:
        return self._name

    def finder(self, *, meaning: bool) -> Callable[[int | None], Listing]:
        library, name, text = self.library, self._name, self.text

        def find(limit: int | None) -> Listing:
            if not library.lists.find(name):
                return Listing(NO_MATCHES)
            remarks = {paper: entry.line for paper, entry in library.lists.entries(name).items()}
            return Listing(library.searches.find(text, limit, within=list(remarks)), remarks)

        return find

    def shown(self, listing: Listing) -> None:
        self.list.numbered = not self.text
        self._entitle()
        add, create = map(self.host.keymap.shown, (Action.ADD_TO_LIST, Action.NEW_LIST))
        if not self._name:
            self.list.empty = Content(
                f"No lists yet. Press {create} to create one, or {add} on any paper to add it to a new list."
            )
        elif self.text:
            self.list.empty = Content("No paper in this list matches. Press Esc to clear the search.")
        else:
            self.list.empty = Content(f"This list is empty. Press {add} on a paper in any tab to add it.")

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.names and self.names.has_focus and self.names.current:
            self._open(self.names.current.value)

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if event.rows is self.names:
            self.focus_pane()

    def _open(self, name: str) -> None:
        if name != self._name:
            self._name = name
            self.reload()

    def hints(self) -> Sequence[Hint]:
        if self.names.has_focus:
            return (("Enter", "open"), Action.NEW_LIST, Action.MANAGE_LIST, Action.EXPORT)
        return super().hints() if self._name else (Action.NEW_LIST,)

    def state(self) -> dict[str, Any]:
        return super().state() | {"list": self._name}

    async def scopes(self) -> dict[str, Scope]:
        if not self._name:
            return {}
        scopes = {"the selection": Scope(tuple(self.targets()), self._name)} if self.list.selected else {}
        return scopes | {"this list": Scope(tuple(await self.everything()), self._name)}

    def move(self, ids: list[int], by: int) -> None:
        self.library.lists.move(self._name, ids, by)

    def visited(self) -> None:
        self._counted_at = None

    @handles(Action.TAKE_OFF)
    async def _take_off(self) -> None:
        if ids := self.targets():
            await self.host.write(self.library.lists.remove, self._name, ids)
            self.host.say(f"Took {counted(len(ids))} off {self._name}", undoable=True)

    @handles(Action.REMARK)
    async def _remark(self) -> None:
        if ids := self.targets():
            lists, name = self.library.lists, self._name
            entry = lists.entries(name).get(ids[0], ListEntry(name, 0))
            values = {field: getattr(entry, field) for field in ("remark", "date", "presenter", "section")}

            def save(changed: dict[str, str]) -> Awaitable[None]:
                return self.host.write(lists.edit_entries, name, ids, **changed)

            await self.host.ask(EditDialog(f"On {name}: {counted(len(ids))}", values, save))
            self.host.changed()

    @handles(Action.NEW_LIST)
    async def _new_list(self) -> None:
        lists = self.library.lists
        if name := await self.host.ask(
            Prompt("New list", "", "Its name", submit=lambda text: self.host.write(lists.create, text))
        ):
            self._open(lists.get(name).name)
            self.host.say(f"Created {self._name}", undoable=True)

    @handles(Action.MANAGE_LIST)
    async def _manage_list(self) -> None:
        lists, name, write = self.library.lists, self._name, self.host.write
        if not name:
            raise ShortlistError(
                f"There is no list yet. Press {self.host.keymap.shown(Action.NEW_LIST)} to create one."
            )

        async def rename() -> None:
            if new := await self.host.ask(Prompt("Rename", name, submit=lambda text: write(lists.rename, name, text))):
                self._open(lists.get(new).name)

        async def describe() -> None:
            description = lists.get(name).description
            await self.host.ask(Prompt("Describe", description, submit=lambda text: write(lists.describe, name, text)))

        async def delete() -> None:
            await write(lists.delete, name)
            self.host.say(f"Deleted {name}", undoable=True)

        choices = [Choice(rename, "Rename"), Choice(describe, "Describe"), Choice(delete, "Delete", "its papers stay")]
        if change := await self.host.ask(Picker(name, choices)):
            await change()
            self.host.changed()
