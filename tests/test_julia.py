"""Bayora.jl, added from a git URL into an empty depot, as a new user would."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from support import GENES, MEASURED, ROOT, assert_prints_the_commands_numbers, commit_all, run


@pytest.fixture(scope="module")
def environment(prefix, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(prefix, home / ".local", symlinks=True)
    shutil.copytree(ROOT / "bindings", home / "source/bindings")
    commit_all(home / "source")
    # An empty registry keeps Pkg from asking the network for one.
    (registry := home / "depot/registries/Empty").mkdir(parents=True)
    (registry / "Registry.toml").write_text(
        'name = "Empty"\nuuid = "00000000-0000-0000-0000-000000000001"\n[packages]\n'
    )
    environment = os.environ | {
        "HOME": str(home),
        "JULIA_DEPOT_PATH": f"{home}/depot:",
        "JULIA_PKG_OFFLINE": "true",
        "JULIA_PROJECT": str(home / "project"),
    }
    run("julia", "-e", f'using Pkg; Pkg.add(url = "file://{home}/source", subdir = "bindings/julia")', env=environment)
    return environment


def test_the_packages_own_tests_pass(environment):
    assert "threads and garbage collection" in run(
        "julia", "--threads=4", ROOT / "bindings/julia/test/runtests.jl", env=environment
    )


def test_every_method_gives_the_commands_numbers(environment):
    assert_prints_the_commands_numbers(
        run("julia", ROOT / "tests/programs/methods.jl", GENES, MEASURED, env=environment)
    )


def test_the_example_runs(environment):
    assert "group_posterior" in run("julia", ROOT / "examples/julia/explain.jl", env=environment)


def test_ctrl_c_stops_a_long_run(environment):
    program = """
    using Bayora
    Base.exit_on_sigint(false)
    run(iterations) = enrich(["CDK1", "PLK1"]; method = :b_value, namespace = :cc, iterations)
    run(1)
    try
        println("running"); flush(stdout)
        run(10^9)
    catch error
        println(typeof(error), " ", length(run(1)) > 0)
    end
    """
    with subprocess.Popen(["julia", "-e", program], env=environment, stdout=subprocess.PIPE, text=True) as julia:
        try:
            assert julia.stdout.readline() == "running\n"
            time.sleep(1)
            julia.send_signal(signal.SIGINT)
            assert julia.communicate(timeout=60)[0] == "InterruptException true\n"
        finally:
            julia.kill()
