"""What is new in a subject of bioRxiv or medRxiv."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlencode

from shortlist.errors import ShortlistError
from shortlist.importers.readers.values import at, items, mapping, text
from shortlist.importers.record import Record
from shortlist.limits import MB
from shortlist.online.http_client import HttpClient
from shortlist.online.reports import Listing
from shortlist.text.markup.highwire import from_highwire
from shortlist.text.metadata.dates import stored_time

SERVERS = {"biorxiv": "bioRxiv", "medrxiv": "medRxiv"}
OVERLAP = timedelta(days=3)  # a day's papers are not all listed on that day
_SUBJECTS = {
    "biorxiv": """animal-behavior-and-cognition biochemistry bioengineering bioinformatics biophysics cancer-biology
    cell-biology developmental-biology ecology evolutionary-biology genetics genomics immunology microbiology
    molecular-biology neuroscience paleontology pathology pharmacology-and-toxicology physiology plant-biology
    scientific-communication-and-education synthetic-biology systems-biology zoology""".split(),
    "medrxiv": """addiction-medicine allergy-and-immunology anesthesia cardiovascular-medicine
    dentistry-and-oral-medicine dermatology emergency-medicine endocrinology epidemiology forensic-medicine
    gastroenterology genetic-and-genomic-medicine geriatric-medicine health-economics health-informatics health-policy
    health-systems-and-quality-improvement hematology hiv-aids infectious-diseases
    intensive-care-and-critical-care-medicine medical-education medical-ethics nephrology neurology nursing nutrition
    obstetrics-and-gynecology occupational-and-environmental-health oncology ophthalmology orthopedics otolaryngology
    pain-medicine palliative-medicine pathology pediatrics pharmacology-and-therapeutics primary-care-research
    psychiatry-and-clinical-psychology public-and-global-health radiology-and-imaging
    rehabilitation-medicine-and-physical-therapy respiratory-medicine rheumatology sexual-and-reproductive-health
    sports-medicine surgery toxicology transplantation urology""".split(),
}


def _slug(subject: str) -> str:
    """Less any bracket, as in "Infectious Diseases (except HIV/AIDS)"."""
    return "-".join(re.findall("[a-z]+", subject.lower().partition("(")[0]))


def subject_named(server: str, typed: str) -> str:
    known = _SUBJECTS[server]
    if (subject := _slug(typed)) in known:
        return subject
    nearest = [each for each in known if subject and subject in each] or get_close_matches(subject, known, 1, 0)
    raise ShortlistError(f"{typed!r} is not a subject of {SERVERS[server]}. Did you mean {server}:{nearest[0]}?")


def _record(server: str, row: dict[str, Any]) -> Record:
    said = {name: "" if text(value) == "NA" else text(value) for name, value in row.items()}
    doi = said.get("doi", "")
    return Record(
        doi or "a row",
        title=from_highwire(said.get("title", "")),
        abstract=from_highwire(said.get("abstract", "")),
        authors=[name.strip() for name in said.get("authors", "").split(";") if name.strip()],
        venue=SERVERS[server],
        year=said.get("date", ""),
        url=f"https://doi.org/{doi}" if doi else "",
        doi=doi,
        keywords=[said.get("category", "")],
        origin=f"doi:{doi.lower() or said.get('title')}",
    )


def read(web: HttpClient, base_url: str, server: str, subject: str, since: datetime, listing: Listing) -> None:
    began, reached, cursor, is_retry = datetime.now(UTC), since, 0, False
    days = f"{since - OVERLAP:%Y-%m-%d}/{began:%Y-%m-%d}"
    category = urlencode({"category": subject.replace("hiv-aids", "hiv/aids").replace("-", "_")})
    while True:
        url = f"{base_url}/details/{server}/{days}/{cursor}?{category}"
        page = web.get_json(url, doing=f"Fetching {server}:{subject}", limit=16 * MB, service="biorxiv")
        if "messages" not in page:
            raise ShortlistError(f"The reply from {SERVERS[server]} is not a list of papers. Fetch again later.")
        rows, total = items(page.get("collection")), text(at(next(iter(items(page["messages"])), None), "total"))
        for row in map(mapping, rows):
            with suppress(ValueError):
                reached = max(reached, datetime.fromisoformat(text(row.get("date"))).replace(tzinfo=UTC))
            if _slug(text(row.get("category"))) == subject:
                (listing.items if text(row.get("version")) == "1" else listing.revised).append(_record(server, row))
        cursor += len(rows)
        is_whole = cursor >= int(total) if total.isdecimal() else not cursor
        # The total can overstate, so an empty page ends the listing too, once it has been asked for again.
        if is_whole or (not rows and (is_retry or not cursor)):
            listing.mark = stored_time(began if is_whole else reached)  # the days come in order
            return
        is_retry = not rows
