"""The log file, for errors that the user is not shown in full. It never holds what the user wrote."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from traceback import format_tb

from platformdirs import user_log_path

from shortlist import limits
from shortlist.errors import ShortlistError


def log_path() -> Path:
    return user_log_path("shortlist", appauthor=False) / "shortlist.log"


def write(text: str) -> None:
    """Add an entry. A full log becomes shortlist.log.1, in place of the one before."""
    entry = f"{datetime.now():%F %T} [{os.getpid()}] {text[-8_000:]}\n".encode(errors="replace")
    with suppress(OSError):  # a log that cannot be written has nowhere to say so
        (path := log_path()).parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size + len(entry) > limits.LOG_BYTES:
            path.replace(f"{path}.1")
        with path.open("ab") as file:
            file.write(entry)


def write_error(error: BaseException) -> None:
    """Note where an error happened. Only ours and the system's messages are kept: any other may quote a note."""
    message = f": {error}" if isinstance(error, ShortlistError | OSError) else ""
    write(f"{type(error).__name__}{message}\n{''.join(format_tb(error.__traceback__, -12))}")
    if error.__cause__:
        write_error(error.__cause__)


def unexpected(error: BaseException) -> str:
    """One line for the user about an error that the program did not foresee, which is logged."""
    write_error(error)
    return f"Something went wrong ({type(error).__name__}). What was finished is saved. {log_path()} has the details."


@contextmanager
def logged(*kinds: type[BaseException]) -> Iterator[None]:
    """Logs an error of these kinds, and goes on after the block."""
    try:
        yield
    except kinds as error:
        write_error(error)
