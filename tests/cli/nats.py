"""Runs real NATS servers on loopback, and Forestall's workers."""

import contextlib
import json
import os
import socket
import subprocess

from conftest import PROGRAM
from stack import eventually, free_address


class Node:
    def __init__(self, folder, name, settings):
        self.name, self.address, self.log = name, free_address(), folder / f"{name}.log"
        self.file = folder / f"{name}.conf"
        self.file.write_text(
            f'server_name: {name}\nlisten: "{self.address}"\n'
            f'jetstream {{ store_dir: "{folder / name}" }}\n{settings}\n'
        )
        self.start()

    def start(self):
        with self.log.open("w") as out:
            self.process = subprocess.Popen(["/usr/sbin/nats-server", "-c", self.file], stderr=out)
        eventually(lambda: "Server is ready" in self.log.read_text() or self.process.poll())
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()


def ask(address, subject):
    host, port = address.split(":")
    with socket.create_connection((host, port), timeout=10) as connection:
        lines = ['CONNECT {"verbose":false}', "SUB answer 1", f"PUB {subject} answer 0", "", ""]
        connection.sendall("\r\n".join(lines).encode())
        return next(json.loads(line) for line in connection.makefile() if line[0] == "{")


@contextlib.contextmanager
def single(folder, settings=""):
    node = Node(folder, "only", settings)
    try:
        yield f"nats://{node.address}"
    finally:
        node.kill()


class Cluster:
    def __init__(self, nodes):
        self.nodes = nodes
        self.url = "nats://" + ",".join(node.address for node in nodes)

    def leader(self, stream):
        name = ask(self.nodes[0].address, f"$JS.API.STREAM.INFO.{stream}")["cluster"]["leader"]
        return next(node for node in self.nodes if node.name == name)


@contextlib.contextmanager
def cluster(folder):
    addresses = [free_address() for _ in range(3)]
    routes = ", ".join(f'"nats://{address}"' for address in addresses)
    with contextlib.ExitStack() as stack:
        nodes = []
        for number, address in enumerate(addresses):
            settings = f'cluster {{ name: fleet, listen: "{address}", routes: [{routes}] }}'
            nodes.append(Node(folder, f"nats-{number}", settings))
            stack.callback(nodes[-1].kill)
        yield Cluster(nodes)


@contextlib.contextmanager
def worker(place, *options, env=()):
    """One that has its shards. It has to end well, unless it was killed."""
    command = [PROGRAM, "worker", "--db", place, *options]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env={**os.environ, **dict(env)}
    ) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("This worker has"), line
            yield process
        finally:
            process.terminate()
            print(process.communicate(timeout=60)[1])
        assert process.returncode in (0, -9)
