"""A game's backend in small. It finds a server, opens a room there, mints tokens for it, and hears what happened.

  POST /matches                   {"players": ["ada", "bo"]} gives the room, its addresses and each player's token
  GET /matches/ROOM               gives the result, or null while there is none
  GET /matches/ROOM/posts         gives the game's posts so far
  POST /matches/ROOM/send-message {"id": "gift-1", "data": "sword"}, and likewise kick and close-room, are passed on
  POST /results, POST /posts      are the servers' --result-url and --post-url
  POST /heirs                     is their --hand-over: it allocates a server for the rooms of one that is stopping

It needs PyJWT. It uses the one server that --server names, or else allocates from an Agones fleet through
`kubectl proxy`. It authenticates no player and stores nothing on disk.
"""
import argparse
import base64
import hmac
import json
import pathlib
import random
import threading
import time
import urllib.error
import urllib.request
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from operator import itemgetter
from typing import Any

import jwt

TOKEN_SECONDS = 30  # as long as the server keeps the booking
MAX_BODY_BYTES = 512 * 1024
MAX_MATCHES = 100_000
MAX_POSTS = 1000
ALLOCATION_ATTEMPTS = 5

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--key-file", type=pathlib.Path, required=True)
parser.add_argument("--server", metavar="HOST:PORT", help="a server's game address; it must have no --audience")
parser.add_argument("--api-port", type=int, help="the port of the servers' --backend; without it, players open rooms")
parser.add_argument("--fleet", default="tactus")
parser.add_argument("--namespace", default="default")
parser.add_argument("--kubernetes", default="http://127.0.0.1:8001")
parser.add_argument("--listen", default="127.0.0.1:8080")
options = parser.parse_args()

Reply = tuple[int, Any]


@dataclass
class GameServer:
    address: str  # for players
    api_host: str
    audience: str = ""
    web_url: str = ""  # of its gateway, if Agones has given that another port than the server knows


@dataclass
class Match:
    server: GameServer
    moved_at: int = 0  # the number of the post that named that server
    posts: dict[str, Any] = field(default_factory=dict)  # by id, as each may come more than once
    result: Any = None


matches: dict[str, Match] = {}
heirs: dict[str, GameServer] = {}  # by address
matches_lock = threading.Lock()


