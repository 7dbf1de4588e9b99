"""One request to a server, with the waiting and the second try that it may need."""

from __future__ import annotations

import random
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from contextvars import ContextVar
from http.client import HTTPConnection, HTTPException, HTTPMessage
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

import msgspec

from ._error import Error
from ._remote import Remote
from ._sidecar import Sidecar
from ._source import Body
from .types import Failure

T = TypeVar("T")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.002, 0.25
# A socket counts its timeout in milliseconds, in 31 bits.
_LONGEST_SILENCE = 2_000_000


class Cancellation:
    """Lets another thread hang up, at which the server kills the worker."""

    def __init__(self) -> None:
        self.is_asked = threading.Event()
        self._connection: socket.socket | None = None

    def ask(self) -> None:
        self.is_asked.set()
        if self._connection:
            with suppress(OSError):
                # The TLS socket's own method is not safe while another thread reads.
                socket.socket.shutdown(self._connection, socket.SHUT_RDWR)

    def watch(self, connection: socket.socket) -> None:
        self._connection = connection
        if self.is_asked.is_set():
            raise ConnectionAbortedError("the call was cancelled")


cancellation: ContextVar[Cancellation] = ContextVar("cancellation")


class Reply(NamedTuple):
    status: int
    headers: HTTPMessage
    body: bytes

    def decode(self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=kind)
        except msgspec.DecodeError:
            raise self.foreign() from None

    def foreign(self) -> Error:
        message = f"The answer, with status {self.status}, is not that of a docmoat server."
        return Error("unreachable", message, "Check the address, and any proxy on the way.")


class Transport:
    def __init__(self, server: Sidecar | Remote, busy_timeout: float, reply_timeout: float) -> None:
        self.server = server
        self._busy_timeout = busy_timeout
        self._reply_timeout = min(reply_timeout, _LONGEST_SILENCE)

    def request(self, method: str, route: str, options: Mapping[str, object], body: Body) -> Reply:
        query = {name: _text(name, value) for name, value in options.items() if value is not None}
        headers = {"Host": self.server.host.encode(), "Content-Length": b"%d" % body.size}
        if password := query.pop("password", None):
            headers["X-Docmoat-Password"] = _header(password, "password")
        if self.server.token:
            headers["Authorization"] = b"Bearer " + _header(self.server.token, "token")
        target = f"{self.server.prefix}/v1/{route}?{urlencode(query, errors='replace')}"
        cancel = cancellation.get(None) or Cancellation()
        deadline, pause = time.monotonic() + self._busy_timeout, _FIRST_PAUSE
        while (reply := self._exchange(method, target, headers, body, cancel)).status == 429:
            if time.monotonic() >= deadline or cancel.is_asked.wait(random.uniform(pause / 2, pause)):
                break
            pause = min(2 * pause, _LONGEST_PAUSE)
        if reply.status not in (200, 204):
            failure = reply.decode(Failure).error
            raise Error(failure.code, failure.message, failure.hint)
        return reply

    def _exchange(self, method: str, target: str, headers: dict[str, bytes], body: Body, cancel: Cancellation) -> Reply:
        """A server that goes away is tried once more, since no request changes anything."""
        for is_last_try in (False, True):
            lease = None
            try:
                with closing(HTTPConnection("localhost")) as connection:
                    connection.sock, lease = self.server.connect()
                    cancel.watch(connection.sock)
                    connection.sock.settimeout(self._reply_timeout)
                    # A server may refuse a document before it has all of it, and has then said why.
                    with suppress(ConnectionError):
                        connection.request(method, target, body.parts(), headers)
                    with connection.response_class(connection.sock, method=method) as response:
                        response.begin()
                        return Reply(response.status, response.headers, response.read())
            except (OSError, HTTPException) as error:
                why = getattr(error, "strerror", None) or type(error).__name__
                if is_last_try or cancel.is_asked.is_set() or not isinstance(error, ConnectionError | HTTPException):
                    break
                self.server.forget(lease)
        hint = "Check that it is running, and its address. Nothing was read in this process."
        raise Error("unreachable", f"No answer came from {self.server}: {why}.", hint)


def _text(name: str, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, list | tuple | range):
        return str(value)
    # The server takes an empty value for none, and would give the whole document.
    if not value:
        raise Error("bad_request", f"The list `{name}` is empty.", "Name what is wanted, or leave the option out.")
    return ",".join(map(str, value))


def _header(secret: str, name: str) -> bytes:
    if any(character < " " or character == "\x7f" for character in secret):
        raise Error("bad_request", f"The {name} has a character that HTTP cannot carry.", "Remove any line break.")
    return secret.encode(errors="replace")
