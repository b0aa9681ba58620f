"""Commands that take papers out: documents, citations and an Obsidian vault."""

import sys
from argparse import BooleanOptionalAction, Namespace
from base64 import b64encode

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.output import clear_progress, say, tell
from shortlist.errors import ShortlistError
from shortlist.frontend.desktop import copy
from shortlist.library import DRAFT_SUFFIXES, FORMATS, GROUPS, STYLES, format_for
from shortlist.system.files import user_path
from shortlist.text.display import counted, printable, searched_for


def register(commands: Commands) -> None:
    examples: tuple[str, ...] = (
        "export -o reading.md",
        "export tag:thesis -o thesis.bib",
        "export list:seminar --style agenda",
        "export --list seminar -o seminar.html",
        "export list:thesis --csl apa -o refs.docx",
        "export --all -o everything.jsonl",
    )
    parser = commands.add("export", _export, "export the queue, a list or a search", *examples)
    parser.query("the papers to export; without one, the queue")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--all", action="store_true", help="the whole library")
    which.add_argument("--list", metavar="NAME", help="a named list, in its order")
    which.add_argument("--paper", nargs="+", metavar="PAPER", help="these papers, in this order")
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="by default from the extension of -o, else markdown"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-o", "--output", metavar="FILE", help="write to FILE, not to standard output")
    where.add_argument("--clipboard", action="store_true", help="copy to the clipboard")
    parser.force()
    parser.add_argument("--style", choices=STYLES, default=STYLES[0], help="of Markdown")
    parser.add_argument("--csl", metavar="STYLE", help="of references: a name such as apa or ieee, or a .csl file")
    parser.add_argument("--group-by", choices=GROUPS, help="sections, with a table of contents")
    parser.add_argument("--template", metavar="FILE", help="your own Jinja template")
    parser.add_argument("--title", metavar="TEXT", help="the document's heading")
    parser.add_argument("--no-abstracts", action="store_true", help="leave abstracts out")
    parser.add_argument("--notes", action=BooleanOptionalAction, help="by default, not in citations or agendas")
    parser.set_defaults(parser=parser)

    examples = ("vault ~/Notes/Papers", "vault ~/Notes/Papers has:note")
    parser = commands.add("vault", _vault, "write one note per paper into an Obsidian vault", *examples)
    parser.add_argument("folder", metavar="FOLDER")
    parser.query("the papers to write; without one, those you have kept, noted, tagged, rated or listed")
    parser.add_argument("--all", action="store_true", help="the whole library")


def _tell_corrections(corrections: dict[str, str]) -> None:
    if corrections:
        tell(searched_for(corrections).capitalize())


def _export(context: Context, args: Namespace) -> None:
    if args.query and (args.all or args.paper):
        args.parser.error("give a QUERY, or --all, or --paper, but only one of them")
    if draft := next((word for word in args.query if word.lower().endswith(DRAFT_SUFFIXES) and ":" not in word), None):
        raise ShortlistError(
            f"{draft} is a file, not a query. For the papers that it cites, use `shortlist bib {draft} -o refs.bib`; "
            "to write to it, use -o."
        )
    export = context.library.export
    scope = export.scope(" ".join(args.query), list_name=args.list, papers=args.paper, everything=args.all)
    _tell_corrections(scope.corrections)
    options = {name: getattr(args, name) for name in ("format", "style", "group_by", "template", "title")}
    options |= {"abstracts": not args.no_abstracts, "notes": args.notes}
    is_references = (args.format or format_for(user_path(args.output or "-"))) == "references"
    options["csl"] = args.csl or (context.config.csl if is_references else None)
    if not scope.ids:
        is_queue = not (args.query or args.list or args.all)
        tell("The queue is empty. Give a QUERY, or --all." if is_queue else "No paper matches.")
    if args.output not in (None, "-"):
        report = export.write(args.output, scope, overwrite=args.force, **options)
        tell(
            f"Wrote {counted(report.papers)} to {user_path(args.output)} as {report.format}{_with_notes(report.notes)}."
        )
    elif args.clipboard:
        pieces: list[str] = []
        report = export.stream(pieces.append, scope, **options)
        to_clipboard("".join(pieces))
        tell(f"Copied {counted(report.papers)}{_with_notes(report.notes)}.")
    else:
        clear_progress()
        as_shown = printable if sys.stdout.isatty() else str
        report = export.stream(lambda piece: sys.stdout.write(as_shown(piece)), scope, **options)
        if report.notes:
            tell(f"Exported {counted(report.papers)}{_with_notes(report.notes)}.")
    for warning in report.warnings:
        tell(warning)


def _with_notes(notes: int) -> str:
    return f", with {counted(notes, 'note')} of yours (--no-notes leaves them out)" if notes else ""


def to_clipboard(text: str) -> None:
    copied = copy(text)
    if sys.stderr.isatty():  # OSC 52 asks the terminal itself, which works over SSH
        sys.stderr.write(f"\x1b]52;c;{b64encode(text.encode()).decode()}\a")
    elif not copied:
        raise ShortlistError("There is no clipboard here. Write to a file with -o.")


def _vault(context: Context, args: Namespace) -> None:
    export = context.library.export
    scope = export.scope(" ".join(args.query), everything=args.all) if args.query or args.all else export.mine()
    _tell_corrections(scope.corrections)
    report = export.vault(args.folder, scope)
    say(f"Wrote {counted(report.written, 'note')}; {report.unchanged:,} unchanged.")
