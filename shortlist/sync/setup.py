"""This machine's choices about sync, which the library keeps among its settings."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from shortlist.db.engine.connection import inode
from shortlist.db.store import Store
from shortlist.errors import ShortlistError, reason
from shortlist.sync.report import SyncReport
from shortlist.text.metadata.dates import now


@dataclass(frozen=True, slots=True)
class SyncSettings:
    folder: str = ""  # empty while sync is off
    everything: bool = False  # untouched papers travel too
    pdfs: bool = False  # this machine puts its PDFs in the folder
    roots: dict[str, str] = field(default_factory=dict)  # name -> folder on this machine


@dataclass(frozen=True, slots=True)
class SyncStatus:
    settings: SyncSettings
    synced_at: str = ""
    came: str = ""  # the last thing that did
    came_at: str = ""


def status(store: Store) -> SyncStatus:
    settings = store.settings
    return SyncStatus(SyncSettings(**settings.get("sync", {})), **settings.get("sync status", {}))


def prepare_folder(folder: Path, library: Path) -> None:
    """Make a new folder, but not the ones above it: those missing, it is a typo or a drive that is not mounted."""
    if Path(os.path.realpath(folder)) in library.parents:
        raise ShortlistError(f"The library is inside {folder}, where syncing could damage it. Name another folder.")
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else reason(error)
        raise ShortlistError(f"Could not make the folder {folder}: {cause}. Check the path.") from error


def maker(store: Store) -> str:
    """A random name for the papers that have been side by side here. A restore starts another."""
    if not (name := store.settings.get("sync maker")):
        store.settings.set("sync maker", name := os.urandom(6).hex())
    return str(name)


def machine(store: Store) -> str:
    """A random name for this library's file. A copy of the file gets another."""
    settings, place = store.settings, [str(store.path), inode(store.path)]
    name, *known_place = settings.get("sync machine", [""])
    if known_place != place:
        settings.set("sync machine", [name := os.urandom(6).hex(), *place])
    return str(name)


def note_success(store: Store, report: SyncReport) -> None:
    news = {"came": report.came, "came_at": now()} if report.came else {}
    store.settings.set("sync status", store.settings.get("sync status", {}) | news | {"synced_at": now()})
