"""Every action of the app, declared once. The bindings, key bar, help, palette and config all follow.

An action runs the method `do_NAME` of the open tab, or else of a class in `commands/`. This module
does not import Textual, so that the shell can check a config file against it.
"""

from __future__ import annotations

from typing import NamedTuple

TABS = ("library", "queue", "triage", "lists", "stats")
_LISTING = ("library", "queue", "lists")
_PAPER = (*_LISTING, "triage")


class Action(NamedTuple):
    name: str
    keys: str  # separated by commas; empty for an action that only the palette offers
    label: str  # for the key bar
    help: str
    tabs: tuple[str, ...] = TABS


GROUPS = {
    "Find": (
        Action("search", "/", "search", "Search; in a filter pane, find one of its values"),
        Action("filters", "v", "venues", "Go to the venue, year, status and tag panes", ("library",)),
        Action("sort", "s", "sort", "Choose the order", ("library",)),
        Action("similar", "m", "more like this", "Show the papers most like this one", _PAPER),
        Action("searches", "h", "searches", "Pick a saved or recent search"),
        Action("save_search", "S", "save search", "Save this search under a name", ("library",)),
        Action("triage", "T", "triage these", "Triage this search", ("library",)),
        Action("back", "escape", "back", "Go back; clear the selection, search, then filters"),
    ),
    "Decide": (
        Action("queue", "a", "queue", "Queue; the same key again makes it new", _PAPER),
        Action("dismiss", "x", "dismiss", "Dismiss", _PAPER),
        Action("later", "l", "later", "Put off until later", _PAPER),
        Action("begin", "b", "begin", "Begin reading", _PAPER),
        Action("finish", "r", "read", "Mark as read", _PAPER),
        *(Action(f"rate_{n}", str(n), "rate", f"Rate {'★' * n}", _PAPER) for n in range(1, 6)),
        Action("rate_0", "0", "unrate", "Take the rating away", _PAPER),
        Action("select", "space", "select", "Select; actions then work on the selection", _LISTING),
        Action("select_all", "A", "select all", "Select all results, but no partial match", _LISTING),
        Action("interests", "w", "interests", "Say what you are interested in", ("triage",)),
        Action("undo", "u", "undo", "Undo"),
        Action("redo", "ctrl+r", "redo", "Redo"),
    ),
    "Write": (
        Action("note", "n", "note", "Write a note; it is saved as you type", _PAPER),
        Action("note_in_editor", "N", "$EDITOR", "Write the note in your own editor", _PAPER),
        Action("note_history", "H", "versions", "Bring back an earlier version of the note", _PAPER),
        Action("tags", "t", "tags", "Add or remove tags", _PAPER),
        Action("edit", "E", "edit", "Correct the title, authors and other details", _PAPER),
        Action("remove", "delete", "remove", "Remove from the library", _PAPER),
    ),
    "Queue and lists": (
        Action("move_up", "K", "up", "Move earlier", ("queue", "lists")),
        Action("move_down", "J", "down", "Move later", ("queue", "lists")),
        Action("take_off", "d", "take off", "Take off the queue or this list", ("queue", "lists")),
        Action("add_to_list", "L", "add to list", "Add to a named list", _PAPER),
        Action("new_list", "c", "new list", "Create a list", ("lists",)),
        Action("remark", "R", "remark", "Write this entry's remark", ("lists",)),
        Action("manage_list", "M", "edit list", "Rename, describe or delete this list", ("lists",)),
    ),
    "In and out": (
        Action("import", "i", "import", "Import a file or folder"),
        Action("get", "I", "get", "Download a whole conference"),
        Action("add", "+", "add", "Queue a paper by arXiv id, DOI or title"),
        Action("fetch", "F", "fetch", "Fetch what is new in the arXiv categories you follow"),
        Action("follow", "", "follow", "Follow or unfollow arXiv categories"),
        Action("samples", "", "samples", "Load the sample abstracts"),
        Action("cancel", "ctrl+x", "cancel", "Cancel the running import or download"),
        Action("open", "o", "open", "Open the PDF, else the page", _PAPER),
        Action("pdf", "p", "pdf", "Download the PDF", _PAPER),
        Action("copy", "y", "copy", "Copy a key, citation, link or BibTeX", _PAPER),
        Action("export", "e", "export", "Export as Markdown or citations"),
        Action("vault", "", "vault", "Write notes into an Obsidian vault"),
        Action("backup", "", "backup", "Back up the library to a file"),
    ),
    "Tidy": (
        Action("manage_tags", "#", "all tags", "Rename, merge or delete a tag"),
        Action("manage_venues", "V", "rename venue", "Rename or merge a venue"),
        Action("duplicates", "D", "duplicates", "Review doubtful duplicates"),
        Action("remove_import", "", "remove import", "Remove a whole import"),
        Action("forget_search", "", "forget search", "Forget a saved search"),
    ),
    "App": (
        Action("next_tab", "]", "next tab", "Next tab"),
        Action("previous_tab", "[", "previous tab", "Previous tab"),
        Action("theme", "ctrl+t", "theme", "Switch between the dark and light themes"),
        Action("palette", "ctrl+p", "commands", "Find any action by name"),
        Action("help", "?", "help", "Show the keys and the query language"),
        Action("quit", "q", "quit", "Quit"),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}

# These belong to the panes themselves, and cannot be changed.
MOVEMENT = {
    "j k ↓ ↑": "Move, or scroll",
    "PgDn PgUp": "Move a page",
    "g G": "Go to the start, or the end",
    "Tab": "Next pane; in the search box, complete",
    "Enter": "Read the paper; in a filter pane, choose the value",
    "← →": "While reading, the previous or next paper",
}
