"""The `shortlist` command: runs one command, and turns failures into one line."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from contextlib import closing

from shortlist.cli.context import Context
from shortlist.cli.output import tell
from shortlist.cli.searching import search
from shortlist.errors import ShortlistError, reason


def _run(words: Sequence[str]) -> int | None:
    # A search with no option has nothing to parse, and argparse would take longer than the search.
    if words[:1] == ["search"] and not any(word.startswith("-") for word in words):
        with closing(Context(None)) as context:
            search(context, words[1:])
        return 0
    from shortlist.cli.parsing import parsed

    args = parsed(words)
    with closing(Context(args.library)) as context:
        status: int | None = args.run(context, args)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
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
