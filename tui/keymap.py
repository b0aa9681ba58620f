"""Which key runs which action, once the user's config is laid over the defaults."""

import re
from collections.abc import Mapping

from textual import events
from textual.keys import Keys

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import ACTIONS, Action
from shortlist.frontend.config import config_path

_NAMED = {key.value for key in Keys} | {"space"}
_RESERVED = ("enter", "tab", "up", "down", "ctrl+c")
_SHOWN = {"escape": "Esc", "delete": "Del"}


def _keys(text: str) -> list[str]:
    if text == ",":
        return [text]
    return [key if len(key) == 1 else key.lower() for key in map(str.strip, text.split(",")) if key]


class Keymap:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        self._actions = {
            key: action for name, action in ACTIONS.items() if name not in chosen for key in _keys(action.keys)
        }
        taken: dict[str, str] = {}
        for name, keys in chosen.items():
            for key in _keys(keys):
                if len(key) > 1 and re.sub(r"^((ctrl|alt|shift)\+)+", "", key) not in {*_NAMED, key[-1]}:
                    raise ShortlistError(f"{config_path()}: {key!r} is not a key. Write one like x, X, f2 or ctrl+x.")
                if key in _RESERVED:
                    raise ShortlistError(f"{config_path()}: {key!r} is needed to move about or quit. Choose another.")
                if taken.setdefault(key, name) != name:
                    raise ShortlistError(f"{config_path()}: {key!r} is both {taken[key]} and {name}. Change one.")
                self._actions[key] = ACTIONS[name]

    def action(self, event: events.Key) -> Action | None:
        typed = event.character if event.is_printable and "+" not in event.key else None
        return self._actions.get(event.key) or self._actions.get(typed or "")

    def shown(self, action: Action) -> str:
        """The action's first key as the user would name it, or "" if it has none."""
        key = next((key for key, bound in self._actions.items() if bound is action), "")
        return key if len(key) == 1 else _SHOWN.get(key, key.title())
