"""Notes that are being typed, kept in plain files beside the library, where no lock or slow write can hold them up.

A draft is `UID.TOKEN.md`, which has its text, and `UID.TOKEN.json`, which has what is needed to merge that text into
the note. Its writer holds `UID.TOKEN.lock`, which the system lets go however the writer ends.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from shortlist.errors import ShortlistError
from shortlist.system.decoding import decoded
from shortlist.system.log import logged


class DraftFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.uid = path.name.partition(".")[0]
        self.lock = FileLock(path.with_suffix(".lock"), thread_local=False, blocking=False)

    @classmethod
    def new(cls, folder: Path, uid: str) -> Self:
        name = "".join(filter(str.isalnum, uid))  # another tool may have stored any text there
        return cls(folder / f"{name}.{os.urandom(4).hex()}.md")

    @classmethod
    def abandoned(cls, folder: Path) -> Iterator[Self]:
        """Each draft whose writer has gone, oldest first, locked while the caller has it."""
        with logged(OSError):
            for draft in map(cls, sorted(folder.glob("*.*.md"), key=os.path.getmtime)):
                try:
                    draft.lock.acquire()
                except OSError:  # filelock's Timeout is one
                    continue
                try:
                    if draft.path.exists():
                        yield draft
                finally:
                    draft.release()

    def _replace(self, path: Path, text: str) -> None:
        if not self.lock.is_locked:
            self.path.parent.mkdir(exist_ok=True)
            self.lock.acquire()
        scratch = path.with_name(f"{path.name}.part")
        scratch.write_bytes(text.encode(errors="replace"))
        scratch.replace(path)

    def write(self, text: str) -> None:
        self._replace(self.path, text)

    def read(self, *, is_external: bool) -> tuple[str, str]:
        """The text and its encoding, which is UTF-8 unless the user's own editor saved it."""
        data = self.path.read_bytes()
        if not (found := decoded(data) if is_external else (data.decode(errors="replace"), "utf-8")):
            raise ShortlistError(f"{self.path} is not text in UTF-8. Save it again as that, and it is taken in.")
        return found[0].replace("\r\n", "\n"), found[1]

    def remember(self, facts: dict[str, Any]) -> None:
        self._replace(self.path.with_suffix(".json"), json.dumps(facts))

    def facts(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.path.with_suffix(".json").read_bytes()))
        except (OSError, ValueError):
            return {}

    def release(self) -> None:
        """Leave the draft for the next start to take in."""
        self.lock.release()

    def delete(self) -> None:
        with logged(OSError):
            self.path.unlink(missing_ok=True)
            self.path.with_suffix(".json").unlink(missing_ok=True)
            self.lock.release()
            self.path.with_suffix(".lock").unlink(missing_ok=True)
