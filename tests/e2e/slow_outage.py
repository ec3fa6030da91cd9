"""A real network that fails: two namespaces of this test's own, with nftables between them."""
import os
import subprocess
import time
import unittest

from support import BINARY, Bots, Server, eventually


@unittest.skipUnless(os.geteuid() == 0, "making network namespaces needs root")
class Outage(unittest.TestCase):
    def namespace(self, role):
        name = f"tactus-{role}-{os.getpid()}"
        if subprocess.run(["ip", "netns", "add", name]).returncode != 0:
            self.skipTest("network namespaces cannot be made here")
        self.addCleanup(subprocess.run, ["ip", "netns", "delete", name])
        return name

    def setUp(self):
        self.ends = [self.namespace("server"), self.namespace("bots")]
        self.ip(0, f"link add wire type veth peer name wire netns {self.ends[1]}")
        for end in (0, 1):
            self.ip(end, f"address add 192.0.2.{end + 1}/24 dev wire")
            self.ip(end, "link set wire up")
            self.ip(end, "link set lo up")

    def ip(self, end, command):
        subprocess.run(["ip", "-n", self.ends[end], *command.split()], check=True)

    def inside(self, end, *command):
        return ["ip", "netns", "exec", self.ends[end], *command]

    def lose(self, percent):
        some = f"numgen random mod 100 < {percent}" if percent < 100 else ""
        rules = ("flush ruleset\n"
                 f"table inet loss {{ chain in {{ type filter hook input priority 0; iif wire {some} drop; }}; }}\n")
        for end in (0, 1):
            subprocess.run(self.inside(end, "nft", "-f", "-"), input=rules, text=True, check=True)

    def test_every_bot_outlasts_blackouts_and_every_command_is_confirmed_once(self):
        self.lose(5)
        with Server("--open", "--listen", "192.0.2.1:7777", program=self.inside(0, BINARY)) as server:
            with Bots(server, "--count", "20", program=self.inside(1, BINARY)) as bots:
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
