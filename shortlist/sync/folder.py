"""The shared folder. Each file is written once, by one machine, under a name that no other will choose."""

import gzip
import os
import re
import struct
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from shortlist import limits
from shortlist.errors import ShortlistError, reason
from shortlist.system.files import replacing, stamp_of
from shortlist.system.log import logged

FORMAT = 2
PDFS = "pdfs"
_OPENING = b"shortlist sync %d\n"
_HEADER = re.compile(rb"shortlist sync (\d{1,9})\n")
_FILE_NAME = re.compile(r"(\d{8})-(\w+)-\w+\.shortlist")
_LENGTHS = struct.Struct("<HI")  # of a document's name and of its state
_OTHERS_OWN = ("desktop.ini", "thumbs.db", "icon\r", "system volume information", "lost+found", PDFS)
_ON_ITS_WAY = re.compile(r"(?i)[.~].*|.*(?:\.(?:te?mp|part|partial|crdownload|download|!sync|filepart)|~)")
_PLACEHOLDER = re.compile(r"\.(.+)\.icloud")
FOREIGN = "it is not a file of shortlist's"
DAMAGED = "it is cut short or damaged, and will be read once it is whole"


class BadFile(Exception):
    """Its message says why the file is skipped."""


def _unavailable(folder: Path, cause: str) -> ShortlistError:
    return ShortlistError(f"Could not sync with {folder}: {cause}. Nothing is lost; try again once it is back.")


def stamps_in(folder: Path) -> dict[str, str]:
    """Each file's name and stamp, less what systems and carriers keep. One that is not downloaded has no stamp."""
    try:
        names = [each.name for each in folder.iterdir()]
    except OSError as error:
        raise _unavailable(
            folder, "it is not there" if isinstance(error, FileNotFoundError) else reason(error)
        ) from error
    shown = (name for name in sorted(names) if not _ON_ITS_WAY.fullmatch(name) and name.lower() not in _OTHERS_OWN)
    stamps = {name: stamp for name in shown if name.isprintable() and (stamp := stamp_of(f"{folder}/{name}"))}
    return {found[1]: "" for name in names if (found := _PLACEHOLDER.fullmatch(name)) and name.isprintable()} | stamps


def writer_of(name: str) -> str | None:
    """The machine that wrote a file."""
    return found[2] if (found := _FILE_NAME.fullmatch(name)) else None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.stamps = path, stamps_in(path)

    def refuse_if_emptied(self, known: Iterable[str]) -> None:
        """The mount point of a drive that is away looks like an empty folder."""
        if any(map(writer_of, known)) and not any(map(writer_of, self.stamps)):
            raise ShortlistError(
                f"{self.path} is suddenly empty, as if its drive were not mounted. Nothing is lost. "
                "If you emptied it, name it again with `shortlist sync FOLDER`."
            )

    def refuse_newer(self, names: Iterable[str]) -> None:
        for name in names:  # `read` tells of one that cannot be opened
            with suppress(OSError), (self.path / name).open("rb") as file:
                if (header := _HEADER.match(file.read(32))) and int(header[1]) > FORMAT:
                    raise ShortlistError(
                        f"{self.path} has format {int(header[1])}, from a newer shortlist, and was left untouched. "
                        "Upgrade shortlist on this machine."
                    )

    def read(self, name: str) -> list[tuple[str, bytes]]:
        """The name and state of each document in a file. Raises `BadFile`, or OSError if it cannot be opened."""
        path, documents, at = self.path / name, list[tuple[str, bytes]](), 0
        most = min(limits.FILE_BYTES, max(limits.LINE_CHARS, path.stat().st_size * limits.UNPACK_RATIO))
        with path.open("rb") as file:
            if not _HEADER.fullmatch(file.readline(32)):
                raise BadFile(DAMAGED if writer_of(name) else FOREIGN)
            try:
                if len(data := gzip.GzipFile(fileobj=file).read(most + 1)) > most:
                    raise BadFile(f"it unpacks to more than {most // limits.MB:,} MB")
                while at < len(data) or not documents:
                    name_length, length = _LENGTHS.unpack_from(data, at)
                    start = at + _LENGTHS.size + name_length
                    documents.append((data[start - name_length : start].decode(), data[start : (at := start + length)]))
            except (EOFError, gzip.BadGzipFile, zlib.error, struct.error, ValueError) as error:
                raise BadFile(DAMAGED) from error
        return documents

    def bad_files(self) -> dict[str, str]:
        """Each file that cannot be read, and why."""
        found = {}
        for name in filter(self.stamps.get, self.stamps):
            try:
                self.read(name)
            except (BadFile, OSError) as error:
                found[name] = reason(error) if isinstance(error, OSError) else str(error)
        return found

    def write(self, machine: str, documents: Iterable[tuple[str, bytes]]) -> str:
        """Returns the new file's name, which sorts after all that are there."""
        last = max((int(found[1]) for name in self.stamps if (found := _FILE_NAME.fullmatch(name))), default=0)
        name = f"{min(last + 1, 99_999_999):08}-{machine}-{os.urandom(4).hex()}.shortlist"
        data = b"".join(_LENGTHS.pack(len(n.encode()), len(state)) + n.encode() + state for n, state in documents)
        with replacing(self.path / name, overwrite=False) as scratch:
            scratch.write_bytes(_OPENING % FORMAT + gzip.compress(data, 2, mtime=0))
        self.stamps[name] = stamp_of(str(self.path / name))
        return name

    def delete(self, name: str) -> None:
        with logged(OSError):  # it is tried again next time
            (self.path / name).unlink(missing_ok=True)
            del self.stamps[name]
