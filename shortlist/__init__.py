"""A reading-list manager for research papers."""

from typing import TYPE_CHECKING

from shortlist.errors import ShortlistError
from shortlist.model import ImportReport, Paper, Results

__version__ = "0.1.0"
__all__ = ["ImportReport", "Library", "Paper", "Results", "ShortlistError"]

if TYPE_CHECKING:
    from shortlist.library import Library
else:

    def __getattr__(name: str) -> type:
        """`Library`, which loads when it is asked for, so that importing one module does not import them all."""
        if name != "Library":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from shortlist.library import Library

        return Library

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
