"""The names under which files' paths travel: "<Papers>/2025/a.pdf" is under the root Papers, wherever that is here."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from shortlist.db.store import Store
from shortlist.record.merge import patched
from shortlist.record.registry import Facts, of_field
from shortlist.system.files import stamp_of

ROOT_NAME = re.compile(r"\w[\w .-]{0,60}")
_ROOTED = re.compile(rf"<({ROOT_NAME.pattern}|~|@)>/(.+)")


def root_of(name: str) -> str | None:
    """The user's name for the root that a file is under, if it is under one."""
    return found[1] if (found := _ROOTED.fullmatch(name)) and ROOT_NAME.fullmatch(found[1]) else None


class Roots:
    """The user's own roots, and two that every machine has: the home folder, and the library's own."""

    def __init__(self, named: Mapping[str, str], own_folder: Path) -> None:
        deepest_first = sorted(named.items(), key=lambda each: -len(each[1]))
        self._folders = {"@": own_folder, **{name: Path(path) for name, path in deepest_first}, "~": Path.home()}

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

    def name_files(self, store: Store, ids: Iterable[int]) -> None:
        """Give a name to each file that has none. It keeps that, wherever it moves here."""
        for file in store.attachments.all(ids):
            if not file.name:
                store.attachments.update(file, name=self.name_of(file.path))

    def _leads_elsewhere(self, name: str, path: str) -> bool:
        """Whether the file that a name leads to should be used. One in the library's own folder may be marked."""
        is_own = stamp_of(path) and self._folders["@"] in PurePath(path).parents
        return (named := self.path_of(name)) != path and not is_own and (bool(stamp_of(named)) or not stamp_of(path))

    def placed(self, facts: Facts, present: Facts) -> Facts:
        """A record from another machine, with a path here for each file that is new or has a new name."""
        paths: dict[str, str | None] = {}
        for uid, name in of_field(facts, "file_name").items():
            if name != present.get(f"file_name/{uid}") and self._leads_elsewhere(name, present.get(f"path/{uid}", "")):
                paths |= {f"path/{uid}": self.path_of(name), f"marks/{uid}": None, f"stranger/{uid}": None}
        return patched(facts, paths) if paths else facts

    def follow(self, store: Store) -> None:
        """After a root has been named or moved: look for the files under it there, and send paths by it."""
        for file in store.attachments.all():
            if root_of(file.name) and self._leads_elsewhere(file.name, file.path):
                store.attachments.move(file, self.path_of(file.name))
            elif not root_of(file.name) and root_of(self.name_of(file.path)) and file.is_here:
                store.attachments.update(file, name=self.name_of(file.path))
