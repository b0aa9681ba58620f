"""The whole command line, put together from each group of commands."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Collection, Sequence
from importlib import import_module

from shortlist.cli.arguments import Parser, Version, protect_terms
from shortlist.cli.context import Context
from shortlist.errors import ShortlistError

_GROUPS = ("searching", "finding", "importing", "annotating", "arranging", "exporting", "upkeep")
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
    commands = parser.commands()
    for group in _GROUPS:
        import_module(f"shortlist.cli.{group}").register(commands)
        if commands.names.intersection(wanted):
            break
    return parser


def _open_app(context: Context, args: argparse.Namespace) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ShortlistError("The app needs a terminal. `shortlist --help` lists the commands for scripts.")
    gc.disable()  # loading Textual makes many objects and no garbage
    from shortlist.tui.app import run

    gc.freeze()
    gc.set_threshold(2_000)  # widgets do make garbage, and a long collection would delay a key
    run(context.library, context.config)


def parsed(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments, with the command's function as `run`. Wrong usage ends the program."""
    words = protect_terms(argv)
    command = words[2:3] if words[:1] == ["--library"] else words[:1]
    args: argparse.Namespace = build_parser(command or ["search"]).parse_args(words)  # the app needs no command
    return args
