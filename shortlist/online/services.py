"""Where the outside services are, and how often each may be asked."""

import os
from collections.abc import Mapping

from shortlist.errors import ShortlistError
from shortlist.text.display import did_you_mean
from shortlist.text.metadata.links import is_web_link

PAPER_COPILOT = "https://github.com/papercopilot/paperlists"
CONFERENCE_CREDIT = f"The list of papers is the work of Paper Copilot: {PAPER_COPILOT}"

DEFAULT_URLS: dict[str, str] = {
    "arxiv": "https://export.arxiv.org/api",
    "arxiv_oai": "https://oaipmh.arxiv.org/oai",
    "arxiv_pdf": "https://arxiv.org/pdf",
    "biorxiv_api": "https://api.biorxiv.org",
    "crossref": "https://api.crossref.org",
    "doi": "https://doi.org",
    "openalex": "https://api.openalex.org",
    "openlibrary": "https://openlibrary.org",
    "pubmed": "https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    "papercopilot": "https://raw.githubusercontent.com/papercopilot/paperlists/main",
    "papercopilot_large": "https://media.githubusercontent.com/media/papercopilot/paperlists/main",
    # These are asked for a paper's page or PDF.
    "acl": "https://aclanthology.org",
    "biorxiv": "https://www.biorxiv.org",
    "cvf": "https://openaccess.thecvf.com",
    "ijcai": "https://www.ijcai.org",
    "jmlr": "https://jmlr.org",
    "medrxiv": "https://www.medrxiv.org",
    "neurips": "https://proceedings.neurips.cc",
    "openreview": "https://openreview.net",
    "pmlr": "https://proceedings.mlr.press",
    "pmlr_assets": "https://raw.githubusercontent.com/mlresearch",
    "rss": "https://www.roboticsproceedings.org",
}

OPENALEX_KEY = "openalex_key"  # the one setting of the services that is no address
# Seconds between two requests. arXiv's rule covers all of its machines together.
INTERVALS = {
    "arxiv": 3.0,
    "biorxiv": 0.5,
    "crossref": 1.0,
    "doi": 0.2,
    "openalex": 0.2,
    "openlibrary": 1.0,
    "pubmed": 0.4,
}


def base_urls(overrides: Mapping[str, str]) -> dict[str, str]:
    """Every service's address, without a final slash, and OpenAlex's key if there is one."""
    overrides = dict(overrides)
    key = overrides.pop(OPENALEX_KEY, None) or os.environ.get("OPENALEX_API_KEY", "")
    for name, url in overrides.items():
        if name not in DEFAULT_URLS:
            raise ShortlistError(f"There is no service {name!r}. {did_you_mean(str(name), DEFAULT_URLS)}")
        if not isinstance(url, str) or not is_web_link(url):
            raise ShortlistError(f"The service {name} needs an address that starts with https://, not {url!r}.")
    return {name: url.rstrip("/") for name, url in {**DEFAULT_URLS, **overrides}.items()} | {
        OPENALEX_KEY: str(key).strip()
    }
