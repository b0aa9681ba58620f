"""The groups in which an action is looked for."""

from shortlist.tui.commands.annotating import Annotating
from shortlist.tui.commands.bringing import Bringing
from shortlist.tui.commands.deciding import Deciding
from shortlist.tui.commands.navigating import Navigating
from shortlist.tui.commands.sharing import Sharing
from shortlist.tui.commands.tidying import Tidying

GROUPS = (Deciding, Annotating, Navigating, Bringing, Sharing, Tidying)
