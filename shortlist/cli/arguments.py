"""The pieces from which the commands' arguments are declared."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any

from shortlist.cli.context import Context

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
