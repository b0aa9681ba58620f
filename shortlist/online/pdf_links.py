"""Where a paper's openly available PDF may be."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from shortlist.model import Paper
from shortlist.text.metadata.links import arxiv_id_in, is_web_link

# A service, the address of a paper's page or PDF there, and the PDF's path under the service's base URL.
_SITES = (
    ("openreview", r"openreview\.net/(?:forum|pdf)\?id=([\w-]+).*", r"pdf?id=\1"),
    ("openreview", r"openreview\.net/((?:pdf/|attachment\?).+)", r"\1"),
    (
        "pmlr_assets",
        r"proceedings\.mlr\.press/(v244|v256|v260)/([\w-]+)(?:\.html|/.+\.pdf)?",
        r"\1/main/assets/\2/\2.pdf",
    ),
    ("pmlr", r"proceedings\.mlr\.press/(.+\.pdf)", r"\1"),
    ("pmlr", r"proceedings\.mlr\.press/(\w+)/([\w-]+)(?:\.html)?", r"\1/\2/\2.pdf"),
    ("pmlr", r"proceedings\.mlr\.press/(\w+)/([\w-]+)(?:\.html)?", r"\1/\2.pdf"),  # the early volumes
    (
        "cvf",
        r"openaccess\.thecvf\.com/content_iccv_2017/(?:html|papers)/(.+)\.(?:html|pdf)",
        r"content_ICCV_2017/papers/\1.pdf",
    ),
    ("cvf", r"openaccess\.thecvf\.com/(.+)/(?:html|papers)/(.+)\.(?:html|pdf)", r"\1/papers/\2.pdf"),
    ("acl", r"(?:aclanthology\.org|aclweb\.org/anthology)/([\w.-]+?\d)(?:\.pdf|/)?", r"\1.pdf"),
    ("acl", r"doi\.org/10\.18653/v1/(\d[\w.-]+)", r"\1.pdf"),
    (
        "neurips",
        r"(?:papers|proceedings)\.(?:nips|neurips)\.cc/(.+)/(?:hash|file)/(\w+)-(?:Abstract|Paper)([\w-]*)\.\w+",
        r"\1/file/\2-Paper\3.pdf",
    ),
    ("neurips", r"papers\.(?:nips|neurips)\.cc/(paper/\d+-[\w-]+)(?:\.pdf)?", r"\1.pdf"),
    ("jmlr", r"jmlr\.org/papers/v(\d+)/([\w-]+)\.html", r"papers/volume\1/\2/\2.pdf"),
    ("ijcai", r"ijcai\.org/proceedings/(\d{4})/0*(\d+)(?:\.pdf)?", r"proceedings/\1/\2.pdf"),
    ("rss", r"roboticsproceedings\.org/(rss\d+/p\d+)\.(?:html|pdf)", r"\1.pdf"),
    ("biorxiv", r"biorxiv\.org/(content/10\.\d+/[\d.]+v\d+).*", r"\1.full.pdf"),
    ("medrxiv", r"medrxiv\.org/(content/10\.\d+/[\d.]+v\d+).*", r"\1.full.pdf"),
)


def _on_known_sites(link: str, urls: Mapping[str, str]) -> Iterator[str]:
    address = re.sub(r"^https?://(?:www\.)?|#.*", "", link)
    if re.match(r"(?:export\.)?arxiv\.org/", address) and (arxiv_id := arxiv_id_in(address)):
        yield f"{urls['arxiv_pdf']}/{arxiv_id}"
    for service, pattern, path in _SITES:
        if found := re.fullmatch(pattern, address):
            if service == "ijcai":  # its files are numbered 0042, its pages 42
                path = path.replace(r"\2", found[2].zfill(4))
            yield f"{urls[service]}/{found.expand(path)}"


def candidates(paper: Paper, urls: Mapping[str, str]) -> list[str]:
    """The addresses to try, in order."""
    found: list[str] = []
    if paper.pdf_url:
        found += list(_on_known_sites(paper.pdf_url, urls)) or [paper.pdf_url]
    if paper.arxiv_id:
        found.append(f"{urls['arxiv_pdf']}/{quote(paper.arxiv_id)}")
    if paper.url:
        is_pdf = paper.url.lower().partition("?")[0].endswith(".pdf")
        found += list(_on_known_sites(paper.url, urls)) or ([paper.url] if is_pdf else [])
    if paper.openreview_id:
        found.append(f"{urls['openreview']}/pdf?id={quote(paper.openreview_id, safe='')}")
    if paper.doi:
        found += _on_known_sites(f"doi.org/{paper.doi}", urls)
    return list(dict.fromkeys(filter(is_web_link, found)))
