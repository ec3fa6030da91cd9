"""Runs the tactus binary as a user would."""
import json
import os
import pathlib
import re
import signal
import subprocess
import threading
import time
import urllib.request

BINARY = os.environ["TACTUS_BINARY"]
BUILD = pathlib.Path(BINARY).parents[1]
ROOT = pathlib.Path(__file__).resolve().parents[2]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TACTUS_")}
AWKWARD_NAMES = ["<script>", '"},{', "../x", "two\nlines"]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def tactus(*arguments, **environment):
    return subprocess.run([BINARY, *arguments], capture_output=True, text=True, timeout=120,
                          env=ENVIRONMENT | environment)


def run(*command, **options):
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def fetch(url):
    with DIRECT.open(url, timeout=30) as response:
        return response.read().decode()


def eventually(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "gave up waiting"
        time.sleep(0.02)
    return result


class Scrape:
    def __init__(self, text):
        self.text = text
        rows = (line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
        self.series = {name: float(value) for name, value in rows}

    def __call__(self, name, label=""):
        values = [value for series, value in self.series.items() if series.split("{")[0] == name and label in series]
        assert values, f"no series {name} {label}"
        return sum(values)

    def imbalance(self):
        parts = ("simulated_seconds_total", "lost_seconds_total", "paused_seconds_total", "pending_seconds")
        return abs(self("tactus_elapsed_seconds_total") - sum(self("tactus_" + part) for part in parts))


class Process:
    def __init__(self, *arguments, program=(BINARY,), **environment):
        self.process = subprocess.Popen([*program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                        text=True, env=ENVIRONMENT | environment)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.__exit__(None, None, None)


class Server(Process):
    """Checks in every scrape that the ledger balances and that no counter fell."""

    def __init__(self, *arguments, listen="127.0.0.1:0", **environment):
        super().__init__("serve", "--listen", listen, "--admin", "127.0.0.1:0", *arguments, **environment)
        self.last = None
        self.lines = []
        self.reader = threading.Thread(target=self.lines.extend, args=[self.process.stderr], daemon=True)
        self.reader.start()
        eventually(lambda: "serving" in self.log() or not self.reader.is_alive())
        found = re.search(r'udp://(.*?)".*http://(.*?)"', self.log())
        assert found, "the server did not start: " + self.log()
        self.address, self.admin = found.groups()
        self.game_port, self.admin_port = (("127.0.0.1", int(each.split(":")[1])) for each in found.groups())

    @property
    def web(self):
        """The gateway's URL."""
        return re.search(r'web="(.*?)"', self.log())[1]

    def __exit__(self, *_):
        self.process.kill()
        self.reader.join()
        super().__exit__()

    def log(self):
        return "".join(self.lines)

    def scrape(self):
        now = Scrape(fetch(f"http://{self.admin}/metrics"))
        assert now.imbalance() < 1e-6, now.text
        for series, value in (self.last.series if self.last else {}).items():
            assert "_total" not in series or now.series[series] >= value, f"{series} fell"
        self.last = now
        return now

    def rooms(self):
        return json.loads(fetch(f"http://{self.admin}/rooms"))["rooms"]

    def trace(self):
        return json.loads(fetch(f"http://{self.admin}/trace"))["traceEvents"]

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        code = self.process.wait(timeout=60)
        self.reader.join()
        return code


class Bots(Process):
    def __init__(self, server, *arguments, websocket=False, **options):
        address = server.web.replace("http", "ws", 1) if websocket else server.address
        super().__init__("bots", "--json", "--server", address, *arguments, **options)

    def report(self):
        output, self.errors = self.process.communicate(timeout=180)
        return json.loads(output)

    def stop(self):
        self.process.terminate()
        return self.report()
