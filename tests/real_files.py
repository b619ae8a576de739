"""Real files and reference values, which are other people's and so live beside the checkout, in ../shared.

`.ci/run` names this file to pytest when that folder exists.
"""

import csv
import gzip
import json
import subprocess

import pytest
from support import BAYORA, ROOT, run, table

SHARED = ROOT.parent / "shared"
FILES = SHARED / "files"
with (FILES / "MANIFEST.tsv").open() as manifest:
    FACTS = {
        row["path"]: dict(fact.split("=", 1) for fact in row["facts"].split("; ") if "=" in fact)
        for row in csv.DictReader(manifest, delimiter="\t")
    }


def text_of(path):
    return gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()


def inspect(*words):
    return dict(line.split("\t", 1) for line in run(BAYORA, "catalog", "inspect", *words).splitlines())


def messages(*words):
    return subprocess.run([BAYORA, "enrich", "--top", "1", *words], capture_output=True, text=True).stderr


@pytest.mark.parametrize("path", [path for path, facts in FACTS.items() if "pairs" in facts])
def test_annotations(path):
    expected = [int(FACTS[path][fact]) for fact in ("genes", "terms", "pairs")]
    if "isoform" in path:
        # The manifest counts accessions, and rows that share a symbol are one gene.
        rows = [line.split("\t") for line in text_of(FILES / path).splitlines() if not line.startswith("!")]
        pairs = {(row[2], row[4]) for row in rows if "NOT" not in row[3]}
        expected[::2] = len({gene for gene, _ in pairs}), len(pairs)
    found = inspect("--annotations", FILES / path)
    assert [int(found[fact]) for fact in ("genes", "annotated_terms", "annotations")] == expected


@pytest.mark.parametrize("path", [path for path in FACTS if ".obo" in path])
def test_ontologies(path, tmp_path):
    stanza = next(stanza for stanza in text_of(FILES / path).split("[Term]")[1:] if "is_obsolete" not in stanza)
    (tmp_path / "one.tsv").write_text("".join(f"{gene}\t{stanza.split()[1]}\n" for gene in ("g1", "g2")))
    found = inspect("--ontology", FILES / path, "--annotations", tmp_path / "one.tsv")
    assert int(found["terms"]) == int(FACTS[path]["terms"]) - int(FACTS[path]["obsolete"])


@pytest.mark.parametrize("path", [path for path in FACTS if path.startswith("de/")])
def test_result_tables(path):
    facts, said = FACTS[path], messages("-g", FILES / path)
    if facts["gene_col"] == "NONE":
        assert "were the row names lost?" in said
    else:
        assert f": {facts['rows_padj_lt_0_05']} genes from" in said and f'"{facts["padj_col"]}" < 0.05' in said
        assert f": {facts['genes']} genes have an adjusted" in said or "so it gives no universe" in said


def test_similarities():
    pairs = list(csv.DictReader(text_of(SHARED / "reference/similarity.tsv.gz").splitlines(), delimiter="\t"))
    terms = sorted({pair[side] for pair in pairs for side in ("term1", "term2")})
    for measure in ("wang", "resnik", "lin", "rel"):
        matrix = {row["term"]: row for row in table("similarity", *terms, "--measure", measure)}
        found = [float(matrix[pair["term1"]][pair["term2"]].replace("NA", "nan")) for pair in pairs]
        expected = [float(pair[measure].replace("NA", "nan")) for pair in pairs]
        assert found == pytest.approx(expected, abs=1e-9, rel=0, nan_ok=True)


def test_b_values_converge_on_yeast(tmp_path):
    obo, gaf = FILES / "whole/go-basic.2015-01-26.obo.gz", FILES / "whole/sgd.2011-12-24.gaf.gz"
    rows = [line.split("\t") for line in text_of(gaf).splitlines() if not line.startswith("!")]
    rrna_processing = sorted({row[1] for row in rows if row[4] == "GO:0006364"})
    (tmp_path / "genes.txt").write_text("\n".join(rrna_processing[::2] + sorted({row[1] for row in rows})[::50]))
    options = ["-m", "b-value", "--significant-only", "--format", "json"]
    result = json.loads(
        run(BAYORA, "enrich", "-g", tmp_path / "genes.txt", "--ontology", obo, "--annotations", gaf, *options)
    )
    assert [part["sampling"]["stop"] for part in result["summary"]["namespaces"]] == ["converged"] * 3
    assert "GO:0006364" in [row["term"] for row in result["rows"]]
