"""Real gVisor, which has seccomp, and neither Landlock nor openat2."""

import asyncio
import json
import subprocess

from mcp import Client, StdioServerParameters

FLAG = "--allow-no-landlock"


def run(command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)


def test_it_is_refused_with_a_hint_that_can_be_followed(gvisor, docmoat, root):
    command = [*gvisor, docmoat, "read", root / "fixtures/samples/sample.pdf"]
    refused = run(command)
    assert (refused.returncode, refused.stdout) == (6, "") and FLAG in refused.stderr
    assert "The moat holds." in run([*command, FLAG]).stdout


def test_check_passes(gvisor, docmoat, models):
    # In a debug build, OCR alone takes nearly the default time.
    ocr = ["--ocr-models", models, "--timeout", "240"]
    report = json.loads(run([*gvisor, docmoat, "check", FLAG, "--format", "json", *ocr]).stdout)
    assert report["ok"], report["error"]


def test_serve_reads(gvisor, docmoat, root):
    script = """
        "$0" serve --listen 127.0.0.1:9998 "$1" &
        while kill -0 $! && ! "$0" check --server 127.0.0.1:9998; do sleep 0.1; done
        "$0" read "$2" --server 127.0.0.1:9998 && kill $! && wait $!
    """
    done = run([*gvisor, "sh", "-c", script, docmoat, FLAG, root / "fixtures/samples/sample.docx"])
    assert done.returncode == 0 and "The moat holds." in done.stdout, done.stderr


def test_mcp_reads_beneath_its_root_and_follows_no_link(gvisor, docmoat, tmp_path):
    for name in ("root/real", "outside"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.txt").write_text(f"Words of {name}")
    (tmp_path / "root/link").symlink_to("../outside")
    (tmp_path / "root/link.txt").symlink_to("../outside/a.txt")
    command, *args = map(str, [*gvisor, docmoat, "mcp", FLAG, "--root", tmp_path / "root"])

    async def converse():
        async with Client(StdioServerParameters(command=command, args=args)) as client:
            paths = ["real/a.txt", "link/a.txt", "link.txt", "../outside/a.txt"]
            results = [await client.call_tool("read_document", {"path": path}) for path in paths]
            return [result.content[0].text for result in [await client.call_tool("list_documents", {}), *results]]

    listed, read, *refused = asyncio.run(converse())
    assert listed.startswith("[[1 of 1 documents") and "Words of root/real" in read
    assert [text.split(":")[0] for text in refused] == ["forbidden_path"] * 3
