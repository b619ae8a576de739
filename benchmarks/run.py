#!/usr/bin/env python3
"""Time Bayora beside its peers. docs/performance.md says what the inputs are, and has the figures."""

import argparse
import csv
import gzip
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import grid
from harness import BAYORA, HERE, INSIDE, ROOT, against, build, figures, milliseconds, process, run, server, show

LISTS = ("breast", "prostate")
GOATOOLS = (sys.executable, HERE / "peers/goatools_run.py")


def files_of(inputs: Path, name: str) -> tuple[Path, Path]:
    return inputs / f"data/{name}.study.txt", inputs / f"data/{name}.universe.txt"


def propagated_sets(inputs: Path, scratch: Path, name: str) -> tuple[Path, Path, Path]:
    """For the peers that know no ontology: a GMT in the order of Fisher's test, and the lists' annotated genes."""
    genes, universe = files_of(inputs, name)

    def contents(study: Path) -> dict[str, str]:
        rows = csv.DictReader(
            run(BAYORA, "enrich", "-g", study, "-u", universe, "-n", "bp").splitlines(), delimiter="\t"
        )
        return {row["term"]: row["genes"].replace("/", "\t") for row in rows}

    everything, listed = contents(universe), contents(genes)
    texts = [
        "".join(f"{term}\tna\t{everything[term]}\n" for term in listed),
        *(part["GO:0008150"].replace("\t", "\n") for part in (listed, everything)),
    ]
    sets, study, measured = paths = [scratch / f"{name}.{ending}" for ending in ("gmt", "study", "universe")]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return sets, study, measured


def random_lists(inputs: Path, scratch: Path) -> Path:
    """10,000 lists of 200 genes. Each has 30 of the breast list, so that some rows are significant."""
    rng, (hits, measured) = random.Random(1), (path.read_text().split() for path in files_of(inputs, "breast"))
    lines = (
        "\t".join([f"list{number}", "", *rng.sample(hits, 30), *rng.sample(measured, 170)]) + "\n"
        for number in range(10_000)
    )
    return grid.write(scratch / "lists.gmt", lines)


def exact(inputs: Path, scratch: Path) -> None:
    for name in LISTS:
        (genes, universe), sets = files_of(inputs, name), propagated_sets(inputs, scratch, name)
        ours, peer = figures(INSIDE, "query", genes, universe), figures(INSIDE, "webgestalt-query", *sets)["query"]
        against(f"{name}: a query on a prepared universe", ours["prepared"], "webgestalt_lib", peer, 200)
        against(f"{name}: a query on a new universe", ours["new universe"], "webgestalt_lib", peer, 30)
        seconds, _ = process(BAYORA, "enrich", "--annotations", sets[0], "-g", sets[1], "-u", sets[2])
        against(
            f"{name}: the process, from a GMT",
            seconds,
            "webgestalt_lib",
            process(INSIDE, "webgestalt-process", *sets)[0],
            5,
        )
        obo, gaf = scratch / "go.obo", scratch / "human.gaf"
        seconds, memory = process(
            BAYORA, "enrich", "--ontology", obo, "--annotations", gaf, "-n", "bp", "-g", genes, "-u", universe
        )
        goatools, _ = process(*GOATOOLS, obo, gaf, genes, universe, "BP", runs=1)
        against(f"{name}: the process, from OBO and GAF ({memory:.0f} MiB)", seconds, "goatools", goatools, 100)
        if name == "breast":
            seconds, memory = process(
                BAYORA,
                "enrich",
                "-g",
                random_lists(inputs, scratch),
                "-u",
                universe,
                "-n",
                "bp",
                "--significant-only",
                runs=3,
            )
            against(
                f"each of 10,000 lists, as one process ({memory:.0f} MiB)",
                seconds / 10_000,
                "webgestalt_lib",
                peer,
                400,
            )
    seconds, _ = process(
        BAYORA, "enrich", "-g", ROOT / "examples/data/prostate.txt", "-u", ROOT / "examples/data/measured.txt"
    )
    against(
        "the README's example",
        seconds,
        "goatools",
        process(*GOATOOLS, obo, gaf, genes, universe, "BP,MF,CC", runs=1)[0],
        100,
    )


