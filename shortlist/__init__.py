"""A reading-list manager for research papers."""

from shortlist.errors import ShortlistError
from shortlist.library import Library
from shortlist.model import ImportReport, Paper, Results

__all__ = ["ImportReport", "Library", "Paper", "Results", "ShortlistError"]
