"""Files, folders, standard input and gzip, as named sources of bytes and text."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self

from shortlist import limits
from shortlist.errors import ShortlistError, reason
from shortlist.importers.record import Refused
from shortlist.system.decoding import decoded
from shortlist.system.files import PathLike, user_path

STANDARD_INPUT = "-"
ZOTERO_DATABASE = "zotero.sqlite"
_BLOCK = limits.MB
_HEAD = 64 * 1024


def paths_in(paths: Iterable[PathLike]) -> list[Path | None]:
    """The files named, and those inside the folders named. None is standard input."""
    found: list[Path | None] = []
    for given in paths:
        path = user_path(given)
        if str(given) == STANDARD_INPUT:
            found.append(None)
        elif os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
            found += _files_under(path)
        elif os.path.exists(path):  # noqa: PTH110
            found.append(path)
        else:
            raise ShortlistError(f"There is no file or folder {path}. Check the path.")
    return found


def _files_under(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if ZOTERO_DATABASE in names:  # the rest are its attachments and backups
            folders[:], names = [], [ZOTERO_DATABASE]
        names = ["info.yaml"] if "info.yaml" in names else sorted(names)  # papis: the rest are attachments
        files += [path for name in names if not name.startswith(".") and (path := Path(parent, name)).is_file()]
    if not files:
        raise ShortlistError(f"The folder {folder} holds no files. Name another.")
    return files


class Source:
    """One file's content, unpacked and decoded on demand."""

    def __init__(
        self, name: str, *, path: Path | None = None, content: bytes | None = None, encoding: str | None = None
    ) -> None:
        self.name = name
        self.path = path
        self.share_read = 0.0  # how far the reader is, for progress
        self._content = content
        self._encoding = encoding

    @classmethod
    def at(cls, path: Path | None, encoding: str | None = None) -> Self:
        if path is None:
            return cls("standard input", content=_whole(sys.stdin.buffer), encoding=encoding)
        if not path.is_file():  # a pipe can be read only once
            with _explained(), path.open("rb") as pipe:
                return cls(path.name, content=_whole(pipe), encoding=encoding)
        return cls(path.name, path=path, encoding=encoding)

    @property
    def suffix(self) -> str:
        """Such as ".txt", in lower case and without ".gz". Empty for standard input."""
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def is_named_as_prose(self) -> bool:
        """A .txt or .md file, or standard input."""
        return not self.path or self.suffix in (".txt", ".md", ".markdown", ".text")

    @cached_property
    def folder(self) -> Path | None:
        """Where the file's relative paths start."""
        return self.path.parent if self.path else None

    def _blocks(self, size: int = _BLOCK) -> Iterator[bytes]:
        with _explained(), self.path.open("rb") if self.path else io.BytesIO(self._content or b"") as file:
            packed = file.seek(0, os.SEEK_END)
            file.seek(0)
            is_gzip = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            stream, unpacked = gzip.GzipFile(fileobj=file) if is_gzip else file, 0
            while block := stream.read(size):
                unpacked += len(block)
                if unpacked > min(limits.STREAM_BYTES, 16 * limits.MB + limits.UNPACK_RATIO * file.tell()):
                    raise Refused("it unpacks to far more than any list of papers. Unpack and split it yourself.")
                self.share_read = file.tell() / packed
                yield block

    @cached_property
    def start(self) -> bytes:
        """The first bytes, to recognise a binary format by."""
        return next(self._blocks(_HEAD), b"")

    @cached_property
    def head(self) -> str:
        """The first text, to recognise a format by. It may end in the middle of a line."""
        if len(self.start) < _HEAD or self._is_wide:
            return self.text[:_HEAD]
        return _lf(self.start.decode("utf-8-sig", errors="replace"))

    @property
    def _is_wide(self) -> bool:
        return b"\0" in self.start[:200]

    @cached_property
    def data(self) -> bytes:
        pieces, size = [], 0
        if self.path and self.path.stat().st_size > limits.FILE_BYTES:
            raise _too_large()
        for block in self._blocks():
            pieces.append(block)
            if (size := size + len(block)) > limits.FILE_BYTES:
                raise _too_large()
        self.share_read = 0.0
        return b"".join(pieces)

    @cached_property
    def text(self) -> str:
        """The whole text, with "\\n" for every line end and no BOM."""
        return self._decoded(self.data)

    def lines(self) -> Iterator[str | None]:
        """The lines one at a time, so that a file of any length fits in memory. None stands for one past the limit."""
        if self._is_wide or len(self.start) < _HEAD:
            yield from self.text.split("\n")
            return
        rest, is_too_long = b"", False
        for block in self._blocks():
            if is_too_long:
                _, ended, block = block.partition(b"\n")
                is_too_long = not ended
            whole, ended, rest = (rest + block).rpartition(b"\n")
            if ended:
                yield from self._decoded(whole + ended).split("\n")[:-1]
            if len(rest) > limits.LINE_CHARS:
                rest, is_too_long = b"", True
                yield None
        yield self._decoded(rest)

    def _decoded(self, data: bytes) -> str:
        if self._encoding:
            try:
                return _lf(data.decode(self._encoding))
            except (LookupError, UnicodeError) as error:
                raise Refused(f"it cannot be read as {self._encoding}. Name another --encoding.") from error
        if not (found := decoded(data)) or "\0" in found[0][:2]:  # UTF-16 with no mark would pass for either
            raise Refused("it is not text in UTF-8, Windows-1252 or UTF-16 with a BOM. Name its --encoding.")
        return _lf(found[0])


def _lf(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _too_large() -> Refused:
    return Refused(f"it is larger than {limits.FILE_BYTES // limits.MB} MB. Split it, or save it as JSON Lines.")


def _whole(stream: BinaryIO) -> bytes:
    content = stream.read(limits.FILE_BYTES + 1)
    if len(content) > limits.FILE_BYTES:
        raise _too_large()
    return content


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Refused("the gzip file is damaged or cut short. Download it again.") from error
    except OSError as error:
        raise Refused(f"it cannot be read ({reason(error)}). Check its permissions.") from error
