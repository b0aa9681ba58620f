"""What the controller and the screen know of each other: two protocols, and the messages between them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from textual.message import Message

from shortlist.frontend.actions import Action, TabName
from shortlist.library import Marks, Scope
from shortlist.model import Paper, Position

if TYPE_CHECKING:
    from shortlist.library.records import Concern, Document, Inbox, Stretch
    from shortlist.tui.widgets.note_editor import NoteEditor


@dataclass(frozen=True, slots=True)
class Excursion:
    """Some papers, such as those like one, which the Library tab shows until the user comes back."""

    action: Action
    title: str
    remarks: dict[int, str]  # by id, in their order


@dataclass(frozen=True, slots=True)
class Reading:
    """A paper to open in the reader."""

    paper: Paper
    document: Document
    start: Position
    selected: Stretch | None = None
    marks: Marks = field(default_factory=Marks)


@dataclass(frozen=True, slots=True)
class Place:
    """A tab, and what it should show. With nothing else given, it stays as the user left it."""

    tab: TabName
    query: str | None = None
    list_name: str | None = None
    excursion: Excursion | None = None
    ends_excursion: bool = False
    reading: Reading | None = None


@dataclass(frozen=True, slots=True)
class Status:
    """What the top bar shows."""

    queued: int | None = None
    inbox: Inbox | None = None
    concerns: Sequence[Concern] = ()
    meaning: str = ""
    sync: str = ""
    has_sync_failed: bool = False

    class Changed(Message, bubble=False):
        pass


@dataclass
class Flashed(Message, bubble=False):
    text: str
    style: str
    undoable: bool


@dataclass
class Progressed(Message, bubble=False):
    doing: str  # "" once it is over
    share: float | None
    can_be_cancelled: bool = False


class View(Protocol):
    """The open tab. `Tab` says what each of these is."""

    list_name: str | None
    commands: Sequence[object]

    @property
    def current(self) -> Paper | None: ...
    @property
    def marks(self) -> Marks: ...
    @property
    def query_on_screen(self) -> str: ...
    @property
    def excursion(self) -> Excursion | None: ...
    @property
    def is_loading(self) -> bool: ...
    @property
    def is_searching(self) -> bool: ...
    def targets(self) -> list[int]: ...
    def reload(self) -> None: ...
    def last_write(self) -> Callable[[], object]: ...
    def pdf_page(self, paper: Paper) -> tuple[str | None, int]: ...
    async def scopes(self) -> dict[str, Scope]: ...
    async def settled(self) -> None: ...
    async def ready(self, action: Action) -> None: ...
    async def undo(self) -> str | None: ...


class Stage(Protocol):
    """The main screen."""

    tab_name: TabName
    last_tab: TabName  # the same, unless the reader has taken its place
    editor: NoteEditor | None

    @property
    def tab(self) -> View: ...
    @property
    def is_active(self) -> bool: ...
    @property
    def is_editing_note(self) -> bool: ...
    async def go(self, place: Place) -> None: ...
    async def edit_note(self, editor: NoteEditor) -> None: ...
    def leave_note(self) -> None: ...
    def action_ended(self) -> None: ...
    def keys_here(self) -> list[tuple[str, str]]: ...
    def states(self) -> dict[str, dict[str, Any]]: ...
    def post_message(self, message: Message) -> bool: ...
