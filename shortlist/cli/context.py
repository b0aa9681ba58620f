"""What a command works with: the configuration, and the library once it is needed."""

import sys
from argparse import Namespace
from functools import cached_property

from shortlist import config
from shortlist.cli.output import clear_progress, show_progress, tell
from shortlist.library import Library
from shortlist.text.wording import counted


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
