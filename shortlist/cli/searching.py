"""`shortlist search`. It is the command that people wait for most often, so it loads as little as it can."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shortlist.cli.output import print_headlines, print_json, print_papers, print_table, say, tell
from shortlist.errors import ShortlistError
from shortlist.text.wording import counted, searched_for

if TYPE_CHECKING:
    from argparse import Namespace

    from shortlist.cli.arguments import Commands
    from shortlist.cli.context import Context

_LIMIT = 50
_LANGUAGE = """\
  words        ranked; typos and accents are forgiven      "a phrase"    -unwanted
  venue:icml,iclr    year:2023..2025    author:kepes    title:    abstract:    note:
  tag:ml/snn    -tag:done    status:queued    rating:4..    list:NAME    decision:oral
  keyword:    source:    has:note    has:code    sort:year"""


def register(commands: Commands) -> None:
    examples = ("search spikng nets year:2025 -survey", """search '"flow matching"' --limit 5 --json""")
    parser = commands.add("search", _search, "search the library", *examples, more=_LANGUAGE)
    parser.query()
    parser.add_argument("--saved", metavar="NAME", help="start from a saved search")
    parser.limit(_LIMIT)
    parser.json()

    parser = commands.add("saved", _saved, "list, add or remove saved searches", "saved add snn spiking year:2024..")
    parser.json()
    saved = parser.commands()
    parser = saved.add("add", _save, "save a search under a name")
    parser.add_argument("name", metavar="NAME")
    parser.words("query", "QUERY", "+", "words and filters")
    saved.add("remove", _unsave, "forget a saved search").add_argument("name", metavar="NAME")


def search(context: Context, words: Sequence[str], limit: int = _LIMIT, *, as_json: bool = False) -> None:
    library = context.library
    matches = library.finder.find(" ".join(words), limit, partial=True)
    total, partial = matches.total, matches.partial
    if as_json:
        print_papers(library.papers.get(matches.ids, partial), as_json)
    else:
        print_headlines(library.papers.headlines(matches.ids, partial))
    shown = len(matches.full)
    notes = [
        f"{shown:,} of {counted(total)} (--limit shows more)" if shown < total else counted(total),
        f"{len(partial)} partial" if partial else "",
        matches.advice or searched_for(matches.corrections),
    ]
    if not matches.ids and not library.papers.any():
        tell(f"The library {context.path} is empty. Try `shortlist import --samples`.")
    elif not as_json or matches.corrections:
        tell(" · ".join(filter(None, notes)))


def _search(context: Context, args: Namespace) -> None:
    words = list(args.query)
    if args.saved:
        saved = {name.casefold(): query for name, query in context.library.saved_searches.all().items()}
        if args.saved.casefold() not in saved:
            raise ShortlistError(f"There is no saved search {args.saved!r}. `shortlist saved` lists them.")
        words.insert(0, saved[args.saved.casefold()])
    search(context, words, args.limit, as_json=args.json)


def _saved(context: Context, args: Namespace) -> None:
    saved = context.library.saved_searches.all()
    if args.json:
        print_json(saved)
    else:
        print_table(saved.items(), "No search is saved. Try `shortlist saved add NAME QUERY`.")


def _save(context: Context, args: Namespace) -> None:
    context.library.saved_searches.set(args.name, " ".join(args.query))
    say(f"Saved the search {args.name}.")


def _unsave(context: Context, args: Namespace) -> None:
    context.library.saved_searches.delete(args.name)
    say(f"Removed the saved search {args.name}.")
