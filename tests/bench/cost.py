"""What a tick costs: beside the baselines, in a big world, under joins, over time, and in clients a core."""
import json
import os
import re
import statistics
import subprocess
import tempfile
import time

from causes import CAUSES, OTHER_CPUS, SERVER_CPU
from plot import bar_charts
from support import BINARY, BUILD, ROOT, Bots, Server, eventually, tactus

BASELINES = ROOT / "tests/bench/baselines/run"
ROUNDS = 9
SECONDS = 5
HERTZ = 60
ANY_LOAD = ("--max-load", "1")
SMALL_BUFFER = ("--receive-buffer-bytes", "212992")


def serve(*options, **environment):
    return Server("--threads", "1", *options, program=("taskset", "-c", str(SERVER_CPU), BINARY), **environment)


def play(server, count, *options, websocket=False):
    bots = Bots(server, "--count", str(count), "--display-hz", "0", *options, websocket=websocket)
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
        self.seconds = self("tactus_elapsed_seconds_total") / self.after("tactus_rooms")
        self.client_seconds = players * self.seconds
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

    def core_share(self):
        return self("process_cpu_seconds_total") / self.seconds

    def cpu_microseconds(self):
        return 1e6 * self("process_cpu_seconds_total") / self.client_ticks


def run_tactus(clients, *options):
    """The baselines shed no load either. A run that does not keep up shows that in `kept`."""
    with serve(*ANY_LOAD, *options) as server:
        idle_bytes = server.scrape()("process_resident_memory_bytes")
        with play(server, clients):
            window = Window(server, clients, SECONDS)
    return {"cpu": window.cpu_microseconds(), "kept": window.kept_share(),
            "late": 1e6 * window.median("tactus_wake_lateness_seconds"),
            "wakes": window("tactus_wake_lateness_seconds_count") / window.seconds / HERTZ,
            "down": window("tactus_network_bytes_total", '"out"') / window.client_seconds / 1000,
            "memory": window.after("process_resident_memory_bytes") / 2**20,
            "growth": (window.after("process_resident_memory_bytes") - idle_bytes) / 2**20}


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


def frame():
    rounds = []
    for _ in range(5):
        output = subprocess.run([BUILD / "tests/frame_bench"], capture_output=True, text=True, check=True).stdout
        rounds.append({name: float(value) for name, value in (line.rsplit(" ", 1) for line in output.splitlines())})
    bare, *_ = rounds[0]
    print("\n| | µs | Over the bare exchange |\n|---|---|---|")
    for name in rounds[0]:
        print(f"| {name} | {spread([times[name] for times in rounds])} "
              f"| {spread([times[name] / times[bare] for times in rounds], 2) if 'socket' in name else ''} |")


def link_bytes(link):
    with serve() as server, Bots(server, "--count", "50", "--link", link, "--seconds", "20") as bots:
        report = bots.report()
    return [report[f"{way}_bytes_per_client_second"] / 1000 for way in ("down", "up")]


def counted(runs, figure):
    return [run[figure] for run in runs if run["kept"] >= 0.99 and run.get(figure) is not None]


def spread(values, digits=1):
    if not values:
        return ""
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f}–{max(values):.{digits}f})"


def print_table(runs):
    print("\n| Server, clients | Runs that count | CPU, µs a client-tick | Wakes late, µs "
          "| Sleeps a step | Down, kB/s | MiB | MiB above idle |")
    print("|---|---|---|---|---|---|---|---|")
    for name, its in runs.items():
        cells = [spread(counted(its, figure)) for figure in ("cpu", "late", "wakes", "down", "memory", "growth")]
        print(f"| {name} | {len(counted(its, 'cpu'))} of {ROUNDS} | {' | '.join(cells)} |")


