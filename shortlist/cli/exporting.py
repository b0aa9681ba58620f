"""Commands that take papers out: documents, citations and an Obsidian vault."""

from __future__ import annotations

import sys
from argparse import Namespace
from base64 import b64encode

from shortlist.cli.arguments import Commands
from shortlist.cli.context import Context
from shortlist.cli.output import clear_progress, say, tell
from shortlist.errors import ShortlistError
from shortlist.exporters.options import FORMATS, GROUPS, STYLES, ExportOptions, format_for
from shortlist.files import user_path
from shortlist.search.query import narrowed, parse
from shortlist.text.controls import printable
from shortlist.text.wording import counted, searched_for


def register(commands: Commands) -> None:
    examples: tuple[str, ...] = (
        "export -o reading.md",
        "export tag:thesis -o thesis.bib",
        "export list:seminar --style agenda",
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
    parser.add_argument("--group-by", choices=GROUPS, help="sections, with a table of contents")
    parser.add_argument("--template", metavar="FILE", help="your own Jinja template")
    parser.add_argument("--title", metavar="TEXT", help="the document's heading")
    parser.add_argument("--no-abstracts", action="store_true", help="leave abstracts out")
    parser.add_argument("--no-notes", action="store_true", help="leave your notes out")
    parser.set_defaults(parser=parser)

    examples = ("vault ~/Notes/Papers", "vault ~/Notes/Papers has:note")
    parser = commands.add("vault", _vault, "write one note per paper into an Obsidian vault", *examples)
    parser.add_argument("folder", metavar="FOLDER")
    parser.query("the papers to write; without one, those you have kept, noted, tagged, rated or listed")
    parser.add_argument("--all", action="store_true", help="the whole library")


def _matching(context: Context, query: str) -> list[int]:
    library = context.library
    for name in parse(query).wanted("list"):
        library.lists.get(name)  # a misspelt list should not export as an empty one
    if corrections := library.finder.find(query, 1).corrections:
        tell(searched_for(corrections).capitalize())
    return library.finder.for_export(query)


def _export(context: Context, args: Namespace) -> None:
    if args.query and (args.all or args.paper):
        args.parser.error("give a QUERY, or --all, or --paper, but only one of them")
    library = context.library
    query = narrowed(" ".join(args.query), {"list": [args.list] if args.list else []})
    if args.paper:
        ids = list(dict.fromkeys(library.get(each).id for each in args.paper))
    elif args.all:
        ids = library.finder.for_export("", library.papers.all_ids())
    else:
        ids = _matching(context, query) if args.query or args.list else library.states.queue()
    lists = parse(query).wanted("list")
    list_name = library.lists.get(lists[0]).name if len(lists) == 1 else None
    output = user_path(args.output) if args.output not in (None, "-") else None
    options = ExportOptions(
        format=args.format or (format_for(output) if output else None) or FORMATS[0],
        style=args.style,
        group_by=args.group_by,
        abstracts=not args.no_abstracts,
        notes=not args.no_notes,
        template=user_path(args.template) if args.template else None,
        title=args.title or list_name or "Reading list",
        list_name=list_name,
        whole_library=args.all,
    )
    if not ids:
        tell("No paper matches." if query or args.all else "The queue is empty. Give a QUERY, or --all.")
    if output:
        library.exporter.write(ids, options, output, overwrite=args.force)
        noted = len(set(library.finder.find("has:note").ids).intersection(ids)) if options.notes else 0
        private = f", with {counted(noted, 'note')} of yours (--no-notes leaves them out)" * bool(noted)
        tell(f"Wrote {counted(len(ids))} to {output} as {options.format}{private}.")
    elif args.clipboard:
        _copy("".join(library.exporter.render(ids, options)))
        tell(f"Copied {counted(len(ids))}.")
    else:
        clear_progress()
        pieces = library.exporter.render(ids, options)
        sys.stdout.writelines(map(printable, pieces) if sys.stdout.isatty() else pieces)


def _copy(text: str) -> None:
    from shortlist.desktop import copy

    copied = copy(text)
    if sys.stderr.isatty():  # OSC 52 asks the terminal itself, which works over SSH
        sys.stderr.write(f"\x1b]52;c;{b64encode(text.encode()).decode()}\a")
    elif not copied:
        raise ShortlistError("There is no clipboard here. Write to a file with -o.")


def _vault(context: Context, args: Namespace) -> None:
    library = context.library
    ids = _matching(context, " ".join(args.query)) if args.query or args.all else library.finder.kept()
    if not ids:
        raise ShortlistError("There is nothing to write. Queue or note some papers, or give a QUERY or --all.")
    report = library.exporter.vault(ids, user_path(args.folder))
    say(f"Wrote {counted(report.written, 'note')}; {report.unchanged:,} unchanged.")
