"""A server beside a stand-in for the Agones sidecar."""
import time
import unittest

from sidecar import Sidecar
from support import Bots, Server, eventually


class Agones(unittest.TestCase):
    def setUp(self):
        self.sidecar = self.enterContext(Sidecar())
        self.addCleanup(lambda: self.assertEqual(self.sidecar.faults, []))

    def serve(self, *arguments):
        return self.enterContext(Server(*arguments, AGONES_SDK_HTTP_PORT=str(self.sidecar.port)))

    def reach(self, *wanted):
        eventually(lambda: self.sidecar.seen() == wanted)

    def test_it_waits_for_a_late_sidecar_counts_returns_to_ready_and_shuts_down_after_a_drain(self):
        server = self.serve("--room-size", "2", "--agones-wait", "4")
        eventually(lambda: "POST /health" in server.log())
        self.sidecar.start()
        self.reach("Ready", 0, 0)
        self.sidecar.allocate(2)
        with Bots(server, "--count", "3") as bots:
            self.reach("Allocated", 2, 3)
            bots.stop()
        self.reach("Ready", 0, 0)

        with Bots(server, "--count", "1") as bots:
            self.reach("Allocated", 1, 1)
            server.process.terminate()
            pings = self.sidecar.pings
            eventually(lambda: self.sidecar.pings > pings + 1)
            self.assertEqual(self.sidecar.state, "Allocated")
            eventually(lambda: self.sidecar.capacities["rooms"] == 1)
            bots.stop()
        self.assertEqual(server.process.wait(60), 0)
        self.assertEqual(self.sidecar.state, "Shutdown")

    def test_it_can_exit_after_its_last_room(self):
        self.sidecar.start()
        server = self.serve("--agones-exit", "--agones-wait", "4", "--set", "match_seconds=1")
        self.reach("Ready", 0, 0)
        self.sidecar.allocate()
        with Bots(server, "--count", "1", "--seconds", "2"):
            self.assertEqual(server.process.wait(60), 0)
        self.assertEqual(self.sidecar.state, "Shutdown")
        self.assertIn("match_over", server.log())

    def test_after_an_update_it_takes_no_more_rooms_and_exits_when_its_match_is_over(self):
        self.sidecar.start()
        server = self.serve("--agones-wait", "1")
        with Bots(server, "--count", "1") as bots:
            self.reach("Allocated", 1, 1)
            self.sidecar.accepting = "false"
            eventually(lambda: self.sidecar.capacities["rooms"] == 1)
            self.assertEqual(bots.stop()["disconnects"], 0)
        self.assertEqual((server.process.wait(60), self.sidecar.state), (0, "Shutdown"))

    def test_pings_stop_while_a_step_is_stuck(self):
        self.sidecar.start()
        server = self.serve("--set", "sleep_ms=600000", "--stuck-after", "0.5")
        eventually(lambda: self.sidecar.pings > 0)
        with Bots(server, "--count", "1"):
            eventually(lambda: server.scrape()("tactus_loop_silence_seconds") > 2)
            pings = self.sidecar.pings
            time.sleep(2.5)
            self.assertEqual(self.sidecar.pings, pings)

    def test_a_slow_or_failing_sidecar_is_tried_again_and_blocks_no_tick(self):
        self.sidecar.delay = 3
        self.sidecar.start()
        server = self.serve()
        with Bots(server, "--count", "2"):
            eventually(lambda: "will be tried again" in server.log() and server.scrape()("tactus_ticks_total") > 60)
            self.sidecar.delay, self.sidecar.is_broken = 0, True
            eventually(lambda: "GET /gameserver" in server.log())
            self.sidecar.is_broken = False
            self.reach("Allocated", 1, 2)
            self.assertLess(server.scrape()("tactus_lost_seconds_total", "blocked"), 1.5)  # one call would lose 2 s
        self.assertEqual(server.log().count('call="GET /gameserver" error'), 1)
