"""Analyses every list of a GMT file, and prints each list's significant terms exactly once.

If a replica dies or is busy, it sends the unfinished lists again. docs/grpc.md shows how to generate the stubs.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import grpc
from bayora.v1 import options_pb2, results_pb2, service_pb2, service_pb2_grpc

# A proxy reports a replica that died in mid-stream as INTERNAL or UNKNOWN.
RETRIED = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.UNKNOWN,
}
ATTEMPTS = 6


def requests(setup: service_pb2.Setup, lists: dict[str, list[str]]) -> Iterator[service_pb2.EnrichManyRequest]:
    yield service_pb2.EnrichManyRequest(setup=setup)
    for tag, genes in lists.items():
        yield service_pb2.EnrichManyRequest(list=service_pb2.GeneList(tag=tag, genes=genes))


def attempt(channel: grpc.Channel, setup: service_pb2.Setup, pending: dict[str, list[str]]) -> None:
    """A list leaves `pending`, and is printed, only when its last message has come."""
    rows: dict[str, list[results_pb2.Row]] = defaultdict(list)
    for response in service_pb2_grpc.EnrichmentServiceStub(channel).EnrichMany(requests(setup, dict(pending))):
        result = response.result
        rows[result.tag].extend(result.rows)
        if result.HasField("failure"):
            print(f"{result.tag}: {result.failure.message}", file=sys.stderr)
        if result.WhichOneof("outcome"):
            del pending[result.tag]
            for row in rows.pop(result.tag):
                print(result.tag, row.term, repr(row.p_adjusted), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address")
    parser.add_argument("lists", type=Path)
    parser.add_argument("--catalog", default="human")
    arguments = parser.parse_args()
    lines = (line.split("\t") for line in arguments.lists.read_text().splitlines())
    pending = {cells[0]: cells[2:] for cells in lines}
    setup = service_pb2.Setup(catalog=arguments.catalog, options=options_pb2.Options(significant_only=True))

    for number in range(ATTEMPTS):
        try:
            with grpc.insecure_channel(arguments.address) as channel:
                attempt(channel, setup, pending)
        except grpc.RpcError as error:
            if error.code() not in RETRIED:
                sys.exit(f"error: {error.details()}")
            print(f"{error.code().name}: retrying {len(pending)} lists", file=sys.stderr)
            time.sleep(0.1 * 2**number)
        if not pending:
            return
    sys.exit(f"error: gave up on {len(pending)} lists")


if __name__ == "__main__":
    main()
