"""What a command works with: the configuration, and the library once it is needed."""

from __future__ import annotations

import sys
from functools import cached_property
from typing import TYPE_CHECKING

from shortlist import config
from shortlist.cli.output import clear_progress, show_progress, tell
from shortlist.errors import ShortlistError
from shortlist.library import Library
from shortlist.search.query import parse
from shortlist.text.wording import searched_for

if TYPE_CHECKING:
    import argparse

    from shortlist.online.client import Online


def _configuration() -> config.Config:
    if not (path := config.config_path()).exists():
        return config.Config()
    from shortlist.online.services import DEFAULT_URLS
    from shortlist.tui.actions import ACTIONS

    return config.load(path, actions=ACTIONS, services=DEFAULT_URLS)


class Context:
    def __init__(self, library: str | None) -> None:
        self.config = _configuration()
        self.path = self.config.library_path(library)

    @cached_property
    def library(self) -> Library:
        library = Library.open(self.path)
        library.index.progress = show_progress
        return library

    @property
    def online(self) -> Online:
        return self.library.online(self.config.services)

    def ids(self, args: argparse.Namespace) -> list[int]:
        """The papers named by the arguments of `Parser.papers`."""
        if not args.papers and args.matching is None:
            args.parser.error("name at least one PAPER, or give --matching QUERY")
        named = sys.stdin.read().split() if args.papers == ["-"] else args.papers
        matching = self._all_matching(args.matching) if args.matching is not None else []
        return list(dict.fromkeys([*(self.library.get(each).id for each in named), *matching]))

    def _all_matching(self, text: str) -> list[int]:
        """An unset shell variable in the query must not turn a change to a few papers into one to all."""
        query = parse(text)
        if query.incomplete or not (query.free or query.clauses):
            raise ShortlistError(f"--matching {text!r} is empty or half-typed. For every paper, give id:1..")
        matches = self.library.finder.find(text)
        if remark := matches.advice or searched_for(matches.corrections):
            tell(remark)
        return matches.ids

    def close(self) -> None:
        if "library" in vars(self):
            self.library.close()
        clear_progress()
