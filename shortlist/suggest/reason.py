"""Why a paper was suggested."""

from dataclasses import dataclass, field

from shortlist.model import Paper
from shortlist.search.highlight import Marks


@dataclass(frozen=True, slots=True)
class Reason:
    words: tuple[str, ...] = ()  # the strongest first, as the paper spells them
    marks: Marks = field(default_factory=Marks)
    resembles: Paper | None = None  # the closest kept paper, if any is close
    cited_by: tuple[Paper, ...] = ()  # the user's papers that cite it, if several do
