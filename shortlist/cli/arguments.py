"""What a command works with: its declared arguments, the configuration and the library."""

from __future__ import annotations

import argparse
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from shortlist.cli.output import clear_progress, show_progress, tell
from shortlist.frontend import config
from shortlist.library import Library
from shortlist.text.display import counted


class Context:
    def __init__(self, library: str | None) -> None:
        self.config = config.load(config.config_path())
        self.path = self.config.library_path(library)

    @cached_property
    def library(self) -> Library:
        library = Library.open(self.path, services=self.config.services, model=self.config.model)
        library.searches.report_indexing(show_progress)
        if library.drafts_taken_in:
            tell(f"Saved {counted(library.drafts_taken_in, 'note')} that had been left unfinished.")
        return library

    def ids(self, args: Namespace) -> list[int]:
        """The papers named by the arguments of `Parser.papers`."""
        if not args.papers and args.matching is None:
            args.parser.error("name at least one PAPER, or give --matching QUERY")
        named = sys.stdin.read().split() if args.papers == ["-"] else args.papers
        ids = [self.library.get(each).id for each in named]
        if args.matching is not None:
            matches = self.library.searches.as_typed(args.matching)
            if not matches.ids:
                tell(matches.advice or f"No paper matches {args.matching!r}. Here words count only as typed.")
            ids += matches.ids
        return list(dict.fromkeys(ids))

    def close(self) -> None:
        if "library" in vars(self):
            self.library.close()
        clear_progress()


Run = Callable[[Context, argparse.Namespace], int | None]

_SHORT_OPTIONS = ("-h", "-o")
_GUARD = "\0"  # no real argument can hold it


class Parser(argparse.ArgumentParser):
    """Every command takes `--library`, wherever it stands."""

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)
        self.add_argument("--library", metavar="FILE", default=argparse.SUPPRESS, help="the library to use")

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        parsed, extra = self.parse_known_args(args, namespace)
        # argparse ends a list of words at the first option, but people put options anywhere.
        rest = getattr(parsed, "rest", None)
        if extra and (rest is None or any(word.startswith("--") for word in extra)):
            self.error(f"unrecognized arguments: {' '.join(extra).replace(_GUARD, '')}")
        if rest:
            setattr(parsed, rest, [*getattr(parsed, rest), *extra])
        for name, value in vars(parsed).items():
            if isinstance(value, str):
                setattr(parsed, name, value.removeprefix(_GUARD))
            elif isinstance(value, list):
                setattr(parsed, name, [word.removeprefix(_GUARD) if isinstance(word, str) else word for word in value])
        return parsed

    def commands(self) -> Commands:
        return Commands(self)

    def words(self, name: str, metavar: str, nargs: str, help: str) -> None:
        """The command's last argument, which takes any number of words."""
        self.add_argument(name, metavar=metavar, nargs=nargs, help=help)
        self.set_defaults(rest=name)

    def query(self, help: str = "words and filters") -> None:
        self.words("query", "QUERY", "*", help)

    def paper(self) -> None:
        self.add_argument("paper", metavar="PAPER", help="an id or a key")

    def papers(self) -> None:
        self.words("papers", "PAPER", "*", "ids or keys; - reads them from standard input")
        self.add_argument("--matching", metavar="QUERY", help="every paper that has QUERY's words as typed")
        self.set_defaults(parser=self)

    def json(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON")

    def limit(self, default: int) -> None:
        self.add_argument("--limit", type=count, default=default, metavar="N", help=f"at most N papers ({default})")

    def dry_run(self) -> None:
        self.add_argument("--dry-run", action="store_true", help="report what would happen, and change nothing")

    def force(self) -> None:
        self.add_argument("--force", action="store_true", help="replace the file if it exists")


class Commands:
    def __init__(self, parent: Parser) -> None:
        self.parent = parent
        self.names: set[str] = set()
        self._parsers = parent.add_subparsers(title="commands", metavar="COMMAND")

    def add(self, name: str, run: Run | None, help: str, *examples: str, more: str = "") -> Parser:
        self.names.add(name)
        shown = "".join(f"\n  shortlist {example}" for example in examples)
        parser = self._parsers.add_parser(
            name,
            prog=f"{self.parent.prog} {name}",
            help=help,
            description=f"{help[0].upper()}{help[1:]}.\n\n{more}".strip(),
            epilog=f"examples:{shown}" if shown else None,
        )
        if run:
            parser.set_defaults(run=run)
        return parser


def count(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number


def protect_terms(argv: Sequence[str]) -> list[str]:
    """`argv` with a guard before each word that only looks like an option, as in `search -survey`."""
    return [
        _GUARD + w if re.match(r"-[^-]", w) and w not in _SHORT_OPTIONS and not w[1:].isdigit() else w for w in argv
    ]
