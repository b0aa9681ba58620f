"""The browser's button, while the app is open."""

import asyncio
from contextlib import suppress

from shortlist.connector import PORT
from shortlist.connector.server import Connector
from shortlist.errors import ShortlistError
from shortlist.frontend.actions import Action, handles
from shortlist.model import Paper
from shortlist.text.display import counted, shortened
from shortlist.tui.commands.command_group import CommandGroup
from shortlist.tui.screens.questions import Confirm, Prompt

_SETTING = "connector port"
_ABOUT = "With the Zotero Connector in your browser and Zotero closed, its button saves here whenever the app is open."


class BrowserCommands(CommandGroup):
    async def _listen(self, port: int) -> None:
        controller, loop = self.controller, asyncio.get_running_loop()

        def saved(papers: list[Paper]) -> None:
            what = f"“{shortened(papers[0].title, 50)}”" if len(papers) == 1 else counted(len(papers))
            with suppress(RuntimeError):  # the app is ending
                loop.call_soon_threadsafe(lambda: self.say(f"Saved {what} from the browser", undoable=True))

        def start() -> Connector:
            (server := Connector(self.library, port, saved, controller.warn)).start()
            return server

        controller.connector = await controller.run_thread(start)

    async def resume(self) -> None:
        """Listen, if the user has turned that on."""
        try:
            if port := self.library.housekeeping.setting(_SETTING):
                await self._listen(int(port))
        except ShortlistError as error:
            self.controller.warn(f"The browser cannot save here. {str(error).replace('with --port', 'in the palette')}")

    @handles(Action.CONNECTOR)
    async def _switch(self) -> None:
        controller, settings = self.controller, self.library.housekeeping

        async def turn_on(text: str) -> None:
            if not (text.isascii() and text.isdigit() and int(text)):
                raise ShortlistError(f"A port is a number. The extension's usual one is {PORT}.")
            await self._listen(int(text))
            await controller.run_write(settings.set_setting, _SETTING, int(text))

        if not settings.setting(_SETTING):
            if await self.ask(Prompt("Save from the browser: port", str(PORT), about=_ABOUT, submit=turn_on)):
                self.say("The browser's Zotero button saves here now")
        elif await self.ask(Confirm("Save from the browser", "It is on. Turn it off?")):
            await self.write(settings.set_setting, _SETTING, None)
            await controller.run_thread(controller.stop_connector)
            self.say("The browser no longer saves here")
