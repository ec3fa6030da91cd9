"""What a tick costs: beside the baselines, in a big world, under joins, over time, and in clients a core."""
import json
import os
import pathlib
import re
import statistics
import subprocess
import time

from causes import CAUSES, OTHER_CPUS, SERVER_CPU
from plot import bar_charts
from support import BINARY, Bots, Server, eventually

BASELINES = pathlib.Path(__file__).resolve().parents[3] / "shared/bench/run"
BUILD = pathlib.Path(BINARY).parents[1]
ROUNDS = 9
SECONDS = 5
HERTZ = 60
SMALL_BUFFER = ("--receive-buffer-bytes", "212992")


def serve(*options):
    return Server("--threads", "1", "--max-load", "1", *options, program=("taskset", "-c", str(SERVER_CPU), BINARY))


def play(server, count, *options):
    bots = Bots(server, "--count", str(count), "--display-hz", "0", *options)
    os.sched_setaffinity(bots.process.pid, OTHER_CPUS or [SERVER_CPU])
    return bots


class Window:
    """A server's metrics over some seconds, from shortly after all its players are in."""

    def __init__(self, server, players, seconds, meanwhile=time.sleep):
        eventually(lambda: server.scrape()("tactus_clients") == players)
        time.sleep(2)
        self.before = server.scrape()
        meanwhile(seconds)
        self.after = server.scrape()
        self.client_seconds = players * self("tactus_elapsed_seconds_total") / self.after("tactus_rooms")
        self.client_ticks = players * self("tactus_ticks_total") / self.after("tactus_rooms")

    def __call__(self, *series):
        return self.after(*series) - self.before(*series)

    def by_cause(self, name, scale=1):
        found = [f"{scale * gain:.0f} {cause}" for cause in CAUSES if (gain := self(name, f'"{cause}"'))]
        return ", ".join(found) or "none"

    def median(self, name):
        """Between the two bounds that it lies within, as Prometheus estimates it."""
        half, low, below = self(name + "_count") / 2, 0, 0
        for series in self.after.series:
            if found := re.fullmatch(name + r'_bucket\{le="(.*)"\}', series):
                high, count = float(found[1]), self.after.series[series] - self.before.series[series]
                if count >= half > 0:
                    return low + (high - low) * (half - below) / (count - below)
                low, below = high, count
        return float("nan")

    def kept_share(self):
        """The lower of inputs and snapshots, against 60 a second."""
        counts = [self("tactus_datagrams_total", f'"{direction}"') for direction in ("in", "out")]
        return min(*counts, self.client_ticks) / self.client_seconds / HERTZ

    def cpu_microseconds(self):
        return 1e6 * self("process_cpu_seconds_total") / self.client_ticks


def run_tactus(clients, *options):
    with serve(*options) as server, play(server, clients):
        window = Window(server, clients, SECONDS)
    return {"cpu": window.cpu_microseconds(), "kept": window.kept_share(),
            "late": 1e6 * window.median("tactus_wake_lateness_seconds"),
            "down": window("tactus_network_bytes_total", '"out"') / window.client_seconds / 1000,
            "memory": window.after("process_resident_memory_bytes") / 2**20}


def run_baseline(name, clients):
    done = subprocess.run([BASELINES, name, str(clients), str(SECONDS)], capture_output=True, text=True, timeout=600)
    if not done.stdout.strip():
        raise SystemExit(f"the baseline {name} failed:\n{done.stderr}")
    row = json.loads(done.stdout.splitlines()[-1])
    kept = [row[key] for key in ("received_ratio", "sent_ratio") if key in row]
    kept += [row[key] / HERTZ for key in ("input_hz", "send_hz") if key in row]
    return {"cpu": row["cpu_us_per_client_tick"], "kept": min(kept), "late": row.get("late_us_p50"),
            "down": row["down_bytes_per_client_s"] / 1000 if "down_bytes_per_client_s" in row else None,
            "memory": row.get("rss_mib")}


def frame_costs():
    output = subprocess.run([BUILD / "tests/frame_bench"], capture_output=True, text=True, check=True).stdout
    return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in output.splitlines())}


def link_bytes(link):
    with serve() as server, Bots(server, "--count", "50", "--link", link, "--seconds", "20") as bots:
        report = bots.report()
    return [report[f"{way}_bytes_per_client_second"] / 1000 for way in ("down", "up")]


