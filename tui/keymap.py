"""Which key runs which action, once the user's config is laid over the defaults."""

import re
from collections.abc import Iterable, Mapping

from textual import events
from textual._xterm_parser import XTermParser
from textual.keys import Keys

from shortlist.errors import ShortlistError
from shortlist.frontend.actions import ACTIONS, IN_READER, Action
from shortlist.frontend.config import config_path

_NAMED = {key.value for key in Keys} | {"space"}
_TEXTUAL_KEYS_IN = XTermParser._sequence_to_key_events  # noqa: SLF001 (it has no public way)
_RESERVED = ("enter", "tab", "up", "down", "ctrl+c")
_SHOWN = {"escape": "Esc", "delete": "Del", "backspace": "⌫"}


def _keys(text: str) -> list[str]:
    if text == ",":
        return [text]
    return [key if len(key) == 1 else key.lower() for key in map(str.strip, text.split(",")) if key]


class Keymap:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        """The reader's own actions have keys apart, which come first there."""
        usual = [action for name, action in ACTIONS.items() if name not in chosen]
        self._actions = {(key, action.tabs == IN_READER): action for action in usual for key in _keys(action.keys)}
        taken: dict[tuple[str, bool], str] = {}
        for name, keys in chosen.items():
            for key in _keys(keys):
                if len(key) > 1 and re.sub(r"^((ctrl|alt|shift)\+)+", "", key) not in {*_NAMED, key[-1]}:
                    raise ShortlistError(f"{config_path()}: {key!r} is not a key. Write one like x, X, f2 or ctrl+x.")
                if key in _RESERVED:
                    raise ShortlistError(f"{config_path()}: {key!r} is needed to move about or quit. Choose another.")
                if taken.setdefault(scoped := (key, ACTIONS[name].tabs == IN_READER), name) != name:
                    raise ShortlistError(f"{config_path()}: {key!r} is both {taken[scoped]} and {name}. Change one.")
                self._actions[scoped] = ACTIONS[name]

    def action(self, event: events.Key, *, in_reader: bool = False) -> Action | None:
        typed = event.character if event.is_printable and "+" not in event.key else None
        found = (self._actions.get((key or "", own)) for own in (in_reader, False) for key in (event.key, typed))
        return next(filter(None, found), None)

    def shown(self, action: Action) -> str:
        """The action's first key as the user would name it, or "" if it has none."""
        key = next((key for (key, _), bound in self._actions.items() if bound is action), "")
        return key if len(key) == 1 else _SHOWN.get(key, key.title())

    def binds(self, key: str) -> bool:
        return (key, False) in self._actions or (key, True) in self._actions


def read_escape_alone(keymap: Keymap) -> None:
    """Make Textual read Esc and a key that follows at once as two keys, unless the config binds that key with Alt.

    A terminal sends both alike. Textual would drop the Esc, or make another key of the two.
    """

    def keys_in(parser: XTermParser, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        if len(sequence) == 2 and sequence[0] == "\x1b" and sequence[1] not in "[O":  # those may go on
            sequence, alt = sequence[1], True
        keys = list(_TEXTUAL_KEYS_IN(parser, sequence, alt))
        if not alt or any(key.key.startswith("alt+") and keymap.binds(key.key) for key in keys):
            return keys
        return [events.Key("escape", "\x1b"), *_TEXTUAL_KEYS_IN(parser, sequence)]

    setattr(XTermParser, _TEXTUAL_KEYS_IN.__name__, keys_in)
