"""Getting about: tabs, searches, help and the palette."""

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import TABS, Action, TabName, handles
from shortlist.system.log import logged
from shortlist.text.display import counted, shortened
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.screens.help import help_dialog
from shortlist.tui.screens.questions import Confirm, Picker, Prompt
from shortlist.tui.tabs.lists import ListsTab
from shortlist.tui.tabs.triage import TriageTab
from shortlist.tui.widgets.rows import Choice

_OFFER = "Download {} from Hugging Face? It then runs on this machine, and no text leaves it."
_LIKE = 60  # papers


class NavigationCommands(CommandGroup):
    @handles({Action.NEXT_TAB: 1, Action.PREVIOUS_TAB: -1})
    async def _turn(self, by: int) -> None:
        await self.main.open_tab(TABS[(TABS.index(self.main.tab_name) + by) % len(TABS)])

    @handles(Action.SIMILAR)
    async def _similar(self) -> None:
        paper, chosen = self.paper, self.main.tab.targets()
        title = f"Like {counted(len(chosen))}" if chosen != [paper.id] else f"Like “{shortened(paper.title, 40)}”"
        if ids := [each.id for each in await self.backend.run_ranking(self.library.similar, chosen, _LIKE)]:
            (await self.main.library_tab()).show_around(Action.SIMILAR, title, dict.fromkeys(ids, ""))
        else:
            self.say("No other paper is like this one")

    @handles(Action.TRIAGE)
    async def _triage(self) -> None:
        tab, query, name = self.main.tab, self.main.tab.query_on_screen, None
        if isinstance(tab, ListsTab):
            if not (name := tab.list_name):
                raise ShortlistError(f"There is no list yet. Press {self.main.keymap.shown(Action.NEW_LIST)} for one.")
            with logged(ShortlistError):  # a busy library only goes on counting these papers as new
                await self.backend.run_write(self.library.lists.note_visit, name)
            query = ""
            tab.visited()
        triage = await self.main.open_tab(TabName.TRIAGE)
        assert isinstance(triage, TriageTab)
        triage.triage(query, name)

    @handles(Action.MODEL)
    async def _get_model(self) -> None:
        embedder = self.main.embedder
        status = await self.backend.run_search(self.library.housekeeping.model_status)

        async def done(_: None) -> None:
            self.say("Papers gain meaning in the background; the top line says how far it is")
            embedder.look()

        embedder.has_failed = False
        self.main.app.clear_notifications()  # the offer
        if status.is_downloaded:
            self.say(f"{status.embedded:,} of {counted(status.papers)} are embedded by {status.model}")
        elif not status.model or await self.ask(Confirm("Search by meaning", _OFFER.format(status.model))):
            self.main.jobs.start("Downloading the model", self.library.meaning.download, done)

    @handles(Action.SEARCHES)
    async def _searches(self) -> None:
        saved = await self.backend.run_search(self.library.news.all, "search")
        new = {each.name: f"{each.new:,} new · " for each in saved if each.new}
        choices = [
            Choice(each.narrowed_by, f"★ {each.name}", new.get(each.name, "") + each.narrowed_by) for each in saved
        ]
        choices += [Choice(query, query, "recent") for query in self.main.history]
        if not choices:
            self.say(f"No searches yet. Press {self.main.keymap.shown(Action.SAVE_SEARCH)} in the Library to save one")
        elif query := await self.ask(Picker("Searches", choices)):
            if self.main.tab_name is TabName.LIBRARY:
                await self.main.show_in_library(query)
            else:
                self.main.tab.set_query(query)

    @handles(Action.SAVE_SEARCH)
    async def _save_search(self) -> None:
        query, saved = (await self.main.library_tab()).query_on_screen, self.library.saved_searches
        if not query:
            raise ShortlistError("There is no search to save. Type one, or choose some filters.")
        if name := await self.ask(
            Prompt(
                "Save this search", "", "Its name", about=query, submit=lambda text: self.write(saved.set, text, query)
            )
        ):
            self.say(f"Saved {name}. Press {self.main.keymap.shown(Action.SEARCHES)} to pick it")

    @handles(Action.THEME)
    async def _theme(self) -> None:
        self.main.app.theme = "light" if self.main.app.theme == "dark" else "dark"

    @handles(Action.HELP)
    async def _help(self) -> None:
        await self.ask(help_dialog(self.main.keymap))

    @handles(Action.PALETTE)
    async def _palette(self) -> None:
        main = self.main
        here = [action for action in Action if main.tab_name in action.tabs and action is not Action.PALETTE]
        choices: list[Choice[Action | TabName]] = [Choice(each, each.help, main.keymap.shown(each)) for each in here]
        choices += [Choice(name, f"Go to the {name.title()} tab") for name in TABS if name != main.tab_name]
        if chosen := await self.ask(Picker("Commands", choices)):
            await (main.open_tab(chosen) if isinstance(chosen, TabName) else main.run(chosen))

    @handles(Action.QUIT)
    async def _quit(self) -> None:
        self.main.app.exit()
