"""The packages, built around the executable under test and installed outside the checkout."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def packages(root, docmoat, tmp_path_factory):
    """PACKAGES names a folder that `packaging/build` has already filled."""
    if built := os.environ.get("PACKAGES"):
        return Path(built).resolve()
    folder = tmp_path_factory.mktemp("packages")
    settings = {"DOCMOAT": str(docmoat), "OUT": str(folder), "DPKG_DEB_COMPRESSOR_LEVEL": "0"}
    subprocess.run([root / "packaging/build"], env=os.environ | settings, check=True)
    return folder


@pytest.fixture(scope="session")
def wheel(packages):
    (wheel,) = packages.glob(f"*linux*_{os.uname().machine}.whl")
    return wheel


@pytest.fixture(scope="session")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder, wheel], check=True)
    return folder


@pytest.fixture(scope="session")
def api(site):
    """The package `docmoat`, from the wheel."""
    sys.path.insert(0, str(site))
    return importlib.import_module("docmoat")


@pytest.fixture(scope="session")
def sample(root):
    return root / "fixtures/samples/sample.pdf"


@pytest.fixture(scope="session")
def node_project(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    arch = {"x86_64": "x64", "aarch64": "arm64"}[os.uname().machine]
    tarballs = [*packages.glob("docmoat-[0-9]*.tgz"), *packages.glob(f"docmoat-linux-{arch}-*.tgz")]
    subprocess.run(["npm", "install", "--silent", "--offline", "--prefix", folder, *tarballs], check=True)
    return folder
