"""The NuGet package, in a .NET program outside the checkout."""
import json
import pathlib
import tempfile
import unittest

from packages import DotnetChecks, unpack
from relay import WifiRelay
from support import BUILD, ROOT, Bots, Server, run


class Dotnet(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.checks = DotnetChecks(cls.folder)

    def check(self, *arguments, **options):
        return run(*self.checks.command(*arguments, **options), timeout=300)

    def play_a_minute_on_wifi(self, game, *options, **library):
        with Server("--game", game, *options) as server, Bots(server, "--count", "3"), WifiRelay(server) as relay:
            report = json.loads(self.check(game, relay.address, "60", **library))
            self.assertEqual(server.scrape()("tactus_desyncs_total"), 0)
        print(game, report)
        self.assertEqual((report["ending"], report["allocated"], report["desyncs"]), (None, 0, 0))
        self.assertGreater(report["frames"], 1800)
        self.assertGreater(report["events"], 0)
        self.assertGreater(report["round_trip_ms"], 40)
        # Without prediction a turn would take a round trip and the render delay, which is about ten frames.
        self.assertIn(report["answer_frames"], range(5))
        return report

    def test_arena_is_predicted_in_csharp_and_no_warm_frame_allocates(self):
        self.play_a_minute_on_wifi("arena")

    def test_hockey_rolls_back_and_no_warm_frame_allocates(self):
        samples = unpack("*-linux-x64.tar.gz", self.folder) / "samples/libtactus_c.so"
        report = self.play_a_minute_on_wifi("hockey", "--mode", "lockstep", "--room-size", "4", library=samples)
        self.assertGreater(report["resimulated"], 0)

    def test_the_checks_in_virtual_time(self):
        passed = self.check("offline", ROOT / "tests/release/0.1/arena.tactus",
                            library=BUILD / "tests/mirror_c/libtactus_c.so")
        self.assertEqual(len(passed.split()), 7)

    def test_a_prediction_spawns_and_its_exceptions_reach_the_caller(self):
        with Server(program=[BUILD / "tests/mirror"]) as server:
            self.assertEqual(self.check("prediction", server.address), "")

    def test_the_types_of_a_game_with_awkward_names_compile_and_match(self):
        with Server(program=[BUILD / "tests/awkward"]) as server:
            self.assertEqual(self.check("awkward", server.address), "")

    def test_an_older_or_a_broken_library_is_named_at_load(self):
        for function, words in ("tactus_version", "is older than this package"), ("deflate", "is not of Tactus"):
            source = f'const char* {function}(void) {{ return "0.1.0"; }}'
            run("cc", "-shared", "-xc", "-", "-o", self.folder / "other.so", input=source)
            self.assertIn(words, self.check("load", library=self.folder / "other.so"))
        self.assertIn("cannot be loaded", self.check("load", library=ROOT / "README.md"))
