"""Downloading PDFs."""

import pytest
from loopback import PDF, Reply
from processes import sql

from shortlist import Library, ShortlistError

ARXIV = "/arxiv_pdf/1706.03762"


@pytest.fixture
def played(services):
    played = services
    played.files[ARXIV] = Reply(PDF)
    return played


@pytest.fixture
def online(library, played):
    with Library.open(library.path, services=played.urls) as opened:
        yield opened.online


@pytest.fixture
def paper(add):
    return add({"title": "Attention Is All You Need", "url": "https://arxiv.org/abs/1706.03762"})[0]


def test_a_pdf_is_kept_beside_the_library_and_downloaded_once(library, online, played, paper):
    shares = []
    path = online.pdf(paper.id, lambda _, share: shares.append(share))
    assert (path.parent, path.read_bytes(), shares[-1]) == (library.path.with_name("library.db.pdfs"), PDF, 1)
    assert [found.pdf for found in library.search("has:pdf").papers] == [str(path)]
    assert (online.pdf(paper.id), len(played.requests)) == (path, 1)
    path.unlink()
    assert online.pdf(paper.id).read_bytes() == PDF


@pytest.mark.parametrize(
    ("page", "path"),
    [
        ("https://openreview.net/forum?id=YicbFdNTTy", "/openreview/pdf"),
        ("https://proceedings.mlr.press/v139/radford21a.html", "/pmlr/v139/radford21a/radford21a.pdf"),
        ("http://proceedings.mlr.press/v37/ioffe15.html", "/pmlr/v37/ioffe15.pdf"),
        *(
            (f"https://proceedings.mlr.press/v{n}/li24a.html", f"/pmlr_assets/v{n}/main/assets/li24a/li24a.pdf")
            for n in (244, 256, 260)
        ),
        (
            "https://openaccess.thecvf.com/content_iccv_2017/html/He_Mask_ICCV_2017_paper.html",
            "/cvf/content_ICCV_2017/papers/He_Mask_ICCV_2017_paper.pdf",
        ),
        (
            "https://openaccess.thecvf.com/content_cvpr_2016/html/He_Deep_CVPR_2016_paper.html",
            "/cvf/content_cvpr_2016/papers/He_Deep_CVPR_2016_paper.pdf",
        ),
        ("https://aclanthology.org/2020.acl-main.703/", "/acl/2020.acl-main.703.pdf"),
        ("https://www.aclweb.org/anthology/N19-1423", "/acl/N19-1423.pdf"),
        ("https://doi.org/10.18653/v1/2020.acl-main.703", "/acl/2020.acl-main.703.pdf"),
        ("https://papers.nips.cc/paper/2017/hash/3f5e-Abstract.html", "/neurips/paper/2017/file/3f5e-Paper.pdf"),
        (
            "https://proceedings.neurips.cc/paper_files/paper/2022/hash/9d56-Abstract-Conference.html",
            "/neurips/paper_files/paper/2022/file/9d56-Paper-Conference.pdf",
        ),
        ("https://jmlr.org/papers/v15/srivastava14a.html", "/jmlr/papers/volume15/srivastava14a/srivastava14a.pdf"),
        ("https://www.ijcai.org/proceedings/2021/42", "/ijcai/proceedings/2021/0042.pdf"),
        ("https://www.roboticsproceedings.org/rss19/p026.html", "/rss/rss19/p026.pdf"),
        ("https://www.biorxiv.org/content/10.1101/622803v4", "/biorxiv/content/10.1101/622803v4.full.pdf"),
    ],
)
def test_the_pdf_is_found_from_the_papers_page(online, played, add, page, path):
    played.files[path] = Reply(PDF)
    assert online.pdf(add({"title": "A Paper", "url": page})[0].id).read_bytes() == PDF


