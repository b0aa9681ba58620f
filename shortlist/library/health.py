"""`shortlist doctor`: what is wrong with a library, and the cure."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

from shortlist.db.engine import schema
from shortlist.db.engine.connection import Damaged, is_writable
from shortlist.db.store import Store
from shortlist.db.upkeep import backups, inspection
from shortlist.errors import ShortlistError
from shortlist.library.attention import concerns, doubtful_pairs
from shortlist.library.draft_files import DraftFile
from shortlist.limits import MB
from shortlist.meaning.model_files import ModelFiles, check_runtime, missing
from shortlist.model import Finding, Progress
from shortlist.search import checksums
from shortlist.search.index import Index
from shortlist.search.index_folder import folder_of
from shortlist.search.schema import EVERY_PAPER
from shortlist.search.snapshot import term
from shortlist.sync.folder import Folder, writer_of
from shortlist.sync.setup import status as sync_status
from shortlist.system.files import stamp_of
from shortlist.system.log import log_path, logged
from shortlist.system.programs import OPTIONAL, Program
from shortlist.system.worker import Worker
from shortlist.text.display import counted
from shortlist.text.metadata.dates import local_time

_REINDEX = "`shortlist doctor --reindex`"
_LEAST_FREE = 10 * MB
_BACKUP_LAG = timedelta(days=2)
_SYNCED_FOLDER = re.compile(
    r"(?i)(?:dropbox|onedrive|google ?drive|my drive|icloud ?drive|mobile documents|cloudstorage|nextcloud|owncloud"
    r"|box sync|pclouddrive|megasync|seafile|synologydrive)(?: ?[-(].*)?"
)
_SYNC_MARKERS = (".stfolder", ".dropbox.cache", ".sync/ID")  # Syncthing, Dropbox and Resilio, in any folder


def examine(
    path: Path, model: ModelFiles | None = None, *, reindex: bool = False, progress: Progress | None = None
) -> list[Finding]:
    """Check the library at `path` and its surroundings. `reindex` also mends what can be made again."""
    if progress:
        progress("Checking the library", None)
    return [
        *_library(path, reindex, progress),
        *_drafts(path),
        _writability(path),
        _space(path),
        _syncing(path),
        _model(model),
        *map(_program, OPTIONAL),
        _log(),
    ]


def _model(files: ModelFiles | None) -> Finding:
    if not files:
        return Finding("model", "ok", "It is turned off, so papers are found by their words.")
    try:
        check_runtime()
        if files.repository and not files.network:
            raise missing(files)
    except ShortlistError as error:
        return Finding("model", "ok", f"Search goes by words alone. {error}")
    try:
        with closing(Worker()) as worker:
            worker.call("shortlist.meaning.encoder:encode_quietly", files.folder, ["A trial."])
    except ShortlistError as error:
        return Finding("model", "warning", str(error))
    return Finding("model", "ok", f"{files.name} loads and runs.")


def _program(program: Program) -> Finding:
    if found := shutil.which(program.name):
        return Finding(program.name, "ok", f"{found} {program.purpose}.")
    return Finding(program.name, "ok", f"Not installed. It {program.purpose}, and is optional. {program.how_to_get}")


def _log() -> Finding:
    state = f"was last written {_changed(log_path()):%Y-%m-%d %H:%M}" if stamp_of(str(log_path())) else "is empty"
    return Finding("log", "ok", f"{log_path()} {state}.")


def _drafts(path: Path) -> Iterator[Finding]:
    folder = path.with_name(f"{path.name}.drafts")
    if waiting := sum(not draft.facts().get("is_external") for draft in DraftFile.abandoned(folder)):
        cure = "The next command that can write to the library saves them."
        yield Finding("drafts", "warning", f"{folder} holds the unsaved text of {counted(waiting, 'note')}. {cure}")


def _library(path: Path, reindex: bool, progress: Progress | None) -> Iterator[Finding]:
    try:
        found = inspection.contents(path) if os.access(path, os.F_OK) else inspection.Contents(0)
    except Damaged:
        cure = _way_back(path) or "There is no sound backup: keep a copy of the file, and try `.recover` in sqlite3."
        yield Finding("integrity", "problem", f"{path} is damaged or is not a shortlist library. {cure}")
        return
    except ShortlistError as error:
        yield Finding("library", "problem", f"{error} {_way_back(path, 'Or go back')}".strip())
        return
    if not found.papers and (cure := _way_back(path, "If that is a surprise, go back")):
        yield Finding("library", "warning" if found.format else "problem", f"There are no papers at {path}. {cure}")
    elif not found.format:
        yield Finding("library", "warning", f"There is no library at {path} yet. `shortlist import` makes one.")
    else:
        yield Finding("library", "ok", f"{path}: {counted(found.papers)}, {counted(found.notes, 'note')}.")
    if not found.format:
        return
    yield Finding("integrity", "ok", "SQLite finds no damage.")
    if found.format < schema.VERSION:
        yield Finding("format", "ok", f"Format {found.format}. The next command backs it up and brings it up to date.")
    else:
        with closing(Store(path)) as store:
            checks = {"format": partial(_format, store, reindex), "index": partial(_index, store, reindex, progress)}
            if sync_status(store).settings.folder:
                checks["sync"] = partial(_shared_folder, store)
            for subject, check in checks.items():
                try:
                    yield check()
                except ShortlistError as error:
                    yield Finding(subject, "problem", str(error))
            with logged(ShortlistError):  # the checks above have said what is wrong
                for each in concerns(store, len(doubtful_pairs(store))):
                    yield Finding("attention", "warning", f"{each.what}. See `shortlist {each.command}`.")
    yield _backups(path, found)


def _way_back(path: Path, opening: str = "Go back") -> str:
    """How to restore the newest backup that is sound and has papers, if there is one."""
    for backup in backups.existing(path):
        if (held := inspection.sound_contents(backup)) and held.papers:
            file = f'"{backup}"' if os.name == "nt" else shlex.quote(str(backup))
            return (
                f"{opening} to the backup of {_changed(backup):%Y-%m-%d %H:%M} "
                f"({counted(held.papers)}, {counted(held.notes, 'note')}) with `shortlist restore {file}`."
            )
    return ""


def _changed(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime)


def _format(store: Store, mend: bool) -> Finding:
    faults = []
    if dropped := inspection.missing_parts(store):
        faults.append(f"dropped {', '.join(dropped)}")
    if orphans := inspection.orphans(store):
        faults.append(f"left {counted(orphans, 'row')} that belong to nothing")
    if not faults:
        return Finding("format", "ok", f"Format {schema.VERSION}, complete.")
    if mend:
        inspection.mend(store)
        return Finding("format", "ok", f"Another tool had {' and '.join(faults)}. That is mended.")
    return Finding("format", "problem", f"Another tool has {' and '.join(faults)}. Mend that with {_REINDEX}.")


def _index(store: Store, reindex: bool, progress: Progress | None) -> Finding:
    with closing(Index(store)) as index:
        index.progress = progress
        if reindex:
            index.discard()
        elif checksums.is_damaged(folder_of(store.path), thorough=True):
            return Finding("index", "problem", f"The search index is damaged. Rebuild it with {_REINDEX}.")
        index.catch_up(progress)
        for _ in range(3):
            before = store.changes.latest()
            wrong = _disagreements(store, index)
            if not wrong:
                return Finding(
                    "index", "ok", f"The search index {'is rebuilt and ' if reindex else ''}agrees with the library."
                )
            if store.changes.latest() == before:
                message = f"The search index is wrong about {counted(len(wrong))}. Rebuild it with {_REINDEX}."
                return Finding("index", "problem", message)
    return Finding("index", "warning", "The library is being written to. Check again when that has finished.")


def _disagreements(store: Store, index: Index) -> set[int]:
    wrong: set[int] = set()
    snapshot = index.snapshot()
    for name, expected in inspection.searchable(store).items():
        found = sorted(snapshot.ordered(term("labels", name or EVERY_PAPER), "by_added", None))
        wrong |= expected ^ set(found) | {paper for paper, following in pairwise(found) if paper == following}
    return wrong


def _shared_folder(store: Store) -> Finding:
    status = sync_status(store)
    folder = Folder(Path(status.settings.folder))
    folder.refuse_if_emptied(store.sync.files())
    folder.refuse_newer(folder.stamps)
    if not os.access(folder.path, os.W_OK):
        return Finding("sync", "problem", f"{folder.path} is read-only, so nothing can be sent. Make it writable.")
    if skipped := folder.bad_files():
        named = "; ".join(f"{name} ({cause})" for name, cause in islice(skipped.items(), 3))
        cure = "If that lasts, move them out: each machine sends again what the folder lacks."
        return Finding(
            "sync", "warning", f"Sync skips {counted(len(skipped), 'file')} in {folder.path}: {named}. {cure}"
        )
    when = f"Last synced {local_time(status.synced_at)}." if status.synced_at else "No sync has finished yet."
    writers = counted(len(set(map(writer_of, folder.stamps)) - {None}), "machine")
    return Finding("sync", "ok", f"{folder.path}: {counted(len(folder.stamps), 'sound file')} from {writers}. {when}")


def _backups(path: Path, found: inspection.Contents) -> Finding:
    by_hand = f"Check that {backups.folder_of(path)} can be written, and make one now with `shortlist backup FILE`."
    if not (kept := backups.existing(path)):
        if found.first_change and found.last_change and found.last_change - found.first_change > _BACKUP_LAG:
            return Finding("backups", "warning", f"There is no automatic backup. {by_hand}")
        return Finding("backups", "ok", "None yet. One is made before each day's first change.")
    if not inspection.sound_contents(kept[0]):
        return Finding("backups", "warning", f"The newest backup, {kept[0]}, is damaged. Delete it. {by_hand}")
    newest = f"{_changed(kept[0]):%Y-%m-%d %H:%M}"
    if found.last_change and found.last_change - _changed(kept[0]).astimezone() > _BACKUP_LAG:
        return Finding("backups", "warning", f"None has been made since {newest}. {by_hand}")
    return Finding("backups", "ok", f"{len(kept)} in {backups.folder_of(path)}, the newest from {newest}.")


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in path.absolute().parents if os.path.isdir(folder))  # noqa: PTH112


def _writability(path: Path) -> Finding:
    folder = _nearest_folder(path)
    if not is_writable(folder / path.name):
        return Finding("writing", "problem", f"The library is read-only. Make {path} and {folder} writable.")
    for part in (Path(f"{path}-wal"), Path(f"{path}-shm")):
        if os.access(part, os.F_OK) and not os.access(part, os.W_OK):
            return Finding("writing", "problem", f"{part} is read-only. Make it writable; do not delete it.")
    return Finding("writing", "ok", "The library and its folder can be written.")


def _space(path: Path) -> Finding:
    free = shutil.disk_usage(_nearest_folder(path)).free
    needed = 2 * (path.stat().st_size if os.path.isfile(path) else 0) + 10 * _LEAST_FREE  # noqa: PTH113
    message = f"{free // MB:,} MB free."
    if free >= needed:
        return Finding("space", "ok", message)
    cure = f"Free {(needed - free) // MB + 1:,} MB more, to leave room for a backup and the search index."
    return Finding("space", "problem" if free < _LEAST_FREE else "warning", f"{message} {cure}")


def _syncing(path: Path) -> Finding:
    for folder in Path(os.path.realpath(path)).parents:
        if _SYNCED_FOLDER.fullmatch(folder.name) or any(os.access(folder / mark, os.F_OK) for mark in _SYNC_MARKERS):
            return Finding(
                "syncing",
                "warning",
                f"{folder} looks like a synced folder, and syncing can damage a library that is in use. "
                "Move the library out, and share it with `shortlist sync FOLDER`.",
            )
    return Finding("syncing", "ok", "The library does not seem to be in a synced folder.")
