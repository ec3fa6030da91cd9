"""The example clients and the starter against real servers, and the tutorial against the starter."""
import json
import re
import subprocess
import sys
import unittest

from support import BUILD, ROOT, Bots, Server, run, tactus

LIBRARY = BUILD / "client-sdk/libtactus_c.so"


def play(*command):
    return json.loads(run(*command, timeout=120))


class Clients(unittest.TestCase):
    def walk(self, *program):
        with Server() as server:
            report = play(*program, server.address, "2")
        self.assertEqual(report["ending"], "none")
        self.assertGreater(report["walked"], 1)

    def test_the_c_client_plays(self):
        self.walk(BUILD / "bin/tactus-c-player")

    def test_the_python_client_plays(self):
        if re.search(rb"__[at]san_", LIBRARY.read_bytes()):
            self.skipTest("Python cannot load a library that was built with a sanitizer")
        self.walk(sys.executable, "-B", ROOT / "examples/clients/player.py", LIBRARY)

    def test_the_client_sdk_alone_plays_in_lockstep(self):
        with Server("--game", "skirmish", "--mode", "lockstep", "--set", "units=100") as server:
            report = play(BUILD / "bin/tactus-player", server.address, "2")
        self.assertEqual((report["desyncs"], report["commands"] > 0), (0, True))

    def test_the_c_library_exports_what_its_header_declares_and_nothing_else(self):
        exported = subprocess.check_output(["nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY], text=True)
        declared = re.findall(r"^TACTUS_API .*?(\w+)\(",
                              (ROOT / "client-sdk/include/tactus/tactus.h").read_text(), re.M)
        self.assertCountEqual(exported.split(), declared)

    def test_the_version_names_the_release_and_the_games(self):
        result = tactus("--version")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"^tactus \d+\.\d+\.\d+ \(protocol 1\)\nswarm 1\n")


class Starter(unittest.TestCase):
    def test_its_client_sees_bots_win_a_match(self):
        coins = [BUILD / "examples/starter/coins"]
        with Server("--set", "goal=5", program=coins) as server:
            with subprocess.Popen([BUILD / "examples/starter/coins_client", server.address], text=True,
                                  stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as client:
                self.assertTrue(any("Score" in line for line in client.stdout))
                with Bots(server, "--count", "3", program=coins):
                    screen = client.stdout.read()
        self.assertEqual(client.returncode, 0)
        self.assertRegex(screen, r"(?s)o.*player \d won\n$")

    def test_the_tutorials_code_is_the_starters(self):
        def words(text):
            return " ".join(text.split())

        starter = words(" ".join(path.read_text() for path in (ROOT / "examples/starter").glob("*") if path.is_file()))
        blocks = re.findall(r"```(?:cpp|cmake)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
        self.assertGreater(len(blocks), 4)
        for block in blocks:
            self.assertIn(words(block), starter, block)
