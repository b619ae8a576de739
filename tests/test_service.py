"""What the RPCs answer."""

import gzip
import json
import math
import sys

import pytest
from bayora.v1 import options_pb2 as options
from bayora.v1 import results_pb2 as results
from bayora.v1 import service_pb2 as service
from serving import Server, failure
from support import GENES, MEASURED, ROOT, SCORES, example_rows, number, run, table

STUDY, UNIVERSE = GENES.read_text().split(), options.Universe(genes=MEASURED.read_text().split(), namespace="cc")
GMT = b"a\t\tg1\tg2\tg3\tg4\nb\t\tg4\tg5\tg6\tg7\tg8\n"


@pytest.fixture(scope="module")
def server():
    with Server("--max-genes", 30_000, "--max-upload", 1) as server:
        yield server


def rows_of(replies):
    return [row for reply in replies for row in reply.rows.rows]


def assert_same_cells(rows, expected):
    assert len(rows) == len(expected)
    for row, cells in zip(rows, expected, strict=True):
        for column, text in cells.items():
            value = getattr(row, column)
            if row.DESCRIPTOR.fields_by_name[column].has_presence and not row.HasField(column):
                assert text == "NA"
            elif isinstance(value, bool | str):
                assert text == (value if isinstance(value, str) else str(value).lower())
            else:
                assert (text, value) == ("/".join(value), value) if column == "genes" else number(text) == value


@pytest.mark.parametrize("method", SCORES)
def test_every_cell_of_every_method_is_the_commands(server, method):
    extra = {
        "b-value": ["--bayes-fdr", "0.1"],
        "parent-child": ["--join", "intersection"],
        "select": ["--rates", "grid"],
    }.get(method, [])
    chosen = options.Options(
        method="METHOD_" + method.upper().replace("-", "_"),
        intervals=0.9,
        simplify={},
        include_genes=True,
        join="JOIN_INTERSECTION",
        b_value={"bayes_fdr": 0.1},
        select={"rates": "RATES_GRID"},
        sampling={"seed": 7},
    )
    rows = rows_of(server.stub.Enrich(service.EnrichRequest(genes=STUDY, universe=UNIVERSE, options=chosen)))
    assert_same_cells(rows, example_rows(method, "--intervals", "0.9", "--simplify", *extra))


def test_a_whole_genome_comes_in_messages_that_a_stock_client_takes(server):
    request = service.EnrichRequest(genes=UNIVERSE.genes, options={"include_genes": True, "include_unmatched": True})
    replies = list(server.stub.Enrich(request))
    assert sum(reply.ByteSize() for reply in replies) > 20 << 20
    assert [replies[0].WhichOneof("part"), replies[-1].WhichOneof("part")] == ["header", "summary"]
    left_out = sum(tally.count for tally in replies[-1].summary.study if tally.fate >= results.FATE_DUPLICATE)
    assert sum(len(reply.unmatched.ids) for reply in replies) == left_out > 0


def test_a_universe_can_be_named_by_its_hash(server):
    def enrich(**universe):
        return list(server.stub.Enrich(service.EnrichRequest(genes=STUDY, universe=universe, options={"top": 3})))

    first = enrich(genes=UNIVERSE.genes)
    assert enrich(hash=first[0].header.universe_hash) == first
    assert failure(lambda: enrich(hash="0" * 32))[0] == "NOT_FOUND"


@pytest.mark.parametrize(
    ("request_", "code", "field"),
    [
        ({"genes": ["nothing"]}, "INVALID_ARGUMENT", "genes"),
        ({"genes": ["CDK1"] * 30_001}, "INVALID_ARGUMENT", "genes"),
        ({"catalog": "../../etc/passwd"}, "NOT_FOUND", "catalog"),
        ({"catalog": "a" * 32}, "NOT_FOUND", "catalog"),
        ({"universe": {"namespace": "xx"}}, "INVALID_ARGUMENT", "universe.namespace"),
        ({"filter": {"evidence": ["XYZ"]}}, "INVALID_ARGUMENT", "filter.evidence"),
        ({"options": {"method": 99}}, "INVALID_ARGUMENT", "options.method"),
        ({"options": {"alpha": math.nan}}, "INVALID_ARGUMENT", "options.alpha"),
        ({"options": {"select": {"prior": 2}}}, "INVALID_ARGUMENT", "options.select.prior"),
        ({"options": {"simplify": {"by": "name"}}}, "INVALID_ARGUMENT", "options.simplify.by"),
        ({"options": {"sampling": {"iterations": 10**8}}}, "INVALID_ARGUMENT", "options.sampling.iterations"),
    ],
)
def test_errors_have_their_code_and_name_their_field(server, request_, code, field):
    found_code, message = failure(lambda: server.stub.Enrich(service.EnrichRequest(**({"genes": ["CDK1"]} | request_))))
    assert (found_code, message.split(":")[0]) == (code, field)


def test_a_filter_on_evidence_is_the_commands(server):
    request = service.EnrichRequest(
        genes=STUDY,
        universe=UNIVERSE,
        filter={"drop_evidence": ["IEA"], "relations": ["RELATION_IS_A"]},
        options={"include_genes": True},
    )
    assert_same_cells(
        rows_of(server.stub.Enrich(request)), example_rows("fisher", "--drop-evidence", "IEA", "--relations", "is_a")
    )


