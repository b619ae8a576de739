"""How the server behaves under load, under faults and in deployment. All of it stays on loopback."""

import collections
import os
import random
import socket
import stat
import subprocess
import sys

import grpc
import pytest
from bayora.v1 import service_pb2 as service
from bayora.v1 import service_pb2_grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc
from serving import Server, failure, wait_until
from support import BAYORA, MEASURED, ROOT, run, table

SHORT = service.EnrichRequest(genes=["CDK1", "PLK1"], options={"top": 1})
LIST = service.ListCatalogsRequest()


def endless(**sampling):
    return service.SampleRequest(
        genes=["CDK1", "PLK1"], universe={"namespace": "cc"}, options={"sampling": {"iterations": 10**7} | sampling}
    )


def is_idle(server):
    return (
        server.metric("jobs_running")
        == server.metric("samplers_in_progress")
        == server.metric("calls_in_progress")
        == 0
    )


def health(channel):
    return health_pb2.HealthCheckResponse.ServingStatus.Name(
        health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status
    )


@pytest.mark.parametrize("burn_in", [10, 10**7])
def test_a_cancelled_call_frees_its_threads(burn_in):
    with Server() as server:
        request = endless(burn_in=burn_in)
        for call in (
            server.stub.Sample(request),
            server.stub.Enrich(
                service.EnrichRequest(
                    genes=request.genes, options={"method": "METHOD_B_VALUE", "sampling": request.options.sampling}
                )
            ),
        ):
            wait_until(lambda: server.metric("jobs_running") > 0)
            call.cancel()
        wait_until(lambda: is_idle(server))
        assert server.metric('calls_total{method="Sample",code="Cancelled"}') == 1


def test_the_server_itself_ends_a_stream_at_its_deadline():
    """A gRPC client would cancel the call at the deadline. curl only sends the header."""
    with Server() as server:
        body = endless(thin=10**6).SerializeToString()
        headers = ["-H", "content-type: application/grpc", "-H", "te: trailers", "-H", "grpc-timeout: 300m"]
        words = [
            "curl",
            "--silent",
            "--http2-prior-knowledge",
            *headers,
            "--data-binary",
            "@-",
            "-D",
            "-",
            "-o",
            os.devnull,
        ]
        url = f"http://{server.address}/bayora.v1.EnrichmentService/Sample"
        done = subprocess.run(
            [*words, url], input=b"\0" + len(body).to_bytes(4, "big") + body, capture_output=True, timeout=30
        )
        assert b"grpc-status: 4" in done.stdout
        wait_until(lambda: is_idle(server))


def test_a_stalled_reader_stops_only_its_own_sampler_and_times_out():
    with Server("--stall-timeout", 3) as server:
        stalled = server.stub.Sample(endless(track={"all": True}))
        next(stalled)
        wait_until(lambda: all(server.metric("jobs_running") == 0 for _ in range(20)))
        assert server.metric("samplers_in_progress") == 1
        assert list(server.stub.Sample(endless(iterations=5)))[-1].HasField("summary")
        wait_until(lambda: is_idle(server))
        assert failure(lambda: stalled) == ("DEADLINE_EXCEEDED", "the client has not read anything for 3 s")


def test_overload_is_refused_and_samplers_do_not_block_short_queries():
    with Server("--max-samplers", 1, "--threads", 1, "--max-queue", 0) as server:
        sampler = server.stub.Sample(endless(thin=10**6))
        next(sampler)
        assert failure(lambda: server.stub.Sample(endless()))[0] == "RESOURCE_EXHAUSTED"
        assert list(server.stub.Enrich(SHORT))[-1].HasField("summary")
        sampler.cancel()
        wait_until(lambda: is_idle(server))
        slow = server.stub.FisherTest.future(service.FisherTestRequest(tables=[dict.fromkeys("abcd", 10**9)] * 50_000))
        wait_until(lambda: server.metric("jobs_running") == 1)
        assert failure(lambda: server.stub.ListCatalogs(LIST))[0] == "RESOURCE_EXHAUSTED"
        slow.cancel()
        wait_until(lambda: is_idle(server))


def test_the_cache_stays_within_its_bytes():
    genes = MEASURED.read_text().split()[:5000]
    with Server("--cache", 64) as server:

        def universe_hash(**universe):
            return next(
                server.stub.Enrich(service.EnrichRequest(genes=genes[-50:], universe=universe, options={"top": 1}))
            ).header.universe_hash

        hashes = [universe_hash(genes=genes[start:]) for start in range(60)]
        assert 48 << 20 < server.metric("cache_bytes") <= 64 << 20
        assert universe_hash(hash=hashes[-1]) == hashes[-1]
        assert failure(lambda: universe_hash(hash=hashes[0]))[0] == "NOT_FOUND"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name, signer in (("ca", None), ("server", "ca"), ("client", "ca"), ("stranger", None)):
        signing = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"] if signer else []
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        run(
            "openssl",
            "req",
            "-x509",
            *key,
            "-out",
            f"{name}.pem",
            "-subj",
            f"/CN={name}",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            *signing,
            cwd=folder,
        )
    return folder


def secure_stub(server, keys, identity=None):
    own = [(keys / f"{identity}.{kind}").read_bytes() for kind in ("key", "pem")] if identity else []
    credentials = grpc.ssl_channel_credentials((keys / "ca.pem").read_bytes(), *own)
    return service_pb2_grpc.EnrichmentServiceStub(grpc.secure_channel(server.address, credentials))


