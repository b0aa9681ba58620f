"""Getting about: tabs, searches, help and the palette."""

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import TABS, UNLISTED, Action, TabName, handles
from shortlist.text.display import counted, shortened
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.commands.news_commands import triage_news
from shortlist.tui.screens.help import help_dialog
from shortlist.tui.screens.questions import Confirm, Picker, Prompt
from shortlist.tui.stage import Excursion, Place
from shortlist.tui.widgets.rows import Choice

_OFFER = "Download {} from Hugging Face? It then runs on this machine, and no text leaves it."
_LIKE = 60  # papers


class NavigationCommands(CommandGroup):
    @handles({Action.NEXT_TAB: 1, Action.PREVIOUS_TAB: -1})
    async def _turn(self, by: int) -> None:
        await self.go(Place(TABS[(TABS.index(self.controller.stage.last_tab) + by) % len(TABS)]))

    @handles(Action.MINE)
    async def _mine(self) -> None:
        """From another tab. The Library tab has a method of its own."""
        await self.go(Place(TabName.LIBRARY, ""))
        await self.controller.run(Action.MINE)

    @handles(Action.SIMILAR)
    async def _similar(self) -> None:
        paper, chosen = self.paper, self.controller.view.targets()
        title = f"Like {counted(len(chosen))}" if chosen != [paper.id] else f"Like “{shortened(paper.title, 40)}”"
        if ids := [each.id for each in await self.controller.run_ranking(self.library.similar, chosen, _LIKE)]:
            await self.go(Place(TabName.LIBRARY, excursion=Excursion(Action.SIMILAR, title, dict.fromkeys(ids, ""))))
        else:
            self.say("No other paper is like this one")

    @handles(Action.TRIAGE)
    async def _triage(self) -> None:
        view = self.controller.view
        if self.controller.stage.tab_name is not TabName.LISTS:
            await self.go(Place(TabName.TRIAGE, view.query_on_screen))
        elif view.list_name:
            await triage_news(self.controller, "list", view.list_name, "")
        else:
            raise ShortlistError(
                f"There is no list yet. Press {self.controller.keymap.shown(Action.NEW_LIST)} for one."
            )

    @handles(Action.MODEL)
    async def _get_model(self) -> None:
        embedder = self.controller.embedder
        status = await self.controller.run_thread(self.library.housekeeping.model_status)

        async def done(_: None) -> None:
            self.say("Papers gain meaning in the background; the top line says how far it is")
            embedder.look()

        embedder.has_failed = False
        self.controller.app.clear_notifications()  # the offer
        if status.is_downloaded:
            self.say(f"{status.embedded:,} of {counted(status.papers)} are embedded by {status.model}")
        elif not status.model or await self.ask(Confirm("Search by meaning", _OFFER.format(status.model))):
            self.controller.jobs.start("Downloading the model", self.library.meaning.download, done)

    @handles(Action.SEARCHES)
    async def _searches(self) -> None:
        saved = await self.controller.run_thread(self.library.news.all, "search")
        new = {each.name: f"{each.new:,} new · " for each in saved if each.new}
        choices = [
            Choice(each.narrowed_by, f"★ {each.name}", new.get(each.name, "") + each.narrowed_by) for each in saved
        ]
        choices += [Choice(query, query, "recent") for query in self.controller.history]
        if not choices:
            self.say(
                f"No searches yet. Press {self.controller.keymap.shown(Action.SAVE_SEARCH)} in the Library to save one"
            )
        elif query := await self.ask(Picker("Searches", choices)):
            await self.go(Place(self.controller.stage.tab_name, query, self.controller.view.list_name))

    @handles(Action.SAVE_SEARCH)
    async def _save_search(self) -> None:
        query, saved = self.controller.view.query_on_screen, self.library.saved_searches
        if not query:
            raise ShortlistError("There is no search to save. Type one, or choose some filters.")
        prompt = Prompt(
            "Save this search", "", "Its name", about=query, submit=lambda text: self.write(saved.set, text, query)
        )
        if name := await self.ask(prompt):
            self.say(f"Saved {name}. Press {self.controller.keymap.shown(Action.SEARCHES)} to pick it")

    @handles(Action.THEME)
    async def _theme(self) -> None:
        self.controller.app.theme = "light" if self.controller.app.theme == "dark" else "dark"

    @handles(Action.HELP)
    async def _help(self) -> None:
        await self.ask(help_dialog(self.controller.keymap, self.controller.stage.keys_here()))

    @handles(Action.PALETTE)
    async def _palette(self) -> None:
        controller = self.controller
        here = [
            action
            for action in Action
            if controller.stage.tab_name in action.tabs and action not in (*UNLISTED, Action.PALETTE)
        ]
        choices: list[Choice[Action | TabName]] = [
            Choice(each, each.help, controller.keymap.shown(each)) for each in here
        ]
        choices += [Choice(name, f"Go to the {name.title()} tab") for name in TABS if name != controller.stage.tab_name]
        if chosen := await self.ask(Picker("Commands", choices)):
            await (self.go(Place(chosen)) if isinstance(chosen, TabName) else controller.run(chosen))

    @handles(Action.QUIT)
    async def _quit(self) -> None:
        self.controller.app.exit()
