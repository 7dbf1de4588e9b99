"""Runs the blocks of docs/recipes.md, with only the address and the folder changed."""

import asyncio
import json
import os
import re
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from open_webui_loaders import ExternalDocumentLoader

# More than one reply holds, by sections and by characters.
PAGES = 900


@pytest.fixture
def recipe(root):
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```$", (root / "docs/recipes.md").read_text(), re.M | re.S))
    return lambda language, url="": blocks[language].replace("http://127.0.0.1:9998", url)


@pytest.fixture
def report(make_pdf):
    return make_pdf("report.pdf", PAGES)


def pages_in(text):
    return [int(number) for number in re.findall(r"Sentence number (\d+)", text)]


def output(command, report):
    return subprocess.run(
        command, cwd=report.parent, input=report.read_bytes(), stdout=subprocess.PIPE, check=True
    ).stdout.decode()


def test_curl(recipe, url, report):
    text = output(["sh", "-c", recipe("sh", url)], report)
    assert pages_in(text) == list(range(1, 51))
    assert "cursor=" in text.splitlines()[-1]


@pytest.mark.parametrize(
    ("language", "command"), [("python", [sys.executable, "-c"]), ("js", ["node", "--input-type=module", "-e"])]
)
def test_scripts(recipe, url, report, language, command):
    assert pages_in(output([*command, recipe(language, url)], report)) == list(range(1, PAGES + 1))


def test_rust(recipe, root, docmoat, report):
    assert recipe("rust") == (root / "supervisor/examples/embed.rs").read_text()
    text = output([root / "target/debug/examples/embed", docmoat], report)
    assert pages_in(text) == list(range(1, PAGES + 1))
    assert text.count("```untrusted-document") == 2


def test_open_webui(recipe, guarded_url, report):
    settings = dict(line.split("=") for line in recipe("ini", guarded_url).splitlines())
    loader = ExternalDocumentLoader(
        report, settings["EXTERNAL_DOCUMENT_LOADER_URL"], settings["EXTERNAL_DOCUMENT_LOADER_API_KEY"]
    )
    found = [(page.metadata["page"], *pages_in(page.page_content)) for page in loader.load()]
    assert found == [(index, index + 1) for index in range(PAGES)]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp(recipe, docmoat, report, mode):
    settings = json.loads(recipe("json").replace("/srv/uploads", str(report.parent)))["mcpServers"]["docmoat"]
    server = StdioServerParameters(**settings, env={"PATH": f"{docmoat.parent}{os.pathsep}{os.environ['PATH']}"})

    async def converse():
        async with Client(server, mode=mode) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            arguments = [
                {},
                *({"path": "report.pdf", **own} for own in [{}, {"pages": "7-8"}, {"query": "NUMBER 321"}]),
            ]
            results = [await client.call_tool(tool, given) for tool, given in zip(tools, arguments, strict=True)]
            return [*results, await client.call_tool("read_document", {"path": "../report.pdf"})]

    listed, _, read, found, refused = results = asyncio.run(converse())
    assert [result.is_error for result in results] == [False, False, False, False, True]
    assert all(result.structured_content is None for result in results)
    assert '"report.pdf"' in listed.content[0].text
    assert (pages_in(read.content[0].text), pages_in(found.content[0].text)) == ([7, 8], [321])
    assert refused.content[0].text.startswith("forbidden_path")