def keys() -> list[str]:
    lines = (line.strip() for line in options.key_file.read_text(encoding="utf-8-sig").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def sign(key: str, text: bytes) -> bytes:
    return base64.urlsafe_b64encode(hmac.digest(key.encode(), text, "sha256")).rstrip(b"=")


def post(url: str, body: bytes, headers: dict[str, str]) -> Reply:
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"} | headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as refusal:
        return refusal.code, json.load(refusal)


def call_server(server: GameServer, route: str, request: dict[str, Any]) -> Reply:
    path, body, now, nonce = f"/v1/{route}", json.dumps(request).encode(), str(time.time()), uuid.uuid4().hex
    signature = sign(keys()[0], f"tactus-request\n{server.audience}\n{path}\n{now}\n{nonce}\n".encode() + body)
    return post(f"http://{server.api_host}:{options.api_port}{path}", body,
                {"Tactus-Time": now, "Tactus-Nonce": nonce, "Tactus-Signature": signature.decode()})


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def allocate(rooms: int = 1, other_than: str = "") -> GameServer | None:
    """Fills the servers that have rooms before it takes a Ready one, so that the fleet can shrink.

    Allocations that are made at the same moment conflict, so it tries again. So it does if it is given the server that
    is stopping, which Agones may not have heard of yet.
    """
    selectors = [{"gameServerState": state, "counters": {"rooms": {"minAvailable": rooms}},
                  "matchLabels": {"agones.dev/fleet": options.fleet, "tactus.dev/accepting": "true"}}
                 for state in ("Allocated", "Ready")]
    allocation = {"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation",
                  "spec": {"selectors": selectors, "counters": {"rooms": {"action": "Increment", "amount": rooms}}}}
    url = f"{options.kubernetes}/apis/allocation.agones.dev/v1/namespaces/{options.namespace}/gameserverallocations"
    for attempt in range(ALLOCATION_ATTEMPTS):
        status, answer = post(url, json.dumps(allocation).encode(), {})
        found = answer["status"] if status < 300 else {}
        if found.get("state") == "Allocated" and found["gameServerName"] != other_than:
            pod = [each["address"] for each in found.get("addresses", []) if each["type"] == "PodIP"]
            host = in_url(found["address"])
            web = [f"http://{host}:{each['port']}" for each in found["ports"] if each.get("name", "").startswith("web")]
            return GameServer(f"{host}:{found['ports'][0]['port']}", in_url(pod[0] if pod else found["address"]),
                              found["gameServerName"], web[0] if web else "")
        if status >= 300 and status != 409:
            raise OSError(f"Kubernetes answered {status}: {answer}")
        time.sleep(random.uniform(0, 0.1 * 2**attempt))
    return None


def begin_match(body: bytes) -> Reply:
    players = json.loads(body)["players"]
    if not (isinstance(players, list) and players and all(isinstance(name, str) for name in players)):
        raise ValueError("players must be a list of names")
    server = GameServer(options.server, options.server.rsplit(":", 1)[0]) if options.server else allocate()
    if server is None:
        return 503, {"error": "no server has a room free; try again"}
    room = uuid.uuid4().hex
    with matches_lock:
        matches[room] = Match(server)
        if len(matches) > MAX_MATCHES:
            del matches[next(iter(matches))]

    opened: dict[str, Any] = {}
    if options.api_port:
        status, opened = call_server(server, "open-room",
                                     {"room": room, "match": {"players": players}, "wait_seconds": TOKEN_SECONDS})
        if status != 200:
            return status, opened
    claims = {"room": room, "exp": int(time.time()) + TOKEN_SECONDS}
    if server.audience:
        claims["aud"] = server.audience
    own_url, mark, hashes = opened.get("web_address", "").partition("#")
    return 200, {"room": room, "server": server.address, "match_id": opened.get("match_id"),
                 "web_address": (server.web_url or own_url) + mark + hashes or None,
                 "tokens": {name: jwt.encode(claims | {"sub": name}, keys()[0], "HS256") for name in players}}


def pass_on(room: str, route: str, body: bytes) -> Reply:
    with matches_lock:
        match = matches.get(room)
    if match is None or route not in ("send-message", "kick", "close-room") or not options.api_port:
        return 404, {"error": "there is no such match or call"}
    return call_server(match.server, route, json.loads(body) | {"room": room})


def find_heir(request: Any) -> Reply:
    heir = allocate(int(request["rooms"]), other_than=request["server"])
    if heir is None:
        return 503, {"error": "no server has that many rooms free"}
    with matches_lock:
        heirs[heir.address] = heir
        if len(heirs) > MAX_MATCHES:
            del heirs[next(iter(heirs))]
    return 200, {"address": heir.address}


def take_delivery(kind: str, body: bytes, signature: str) -> Reply:
    signed = f"tactus-{kind}\n".encode() + body
    if not any(hmac.compare_digest(sign(key, signed), signature.encode()) for key in keys()):
        return 403, {"error": "the signature is wrong"}
    delivery = json.loads(body)
    if kind == "heir":
        return find_heir(delivery)
    with matches_lock:
        match = matches.get(delivery["room"])
        # Posts come in any order.
        if match is not None and (address := delivery.get("moved_to")) and delivery["number"] > match.moved_at:
            match.server = heirs.get(address, GameServer(address, address.rsplit(":", 1)[0], delivery["server"]))
            match.moved_at = delivery["number"]
        if match is not None and kind == "result":
            match.result = delivery
        elif match is not None and len(match.posts) < MAX_POSTS:
            match.posts[delivery["id"]] = delivery
    return 200, {}


def describe(path: str) -> Reply:
    room, _, part = path.partition("/")
    with matches_lock:
        if (match := matches.get(room)) is None:
            return 404, {"error": "there is no such match"}
        return 200, sorted(match.posts.values(), key=itemgetter("number")) if part == "posts" else match.result


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def reply(self, status: int, value: Any) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def do_GET(self) -> None:
        self.reply(*describe(self.path.removeprefix("/matches/")))

    def do_POST(self) -> None:
        try:
            body = self.rfile.read(min(max(int(self.headers.get("Content-Length", 0)), 0), MAX_BODY_BYTES))
            match self.path.split("/")[1:]:
                case ["matches"]:
                    reply = begin_match(body)
                case ["matches", room, route]:
                    reply = pass_on(room, route, body)
                case ["results" | "posts" | "heirs" as kinds]:
                    reply = take_delivery(kinds[:-1], body, self.headers.get("Tactus-Signature", ""))
                case _:
                    reply = 404, {"error": "there is no such path"}
        except (KeyError, TypeError, ValueError) as error:
            reply = 400, {"error": f"the request is malformed: {error}"}
        except OSError as error:
            reply = 502, {"error": str(error)}
        self.reply(*reply)


class Listener(ThreadingHTTPServer):
    request_queue_size = 128  # a server posts up to 32 results at once


listen_host, listen_port = options.listen.rsplit(":", 1)
with Listener((listen_host, int(listen_port)), Handler) as listener:
    print(f"Listening on http://{listen_host}:{listener.server_port}", flush=True)
    listener.serve_forever()
