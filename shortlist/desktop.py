"""Handing things to the user's other programs: a viewer, an editor and the clipboard. Never through a shell."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from shortlist.errors import ShortlistError, reason
from shortlist.model import Paper
from shortlist.text.links import is_web_link

_DOCUMENTS = (".pdf", ".epub", ".djvu")  # an imported path could name a program, which opening would run


def open_paper(paper: Paper) -> str:
    """Show the paper's PDF, else its page. Returns what was opened."""
    if paper.pdf and paper.pdf.lower().endswith(_DOCUMENTS) and os.path.isfile(paper.pdf):  # noqa: PTH113
        return _launch(str(Path(paper.pdf).absolute()))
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


def edit_text(text: str, editor: str | None, save: Callable[[str], object]) -> None:
    """Let the user edit `text`, then `save` it. If that fails, the edited file is kept and named."""
    windows = sys.platform == "win32"
    command = editor or os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    try:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="note-", suffix=".md", delete=False) as file:
            file.write(text)
    except OSError as error:
        raise ShortlistError(f"Could not make a file to edit: {reason(error)}. Free some space.") from error
    path = Path(file.name)
    try:
        program, *options = (part.strip('"') for part in shlex.split(command, posix=not windows))
        # On Windows, `code` is code.cmd, which only `which` finds.
        status = subprocess.run([shutil.which(program) or program, *options, path]).returncode
        edited = path.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError) as error:
        path.unlink(missing_ok=True)
        raise ShortlistError(
            f"Could not run the editor {command!r}. Set $EDITOR, or `editor` in config.toml."
        ) from error
    if edited.rstrip("\n") != text.rstrip("\n"):
        try:
            if status:
                raise ShortlistError(f"The editor ended with status {status}, so the note was not changed.")
            save(edited.rstrip("\n"))
        except ShortlistError as error:
            raise ShortlistError(f"{error} Your text is in {path}.") from error
    path.unlink()


def copy(text: str) -> bool:
    """Put `text` on this machine's clipboard. False if it has none, as over SSH."""
    import pyperclip

    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError):
        return False
    return True
