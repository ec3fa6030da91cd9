"""Lockstep, recordings, replay and check, with real processes."""
import json
import pathlib
import resource
import signal
import tempfile
import unittest

from support import Bots, Server, eventually, tactus

SKIRMISH = ["--game", "skirmish", "--mode", "lockstep", "--set", "units=200"]


class Lockstep(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def recorded_bytes(self):
        return sum(file.stat().st_size for file in self.folder.iterdir())

    def test_a_desync_is_reported_and_repaired_and_the_match_replays(self):
        with (Server(*SKIRMISH, "--record", self.folder) as server,
              Bots(server, "--count", "3", "--desync-at", "1") as bots):
            eventually(lambda: server.scrape()("tactus_desyncs_total") == 1)
            frames = server.last("tactus_client_frames_total")
            eventually(lambda: server.scrape()("tactus_client_frames_total") > frames + 400)
            report = bots.stop()
            self.assertEqual(server.stop(), 0)
            log = server.log()

        self.assertEqual((report["desyncs"], report["repairs"], report["disconnects"]), (1, 1, 0))
        drill = report["desync_drill"]
        self.assertEqual((drill["reported_tick"], drill["reported_part"]), (drill["changed_tick"], "units"))
        self.assertRegex(log, f'desync room=.* tick={drill["changed_tick"]} part="units"')

        [recording] = self.folder.iterdir()
        self.assertIn(recording.name, log)
        result = tactus("replay", recording)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, "every checksum verified\nended with .*\nfinal hash [0-9a-f]{16}\n")

        damaged = bytearray(recording.read_bytes())
        damaged[-3] ^= 1
        recording.write_bytes(damaged)
        result = tactus("replay", recording)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"wrong at byte \d+")

    def test_a_desync_is_written_out_and_diff_shows_the_value(self):
        desyncs = self.folder / "desyncs"
        with (Server(*SKIRMISH, "--record", self.folder) as server,
              Bots(server, "--count", "1", "--desync-at", "1", "--desync-folder", desyncs) as bots):
            [file] = eventually(lambda: list(desyncs.glob("*.desync")))
            tick = bots.stop()["desync_drill"]["changed_tick"]
            server.stop()
        [recording] = self.folder.glob("*.tactus")

        self.assertRegex(tactus("diff", file).stdout, f"began at tick {tick};")
        self.assertRegex(tactus("diff", file, "--recording", recording, "--part", "units").stdout,
                         f'at tick {tick}\nthe part "units" differs\n'
                         "  value 1, element 199, member 10: server [01], client [01]\n$")
        self.assertIn("does not begin as a Tactus desync file", tactus("diff", recording).stderr)

    def test_bots_roll_back_in_hockey_and_its_recording_vouches_for_the_result(self):
        hockey = ("--game", "hockey", "--mode", "lockstep", "--set", "goals_to_win=1", "--record", self.folder)
        rollback = ("--max-rollback", "400ms", "--input-delay", "0.01", "--link", "broadband")
        with Server(*hockey) as server, Bots(server, "--count", "1", *rollback) as bots:
            report = bots.report()
            server.stop()
        self.assertEqual((report["connected"], report["desyncs"], report["prediction_errors"]), (1, 0, 0))
        self.assertGreater(report["rollback_depth_ms_mean"], 10)

        [recording] = self.folder.iterdir()
        verdict = json.loads(tactus("replay", "--json", "--require-complete", recording).stdout)
        self.assertEqual((verdict["verified"], verdict["complete"], verdict["reason"]), (True, True, "match_over"))
        self.assertIn(verdict["result"], ("1:0", "0:1"))

        recording.write_bytes(recording.read_bytes()[:-3])
        result = tactus("replay", "--json", "--require-complete", recording)
        verdict = json.loads(result.stdout)
        self.assertEqual((result.returncode, verdict["verified"], verdict["complete"]), (1, True, False))
        self.assertIn("cut off", verdict["error"])
        self.assertNotIn("result", verdict)

    def test_a_killed_servers_recording_plays_to_its_last_whole_block(self):
        with Server("--record", self.folder) as server, Bots(server, "--count", "2"):
            eventually(lambda: self.recorded_bytes() > 1200)
            server.process.send_signal(signal.SIGKILL)
        result = tactus("replay", *self.folder.iterdir())
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("cut off", result.stdout)

    def test_a_write_that_fails_stops_the_recording_and_no_tick(self):
        with Server("--record", self.folder) as server:
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1500, 1500))
            with Bots(server, "--count", "2") as bots:
                eventually(lambda: "no longer recorded" in server.log())
                ticks = server.scrape()("tactus_ticks_total")
                eventually(lambda: server.scrape()("tactus_ticks_total") > ticks + 90)
                self.assertEqual(bots.stop()["disconnects"], 0)
        self.assertIn("cut off at byte", tactus("replay", *self.folder.iterdir()).stdout)

    def test_the_sample_games_pass_the_check(self):
        for game in (["--game", "swarm"], ["--game", "skirmish", "--set", "units=200"]):
            result = tactus("check", "--ticks", "300", *game)
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_what_cannot_be_replayed_or_recorded_to_is_named(self):
        for arguments, code, phrase in [(["replay"], 2, "FILE"), (["replay", self.folder / "none"], 1, "No such file"),
                                        (["replay", __file__], 1, "byte 0"),
                                        (["serve", "--listen", "127.0.0.1:0", "--record", __file__], 1,
                                         "cannot record")]:
            result = tactus(*arguments)
            self.assertEqual(result.returncode, code, result.stderr)
            self.assertIn(phrase, result.stderr)
