"""The records of the groups that `Library` loads on first use, for front ends to name."""

from typing import TYPE_CHECKING

from shortlist.db.engine.connection import Busy
from shortlist.db.tables.list_entries import ListEntry
from shortlist.db.tables.lists import ReadingList
from shortlist.db.tables.papers import UnknownPaper
from shortlist.exporters.comparison import Comparison
from shortlist.exporters.options import BibliographyReport, Snippet, VaultReport
from shortlist.importers.record import DuplicatePair
from shortlist.library.attention import Concern
from shortlist.library.drafts import Draft
from shortlist.library.news import Inbox
from shortlist.online.reports import Downloads, Refresh
from shortlist.pdf.bibliography import InText, Reference
from shortlist.pdf.document import Document, Stretch
from shortlist.pdf.own_folder import Gathered
from shortlist.record.description import Change
from shortlist.suggest.progress import Reason, TriageProgress
from shortlist.suggest.stats import Stats
from shortlist.sync.report import SyncReport

if TYPE_CHECKING:  # it would load every reader of files
    from shortlist.library.browser import Save
