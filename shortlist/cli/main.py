"""The `shortlist` command: runs one command, and turns failures into one line."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module

from shortlist import __version__
from shortlist.cli.arguments import Context, Parser, protect_terms
from shortlist.cli.output import tell
from shortlist.errors import ShortlistError, reason
from shortlist.system.log import unexpected

# Each has a NAME_commands.py.
_GROUPS = "search show import news reading pdf edit list export draft sync maintenance serving".split()
_EXAMPLES = """\
examples:
  shortlist                                 open the app
  shortlist import --samples                try it with 38 abstracts
  shortlist search spikng venue:iclr        typos are forgiven
  shortlist mark queued deeptage2025
  shortlist export -o reading.md            the queue, as Markdown

`shortlist COMMAND --help` shows a command's options and examples."""


def build_parser(command: str = "") -> Parser:
    """The parser for `command`, or for them all. Loading all of them takes longer than a search."""
    parser = Parser(
        prog="shortlist",
        description="From three thousand abstracts to the twenty you will read. With no command, opens the app.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"shortlist {__version__}", help="show the version")
    parser.set_defaults(run=_open_app, library=None)
    commands = parser.commands()
    for group in sorted(_GROUPS, key=lambda group: group != command):
        if command not in commands.names:
            import_module(f"shortlist.cli.{group}_commands").register(commands)
    return parser


def _open_app(context: Context, args: Namespace) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ShortlistError("The app needs a terminal. `shortlist --help` lists the commands for scripts.")
    from shortlist.tui.app import run  # no other command needs Textual

    run(context.library, context.config)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        words = protect_terms(sys.argv[1:] if argv is None else argv)
        command = words[2:] if words[:1] == ["--library"] else words
        args = build_parser(command[0] if command else "search").parse_args(words)  # the app needs no command
        with closing(Context(args.library)) as context:
            status = args.run(context, args)
        sys.stdout.flush()
    except ShortlistError as error:
        tell(f"shortlist: {error}")
        return 1
    except MemoryError:
        tell("shortlist: This machine ran out of memory. What was finished is saved; try fewer papers at a time.")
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
    except Exception as error:
        tell(f"shortlist: {unexpected(error)}")
        return 1
    return int(status or 0)
