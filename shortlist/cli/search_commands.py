"""Commands that search, and keep saved searches."""

import sys
from argparse import Namespace

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.output import print_json, print_papers, print_table, say, tell
from shortlist.text.display import counted, searched_for

_LIMIT = 50
_LANGUAGE = """\
  words        ranked; typos and accents are forgiven      "a phrase"    -unwanted
  venue:icml,iclr    year:2023..2025    author:kepes    title:    abstract:    note:
  tag:ml/snn    -tag:done    status:queued    rating:4..    list:NAME    decision:oral
  keyword:    source:    has:note    has:code    sort:year
  text:"in the PDF"    highlight:    cites:KEY    cited-by:KEY    cited-by:kept
  added:7d    read:2026-03    links-to:KEY    follow:cs.LG"""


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


def _search(context: Context, args: Namespace) -> None:
    library = context.library
    saved = [library.saved_searches.get(args.saved)] if args.saved else []
    matches = library.searches.find(" ".join([*saved, *args.query]), args.limit, partial=True)
    papers = library.searches.papers(matches)
    with_pdf = [] if args.json else [paper for paper in papers if paper.pdf]
    passages = library.pdfs.passages(with_pdf, matches.marks) if with_pdf else {}
    found_at = {paper: f"p. {each.printed_page}: {each.text}" for paper, each in passages.items()}
    if matches.by_meaning and not args.json:
        sentences = library.meaning.sentences(matches.question, matches.by_meaning)
        found_at |= {paper: f"by meaning: {sentence}" for paper, sentence in sentences.items()}
    if args.json:
        print_json([p.as_json() | ({"by_meaning": True} if p.id in matches.by_meaning else {}) for p in papers])
    else:
        print_papers(papers, False, beneath=found_at)
    shown, total = len(matches.full), matches.total
    notes = [
        f"{shown:,} of {counted(total)} (--limit shows more)" if shown < total else counted(total),
        f"{len(matches.partial)} partial" if matches.partial else "",
        matches.advice or searched_for(matches.corrections),
    ]
    if not matches.ids and not library.papers.any():
        tell(f"The library {context.path} is empty. Try `shortlist import --samples`.")
    elif not args.json or matches.corrections or matches.advice:
        tell(" · ".join(filter(None, notes)))


def _saved(context: Context, args: Namespace) -> None:
    saved = context.library.saved_searches.all()
    if args.json:
        print_json(saved)
        return
    new = {each.name: each.shown for each in context.library.news.all("search")} if sys.stdout.isatty() else {}
    rows = ((name, query, new.get(name, "")) for name, query in saved.items())
    print_table(rows, "No search is saved. Try `shortlist saved add NAME QUERY`.")


def _save(context: Context, args: Namespace) -> None:
    context.library.saved_searches.set(args.name, " ".join(args.query))
    say(f"Saved the search {args.name}.")


def _unsave(context: Context, args: Namespace) -> None:
    context.library.saved_searches.delete(args.name)
    say(f"Removed the saved search {args.name}.")
