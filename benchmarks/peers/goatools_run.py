"""goatools from OBO and GAF to TSV, or with elim the time of a query.

Usage: goatools_run.py OBO GAF GENES UNIVERSE NAMESPACES [elim]
"""

import contextlib
import os
import sys
import time
from pathlib import Path

from goatools.anno.gaf_reader import GafReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag


def main(obo: str, gaf: str, genes: str, universe: str, namespaces: str, algorithm: str = "") -> None:
    study, measured = (set(Path(path).read_text().split()) for path in (genes, universe))
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        graph = GODag(obo, optional_attrs={"relationship"}, prt=None)
        reader = GafReader(gaf, prt=None)
        for namespace in namespaces.split(","):
            annotations = reader.get_id2gos(namespace, prt=None)
            options = {"algorithm": algorithm} if algorithm else {}
            population = measured & annotations.keys()
            analysis = GOEnrichmentStudy(
                population, annotations, graph, relationships={"part_of"}, methods=["fdr_bh"], log=None, **options
            )
            start = time.perf_counter()
            rows = analysis.run_study(study & population, prt=None)
            seconds = time.perf_counter() - start
            print(*rows, sep="\n")
    print(f"query\t{seconds}")


if __name__ == "__main__":
    main(*sys.argv[1:])