def test_tls_refuses_plain_text_and_mutual_tls_refuses_strangers(keys):
    identity = ["--tls-cert", keys / "server.pem", "--tls-key", keys / "server.key"]
    with Server(*identity) as server:
        assert secure_stub(server, keys).ListCatalogs(LIST).catalogs
        assert failure(lambda: server.stub.ListCatalogs(LIST))[0] == "UNAVAILABLE"
    with Server(*identity, "--tls-client-ca", keys / "ca.pem") as server:
        assert secure_stub(server, keys, "client").ListCatalogs(LIST).catalogs
        assert {
            failure(lambda who=who: secure_stub(server, keys, who).ListCatalogs(LIST))[0] for who in (None, "stranger")
        } == {"UNAVAILABLE"}


@pytest.mark.parametrize("source", ["file", "environment"])
def test_a_token_guards_all_but_health_and_the_log_holds_no_secret(source, tmp_path):
    (tmp_path / "token").write_text("s3cret\n")
    with (
        Server("--token-file", tmp_path / "token")
        if source == "file"
        else Server(env=os.environ | {"BAYORA_TOKEN": "s3cret"}) as server
    ):
        for metadata in ([], [("authorization", "Bearer wrong")], [("authorization", "s3cret")]):
            assert (
                failure(lambda metadata=metadata: server.stub.Enrich(SHORT, metadata=metadata))[0] == "UNAUTHENTICATED"
            )
        assert (
            "MYGENE"
            in failure(
                lambda: server.stub.Enrich(
                    service.EnrichRequest(genes=["MYGENE"]), metadata=[("authorization", "Bearer s3cret")]
                )
            )[1]
        )
        assert health(server.channel) == "SERVING"
        wait_until(lambda: any(event.get("code") == "InvalidArgument" for event in server.events()))
        assert "s3cret" not in str(server.events()) and "MYGENE" not in str(server.events())


def test_an_open_address_needs_a_flag():
    """It is refused before anything is bound."""
    done = subprocess.run([BAYORA, "serve", "--listen", "0.0.0.0:0"], capture_output=True, text=True, timeout=30)
    assert done.returncode == 1 and "--allow-unauthenticated" in done.stderr


def test_a_plugin_has_a_private_socket_and_ends_with_its_host(tmp_path):
    path = tmp_path / "bayora.sock"
    with Server(listen=f"unix:{path}"):
        pass
    with Server(listen=f"unix:{path}") as server:
        assert server.address == f"unix://{path}" and stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
        assert list(server.stub.Enrich(SHORT))[-1].HasField("summary")
        server.process.stdin.close()
        assert server.process.wait(timeout=30) == 0 and not path.exists()
        server.process.stdin = None


def test_sigterm_turns_health_and_lets_calls_finish():
    with Server("--drain-delay", 2) as server:
        call = server.stub.Sample(endless(iterations=6000, thin=100))
        next(call)
        server.process.terminate()
        wait_until(lambda: health(server.channel) == "NOT_SERVING")
        assert list(call)[-1].summary.namespaces[0].sampling.iterations == 6000
        assert server.process.wait(timeout=30) == 0 and server.events()[-1]["calls_cut_off"] == 0


def test_a_batch_survives_the_death_of_a_replica_behind_nginx(tmp_path):
    rng, genes = random.Random(1), MEASURED.read_text().split()[:400]
    sets = {f"set{number}": rng.sample(genes, 30) for number in range(40)}
    lists = {f"list{number}": rng.sample(sets[f"set{number % 40}"], 15) for number in range(20_000)}
    for name, content in (("sets.gmt", sets), ("lists.gmt", lists)):
        (tmp_path / name).write_text("".join("\t".join([key, "", *ids]) + "\n" for key, ids in content.items()))
    with socket.create_server(("127.0.0.1", 0)) as free:
        front = f"127.0.0.1:{free.getsockname()[1]}"

    with Server("--shared-folder", tmp_path / "shared") as one, Server("--shared-folder", tmp_path / "shared") as other:
        configuration = (ROOT / "deploy/nginx.conf").read_text()
        for port, address in ((50051, front), (50061, one.address), (50062, other.address)):
            configuration = configuration.replace(f"127.0.0.1:{port}", address)
        (tmp_path / "nginx.conf").write_text(configuration)
        nginx = subprocess.Popen(
            ["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; master_process off;"]
        )
        try:
            upload = service.PutCatalogRequest(role="FILE_ROLE_GMT", data=(tmp_path / "sets.gmt").read_bytes())
            with grpc.insecure_channel(front) as channel:
                name = (
                    service_pb2_grpc.EnrichmentServiceStub(channel)
                    .PutCatalog(iter([upload]), wait_for_ready=True, timeout=30)
                    .catalog.hash
                )
            words = [
                sys.executable,
                ROOT / "examples/python/batch.py",
                front,
                tmp_path / "lists.gmt",
                "--catalog",
                name,
            ]
            with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as client:
                lines = [client.stdout.readline() for _ in range(500)]
                (busy,) = [replica for replica in (one, other) if replica.metric("calls_in_progress") > 0]
                busy.process.kill()
                lines += client.stdout
                assert "retrying" in client.stderr.read() and client.wait() == 0
        finally:
            nginx.kill()
            nginx.wait()

    expected = table(
        "enrich", "-g", tmp_path / "lists.gmt", "--annotations", tmp_path / "sets.gmt", "--significant-only"
    )
    assert {row["list"] for row in expected} == set(lists)
    found = collections.Counter((tag, term, float(p)) for tag, term, p in map(str.split, lines))
    assert found == collections.Counter((row["list"], row["term"], float(row["p_adjusted"])) for row in expected)
