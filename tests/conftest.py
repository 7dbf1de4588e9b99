"""What the Python tests share. They run the real executable, which DOCMOAT names."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

# Otherwise the tika package would fetch and start a Java server.
os.environ["TIKA_CLIENT_ONLY"] = "1"
# Nor may docmoat find the models of whoever runs the tests.
os.environ["XDG_DATA_HOME"] = str(Path(__file__).resolve().parents[1] / "target/data")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def docmoat(root):
    return Path(os.environ.get("DOCMOAT", root / "target/debug/docmoat")).resolve()


@pytest.fixture(scope="session")
def serving(docmoat):
    """Runs a server with these arguments for as long as a `with` block, and gives its URL."""

    @contextmanager
    def serve(log, *args):
        command = [docmoat, "serve", "--listen", "127.0.0.1:0", "--exit-on-stdin-close", *args]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as server:
            address = json.loads(server.stderr.readline())["address"]
            with log.open("wb") as file, subprocess.Popen(["cat"], stdin=server.stderr, stdout=file):
                try:
                    yield f"http://{address}"
                finally:
                    server.stdin.close()

    return serve


@pytest.fixture(scope="session")
def url(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server") / "log") as address:
        yield address


@pytest.fixture
def guarded_url(serving, tmp_path):
    """A server whose token is `your-token`."""
    (tmp_path / "token").write_text("your-token\n")
    with serving(tmp_path / "log", "--token-file", tmp_path / "token") as address:
        yield address


@pytest.fixture
def make_pdf(tmp_path):
    """Page N says `Sentence number N.`"""

    def make(name, pages):
        canvas = Canvas(str(tmp_path / name), invariant=True)
        canvas.setTitle("A title")
        for page in range(1, pages + 1):
            canvas.drawString(72, 400, f"Sentence number {page}.")
            canvas.showPage()
        canvas.save()
        return tmp_path / name

    return make


@pytest.fixture
def gvisor(tmp_path):
    """What runs a command under gVisor, with this machine's files and no network."""
    user = [] if os.geteuid() == 0 else ["--rootless"]
    return ["runsc", *user, f"--root={tmp_path / 'runsc'}", "--network=none", "--ignore-cgroups", "do"]


@pytest.fixture
def models(root):
    """Where `.ci/install` puts the OCR models."""
    return root / "target/rapidocr/rapidocr/models"