def compare():
    contenders = {
        "floor, 500": lambda: run_baseline("floor", 500),
        "Tactus, 500": lambda: run_tactus(500),
        "enet, 500": lambda: run_baseline("enet", 500),
        "Tactus, 500, small buffer": lambda: run_tactus(500, *SMALL_BUFFER),
        "colyseus, 200": lambda: run_baseline("colyseus", 200),
        "Tactus, 200": lambda: run_tactus(200),
        "Tactus, 100": lambda: run_tactus(100),
        "Tactus, 1,000": lambda: run_tactus(1000),
    }
    if not BASELINES.exists():
        contenders = {name: run for name, run in contenders.items() if name.startswith("Tactus")}
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(ROUNDS)]

    print("\n| Server, clients | Runs that count | CPU, µs a client-tick | Wakes late, µs | Down, kB/s | MiB |")
    print("|---|---|---|---|---|---|")
    medians = {}
    for name in contenders:
        runs = [each[name] for each in rounds]
        counted = [run for run in runs if run["kept"] >= 0.99]
        cells = [f"{len(counted)} of {ROUNDS}" if counted else f"none: at best {max(r['kept'] for r in runs):.0%} kept"]
        for figure in ("cpu", "late", "down", "memory"):
            values = [run[figure] for run in counted if run[figure] is not None]
            cells.append(f"{statistics.median(values):.1f} ({min(values):.1f}–{max(values):.1f})" if values else "")
            if values:
                medians[name, figure] = statistics.median(values)
        print(f"| {name} | {' | '.join(cells)} |")

    print()
    for link in ("lan", "wifi"):
        medians[f"Tactus, {link} link", "down"], up = link_bytes(link)
        print(f"{link} link: {medians[f'Tactus, {link} link', 'down']:.2f} kB/s down, {up:.2f} kB/s up")
    frames = frame_costs()
    for name, microseconds in frames.items():
        medians[name, "cpu"] = microseconds
        print(f"{name}: {microseconds:.1f} µs")

    print()
    for figure, ours, theirs in [
        ("cpu", "Tactus, 500", "floor, 500"), ("cpu", "Tactus, 500", "enet, 500"),
        ("cpu", "Tactus, 500, small buffer", "floor, 500"), ("cpu", "Tactus, 500, small buffer", "enet, 500"),
        ("cpu", "Tactus, 200", "colyseus, 200"),
        ("cpu", "Tactus, 500", "Tactus, 100"), ("cpu", "Tactus, 1,000", "Tactus, 100"),
        ("late", "Tactus, 500", "floor, 500"), ("down", "Tactus, lan link", "colyseus, 200"),
        *(("cpu", name, "floor, 500") for name in frames),
    ]:
        if (ours, figure) in medians and (theirs, figure) in medians:
            print(f"{figure}: {ours} / {theirs} = {medians[ours, figure] / medians[theirs, figure]:.2f}")

    def bars(figure, names):
        return [(name, medians[name, figure]) for name in names if (name, figure) in medians]

    (BUILD / "cost.svg").write_text(bar_charts({
        "Server CPU, µs a client-tick": bars("cpu", ["floor, 500", "enet, 500", "Tactus, 500", "Tactus, 200", "colyseus, 200"]),
        "Down, kB/s a client": bars("down", ["Tactus, lan link", "Tactus, wifi link", "colyseus, 200", "enet, 500"]),
    }, highlight="Tactus"))
    print(f"The plot is in {BUILD / 'cost.svg'}.")


def world():
    """A view of 80 m holds a fiftieth of a square kilometre."""
    for scale in (1, 10):
        settings = {"wanderers": 3000 * scale, "resting": 7000 * scale - 100, "size_m": 1000 * scale**0.5, "view_m": 80}
        with serve("--room-size", "100", *(f"--set={key}={value}" for key, value in settings.items())) as server:
            with play(server, 100):
                window = Window(server, 100, 10)
        ticks = window("tactus_ticks_total")
        phases = {phase: 1000 * window("tactus_tick_phase_seconds_total", phase) / ticks
                  for phase in ("receive", "step", "publish", "send")}
        print(f"100 players, {10_000 * scale:,} entities: {sum(phases.values()) * HERTZ / 1000:.0%} of the budget ("
              f"{', '.join(f'{phase} {time:.2f} ms' for phase, time in phases.items())}), "
              f"{window('tactus_network_bytes_total', 'out') / window.client_seconds / 1000:.1f} kB/s down, "
              f"{window.kept_share():.1%} kept, {window.after('process_resident_memory_bytes') / 2**20:.0f} MiB", flush=True)


def joins():
    def come_and_go(seconds):
        began = time.monotonic()
        for number in range(10 * seconds):
            time.sleep(max(began + number / 10 - time.monotonic(), 0))
            visitors.append(play(server, 20, "--seconds", "0.5"))
        reports.extend(bots.report() for bots in visitors)

    visitors, reports = [], []
    with serve() as server, play(server, 200):
        window = Window(server, 200, 20, come_and_go)
    print(f"{sum(report['connected'] for report in reports):,} of 4,000 joins in 20 s beside 200 players; "
          f"ticks lost: {window.by_cause('tactus_lost_seconds_total', HERTZ)}; "
          f"overruns in {window('tactus_ticks_total'):,.0f} ticks: {window.by_cause('tactus_tick_overruns_total')}")


def memory():
    with serve() as server, play(server, 500):
        windows = [Window(server, 500, 58) for _ in range(10)]
    print("500 clients, MiB after each minute:",
          ", ".join(f"{window.after('process_resident_memory_bytes') / 2**20:.1f}" for window in windows))


def capacity():
    for clients in range(500, 1300, 100):
        with serve() as server, play(server, clients):
            window = Window(server, clients, 15)
        busy = window("process_cpu_seconds_total") * clients / window.client_seconds
        print(f"{clients} clients: {window('tactus_tick_overruns_total') / window('tactus_ticks_total'):.3%} overruns "
              f"({window.by_cause('tactus_tick_overruns_total')}), {busy:.0%} of the core, "
              f"{window.kept_share():.1%} kept", flush=True)
