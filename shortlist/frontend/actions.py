"""Every action of the app, declared once. The bindings, key bar, help, palette and config all follow.

An action runs the method marked `@handles` in the open tab, or else in a class in `commands/`. This module
does not import Textual, so that the shell can check a config file against it.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from enum import Enum, StrEnum
from functools import cache, partial
from typing import TypeVar, cast


class TabName(StrEnum):
    LIBRARY = "library"
    QUEUE = "queue"
    TRIAGE = "triage"
    LISTS = "lists"
    STATS = "stats"
    READER = "reader"  # it takes the place of a tab while a paper is open


class Section(StrEnum):
    """A heading of the help."""

    FIND = "Find"
    DECIDE = "Decide"
    WRITE = "Write"
    PDFS = "PDFs"
    READER = "In the reader"
    ARRANGE = "Queue and lists"
    EXCHANGE = "In and out"
    TIDY = "Tidy"
    APP = "App"


TABS: tuple[TabName, ...] = tuple(name for name in TabName if name is not TabName.READER)
ANYWHERE, IN_READER = tuple(TabName), (TabName.READER,)
_LIBRARY, _TRIAGE, _LISTS = (TabName.LIBRARY,), (TabName.TRIAGE,), (TabName.LISTS,)
_ORDERED = (TabName.QUEUE, *_LISTS)
_LISTING = (*_LIBRARY, *_ORDERED)
_PAPER = (*_LISTING, *_TRIAGE)
_READING = (*_PAPER, *IN_READER)
_FIND, _DECIDE, _WRITE, _PDFS, _READER, _ARRANGE, _EXCHANGE, _TIDY, _APP = Section


class Action(Enum):
    SEARCH = _FIND, "/", "search", "Search; in a filter pane, find one of its values", ANYWHERE
    FILTERS = _FIND, "v", "filters", "Filter by venue, year, status, tag or list; choose a list", (*_LIBRARY, *_LISTS)
    MINE = _FIND, "@", "mine", "Show only your papers, or all again"
    SORT = _FIND, "s", "sort", "Choose the order", _LIBRARY
    SIMILAR = _FIND, "m", "more like this", "Show the papers most like this one, or the selection", _PAPER
    MODEL = _FIND, "W", "meaning", "Get the model that searches by meaning", ANYWHERE
    NEWS = _FIND, "f", "inbox", "Open the inbox: what is new for your lists, follows and searches"
    SEARCHES = _FIND, "h", "searches", "Pick a saved or recent search"
    SAVE_SEARCH = _FIND, "S", "save search", "Save this search under a name", _LIBRARY
    TRIAGE = (
        _FIND,
        "T",
        "triage",
        "Decide on new papers, of this search or for this list",
        (*_LIBRARY, *_LISTS),
    )
    BACK = _FIND, "escape", "back", "Go back; clear the selection, search, then filters", ANYWHERE
    QUEUE = _DECIDE, "a", "queue", "Queue; the same key again makes it new", _PAPER
    DISMISS = _DECIDE, "x", "dismiss", "Dismiss", _PAPER
    LATER = _DECIDE, "l", "later", "Put off until later", _PAPER
    BEGIN = _DECIDE, "b", "begin", "Begin reading", _PAPER
    FINISH = _DECIDE, "r", "mark read", "Mark as read; in the reader, open the next too", _READING
    RATE_1 = _DECIDE, "1", "rate", "Rate ★", _READING
    RATE_2 = _DECIDE, "2", "rate", "Rate ★★", _READING
    RATE_3 = _DECIDE, "3", "rate", "Rate ★★★", _READING
    RATE_4 = _DECIDE, "4", "rate", "Rate ★★★★", _READING
    RATE_5 = _DECIDE, "5", "rate", "Rate ★★★★★", _READING
    RATE_0 = _DECIDE, "0", "unrate", "Take the rating away", _READING
    SELECT = _DECIDE, "space", "select", "Select; actions then work on the selection", _LISTING
    SELECT_ALL = _DECIDE, "A", "select all", "Select all results, but no partial match", _LISTING
    INTERESTS = _DECIDE, "w", "interests", "Say what you are interested in", _TRIAGE
    UNDO = _DECIDE, "u", "undo", "Undo", ANYWHERE
    REDO = _DECIDE, "ctrl+r", "redo", "Redo", ANYWHERE
    NOTE = _WRITE, "n", "note", "Write a note; it is saved as you type", _READING
    NOTE_IN_EDITOR = _WRITE, "N", "$EDITOR", "Write the note in your own editor", _READING
    NOTE_HISTORY = _WRITE, "H", "versions", "Bring back an earlier version of the note", _READING
    RECOVER = _WRITE, "", "recover", "Recover a note or a remark that lost its place"
    TAGS = _WRITE, "t", "tags", "Add or remove tags", _READING
    EDIT = _WRITE, "E", "edit", "Correct the title, authors and other details", _PAPER
    REMOVE = _WRITE, "delete", "remove", "Remove from the library", _PAPER
    OPEN = _PDFS, "o", "open", "Open the PDF, else the page", _READING
    READ = _PDFS, "O", "read", "Read the PDF here", _PAPER
    REAL_PAGE = _PDFS, "P", "real page", "Show the real page, for figures and formulas", _READING
    ASK = _PDFS, "Q", "ask", "Find the passages that answer a question", ANYWHERE
    GO_TO_MARK = _PDFS, "'", "marks", "Go to a highlight, or to a quotation of the note", _READING
    PDF = _PDFS, "p", "pdf", "Download the PDF", _PAPER
    QUOTE = _PDFS, ">", "quote", "Quote a highlight in the note", _READING
    REMOVE_HIGHLIGHT = _PDFS, "", "remove highlight", "Remove a highlight", _PAPER
    CITATIONS = _PDFS, "C", "citations", "Go to what it cites and what cites it; and back", _PAPER
    OFTEN_CITED = _PDFS, "B", "often cited", "Show the unread papers that several of yours cite"
    REVIEW = _PDFS, "", "uncertain", "Check the PDFs whose details are uncertain"
    REFRESH = _PDFS, "", "refresh", "Complete these papers from doi.org, arXiv and Crossref", _PAPER
    ANNOTATED = _PDFS, "", "annotated copy", "Write a copy of the PDF that has your highlights", _READING
    GATHER = _PDFS, "", "gather", "Gather all linked files into the library's own folder"
    ATTACH = _PDFS, "", "attach", "Attach a file to this paper", _PAPER
    DETACH = _PDFS, "", "detach", "Take a file off this paper", _PAPER
    RELINK = _PDFS, "", "relink", "Relink missing files in the folder that they moved to"
    OUTLINE = _READER, "T", "outline", "Jump to a section", IN_READER
    SELECT_TEXT = _READER, "v", "select", "Select a sentence; j k go on, J K extend, ← → by word", IN_READER
    HIGHLIGHT = _READER, "h", "highlight", "Highlight the selection; again, in the next colour", IN_READER
    COMMENT = _READER, "c", "comment", "Comment on the selection", IN_READER
    UNMARK = _READER, "d", "delete", "Delete the selected highlight", IN_READER
    NEXT_MARK = _READER, "}", "next mark", "Select the next highlight", IN_READER
    PREVIOUS_MARK = _READER, "{", "previous mark", "Select the previous highlight", IN_READER
    NEXT_MATCH = _READER, ".", "next match", "Go to the next match", IN_READER
    PREVIOUS_MATCH = _READER, ",", "previous match", "Go to the previous match", IN_READER
    REFERENCES = _READER, "R", "references", "List the references, and add one to the library", IN_READER
    CITED_HERE = _READER, "C", "cited here", "See what the selection, or the text in sight, cites", IN_READER
    RETURN = _READER, "backspace", "come back", "Come back from a jump", IN_READER
    MOVE_UP = _ARRANGE, "K", "up", "Move earlier", _ORDERED
    MOVE_DOWN = _ARRANGE, "J", "down", "Move later", _ORDERED
    TAKE_OFF = _ARRANGE, "d", "take off", "Take off the queue or this list", _ORDERED
    ADD_TO_LIST = _ARRANGE, "L", "add to list", "Add to a named list", _READING
    NEW_LIST = _ARRANGE, "c", "new list", "Create a list", _LISTS
    REMARK = _ARRANGE, "R", "remark", "Set this entry's remark, date, presenter and section", _LISTS
    MANAGE_LIST = (
        _ARRANGE,
        "M",
        "edit list",
        "Rename or delete this list, or set its description, query and follows",
        _LISTS,
    )
    IMPORT = _EXCHANGE, "i", "import", "Import a file or folder"
    ZOTERO = _EXCHANGE, "Z", "Zotero", "Import your Zotero library, or what is new in it"
    GET = _EXCHANGE, "I", "get", "Download a whole conference"
    ADD = _EXCHANGE, "+", "add", "Queue papers by link, id or title"
    FETCH = _EXCHANGE, "F", "fetch", "Fetch what is new in all that you follow"
    FOLLOW = _EXCHANGE, "", "follow", "Follow a category, an author or a feed; or stop"
    FOLLOW_CITATIONS = _EXCHANGE, "", "follow citations", "Follow the papers that cite this one", _PAPER
    DIGEST = _EXCHANGE, "", "digest", "Show the best of this week's papers for each list"
    SAMPLES = _EXCHANGE, "", "samples", "Load the sample abstracts"
    CANCEL = _EXCHANGE, "ctrl+x", "cancel", "Cancel the running import or download", ANYWHERE
    COPY = _EXCHANGE, "y", "copy", "Copy a key, citation, link or BibTeX", _READING
    EXPORT = _EXCHANGE, "e", "export", "Export as Markdown, citations, a web page or a calendar"
    COMPARE = _EXCHANGE, "=", "compare", "Compare these papers by the name:: value lines of their notes", _LISTING
    BIB = _EXCHANGE, "", "bib", "Write the bibliography of a draft"
    VAULT = _EXCHANGE, "", "vault", "Write notes into an Obsidian vault"
    BACKUP = _EXCHANGE, "", "backup", "Back up the library to a file"
    SYNC = _EXCHANGE, "", "sync", "Sync with your other machines, or set that up"
    CONNECTOR = _EXCHANGE, "", "browser", "Let the browser's Zotero button save here; or stop that"
    COLLISIONS = _EXCHANGE, "", "collisions", "Show the notes in which two machines' edits collided"
    ATTENTION = _TIDY, "!", "attention", "See what needs attention: duplicates, missing files, notes to recover"
    MANAGE_TAGS = _TIDY, "#", "all tags", "Rename, merge or delete a tag"
    MANAGE_VENUES = _TIDY, "V", "rename venue", "Rename or merge a venue"
    DUPLICATES = _TIDY, "", "duplicates", "Review doubtful duplicates"
    SPLIT = _TIDY, "", "split", "Take a merge apart"
    OWN = _TIDY, "", "own", "Mark as yours; or the reverse", _PAPER
    REMOVE_IMPORT = _TIDY, "", "remove import", "Remove a whole import"
    FORGET_SEARCH = _TIDY, "", "forget search", "Forget a saved search"
    NEXT_TAB = _APP, "]", "next tab", "Next tab", ANYWHERE
    PREVIOUS_TAB = _APP, "[", "previous tab", "Previous tab", ANYWHERE
    THEME = _APP, "ctrl+t", "theme", "Switch between the dark and light themes", ANYWHERE
    PALETTE = _APP, "ctrl+p", "commands", "Find any action by name", ANYWHERE
    HELP = _APP, "?", "help", "Show the keys and the query language", ANYWHERE
    QUIT = _APP, "q", "quit", "Quit", ANYWHERE

    def __init__(self, section: Section, keys: str, label: str, help: str, tabs: tuple[TabName, ...] = TABS) -> None:
        self.section, self.help, self.tabs = section, help, tabs
        self.keys = keys  # separated by commas; empty for an action that only the palette offers
        self.label = label  # for the key bar


Hint = Action | tuple[str, str]  # for the key bar: an action, or a pane's own key with what it does

ACTIONS = {action.name.lower(): action for action in Action}  # by their names in the config
# The inbox and "needs attention" lead to these, so the palette does not. The config can give each a key.
UNLISTED = (Action.DIGEST, Action.DUPLICATES, Action.REVIEW, Action.RELINK, Action.COLLISIONS, Action.RECOVER)
STATUS_SET_BY = {
    Action.QUEUE: "queued",
    Action.DISMISS: "dismissed",
    Action.LATER: "later",
    Action.BEGIN: "reading",
    Action.FINISH: "read",
}
RATINGS = (Action.RATE_0, Action.RATE_1, Action.RATE_2, Action.RATE_3, Action.RATE_4, Action.RATE_5)

# These belong to the panes themselves, and cannot be changed.
MOVEMENT = {
    "j k ↓ ↑": "Move, or scroll",
    "PgDn PgUp": "Move a page; also Ctrl+F and Ctrl+B",
    "Ctrl+D U": "Move half a page",
    "g G": "Go to the start, or the end",
    "Tab": "Next pane; in the search box, complete",
    "Enter": "View the paper; in a filter pane, choose the value",
    "← →": "While viewing, the previous or next paper",
}


Method = TypeVar("Method", bound=Callable[..., Awaitable[object]])


def handles(actions: Action | Mapping[Action, object]) -> Callable[[Method], Method]:
    """Marks the method that runs an action. A mapping gives several, each with the method's argument."""

    def mark(method: Method) -> Method:
        vars(method)["handles"] = {actions: ()} if isinstance(actions, Action) else {a: [actions[a]] for a in actions}
        return method

    return mark


@cache
def _marked(kind: type) -> dict[Action, tuple[str, Sequence[object]]]:
    """Each action that a class handles, with its method's name and arguments."""
    return {
        action: (name, arguments)
        for base in kind.__mro__
        for name, member in vars(base).items()
        for action, arguments in getattr(member, "handles", {}).items()
    }


def handlers_of(*owners: object) -> dict[Action, Callable[[], Awaitable[object]]]:
    """Each action that one of `owners` handles, with the call that runs it. A later owner wins."""
    return {
        action: partial(getattr(owner, name), *arguments)
        for owner in owners
        for action, (name, arguments) in _marked(cast(type, type(owner))).items()
    }
