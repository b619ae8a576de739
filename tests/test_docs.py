"""Runs the code blocks of each page, in order, in a scratch folder that looks like the checkout.

A block is left out only if a comment above it says why.
"""

import os
import re
import sys
from pathlib import Path

import pytest
from serving import Server
from support import BAYORA, ROOT, run

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- Not run: .*? -->\n)?```(\w+)\n(.*?)^```$", re.M | re.S)
RUNNERS = {"sh": ["bash", "-euo", "pipefail"], "python": [sys.executable], "r": ["Rscript"], "julia": ["julia"]}


def blocks(page):
    return [(kind, code) for excuse, kind, code in BLOCK.findall(page.read_text()) if not excuse and kind != "text"]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_blocks_run(page, prefix, tmp_path):
    for name in ("examples", "proto", "scripts"):
        (tmp_path / name).symlink_to(ROOT / name)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(BAYORA.parent), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "BAYORA_LIBRARY": str(prefix / "lib/libbayora.so"),
        "JULIA_PROJECT": str(ROOT / "bindings/julia"),
    }
    with Server() as server:
        for kind, code in blocks(page):
            code = code.replace("127.0.0.1:50051", server.address).replace("$HOME/.local", str(tmp_path / "local"))
            (tmp_path / "block").write_text(code)
            run(*RUNNERS[kind], "block", cwd=tmp_path, env=environment)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    text = page.read_text()
    links = re.findall(r"\]\((?!https:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    commands = (["enrich"], ["fisher"], ["simulate"], ["serve"], ["catalog", "pull"])
    known = set(re.findall(r"--[a-z-]+", "".join(run(BAYORA, *command, "--help") for command in commands)))
    assert set(re.findall(r"`(--[a-z-]+)", text)) <= known
