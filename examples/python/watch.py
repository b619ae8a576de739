"""Shows the B-value sampler converging, and then prints the best terms."""

import argparse
import statistics
import sys
from pathlib import Path

import grpc
from bayora.v1 import options_pb2, service_pb2, service_pb2_grpc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address")
    parser.add_argument("genes", type=Path)
    parser.add_argument("namespace")
    arguments = parser.parse_args()
    request = service_pb2.SampleRequest(
        genes=arguments.genes.read_text().split(),
        universe=options_pb2.Universe(namespace=arguments.namespace),
        options=options_pb2.Options(method=options_pb2.METHOD_B_VALUE, top=10),
    )
    width, sigmas = 1, list[float]()
    with grpc.insecure_channel(arguments.address) as channel:
        for response in service_pb2_grpc.EnrichmentServiceStub(channel).Sample(request):
            if response.HasField("layout"):
                width = len(response.layout.parameters)
            sigmas += response.draws.values[::width]
            if response.HasField("diagnostics") and sigmas:
                now = response.diagnostics
                state = f"{now.fraction:4.0%}  sigma {statistics.fmean(sigmas):.3f}  R-hat {now.largest_rhat:.3f}"
                print(state, end="\r" if now.fraction < 1 else "\n", file=sys.stderr)
            for row in response.rows.rows:
                print(row.term, repr(row.b_value), row.name, sep="\t")


if __name__ == "__main__":
    main()
