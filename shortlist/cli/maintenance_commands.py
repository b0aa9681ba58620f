"""Commands that keep a library in order: duplicates, venues, backups and checks."""

from argparse import Namespace
from dataclasses import asdict

import shtab

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.output import print_json, print_mapping, print_papers, print_table, say, show_progress, tell
from shortlist.library import Library
from shortlist.text.display import counted, shortened


def register(commands: Commands) -> None:
    examples = (
        "duplicates",
        "duplicates merge 12 340",
        "duplicates apart 12 340",
        "duplicates merged",
        "duplicates split 3",
    )
    parser = commands.add("duplicates", _duplicates, "settle doubtful pairs, or take a merge apart", *examples)
    parser.json()
    pair = parser.commands()
    parser = pair.add("merge", _merge, "merge two papers, keeping both notes")
    parser.add_argument("first", metavar="KEEP")
    parser.add_argument("second", metavar="DROP")
    parser = pair.add("apart", _apart, "say that two papers are different")
    parser.add_argument("first", metavar="PAPER")
    parser.add_argument("second", metavar="OTHER")

    parser = pair.add("merged", _merged, "list the records that were merged into a paper, or into any")
    parser.add_argument("paper", metavar="PAPER", nargs="?")
    parser.json()
    parser = pair.add("split", _split, "take a merge apart")
    parser.add_argument("number", metavar="N", type=int, help="its number in `duplicates merged`")

    parser = commands.add("venue", _venues, "list, rename and merge venues", 'venue rename "J Mach Learn Res" JMLR')
    parser.json()
    venue = parser.commands()
    venue.add("list", _venues, "list the venues").json()
    parser = venue.add("rename", _rename_venue, "rename a venue for good, or merge it into another")
    parser.add_argument("old", metavar="OLD")
    parser.add_argument("new", metavar="NEW")

    parser = commands.add("backup", _backup, "write a consistent copy of the library", "backup ~/Backups/papers.db")
    parser.add_argument("file", metavar="FILE")
    parser.force()
    parser = commands.add(
        "restore", _restore, "bring a backup back, setting the library aside", "restore ~/Backups/papers.db"
    )
    parser.add_argument("file", metavar="FILE")

    parser = commands.add(
        "doctor", _doctor, "check the library, its index and its backups", "doctor", "doctor --reindex"
    )
    parser.add_argument("--reindex", action="store_true", help="rebuild the search index")
    parser.json()

    parser = commands.add(
        "completion", _completion, "print a completion script for your shell", "completion bash >> ~/.bashrc"
    )
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh"))
    parser.set_defaults(parser=commands.parent)


def _duplicates(context: Context, args: Namespace) -> None:
    pairs = context.library.duplicates.find()
    if args.json:
        print_json([{"likeness": p.likeness, "first": p.first.as_json(), "second": p.second.as_json()} for p in pairs])
        return
    for pair in pairs:
        say(f"{pair.likeness}% alike")
        print_papers([pair.first, pair.second], as_json=False)
        say("")
    cure = ". Settle one with `shortlist duplicates merge KEEP DROP` or `apart`" if pairs else ""
    tell(f"{counted(len(pairs), 'doubtful pair')}{cure}.")


def _merge(context: Context, args: Namespace) -> None:
    keep, drop = context.library.get(args.first), context.library.get(args.second)
    context.library.duplicates.merge(keep.id, drop.id)
    say(f"Merged {drop.key} into {keep.key}. `shortlist undo` parts them again.")


def _merged(context: Context, args: Namespace) -> None:
    merges = context.library.duplicates.merged(args.paper)
    if args.json:
        print_json([asdict(each) for each in merges])
        return
    keys = {paper.id: paper.key for paper in context.library.papers.get(each.paper_id for each in merges)}
    rows = ((m.id, m.merged_at[:10], f"into {keys[m.paper_id]}", shortened(m.title, 60), m.where) for m in merges)
    print_table(rows, "Nothing has been merged.")


def _split(context: Context, args: Namespace) -> None:
    say(f"{context.library.duplicates.split(args.number).key} is a paper of its own again.")


def _apart(context: Context, args: Namespace) -> None:
    context.library.duplicates.keep_apart(args.first, args.second)
    say("This pair will not be offered again.")


def _venues(context: Context, args: Namespace) -> None:
    print_mapping(context.library.venues.counts(), args.json, "No paper has a venue yet.")


def _rename_venue(context: Context, args: Namespace) -> None:
    context.library.venues.rename(args.old, args.new)
    say(f"{args.old} is now {args.new}, in later imports too.")


def _backup(context: Context, args: Namespace) -> None:
    context.library.backup(args.file, overwrite=args.force)
    say(f"Copied {counted(context.library.papers.count())} to {args.file}.")


def _restore(context: Context, args: Namespace) -> None:
    aside = Library.restore(context.path, args.file)
    say(f"Restored {counted(context.library.papers.count())} from {args.file}.")
    if aside:
        say(f"The library that was there is now {aside}.")
    if waiting := len(context.library.notes.orphans()):
        tell(f"`shortlist recover` lists {counted(waiting, 'note')} that this backup does not have in place.")


def _doctor(context: Context, args: Namespace) -> int:
    findings = Library.doctor(context.path, reindex=args.reindex, progress=show_progress, model=context.config.model)
    if args.json:
        print_json([asdict(finding) for finding in findings])
    else:
        print_table(((finding.level, finding.subject, finding.message) for finding in findings), "")
    return int(any(finding.level == "problem" for finding in findings))


def _completion(context: Context, args: Namespace) -> None:
    print(shtab.complete(args.parser, shell=args.shell))
