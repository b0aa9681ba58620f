"""The user's config.toml, and where things are when it does not say."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from platformdirs import user_config_path, user_data_path

from shortlist.errors import ShortlistError, reason
from shortlist.frontend.actions import ACTIONS
from shortlist.library import base_urls, is_folder
from shortlist.system.files import user_path
from shortlist.text.display import did_you_mean

THEMES = ("dark", "light")
_TABLES = ("keys", "services")


@dataclass(frozen=True, slots=True)
class Config:
    theme: str | None = None
    editor: str | None = None
    viewer: str | None = field(default=None, kw_only=True)  # a command, in which {file} and {page} are filled in
    model: str | None = field(default=None, kw_only=True)  # "off", a name on Hugging Face, or a folder
    csl: str | None = field(default=None, kw_only=True)  # the usual citation style: its name, or a file
    library: Path | None = None
    keys: Mapping[str, str] = field(default_factory=dict)  # action -> keys, separated by commas
    services: Mapping[str, str] = field(default_factory=dict)  # name -> base URL

    def library_path(self, given: str | None) -> Path:
        chosen = given or os.environ.get("SHORTLIST_LIBRARY") or self.library
        return user_path(chosen) if chosen else user_data_path("shortlist", appauthor=False) / "library.db"


def config_path() -> Path:
    return Path(os.environ.get("SHORTLIST_CONFIG") or user_config_path("shortlist", appauthor=False) / "config.toml")


def zotero_folder() -> Path | None:
    """Zotero's data folder, if it is in one of its usual places."""
    usual = (Path.home() / place for place in ("Zotero", "snap/zotero-snap/common/Zotero"))
    return next((folder for folder in usual if os.path.isfile(folder / "zotero.sqlite")), None)  # noqa: PTH113


def _check_names(noun: str, given: Collection[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise ShortlistError(f"There is no {noun} {name!r}. {did_you_mean(name, known)}")


def _check(settings: dict[str, Any], actions: Collection[str]) -> None:
    _check_names("setting", settings, [each.name for each in fields(Config)])
    texts = {name: value for name, value in settings.items() if name not in _TABLES}
    for table in _TABLES:
        if not isinstance(entries := settings.get(table, {}), dict):
            raise ShortlistError(f"{table} must be a table. Start it with a line [{table}].")
        texts |= {f"{table}.{name}": value for name, value in entries.items()}
    for name, value in texts.items():
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise ShortlistError(f"{name} must be some text in quotes, with no NUL character.")
    _check_names("action", settings.get("keys", {}), actions)
    _check_names("theme", [settings.get("theme", THEMES[0])], THEMES)
    base_urls(settings.get("services", {}))


def load(path: Path) -> Config:
    """The configuration in `path`, or the defaults if there is no such file."""
    if not os.path.lexists(path):
        return Config()
    import tomllib

    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _check(settings, ACTIONS)
    except OSError as error:
        raise ShortlistError(f"Could not read {path}: {reason(error)}. Check its permissions.") from error
    except ValueError as error:
        raise ShortlistError(f"{path} is not valid TOML: {error}. Mend that line.") from error
    except ShortlistError as error:
        raise ShortlistError(f"{path}: {error}") from error
    if "library" in settings:
        settings["library"] = path.parent / user_path(settings["library"])
    if settings.get("csl", "").lower().endswith(".csl"):
        settings["csl"] = str((path.parent / user_path(settings["csl"])).absolute())
    if is_folder(settings.get("model", "off")):
        settings["model"] = str((path.parent / user_path(settings["model"])).absolute())
    return Config(**settings)
