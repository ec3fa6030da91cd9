"""100 players beside a flood of junk and of handshakes that are never finished."""
import subprocess
import time

from cost import BUILD, HERTZ, SMALL_BUFFER, Window
from support import Bots, Server


def drill(title, *options):
    def attack(seconds):
        with subprocess.Popen([BUILD / "tests/flood_bench", str(server.game_port[1])], stdout=subprocess.PIPE,
                              text=True) as sender:
            for _ in range(5):
                time.sleep(seconds / 5)
                memory.append(server.scrape()("process_resident_memory_bytes") / 2**20)
            sent.append(sender.communicate()[0].strip())

    memory, sent = [], []
    with Server(*options) as server, Bots(server, "--count", "100") as bots:
        window = Window(server, 100, 20, attack)
        report = bots.stop()
    print(f"{title}: {sent[0]}\n"
          f"  {report['disconnects']} disconnects, "
          f"{report['commands_confirmed']} of {report['commands_sent']} commands "
          f"confirmed; ticks lost: {window.by_cause('tactus_lost_seconds_total', HERTZ)}; "
          f"{window('tactus_datagrams_dropped_total', 'receive_buffer_full'):.0f} datagrams dropped by the kernel\n"
          f"  MiB before, and every 4 s: {window.before('process_resident_memory_bytes') / 2**20:.1f}, "
          f"{', '.join(f'{size:.1f}' for size in memory)}", flush=True)


def flood():
    drill("Flood")
    drill("Flood, small buffer", *SMALL_BUFFER)
