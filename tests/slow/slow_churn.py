import unittest

from support import Bots, Server, eventually


class Churn(unittest.TestCase):
    def test_ten_thousand_players_in_a_thousand_rooms_leave_no_series_and_no_memory_behind(self):
        with Server("--set", "wanderers=3", "--set", "resting=0") as server:
            def after_rounds(count):
                for _ in range(count):
                    with Bots(server, "--count", "100", "--seconds", "0.4", "--display-hz", "0") as bots:
                        self.assertEqual(bots.report()["connected"], 100)
                    eventually(lambda: server.scrape()("tactus_rooms") == 0)
                return server.scrape()

            first, early, late = after_rounds(1), after_rounds(9), after_rounds(90)
        print("MiB after 100, 1,000 and 10,000 players:",
              *(round(each("process_resident_memory_bytes") / 2**20, 1) for each in (first, early, late)))
        self.assertEqual(late("tactus_rooms_closed_total"), 1000)
        self.assertEqual(late.series.keys(), first.series.keys())
        # The bounded tables of recent handshakes and ticks are still filling after the first hundred rooms.
        self.assertLess(late("process_resident_memory_bytes") - early("process_resident_memory_bytes"), 3 * 2**20)
