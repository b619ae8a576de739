"""A server on loopback, for the length of a `with`."""

import json
import os
import re
import subprocess
import tempfile
import time
import urllib.request

import grpc
from bayora.v1 import service_pb2_grpc
from support import BAYORA


class Server:
    def __init__(self, *arguments, listen="127.0.0.1:0", **options):
        self.log = tempfile.TemporaryFile("a+")
        words = [
            BAYORA,
            "serve",
            "--listen",
            listen,
            "--metrics",
            "127.0.0.1:0",
            "--exit-with-stdin",
            *map(str, arguments),
        ]
        self.process = subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.log, text=True, **options
        )
        self.address = self.process.stdout.readline().strip()
        # On a Unix socket, grpcio would send the path as the authority, which is not a valid host.
        self.channel = grpc.insecure_channel(self.address, [("grpc.default_authority", "localhost")])
        self.stub = service_pb2_grpc.EnrichmentServiceStub(self.channel)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.channel.close()
        self.process.kill()
        self.process.communicate()

    def events(self):
        # The server shares this file's offset, and may be partway through its last line.
        log = self.log.fileno()
        return [json.loads(line) for line in os.pread(log, os.fstat(log).st_size, 0).split(b"\n")[:-1]]

    def metric(self, name):
        wait_until(self.events)
        with urllib.request.urlopen(f"http://{self.events()[0]['metrics']}/metrics") as page:
            found = re.search(rf"^bayora_{re.escape(name)} (\S+)$", page.read().decode(), re.M)
        return float(found[1]) if found else 0


def wait_until(condition):
    """The bound only keeps a broken server from hanging the tests. The benchmark measures how long things take."""
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def failure(replies):
    """The code and message of a call that must fail. `replies` makes the call."""
    try:
        result = replies()
        if isinstance(result, grpc.Call):
            list(result)
    except grpc.RpcError as error:
        return error.code().name, error.details()
    raise AssertionError("the call succeeded")
