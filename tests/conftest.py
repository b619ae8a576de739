"""Tests that cross a language or a process boundary. They use the release build, and every tool must be there."""

import os
import sys
import tempfile
from pathlib import Path

import pytest
from support import ROOT, run

# The stubs must exist before the test modules import them.
STUBS = tempfile.TemporaryDirectory()
PROTOS = sorted((ROOT / "proto").rglob("*.proto"))
run(
    sys.executable,
    "-m",
    "grpc_tools.protoc",
    "-I",
    ROOT / "proto",
    f"--python_out={STUBS.name}",
    f"--grpc_python_out={STUBS.name}",
    *PROTOS,
)
sys.path.insert(0, STUBS.name)
os.environ |= {"PYTHONPATH": STUBS.name, "BAYORA_DATA": str(Path(STUBS.name) / "data"), "no_proxy": "*"}


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """libbayora, installed outside the checkout and then moved, which its files must survive."""
    folder = tmp_path_factory.mktemp("prefix")
    run(ROOT / "scripts/install.sh", folder / "first")
    return (folder / "first").rename(folder / "moved")
