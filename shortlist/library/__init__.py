"""The one door to a library: `Library`, and the constants and records that a search needs. See also `records`."""

from shortlist.exporters.options import (
    DRAFT_SUFFIXES,
    EXTENSIONS,
    FORMATS,
    GROUPS,
    STYLES,
    Scope,
    format_for,
    is_for_others,
)
from shortlist.library.facade import Library
from shortlist.library.papers import PaperLinks
from shortlist.meaning.model_files import ModelStatus, is_folder
from shortlist.online.services import CONFERENCE_CREDIT, base_urls
from shortlist.search.engine import NO_MATCHES, Matches
from shortlist.search.highlight import Marks
from shortlist.search.query import narrowed, sorted_by
from shortlist.search.schema import FACETS
