#!/usr/bin/env python3
"""Make the built-in human catalog and the example list from Debian 12's Bioconductor packages.

It needs apt-get, dpkg-deb and Rscript, and installs nothing. With --check it compares instead of writing.
"""

import argparse
import gzip
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ["r-bioc-go.db=3.16.0-1", "r-bioc-org.hs.eg.db=3.16.0-1", "r-bioc-goseq=1.50.0-1"]
NAMESPACES = {"bp": "biological_process", "cc": "cellular_component", "mf": "molecular_function"}
RELATIONS = ["isa", "part of", "regulates", "positively regulates", "negatively regulates"]


def unpack(folder: Path) -> Path:
    subprocess.run(["apt-get", "-qq", "-o", "APT::Sandbox::User=root", "download", *PACKAGES], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg-deb", "-x", package, folder], check=True)
    return folder / "usr/lib/R/site-library"


def grouped(database: sqlite3.Connection, query: str) -> dict[int, list[str]]:
    groups = defaultdict(list)
    for key, value in sorted(set(database.execute(query))):
        groups[key].append(value)
    return groups


def catalog(library: Path) -> str:
    """The format that crates/bayora-io/src/builtin.rs describes."""
    go = sqlite3.connect(library / "GO.db/extdata/GO.sqlite")
    human = sqlite3.connect(library / "org.Hs.eg.db/extdata/org.Hs.eg.sqlite")
    (release,) = go.execute("select value from metadata where name = 'GOSOURCEDATE'").fetchone()
    terms = go.execute("select _id, go_id, term, ontology from go_term where go_id != 'all' order by go_id").fetchall()
    place_of_key = {key: place for place, (key, *_) in enumerate(terms)}
    place_of_id = {term: place for place, (_, term, *_) in enumerate(terms)}
    old_ids = grouped(go, "select _id, secondary from go_synonym where secondary is not null")
    edges, annotations = defaultdict(list), defaultdict(set)
    for code in NAMESPACES:
        for child, parent, relation in sorted(go.execute(f"select * from go_{code}_parents")):
            if parent in place_of_key:
                edges[child].append(f"{place_of_key[parent]}:{RELATIONS.index(relation)}")
        for gene, term, evidence in human.execute(f"select * from go_{code}"):
            annotations[gene].add((place_of_id[term], evidence))

    lines = [release]
    for key, term, name, ontology in terms:
        lines.append("\t".join([term, name, NAMESPACES[ontology.lower()], "|".join(old_ids[key])]))
    lines += ["", *("|".join(edges[key]) or "|" for key, *_ in terms), ""]
    ensembl, synonyms = grouped(human, "select * from ensembl"), grouped(human, "select * from alias")
    genes = human.execute("select _id, gene_id, symbol from genes join gene_info using (_id) order by _id").fetchall()
    # The symbol of a gene that the catalog lacks must not match another gene as a synonym.
    unannotated = {symbol for key, _, symbol in genes if key not in annotations}
    for key, entrez, symbol in genes:
        if key in annotations:
            others = "|".join(
                name for name in synonyms[key] if name != symbol and name not in unannotated and "|" not in name
            )
            rows = "|".join(f"{term}:{evidence}" for term, evidence in sorted(annotations[key]))
            lines.append("\t".join([entrez, symbol, "|".join(ensembl[key]), others, rows]))
    return "\n".join(lines) + "\n"


def prostate(library: Path, subset: str) -> str:
    program = f"load(commandArgs(TRUE)); writeLines(names(genes){subset})"
    return subprocess.check_output(["Rscript", "-e", program, library / "goseq/data/genes.RData"], text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a committed file differs")
    check = parser.parse_args().check
    with tempfile.TemporaryDirectory() as folder:
        library = unpack(Path(folder))
        files = {
            ROOT / "crates/bayora-io/data/human.txt.gz": catalog(library),
            ROOT / "examples/data/prostate.txt": prostate(library, "[genes == 1]"),
            ROOT / "examples/data/measured.txt": prostate(library, ""),
        }
    for path, text in files.items():
        packed = path.suffix == ".gz"
        if not check:
            path.write_bytes(gzip.compress(text.encode(), mtime=0) if packed else text.encode())
        elif (gzip.decompress(path.read_bytes()) if packed else path.read_bytes()) != text.encode():
            sys.exit(f"{path} differs from what {Path(__file__).name} makes")


if __name__ == "__main__":
    main()
