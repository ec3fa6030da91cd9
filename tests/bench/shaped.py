"""One bot behind the kernel's shaper, with a deep queue on the way down, alone and beside a download."""
import csv
import statistics
import sys
import tempfile
import time

from support import BINARY, Bots, Process, Server
from wire import Wire

PHASE_SECONDS = 30
PHASES = (("1mbit", None), ("64kbit", None), ("1mbit", None), ("1mbit", "cubic"), ("1mbit", "bbr"),
          ("128kbit", "cubic"), ("1mbit", None))

SINK = """
import socket
listener = socket.create_server(("192.0.2.2", 5001))
while True:
    with listener.accept()[0] as flow:
        try:
            while flow.recv(65536):
                pass
        except OSError:
            pass
"""

# It ends with a reset, so that nothing is sent after its time.
SOURCE = """
import socket, struct, sys
flow = socket.socket()
flow.setsockopt(socket.IPPROTO_TCP, socket.TCP_CONGESTION, sys.argv[1].encode())
flow.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
flow.connect(("192.0.2.2", 5001))
flow.sendall(bytes(20_000_000))
"""


def play_phases(wire, trace):
    flags = ("--open", "--listen", "192.0.2.1:7777", "--set", "wanderers=150")
    with (Server(*flags, program=wire.inside(0, BINARY)) as server,
          Process("-c", SINK, program=wire.inside(1, sys.executable)),
          Bots(server, "--count", "1", "--trace", trace, program=wire.inside(1, BINARY)) as bots):
        for rate, bulk in PHASES:
            wire.run(0, f"tc qdisc replace dev wire root tbf rate {rate} burst 1600 latency 2s")
            with Process("-c", SOURCE if bulk else "", bulk or "", program=wire.inside(0, sys.executable)):
                time.sleep(PHASE_SECONDS)
        return bots.stop()


def shaped():
    with Wire() as wire, tempfile.NamedTemporaryFile("r") as trace:
        report = play_phases(wire, trace.name)
        frames = [tuple(map(float, row)) for row in list(csv.reader(trace))[1:]]

    print("\n| Link | Download | Older by, median (worst) | Starved | Snapshots a second |\n|---|---|---|---|---|")
    normal = None
    for number, (rate, bulk) in enumerate(PHASES):
        late = [frame for frame in frames if number + 0.5 <= frame[0] / PHASE_SECONDS < number + 0.98]
        ages = [present - render / 60 for present, render, _ in late]
        normal = statistics.median(ages) if normal is None else normal
        starved = statistics.mean(render >= newest for _, render, newest in late)
        rate_seen = len({newest for _, _, newest in late}) / (late[-1][0] - late[0][0])
        print(f"| {rate} | {bulk or ''} | {1000 * (statistics.median(ages) - normal):.0f} "
              f"({1000 * (max(ages) - normal):.0f}) ms | {starved:.1%} | {rate_seen:.0f} |")
    print(f"\n{report['disconnects']} dropped, {report['commands_confirmed']} of {report['commands_sent']} commands")
