"""Asking one server for JSON, one request at a time. No request goes to another server, so no credential can."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, NamedTuple

import httpx2

from workspace_todo import __version__
from workspace_todo.sources.forges.issue import ForgeFailed, LoginRefused, NotThere, RateLimited
from workspace_todo.sources.forges.remotes import is_this_machine
from workspace_todo.system import clock
from workspace_todo.system.storage.format_version import DAMAGE
from workspace_todo.system.text.durations import spell_span
from workspace_todo.system.text.quoting import quoted, shortened

MAX_REPLY_BYTES = 64 * 1024 * 1024
MAX_PAGES = 5_000
LONGEST_WAIT = 60
"""Seconds. A rate limit that lasts longer ends the sync."""

_MOST_REDIRECTS = 5
_TRIES = 3
_PASSING_FAULTS = (502, 503, 504)
_LONGEST_LIMIT = 86400
_TRY_LATER = "Try again later."

Query = Mapping[str, str | int]


class ForgeReply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    data: Any
    """None if it was no JSON."""
    next_query: Query | None
    """That of the next page. Its address is not used, since a server behind a proxy may name itself wrongly."""


class ForgeClient:
    """For a `with closing(…)` block. Each method raises ForgeFailed."""

    def __init__(self, origin: str, timeout: float, tell: Callable[[str], None]) -> None:
        """`origin` is a scheme, a host and perhaps a port. `tell` hears of each wait."""
        self._origin = httpx2.URL(origin)
        self.host = self._origin.netloc.decode()
        self._timeout = timeout
        self._tell = tell
        self.authorization = ""
        """The value of that header."""
        self.server_time = 0
        """When the latest reply was made, on the server's clock."""
        self.requests_left: int | None = None
        self.has_another_page = False
        self.dead_end: ForgeFailed | None = None
        """Why the server is not asked again, so that fifty repos do not each wait for it."""

    @cached_property
    def _http(self) -> httpx2.Client:
        # With a transport of its own it ignores the proxy settings, which would lead off this machine.
        transport = httpx2.HTTPTransport() if is_this_machine(self._origin.host) else None
        headers = {"Accept": "application/json", "User-Agent": f"wtodo/{__version__}"}
        return httpx2.Client(base_url=self._origin, headers=headers, timeout=self._timeout, transport=transport)

    def close(self) -> None:
        if "_http" in vars(self):
            self._http.close()

    def get(self, path: str, query: Query | None = None) -> ForgeReply:
        """A reply with the status 200 and with JSON."""
        reply = self.try_to_get(path, query)
        if reply.status != 200:
            raise self._refusal(reply)
        if reply.data is None:
            raise ForgeFailed(f"{self.host} sent something other than JSON", "Check your proxy, or try again later.")
        return reply

    def pages(self, path: str, query: Query) -> Iterator[list[Any]]:
        """Each page of a list, by its `Link` header."""
        asked: list[Query] = []
        following: Query | None = query
        while following is not None:
            if following in asked or len(asked) == MAX_PAGES:
                raise ForgeFailed(f"the pages that {self.host} sends have no end", _TRY_LATER)
            asked.append(following)
            reply = self.get(path, following)
            if not isinstance(reply.data, list):
                raise TypeError("a page is no list")
            following = reply.next_query
            self.has_another_page = following is not None
            yield reply.data

    def try_to_get(self, path: str, query: Query | None = None) -> ForgeReply:
        """For a caller that judges a status below 500 itself. It waits out a short rate limit, or a gateway's fault."""
        for tries_left in reversed(range(_TRIES)):
            reply = self._follow(path, query)
            pause = _seconds_limited(reply, self.server_time)
            if pause is not None and (pause > LONGEST_WAIT or not tries_left):
                self.dead_end = self._rate_limited(pause)
                raise self.dead_end
            if pause is not None:
                self._tell(f"waiting {spell_span(pause)} for the rate limit")
                time.sleep(pause)
            elif reply.status in _PASSING_FAULTS and tries_left:
                time.sleep(1)
            else:
                break
        if reply.status >= 500:
            raise self._refusal(reply)
        return reply

    def _follow(self, path: str, query: Query | None) -> ForgeReply:
        """Follows redirects within the server, as after a rename."""
        if self.dead_end:
            raise self.dead_end
        headers = {"Authorization": self.authorization} if self.authorization else {}
        try:
            request = self._http.build_request("GET", path, params=query, headers=headers)
            for _ in range(_MOST_REDIRECTS):
                response, body = self._send(request)
                if response.next_request is None:
                    return self._reply_from(response, body)
                request = response.next_request
                self._check_it_stays_here(request.url)
        except httpx2.TimeoutException:
            remedy = "Try again later, or raise `git_timeout`."
            self.dead_end = ForgeFailed(f"{self.host} gave no answer in {self._timeout:g}s", remedy)
            raise self.dead_end from None
        except httpx2.ConnectError as error:
            self.dead_end = ForgeFailed(f"{self.host} cannot be reached: {error}", "Check the network, and try again.")
            raise self.dead_end from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise ForgeFailed(f"the exchange with {self.host} broke off ({type(error).__name__})", _TRY_LATER) from None
        raise ForgeFailed(f"the redirects of {self.host} have no end", _TRY_LATER)

    def _send(self, request: httpx2.Request) -> tuple[httpx2.Response, bytes]:
        deadline = time.monotonic() + self._timeout
        response = self._http.send(request, stream=True)
        body = bytearray()
        try:
            for piece in response.iter_bytes():
                body += piece
                if len(body) > MAX_REPLY_BYTES:
                    raise ForgeFailed(f"a reply of {self.host} is over {MAX_REPLY_BYTES >> 20} MB", _TRY_LATER)
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("it only trickles")
        finally:
            response.close()
        return response, bytes(body)

    def _check_it_stays_here(self, url: httpx2.URL) -> None:
        if (url.scheme, url.netloc) != (self._origin.scheme, self._origin.netloc):
            cause = f"{self.host} redirects to {url.scheme}://{url.netloc.decode()}, where wtodo does not follow"
            raise ForgeFailed(cause, "If the project is there, say so with `git remote set-url`.")

    def _reply_from(self, response: httpx2.Response, body: bytes) -> ForgeReply:
        headers = response.headers
        self.server_time = _time_in(headers.get("date", "")) or int(time.time())
        self.requests_left = _number_in(headers.get("x-ratelimit-remaining", ""))
        data = None
        with suppress(*DAMAGE):
            data = json.loads(body)
        following = response.links.get("next")
        next_query = dict(httpx2.URL(following["url"]).params) if following else None
        return ForgeReply(response.status_code, headers, data, next_query)

    def _refusal(self, reply: ForgeReply) -> ForgeFailed:
        # The server's words are shown, and it may repeat what it was sent.
        secret = self.authorization.rpartition(" ")[2]
        message = _message_of(reply).replace(secret, "…") if secret else _message_of(reply)
        cause = f"{self.host} answered {reply.status} {quoted(shortened(message, 200)) if message else ''}".rstrip()
        if reply.status in (401, 403):
            return LoginRefused(cause)
        if reply.status in (404, 410):
            return NotThere(cause)
        return ForgeFailed(cause, _TRY_LATER)

    def _rate_limited(self, seconds: float) -> RateLimited:
        until = clock.now().timestamp() + min(seconds, _LONGEST_LIMIT)
        remedy = f"Try again after {datetime.fromtimestamp(until + 59):%H:%M}."
        if not self.authorization:
            remedy += " With a login, the limit is higher."
        error = RateLimited(f"the rate limit of {self.host} is used up", remedy)
        error.until = until
        return error


def _seconds_limited(reply: ForgeReply, server_time: int) -> int | None:
    """How long the server wants no request, if this reply is a rate limit."""
    if reply.status not in (403, 429):
        return None
    retry_after = reply.headers.get("retry-after", "")
    if (seconds := _number_in(retry_after)) is not None:
        return seconds
    until = _time_in(retry_after)
    if reply.headers.get("x-ratelimit-remaining") == "0":
        until = until or _number_in(reply.headers.get("x-ratelimit-reset", ""))
    if until:
        return max(until - server_time, 1)
    is_a_limit = reply.status == 429 or "rate limit" in _message_of(reply)
    return LONGEST_WAIT if is_a_limit else None


def _message_of(reply: ForgeReply) -> str:
    return str(reply.data.get("message") or "") if isinstance(reply.data, dict) else ""


def _number_in(header: str) -> int | None:
    return int(header[:12]) if header.isascii() and header.isdigit() else None


def _time_in(header: str) -> int | None:
    try:
        return int(parsedate_to_datetime(header).timestamp())
    except (ValueError, OverflowError):
        return None
