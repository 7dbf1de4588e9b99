"""A `docmoat serve` that something else has started."""

from __future__ import annotations

import os
import socket
import ssl
from functools import cache
from urllib.parse import unquote, urlsplit

from ._error import Error
from ._sidecar import connect_unix

_CONNECT_SECONDS = 5


class Remote:
    is_started = True

    def __init__(self, address: str, token: str | None) -> None:
        self._path = address.removeprefix("unix:") if address.startswith("unix:") else None
        try:
            self._url = urlsplit("//localhost" if self._path else address if "://" in address else f"//{address}")
            self._port = self._url.port or (443 if self._url.scheme == "https" else 80)
            is_plain = self._path or (address.isascii() and address.isprintable() and " " not in address)
            if not (is_plain and self._url.hostname and self._url.scheme in ("", "http", "https")):
                raise ValueError
        except ValueError:
            # It is not shown, since it may hold the token.
            hint = "Give HOST:PORT, an http or https URL, or unix:PATH."
            raise Error("bad_request", "The server's address is not valid.", hint) from None
        self.host = self._url.netloc.rpartition("@")[2]
        self.prefix = self._url.path.rstrip("/")
        self.token = token or unquote(self._url.password or "") or _token_from_file()

    def __str__(self) -> str:
        return f"unix:{self._path}" if self._path else self.host

    def connect(self) -> tuple[socket.socket, object]:
        if self._path:
            return connect_unix(self._path), None
        connection = socket.create_connection((self._url.hostname, self._port), _CONNECT_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._url.scheme == "https":
            connection = _tls().wrap_socket(connection, server_hostname=self._url.hostname)
        return connection, None

    def forget(self, lease: object) -> None:
        """Whoever started it starts it again."""


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _token_from_file() -> str | None:
    if not (path := os.environ.get("DOCMOAT_TOKEN_FILE")):
        return None
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.readline(4096).strip()
    except OSError as error:
        raise Error("io", f"{path!r} cannot be read: {error.strerror}.", "Check DOCMOAT_TOKEN_FILE.") from None
