"""Handing things to the user's other programs: a viewer, an editor and the clipboard. Never through a shell."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import pyperclip

from shortlist.errors import ShortlistError
from shortlist.model import DOCUMENTS, Paper
from shortlist.system.files import stamp_of, user_path
from shortlist.text.metadata.links import is_web_link


class MissingFile(ShortlistError):
    """A paper's file is not where it was."""


def open_paper(paper: Paper, files: Sequence[str] = (), *, viewer: str | None = None, page: int = 1) -> str:
    """Show the first of the paper's `files` that is there, or its web page if it has none. Returns what was opened."""
    # An imported path could name a program, which opening would run.
    documents = [path for path in (*files, paper.pdf) if path and path.lower().endswith(DOCUMENTS)]
    for document in documents:
        if stamp_of(file := str(user_path(document).absolute())):
            return _view(viewer, file, page) if viewer else _launch(file)
    if documents:
        raise MissingFile(f"{documents[0]} is missing. If its folder has moved, relink that.")
    return open_page(paper)


def open_page(paper: Paper) -> str:
    if link := paper.link or paper.pdf_url:
        return open_link(link)
    raise ShortlistError("This paper has no link. Add one by editing its details.")


def open_link(link: str) -> str:
    if not is_web_link(link):
        raise ShortlistError(f"Only http and https links are opened, and {link!r} is not one.")
    return _launch(link)


def _split(command: str) -> list[str]:
    program, *options = (part.strip('"') for part in shlex.split(command, posix=sys.platform != "win32"))
    return [shutil.which(program) or program, *options]  # on Windows, `code` is code.cmd, which only `which` finds


def _start(command: Sequence[str]) -> None:
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def _view(viewer: str, file: str, page: int) -> str:
    try:
        command = _split(viewer if "{file}" in viewer else f"{viewer} {{file}}")
        _start([part.replace("{page}", str(page)).replace("{file}", file) for part in command])
    except (OSError, ValueError) as error:
        raise ShortlistError(f"Could not run the viewer {viewer!r}. Correct `viewer` in config.toml.") from error
    return file


def _launch(target: str) -> str:
    try:
        if sys.platform == "win32":
            os.startfile(target)
        else:
            _start(["open" if sys.platform == "darwin" else "xdg-open", target])
    except OSError as error:
        raise ShortlistError(f"No program here opens links and files. Open it yourself: {target}") from error
    return target


def run_editor(editor: str | None, path: Path) -> int:
    """Open a file in the user's editor, and wait for that to end. Returns its exit status."""
    windows = sys.platform == "win32"
    command = editor or os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    try:
        return subprocess.run([*_split(command), path]).returncode
    except (OSError, ValueError) as error:
        raise ShortlistError(
            f"Could not run the editor {command!r}. Set $EDITOR, or `editor` in config.toml."
        ) from error


def copy(text: str) -> bool:
    """Put `text` on this machine's clipboard. False if it has none, as over SSH."""
    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError):
        return False
    return True
