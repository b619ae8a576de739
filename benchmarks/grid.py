"""Every feature through every door, on inputs that nobody tuned to."""

import gzip
import os
import random
from collections.abc import Iterator
from pathlib import Path

from harness import BAYORA, BUILT, HERE, INSIDE, ROOT, figures, process, run, server

FEATURES = [
    "read",
    "fisher",
    "elim",
    "weight01",
    "parent-child",
    "b-value",
    "select",
    "simplify",
    "query",
    "write",
    "report",
]
Case = tuple[str, Path | str, Path, str, list[str]]


def write(path: Path, lines: Iterator[str]) -> Path:
    with path.open("w") as file:
        file.writelines(lines)
    return path


def cases(inputs: Path, scratch: Path) -> Iterator[Case]:
    """A name, the ontology, the annotations, the namespace and the list. Lists are runs of related genes and noise."""
    rng, files = random.Random(1), inputs / "files"
    obo, gaf = scratch / "go.obo", scratch / "human.gaf"
    rows = [line.split("\t") for line in gaf.read_text().splitlines() if not line.startswith("!")]

    def some(pairs: list[tuple[str, str]], size: int) -> list[str]:
        by_term = [gene for _, gene in sorted(pairs)]
        related = list(dict.fromkeys(by_term[len(by_term) // 2 :]))[: size // 2]
        return related + rng.sample(sorted(set(by_term) - set(related)), size - len(related))

    def human(aspect: str, size: int) -> list[str]:
        return some([(row[4], row[1]) for row in rows if row[8] == aspect], size)

    def of_gmt(path: Path) -> list[str]:
        return some(
            [(cells[0], gene) for cells in map(str.split, path.read_text().splitlines()) for gene in cells[2:]], 200
        )

    for size in (5, 200, 5000):
        yield f"process, {size} genes", obo, gaf, "bp", human("P", size)
    yield "molecular function", obo, gaf, "mf", human("F", 200)
    yield "cellular component", obo, gaf, "cc", human("C", 200)
    yeast = files / "whole/sgd.2011-12-24.gaf.gz"
    yeast_rows = [
        line.split("\t")
        for line in gzip.decompress(yeast.read_bytes()).decode().splitlines()
        if not line.startswith("!")
    ]
    yield (
        "yeast",
        files / "whole/go-basic.2015-01-26.obo.gz",
        yeast,
        "bp",
        some([(row[4], row[1]) for row in yeast_rows], 200),
    )
    reactome, hallmark = files / "gmt/ReactomePathways.gmt", files / "gmt/h.all.v2023.2.Hs.symbols.gmt"
    yield "Reactome", files / "reactome/ReactomePathwaysRelation.HSA.txt", reactome, "", of_gmt(reactome)
    yield "hallmark", "", hallmark, "", of_gmt(hallmark)

    pairs, genes = sorted({(row[1], row[4]) for row in rows if row[8] == "P"}), human("P", 200)
    more_genes = write(
        scratch / "genes.tsv", (f"{gene}_{copy}\t{term}\n" for copy in range(10) for gene, term in pairs)
    )
    yield "ten times the genes", obo, more_genes, "bp", [f"{gene}_{copy}" for copy in range(10) for gene in genes]
    stanzas = obo.read_text().partition("[Term]")
    copies = write(scratch / "terms.obo", ("".join(stanzas[1:]).replace("GO:", f"GO:{copy}") for copy in range(10)))
    names = sorted({gene for gene, _ in pairs})
    renamings = [dict(zip(names, names[997 * copy :] + names[: 997 * copy], strict=True)) for copy in range(10)]
    more_terms = (f"{renamings[copy][gene]}\tGO:{copy}{term[3:]}\n" for copy in range(10) for gene, term in pairs)
    yield "ten times the terms", copies, write(scratch / "terms.tsv", more_terms), "bp", genes
    chain = write(scratch / "chain.tsv", (f"T:{term}\tT:{term + 1}\n" for term in range(10_000)))
    on_chain = write(scratch / "on-chain.tsv", (f"g{term}\tT:{term}\n" for term in range(0, 10_000, 5)))
    yield "a chain 10,000 deep", chain, on_chain, "", [f"g{term}" for term in range(9000, 10_000, 5)]


def through_the_command(ontology: Path | str, annotations: Path, namespace: str, genes: Path) -> dict[str, float]:
    """Whole processes, so each includes reading the files and writing every column."""
    words = [BAYORA, "enrich", "--annotations", annotations, "--genes", genes]
    words += ["--ontology", ontology] * bool(ontology) + ["--namespace", namespace] * bool(namespace)
    options: dict[str, list[object]] = {"simplify": ["--simplify"], "report": ["--report", os.devnull]}
    for method in FEATURES[1:7]:
        length = 2000 if method == "select" else 12
        options[method] = ["--method", method, "--iterations", length, "--burn-in", length]
    process(*words, runs=3)  # The first runs can wait for the machine to hand out memory.
    measured = {name: process(*words, *more, runs=3) for name, more in options.items()}
    return {name: seconds for name, (seconds, _) in measured.items()} | {
        "MiB": max(memory for _, memory in measured.values())
    }


def suite(inputs: Path, scratch: Path) -> None:
    run(
        "cc",
        "-O2",
        HERE / "doors/features.c",
        "-I",
        ROOT / "include",
        BUILT / "libbayora.a",
        "-lm",
        "-o",
        scratch / "features",
    )
    os.environ["BAYORA_LIBRARY"] = str(BUILT / "libbayora.so")
    print(f"{'milliseconds':28}", *(f"{feature:>12}" for feature in FEATURES), sep="")
    for name, ontology, annotations, namespace, ids in cases(inputs, scratch):
        genes = write(scratch / "list.txt", (f"{gene}\n" for gene in ids))
        job = (ontology, annotations, namespace, genes)
        with server("--cache", 4096) as (address, _):
            doors = {
                "Rust": figures(INSIDE, "rust", *job),
                "C": figures(scratch / "features", *job),
                "Julia": figures("julia", f"--project={ROOT / 'bindings/julia'}", HERE / "doors/features.jl", *job),
                "gRPC": figures(INSIDE, "grpc", address, *job),
                "command": through_the_command(*job),
            }
        print(f"{name} (the command's peak is {doors['command']['MiB']:.0f} MiB)")
        for door, times in doors.items():
            cells = (f"{1000 * times.get(feature, float('nan')):12.2f}".replace("nan", "  -") for feature in FEATURES)
            print(f"  {door:26}", *cells, sep="", flush=True)
