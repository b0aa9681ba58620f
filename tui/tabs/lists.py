"""The Lists tab: named reading lists, each in its own order and with remarks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from textual.content import Content

from shortlist.db.lists import ReadingList
from shortlist.errors import ShortlistError
from shortlist.search.engine import NO_MATCHES
from shortlist.text.wording import counted
from shortlist.tui.screens.picker import Picker
from shortlist.tui.screens.prompt import Prompt
from shortlist.tui.tabs.arranged import Arranged
from shortlist.tui.tabs.browser import Listing
from shortlist.tui.tabs.tab import Host, Scope
from shortlist.tui.widgets import prose
from shortlist.tui.widgets.choices import Choice, Choices
from shortlist.tui.widgets.rows import Rows


class ListsTab(Arranged):
    HINTS = ("new_list", "move_up", "move_down", "remark", "take_off", "export", "manage_list", "note", "undo")
    PLACEHOLDER = "Search this list"

    def __init__(self, host: Host, state: dict[str, Any]) -> None:
        super().__init__(host, state)
        self.names = Choices("names", "none yet")
        self.names.border_title = "Lists"
        self.side = [self.names]
        self._name: str = state.get("list", "")
        self._lists: list[ReadingList] = []
        self._remarks: dict[int, str] = {}

    def asked(self) -> object:
        return self.text, self._name

    async def load(self) -> None:
        self._lists = await self.backend.search(self.library.lists.all)
        names = [each.name for each in self._lists]
        if self._name not in names and not self.outdated:
            self._name = names[0] if names else ""
        choices = [Choice(each.name, each.name, f"{each.size:,}") for each in self._lists]
        self.names.show(choices, names.index(self._name) if self._name in names else None)
        await super().load()

    def finder(self) -> Callable[[int | None], Listing]:
        library, name, text = self.library, self._name, self.text

        def find(limit: int | None) -> Listing:
            if not library.lists.find(name):
                return Listing(NO_MATCHES)
            remarks = library.lists.remarks(name)
            return Listing(library.finder.find(text, limit, within=list(remarks)), remarks)

        return find

    def shown(self, listing: Listing) -> None:
        self._remarks, self.list.numbered = dict(listing.remarks), not self.text
        description = next((each.description for each in self._lists if each.name == self._name), "")
        self.list.border_title = prose.joined(
            [prose.text(self._name or "Papers"), prose.text(description, "not bold $muted")]
        )
        add, create = map(self.host.keymap.shown, ("add_to_list", "new_list"))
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

    def hints(self) -> Sequence[str | tuple[str, str]]:
        if self.names.has_focus:
            return (("Enter", "open"), "new_list", "manage_list", "export")
        return super().hints() if self._name else ("new_list",)

    def state(self) -> dict[str, Any]:
        return super().state() | {"list": self._name}

    async def scopes(self) -> list[Scope]:
        if not self._name:
            return []
        chosen = [Scope("the selection", self.targets(), self._name, self._name)] if self.list.selected else []
        return [*chosen, Scope("this list", await self.everything(), self._name, self._name)]

    def move(self, ids: list[int], by: int) -> None:
        self.library.lists.move(self._name, ids, by)

    async def do_take_off(self) -> None:
        if ids := self.targets():
            await self.backend.write(self.library.lists.remove, self._name, ids)
            self.host.say(f"Took {counted(len(ids))} off {self._name}", undoable=True)

    async def do_remark(self) -> None:
        if ids := self.targets():
            lists, name = self.library.lists, self._name
            prompt = Prompt(
                "Remark",
                self._remarks.get(ids[0], ""),
                "3 March, section 4 only",
                submit=lambda text: self.backend.write(lists.remark, name, ids, text),
            )
            await self.host.ask(prompt)
            self.host.changed()

    async def do_new_list(self) -> None:
        lists = self.library.lists
        if name := await self.host.ask(
            Prompt("New list", "", "Its name", submit=lambda text: self.backend.write(lists.create, text))
        ):
            self._open(lists.get(name).name)
            self.host.say(f"Created {self._name}", undoable=True)

    async def do_manage_list(self) -> None:
        lists, name, write = self.library.lists, self._name, self.backend.write
        if not name:
            raise ShortlistError(f"There is no list yet. Press {self.host.keymap.shown('new_list')} to create one.")
        choices = [
            Choice("rename", "Rename"),
            Choice("describe", "Describe"),
            Choice("delete", "Delete", "its papers stay"),
        ]
        match await self.host.ask(Picker(name, choices)):
            case "rename":
                if new := await self.host.ask(
                    Prompt("Rename", name, submit=lambda text: write(lists.rename, name, text))
                ):
                    self._open(lists.get(new).name)
            case "describe":
                description = lists.get(name).description
                await self.host.ask(
                    Prompt("Describe", description, submit=lambda text: write(lists.describe, name, text))
                )
            case "delete":
                await write(lists.delete, name)
                self.host.say(f"Deleted {name}", undoable=True)
        self.host.changed()
