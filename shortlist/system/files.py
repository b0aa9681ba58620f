"""Files: their paths, their text, and writing one so that a failure leaves the old one whole."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shortlist.errors import ShortlistError, reason
from shortlist.system.log import logged
from shortlist.text.display import printable

PathLike = str | os.PathLike[str]
_NOT_ON_DISK = 0x1000 | 0x400000  # Windows: offline, and recall on data access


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


def is_online_only(path: PathLike) -> bool:
    """Whether a file is a cloud's placeholder: it has a size, and reading it waits for a download or fails."""
    try:
        found = Path(path).stat()
    except (OSError, ValueError):
        return False
    is_marked = getattr(found, "st_file_attributes", 0) & _NOT_ON_DISK
    return bool(is_marked or (found.st_size > 4_096 and getattr(found, "st_blocks", 1) == 0))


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


class _OtherContent(Exception):
    pass


def copy_if_intact(source: Path, target: Path, digest: str) -> bool:
    """Returns False, and writes nothing, if the content is not the one that `digest` names."""
    make_folder(target.parent)
    with suppress(_OtherContent), replacing(target) as scratch:
        if digest_of(shutil.copyfile(source, scratch)) != digest:
            raise _OtherContent
        return True
    return False


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ShortlistError(f"Could not make the folder {folder}: {reason(error)}. Choose another.") from error


def storable(path: PathLike) -> str:
    """A file's whole path as a library keeps it."""
    if (whole := str(user_path(path).absolute())) != printable(whole):
        raise ShortlistError(f"The name {whole!a} has a character that cannot be stored. Rename the file.")
    return whole


def write_text(path: Path, pieces: Iterable[str], *, overwrite: bool = True) -> None:
    """Stream `pieces` into `path` as UTF-8, all or nothing."""
    with replacing(path, overwrite=overwrite) as scratch, scratch.open("w", encoding="utf-8", newline="") as out:
        out.writelines(pieces)
