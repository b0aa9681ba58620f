"""The `shortlist` command: parses the arguments, runs one command, and turns failures into one line."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Collection, Sequence
from contextlib import closing

from shortlist.cli import annotating, arranging, exporting, finding, importing, upkeep
from shortlist.cli.arguments import Commands, Parser, Version, protect_terms
from shortlist.cli.context import Context
from shortlist.cli.output import tell
from shortlist.errors import ShortlistError, reason

_EXAMPLES = """\
examples:
  shortlist                                 open the app
  shortlist import --samples                try it with 38 abstracts
  shortlist search spikng venue:iclr        typos are forgiven
  shortlist mark queued deeptage2025
  shortlist export -o reading.md            the queue, as Markdown

`shortlist COMMAND --help` shows a command's options and examples."""


def build_parser(wanted: Collection[str] = ()) -> Parser:
    """Declaring every command takes as long as a search, so this stops once it has one that is `wanted`."""
    parser = Parser(
        prog="shortlist",
        description="From three thousand abstracts to the twenty you will read. With no command, opens the app.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action=Version, nargs=0, help="show the version")
    parser.set_defaults(run=_open_app, library=None)
    commands = Commands(parser)
    for group in (finding, importing, annotating, arranging, exporting, upkeep):
        group.register(commands)
        if commands.names.intersection(wanted):
            break
    return parser


def _open_app(context: Context, args: argparse.Namespace) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ShortlistError("The app needs a terminal. `shortlist --help` lists the commands for scripts.")
    gc.disable()  # loading Textual makes many objects and no garbage
    from shortlist.tui.app import run

    gc.freeze()
    run(context.library, context.config)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = protect_terms(sys.argv[1:] if argv is None else argv)
    command = words[2:3] if words[:1] == ["--library"] else words[:1]
    args = build_parser(command or ["search"]).parse_args(words)  # the app needs no command at all
    try:
        with closing(Context(args.library)) as context:
            status = args.run(context, args)
        sys.stdout.flush()
    except ShortlistError as error:
        tell(f"shortlist: {error}")
        return 1
    except KeyboardInterrupt:
        tell("shortlist: Interrupted. What was finished is saved.")
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        if isinstance(error, BrokenPipeError):
            return 0
        tell(f"shortlist: Could not use {error.filename or 'the output'}: {reason(error)}.")
        return 1
    return int(status or 0)
