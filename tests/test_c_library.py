"""C and C++ programs against an installed prefix, under AddressSanitizer."""

import os
import re
import shutil
import subprocess

import pytest
from support import GENES, MEASURED, ROOT, assert_prints_the_commands_numbers, run

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover"]
COMPILERS = {".c": ["cc", "-std=c99"], ".cpp": ["c++", "-std=c++17"]}


def build(source, prefix, folder, linking="shared"):
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", "--static", "bayora", env=environment).split()
    flags = ["-l:libbayora.a" if flag == "-lbayora" and linking == "static" else flag for flag in flags]
    source = shutil.copy(ROOT / source, folder)
    run(
        *COMPILERS[os.path.splitext(source)[1]],
        *STRICT,
        source,
        *flags,
        f"-Wl,-rpath,{prefix}/lib",
        "-o",
        folder / "program",
    )
    assert ("libbayora.so.1" in run("readelf", "-d", folder / "program")) == (linking == "shared")
    return folder / "program"


@pytest.mark.parametrize("linking", ["shared", "static"])
@pytest.mark.parametrize("source", ["methods.c", "methods.cpp"])
def test_every_method_gives_the_commands_numbers(source, linking, prefix, tmp_path):
    assert_prints_the_commands_numbers(
        run(build(f"tests/programs/{source}", prefix, tmp_path, linking), GENES, MEASURED)
    )


def test_misuse_threads_and_fork(prefix, tmp_path):
    done = subprocess.run(
        [build("tests/programs/abi.c", prefix, tmp_path)], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_c_examples_run(prefix, tmp_path):
    assert "cell cycle" in run(build("examples/c/enrich.c", prefix, tmp_path), GENES, MEASURED)
    assert run(build("examples/c/draws.c", prefix, tmp_path)).startswith("sigma ")


@pytest.mark.parametrize("target", ["bayora::bayora", "bayora::static"])
def test_cmake_finds_the_package(target, prefix, tmp_path):
    shutil.copytree(ROOT / "examples/cpp", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "examples/c/enrich.c", tmp_path)
    script = (
        tmp_path / "CMakeLists.txt"
    ).read_text() + "add_executable(enrich enrich.c)\ntarget_link_libraries(enrich PRIVATE bayora::bayora)\n"
    (tmp_path / "CMakeLists.txt").write_text(script.replace("PRIVATE bayora::bayora", f"PRIVATE {target}"))
    flags = [f"-DCMAKE_{language}_FLAGS=-fsanitize=address" for language in ("C", "CXX")]
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}", *flags)
    run("cmake", "--build", tmp_path / "build")
    assert "T cell activation" in (output := run(tmp_path / "build/clusters")) and "not in the catalog" in output
    assert "cell cycle" in run(tmp_path / "build/enrich", GENES, MEASURED)


def test_the_exports_are_the_headers_functions_and_no_runtime_comes_along(prefix):
    header = re.sub(r"/\*.*?\*/", "", (prefix / "include/bayora.h").read_text(), flags=re.S)
    exports = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", prefix / "lib/libbayora.so").split()
    assert sorted(exports) == sorted(re.findall(r"\b(bayora_\w+)\(", header))
    dependencies = run("cargo", "tree", "--locked", "--package", "bayora-ffi", "--edges", "normal", cwd=ROOT)
    assert "bayora-core" in dependencies and not re.search("tokio|tonic|rayon", dependencies)
