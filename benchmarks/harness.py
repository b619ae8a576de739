"""Building, running and timing programs, and printing each figure beside its target."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
BAYORA, INSIDE = BUILT / "bayora", BUILT / "bayora-benchmarks"


def run(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{words} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def build() -> None:
    for folder in (ROOT, HERE):
        run(
            "cargo",
            "build",
            "--release",
            "--locked",
            "--manifest-path",
            folder / "Cargo.toml",
            "--target-dir",
            BUILT.parent,
        )


def figures(*words: object) -> dict[str, float]:
    """What a program prints, as a name and a number on each line."""
    return {
        name: float(number) for name, number in (line.split("\t") for line in run(*words).splitlines() if "\t" in line)
    }


def process(*words: object, runs: int = 9) -> tuple[float, float]:
    """The median seconds of a whole process whose output is thrown away, and its peak MiB. It may fail."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        # A child of this process would start with this one's peak.
        done = subprocess.run(
            ["time", "--format=%M", *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
        )
        times.append(time.perf_counter() - start if done.returncode == 0 else float("nan"))
    return statistics.median(times), int(done.stderr.split()[-1]) / 1024


@contextmanager
def server(*options: object) -> Iterator[tuple[str, int]]:
    """The address and process id of a server on loopback."""
    words = [str(word) for word in (BAYORA, "serve", "--listen", "127.0.0.1:0", "--exit-with-stdin", *options)]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        assert child.stdout is not None
        yield child.stdout.readline().strip(), child.pid


def show(work: str, figure: str, target: str = "") -> None:
    print(f"{work:58} {figure:62} {target}", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def against(work: str, seconds: float, peer: str, peer_seconds: float | None, target: int) -> None:
    if peer_seconds is None:
        show(work, f"{milliseconds(seconds)}; {peer} is not installed")
    else:
        ratio = peer_seconds / seconds
        verdict = "met" if ratio >= target else "MISSED"
        show(
            work,
            f"{milliseconds(seconds)}; {peer} {milliseconds(peer_seconds)}; {ratio:,.{int(ratio < 20)}f}x",
            f"{target}x {verdict}",
        )
