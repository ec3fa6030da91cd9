"""Release 0.1, built from git history, against today's build: each plays the other, and its examples still build."""
import contextlib
import functools
import itertools
import json
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest

from observe import FIXTURES, KEYS
from support import BINARY, BUILD, ROOT, Bots, Server, eventually, run

COMMIT = "26e220fa4b08965c54c57866ef8f592e4a905f05"
FOLDER = ROOT / "build-release-0.1"
JOBS = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count()
MATCHES = {"swarm": ("--mode", "snapshot"), "arena": ("--mode", "snapshot", "--send-rate", "20"),
           "skirmish": ("--mode", "lockstep", "--set", "units=200")}

# The release's own list of examples needs the project around it.
EXAMPLES = """
cmake_minimum_required(VERSION 3.25)
project(examples C CXX)
find_package(tactus 0.1 REQUIRED)
enable_testing()
add_subdirectory(starter)
add_library(games STATIC arena/arena.cpp skirmish/skirmish.cpp swarm/swarm.cpp)
target_include_directories(games PUBLIC arena skirmish swarm)
target_link_libraries(games PUBLIC tactus::core)
add_executable(samples tactus/main.cpp)
target_link_libraries(samples PRIVATE games tactus::cli)
add_executable(player clients/player.cpp)
target_link_libraries(player PRIVATE games tactus::client)
add_executable(c_player clients/player.c)
target_link_libraries(c_player PRIVATE tactus::c)
"""


def extract(folder, *paths):
    if subprocess.run(["git", "-C", ROOT, "cat-file", "-e", COMMIT + "^{commit}"], capture_output=True).returncode:
        raise AssertionError(f"The history of {ROOT} lacks release 0.1, commit {COMMIT}. These tests need a git "
                             "clone that has it: in a shallow one, run `git fetch --unshallow`.")
    with tempfile.NamedTemporaryFile() as archive:
        run("git", "-C", ROOT, "archive", "--output", archive.name, COMMIT, *paths)
        folder.mkdir(parents=True, exist_ok=True)
        run("tar", "-xf", archive.name, "-C", folder)


def build(source, folder, options, targets=("all",)):
    cache = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *cache, *options)
    run("cmake", "--build", folder, "--parallel", JOBS, "--target", *targets)
    return folder


@functools.cache
def release_programs():
    if ready := os.environ.get("TACTUS_RELEASE_BUILD"):
        return pathlib.Path(ready).resolve() / "bin"
    # The files keep the commit's time, so extracting them again rebuilds nothing.
    extract(FOLDER / "source")
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG", "-DCMAKE_UNITY_BUILD=ON",
               "-DTACTUS_TESTS=OFF", "-DTACTUS_VIEWER=OFF", "-DTACTUS_INSTALL=OFF"]
    return build(FOLDER / "source", FOLDER / "build", options, ["tactus", "tactus-c-player"]) / "bin"


def serve(program, game, *options):
    return Server("--game", game, *MATCHES[game], "--max-load", "1", *options, program=[program])


