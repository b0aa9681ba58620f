"""The inbox: following sources, fetching from them, and going from there to Triage."""

from collections.abc import Awaitable, Callable
from functools import partial

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, TabName, handles
from shortlist.system.log import logged
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.commands.import_commands import ImportCommands
from shortlist.tui.controller import Controller
from shortlist.tui.screens.questions import Picker, Prompt
from shortlist.tui.stage import Excursion, Place
from shortlist.tui.widgets.rows import Choice

_SOURCES = "An arXiv category, author:NAME, cites:KEY, journal:ISSN, biorxiv:SUBJECT, medrxiv:SUBJECT or a feed."

_NAMED = {"list": "For {}", "follow": "From {}", "search": "★ {}"}
Step = Choice[Callable[[], Awaitable[object]]]


async def triage_news(controller: Controller, kind: str, name: str, query: str) -> None:
    """Go through the papers of a list, follow or search, which then count as new no longer."""
    with logged(ShortlistError):  # a busy library only goes on counting them
        await controller.run_write(controller.library.news.note_look, kind, name)
    await controller.stage.go(Place(TabName.TRIAGE, query, name if kind == "list" else None))
    controller.recount()


def _say_followed(controller: Controller, names: list[str]) -> None:
    controller.say(f"Following {', '.join(names)}. {controller.keymap.shown(Action.FETCH)} fetches", undoable=True)


async def ask_to_follow(controller: Controller, for_list: str | None = None) -> None:
    followed: list[str] = []

    async def follow(text: str) -> None:
        sources = [text] if ":" in text else text.replace(",", " ").split()
        followed[:] = await controller.run_thread(controller.library.online.follow, sources, for_list=for_list)

    if await controller.ask(Prompt("Follow", "", "cs.LG", about=_SOURCES, submit=follow)):
        _say_followed(controller, followed)


class NewsCommands(CommandGroup):
    async def _choose(self, title: str, steps: list[Step]) -> None:
        if step := await self.ask(Picker(title, steps)):
            await step()

    @handles(Action.NEWS)
    async def _news(self) -> None:
        self.controller.app.clear_notifications()  # the fetch's, which leads here
        await self.write(lambda: None)  # after the decisions made so far
        inbox = await self.controller.run_ranking(self.library.news.inbox)
        self.controller.update_status(inbox=inbox)
        arrivals = sorted(inbox.sources, key=lambda each: not each.new)
        steps: list[Step] = [
            Choice(
                partial(triage_news, self.controller, e.kind, e.name, e.query), _NAMED[e.kind].format(e.name), e.shown
            )
            for e in arrivals
        ]
        if self.library.online.follows():
            fetch: Step = Choice(self._fetch, "Fetch now", self.controller.keymap.shown(Action.FETCH))
            steps.insert(len(steps) if any(each.new for each in arrivals) else 0, fetch)
        await self._choose(
            f"Inbox · {inbox.new:,} new" if inbox.new else "Inbox · nothing new for your lists and follows",
            [*steps, Choice(self._digest, "The best of this week's arrivals"), Choice(self._follow, "Follow…")],
        )

    @handles(Action.DIGEST)
    async def _digest(self) -> None:
        digest = await self.controller.run_ranking(self.library.news.digest, since="7d")
        remarks: dict[int, str] = {}
        for name, papers in (*digest.projects.items(), ("you", digest.others)):
            remarks |= {p.id: f"{remarks[p.id]}, {name}" if p.id in remarks else f"for {name}" for p in papers}
        if remarks:
            await self.go(Place(TabName.LIBRARY, excursion=Excursion(Action.DIGEST, "The best of this week", remarks)))
        else:
            self.say("No undecided paper has come this week")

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
        followed = await self.controller.run_thread(self.library.news.all, "follow")
        steps: list[Step] = [
            Choice(partial(self._manage, e.name, e.narrowed_by), e.name, e.narrowed_by) for e in followed
        ]
        await (
            self._choose("Follows", [Choice(partial(ask_to_follow, self.controller), "Follow another…"), *steps])
            if steps
            else ask_to_follow(self.controller)
        )

    @handles(Action.FOLLOW_CITATIONS)
    async def _follow_citations(self) -> None:
        async def done(names: list[str]) -> None:
            _say_followed(self.controller, names)

        self.controller.jobs.start(
            "Asking OpenAlex", partial(self.library.online.follow, f"cites:{self.paper.key}"), done
        )

    @handles(Action.FETCH)
    async def _fetch(self) -> None:
        if not self.library.online.follows():
            await ask_to_follow(self.controller)
        if self.library.online.follows():
            then = f"Press {self.controller.keymap.shown(Action.NEWS)} to triage what is new."
            await ImportCommands(self.controller).run_import("Fetching", self.library.online.fetch, then)
