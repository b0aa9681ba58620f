"""Keeping the same library on several machines."""

from argparse import BooleanOptionalAction, Namespace
from dataclasses import asdict

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.output import print_json, print_table, say, show_progress, tell
from shortlist.errors import ShortlistError
from shortlist.library import Library
from shortlist.text.metadata.dates import local_time


def register(commands: Commands) -> None:
    more = "Name the folder once on each machine. Dropbox, Syncthing, iCloud, git, rsync or a USB stick carries it.\n"
    more += "From then on the app syncs by itself. The options are remembered, for this machine."
    examples = ("sync ~/Dropbox/shortlist", "sync", "sync --pdfs", "sync --root Papers=~/Papers")
    parser = commands.add("sync", _sync, "exchange changes with your other machines", *examples, more=more)
    parser.add_argument("folder", metavar="FOLDER", nargs="?", help="a folder that the machines share")
    parser.add_argument("--all", action=BooleanOptionalAction, help="send every paper, not only yours")
    parser.add_argument("--pdfs", action=BooleanOptionalAction, help="put this machine's PDFs in the folder")
    parser.add_argument(
        "--root",
        metavar="NAME=FOLDER",
        action="append",
        default=[],
        help="where NAME's files are here; NAME= forgets it",
    )
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--status", action="store_true", help="show the settings and the last sync, and do not sync")
    only.add_argument("--stop", action="store_true", help="stop syncing, and leave the folder as it is")
    parser.json()
    parser.set_defaults(parser=parser)


def _root(text: str) -> tuple[str, str | None]:
    name, equals, folder = text.partition("=")
    if not equals:
        raise ShortlistError(f"{text!r} does not say where the root is. Give NAME=FOLDER, as in Papers=~/Papers.")
    return name, folder or None


def _sync(context: Context, args: Namespace) -> None:
    if (args.status or args.stop) and (args.folder or args.root or (args.all, args.pdfs) != (None, None)):
        args.parser.error("--status and --stop take no folder and no other choice")
    roots, library = dict(map(_root, args.root)), context.library
    if args.stop:
        library.syncing.stop()
    if args.status or args.stop:
        _status(library, args.json)
        return
    report = library.syncing.run(args.folder, everything=args.all, pdfs=args.pdfs, roots=roots, progress=show_progress)
    if args.json:
        print_json(asdict(report))
    else:
        say(report.summary)
    for notice in library.syncing.notices(report):
        tell(notice)


def _status(library: Library, as_json: bool) -> None:
    status, collided = library.syncing.status(), library.papers.get(library.syncing.collisions())
    settings = status.settings
    if as_json:
        print_json(asdict(status) | {"collisions": [paper.id for paper in collided]})
    elif not settings.folder:
        say("This library is not synced. `shortlist sync FOLDER` starts that.")
    else:
        facts = [
            ("folder", settings.folder),
            ("synced", status.synced_at and local_time(status.synced_at)),
            ("came", status.came and f"{status.came}, at {local_time(status.came_at)}"),
            ("papers", "all" if settings.everything else "yours, and those that you have dismissed"),
            ("PDFs", "are sent" if settings.pdfs else "are not sent"),
            *(("root", f"{name}={folder}") for name, folder in settings.roots.items()),
            ("collided", " ".join(paper.key for paper in collided)),
        ]
        print_table((fact for fact in facts if fact[1]), "")
