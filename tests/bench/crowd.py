"""One room of swarm in which everybody sees everybody, with 100 players and with 1,000."""
import os
import subprocess

from causes import OTHER_CPUS, SERVER_CPU
from cost import ANY_LOAD, Window, play, serve, spread
from support import BUILD, eventually

ROUNDS = 5
SECONDS = 10


def cpu_seconds(process):
    with open(f"/proc/{process.pid}/stat") as stat:
        return sum(map(int, stat.read().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")


def run(players, *options, link=()):
    """One of the players decodes and draws, and counts the avatars that it sees move."""
    def watch(seconds):
        began = cpu_seconds(bots.process)
        seen["moving"] = int(subprocess.run([*onlooker, str(seconds)], capture_output=True, check=True).stdout)
        seen["bots"] = (cpu_seconds(bots.process) - began) / seconds

    seen = {}
    with serve(*ANY_LOAD, "--room-size", str(players), "--send-rate", "20", *options) as server:
        with play(server, players - 1, *link) as bots:
            eventually(lambda: server.scrape()("tactus_clients") == players - 1)
            cpus = ",".join(map(str, OTHER_CPUS or [SERVER_CPU]))
            onlooker = ["taskset", "-c", cpus, BUILD / "tests/onlooker_bench", server.address]
            window = Window(server, players - 1, SECONDS, watch)
    client_seconds = players * window.seconds
    snapshots = window("tactus_snapshots_total")
    return {**seen, "lost": 60 * window("tactus_lost_seconds_total"),
            "lost joining": 60 * window.before("tactus_lost_seconds_total"),
            "inputs": window("tactus_datagrams_total", '"in"') / client_seconds,
            "snapshots": snapshots / client_seconds,
            "deferred": 100 * window("tactus_deferred_snapshots_total") / snapshots,
            "core": 100 * window.core_share(), "bots": 100 * seen["bots"],
            "cpu": 1e6 * window("process_cpu_seconds_total") / client_seconds,
            "down": window("tactus_network_bytes_total", '"out"') / client_seconds / 1000,
            "memory": window.after("process_resident_memory_bytes") / 2**20}


FIGURES = {"lost": ("Ticks lost", 0), "lost joining": ("Ticks lost while they join", 0),
           "inputs": ("Inputs a second from each", 1), "snapshots": ("Snapshots a second to each", 1),
           "deferred": ("Deferred, %", 1), "moving": ("Avatars seen to move", 0), "core": ("The server's core, %", 0),
           "cpu": ("CPU for each, µs a second", 0), "down": ("Down to each, kB/s", 1), "memory": ("MiB", 0),
           "bots": ("The bots' core, %", 0)}


def crowd():
    rooms = {"100 players": lambda: run(100), "1,000 players": lambda: run(1000),
             "1,000 on wifi": lambda: run(1000, link=("--link", "wifi")),
             "1,000 within 20 kB/s": lambda: run(1000, "--player-bytes-per-second", "20000"),
             "1,000 with views of 20 m": lambda: run(1000, "--set", "view_m=20")}
    runs = {name: [] for name in rooms}
    for _ in range(ROUNDS):
        for name, its in runs.items():
            its.append(rooms[name]())
    print(f"\n| | {' | '.join(rooms)} |\n|---|{'---|' * len(rooms)}")
    for figure, (title, digits) in FIGURES.items():
        print(f"| {title} | {' | '.join(spread([one[figure] for one in its], digits) for its in runs.values())} |")
    for figure in ("cpu", "down"):
        ratios = [large[figure] / small[figure] for small, large in zip(runs["100 players"], runs["1,000 players"])]
        print(f"{figure} for each of 1,000, over that for each of 100: {spread(ratios, 2)}")
