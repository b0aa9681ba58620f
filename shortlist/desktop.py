"""Handing things to the user's other programs: a viewer, an editor and the clipboard. Never through a shell."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from shortlist.errors import ShortlistError
from shortlist.files import user_path
from shortlist.model import DOCUMENTS, Paper
from shortlist.text.links import is_web_link


def open_paper(paper: Paper) -> str:
    """Show the paper's PDF, else its page. Returns what was opened."""
    # An imported path could name a program, which opening would run.
    if paper.pdf and paper.pdf.lower().endswith(DOCUMENTS) and os.path.isfile(user_path(paper.pdf)):  # noqa: PTH113
        return _launch(str(user_path(paper.pdf).absolute()))
    if link := paper.link or paper.pdf_url:
        return open_link(link)
    missing = f"{paper.pdf} is not a PDF on this machine, and the paper" if paper.pdf else "This paper"
    raise ShortlistError(f"{missing} has no link. Add one by editing its details.")


def open_link(link: str) -> str:
    if not is_web_link(link):
        raise ShortlistError(f"Only http and https links are opened, and {link!r} is not one.")
    return _launch(link)


def _launch(target: str) -> str:
    try:
        if sys.platform == "win32":
            os.startfile(target)
        else:
            opener, quiet = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
            subprocess.Popen([opener, target], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise ShortlistError(f"No program here opens links and files. Open it yourself: {target}") from error
    return target


def run_editor(editor: str | None, path: Path) -> int:
    """Open a file in the user's editor, and wait for that to end. Returns its exit status."""
    windows = sys.platform == "win32"
    command = editor or os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    try:
        program, *options = (part.strip('"') for part in shlex.split(command, posix=not windows))
        # On Windows, `code` is code.cmd, which only `which` finds.
        return subprocess.run([shutil.which(program) or program, *options, path]).returncode
    except (OSError, ValueError) as error:
        raise ShortlistError(
            f"Could not run the editor {command!r}. Set $EDITOR, or `editor` in config.toml."
        ) from error


def copy(text: str) -> bool:
    """Put `text` on this machine's clipboard. False if it has none, as over SSH."""
    import pyperclip

    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError):
        return False
    return True
