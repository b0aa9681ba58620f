"""Getting about: tabs, searches, help and the palette."""

from __future__ import annotations

from shortlist.errors import ShortlistError
from shortlist.tui.actions import ACTIONS, TABS
from shortlist.tui.commands.group import Group
from shortlist.tui.screens.help import help_dialog
from shortlist.tui.screens.picker import Picker
from shortlist.tui.screens.prompt import Prompt
from shortlist.tui.widgets.choices import Choice

_LIKE = 60  # papers


class Navigating(Group):
    async def _turn(self, by: int) -> None:
        await self.main.open_tab(TABS[(TABS.index(self.main.tab_name) + by) % len(TABS)])

    async def do_next_tab(self) -> None:
        await self._turn(1)

    async def do_previous_tab(self) -> None:
        await self._turn(-1)

    async def do_similar(self) -> None:
        paper = self.paper
        ids = await self.backend.think(lambda: self.library.suggester.similar(paper.id, _LIKE))
        if ids:
            (await self.main.library_tab()).show_like(paper, ids)
        else:
            self.say("No other paper is like this one")

    async def do_triage(self) -> None:
        query = (await self.main.library_tab()).whole_query
        (await self.main.open_tab("triage")).set_query(query)

    async def do_searches(self) -> None:
        saved = self.library.saved_searches.all()
        choices = [Choice(query, f"★ {name}", query) for name, query in saved.items()]
        choices += [Choice(query, query, "recent") for query in self.main.history]
        if not choices:
            self.say(f"No searches yet. Press {self.main.keymap.shown('save_search')} in the Library to save one")
        elif query := await self.ask(Picker("Searches", choices)):
            if self.main.tab_name == "library":
                await self.main.show_in_library(query)
            else:
                self.main.tab.set_query(query)

    async def do_save_search(self) -> None:
        query, saved = (await self.main.library_tab()).whole_query, self.library.saved_searches
        if not query:
            raise ShortlistError("There is no search to save. Type one, or choose some filters.")
        if name := await self.ask(
            Prompt(
                "Save this search", "", "Its name", about=query, submit=lambda text: self.write(saved.set, text, query)
            )
        ):
            self.say(f"Saved {name}. Press {self.main.keymap.shown('searches')} to pick it")

    async def do_theme(self) -> None:
        self.main.app.theme = "light" if self.main.app.theme == "dark" else "dark"

    async def do_help(self) -> None:
        await self.ask(help_dialog(self.main.keymap))

    async def do_palette(self) -> None:
        main = self.main
        here = [action for action in ACTIONS.values() if main.tab_name in action.tabs and action.name != "palette"]
        choices = [Choice(action.name, action.help, main.keymap.shown(action.name)) for action in here]
        choices += [Choice(f"tab:{name}", f"Go to the {name.title()} tab") for name in TABS if name != main.tab_name]
        if name := await self.ask(Picker("Commands", choices)):
            await (main.open_tab(name.removeprefix("tab:")) if name.startswith("tab:") else main.do(name))

    async def do_quit(self) -> None:
        self.main.app.exit()
