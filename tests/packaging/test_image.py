"""The image's file system, run by bubblewrap as a hardened runtime would, with the Containerfile's commands."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def image(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    subprocess.run([root / "packaging/image/rootfs", folder], env={**os.environ, "PROFILE": "dev"}, check=True)
    return folder


@pytest.fixture(scope="module")
def instruction(root):
    last_stage = (root / "packaging/image/Containerfile").read_text().split("FROM scratch")[1]
    return lambda name: re.search(rf"^{name} (?:--\S+ )*(?:CMD )?(.*)", last_stage, re.M)[1]


def container(image, instruction, *mounts):
    user, group = instruction("USER").split(":")
    isolation = [
        "--unshare-all",
        "--unshare-user",
        "--as-pid-1",
        "--die-with-parent",
        "--cap-drop",
        "ALL",
        "--clearenv",
    ]
    variables = [word for pair in instruction("ENV").split() for word in ("--setenv", *pair.split("="))]
    identity = ["--uid", user, "--gid", group, *variables]
    return ["bwrap", *isolation, *identity, "--ro-bind", image / "docmoat", "/docmoat", *mounts, "--remount-ro", "/"]


def test_it_holds_only_the_notices_and_the_executable_which_passes_the_gate(image, instruction):
    assert sorted(path.name for path in image.rglob("*")) == ["NOTICES", "docmoat"]
    subprocess.run([*container(image, instruction, "--proc", "/proc"), *json.loads(instruction("RUN"))], check=True)


def test_the_gate_passes_on_a_builder_without_landlock(image, instruction, gvisor):
    subprocess.run([*gvisor, image / "docmoat", *json.loads(instruction("RUN"))[1:]], check=True)


def test_the_manifests_and_the_docs_name_the_tag_that_is_built(root, docmoat):
    tag = subprocess.check_output([docmoat, "--version"], text=True).strip().replace(" ", ":")
    files = [root / "packaging/image/Containerfile", root / "docs/operations.md", *root.glob("packaging/kubernetes/*")]
    for file in files:
        assert set(re.findall(r"(?: -t|image:) (docmoat\S*)", file.read_text())) == {tag}, file


def test_the_notices_name_every_crate_and_what_the_crates_embed(image, root):
    notices = (image / "NOTICES").read_text()
    tree = ["cargo", "tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{p}"]
    crates = set(re.findall(r"^(?!docmoat)(\S+) v(\S+)", subprocess.check_output(tree, cwd=root, text=True), re.M))
    assert len(crates) > 100
    assert [crate for crate in crates if " ".join(crate) not in notices] == []
    for holder in ("Adobe", "Foxit", "PDFium Authors", "Independent JPEG Group", "The docmoat authors"):
        assert holder in notices


def test_without_proc_it_fails_closed_and_names_the_remedy(image, instruction):
    done = subprocess.run(
        [*container(image, instruction), "/docmoat", "read", "-"], input=b"words", capture_output=True
    )
    assert (done.returncode, done.stdout) == (6, b"")
    assert b"Mount /proc" in done.stderr


def test_it_does_not_serve_strangers_unasked(image, instruction):
    command = [*json.loads(instruction("ENTRYPOINT")), *json.loads(instruction("CMD"))]
    done = subprocess.run(
        [*container(image, instruction, "--proc", "/proc"), *command], capture_output=True, timeout=60
    )
    assert done.returncode == 2
    assert b"--token-file" in done.stderr


def test_as_process_one_it_reads_is_healthy_and_honours_sigterm(image, instruction, root):
    command = [*container(image, instruction, "--proc", "/proc"), "/docmoat", "serve", "--no-auth"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as runtime:
        try:
            assert json.loads(runtime.stderr.readline())["event"] == "listening"
            pid = subprocess.check_output(["pgrep", "--parent", str(runtime.pid)], text=True).strip()
            status = Path(f"/proc/{pid}/status").read_text()
            assert all(fact in status for fact in (f"NSpid:\t{pid}\t1\n", "NoNewPrivs:\t1", f"CapEff:\t{'0' * 16}"))

            inside = ["nsenter", "--target", pid, "--user", "--net", "--preserve-credentials"]
            subprocess.run([*inside, image / "docmoat", *json.loads(instruction("HEALTHCHECK"))[1:]], check=True)
            read = [image / "docmoat", "read", root / "fixtures/samples/sample.pdf", "--server", "127.0.0.1:9998"]
            assert b"The moat holds." in subprocess.check_output([*inside, *read])
            # It has no /dev/urandom to take a handle from.
            upload = ["curl", "--silent", "--noproxy", "*", "--data", "words", "127.0.0.1:9998/v1/documents"]
            assert "document" in json.loads(subprocess.check_output([*inside, *upload]))

            os.kill(int(pid), signal.SIGTERM)
            assert runtime.wait(60) == 0
        finally:
            runtime.kill()
