"""The Lists tab: named reading lists, each in its own order and with remarks."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from textual.content import Content

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, Hint, handles
from shortlist.library import NO_MATCHES, Scope
from shortlist.library.records import ListEntry, ReadingList
from shortlist.model import Paper
from shortlist.text.display import counted
from shortlist.tui.commands.news_commands import ask_to_follow
from shortlist.tui.screens.edit import EditDialog
from shortlist.tui.screens.questions import Picker, Prompt
from shortlist.tui.stage import Place
from shortlist.tui.tabs.browser import Listing
from shortlist.tui.tabs.queue import ReorderableTab
from shortlist.tui.widgets import styled
from shortlist.tui.widgets.rows import Choice, Choices, Rows


class ListsTab(ReorderableTab):
    HINTS = (
        *(Action.EXPORT, Action.REMARK, Action.TRIAGE, Action.NEW_LIST),
        *(Action.MOVE_UP, Action.MOVE_DOWN, Action.TAKE_OFF, Action.MANAGE_LIST),
    )
    PLACEHOLDER = "Search this list"

    def build(self, state: dict[str, Any]) -> None:
        super().build(state)
        self.names = Choices[str]("names", "none yet")
        self.names.border_title = "Lists"
        self.side = [self.names]
        self._lists: list[ReadingList] = []

    def asked(self) -> object:
        return self.text, self._title

    async def load(self) -> None:
        self._lists = await self.controller.run_thread(self.library.lists.all)
        names = [each.name for each in self._lists]
        if self._title not in names and not self.outdated:
            self.list_name = names[0] if names else ""
        self._show_names()
        await super().load()

    def arrive(self, place: Place) -> None:
        super().arrive(place)
        self.list_name = place.list_name or self.controller.list_added_to or self.list_name
        self.controller.list_added_to = None
        self.controller.recount()

    def show_status(self) -> None:
        self._show_names()
        self._entitle()

    @property
    def _arrivals(self) -> dict[str, int]:
        inbox = self.controller.status.inbox
        return {each.name: each.new for each in inbox.sources if each.for_list} if inbox else {}

    def _show_names(self) -> None:
        names = [each.name for each in self._lists]
        new = {name: f"+{arrivals:,} · " for name, arrivals in self._arrivals.items() if arrivals}
        choices = [Choice(each.name, each.name, f"{new.get(each.name, '')}{each.size:,}") for each in self._lists]
        self.names.show(choices, names.index(self._title) if self._title in names else None)

    def _entitle(self) -> None:
        project = next((each for each in self._lists if each.name == self._title), ReadingList("", "", 0))
        arrivals, key = self._arrivals.get(self._title), self.controller.keymap.shown(Action.TRIAGE)
        self.list.border_subtitle = styled.text(project.sources) or None
        self.list.border_title = styled.joined(
            [
                styled.text(self._title or "Papers"),
                styled.text(f"{counted(arrivals, 'new candidate')}: press {key}" if arrivals else "", "$accent"),
                styled.text(project.description, "not bold $muted"),
            ]
        )

    @property
    def _title(self) -> str:
        return self.list_name or ""

    def finder(self, *, meaning: bool) -> Callable[[int | None], Listing]:
        library, name, text = self.library, self._title, self.text

        def find(limit: int | None) -> Listing:
            if not library.lists.find(name):
                return Listing(NO_MATCHES)
            remarks = {paper: entry.line for paper, entry in library.lists.entries(name).items()}
            return Listing(library.searches.find(text, limit, within=list(remarks)), remarks)

        return find

    def shown(self, listing: Listing) -> None:
        self.list.numbered = not self.text
        self._entitle()
        add, create = map(self.controller.keymap.shown, (Action.ADD_TO_LIST, Action.NEW_LIST))
        if not self._title:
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
        if name != self._title:
            self.list_name = name
            self.reload()

    def hints(self) -> Sequence[Hint]:
        if self.names.has_focus:
            return (("Enter", "open"), Action.NEW_LIST, Action.MANAGE_LIST, Action.EXPORT)
        if not self._title:
            return (Action.NEW_LIST,)
        is_at_rest = self.list.has_focus and not self.list.selected
        others = [(self.controller.keymap.shown(Action.FILTERS), "lists")] if is_at_rest and self._lists[1:] else []
        return (*others, *super().hints())

    def lead(self, paper: Paper) -> Content | None:
        remark = styled.text(self.list.remarks.get(paper.id, ""), "italic $accent")
        return styled.joined([remark, super().lead(paper) or Content()], "\n\n") or None

    @handles(Action.FILTERS)
    async def _choose_list(self) -> None:
        self.focus_pane(None if self.names.has_focus else self.names)

    def state(self) -> dict[str, Any]:
        return super().state() | {"list": self._title}

    async def scopes(self) -> dict[str, Scope]:
        if not self._title:
            return {}
        scopes = {"the selection": Scope(tuple(self.targets()), self._title)} if self.list.selected else {}
        scopes |= {"these results": Scope(tuple(await self.everything()), self._title)} if self.text else {}
        return scopes | {"this list": Scope(tuple(self.library.lists.remarks(self._title)), self._title)}

    def move(self, ids: list[int], by: int) -> None:
        self.library.lists.move(self._title, ids, by)

    @handles(Action.TAKE_OFF)
    async def _take_off(self) -> None:
        if ids := self.targets():
            await self.controller.write(self.library.lists.remove, self._title, ids)
            self.controller.say(f"Took {counted(len(ids))} off {self._title}", undoable=True)

    @handles(Action.REMARK)
    async def _remark(self) -> None:
        if ids := self.targets():
            lists, name = self.library.lists, self._title
            entry = lists.entries(name).get(ids[0], ListEntry(name, 0))
            values = {field: getattr(entry, field) for field in ("remark", "date", "presenter", "section")}

            def save(changed: dict[str, str]) -> Awaitable[None]:
                return self.controller.write(lists.edit_entries, name, ids, **changed)

            await self.controller.ask(EditDialog(f"On {name}: {counted(len(ids))}", values, save))
            self.controller.changed()

    @handles(Action.NEW_LIST)
    async def _new_list(self) -> None:
        lists = self.library.lists
        prompt = Prompt("New list", "", "Its name", submit=lambda text: self.controller.write(lists.create, text))
        if name := await self.controller.ask(prompt):
            self._open(lists.get(name).name)
            self.controller.say(f"Created {self._title}", undoable=True)

    @handles(Action.MANAGE_LIST)
    async def _manage_list(self) -> None:
        lists, name, write = self.library.lists, self._title, self.controller.write
        if not name:
            raise ShortlistError(
                f"There is no list yet. Press {self.controller.keymap.shown(Action.NEW_LIST)} to create one."
            )

        async def rename() -> None:
            prompt = Prompt("Rename", name, submit=lambda text: write(lists.rename, name, text))
            if new := await self.controller.ask(prompt):
                self._open(lists.get(new).name)

        async def describe() -> None:
            description = lists.get(name).description
            await self.controller.ask(
                Prompt("Describe", description, submit=lambda text: write(lists.describe, name, text))
            )

        async def set_query() -> None:
            about, query = "Papers that this search finds are candidates for the list.", lists.get(name).query
            prompt = Prompt("Its query", query, about=about, submit=lambda text: write(lists.set_query, name, text))
            await self.controller.ask(prompt)

        async def follow() -> None:
            await ask_to_follow(self.controller, name)

        async def unfollow(source: str) -> None:
            await write(self.library.online.unfollow, source, for_list=name)

        async def delete() -> None:
            await write(lists.delete, name)
            self.controller.say(f"Deleted {name}", undoable=True)

        project = lists.get(name)
        choices: list[Choice[Callable[[], Awaitable[None]]]] = [
            Choice(rename, "Rename"),
            Choice(describe, "Describe", project.description),
            Choice(set_query, "Set its query", project.query),
            Choice(follow, "Follow a source for it"),
            *(Choice(partial(unfollow, source), f"Take no more from {source}") for source in project.follows),
            Choice(delete, "Delete", "its papers stay"),
        ]
        if change := await self.controller.ask(Picker(name, choices)):
            await change()
            self.controller.changed()
