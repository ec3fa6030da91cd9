"""A game's backend in small. It books a room on the fleet, mints tokens for that server alone, and hears the result.

  POST /matches     {"players": ["ada", "bo"]} gives {"room": ..., "server": "HOST:PORT", "tokens": {"ada": ..., ...}}
  GET /matches/ROOM gives the result, or null while there is none
  POST /results     is the servers' --result-url

It needs PyJWT, and reaches Kubernetes through `kubectl proxy`. It authenticates no player and stores nothing on disk.
"""
import argparse
import base64
import hmac
import json
import pathlib
import threading
import time
import urllib.request
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import jwt

TOKEN_SECONDS = 30  # as long as the server keeps the booking
MAX_BODY_BYTES = 256 * 1024
MAX_MATCHES = 100_000

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--key-file", type=pathlib.Path, required=True)
parser.add_argument("--fleet", default="tactus")
parser.add_argument("--namespace", default="default")
parser.add_argument("--kubernetes", default="http://127.0.0.1:8001")
parser.add_argument("--listen", default="127.0.0.1:8080")
options = parser.parse_args()

results: dict[str, Any] = {}
results_lock = threading.Lock()
Reply = tuple[int, Any]


def keys() -> list[str]:
    lines = (line.strip() for line in options.key_file.read_text(encoding="utf-8-sig").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def allocate() -> dict[str, Any]:
    """Fills the servers that have rooms before it takes a Ready one, so that the fleet can shrink."""
    selectors = [{"gameServerState": state, "counters": {"rooms": {"minAvailable": 1}},
                  "matchLabels": {"agones.dev/fleet": options.fleet, "tactus.dev/accepting": "true"}}
                 for state in ("Allocated", "Ready")]
    allocation = {"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation",
                  "spec": {"selectors": selectors, "counters": {"rooms": {"action": "Increment", "amount": 1}}}}
    url = f"{options.kubernetes}/apis/allocation.agones.dev/v1/namespaces/{options.namespace}/gameserverallocations"
    request = urllib.request.Request(url, json.dumps(allocation).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10) as response:
        status: dict[str, Any] = json.load(response)["status"]
    return status


def begin_match(body: bytes) -> Reply:
    players = json.loads(body)["players"]
    if not (isinstance(players, list) and players and all(isinstance(name, str) for name in players)):
        raise ValueError("players must be a list of names")
    server = allocate()
    if server["state"] != "Allocated":
        return 503, {"error": "no server has a room free; try again"}
    room = uuid.uuid4().hex
    with results_lock:
        results[room] = None
        if len(results) > MAX_MATCHES:
            del results[next(iter(results))]
    claims = {"room": room, "aud": server["gameServerName"], "exp": int(time.time()) + TOKEN_SECONDS}
    host = f"[{server['address']}]" if ":" in server["address"] else server["address"]
    return 200, {"room": room, "server": f"{host}:{server['ports'][0]['port']}",
                 "tokens": {name: jwt.encode(claims | {"sub": name}, keys()[0], "HS256") for name in players}}


def take_result(body: bytes, signature: str) -> Reply:
    macs = (hmac.digest(key.encode(), b"tactus-result\n" + body, "sha256") for key in keys())
    if not any(hmac.compare_digest(base64.urlsafe_b64encode(mac).rstrip(b"="), signature.encode()) for mac in macs):
        return 403, {"error": "the signature is wrong"}
    result = json.loads(body)
    with results_lock:
        if result["room"] in results:
            results[result["room"]] = result
    return 200, {}


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def reply(self, status: int, value: Any) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def do_GET(self) -> None:
        with results_lock:
            room = self.path.removeprefix("/matches/")
            reply = (200, results[room]) if room in results else (404, {"error": "there is no such match"})
        self.reply(*reply)

    def do_POST(self) -> None:
        try:
            body = self.rfile.read(min(max(int(self.headers.get("Content-Length", 0)), 0), MAX_BODY_BYTES))
            if self.path == "/results":
                reply = take_result(body, self.headers.get("Tactus-Signature", ""))
            else:
                reply = begin_match(body) if self.path == "/matches" else (404, {"error": "there is no such path"})
        except (KeyError, TypeError, ValueError) as error:
            reply = 400, {"error": f"the request is malformed: {error}"}
        except OSError as error:
            reply = 502, {"error": str(error)}
        self.reply(*reply)


listen_host, listen_port = options.listen.rsplit(":", 1)
with ThreadingHTTPServer((listen_host, int(listen_port)), Handler) as listener:
    print(f"Listening on http://{listen_host}:{listener.server_port}", flush=True)
    listener.serve_forever()
