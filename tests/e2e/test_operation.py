"""Signals, logs, keys and the admin port, with real processes."""
import fcntl
import json
import os
import pathlib
import re
import signal
import socket
import tempfile
import unittest
import urllib.error

from support import AWKWARD_NAMES, Bots, Process, Server, eventually, fetch, tactus


class Operation(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def failures(self, server, *arguments):
        with Bots(server, "--count", "1", "--seconds", "0.3", *arguments) as bots:
            return bots.report()["failures"]

    def test_sigterm_drains_and_leaves_results_and_recordings_whole(self):
        server = self.enterContext(Server("--record", self.folder, "--drain-seconds", "6", "--mode", "lockstep"))
        bots = self.enterContext(Bots(server, "--count", "2", "--room", "final"))
        eventually(lambda: server.scrape()("tactus_clients") == 2)
        server.process.terminate()
        eventually(lambda: "draining" in server.log())
        with self.assertRaisesRegex(urllib.error.HTTPError, "503: Service Unavailable"):
            fetch(f"http://{server.admin}/readyz")
        self.assertEqual(fetch(f"http://{server.admin}/healthz"), "ok\n")
        self.assertEqual(self.failures(server, "--room", "new"), {"draining": 1})
        self.assertEqual(self.failures(server, "--room", "final"), {})

        self.assertEqual(server.process.wait(60), 0)
        report = bots.report()
        self.assertEqual((report["disconnects"], report["desyncs"]), (0, 0))
        self.assertRegex(tactus("replay", *self.folder.iterdir()).stdout,
                         r"every checksum verified\nended with match_over")

    def test_a_drain_ends_with_the_last_room_or_at_a_second_signal(self):
        for end in (Bots.stop, lambda _: server.process.terminate()):
            with Server("--drain-seconds", "1h") as server, Bots(server, "--count", "1") as bots:
                eventually(lambda: server.scrape()("tactus_clients") == 1)
                server.process.terminate()
                eventually(lambda: server.scrape()("tactus_draining") == 1)
                end(bots)
                self.assertEqual(server.process.wait(60), 0)

    def test_a_log_that_is_closed_or_not_read_holds_up_no_stop(self):
        for closed in (True, False):
            with Process("serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0") as server:
                fcntl.fcntl(server.process.stderr, fcntl.F_SETPIPE_SZ, 4096)
                address = next(found[1] for line in server.process.stderr if (found := re.search('udp://(.*?)"', line)))
                if closed:
                    server.process.stderr.close()
                    server.process.stderr = None
                self.assertEqual(tactus("bots", "--server", address, "--count", "50", "--seconds", "1").returncode, 0)
                server.process.terminate()
                self.assertEqual(server.process.wait(60), 0)

    def test_keys_rotate_and_a_bad_file_keeps_the_old_ones(self):
        file, old, new = (self.folder / name for name in ("keys", "old", "new"))
        for path in (old, new):
            path.write_text(tactus("keygen").stdout)
        file.write_text(old.read_text())
        with Server("--key-file", file) as server:
            file.write_text("too short to be a secret\n")
            eventually(lambda: "keeping the old keys" in server.log())
            self.assertEqual(self.failures(server, "--key-file", old), {})

            file.write_bytes(b"\xef\xbb\xbf# a comment that is long enough to be a key\r\n"
                             + new.read_bytes().replace(b"\n", b"\r\n"))
            server.process.send_signal(signal.SIGHUP)
            eventually(lambda: "keys reloaded count=1" in server.log())
            self.assertEqual(self.failures(server, "--key-file", new), {})
            self.assertEqual(self.failures(server, "--key-file", old), {"wrong_key": 1})
            for secret in (old.read_text().strip(), new.read_text().strip(), "too short to be", "eyJ"):
                self.assertNotIn(secret, server.log())

    def test_awkward_names_stay_text_in_json_logs_and_file_names(self):
        key = self.folder / "key"
        key.write_text(tactus("keygen").stdout)
        recordings = self.folder / "recordings"
        with Server("--key-file", key, "--record", recordings, TACTUS_LOG_FORMAT="json") as server:
            for name in AWKWARD_NAMES:
                token = tactus("token", "--key-file", key, "--player", name, "--room", name).stdout
                with Bots(server, "--token", token) as bots:
                    eventually(lambda: name in [room["name"] for room in server.rooms()])
                    eventually(lambda: name in [event["name"] for event in server.trace()])
                    bots.stop()
            self.assertEqual(server.stop(), 0)
            entries = [json.loads(line) for line in server.log().splitlines()]
        for message in ("joined", "left"):
            visits = [(entry["room"], entry["player"]) for entry in entries if entry["message"] == message]
            self.assertCountEqual(visits, zip(AWKWARD_NAMES, AWKWARD_NAMES))
        self.assertRegex(next(entry for entry in entries if entry["message"] == "left")["address"],
                         r"^127\.0\.0\.1:\d+$")
        self.assertEqual(len(list(recordings.iterdir())), len(AWKWARD_NAMES))
        for file in recordings.iterdir():
            self.assertRegex(file.name, r"^[\w-]+\.tactus$")

    def test_the_trace_nests_a_games_span_in_the_step_that_overran(self):
        with Server("--set", "sleep_ms=25") as server, Bots(server, "--count", "1"):
            eventually(lambda: "overrun: blocked" in [event["name"] for event in server.trace()])
            slices = [(round(1000 * event["ts"]), -round(1000 * event["dur"]), event["name"])
                      for event in server.trace() if event["ph"] == "X"]
        stack, paths = [], set()
        for start, negated_length, name in sorted(slices):
            stack = [(end, outer) for end, outer in stack if end > start]
            self.assertTrue(all(start - negated_length <= end for end, _ in stack), name)
            stack.append((start - negated_length, name))
            paths.add(tuple(outer for _, outer in stack))
        self.assertIn(("auto-1", "step", "drill"), paths)

    def test_what_a_full_socket_buffer_drops_is_counted(self):
        with Server() as server, socket.socket(type=socket.SOCK_DGRAM) as sender:
            server.process.send_signal(signal.SIGSTOP)
            for _ in range(20_000):
                sender.sendto(b"\1" * 1200, server.game_port)
            server.process.send_signal(signal.SIGCONT)
            eventually(lambda: server.scrape()("tactus_datagrams_dropped_total") == 20_000)
            self.assertGreater(server.last("tactus_datagrams_dropped_total", "receive_buffer_full"), 0)

    def test_pinning_works_and_what_is_not_permitted_only_warns(self):
        cpu = max(os.sched_getaffinity(0))
        with Server("--pin-cpus", f"{cpu},1023", "--realtime-priority", "1") as server:
            tasks = pathlib.Path(f"/proc/{server.process.pid}/task")
            ticks = eventually(lambda: len(found := [int(task.name) for task in tasks.iterdir()
                                                     if (task / "comm").read_text() == "tactus-tick\n"]) == 2 and found)
            self.assertIn({cpu}, [os.sched_getaffinity(thread) for thread in ticks])
            self.assertRegex(server.log(), "warning a tick thread runs unpinned.* cpu=1023")
            self.assertEqual(os.sched_getscheduler(ticks[0]) == os.SCHED_FIFO, "normal priority" not in server.log())
            self.assertEqual(self.failures(server), {})

    def test_the_admin_port_bounds_the_size_the_time_and_the_number_of_requests(self):
        with Server() as server:
            def connect(request):
                connection = self.enterContext(socket.create_connection(server.admin_port, timeout=30))
                connection.sendall(request)
                return connection

            for request, answer in ((b"GET /healthz?x=1 HTTP/1.0\r\n\r\n", b"200 OK"),
                                    (b"POST /metrics HTTP/1.1\r\n\r\n", b"405"),
                                    (b"GET /../x HTTP/1.1\r\n\r\n", b"404"), (b"\xff\0\r\n\r\n", b"400"),
                                    (b"GET / HTTP/1.1\r\n".ljust(8192, b"a"), b"431")):
                self.assertTrue(connect(request).recv(100).startswith(b"HTTP/1.1 " + answer), request[:30])
            self.assertTrue(connect(b"HEAD / HTTP/1.1\r\n\r\n").makefile("rb").read().endswith(b"\r\n\r\n"))

            descriptors = pathlib.Path(f"/proc/{server.process.pid}/fd")
            before = len(os.listdir(descriptors))
            stalled = [connect(b"") for _ in range(200)]
            self.assertEqual(fetch(f"http://{server.admin}/healthz"), "ok\n")
            self.assertLessEqual(len(os.listdir(descriptors)), before + 65)
            self.assertEqual({connection.recv(1) for connection in stalled}, {b""})
