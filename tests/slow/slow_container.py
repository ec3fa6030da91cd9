"""Builds the image and plays against it, with Podman or Docker."""
import json
import unittest

from browser import Browser
from container import ENGINE, IMAGE, LOCKED_DOWN, ContainedServer, build_image, engine
from support import Bots, eventually, tactus


@unittest.skipUnless(ENGINE, "needs Podman or Docker")
class Container(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        build_image()

    def test_it_does_not_start_open_by_itself(self):
        result = engine("run", "--rm", *LOCKED_DOWN, IMAGE, check=False)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "(?s)--key-file.*--open")

    def test_its_user_can_keep_data_in_a_new_volume(self):
        server = self.enterContext(ContainedServer(["--volume", "/data", "--volume", "/recordings"],
                                                   "--data-dir", "/data", "--record", "/recordings"))
        self.assertIn("tactus.db", engine("exec", server.name, "ls", "/data").stdout)

    def test_its_page_plays_beside_bots(self):
        server = self.enterContext(ContainedServer([], "--game", "arena", "--web", "127.0.0.1:0",
                                                   "--web-root", "/usr/share/tactus/web"))
        with Bots(server, "--count", "5"), Browser() as browser:
            browser.open(server.web)
            eventually(lambda: browser.texts("#transport") == ["WebTransport"])
            eventually(lambda: [room["players"] for room in server.rooms()] == [6])

    def test_bots_outside_and_inside_play_against_it(self):
        server = self.enterContext(ContainedServer([]))
        name, address, admin = server.name, server.address, server.admin
        self.assertNotEqual(engine("exec", name, "id", "-u").stdout.strip(), "0")
        self.assertEqual(engine("exec", "--env", f"TACTUS_ADMIN={admin}", name, "tactus", "health").stdout, "ok\n")

        bots = ["bots", "--server", address, "--seconds", "5", "--json"]
        for result in (tactus(*bots), engine("run", "--rm", *LOCKED_DOWN, IMAGE, *bots)):
            report = json.loads(result.stdout)
            self.assertEqual((report["connected"], report["disconnects"]), (10, 0))
            self.assertEqual(report["commands_confirmed"], report["commands_sent"])

        engine("stop", name)
        self.assertEqual(engine("inspect", "--format", "{{.State.ExitCode}}", name).stdout.strip(), "0")
