"""Prints the tables of docs/performance.md."""
import lzma
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import time

from causes import causes
from cost import capacity, compare, frame, joins, memory, spread, world
from crowd import crowd
from engines import engines
from flood import flood
from hand_over import hand_over
from recovery import recovery
from shaped import shaped
from support import BINARY, Bots, Server, eventually
from web import web


def watch(server, seconds):
    """Scrapes throughout, which checks the balance, and returns the growth of any metric."""
    before = server.scrape()
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(0.25)
        after = server.scrape()
    return lambda *series: after(*series) - before(*series)


def wait_for_players(server, count):
    eventually(lambda: server.scrape()("tactus_clients") == count)


def load():
    with Server() as server, Bots(server, "--count", "100", "--seconds", "30") as bots:
        wait_for_players(server, 100)
        gain = watch(server, 28)
        memory = server.last("process_resident_memory_bytes")
        report = bots.report()
    print(f"100 bots: {gain('tactus_ticks_total') / gain('tactus_elapsed_seconds_total'):.2f} ticks/s a room, "
          f"{gain('tactus_tick_overruns_total'):.0f} overruns, {report['disconnects']} disconnects, "
          f"{report['commands_confirmed']} of {report['commands_sent']} commands confirmed, "
          f"{1e6 * gain('process_cpu_seconds_total') / (10 * gain('tactus_ticks_total')):.1f} us of CPU a client-tick, "
          f"{memory / 2**20:.0f} MiB")


def stall():
    with Server() as server, Bots(server, "--count", "100", "--seconds", "8") as bots:
        wait_for_players(server, 100)
        watch(server, 3)
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        server.process.send_signal(signal.SIGCONT)
        watch(server, 2)
        rooms = server.rooms()
        report = bots.report()
        lost = server.scrape()("tactus_lost_seconds_total", "suspended") / len(rooms)
    print(f"SIGSTOP for 500 ms: ticks back to back {sorted({room['catch_up_ticks'] + 1 for room in rooms})}, "
          f"lost {sorted({room['lost'] for room in rooms})}, {lost:.4f} s a room as suspended, "
          f"{report['server_lost_seconds']:.4f} s by the bots, {report['disconnects']} disconnects")


def overload():
    with Server("--set", "busy_ms=25") as server, Bots(server):
        wait_for_players(server, 10)
        watch(server, 1)
        gain = watch(server, 10)
    elapsed = gain("tactus_elapsed_seconds_total")
    print(f"25 ms steps: {gain('tactus_ticks_total') / elapsed:.1f} ticks/s, "
          f"{gain('tactus_lost_seconds_total') / elapsed:.1%} lost, "
          f"{gain('tactus_tick_overruns_total', 'game'):.0f} of {gain('tactus_tick_overruns_total'):.0f} overruns "
          "as game")


def links():
    print("\n| Link | Judder p99 | Starved | Backward | Delay | Down | Up |\n|---|---|---|---|---|---|---|")
    for link in ("lan", "broadband", "wifi", "bad", "cellular"):
        with Server() as server, Bots(server, "--link", link, "--display-hz", "144", "--seconds", "30") as bots:
            report = bots.report()
        print(f"| {link} | {report['judder_p99']:.2%} | {report['starved_frames'] / report['frames']:.2%} "
              f"| {report['backward_frames']} | {report['delay_ms_mean']:.0f} ms "
              f"| {report['down_bytes_per_client_second'] / 1000:.1f} kB/s "
              f"| {report['up_bytes_per_client_second'] / 1000:.1f} kB/s |", flush=True)


def lockstep():
    print()
    for units in (200, 2000):
        with Server("--game", "skirmish", "--mode", "lockstep", "--set", f"units={units}") as server:
            with Bots(server, "--link", "wifi", "--seconds", "60") as bots:
                report = bots.report()
            ticks = server.scrape()
        print(f"skirmish, {units} units: {report['down_bytes_per_client_second']:.0f} B/s down, "
              f"{report['up_bytes_per_client_second']:.0f} up, {report['desyncs']} desyncs, "
              f"{report['disconnects']} disconnects, judder p99 {report['judder_p99']:.2%}, "
              f"{1000 * ticks('tactus_tick_duration_seconds_sum') / ticks('tactus_ticks_total'):.2f} ms a tick",
              flush=True)


def repair():
    with Server("--game", "skirmish", "--mode", "lockstep") as server:
        with Bots(server, "--link", "lan", "--seconds", "8", "--desync-at", "5") as bots:
            report = bots.report()
    print(f"desync drill: {report['desyncs']} desync, {report['repairs']} repair, {report['disconnects']} disconnects, "
          f"{report['desync_drill']}")


def smoothness():
    subprocess.run([pathlib.Path(BINARY).parents[1] / "tests/smoothness_bench"], check=True)


def network():
    """Plays the recorded links in $TACTUS_LINKS, where each is a pair of files NAME.up.xz and NAME.down.xz."""
    links = pathlib.Path(os.environ.get("TACTUS_LINKS", "../shared/data/links"))
    with tempfile.TemporaryDirectory() as folder:
        for packed in links.glob("*.xz"):
            (pathlib.Path(folder) / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
        stems = sorted(up.with_suffix("") for up in pathlib.Path(folder).glob("*.up"))
        subprocess.run([pathlib.Path(BINARY).parents[1] / "tests/network_bench", *stems], check=True)


def neighbours():
    """Six healthy rooms on two tick threads, from 6 s after a room that sleeps 100 ms a step has opened."""
    losses = []
    for _ in range(5):
        with (Server("--threads", "2", "--room-size", "2", "--set", "sleep_ms=100", "--set", "drill_room=slow")
              as server, Bots(server, "--count", "12")):
            wait_for_players(server, 12)
            with Bots(server, "--count", "1", "--room", "slow"):
                readings = []
                for _ in range(2):
                    watch(server, 6)
                    readings.append({room["name"]: room["lost"] / 60 for room in server.rooms()})
        first, second = ({name: lost for name, lost in reading.items() if name != "slow"} for reading in readings)
        losses.append((max(first.values()), max(second[name] - first[name] for name in first)))
    before, after = zip(*losses)
    print(f"The most that a healthy room lost: {spread(before, 2)} s in the first 6 s, "
          f"and {spread(after, 2)} s in the next 6")


def rollback():
    subprocess.run([pathlib.Path(BINARY).parents[1] / "tests/lockstep_bench", "rollback"], check=True)


def state():
    subprocess.run([pathlib.Path(BINARY).parents[1] / "tests/lockstep_bench", "state"], check=True)


def rewind():
    subprocess.run([pathlib.Path(BINARY).parents[1] / "tests/rewind_bench"], check=True)


runs = {run.__name__: run for run in (compare, frame, world, crowd, joins, memory, capacity, load, stall, overload,
                                      links, neighbours, recovery, hand_over, lockstep, repair, rollback, state,
                                      rewind, network, shaped, smoothness, causes, flood, web, engines)}
if unknown := set(sys.argv[1:]) - set(runs):
    sys.exit(f"there is no run {unknown.pop()}; there are {', '.join(runs)}")
for name in sys.argv[1:] or runs:
    runs[name]()
