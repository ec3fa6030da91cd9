"""Lists what the binary TACTUS_BINARY offers to scripts, one fact a line. Run it to print the list."""
import base64
import collections
import hashlib
import hmac
import http.server
import json
import pathlib
import queue
import re
import signal
import socket
import tempfile
import threading
import urllib.error
import urllib.request

from support import DIRECT, Bots, Server, eventually, fetch, tactus

FIXTURES = pathlib.Path(__file__).resolve().parent / "0.1"
KEYS = FIXTURES / "public-test-keys.txt"
SECRETS = [line.strip() for line in KEYS.read_text().splitlines() if line.strip() and not line.startswith("#")]
# A measurement can happen to be whole, and JSON then need not show a fraction.
MEASUREMENT = re.compile(r"(seconds|_second|_ms|_ms_\w+|_us|_percent|_p99|\bts|\bdur)$")
# Others depend on the host.
PROVOKED_MESSAGES = {"serving", "joined", "refused", "away", "resumed", "left", "desync", "room closed", "draining",
                     "stopping", "keys reloaded", "keeping the old keys", "posting a result failed",
                     "result not delivered"}


class Backend(http.server.ThreadingHTTPServer):
    """Takes result posts, and answers each with the given status."""

    def __init__(self, status=200):
        posts = self.posts = queue.Queue()

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                posts.put((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/results"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        super().__exit__()


def unpadded_base64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def sign(data):
    return unpadded_base64(hmac.digest(SECRETS[0].encode(), data, hashlib.sha256))


def json_facts(place, samples):
    """Each key with all the types that it had, so that one sample of another type changes the fact."""
    types = collections.defaultdict(set)

    def walk(path, value):
        if isinstance(value, dict):
            for key, member in value.items():
                walk(f"{path}.{key}", member)
        if path and value is not None:
            name = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}
            types[path].add("number" if type(value) is int and MEASUREMENT.search(path) else name[type(value)])

    for sample in samples:
        walk("", sample)
    return {f"json {place}: {path[1:]} is {' or '.join(sorted(names))}" for path, names in types.items()}


def flag_facts():
    def help_of(*command):
        return re.sub(r"\n {8,}", "  ", tactus(*command, "--help").stdout)

    facts = set()
    commands = re.findall(r"^  ([a-z][\w-]*)  ", help_of(), re.M)
    for command in [[], *([name] for name in commands)]:
        owner, game = " ".join(["tactus", *command]), None
        facts.add(f"flag {owner}")
        for line in help_of(*command).splitlines():
            if heading := re.match(r"--set, for (\w+)", line):
                game = heading[1]
            if option := re.match(r"  (?:-\w, ?)?(--[\w-]+)( \S)?", line):
                fact = f"flag {owner} {option[1]}{' VALUE' if option[2] else ''}"
            elif game and line.startswith("  "):
                fact = f"flag {owner} --game {game} --set {line.split()[0]}"
            else:
                continue
            facts.add(fact)
            # A default that is given in words may be reworded.
            if default := re.search(r"\(([\w.:]+)(;.*)?\)$", line):
                facts.add(f"{fact} = {default[1]}")
    return facts


def exit_facts(folder):
    damaged = folder / "damaged.tactus"
    damaged.write_text("not a recording")
    with socket.socket(type=socket.SOCK_DGRAM) as taken, socket.socket() as deaf:
        places = {"KEYS": KEYS, "RECORDING": FIXTURES / "swarm.tactus", "DAMAGED": damaged, "MISSING": folder / "none",
                  "FREE": "127.0.0.1:0"}
        for name, own in (("TAKEN", taken), ("DEAF", deaf)):
            own.bind(("127.0.0.1", 0))
            places[name] = f"127.0.0.1:{own.getsockname()[1]}"
        return {f"exit {tactus(*(str(places.get(word, word)) for word in line.split())).returncode}: tactus {line}"
                for line in ("--help", "--version", "dance", "keygen", "keygen --count 2", "token",
                             "token --key-file KEYS", "token --key-file MISSING", "token --config MISSING",
                             "replay", "replay RECORDING", "replay DAMAGED", "replay MISSING",
                             "check --ticks 10", "check --game chess", "health --admin DEAF",
                             "serve --listen TAKEN --admin FREE", "serve --listen FREE --admin FREE --tick-rate 0",
                             "bots --server TAKEN --count 0", "demo --count 1 --seconds 0.1")}


def route_facts(server, requests, when=""):
    facts = set()
    for method, path in map(str.split, requests):
        try:
            reply = DIRECT.open(urllib.request.Request(f"http://{server.admin}{path}", method=method), timeout=30)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            reply.read()
            facts.add(f"route {method} {path}{when}: {reply.status} {reply.headers['Content-Type']}")
    return facts


def metric_facts(server):
    facts = set()
    for line in server.scrape().text.splitlines():
        if line.startswith("# TYPE "):
            facts.add("metric {} is a {}".format(*line.split()[2:]))
        elif line.startswith("tactus_build_info"):
            labels = re.findall(r'\w+="[^"]*"', re.sub(r'\bversion="[^"]*"', 'version="..."', line))
            facts.update(f"metric tactus_build_info has {label}" for label in labels)
        elif not line.startswith("#"):
            facts.add("metric " + line.rsplit(" ", 1)[0])
    return facts


def room_facts(rooms):
    facts = json_facts("/rooms rooms[]", rooms)
    if all((room["cause"] is None) == (room["overruns"] == 0) for room in rooms):
        facts.add("json /rooms rooms[]: cause is null until the first overrun")
    return facts


def trace_facts(trace):
    events = collections.defaultdict(list)
    facts = json_facts("/trace", [trace])
    for event in trace["traceEvents"]:
        # A late wake is the host's doing, and cannot be provoked.
        if event.get("cat") != "host":
            events[" ".join(f"{key}={event[key]}" for key in ("ph", "cat") if key in event)].append(event)
        if event["name"] in ("step", "publish", "send", "thread_name", "overrun: blocked"):
            facts.add(f"json /trace traceEvents[]: one is named {event['name']}")
    return facts.union(*(json_facts(f"/trace traceEvents[{kind}]", each) for kind, each in events.items()))


def log_facts(server):
    entries = collections.defaultdict(list)
    for entry in map(json.loads, server.log().splitlines()):
        if entry["message"] in PROVOKED_MESSAGES:
            entries[f'log {entry["level"]} "{entry["message"]}"'].append(entry)
    return set().union(*(json_facts(kind, each) for kind, each in entries.items()))


def wait_for_log(server, message):
    eventually(lambda: f'"{message}"' in server.log())


def overrun_facts(folder):
    """A snapshot server whose steps are too slow."""
    with Server("--set", "sleep_ms=25", "--max-load", "1") as server:
        facts = route_facts(server, ["GET /", "GET /metrics", "GET /rooms", "GET /trace", "GET /healthz",
                                     "GET /readyz", "GET /missing", "HEAD /healthz", "POST /metrics"])
        facts.add(f"exit {tactus('health', '--admin', server.admin).returncode}: tactus health --admin LIVE")
        with Bots(server, "--count", "1", "--trace", folder / "frames.csv") as bots:
            eventually(lambda: "overrun: blocked" in [event["name"] for event in server.trace()])
            facts |= trace_facts(json.loads(fetch(f"http://{server.admin}/trace"))) | metric_facts(server)
            facts |= room_facts(eventually(lambda: [room for room in server.rooms() if room["overruns"]]))
            bots.stop()
        facts.add(f"exit {bots.process.returncode}: tactus bots, stopped by SIGTERM")
        facts.add(f"exit {server.stop()}: tactus serve, stopped by SIGINT")
    columns = (folder / "frames.csv").read_text().splitlines()[0].split(",")
    return facts | {f"csv bots --trace: column {number} is {name}" for number, name in enumerate(columns, 1)}


def arena_facts(_):
    with Server("--game", "arena") as server:
        return metric_facts(server)


def eventful_facts(folder):
    """A lockstep server that meets with all that is logged."""
    keys = folder / "keys"
    keys.write_bytes(KEYS.read_bytes())

    def token(*options):
        return tactus("token", "--key-file", KEYS, "--room", "final", *options).stdout.strip()

    with Backend(status=400) as backend, Server(
            "--game", "skirmish", "--mode", "lockstep", "--set", "units=20", "--max-load", "1", "--log-format", "json",
            "--key-file", keys, "--audience", "eu-1", "--record", folder / "recordings", "--client-timeout", "2",
            "--result-url", backend.url) as server:
        # At this rate, enough frames for the log to judge them come soon.
        with Bots(server, "--token", token("--audience", "eu-1"), "--desync-at", "0.5", "--display-hz", "500") as bots:
            rooms = eventually(server.rooms)
            with Bots(server, "--token", token("--audience", "us-1"), "--seconds", "30") as refused:
                facts = json_facts("bots --json", [refused.report()])
            facts.add(f"exit {refused.process.returncode}: tactus bots, refused")
            no_claims = unpadded_base64(b'{"alg":"HS256"}') + "." + unpadded_base64(b"{}")
            with Bots(server, "--token", f"{no_claims}.{sign(no_claims.encode())}", "--seconds", "30") as refused:
                facts |= json_facts("bots --json", [refused.report()])
            with Bots(server, "--token", token("--audience", "eu-1", "--spectator", "--player", "eve")) as watcher:
                eventually(lambda: server.scrape()("tactus_spectators") == 1)
                watcher.stop()
            for text, message in (("too short", "keeping the old keys"), (KEYS.read_text()[:-1], "keys reloaded")):
                (folder / "next").write_text(text)
                (folder / "next").replace(keys)
                server.process.send_signal(signal.SIGHUP)
                wait_for_log(server, message)
            wait_for_log(server, "desync")
            eventually(lambda: server.scrape()("tactus_client_frames_total") > 700)

            bots.process.send_signal(signal.SIGSTOP)
            wait_for_log(server, "away")
            bots.process.send_signal(signal.SIGCONT)
            wait_for_log(server, "resumed")
            facts |= room_facts(rooms + server.rooms()) | metric_facts(server)

            server.process.terminate()
            eventually(lambda: server.scrape()("tactus_draining") == 1)
            facts |= route_facts(server, ["GET /healthz", "GET /readyz"], " while draining")
            facts |= json_facts("bots --json", [bots.stop()])
        facts.add(f"exit {server.process.wait(60)}: tactus serve, drained by SIGTERM")
        server.reader.join()
        return facts | log_facts(server)


def observe():
    with tempfile.TemporaryDirectory() as folder:
        parts = (exit_facts, overrun_facts, arena_facts, eventful_facts)
        return flag_facts().union(*(part(pathlib.Path(folder)) for part in parts))


def print_list(facts):
    def order(fact):
        bucket = re.fullmatch(r'(.*)le="(.*)"}', fact)
        return (bucket[1], float(bucket[2])) if bucket else (fact, 0)

    implied = {fact.split(" = ")[0] for fact in facts if " = " in fact}
    implied |= {"metric " + fact.split()[1] for fact in facts if " is a " in fact}
    print("\n".join(sorted(facts - implied, key=order)))


if __name__ == "__main__":
    print_list(observe())
