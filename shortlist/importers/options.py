"""What an import can be asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from shortlist.model import Progress


@dataclass(frozen=True, slots=True)
class ImportOptions:
    venue: str | None = None  # these two replace what the file says
    year: int | None = None
    tags: Sequence[str] = ()
    include_rejected: bool = False
    encoding: str | None = None
    progress: Progress | None = None
    cancelled: Callable[[], bool] | None = None
    include_removed: bool = False  # also the papers that came before and that the user has removed
    step_name: str = ""  # for undo, in place of "import FILE"
