"""The weekly round: following sources, fetching from them, and seeing what has come."""

import sys
from argparse import Namespace
from dataclasses import asdict

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.import_commands import print_report
from shortlist.cli.output import print_json, print_papers, print_table, say, show_progress, tell
from shortlist.errors import ShortlistError
from shortlist.frontend.reports import by_reason
from shortlist.text.display import counted

_SOURCES = """\
  cs.LG, cs              an arXiv category, or a whole archive
  journal:ISSN           a journal, through OpenAlex
  "author:NAME"          an author, by name, ORCID or OpenAlex id
  cites:KEY              the papers that cite one in your library
  biorxiv:SUBJECT        a subject of bioRxiv; also medrxiv:SUBJECT
  https://...            a journal's RSS or Atom feed"""


def register(commands: Commands) -> None:
    examples: tuple[str, ...] = ("follow cs.LG --query spiking", "follow biorxiv:neuroscience", "follow --remove cs.LG")
    parser = commands.add("follow", _follow, "follow sources of new papers, or list them", *examples, more=_SOURCES)
    parser.words("sources", "SOURCE", "*", "see above")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--query", metavar="QUERY", help='take only the papers that match, as typed; "" takes all')
    which.add_argument("--remove", action="store_true", help="stop following them")
    parser.add_argument("--list", metavar="NAME", help="follow them for this list, or take them from it")
    parser.set_defaults(parser=parser)

    parser = commands.add("fetch", _fetch, "bring in the new papers of all that you follow", "fetch --tag daily")
    parser.add_argument("--tag", action="append", default=[], metavar="T", help="tag every paper (may be repeated)")
    parser.json()

    parser = commands.add(
        "news", _news, "the inbox: what is new for each list, follow and search", "news", "news cs.LG"
    )
    parser.words("name", "NAME", "*", "show this one's new papers, best first, and count afresh from now")
    parser.limit(20)
    parser.json()

    more = "It starts where the last digest ended, or a week ago. With nothing new it prints nothing, which suits cron."
    examples = ("digest --fetch", "digest --since 30d --limit 10")
    parser = commands.add("digest", _digest, "the best new papers for each list, as Markdown", *examples, more=more)
    parser.add_argument("--fetch", action="store_true", help="fetch first")
    parser.add_argument("--since", metavar="WHEN", help="such as 7d or 2026-03; the next digest is not affected")
    parser.limit(5)
    parser.dry_run()


def _follow(context: Context, args: Namespace) -> None:
    library = context.library
    if args.query is not None and not args.sources:
        args.parser.error("name the SOURCE that --query narrows")
    if args.sources and args.remove:
        library.online.unfollow(args.sources, for_list=args.list)
    elif args.sources:
        library.online.follow(args.sources, query=args.query, for_list=args.list)
    if sys.stdout.isatty():
        rows = [[each.name, each.narrowed_by, each.shown] for each in library.news.all("follow")]
    else:
        rows = [[name] for name in library.online.follows()]
    print_table(rows, "You follow nothing. Try `shortlist follow cs.LG`.")
    if args.sources and not args.remove:
        tell("`shortlist fetch` brings in the new papers.")


def _fetch(context: Context, args: Namespace) -> None:
    print_report(context, context.library.online.fetch(tags=args.tag, progress=show_progress), args)


def _news(context: Context, args: Namespace) -> None:
    library, name = context.library, " ".join(args.name)
    inbox = library.news.inbox()
    arrivals = inbox.sources
    if name:
        if not (named := next((each for each in arrivals if each.name.casefold() == name.casefold()), None)):
            raise ShortlistError(f"There is no list, follow or saved search {name!r}. `shortlist news` lists them.")
        print_papers(library.suggest(named.query, args.limit, for_list=named.for_list), args.json)
        tell(named.shown)
        library.news.note_look(named.kind, named.name)
    elif args.json:
        print_json([asdict(each) for each in arrivals])
    else:
        rows = ((each.name, each.narrowed_by, each.shown) for each in arrivals)
        print_table(rows, "You follow nothing, and no search is saved. Try `shortlist follow cs.LG`.")
        if inbox.new:
            tell(f"{counted(inbox.new, 'new paper')}. `shortlist digest` has the best of them.")


def _digest(context: Context, args: Namespace) -> int:
    library, status = context.library, 0
    if args.fetch and not args.dry_run:
        try:
            for line in by_reason(
                "Skipped", library.online.fetch(progress=show_progress).skipped, 3, whole_paths=False
            ):
                tell(line)
        except ShortlistError as error:  # what came by other ways is still worth a digest
            tell(f"shortlist: {error}")
            status = 1
    digest = library.news.digest(args.limit, since=args.since)
    if digest.new:
        say(library.export.digest(digest).rstrip())
        sys.stdout.flush()  # one that could not be delivered is not counted
    elif sys.stderr.isatty():
        tell("Nothing is new. `--since 30d` looks further back.")
    if not (args.dry_run or args.since):
        library.news.note_digest(digest)
    return status