def print_ratios(runs):
    """Each within its round, since the machine's speed drifts."""
    for figure, ours, theirs in [
        *(("cpu", ours, theirs) for ours in ("Tactus, 500", "Tactus, 500, small buffer")
          for theirs in ("floor, 500", "enet, 500")),
        ("cpu", "Tactus, 200", "colyseus, 200"), ("cpu", "Tactus, 1,000", "Tactus, 100"),
        ("late", "Tactus, 500", "floor, 500"), ("down", "Tactus, 200", "colyseus, 200"),
    ]:
        pairs = [counted(pair, figure) for pair in zip(runs[ours], runs[theirs])]
        ratios = [pair[0] / pair[1] for pair in pairs if len(pair) == 2]
        verdict = spread(ratios, 2) if 2 * len(ratios) > ROUNDS else "unknown"
        print(f"{figure}: {ours} / {theirs} = {verdict}, from {len(ratios)} of {ROUNDS} rounds")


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
    runs = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, its in runs.items():
            its.append(contenders[name]())
    print_table(runs)
    print()
    print_ratios(runs)
    medians = {(name, figure): statistics.median(values)
               for name, its in runs.items() for figure in ("cpu", "down") if (values := counted(its, figure))}

    print()
    for link in ("lan", "wifi"):
        medians[f"Tactus, {link} link", "down"], up = link_bytes(link)
        print(f"{link} link: {medians[f'Tactus, {link} link', 'down']:.2f} kB/s down, {up:.2f} kB/s up")

    def bars(figure, names):
        for name in names:
            if (name, figure) not in medians:
                print(f"The plot has no {figure} bar for {name}, which kept up in none of its runs.")
        return [(name, medians[name, figure]) for name in names if (name, figure) in medians]

    (BUILD / "cost.svg").write_text(bar_charts({
        "Server CPU, µs a client-tick": bars("cpu", ["floor, 500", "enet, 500", "Tactus, 500", "Tactus, 200",
                                                     "colyseus, 200"]),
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
        print(f"100 players, {10_000 * scale:,} entities: {window.core_share():.0%} of the core for all threads, "
              f"{sum(phases.values()) * HERTZ / 1000:.0%} of the budget ("
              f"{', '.join(f'{phase} {time:.2f} ms' for phase, time in phases.items())}), "
              f"{window('tactus_network_bytes_total', 'out') / window.client_seconds / 1000:.1f} kB/s down, "
              f"{window.kept_share():.1%} kept, "
              f"{window.after('process_resident_memory_bytes') / 2**20:.0f} MiB", flush=True)


def joins():
    def come_and_go(seconds):
        began = time.monotonic()
        for number in range(10 * seconds):
            time.sleep(max(began + number / 10 - time.monotonic(), 0))
            visitors.append(play(server, 20, *keys, "--seconds", "0.5"))
        spans.append(time.monotonic() - began + 0.1)
        reports.extend(bots.report() for bots in visitors)

    visitors, reports, spans = [], [], []
    with tempfile.NamedTemporaryFile("w") as key_file:
        print(tactus("keygen").stdout, end="", file=key_file, flush=True)
        keys = ("--key-file", key_file.name)
        with serve(*keys) as server, play(server, 200, *keys):
            window = Window(server, 200, 20, come_and_go)
    print(f"{sum(report['connected'] for report in reports):,} of 4,000 joins with tokens in {spans[0]:.1f} s "
          "beside 200 players; "
          f"ticks lost: {window.by_cause('tactus_lost_seconds_total', HERTZ)}; "
          f"overruns in {window('tactus_ticks_total'):,.0f} ticks: {window.by_cause('tactus_tick_overruns_total')}")


def memory():
    with serve() as server, play(server, 500):
        windows = [Window(server, 500, 58) for _ in range(10)]
    print("500 clients, MiB after each minute:",
          ", ".join(f"{window.after('process_resident_memory_bytes') / 2**20:.1f}" for window in windows))


def capacity():
    for clients in range(500, 1300, 100):
        with serve(*ANY_LOAD) as server, play(server, clients):
            window = Window(server, clients, 15)
        print(f"{clients} clients: {window('tactus_tick_overruns_total') / window('tactus_ticks_total'):.3%} overruns "
              f"({window.by_cause('tactus_tick_overruns_total')}), {window.core_share():.0%} of the core, "
              f"{window.kept_share():.1%} kept", flush=True)
