"""A reading-list manager for research papers."""

from typing import TYPE_CHECKING

from shortlist.errors import ShortlistError

__all__ = ["ImportReport", "Library", "Paper", "Results", "ShortlistError"]

if TYPE_CHECKING:
    from shortlist.library import Library
    from shortlist.model import ImportReport, Paper, Results
else:

    def __getattr__(name: str) -> type:
        """The classes load when they are asked for, because a shell search needs none of the records."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("shortlist.library" if name == "Library" else "shortlist.model"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
