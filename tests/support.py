"""What the tests share: paths, running programs, and the command line's answers."""

import csv
import functools
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BAYORA = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release/bayora"
GENES, MEASURED = ROOT / "examples/data/prostate.txt", ROOT / "examples/data/measured.txt"
SCORES = {
    "fisher": "p_adjusted",
    "elim": "p_elim",
    "weight01": "p_weight01",
    "parent-child": "p_parent_child",
    "b-value": "b_value",
    "select": "posterior",
}
csv.field_size_limit(sys.maxsize)


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=1800, **options)
    assert done.returncode == 0, f"{words}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def table(*words):
    return list(csv.DictReader(run(BAYORA, *words).splitlines(), delimiter="\t"))


def number(text):
    return None if text in ("NA", "nan", "-nan", "missing") else float(text)


@functools.cache
def example_rows(method, *options):
    """The example in cellular component, with seed 7."""
    return table("enrich", "-g", GENES, "-u", MEASURED, "-n", "cc", "--seed", 7, "-m", method, *options)


def assert_prints_the_commands_numbers(output):
    """`output` has a line of method, term and score for each row of each method."""
    found = [(method, term, number(score)) for method, term, score in map(str.split, output.splitlines())]
    assert found == [
        (method, row["term"], number(row[column])) for method, column in SCORES.items() for row in example_rows(method)
    ]


def commit_all(folder):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init", "--quiet"], ["add", "."], [*identity, "commit", "--quiet", "--message", "Copy"]):
        run("git", *words, cwd=folder)
