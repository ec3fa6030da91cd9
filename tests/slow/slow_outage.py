"""A real network that fails: two namespaces of this test's own, with nftables between them."""
import os
import subprocess
import time
import unittest

from support import BINARY, Bots, Server, eventually
from wire import Wire


@unittest.skipUnless(os.geteuid() == 0, "making network namespaces needs root")
class Outage(unittest.TestCase):
    def setUp(self):
        try:
            self.wire = self.enterContext(Wire())
        except subprocess.CalledProcessError:
            self.skipTest("network namespaces cannot be made here")

    def lose(self, percent):
        some = f"numgen random mod 100 < {percent}" if percent < 100 else ""
        rules = ("flush ruleset\n"
                 f"table inet loss {{ chain in {{ type filter hook input priority 0; iif wire {some} drop; }}; }}\n")
        for end in (0, 1):
            self.wire.run(end, "nft -f -", input=rules)

    def test_every_bot_outlasts_blackouts_and_every_command_is_confirmed_once(self):
        self.lose(5)
        with Server("--open", "--listen", "192.0.2.1:7777", program=self.wire.inside(0, BINARY)) as server:
            with Bots(server, "--count", "20", program=self.wire.inside(1, BINARY)) as bots:
                eventually(lambda: server.log().count(" joined ") == 20)
                # The first passes the server's timeout, and the second the client's too.
                for blackouts, seconds in enumerate((10.5, 17), start=1):
                    time.sleep(2)
                    self.lose(100)
                    time.sleep(seconds)
                    self.lose(5)
                    eventually(lambda: server.log().count(" resumed ") == 20 * blackouts)
                time.sleep(2)
                report = bots.stop()
        self.assertEqual((report["disconnects"], report["resumes"]), (0, 20))
        self.assertGreater(report["commands_sent"], 200)
        self.assertEqual(report["commands_confirmed"], report["commands_sent"])
        self.assertEqual(server.log().count(" joined "), 20)
