"""The user's config.toml, and where things are when it does not say."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from shortlist.errors import ShortlistError, reason
from shortlist.files import user_path

THEMES = ("dark", "light")


class Config(NamedTuple):
    theme: str | None = None
    editor: str | None = None
    library: Path | None = None
    keys: Mapping[str, str] = {}  # action -> keys, parted by commas
    services: Mapping[str, str] = {}  # name -> base URL

    def library_path(self, given: str | None) -> Path:
        if chosen := given or os.environ.get("SHORTLIST_LIBRARY") or self.library:
            return user_path(chosen)
        from platformdirs import user_data_path

        return user_data_path("shortlist", appauthor=False) / "library.db"


def config_path() -> Path:
    if given := os.environ.get("SHORTLIST_CONFIG"):
        return Path(given)
    from platformdirs import user_config_path

    return user_config_path("shortlist", appauthor=False) / "config.toml"


def _check_names(path: Path, noun: str, given: Collection[str], known: Collection[str]) -> None:
    from difflib import get_close_matches

    for name in given:
        if name not in known:
            close = get_close_matches(name, known, 1)
            cure = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."
            raise ShortlistError(f"{path}: there is no {noun} {name!r}. {cure}")


def load(path: Path, *, actions: Collection[str], services: Collection[str]) -> Config:
    """The configuration, given the names that its two tables may use. A mistake is named."""
    import tomllib

    from shortlist.text.links import is_web_link

    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ShortlistError(f"Could not read {path}: {reason(error)}. Check its permissions.") from error
    except ValueError as error:
        raise ShortlistError(f"{path} is not valid TOML: {error}. Mend that line.") from error
    _check_names(path, "setting", settings, ("theme", "editor", "library", "keys", "services"))
    texts = {name: value for name, value in settings.items() if name not in ("keys", "services")}
    for table, noun, known in (("keys", "action", actions), ("services", "service", services)):
        if not isinstance(entries := settings.get(table, {}), dict):
            raise ShortlistError(f"{path}: {table} must be a table. Start it with a line [{table}].")
        _check_names(path, noun, entries, known)
        texts |= {f"{table}.{name}": value for name, value in entries.items()}
    for name, value in texts.items():
        if not isinstance(value, str) or not value.strip():
            raise ShortlistError(f"{path}: {name} must be some text in quotes.")
        if name.startswith("services.") and not is_web_link(value):
            raise ShortlistError(f"{path}: {name} must be an address that starts with https://.")
    _check_names(path, "theme", [settings.get("theme", THEMES[0])], THEMES)
    if "library" in settings:
        settings["library"] = path.parent / user_path(settings["library"])
    return Config(**settings)
