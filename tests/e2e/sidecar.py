"""Stands in for the Agones sidecar.

Where its REST description is at hand, every request and reply is checked against it.
"""
import http.server
import json
import pathlib
import re
import socket
import threading
import time

DESCRIPTIONS = [json.loads(path.read_text())
                for path in sorted((pathlib.Path(__file__).resolve().parents[3] / "shared/data/agones")
                                   .glob("*.swagger.json"))]


def check(value, schema, definitions):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].split("/")[-1]]
    if schema["type"] == "object":
        for key, inner in value.items():
            inner_schema = schema.get("properties", {}).get(key) or schema.get("additionalProperties")
            assert inner_schema, f"there is no property {key}"
            check(inner, inner_schema, definitions)
    else:
        assert schema["type"] == "string" and isinstance(value, str), f"{value!r} is not of the type {schema['type']}"
        assert schema.get("format") != "int64" or re.fullmatch(r"-?\d+", value), f"{value!r} is no integer"


def check_exchange(method, path, body, reply):
    for description in DESCRIPTIONS:
        for pattern, methods in description["paths"].items():
            if method.lower() in methods and re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", pattern), path):
                operation = methods[method.lower()]
                bodies = [each["schema"] for each in operation.get("parameters", []) if each["in"] == "body"]
                assert bool(bodies) == (body is not None), "a body is missing, or not expected"
                for value, schema in [*zip([body], bodies), (reply, operation["responses"]["200"]["schema"])]:
                    check(value, schema, description["definitions"])
                return
    assert not DESCRIPTIONS, f"there is no {method} {path}"


class JsonServer(http.server.ThreadingHTTPServer):
    """Listens on loopback once started. `answer(method, path, headers, body)` gives a status and a JSON value.

    For a redirect, the value is where to.
    """

    request_queue_size = 128

    def __init__(self, answer, host="127.0.0.1"):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        class Handler(http.server.BaseHTTPRequestHandler):
            def handle_any(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, reply = answer(self.command, self.path, self.headers, body)
                text = json.dumps(reply).encode()
                self.send_response(status)
                if status // 100 == 3:
                    self.send_header("Location", reply)
                self.send_header("Content-Length", str(len(text)))
                self.end_headers()
                self.wfile.write(text)

            do_GET = do_POST = do_PATCH = handle_any

            def log_message(self, *_):
                pass

        super().__init__((host, 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.port = self.server_address[1]
        self.thread = threading.Thread(target=self.serve_forever, args=[0.05])

    def start(self):
        self.server_activate()
        self.thread.start()
        return self

    def handle_error(self, *_):
        pass  # the caller hung up

    def __exit__(self, *_):
        if self.thread.is_alive():
            self.shutdown()
        self.server_close()


class Sidecar(JsonServer):
    def __init__(self):
        super().__init__(self.answer)
        self.state = "Scheduled"
        self.allocations = 0
        self.counts = {"rooms": 0, "players": 0}
        self.capacities = {"rooms": 100, "players": 100}
        self.accepting = "true"
        self.pings = 0
        self.delay = 0
        self.is_broken = False
        self.faults = []
        self.lock = threading.RLock()

    def allocate(self, rooms=1):
        with self.lock:
            self.state = "Allocated"
            self.allocations += 1
            self.counts["rooms"] += rooms

    def seen(self):
        return self.state, self.counts["rooms"], self.counts["players"]

    def answer(self, method, path, _, text):
        time.sleep(self.delay)
        if self.is_broken:
            return 500, {"code": 2, "message": "broken"}
        try:
            body = json.loads(text) if text else None
            with self.lock:
                reply = self.act(path, body)
            check_exchange(method, path, body, reply)
            return 200, reply
        except (AssertionError, KeyError, ValueError) as fault:
            self.faults.append(f"{method} {path}: {fault!r}")
            return 400, {}

    def act(self, path, body):
        name = path.split("/")[-1]
        if path.startswith("/v1beta1/counters/"):
            self.counts[name] += int(body["countDiff"]) if body else 0
            self.capacities[name] = int((body or {}).get("capacity", self.capacities[name]))
            assert 0 <= self.counts[name] <= self.capacities[name], "out of range"
            return {"name": name, "count": str(self.counts[name]), "capacity": str(self.capacities[name])}
        if name == "gameserver":
            return {"object_meta": {"annotations": {"agones.dev/last-allocated": str(self.allocations)},
                                    "labels": {"tactus.dev/accepting": self.accepting}},
                    "status": {"state": self.state}}
        if name == "health":
            self.pings += 1
        elif name == "allocate":
            self.allocate(0)
        else:
            self.state = {"ready": "Ready", "shutdown": "Shutdown"}[name]
        return {}
