"""All that the app loads after its start, which they would lengthen: the commands and the other tabs."""

from shortlist.frontend.actions import TabName
from shortlist.tui.commands.browser_commands import BrowserCommands as BrowserCommands
from shortlist.tui.commands.cleanup_commands import CleanupCommands
from shortlist.tui.commands.edit_commands import EditCommands
from shortlist.tui.commands.export_commands import ExportCommands
from shortlist.tui.commands.import_commands import ImportCommands as ImportCommands
from shortlist.tui.commands.navigation_commands import NavigationCommands
from shortlist.tui.commands.news_commands import NewsCommands
from shortlist.tui.commands.pdf_commands import PdfCommands
from shortlist.tui.commands.reading_commands import ReadingCommands as ReadingCommands
from shortlist.tui.commands.status_commands import StatusCommands
from shortlist.tui.commands.sync_commands import SyncCommands
from shortlist.tui.note_saver import NoteSaver as NoteSaver
from shortlist.tui.syncer import Syncer as Syncer
from shortlist.tui.tabs.lists import ListsTab
from shortlist.tui.tabs.queue import QueueTab
from shortlist.tui.tabs.reader import ReaderTab
from shortlist.tui.tabs.stats import StatsTab
from shortlist.tui.tabs.triage import TriageTab

TABS = {
    TabName.QUEUE: QueueTab,
    TabName.TRIAGE: TriageTab,
    TabName.LISTS: ListsTab,
    TabName.STATS: StatsTab,
    TabName.READER: ReaderTab,
}
COMMANDS = (
    StatusCommands,
    EditCommands,
    NavigationCommands,
    ImportCommands,
    NewsCommands,
    PdfCommands,
    ReadingCommands,
    ExportCommands,
    CleanupCommands,
    SyncCommands,
    BrowserCommands,
)
