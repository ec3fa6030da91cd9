"""Real processes on loopback. Nothing here depends on how fast the machine is."""
import csv
import pathlib
import signal
import socket
import tempfile
import time
import unittest

from support import Bots, Process, Server, eventually, fetch, tactus


class Serve(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_bots_play_and_every_command_is_confirmed(self):
        trace = self.folder / "trace.csv"
        with (Server("--room-size", "3") as server,
              Bots(server, "--count", "5", "--link", "wifi", "--trace", trace) as bots):
            eventually(lambda: server.scrape()("tactus_client_frames_total") > 1500)
            self.assertEqual(sorted(room["players"] for room in server.rooms()), [2, 3])
            self.assertEqual(tactus("health", "--admin", server.admin).returncode, 0)
            self.assertEqual(fetch(f"http://{server.admin}/readyz"), "ok\n")
            report = bots.stop()
            self.assertEqual(bots.process.returncode, 0)
            self.assertEqual(server.stop(), 0)
            self.assertEqual(tactus("health", "--admin", server.admin).returncode, 1)

        self.assertEqual((report["connected"], report["disconnects"], report["backward_frames"]), (5, 0, 0))
        self.assertGreater(report["frames"], 0)
        self.assertGreater(report["rtt_ms_p50"], 40)
        self.assertGreaterEqual(report["commands_sent"], 5)
        self.assertEqual(report["commands_confirmed"], report["commands_sent"])
        with trace.open() as file:
            rows = list(csv.DictReader(file))
        self.assertGreater(len(rows), 50)
        self.assertTrue(all(float(row["render_tick"]) <= int(row["newest_tick"]) for row in rows))

    def test_a_stopped_process_loses_time_as_suspended_even_inside_a_step(self):
        with Server("--set", "busy_ms=12") as server, Bots(server, "--count", "2") as bots:
            eventually(lambda: server.scrape()("tactus_client_frames_total") > 0)
            for _ in range(3):
                before = server.scrape()("tactus_lost_seconds_total", "suspended")
                server.process.send_signal(signal.SIGSTOP)
                time.sleep(0.5)
                server.process.send_signal(signal.SIGCONT)
                eventually(lambda: server.scrape()("tactus_lost_seconds_total", "suspended") > before + 0.35, 10)
            time.sleep(0.5)
            report = bots.stop()
            self.assertEqual(report["disconnects"], 0)
            self.assertGreater(report["server_lost_seconds"], 1.05)
            self.assertLessEqual(report["server_lost_seconds"], server.scrape()("tactus_lost_seconds_total") + 1e-6)

    def test_a_slow_game_is_blamed(self):
        with Server("--set", "busy_ms=25") as server, Bots(server, "--count", "1"):
            eventually(lambda: server.scrape()("tactus_lost_seconds_total", "game") > 0.3)
            # On a crowded machine, the wait for a processor can rightly outweigh the step.
            blamed = sum(server.last("tactus_tick_overruns_total", cause)
                         for cause in ("game", "preempted", "throttled"))
            self.assertGreater(blamed, server.last("tactus_ticks_total") / 2)

    def test_a_step_that_never_returns_fails_health_and_serve_still_stops(self):
        with Server("--set", "sleep_ms=3600000", "--stuck-after", "0.3") as server, Bots(server, "--room", "tar-pit"):
            eventually(lambda: "tar-pit" in tactus("health", "--admin", server.admin).stderr)
            server.scrape()
            self.assertEqual(server.stop(), 1)
            self.assertIn("tar-pit", server.log())

    def test_a_server_with_keys_takes_tokens_and_says_why_it_refuses_others(self):
        key = self.folder / "key"
        key.write_text(tactus("keygen").stdout)
        token = tactus("token", "--key-file", key, "--room", "final").stdout.strip()
        with Server("--key-file", key) as server:
            for way in (["--key-file", key], ["--token", token]):
                with Bots(server, "--seconds", "0.5", *way) as bots:
                    self.assertEqual(bots.report()["failures"], {})
            with Bots(server, "--count", "2") as bots:
                self.assertEqual(bots.report()["failures"], {"wrong_key": 2})
                self.assertEqual(bots.process.returncode, 1)
                self.assertIn("token", bots.errors)

    def test_junk_is_dropped_and_counted(self):
        with Server() as server, socket.socket(type=socket.SOCK_DGRAM) as sender:
            junk = [b"", b"\0" * 50, b"\1" * 50, b"\1" * 3000, b"\xff" * 9]
            for datagram in junk:
                sender.sendto(datagram, server.game_port)
            eventually(lambda: server.scrape()("tactus_datagrams_dropped_total") == len(junk))
            self.assertEqual(server.last("tactus_datagrams_total", "out"), 0)

    def test_a_taken_port_exits_1_naming_it(self):
        with Server() as server:
            result = tactus("serve", "--listen", server.address, "--admin", "127.0.0.1:0")
            self.assertEqual(result.returncode, 1)
            self.assertIn(server.address, result.stderr)
            result = tactus("serve", "--listen", "127.0.0.1:0", "--admin", server.admin)
            self.assertEqual(result.returncode, 1)
            self.assertIn(server.admin, result.stderr)

    def test_the_demo_prints_its_table_until_interrupted(self):
        with Process("demo", "--count", "3") as demo:
            rows = (line.split() for line in demo.process.stdout)
            self.assertIn("ticks/s", next(row for row in rows if "second" in row))
            self.assertIsNotNone(next(row for row in rows if row[1:3] == ["1", "3"]))
            demo.process.send_signal(signal.SIGINT)
            self.assertIn("3 of 3 connected", demo.process.stdout.read())
            self.assertEqual(demo.process.wait(timeout=60), 0)

    def test_every_metric_is_in_the_manual(self):
        manual = (pathlib.Path(__file__).parents[2] / "docs" / "metrics.md").read_text()
        with Server() as server:
            for line in server.scrape().text.splitlines():
                if line.startswith("# TYPE") and " game_" not in line:
                    self.assertIn(f"`{line.split()[2]}`", manual)
