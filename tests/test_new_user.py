"""Cargo's ways of getting Bayora, outside the checkout. Each ends with the example's analysis."""

import shutil
import tarfile
import tempfile

import pytest
from support import BAYORA, GENES, MEASURED, ROOT, commit_all, run

EXAMPLE = ["enrich", "-g", GENES, "-u", MEASURED, "--significant-only"]
# Not the checkout's folder, where Cargo would take the checkout's builds for those of the copy.
TARGET = tempfile.TemporaryDirectory()
INSTALL = ["cargo", "install", "--debug", "--target-dir", TARGET.name]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    commit_all(folder)
    return folder


@pytest.fixture(scope="module")
def packages(source, tmp_path_factory):
    """A folder of the unpacked packages, in which Cargo takes them for the registry's."""
    folder = tmp_path_factory.mktemp("packages")
    run("cargo", "package", "--workspace", "--no-verify", "--target-dir", folder / "packed", cwd=source)
    patches = ["[patch.crates-io]"]
    for package in (folder / "packed/package").glob("*.crate"):
        with tarfile.open(package) as archive:
            archive.extractall(folder, filter="data")
        name = package.stem.rpartition("-")[0]
        patches.append(f'{name} = {{ path = "{(folder / package.stem).rename(folder / name)}" }}')
    (folder / "patches.toml").write_text("\n".join(patches))
    return folder


def test_install_from_a_git_url(source, tmp_path):
    run(*INSTALL, "--locked", "--git", f"file://{source}", "bayora-cli", "--root", tmp_path, cwd=tmp_path)
    assert run(tmp_path / "bin/bayora", *EXAMPLE) == run(BAYORA, *EXAMPLE)


def test_install_from_the_packages(packages, tmp_path):
    run(*INSTALL, "--config", "patches.toml", "--path", "bayora-cli", "--root", tmp_path, cwd=packages)
    assert run(tmp_path / "bin/bayora", *EXAMPLE) == run(BAYORA, *EXAMPLE)


def test_a_program_depends_on_the_packages(packages, tmp_path):
    run("cargo", "init", "--name", "user", "--vcs", "none", cwd=tmp_path)
    with (tmp_path / "Cargo.toml").open("a") as manifest:
        manifest.write('bayora-core = "0.1"\nbayora-io = "0.1"\n\n[profile.dev.package.bayora-core]\nopt-level = 2\n\n')
        manifest.write((packages / "patches.toml").read_text())
    shutil.copy(packages / "bayora-io/examples/enrich.rs", tmp_path / "src/main.rs")
    printed = run("cargo", "run", "--target-dir", TARGET.name, "--", GENES, MEASURED, cwd=tmp_path)
    rows = run(BAYORA, *EXAMPLE, "-m", "select").splitlines()[1:]
    assert [line.split(maxsplit=1)[1] for line in printed.splitlines()] == [row.split("\t")[1] for row in rows] != []
