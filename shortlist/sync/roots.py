"""The names under which files' paths travel: "<Papers>/2025/a.pdf" is under the root Papers, wherever that is here."""

import os
import re
from collections.abc import Mapping
from pathlib import Path, PurePath

ROOT_NAME = re.compile(r"\w[\w .-]{0,60}")
_ROOTED = re.compile(rf"<({ROOT_NAME.pattern}|~|@)>/(.+)")


def root_of(name: str) -> str | None:
    """The user's name for the root that a file is under, if it is under one."""
    return found[1] if (found := _ROOTED.fullmatch(name)) and ROOT_NAME.fullmatch(found[1]) else None


def stays_inside(name: str) -> bool:
    """Whether a name under a root leads to a place under it on every system."""
    found = _ROOTED.fullmatch(name)
    return not found or not re.search(r"(?:^|[/\\])\.\.(?:[/\\]|$)|^[/\\]|^\w:", found[2])


class Roots:
    """The user's own roots, and two that every machine has: the home folder, and the library's downloads."""

    def __init__(self, named: Mapping[str, str], library: Path) -> None:
        self.downloads = library.with_name(f"{library.name}.pdfs")
        deepest_first = sorted(named.items(), key=lambda each: -len(each[1]))
        self._folders = {"@": self.downloads, **{name: Path(path) for name, path in deepest_first}, "~": Path.home()}

    def name_of(self, path: str) -> str:
        file = PurePath(os.path.normpath(path))
        for root, folder in self._folders.items():
            if folder in file.parents:
                return f"<{root}>/{file.relative_to(folder).as_posix()}"
        return path

    def path_of(self, name: str) -> str:
        """A root that this machine has not been told about is taken to be in the home folder."""
        if not (found := _ROOTED.fullmatch(name)):
            return name
        return str(self._folders.get(found[1], Path.home() / found[1]) / found[2])
