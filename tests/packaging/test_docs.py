"""Runs the examples of the README and of docs/clients.md."""

import os
import re
import shutil
import subprocess
import sys

import pytest


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)
    assert found
    return found


def test_the_readmes_reading_is_real(root, docmoat):
    command, shown = blocks(root / "README.md", "console")[0].removeprefix("$ ").split("\n", 1)
    assert subprocess.check_output(command, shell=True, env={"PATH": docmoat.parent}, text=True) == shown


@pytest.mark.parametrize(
    ("page", "language"), [("README.md", "python"), ("docs/clients.md", "python"), ("docs/clients.md", "js")]
)
def test_the_programs_read(root, site, node_project, sample, page, language):
    (folder := node_project / "examples").mkdir(exist_ok=True)
    shutil.copy(sample, folder / "report.pdf")
    command = [sys.executable, "-c"] if language == "python" else ["node", "--input-type=module", "-e"]
    for block in blocks(root / page, language):
        printed = subprocess.check_output([*command, block], cwd=folder, env=os.environ | {"PYTHONPATH": str(site)})
        assert b"# Moat inspection report" in printed
