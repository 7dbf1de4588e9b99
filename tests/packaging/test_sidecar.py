"""The life of the private sidecar, as seen from outside a Python program and a Node one."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

# Each reads every line of its input as a document, and prints the reading or the error's code.
PYTHON = """
import os, sys, docmoat
while line := sys.stdin.buffer.raw.readline():
    if line == b"fork\\n" and (child := os.fork()):
        os.waitpid(child, 0)
        continue
    if line == b"exit\\n":
        os._exit(0)
    try:
        print(docmoat.read(line, bare=True).markdown.strip(), flush=True)
    except docmoat.Error as error:
        print(error.code, flush=True)
"""
NODE = """
import { createInterface } from "node:readline";
import { read } from "docmoat";
for await (const line of createInterface(process.stdin)) {
  console.log(await read(Buffer.from(line), { bare: true }).then((it) => it.markdown.trim(), (error) => error.code));
}
"""


def running(field, value):
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            facts = status.read_text()
            found += [int(status.parent.name)] * (f"\n{field}:\t{value}\n" in facts and "\nState:\tZ" not in facts)
    return found


def await_end(sidecar):
    """The sidecar leads a session, which its workers share."""
    deadline = time.monotonic() + 60
    while running("NSsid", sidecar):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def ask(program, line):
    print(line, file=program.stdin, flush=True)
    return program.stdout.readline().strip()


@pytest.fixture
def start(site, node_project, tmp_path):
    @contextmanager
    def start(language, **variables):
        command = (
            [sys.executable, "-c", PYTHON] if language == "python" else ["node", "--input-type=module", "-e", NODE]
        )
        env = os.environ | {"PYTHONPATH": str(site), "TMPDIR": str(tmp_path)} | variables
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=env, cwd=node_project, start_new_session=True, **pipes) as program:
            yield program

    return start


both = pytest.mark.parametrize("language", ["python", "node"])


@both
@pytest.mark.parametrize("is_killed", [False, True])
def test_it_ends_with_its_parent_and_leaves_nothing(start, language, is_killed, tmp_path):
    with start(language) as program:
        assert [ask(program, "one"), ask(program, "two")] == ["one", "two"]
        (sidecar,) = running("PPid", program.pid)
        assert sidecar in running("NSsid", sidecar)
        if is_killed:
            program.kill()
    assert program.returncode == (-signal.SIGKILL if is_killed else 0)
    await_end(sidecar)
    assert not list(tmp_path.iterdir())


@both
def test_it_has_no_address_that_others_could_use_and_none_of_the_callers_secrets(start, language):
    with start(language, API_KEY="secret", DOCMOAT_TOKEN_FILE="/secret", DOCMOAT_MAX_INPUT="8") as program:
        assert [ask(program, "short"), ask(program, "much too long")] == ["short", "too_large"]
        (sidecar,) = running("PPid", program.pid)
        words = Path(f"/proc/{sidecar}/cmdline").read_text().split("\0")
        assert not Path(words[2].removeprefix("--listen=unix:")).parent.exists() and "unix:/" in words[2]
        assert "secret" not in Path(f"/proc/{sidecar}/environ").read_text()


@both
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_it_is_started_again(start, language, ending):
    with start(language) as program:
        for word in "one", "two", "three":
            assert ask(program, word) == word
            (sidecar,) = running("PPid", program.pid)
            os.kill(sidecar, ending)
            await_end(sidecar)


@both
def test_a_call_in_flight_survives_its_death(start, language):
    with start(language) as program:
        ask(program, "one")
        (sidecar,) = running("PPid", program.pid)
        os.kill(sidecar, signal.SIGSTOP)
        print("two", file=program.stdin, flush=True)
        time.sleep(0.5)
        os.kill(sidecar, signal.SIGKILL)
        assert program.stdout.readline() == "two\n"


@both
def test_a_failure_to_start_says_why_and_a_long_temporary_folder_is_none(start, language, tmp_path):
    (long := tmp_path / ("x" * 120)).mkdir()
    for variables, answer in [
        ({"DOCMOAT_WORKERS": "many"}, "bad_request"),
        ({"DOCMOAT_OCR": "force"}, "bad_request"),
        ({"TMPDIR": str(long)}, "one"),
    ]:
        with start(language, **variables) as program:
            assert ask(program, "one") == answer


def test_a_fork_has_its_own_and_leaves_its_parents_alone(start):
    with start("python") as program:
        ask(program, "one")
        (sidecar,) = running("PPid", program.pid)
        assert ask(program, "fork") == "fork"
        (child,) = set(running("PPid", program.pid)) - {sidecar}
        (childs_sidecar,) = running("PPid", child)
        assert ask(program, "exit\ntwo") == "two"
        await_end(childs_sidecar)
        assert running("PPid", program.pid) == [sidecar]
        # Nor does a living child keep its parent's alive.
        assert ask(program, "fork") == "fork"
        program.kill()
        await_end(sidecar)
        assert ask(program, "three") == "three"
