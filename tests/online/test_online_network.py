"""Rate limits, retries, time-outs and size limits."""

import gzip
from email.utils import formatdate
from itertools import pairwise

import pytest
from loopback import Reply

from shortlist import Library, ShortlistError, limits
from shortlist.online import http_client, rate_limits

ICML = "/papercopilot/icml/icml2025.json"


@pytest.fixture
def played(services):
    played = services
    played.conference("icml", 2025, ["Spiking Networks"])
    played.arxiv_paper("1706.03762", "Attention Is All You Need")
    return played


@pytest.fixture
def online(library, played):
    with Library.open(library.path, services=played.urls) as opened:
        yield opened.online


def gaps(requests):
    return [round(second.at - first.at, 2) for first, second in pairwise(requests)]


def test_arxiv_is_asked_once_in_three_seconds_by_all_commands_together(library, online, played):
    _, (paper,) = online.add(["1706.03762"])
    with Library.open(library.path, services=played.urls) as other:
        other.online.pdf(paper)
    online.follow("cs.LG")
    online.fetch()
    assert gaps(played.requests) == [3, 3]
    assert played.requests[0].headers["User-Agent"].startswith("shortlist/")


def test_a_clock_that_was_set_back_causes_no_long_wait(online, played):
    online.follow("cs.LG")
    online.fetch()
    played.clock.now -= 3600
    online.fetch()
    assert gaps(played.requests) == [-3600]


def test_dois_are_looked_up_at_the_rate_that_the_agency_states(online, played):
    dois = [f"10.1000/{n}" for n in range(4)]
    for n, doi in enumerate(dois):
        played.doi_paper(doi, f"Paper {n}")
    slower = played.files[played.files["/doi/10.1000/1"].headers["Location"]]
    slower.headers = {"x-rate-limit-limit": "1", "x-rate-limit-interval": "2s"}
    online.add(dois)
    first, second, third = gaps(request for request in played.requests if request.path.startswith("/doi/"))
    assert (first, third) == (0.2, 2)
    assert second >= 0.2


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_out_with_progress(online, played, as_date):
    after = formatdate(played.clock.now + 31, usegmt=True) if as_date else "30"
    played.script(ICML, Reply(status=429, headers={"Retry-After": after}))
    told = []
    assert online.conference("icml", 2025, progress=lambda text, _: told.append(text)).added == 1
    assert 30 <= round(played.clock.waited, 2) <= 31
    assert "Downloading ICML 2025: waiting 12 s for 127.0.0.1" in told


def test_a_long_retry_after_is_reported_not_waited_out(online, played):
    played.script(ICML, Reply(status=503, headers={"Retry-After": "3600"}))
    with pytest.raises(ShortlistError, match="Try again in 60 minutes"):
        online.conference("icml", 2025)
    assert played.clock.waited == 0


def test_a_wait_can_be_cancelled(library, online, played):
    played.script(ICML, Reply(status=429, headers={"Retry-After": "100"}))
    assert online.conference("icml", 2025, cancelled=lambda: played.clock.waited > 1).cancelled
    assert (played.clock.waited < 2, library.papers.count()) == (True, 0)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(status=429, headers={"Retry-After": "soon"}), "too many requests"),
        (Reply(status=502), "out of order"),
        (Reply(b'[{"title": "Half"}]', cut=True), "was cut"),
    ],
)
def test_passing_trouble_is_retried_ever_more_slowly_then_reported(library, online, played, reply, message):
    played.script(ICML, *[reply] * 5)
    with pytest.raises(ShortlistError, match=message):
        online.conference("icml", 2025)
    assert (gaps(played.requests), library.papers.count()) == ([2, 4, 8], 0)
    assert online.conference("icml", 2025).added == 1


def test_a_service_that_is_down_is_not_asked_again_for_each_reference(online, played):
    played.script("/doi/10.1000/1", *[Reply(status=503)] * 4)
    with pytest.raises(ShortlistError, match=r"\(and 2 more\).*out of order"):
        online.add(["10.1000/1", "10.1000/2", "10.1000/3"])
    assert len(played.requests) == 4


@pytest.mark.parametrize("command", ["conference", "add", "pdf", "fetch"])
def test_offline_gives_one_clear_line_at_once(online, played, add, command):
    (paper,) = add({"title": "Deep Residual Learning", "url": "https://arxiv.org/abs/1512.03385"})
    online.follow("cs.LG")
    online.follow("cs.CL")
    played.stop()
    arguments = {"conference": ("icml", 2025), "add": (["1706.03762"],), "pdf": (paper.id,)}
    with pytest.raises(ShortlistError, match=r"\A.*Could not reach 127.0.0.1. Check your internet connection.*\Z"):
        getattr(online, command)(*arguments.get(command, []))
    assert played.clock.waited == 0


def test_a_silent_service_times_out(online, played, monkeypatch):
    monkeypatch.setattr(http_client, "SILENCE_SECONDS", 0.05)
    played.script(ICML, Reply(silent=True))
    with pytest.raises(ShortlistError, match="took too long"):
        online.conference("icml", 2025)


def test_a_reply_that_only_trickles_times_out(online, played):
    played.script(ICML, Reply(b"[" + b" " * 500_000 + b"]"))
    with pytest.raises(ShortlistError, match="took too long"):
        online.conference("icml", 2025, progress=lambda *_: rate_limits.sleep(1000))


@pytest.mark.parametrize("form", ["announced", "unannounced", "packed"])
def test_a_reply_past_the_size_limit_is_refused(online, played, monkeypatch, form):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    body = b"[" + b" " * 2 * limits.MB + b"]"
    packed = Reply(gzip.compress(body), headers={"Content-Encoding": "gzip"})
    played.script(ICML, packed if form == "packed" else Reply(body, sized=form == "announced"))
    with pytest.raises(ShortlistError, match="more than 1 MB"):
        online.conference("icml", 2025)


def test_a_networks_login_page_is_not_imported(library, online, played):
    page = Reply(b"<html><body>Welcome to the conference Wi-Fi</body></html>")
    played.script(ICML, page)
    played.script("/arxiv/query", page)
    for command in (
        lambda: online.conference("icml", 2025),
        lambda: online.add(["1706.03762"]),
    ):
        with pytest.raises(ShortlistError, match="need a login"):
            command()
    assert library.papers.count() == 0


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=302, headers={"Location": ICML}),
        Reply(status=302, headers={"Location": "ftp://127.0.0.1/list"}),
        Reply(b"not packed", headers={"Content-Encoding": "gzip"}),
        Reply(status=403),
    ],
)
def test_an_odd_reply_is_a_message(online, played, reply):
    played.files[ICML] = reply
    with pytest.raises(ShortlistError, match="in a browser"):
        online.conference("icml", 2025)


def test_an_unusable_proxy_setting_is_named(online, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "gopher://127.0.0.1:1")
    with pytest.raises(ShortlistError, match="ALL_PROXY"):
        online.conference("icml", 2025)