def test_a_bad_list_fails_alone(server):
    lists = {"good": STUDY, "bad": ["nothing"], "also": STUDY}
    requests = [
        {"setup": {"universe": UNIVERSE, "options": {"include_genes": True}}},
        *({"list": {"tag": tag, "genes": genes}} for tag, genes in lists.items()),
    ]
    found = [
        reply.result for reply in server.stub.EnrichMany(service.EnrichManyRequest(**request) for request in requests)
    ][1:]
    assert {result.tag: result.WhichOneof("outcome") for result in found} == {
        "good": "summary",
        "bad": "failure",
        "also": "summary",
    }
    assert_same_cells([row for result in found if result.tag == "also" for row in result.rows], example_rows("fisher"))
    assert (
        failure(lambda: server.stub.EnrichMany(iter([service.EnrichManyRequest(**requests[1])])))[0]
        == "INVALID_ARGUMENT"
    )


@pytest.mark.parametrize(("method", "track"), [("b-value", None), ("b-value", "all"), ("select", None)])
def test_sample_streams_the_commands_draws(server, method, track, tmp_path):
    words = [
        "--iterations",
        40,
        "--thin",
        10,
        "--draws",
        tmp_path / "draws.csv",
        *(["--track", track] if track else []),
    ]
    expected_rows = example_rows.__wrapped__(method, *words)
    header, *lines = (line.split(",") for line in (tmp_path / "draws.csv").read_text().splitlines())
    sampling = {"seed": 7, "iterations": 40, "thin": 10, "track": {"all": True} if track else None}
    chosen = {"method": "METHOD_SELECT" if method == "select" else 0, "include_genes": True, "sampling": sampling}
    replies = list(server.stub.Sample(service.SampleRequest(genes=STUDY, universe=UNIVERSE, options=chosen)))

    names = list(replies[1].layout.parameters)
    assert names == header[2 : 2 + len(names)] and (track or len(names) == {"b-value": 21, "select": 2}[method])
    assert [value for reply in replies for value in reply.draws.values] == [
        float(cell) for line in lines for cell in line[2 : 2 + len(names)]
    ]
    active = [reply.draws.terms[place] for reply in replies for place in reply.draws.active]
    assert active == [term for line in lines if method == "select" for term in line[-1].split("/") if term]
    assert [reply.diagnostics for reply in replies if reply.HasField("diagnostics")][-1].fraction == 1
    assert_same_cells(rows_of(replies), expected_rows)


def test_the_unary_calls_are_the_commands(server):
    (test,) = server.stub.FisherTest(service.FisherTestRequest(tables=[{"a": 9, "b": 6, "c": 3, "d": 14}])).results
    assert_same_cells([test], table("fisher", 9, 6, 3, 14))
    terms = ["GO:0007049", "GO:0000278"]
    values = server.stub.Similarity(service.SimilarityRequest(terms=terms, measure="MEASURE_LIN")).values
    assert values == [float(row[term]) for row in table("similarity", *terms, "--measure", "lin") for term in terms]
    assert [
        (entry.name, entry.release) for entry in server.stub.ListCatalogs(service.ListCatalogsRequest()).catalogs
    ] == [("human", "2022-07-01")]


def test_an_upload_is_named_by_its_content_and_bounded(server):
    def put(data, size):
        chunks = (
            service.PutCatalogRequest(role="FILE_ROLE_GMT", data=data[start : start + size])
            for start in range(0, len(data), size)
        )
        return server.stub.PutCatalog(chunks).catalog.hash

    assert (name := put(GMT, 5)) == put(gzip.compress(GMT), 1000)
    assert rows_of(server.stub.Enrich(service.EnrichRequest(catalog=name, genes=["g1", "g2"])))[
        0
    ].p_value == pytest.approx(6 / 28)
    for data in (GMT * 40_000, gzip.compress(GMT * 40_000)):
        code, message = failure(lambda data=data: put(data, 1 << 18))
        assert code == "INVALID_ARGUMENT" and "1 MiB" in message
    assert "duplicate" in failure(lambda: put(GMT + b"a\t\tg9\n", 1000))[1]


def test_grpcurl_works_by_reflection(server, tmp_path):
    request = '{"catalog":"human","genes":["CDK1","CCNB1","PLK1","AURKB"]}'
    output = run("grpcurl", "-plaintext", "-d", request, server.address, "bayora.v1.EnrichmentService/Enrich")
    replies = json.loads("[" + output.replace("}\n{", "},{") + "]")
    (tmp_path / "genes.txt").write_text("CDK1 CCNB1 PLK1 AURKB")
    found = [(row["term"], row["pValue"]) for reply in replies for row in reply.get("rows", {}).get("rows", [])]
    assert found == [(row["term"], float(row["p_value"])) for row in table("enrich", "-g", tmp_path / "genes.txt")]


@pytest.mark.parametrize(
    ("program", "folder", "ending", "method"),
    [(sys.executable, "python", "py", "b-value"), ("node", "node", "js", "select")],
)
def test_the_example_clients_give_the_commands_numbers(server, program, folder, ending, method, tmp_path):
    def output(name, *arguments):
        return [
            line.split("\t")
            for line in run(
                program, ROOT / f"examples/{folder}/{name}.{ending}", server.address, *arguments
            ).splitlines()
        ]

    (lists := tmp_path / "lists.gmt").write_text("one\t\tCDK1\tCCNB1\tPLK1\ntwo\t\tHBB\tHBA1\tHBA2\n")
    expected = [
        (row["list"], row["term"], float(row["p_adjusted"]))
        for row in table("enrich", "-g", lists, "--significant-only")
    ]
    assert sorted((tag, term, float(p)) for tag, term, p in output("batch", lists)) == sorted(expected)
    expected = [
        (row["term"], float(row[SCORES[method]]))
        for row in table("enrich", "-g", GENES, "-n", "cc", "-m", method, "--top", 10)
    ]
    assert [(term, float(score)) for term, score, _ in output("watch", GENES, "cc")] == expected