class AcrossVersions(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        release = release_programs() / "tactus"
        cls.pairs = {"old client": (BINARY, release), "old server": (release, BINARY)}

    def assert_played_well(self, report, count):
        self.assertEqual((report["connected"], report["disconnects"], report["failures"]), (count, 0, {}), report)
        self.assertEqual((report["desyncs"], report["backward_frames"]), (0, 0), report)
        self.assertGreater(report["frames"], report["starved_frames"], report)
        self.assertGreater(report["commands_sent"], 0, report)
        self.assertEqual(report["commands_confirmed"], report["commands_sent"], report)

    def test_each_plays_the_other_on_wifi_in_both_modes_open_and_with_keys(self):
        for pair, game, keys in itertools.product(self.pairs, MATCHES, [(), ("--key-file", KEYS)]):
            server_program, client_program = self.pairs[pair]
            options = ("--count", "3", "--link", "wifi", "--room", "final", "--seconds", "6", *keys)
            with self.subTest(pair, game=game, keys=bool(keys)), serve(server_program, game, *keys) as server:
                with Bots(server, *options, program=[client_program]) as old_or_new:
                    eventually(lambda: server.scrape()("tactus_clients") == 3)
                    # Both versions share a room, and in lockstep these join from a saved state.
                    with Bots(server, *options, program=[server_program]) as same:
                        self.assert_played_well(old_or_new.report(), 3)
                        self.assert_played_well(same.report(), 3)
                self.assertEqual(server.scrape()("tactus_desyncs_total"), 0)
                self.assertEqual(server.last("tactus_datagrams_dropped_total", "malformed"), 0)
                self.assertEqual(server.stop(), 0)

    def test_each_resumes_a_session_with_the_other(self):
        def draw_on(server):
            frames = server.scrape()("tactus_client_frames_total")
            eventually(lambda: server.scrape()("tactus_client_frames_total") > frames + 300)

        matches = {}
        for pair, game in itertools.product(self.pairs, ("swarm", "skirmish")):
            server_program, client_program = self.pairs[pair]
            server = self.enterContext(serve(server_program, game))
            matches[pair, game] = server, self.enterContext(Bots(server, "--count", "2", program=[client_program]))
        for server, _ in matches.values():
            draw_on(server)
            server.process.send_signal(signal.SIGSTOP)
        # Past the client's timeout of 15 s, so that it has to use its resume ticket.
        time.sleep(18)
        for server, _ in matches.values():
            server.process.send_signal(signal.SIGCONT)
        for (pair, game), (server, bots) in matches.items():
            with self.subTest(pair, game=game):
                eventually(lambda: server.scrape()("tactus_resumes_total") >= 2)
                draw_on(server)
                report = bots.stop()
                self.assertEqual((report["resumes"], server.log().count(" joined ")), (2, 2), report)
                self.assert_played_well(report, 2)

    def test_a_room_with_an_old_client_drains_while_the_others_are_handed_over(self):
        keys = ("--key-file", KEYS)
        heir = self.enterContext(serve(BINARY, "skirmish", *keys, "--accept-rooms"))
        giver = self.enterContext(serve(BINARY, "skirmish", *keys, "--hand-over", heir.address, "--drain-seconds", "4"))
        old, new = (self.enterContext(Bots(giver, "--count", "1", "--room", room, *keys, program=[program]))
                    for room, program in zip(("old", "new"), self.pairs["old server"]))
        eventually(lambda: giver.scrape()("tactus_client_delay_seconds_count") >= 4)
        giver.process.terminate()
        self.assertEqual((old.report()["connected"], giver.process.wait(timeout=20)), (1, 0))
        self.assertIn("a client of release 0.1", giver.log())
        self.assertEqual([room["name"] for room in heir.rooms()], ["new"])
        self.assertEqual(new.stop()["hand_overs"], 1)

    def test_an_old_server_is_no_heir(self):
        heir = self.enterContext(serve(self.pairs["old server"][0], "skirmish", "--key-file", KEYS))
        giver = self.enterContext(serve(BINARY, "skirmish", "--key-file", KEYS, "--hand-over", heir.address))
        self.enterContext(Bots(giver, "--count", "1", "--key-file", KEYS))
        eventually(giver.rooms)
        giver.process.terminate()
        eventually(lambda: "of a release that cannot take" in giver.log())

    def test_an_old_client_takes_its_seat_again_by_its_name_after_a_crash(self):
        data = self.enterContext(tempfile.TemporaryDirectory())
        options = ("--key-file", KEYS, "--recover", "--data-dir", data)
        token = run(BINARY, "token", "--key-file", KEYS, "--room", "final", "--player", "ada").strip()
        play = functools.partial(Bots, program=[self.pairs["old client"][1]])
        with serve(BINARY, "skirmish", *options) as first, play(first, "--token", token) as before:
            eventually(lambda: first.scrape()("tactus_client_delay_seconds_count") >= 2)
            first.process.kill()
            first.process.wait()
            with serve(BINARY, "skirmish", *options, "--listen", first.address) as second:
                self.assertEqual(before.report()["failures"], {"timed_out": 1})
                with play(second, "--token", token, "--seconds", "5") as after:
                    self.assert_played_well(after.report(), 1)
                self.assertRegex(second.log(), 'joined room="final" player="ada" seat=0')

    def test_each_repairs_a_desync_with_the_other(self):
        for pair, (server_program, client_program) in self.pairs.items():
            with self.subTest(pair), serve(server_program, "skirmish") as server:
                with Bots(server, "--count", "1", "--desync-at", "1", "--seconds", "4",
                          program=[client_program]) as bots:
                    report = bots.report()
                self.assertEqual((report["desyncs"], report["repairs"], report["disconnects"]), (1, 1, 0), report)
                self.assertEqual(report["desync_drill"]["reported_tick"], report["desync_drill"]["changed_tick"])


class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.source = folder / "examples"
        extract(folder, "examples")
        (cls.source / "CMakeLists.txt").write_text(EXAMPLES)
        run("cmake", "--install", BUILD, "--prefix", folder / "prefix")
        cls.library = next((folder / "prefix").rglob("libtactus_c.so.1"))
        cls.build = build(cls.source, folder / "build", [f"-DCMAKE_PREFIX_PATH={folder}/prefix"])

    def walk(self, *program, **options):
        with Server() as server:
            report = json.loads(run(*program, server.address, "2", timeout=120, **options))
        self.assertEqual(report["ending"], "none")
        self.assertGreater(report["walked"], 1)

    def test_the_c_player_plays(self):
        self.walk(self.build / "c_player")

    def test_the_c_player_as_the_release_built_it_plays_with_todays_library(self):
        player = release_programs() / "tactus-c-player"
        environment = os.environ | {"LD_LIBRARY_PATH": str(self.library.parent)}
        self.assertIn(str(self.library), run("ldd", player, env=environment))
        self.walk(player, env=environment)

    def test_the_python_player_plays(self):
        self.walk(sys.executable, "-B", self.source / "clients/player.py", self.library)

    def test_the_cpp_player_plays_in_both_modes(self):
        # Not swarm: this example calls the game's own bot, and swarm has none.
        for game in ("arena", "skirmish"):
            with self.subTest(game), serve(BINARY, game) as server:
                report = json.loads(run(self.build / "player", server.address, "8", timeout=120))
                self.assertEqual((report["ending"], report["desyncs"]), ("none", 0))
                self.assertGreater(report["commands"], 0)

    def test_the_sample_games_replay_the_releases_recordings(self):
        for game in MATCHES:
            final_hash = (FIXTURES / f"{game}.replay.txt").read_text().splitlines()[-1]
            self.assertIn(final_hash, run(self.build / "samples", "replay", FIXTURES / f"{game}.tactus"))

    def test_the_starter_passes_its_tests_and_its_client_sees_a_match_won(self):
        run("ctest", "--test-dir", self.build, "--no-tests=error")
        coins = [self.build / "starter/coins"]
        with contextlib.ExitStack() as stack:
            server = stack.enter_context(Server("--set", "goal=5", program=coins))
            client = stack.enter_context(subprocess.Popen([self.build / "starter/coins_client", server.address],
                                                          text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE))
            stack.callback(client.kill)
            eventually(lambda: server.scrape()("tactus_clients") == 1)
            stack.enter_context(Bots(server, "--count", "3", program=coins))
            screen = client.communicate(timeout=120)[0]
        self.assertEqual(client.returncode, 0)
        self.assertRegex(screen[-100:], r"player \d won\n$")
