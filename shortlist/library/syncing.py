"""The same library on several machines, through a folder that they share."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.model import Progress
from shortlist.sync import setup
from shortlist.sync.exchange import Exchange
from shortlist.sync.folder import Folder
from shortlist.sync.report import SyncReport
from shortlist.sync.roots import ROOT_NAME
from shortlist.sync.setup import SyncStatus
from shortlist.system.files import PathLike, user_path
from shortlist.text.display import counted


def _checked_root(name: object, folder: PathLike) -> str:
    if not (isinstance(name, str) and ROOT_NAME.fullmatch(name)):
        raise ShortlistError(f"{name!r} cannot name a root. Use letters and digits, as in Papers.")
    if not (place := user_path(folder).absolute()).is_dir():
        raise ShortlistError(f"There is no folder {place} for the root {name}. Check the path.")
    return str(place)


@public_calls
class Syncing(Group):
    def run(
        self,
        folder: PathLike | None = None,
        *,
        everything: bool | None = None,
        pdfs: bool | None = None,
        roots: Mapping[str, PathLike | None] | None = None,
        progress: Progress | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> SyncReport:
        """Send and take in changes. The folder and the choices are remembered; a root that is None is forgotten."""
        store, old = self._store, self.status().settings
        named = {name: place and _checked_root(name, place) for name, place in (roots or {}).items()}
        settings = replace(
            old,
            folder=old.folder if folder in (None, "") else str(user_path(folder).absolute()),
            everything=old.everything if everything is None else bool(everything),
            pdfs=old.pdfs if pdfs is None else bool(pdfs),
            roots={name: str(place) for name, place in (old.roots | named).items() if place},
        )
        if not settings.folder:
            raise ShortlistError("This library is not synced yet. Name a shared folder: `shortlist sync FOLDER`.")
        if settings.folder != old.folder:
            setup.prepare_folder(Path(settings.folder), store.path)
        shared = Folder(Path(settings.folder))
        if folder in (None, ""):
            shared.refuse_if_emptied(store.sync.files())
        if settings != old:
            shared.refuse_newer(shared.stamps)
            store.settings.set("sync", asdict(settings))
        exchange = Exchange(store, shared, settings, progress, cancelled)
        exchange.find_files(roots_have_changed=settings.roots != old.roots)
        if settings.pdfs:  # a file travels under the hash from its last reading
            self._parts.follow_pdfs(progress=progress, cancelled=cancelled)
        with self._parts.index.during_import(leave_few=True) as after_batch, store.large_cache():
            report = exchange.run(after_batch)
        if report.pdfs_received:
            self._parts.follow_pdfs(progress=progress, cancelled=cancelled)
        if not report.cancelled:
            if settings.folder != old.folder:
                report.stayed = len(store.sync.unsynced())
                report.pdfs_stayed = 0 if settings.pdfs else sum(file.is_here for file in store.attachments.all())
            setup.note_success(store, report)
        return report

    def notices(self, report: SyncReport) -> list[str]:
        """What the user should know after a sync, a sentence each."""
        keys = [each.passing for each in report.keys]
        collided = self._store.papers.get(report.collisions)
        notes = [f"Two edits of the note on {paper.key} collided. Both are kept in it." for paper in collided]
        places = ((s.file if s.where == "whole file" else f"{s.where} in {s.file}", s.reason) for s in report.skipped)
        if report.stayed:
            notes.append(f"{counted(report.stayed)} stayed here, as not yours. `sync --all` sends all.")
        if report.pdfs_stayed:
            notes.append(f"{counted(report.pdfs_stayed, 'file')} stayed here. `sync --pdfs` sends PDFs.")
        return [*keys, *notes, *(f"Skipped {place}: {reason}." for place, reason in places)]

    def status(self) -> SyncStatus:
        """The choices, when the library was last synced, and what came last."""
        return setup.status(self._store)

    def stop(self) -> None:
        """Forget the folder, and leave it as it is. Naming it again catches up on both sides."""
        if not (settings := self.status().settings).folder:
            raise ShortlistError("This library is not synced.")
        self._store.settings.set("sync", asdict(replace(settings, folder="")))

    def collisions(self) -> list[int]:
        """The papers whose note holds two edits of the same lines. Any edit of the note settles that."""
        return self._store.sync.collisions()
