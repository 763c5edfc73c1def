"""Runs `serve` on a free loopback port, and holds each answer to docs/openapi.yaml."""

import contextlib
import csv
import functools
import http.client
import io
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import jsonschema
import yaml

from conftest import PROGRAM

API = "/api/v1/"
DESCRIPTION = Path(__file__).parents[2] / "docs/openapi.yaml"
SPEC = yaml.safe_load(DESCRIPTION.read_text())

NAMES = [
    "<img src=x onerror=alert(1)>",
    "a&b=c+d %41#?/..",
    'say "hi", \\ twice; |',
    "=1+1",
    "-x",
    "'quoted",
    "next\x85line",
    "next line",
    "узел \u202e节点 🙂",
    'reads{device="sda"}',
    "CPU [%]",
    "007",
    "n" * 200,
]


def as_csv(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
    return text.getvalue()


def resolved(part):
    if isinstance(part, list):
        return [resolved(item) for item in part]
    if not isinstance(part, dict):
        return part
    if part.get("$ref", "").endswith("/Values"):
        return {"type": "array", "format": "values"}
    if "$ref" in part:
        return resolved(functools.reduce(dict.get, part["$ref"].split("/")[1:], SPEC))
    return {name: resolved(value) for name, value in part.items()}


# The validator would take most of the run to go through these long arrays item by item.
FORMATS = jsonschema.FormatChecker(())
FORMATS.checks("values")(lambda values: set(map(type, values)) <= {int, float, type(None)})


@functools.cache
def validator(method, path, status):
    answers = SPEC["paths"].get(path, {}).get(method.lower(), {}).get("responses", {})
    answer = answers["200"] if status == 200 else SPEC["components"]["responses"]["Error"]
    schema = resolved(answer)["content"]["application/json"]["schema"]
    return jsonschema.Draft202012Validator(schema, format_checker=FORMATS)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Server:
    def __init__(self, process, tls):
        self.process, self.tls = process, tls
        line = process.stdout.readline()
        assert line.startswith("Forestall is at "), process.stderr.read()
        self.url = urlsplit(line.split()[-1])

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection(self.url.netloc, timeout=60, context=self.tls)
        return http.client.HTTPConnection(self.url.netloc, timeout=60)

    def send(self, method, target, body=None, headers=()):
        """The response, with what it holds as `body`."""
        with contextlib.closing(self.connect()) as connection:
            connection.request(method, target, body, dict(headers))
            response = connection.getresponse()
            response.body = response.read()
            return response

    def call(self, method, path, body=None, expect=200, headers=(), **parameters):
        """The JSON of an answer with that status. Write `from` as `from_`."""
        query = urlencode({name.rstrip("_"): v for name, v in parameters.items()}, doseq=True)
        response = self.send(method, API + path + (query and "?" + query), body, headers)
        assert response.status == expect, (path, parameters, response.body)
        answer = json.loads(response.body.decode())
        validator(method, API + re.sub(r"\d+", "{id}", path), expect).validate(answer)
        return answer

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def incidents(self, **filters):
        """With each node of an event."""
        query = {"status": "all", "limit": 1000, **filters}
        listed = self.get("incidents", **query)["incidents"]
        found = [incident for incident in listed if not incident["event"]]
        for event in {incident["event"] for incident in listed} - {None}:
            found += self.get("incidents", event=event, **query)["incidents"]
        return found

    def mark(self, incident, mark):
        return self.call("PUT", f"incidents/{incident['id']}/mark", json.dumps({"mark": mark}))

    def upload(self, name, body, **options):
        return self.call("POST", "files", body, name=name, **options)


@contextlib.contextmanager
def started(*args, env=(), tls=None, **options):
    """A server that may still be loading."""
    with subprocess.Popen(
        [PROGRAM, "serve", "--listen", "127.0.0.1:0", *map(str, args)],
        env={**os.environ, **dict(env)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    ) as process:
        try:
            yield Server(process, tls)
        finally:
            process.kill()


@contextlib.contextmanager
def serving(*args, **options):
    """A server that has loaded, and that has to end well."""
    with started(*args, **options) as server:
        try:
            wait_until(lambda: server.send("GET", "/healthz").status == 200)
            yield server
        finally:
            server.process.send_signal(signal.SIGINT)
            messages = server.process.communicate(timeout=60)[1]
            assert server.process.returncode == 0, messages
