"""Commands for the orders that the user keeps by hand: the queue and named lists."""

from argparse import Namespace
from dataclasses import asdict, replace

from shortlist.cli.arguments import Commands, Context, Parser, Run, count
from shortlist.cli.output import print_json, print_papers, print_table, say, say_changed, tell
from shortlist.text.display import counted


def register(commands: Commands) -> None:
    def place(parser: Parser) -> None:
        parser.paper()
        parser.add_argument("place", metavar="PLACE", type=count, help="its new place; 1 is first")

    parser = commands.add("queue", _queue, "show or reorder the reading queue", "queue", "queue move deeptage2025 1")
    parser.json()
    place(parser.commands().add("move", _move_in_queue, "move a paper within the queue"))

    examples = ("list add seminar 12 --date 2027-03-03 --presenter Ada", "list show seminar", "export list:seminar")
    parser = commands.add("list", _lists, "keep named reading lists", *examples)
    parser.json()
    lists = parser.commands()

    def named(name: str, run: Run, help: str) -> Parser:
        parser = lists.add(name, run, help)
        parser.add_argument("name", metavar="NAME")
        return parser

    named("show", _show, "show a list's papers in order").json()
    named("create", _create, "start a list").add_argument("--description", default="", metavar="TEXT")
    named("rename", _rename, "rename a list").add_argument("new", metavar="NEW")
    named("describe", _describe, "set a list's description").words("text", "TEXT", "+", "the description")
    named("query", _set_query, "say which papers are candidates for a list").words(
        "query", "QUERY", "*", "none clears it"
    )
    named("delete", _delete, "delete a list; its papers stay in the library")
    parser = named("add", _add, "add papers to a list, which is created if need be")
    parser.papers()
    parser.add_argument("--remark", default="", metavar="TEXT", help="a remark for each of them")
    parser.add_argument("--date", help='of the session, such as 2027-03-03 or "2027-03-03 14:00"; "" clears it')
    parser.add_argument("--presenter", metavar="NAME")
    parser.add_argument("--section", metavar="TEXT", help="its heading in the agenda")
    named("remove", _remove, "take papers off a list").papers()
    named("pass", _pass_over, "say that papers are not for a list, so that it learns").papers()
    place(named("move", _move, "move a paper within a list"))
    parser = named("remark", _remark, "set the remark on an entry")
    parser.paper()
    parser.words("text", "TEXT", "*", "the remark; none clears it")


def _queue(context: Context, args: Namespace) -> None:
    print_papers(queue := context.library.queue(), args.json)
    if not queue and not args.json:
        tell("The queue is empty. Add to it with `shortlist mark queued PAPER`.")


def _move_in_queue(context: Context, args: Namespace) -> None:
    context.library.move_in_queue(args.paper, args.place)
    _queue(context, args)


def _lists(context: Context, args: Namespace) -> None:
    lists = context.library.lists.all()
    arrivals = {each.name: len(context.library.lists.arrivals(each.name)) for each in lists}
    if args.json:
        print_json([asdict(each) | {"arrivals": arrivals[each.name]} for each in lists])
    else:
        new = {name: counted(papers, "new candidate") for name, papers in arrivals.items() if papers}
        rows = ((each.name, counted(each.size), each.description, new.get(each.name, "")) for each in lists)
        print_table(rows, "There are no lists yet. Try `shortlist list add NAME PAPER`.")


def _show(context: Context, args: Namespace) -> None:
    library = context.library
    entries = library.lists.entries(args.name)
    project = library.lists.get(args.name)
    for line in filter(None, () if args.json else (project.description, project.sources)):
        tell(line)
    papers = library.papers.get(entries)
    if args.json:
        said = ("remark", "date", "presenter", "section")
        print_json([paper.as_json() | {name: getattr(entries[paper.id], name) for name in said} for paper in papers])
        return
    # In a pipe the remark keeps its column, and the rest follows it.
    plans = {paper: replace(entry, remark="").line for paper, entry in entries.items() if entry.plan}
    print_papers(papers, False, {paper: entry.remark for paper, entry in entries.items()}, plans)
    if not entries:
        tell("This list is empty. Add to it with `shortlist list add NAME PAPER`.")


def _create(context: Context, args: Namespace) -> None:
    context.library.lists.create(args.name, args.description)
    say(f"Created the list {args.name}.")


def _rename(context: Context, args: Namespace) -> None:
    context.library.lists.rename(args.name, args.new)
    say(f"Renamed the list {args.name} to {args.new}.")


def _describe(context: Context, args: Namespace) -> None:
    context.library.lists.describe(args.name, " ".join(args.text))
    say(f"Described the list {args.name}.")


def _set_query(context: Context, args: Namespace) -> None:
    context.library.lists.set_query(args.name, " ".join(args.query))
    say("Set the query. `shortlist suggest --list NAME` ranks what it finds." if args.query else "Cleared the query.")


def _delete(context: Context, args: Namespace) -> None:
    context.library.lists.delete(args.name)
    say(f"Deleted the list {args.name}. Its papers are still in the library.")


def _add(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    plan = {name: text for name in ("date", "presenter", "section") if (text := getattr(args, name)) is not None}
    added = context.library.lists.add(args.name, ids, args.remark, **plan)
    if plan and added < len(ids):
        say(f"Set the {', '.join(plan)} of {counted(len(ids))} in {args.name}.")
    else:
        say_changed(f"Added {{}} to {args.name}.", added, len(ids))


def _remove(context: Context, args: Namespace) -> None:
    say(f"Took {counted(context.library.lists.remove(args.name, context.ids(args)))} off {args.name}.")


def _pass_over(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    say_changed(f"Passed over {{}} for {args.name}.", context.library.lists.pass_over(args.name, ids), len(ids))


def _move(context: Context, args: Namespace) -> None:
    context.library.lists.move_to(args.name, args.paper, args.place)
    _show(context, args)


def _remark(context: Context, args: Namespace) -> None:
    context.library.lists.remark(args.name, args.paper, " ".join(args.text))
    say("Set the remark." if args.text else "Cleared the remark.")
