"""HTTP GET with retries, rate limits and size limits. Every failure is a line that a user can act on."""

import io
import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import ceil
from typing import Any, Self

import httpx

from shortlist import __version__
from shortlist.errors import ShortlistError
from shortlist.limits import MB
from shortlist.model import Progress
from shortlist.online import rate_limits
from shortlist.text.display import one_line

ATTEMPTS = 4
CONNECT_SECONDS = 10.0
SILENCE_SECONDS = 60.0
SLOWEST = 2_000  # bytes a second, after the first minute: a reply that only trickles never times out by itself
_OUT_OF_ORDER = (500, 502, 503, 504)


class Cancelled(Exception):
    """The user called the download off."""


class Unavailable(ShortlistError):
    """The service cannot be used now, whatever is asked of it."""


class Declined(ShortlistError):
    """The service will not give this one thing."""

    def __init__(self, host: str, status: int) -> None:
        super().__init__(f"{host} answered with error {status}. Check the address in a browser.")
        self.status = status


class _Transient(Exception):
    """A failure that may be over by the next attempt."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def _retry_after(header: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}", header):
        return float(header)
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - rate_limits.clock())
    return None


def _suspected_settings() -> str:
    for name in ("NO_PROXY", "no_proxy"):
        if found := re.search(r"\[?[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]*(?:/\d+|\])", os.environ.get(name, "")):
            return f"Take {found[0]} out of {name}, which can hold an IPv6 address only bare, and no range."
    return "Check HTTPS_PROXY, ALL_PROXY, NO_PROXY and SSL_CERT_FILE."


class HttpClient:
    """The connections of one command."""

    def __init__(
        self,
        limiter: rate_limits.RateLimiter,
        progress: Progress | None = None,
        cancelled: Callable[[], bool] | None = None,
        *,
        openalex_key: str = "",
    ) -> None:
        self._openalex_key = openalex_key
        self._limiter, self._progress, self._cancelled = limiter, progress, cancelled
        self._given_up: dict[str, Unavailable] = {}
        try:
            self._client = httpx.Client(
                headers={"User-Agent": f"shortlist/{__version__}"},
                timeout=httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
                follow_redirects=True,
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise ShortlistError(
                f"The proxy or certificate settings cannot be used ({one_line(str(error))}). {_suspected_settings()}"
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()

    def get(self, url: str, *, doing: str, limit: int, service: str | None = None, accept: str = "*/*") -> bytes:
        """The reply's body, of `limit` bytes at most. `service` names the rate limit that applies."""
        if service in self._given_up:
            raise self._given_up[service]
        try:
            return self._with_retries(url, doing, limit, service, {"Accept": accept})
        except Unavailable as error:
            if service:
                self._given_up[service] = error
            raise
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ShortlistError(
                one_line(f"Could not download {url}: {str(error).rstrip('.')}. Check the address in a browser.")
            ) from error

    def get_json(self, url: str, *, doing: str, limit: int, service: str) -> dict[str, Any]:
        """The reply's JSON object."""
        content = self.get(url, doing=doing, limit=limit, service=service)
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(content), dict):
                return reply
        raise ShortlistError(f"The reply from {httpx.URL(url).host} is not JSON. Does your network need a login?")

    def _with_retries(self, url: str, doing: str, limit: int, service: str | None, headers: Mapping[str, str]) -> bytes:
        request = self._client.build_request("GET", url, headers=headers)
        if service == "openalex" and self._openalex_key:  # only now, so that no message holds it
            request.url = request.url.copy_merge_params({"api_key": self._openalex_key})
        host, pause, attempt = request.url.host, 0.0, 0
        while True:
            delay = self._limiter.book(service, at_least=pause)
            rate_limits.wait(delay, lambda left: self._tell(f"{doing}: waiting {ceil(left)} s for {host}"))
            self._tell(doing)
            try:
                return self._once(request, doing, limit, service)
            except _Transient as failure:
                attempt += 1
                pause = 2.0**attempt if failure.retry_after is None else failure.retry_after
                if pause > rate_limits.LONGEST_WAIT:
                    raise Unavailable(f"{failure} Try again in {ceil(pause / 60):,} minutes.") from failure
                if attempt == ATTEMPTS:
                    raise Unavailable(f"{failure} Try again later.") from failure

    def _once(self, request: httpx.Request, doing: str, limit: int, service: str | None) -> bytes:
        host = request.url.host
        try:
            response = self._client.send(request, stream=True)
            try:
                self._heed_rate_limit(service, response.headers)
                status = response.status_code
                is_throttled = status == 429 or (status == 406 and service == "arxiv")
                if service == "openalex" and status in ((401, 403) if self._openalex_key else (401, 409)):
                    raise Unavailable(f"{host} wants a valid key. Set openalex_key under [services] in the config.")
                if is_throttled or status in _OUT_OF_ORDER:
                    trouble = "is getting too many requests" if is_throttled else f"is out of order (error {status})"
                    raise _Transient(f"{host} {trouble}.", _retry_after(response.headers.get("retry-after", "")))
                if status != 200:
                    raise Declined(host, status)
                return self._body(response, doing, limit)
            finally:
                response.close()
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise Unavailable(
                    f"The certificate of {host} is not trusted. Behind a proxy, name its own in SSL_CERT_FILE."
                ) from error
            raise Unavailable(f"Could not reach {host}. Check your internet connection and try again.") from error
        except httpx.TimeoutException as error:
            raise Unavailable(f"{host} took too long to answer. Try again later.") from error
        except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
            raise _Transient(f"The connection to {host} was cut.") from error

    def _body(self, response: httpx.Response, doing: str, limit: int) -> bytes:
        host, began, body = response.url.host, rate_limits.clock(), io.BytesIO()
        announced = int(response.headers.get("content-length", 0))
        for piece in response.iter_bytes():
            if max(announced, body.tell() + len(piece)) > limit:
                raise ShortlistError(f"{host} sent more than {limit // MB} MB. Download the file in a browser.")
            body.write(piece)
            received = response.num_bytes_downloaded
            if rate_limits.clock() - began > SILENCE_SECONDS + received / SLOWEST:
                raise httpx.ReadTimeout("too slow")
            self._tell(f"{doing}: {body.tell() / MB:.1f} MB", received / announced if announced else None)
        content = body.getvalue()
        framed = announced or "transfer-encoding" in response.headers
        if not framed and content.startswith(b"%PDF-") and b"%%EOF" not in content[-4096:]:
            raise httpx.ReadError("cut short")  # JSON and XML that stop short fail in their readers
        return content

    def _heed_rate_limit(self, service: str | None, headers: httpx.Headers) -> None:
        """Slow down to the limit that a reply states, as Crossref's do."""
        stated = f"{headers.get('x-rate-limit-limit')}/{headers.get('x-rate-limit-interval')}"
        if service and (rate := re.fullmatch(r"([1-9][0-9]{0,5})/([0-9]{1,2})s", stated)):
            self._limiter.intervals[service] = max(
                self._limiter.intervals.get(service, 0.0), int(rate[2]) / int(rate[1])
            )

    def _tell(self, doing: str, share: float | None = None) -> None:
        if self._cancelled and self._cancelled():
            raise Cancelled
        if self._progress:
            self._progress(doing, share)
