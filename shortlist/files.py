"""Writing a file so that a failure leaves the old one whole."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from shortlist.errors import ShortlistError, reason
from shortlist.log import logged

PathLike = str | os.PathLike[str]


def user_path(path: PathLike) -> Path:
    """A path as the user gave it, with `~` expanded. One that no file could have is refused."""
    try:
        is_possible = b"\0" not in os.fsencode(path) and not isinstance(path, bytes)
    except (TypeError, UnicodeError):
        is_possible = False
    if not is_possible:
        raise ShortlistError(f"{path!r} cannot be the path of a file. Give one as text, with no NUL character.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises for an unknown user)


def stamp_of(path: str) -> str:
    """A file's size and time, which differ once it has changed. It is "" if there is no such file."""
    try:
        found = os.stat(path)  # noqa: PTH116 (thousands are asked about at a time)
    except (OSError, ValueError):
        return ""
    return f"{found.st_size} {found.st_mtime_ns}" if stat.S_ISREG(found.st_mode) else ""


def digest_of(path: PathLike) -> str:
    """A hash of a file's content."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """A scratch file beside `path`, which takes its place if the block ends well."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise ShortlistError(f"{path} is not an ordinary file; name a file to write.")
        if target.exists() and not overwrite:
            raise ShortlistError(f"{path} already exists; choose another name, or replace it with --force.")
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise ShortlistError(f"Could not write {path}: {reason(error)}. Try another folder.") from error
    finally:
        with logged(OSError):
            scratch.unlink(missing_ok=True)


def write_text(path: Path, pieces: Iterable[str], *, overwrite: bool = True) -> None:
    """Stream `pieces` into `path` as UTF-8, all or nothing."""
    with replacing(path, overwrite=overwrite) as scratch, scratch.open("w", encoding="utf-8", newline="") as out:
        out.writelines(pieces)
