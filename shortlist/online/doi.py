"""A DOI's paper, from whichever agency registered it."""

from urllib.parse import quote

from shortlist.errors import ShortlistError
from shortlist.importers import formats
from shortlist.importers.record import Record, Refused
from shortlist.importers.source import Source
from shortlist.limits import MB
from shortlist.online.http_client import Declined, HttpClient

_CSL_JSON = "application/vnd.citationstyles.csl+json"
_REPLY_BYTES = 32 * MB
_NO_DETAILS = "The DOI's agency gave no details of a paper. Add it by its title."


def look_up(web: HttpClient, base_url: str, doi: str) -> Record | str:
    """The paper, or the reason that there is none."""
    url = f"{base_url}/{quote(doi)}"
    try:
        content = web.get(url, doing=f"Looking up {doi}", limit=_REPLY_BYTES, service="doi", accept=_CSL_JSON)
        for item in formats.read(Source("doi.json", content=content)):
            if isinstance(item, Record):
                item.doi = item.doi or doi
                item.key = ""  # the agency's `id` is no citation key of the user's
                return item
    except Declined as error:
        return "There is no such DOI. Check it for a typo." if error.status == 404 else _NO_DETAILS
    except Refused:
        return _NO_DETAILS
    except ShortlistError as error:
        return str(error)
    return _NO_DETAILS