def test_a_refusal_at_one_address_leads_to_the_next(library, online, played, paper):
    sql(library.path, "UPDATE papers SET pdf_url = ? WHERE id = ?", f"{played.url}/closed.pdf", paper.id)
    played.files["/closed.pdf"] = Reply(status=403)
    assert online.pdf(paper.id).read_bytes() == PDF
    assert [request.path for request in played.requests] == ["/closed.pdf", ARXIV]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(b"<html>Log in</html>", headers={"Content-Type": "application/pdf"}), "not a PDF"),
        (Reply(status=404), "error 404"),
        (Reply(PDF, cut=True), "was cut"),
        (Reply(PDF, cut=True, sized=False), "was cut"),
    ],
)
def test_a_failed_download_leaves_no_file_and_no_record(library, online, played, paper, reply, message):
    played.files[ARXIV] = reply
    with pytest.raises(ShortlistError, match=message):
        online.pdf(paper.id)
    assert (list(library.path.parent.glob("*.pdfs/*")), library.get(paper.id).pdf) == ([], None)


def test_a_paper_with_no_open_pdf_says_so(online, played, add):
    (closed,) = add({"title": "Deep learning", "doi": "10.1038/nature14539"})
    with pytest.raises(ShortlistError, match=f"No open PDF.*Its page is {closed.link}"):
        online.pdf(closed.id)
    assert [request.path for request in played.requests] == ["/arxiv/query", f"/openalex/works/doi:{closed.doi}"]


def test_the_users_own_file_is_never_replaced(library, online, played, paper, write):
    own = write("mine/annotated.pdf", "with my highlights")
    library.edit(paper.id, pdf=own)
    assert (online.pdf(paper.id), played.requests) == (own, [])
    own.unlink()
    assert online.pdf(paper.id).read_bytes() == PDF
    assert (library.get(paper.id).pdf, own.exists()) == (str(own), False)


def test_a_key_cannot_lead_the_file_out_of_its_folder(library, online, paper):
    library.edit(paper.id, key="DBLP:conf/../../nips/Vaswani17")
    assert online.pdf(paper.id) == library.path.with_name("library.db.pdfs") / "DBLP_conf_nips_Vaswani17-1.pdf"


@pytest.fixture
def members_only(add, played):
    played.files["/openreview/pdf"] = Reply(status=403)
    title, page = "Counting Ripples on a Frozen Lake", "https://openreview.net/forum?id=abc123"
    return add({"title": title, "authors": ["Ada Lovelace"], "url": page})[0]


def test_a_paper_on_openreview_is_fetched_from_arxiv(online, played, members_only):
    played.arxiv_paper("2101.00001", members_only.title, authors=["Alan Turing"])
    played.arxiv_paper("2101.00002", members_only.title, authors=members_only.authors)
    assert online.pdf(members_only).read_bytes() == PDF
    assert played.requests[-1].path == "/arxiv_pdf/2101.00002"


def test_an_open_copy_is_found_through_openalex(online, played, members_only):
    played.files["/repository/copy.pdf"] = Reply(PDF)
    copies = ("file:///etc/hostname", f"{played.url}/gone.pdf", f"{played.url}/repository/copy.pdf")
    played.openalex_finds(members_only.title, "Ada Lovelace", *copies)
    assert online.pdf(members_only).read_bytes() == PDF


def test_a_search_is_downloaded_as_one_step_and_a_failure_says_why(
    sh, library, played, paper, members_only, add, write, monkeypatch
):
    played.arxiv_paper("2101.00003", "Weighing Clouds")
    add({"title": "Weighing Clouds", "url": "https://arxiv.org/abs/2101.00003"})
    monkeypatch.setenv("SHORTLIST_LIBRARY", str(library.path))
    monkeypatch.setenv("SHORTLIST_CONFIG", str(write("config.toml", played.config)))
    sh("pdf", "status:new", "--limit", 2, status=1)
    assert played.requests == []
    assert len(sh("pdf", "status:new", status=1).split()) == 2
    assert f"no PDF to guests. No other copy was found on arXiv or OpenAlex. Its page is {members_only.url}" in sh.err
    sh("undo")
    assert library.search("has:pdf").total == 0
