"""The private `docmoat serve` that a client starts on first use."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence

from ._error import Error

# The caller's secrets, and whatever systemd has told it, are nothing to the sidecar.
_NOT_SETTINGS = ("DOCMOAT_TOKEN_FILE", "DOCMOAT_PASSWORD")
_MODEL_FOLDERS = ("HOME", "XDG_DATA_HOME")
# A socket's path may have 107 bytes in all.
_LONGEST_FOLDER = 64
_USE_A_SERVER = "Run `docmoat serve` on Linux, and name it in DOCMOAT_SERVER or in docmoat.Client(server)."

# A fork takes it too, so that no child holds the pipes of a sidecar that is half started.
_starting = threading.RLock()
_processes: weakref.WeakSet[_Process] = weakref.WeakSet()


class _Process:
    """It ends when the last call lets go of it, or when the end of this process closes its standard input."""

    def __init__(self, executable: str, flags: Sequence[str]) -> None:
        parent = tempfile.gettempdir() if len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER else "/tmp"
        with tempfile.TemporaryDirectory(prefix="docmoat-", dir=parent) as folder:
            path = os.path.join(folder, os.urandom(8).hex())
            child = subprocess.Popen(
                [executable, "serve", f"--listen=unix:{path}", "--exit-on-stdin-close", *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=_settings(),
                # Ctrl-C is for the caller, who may want to finish its work.
                start_new_session=True,
            )
            descriptors: list[int] = []
            self.stop = weakref.finalize(self, _stop, child, descriptors)
            try:
                _await_listening(child)
                descriptors.append(os.open(path, os.O_PATH))
            except BaseException:
                self.stop()
                raise
        # The socket now has no name but this one, so no other user can reach it and a crash leaves nothing behind.
        self.address = f"/proc/self/fd/{descriptors[0]}"
        _processes.add(self)


def _stop(child: subprocess.Popen[bytes], descriptors: list[int]) -> None:
    assert child.stdin
    child.stdin.close()
    for descriptor in descriptors:
        os.close(descriptor)
    try:
        child.wait(timeout=5)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def _settings() -> dict[str, str]:
    wanted = (name for name in os.environ if name.startswith("DOCMOAT_") or name in _MODEL_FOLDERS)
    return {name: os.environ[name] for name in wanted if name not in _NOT_SETTINGS}


def _await_listening(child: subprocess.Popen[bytes]) -> None:
    assert child.stderr
    said = []
    with child.stderr:
        for line in child.stderr:
            if b'"event":"listening"' in line:
                return
            said.append(line.decode(errors="replace").strip())
    match said:
        case [*_, failure, hint] if failure.startswith("docmoat: ") and hint.startswith("hint: "):
            _, code, message = failure.split(": ", 2)
            raise Error(code, message, hint.removeprefix("hint: "))
        case [usage, *_] if usage.startswith("error: "):
            message = f"The sidecar refused its settings: {usage.removeprefix('error: ')}."
            raise Error("bad_request", message, "Check `flags` and the DOCMOAT_ variables.")
    raise Error("unreachable", f"The sidecar ended with status {child.wait()} as it started.", "Run `docmoat check`.")


def _installed_executable() -> str:
    """The one that came with this package. PATH could name another release, or another program."""
    site = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # `pip install --target` puts it beside the package, and every other scheme above lib/python3.N/site-packages.
    prefixes = [site, os.path.join(site, "..", "..", "..")] if site.endswith("-packages") else [site]
    for prefix in prefixes:
        if os.path.isfile(path := os.path.join(prefix, "bin", "docmoat")):
            return os.path.realpath(path)
    raise Error("sandbox_unavailable", "This package has no executable, so nothing is read locally.", _USE_A_SERVER)


class Sidecar:
    host = "localhost"
    token = None
    prefix = ""

    def __init__(self, executable: str | None, flags: Sequence[str]) -> None:
        self._executable = executable
        self._flags = flags
        self._process: _Process | None = None

    def __str__(self) -> str:
        return "the sidecar"

    def __reduce__(self) -> tuple[object, ...]:
        return Sidecar, (self._executable, self._flags)

    @property
    def is_started(self) -> bool:
        process = self._process
        return process is not None and process.stop.alive

    def connect(self) -> tuple[socket.socket, object]:
        """The second value keeps the sidecar alive, and is what `forget` takes."""
        process = self._running()
        try:
            return connect_unix(process.address), process
        except ConnectionError:
            self.forget(process)
            process = self._running()
            return connect_unix(process.address), process

    def forget(self, lease: object) -> None:
        with _starting:
            if self._process is lease:
                self._process = None

    def close(self) -> None:
        self._process = None

    def _running(self) -> _Process:
        if sys.platform != "linux":
            message = "The sandbox needs Linux, so nothing is read locally on this system."
            raise Error("sandbox_unavailable", message, _USE_A_SERVER)
        with _starting:
            process = self._process
            if process is None or not process.stop.alive:
                try:
                    process = self._process = _Process(self._executable or _installed_executable(), self._flags)
                except OSError as error:
                    hint = "It needs its executable, and a temporary folder that it can write to (TMPDIR)."
                    raise Error("unreachable", f"The sidecar could not be started: {error}.", hint) from None
            return process


def connect_unix(path: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(path)
    except OSError:
        connection.close()
        raise
    return connection


def _leave_to_parent() -> None:
    """A child's copy of a pipe would keep its parent's sidecar alive. It starts one of its own if it needs to."""
    global _starting
    _starting = threading.RLock()
    for process in list(_processes):
        process.stop()


if sys.platform == "linux":
    os.register_at_fork(
        before=lambda: _starting.acquire(),
        after_in_parent=lambda: _starting.release(),
        after_in_child=_leave_to_parent,
    )