def topology(inputs: Path, scratch: Path) -> None:
    for name in LISTS:
        lists, sets = files_of(inputs, name), propagated_sets(inputs, scratch, name)
        ours = figures(INSIDE, "topology", *lists)
        peers = figures("Rscript", HERE / "peers/peers.R", "topGO", *sets) | figures(
            "Rscript", HERE / "peers/peers.R", "GOSemSim", *sets
        )
        for method in ("elim", "weight01", "parent-child"):
            against(f"{name}: {method}", ours[method], "topGO", peers.get(method), 2000)
        goatools = figures(*GOATOOLS, scratch / "go.obo", scratch / "human.gaf", *lists, "BP", "elim")["query"]
        against(f"{name}: elim", ours["elim"], "goatools", goatools, 150)
        against(f"{name}: Wang's similarity of 200 x 200 terms", ours["wang"], "GOSemSim", peers.get("wang"), 500)
        show(f"{name}: simplifying 5,000 terms", milliseconds(ours["simplify"]), "about 1 s")


def default_run(inputs: Path, name: str, method: str, target: str) -> None:
    genes, universe = files_of(inputs, name)
    runs = [
        process(BAYORA, "enrich", "-g", genes, "-u", universe, "-n", "bp", "-m", method, "--seed", seed, runs=1)
        for seed in range(1, 6)
    ]
    times, memory = sorted(seconds for seconds, _ in runs), max(memory for _, memory in runs)
    show(
        f"{name}: the default run, as a process",
        f"{times[2]:.2f} s ({times[0]:.2f} to {times[4]:.2f} over 5 seeds), {memory:.0f} MiB",
        target,
    )


def b_value(inputs: Path, _: Path) -> None:
    for name in LISTS:
        default_run(inputs, name, "b-value", "2 s, 150 MiB")
        rates = figures(INSIDE, "b-value", *files_of(inputs, name))
        against(
            f"{name}: CPU for an effective draw of the worst term",
            1 / rates["bayora"],
            "single-site",
            1 / rates["single site"],
            500,
        )
        show(f"{name}: rms difference of the two samplers' B", f"{rates['rms difference']:.4f}")


def select(inputs: Path, scratch: Path) -> None:
    for name in LISTS:
        default_run(inputs, name, "select", "1 s")
        (reference := scratch / "reference.tsv").write_bytes(
            gzip.decompress((inputs / f"reference/{name}.select-grid.tsv.gz").read_bytes())
        )
        times = figures(INSIDE, "select", *files_of(inputs, name), reference)
        against(f"{name}: CPU to a largest error of 0.02", times["bayora"], "flip and swap", times["uniform"], 30)
        mgsa = figures("Rscript", HERE / "peers/peers.R", "mgsa", *propagated_sets(inputs, scratch, name)).get("mgsa")
        against(f"{name}: the same", times["bayora"], "mgsa's default run", mgsa, 10)


def service(inputs: Path, scratch: Path) -> None:
    peer = figures(INSIDE, "webgestalt-query", *propagated_sets(inputs, scratch, "breast"))["query"]
    universe = files_of(inputs, "breast")[1]
    with server() as (address, process_id):
        load = figures(INSIDE, "service", address, random_lists(inputs, scratch), universe)
        share = load["EnrichMany"] / load["in process"]
        show(
            "EnrichMany",
            f"{load['EnrichMany']:,.0f} lists a second; in process {load['in process']:,.0f}; {share:.0%}",
            "60%",
        )
        against(f"Enrich, at {load['Enrich']:,.0f} calls a second", 1 / load["Enrich"], "webgestalt_lib", peer, 100)
        show("its p99 at half that load, beside two samplers", milliseconds(load["p99"]), "20 ms")
        show(
            "time added by streaming draws",
            f"b-value {load['METHOD_B_VALUE'] - 1:+.0%}, select {load['METHOD_SELECT'] - 1:+.0%}",
            "10%",
        )
        memory = figures(INSIDE, "service-memory", address, process_id, universe)
        show("MiB after each 25,000 new universes", ", ".join(f"{size:.0f}" for size in memory.values()), "flat")


SUITES: dict[str, Callable[[Path, Path], None]] = {
    "exact": exact,
    "topology": topology,
    "b-value": b_value,
    "select": select,
    "service": service,
    "grid": grid.suite,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, help="the folder with data/, files/ and reference/")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
    arguments = parser.parse_args()
    csv.field_size_limit(sys.maxsize)
    build()
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("go.obo", "human.gaf"):
            Path(scratch, name).write_bytes(gzip.decompress((arguments.inputs / f"data/{name}.gz").read_bytes()))
        for suite in arguments.suites or SUITES:
            print(f"\n{suite}")
            SUITES[suite](arguments.inputs, Path(scratch))


if __name__ == "__main__":
    main()
