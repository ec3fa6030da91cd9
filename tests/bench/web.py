"""Browsers: the download, a frame's cost, smoothness under loss, falling back, and the gateway's CPU."""
import gzip
import time

from browser import Browser
from cost import ANY_LOAD, SECONDS, Window, play, run_baseline, serve, spread
from pages import DEMO, blank_site, losing, own_network, port_of, probe
from pages import serve as serve_pages
from support import Bots

ROUNDS = 5


def download():
    sizes = {name: len(gzip.compress((DEMO / name).read_bytes())) / 1000 for name in ("tactus.js", "tactus.wasm")}
    print(f"With gzip: {sum(sizes.values()):.0f} kB ({', '.join(f'{name} {kb:.0f}' for name, kb in sizes.items())})")


def frames(site):
    with serve_pages(root=site) as server, Bots(server, "--count", "9", "--display-hz", "0"):
        with Browser(flags=["--enable-precise-memory-info"]) as browser:
            browser.open(server.web)
            probe(browser, "join", {})
            for way in "name", "column":
                runs = [probe(browser, "timeFrames", 200, way) for _ in range(ROUNDS)]
                print(f"A frame of {runs[0]['entities']} entities, all read by {way}: "
                      f"{spread([run['ms'] for run in runs], 3)} ms, "
                      f"and {spread([run['garbageBytes'] for run in runs], 0)} bytes of garbage")


def loss(site, set_rules):
    """The three play in one room at the same time."""
    rows = {"native": [], "webtransport": [], "websocket": []}
    with Browser(400, 300) as first, Browser(400, 300) as second:
        for _ in range(ROUNDS):
            with serve_pages(root=site) as server, Bots(server, "--count", "7", "--display-hz", "0"):
                browsers = {"webtransport": first, "websocket": second}
                for transport, browser in browsers.items():
                    browser.open(server.web)
                    probe(browser, "join", {"transport": transport})
                set_rules(*losing(5, port_of(server.web), port_of(server.address)))
                for browser in browsers.values():
                    probe(browser, "play")
                native = Bots(server, "--count", "1", "--seconds", "40").report()
                rows["native"].append((native["judder_p99"], native["starved_frames"] / native["frames"],
                                       native["delay_ms_mean"], native["down_bytes_per_client_second"]))
                for transport, browser in browsers.items():
                    seen = probe(browser, "report")
                    rows[transport].append((seen["judder"], seen["starved"], seen["delayMs"],
                                            seen["bytesReceived"] / 40))
                set_rules()
    print("\n| At 5% loss | Judder p99, % | Starved, % | Delay, ms | Down, kB/s |\n|---|---|---|---|---|")
    for name, runs in rows.items():
        cells = [spread([scale * value for value in values], digits)
                 for values, scale, digits in zip(zip(*runs), (100, 100, 1, 0.001), (2, 2, 0, 1))]
        print(f"| {name} | {' | '.join(cells)} |")


def fallback(set_rules):
    seconds = []
    with serve_pages("--game", "arena") as server:
        set_rules(f"udp dport {port_of(server.web)} drop")
        for _ in range(ROUNDS):
            with Browser() as browser:
                time.sleep(1)
                browser.open(server.web)
                seconds.append(browser.evaluate("""new Promise((done) => setInterval(() =>
                    globalThis.client && done(performance.now() / 1000), 5))"""))
    print(f"\nWith UDP blocked, the demo plays {spread(seconds, 2)} s after a first visit begins")


def gateway_cpu():
    ours, theirs = [], []
    for _ in range(ROUNDS):
        theirs.append(run_baseline("colyseus", 200))
        with serve(*ANY_LOAD, "--web", "127.0.0.1:0") as server, play(server, 200, websocket=True):
            window = Window(server, 200, SECONDS)
        ours.append({"cpu": window.cpu_microseconds(), "kept": window.kept_share(),
                     "down": window("tactus_network_bytes_total", '"out"') / window.client_seconds / 1000})
    for name, runs in ("200 WebSocket bots", ours), ("Colyseus", theirs):
        print(f"{name}: {spread([run['cpu'] for run in runs])} µs a client-tick, "
              f"{spread([run['down'] for run in runs])} kB/s down, {spread([run['kept'] for run in runs], 2)} kept")
    print("CPU over Colyseus's:", spread([one["cpu"] / other["cpu"] for one, other in zip(ours, theirs)], 2))


def web():
    download()
    gateway_cpu()
    with blank_site() as site, own_network() as set_rules:
        frames(site)
        loss(site, set_rules)
        fallback(set_rules)
