"""One key too many must not take a whole import away."""

from __future__ import annotations

from shortlist.tui.screens.prompt import Confirm
from shortlist.tui.tabs.tab import Host


async def may_undo(host: Host) -> bool:
    action = await host.backend.write(host.backend.library.store.last_label)
    if not action.startswith("import "):
        return True
    return bool(
        await host.ask(Confirm("Undo", f"Undo the {action.replace(' ', ' of ', 1)}? Its papers leave the library."))
    )
