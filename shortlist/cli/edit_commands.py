"""Commands that change papers: status, rating, tags, notes and details."""

import sys
from argparse import Namespace
from dataclasses import asdict
from functools import partial

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.output import print_json, print_mapping, print_table, say, say_changed, say_removed, tell
from shortlist.errors import ShortlistError
from shortlist.frontend.desktop import run_editor
from shortlist.model import EDITABLE, KINDS, STATUSES
from shortlist.text.display import counted, shortened
from shortlist.text.metadata.dates import local_time

_NAMES = "separated by ; each as Given Family, as Family, Given, as {An Organisation}, or as others"
_FIELD_HELP = {"authors": _NAMES, "editors": _NAMES, "keywords": "separated by ;", "kind": ", ".join(KINDS)}


def register(commands: Commands) -> None:
    examples: tuple[str, ...] = ("mark queued 12 deeptage2025", "mark dismissed --matching 'survey venue:icml'")
    parser = commands.add("mark", _mark, "set the status of papers", *examples)
    parser.add_argument("status", metavar="STATUS", type=str.lower, choices=STATUSES, help=", ".join(STATUSES))
    parser.papers()

    parser = commands.add(
        "own", _own, "say that papers are yours already, so that Triage skips them", "own --matching source:thesis"
    )
    parser.papers()
    parser.add_argument("--remove", action="store_true", help="let Triage offer them again")

    parser = commands.add("rate", _rate, "rate papers", "rate 4 deeptage2025")
    parser.add_argument("stars", metavar="STARS", type=int, choices=range(6), help="1 to 5, or 0 for no rating")
    parser.papers()

    parser = commands.add(
        "tag", _tags, "add, remove, rename and list tags", "tag add ml/snn 12 14", "tag rename snn ml/snn"
    )
    parser.json()
    tag = parser.commands()
    for name, run, help in (("add", _tag, "tag papers"), ("remove", _untag, "take a tag off papers")):
        parser = tag.add(name, run, help)
        parser.add_argument("tag", metavar="TAG")
        parser.papers()
    tag.add("list", _tags, "list the tags").json()
    parser = tag.add("rename", _rename_tag, "rename a tag, or merge it into another")
    parser.add_argument("old", metavar="OLD")
    parser.add_argument("new", metavar="NEW")
    tag.add("delete", _delete_tag, "take a tag off every paper").add_argument("tag", metavar="TAG")

    examples = ('note 12 "Compare with table 3"', "note 12", "note 12 --history", "note 12 --restore 1")
    parser = commands.add("note", _note, "add to a paper's note, or edit it", *examples)
    parser.paper()
    parser.words("text", "TEXT", "*", "text to append; - reads standard input; none opens $EDITOR")
    parser.add_argument("--history", action="store_true", help="show the note's earlier versions")
    parser.add_argument("--restore", type=int, metavar="N", help="bring back version N of --history")

    parser = commands.add("recover", _recover, "list or bring back notes and remarks", "recover", "recover 3")
    parser.add_argument("numbers", metavar="N", type=int, nargs="*", help="a note's number in the list")
    parser.add_argument("--all", action="store_true", help="bring them all back")
    parser.json()

    examples = ('edit 12 --title "Attention Is All You Need" --authors "Ashish Vaswani; Noam Shazeer"',)
    parser = commands.add("edit", _edit, "correct a paper's details", *examples, more="An empty value clears a field.")
    parser.paper()
    for field in EDITABLE:
        flags = [f"--{field.replace('_', '-')}", *(["--type"] if field == "kind" else [])]
        parser.add_argument(*flags, help=_FIELD_HELP.get(field))
    parser.set_defaults(parser=parser)

    commands.add(
        "remove", _remove, "remove papers from the library", "remove 12", "remove --matching status:dismissed"
    ).papers()
    commands.add("undo", _undo, "take back the last action", "undo")
    commands.add("redo", _redo, "do the last undone action again", "redo")


def _mark(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    say_changed(f"Marked {{}} {args.status}.", context.library.set_status(ids, args.status), len(ids))


def _own(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    message = "Triage may offer {} again." if args.remove else "Marked {} as yours."
    say_changed(message, context.library.states.set_own(ids, not args.remove), len(ids))


def _rate(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    say_changed(f"Gave {{}} {counted(args.stars, 'star')}.", context.library.rate(ids, args.stars or None), len(ids))


def _tag(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    say_changed("Tagged {}.", context.library.tags.change(ids, add=args.tag), len(ids))


def _untag(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    say_changed("Took the tag off {}.", context.library.tags.change(ids, remove=args.tag), len(ids))


def _tags(context: Context, args: Namespace) -> None:
    print_mapping(context.library.tags.counts(), args.json, "There are no tags yet. Try `shortlist tag add TAG PAPER`.")


def _rename_tag(context: Context, args: Namespace) -> None:
    context.library.tags.rename(args.old, args.new)
    say(f"Renamed the tag {args.old} to {args.new}.")


def _delete_tag(context: Context, args: Namespace) -> None:
    context.library.tags.delete(args.tag)
    say(f"Deleted the tag {args.tag}.")


def _note(context: Context, args: Namespace) -> None:
    notes, paper = context.library.notes, context.library.get(args.paper)
    if args.history:
        versions = notes.versions(paper.id)
        shown = (f"[{n}] until {local_time(each.replaced_at)}\n{each.text}\n" for n, each in enumerate(versions, 1))
        say("\n".join(shown) or "This note has no earlier versions.")
    elif args.restore is not None:
        notes.restore(paper, args.restore)
        say(f"Brought back version {args.restore} of the note on {paper.key}.")
    elif args.text:
        context.library.append_note(paper, sys.stdin.read().rstrip("\n") if args.text == ["-"] else " ".join(args.text))
        say(f"Added to the note on {paper.key}.")
    elif warning := context.library.drafts.open(paper).edit_with(partial(run_editor, context.config.editor)):
        tell(warning)


def _recover(context: Context, args: Namespace) -> None:
    notes = context.library.notes
    orphans = notes.orphans()
    if chosen := [each.id for each in orphans] if args.all else args.numbers:
        for number in chosen:
            if number not in {each.id for each in orphans} - {each.id for each in notes.orphans()}:  # back already
                paper = notes.recover(number)
                say(f"Brought back the note on {paper.key}." if paper else "Brought back the list's description.")
    elif args.json:
        print_json([asdict(each) for each in orphans])
    else:
        rows = ((n.id, local_time(n.since), shortened(n.title, 40), shortened(n.text, 60)) for n in orphans)
        print_table(rows, "There is nothing to recover.")


def _edit(context: Context, args: Namespace) -> None:
    fields = {field: value for field in EDITABLE if (value := getattr(args, field)) is not None}
    if not fields:
        args.parser.error("give at least one field, such as --title")
    for each in context.library.edit(args.paper, **fields):
        tell(each.passing)
    say(f"Set the {', '.join(fields)}.")


def _remove(context: Context, args: Namespace) -> None:
    ids = context.ids(args)
    notes = context.library.notes.count(ids)
    say_removed(context.library.remove(ids), notes)


def _undo(context: Context, args: Namespace) -> None:
    if not (action := context.library.undo()):
        raise ShortlistError("There is nothing to undo.")
    say(f"Undid: {action}.")


def _redo(context: Context, args: Namespace) -> None:
    if not (action := context.library.redo()):
        raise ShortlistError("There is nothing to redo.")
    say(f"Redid: {action}.")
