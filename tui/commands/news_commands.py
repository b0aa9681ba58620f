"""What is new: following sources, fetching from them, and going from there to Triage."""

from collections.abc import Awaitable, Callable
from functools import partial

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, TabName, handles
from shortlist.system.log import logged
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.commands.import_commands import ImportCommands
from shortlist.tui.screens.questions import Picker, Prompt
from shortlist.tui.tabs.triage import TriageTab
from shortlist.tui.widgets.rows import Choice

_SOURCES = "An arXiv category, author:NAME, cites:KEY, biorxiv:SUBJECT, medrxiv:SUBJECT, or the address of a feed."

Step = Choice[Callable[[], Awaitable[object]]]


class NewsCommands(CommandGroup):
    async def _choose(self, title: str, steps: list[Step]) -> None:
        if step := await self.ask(Picker(title, steps)):
            await step()

    async def _triage(self, kind: str, name: str, query: str) -> None:
        with logged(ShortlistError):  # a busy library only goes on counting these papers as new
            await self.backend.run_write(self.library.news.note_look, kind, name)
        triage = await self.main.open_tab(TabName.TRIAGE)
        assert isinstance(triage, TriageTab)
        triage.triage(query, None)

    @handles(Action.NEWS)
    async def _news(self) -> None:
        self.main.app.clear_notifications()  # the fetch's, which leads here
        await self.write(lambda: None)  # after the decisions made so far
        arrivals = sorted(await self.backend.run_search(self.library.news.all), key=lambda each: not each.new)
        steps: list[Step] = [
            Choice(partial(self._triage, e.kind, e.name, e.query), "★ " * (e.kind == "search") + e.name, e.shown)
            for e in arrivals
        ]
        if self.library.online.follows():
            fetch: Step = Choice(self._fetch, "Fetch now", self.main.keymap.shown(Action.FETCH))
            steps.insert(len(steps) if any(each.new for each in arrivals) else 0, fetch)
        await self._choose(
            "What is new",
            [*steps, Choice(self._digest, "This week's best for each list"), Choice(self._follow, "Follow…")],
        )

    @handles(Action.DIGEST)
    async def _digest(self) -> None:
        digest = await self.backend.run_ranking(self.library.news.digest, since="7d")
        remarks: dict[int, str] = {}
        for name, papers in (*digest.projects.items(), ("you", digest.others)):
            remarks |= {p.id: f"{remarks[p.id]}, {name}" if p.id in remarks else f"for {name}" for p in papers}
        if remarks:
            (await self.main.library_tab()).show_around(Action.DIGEST, "The best of this week", remarks)
        else:
            self.say("No undecided paper has come this week")

    async def _add_follow(self) -> None:
        followed: list[str] = []

        async def follow(text: str) -> None:
            sources = [text] if ":" in text else text.replace(",", " ").split()
            followed[:] = await self.backend.run_job(self.library.online.follow, sources)

        if await self.ask(Prompt("Follow", "", "cs.LG", about=_SOURCES, submit=follow)):
            self._say_followed(followed)

    def _say_followed(self, names: list[str]) -> None:
        self.say(f"Following {', '.join(names)}. {self.main.keymap.shown(Action.FETCH)} fetches", undoable=True)

    async def _manage(self, name: str, query: str) -> None:
        online = self.library.online

        async def narrow() -> None:
            about = "Only papers that have these words, as typed, are taken from now on. Empty takes all."
            submit = lambda text: self.write(online.follow, name, query=text)  # noqa: E731
            if (
                await self.ask(Prompt(f"Narrow {name}", query, "spiking OR neuromorphic", about=about, submit=submit))
                is not None
            ):
                self.say(f"Changed what {name} takes", undoable=True)

        async def stop() -> None:
            await self.write(online.unfollow, name)
            self.say(f"No longer following {name}. Its papers stay", undoable=True)

        await self._choose(name, [Choice(narrow, "Narrow it by a query", query), Choice(stop, "Stop following it")])

    @handles(Action.FOLLOW)
    async def _follow(self) -> None:
        followed = await self.backend.run_search(self.library.news.all, "follow")
        steps: list[Step] = [
            Choice(partial(self._manage, e.name, e.narrowed_by), e.name, e.narrowed_by) for e in followed
        ]
        await (
            self._choose("Follows", [Choice(self._add_follow, "Follow another…"), *steps])
            if steps
            else self._add_follow()
        )

    @handles(Action.FOLLOW_CITATIONS)
    async def _follow_citations(self) -> None:
        async def done(names: list[str]) -> None:
            self._say_followed(names)

        self.main.jobs.start("Asking OpenAlex", partial(self.library.online.follow, f"cites:{self.paper.key}"), done)

    @handles(Action.FETCH)
    async def _fetch(self) -> None:
        if not self.library.online.follows():
            await self._add_follow()
        if self.library.online.follows():
            then = f"Press {self.main.keymap.shown(Action.NEWS)} to triage what is new."
            await ImportCommands(self.main).run_import("Fetching", self.library.online.fetch, then)
