"""Each package, installed as its user would, outside the checkout."""

import asyncio
import os
import shutil
import subprocess
import sys
import tarfile

import pytest
from mcp import Client, StdioServerParameters

READ = "import sys, docmoat; print(docmoat.read(sys.argv[1]).markdown)"
HEADING = "# Moat inspection report"


def output(*command, **settings):
    return subprocess.check_output(command, text=True, **settings)


def fresh_python(folder, package, **variables):
    output(sys.executable, "-m", "venv", "--without-pip", folder)
    output(
        sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", package, env=os.environ | variables
    )
    return folder / "bin/python"


def test_the_wheel(wheel, sample, tmp_path):
    python = fresh_python(tmp_path, wheel)
    assert HEADING in output(python, "-I", "-c", READ, sample, env={})
    assert HEADING in output(tmp_path / "bin/docmoat", sample)
    assert list(tmp_path.glob("lib/*/site-packages/docmoat-*.dist-info/licenses/NOTICES"))


def test_only_a_static_executable_claims_to_run_with_any_c_library(wheel, site):
    is_static = "INTERP" not in output("readelf", "--program-headers", site / "bin/docmoat")
    assert ["manylinux" in wheel.name, "musllinux" in wheel.name] == [is_static, is_static]


def test_pip_installs_from_the_repository(root, docmoat, sample, tmp_path):
    """All but the compiling, which would take as long as every other check."""
    cargo = str(root / "packaging/python/prebuilt-cargo")
    python = fresh_python(tmp_path, f"git+file://{root}", CARGO=cargo, DOCMOAT=str(docmoat))
    assert HEADING in output(python, "-I", "-c", READ, sample, env={})


def test_the_wheel_for_other_systems_needs_a_server(packages, sample, url, tmp_path):
    python = fresh_python(tmp_path, *packages.glob("*-any.whl"))
    on_macos = READ.replace("; ", "; sys.platform = 'darwin'; ")
    assert HEADING in output(python, "-c", on_macos, sample, env={"DOCMOAT_SERVER": url})
    for script, why in (on_macos, "needs Linux"), (READ, "has no executable"):
        said = subprocess.run([python, "-c", script, sample], capture_output=True, text=True).stderr.splitlines()[-1]
        assert "sandbox_unavailable" in said and why in said and "DOCMOAT_SERVER" in said


def test_the_tarball_and_the_checksums(packages, sample, tmp_path):
    with tarfile.open(*packages.glob(f"*-{os.uname().machine}-linux.tar.gz")) as tarball:
        tarball.extractall(tmp_path, filter="tar")
    (folder,) = tmp_path.iterdir()
    assert HEADING in output(folder / "docmoat", sample) and "hayro" in (folder / "NOTICES").read_text()
    checked = output("sha256sum", "--check", "SHA256SUMS", cwd=packages).splitlines()
    assert len(checked) == len(list(packages.iterdir())) - 1 >= 6


def test_the_node_api(root, node_project, guarded_url):
    shutil.copy(root / "tests/packaging/client.test.mjs", node_project)
    env = os.environ | {"FIXTURES": str(root / "fixtures"), "GUARDED_URL": guarded_url}
    subprocess.run(["node", "client.test.mjs"], cwd=node_project, env=env, check=True, timeout=600)


def test_the_packed_types_catch_a_mistake(root, node_project):
    shutil.copy(root / "tests/packaging/typed.mts", node_project)
    tools = root / "packaging/node/node_modules"
    flags = ["--noEmit", "--strict", "--module", "nodenext", "--typeRoots", tools / "@types", "--types", "node"]
    subprocess.run([tools / ".bin/tsc", *flags, "typed.mts"], cwd=node_project, check=True)


def test_npx_passes_on_the_exit_status(node_project):
    assert subprocess.run(["npx", "--offline", "docmoat", "-"], cwd=node_project, input=b"\0").returncode == 3


@pytest.mark.parametrize("launcher", ["npx", "uvx"])
def test_an_mcp_client_needs_only_the_launcher(launcher, node_project, wheel, sample, tmp_path):
    flags = ["--offline"] if launcher == "npx" else ["--cache-dir", str(tmp_path), "--from", str(wheel)]
    args = [*flags, "docmoat", "mcp", "--root", str(sample.parent)]
    server = StdioServerParameters(command=launcher, args=args, cwd=node_project, env=dict(os.environ))

    async def read():
        async with Client(server) as client:
            return await client.call_tool("read_document", {"path": str(sample)})

    assert HEADING in asyncio.run(read()).content[0].text
