"""A game on Box2D, through check, a late join and rollback."""
import subprocess
import unittest

from support import BUILD, ENVIRONMENT, Bots, Server, eventually, run

CRATES = (BUILD / "tests/physics/crates",)


class Box2D(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        run("cmake", BUILD)  # Box2D may be new
        run("cmake", "--build", BUILD, "--target", "crates")

    def test_check_passes_a_game_that_saves_all_of_its_physics_and_no_other(self):
        self.assertIn("is deterministic", run(*CRATES, "check", env=ENVIRONMENT))
        kept = subprocess.run([*CRATES, "check", "--set", "keep_world=1"], capture_output=True, text=True)
        self.assertEqual(kept.returncode, 1)
        self.assertRegex(kept.stdout, '"bodies"\n.*save and load')

    def test_players_who_join_late_and_roll_back_stay_in_step(self):
        rollback = ("--max-rollback", "400ms", "--link", "wifi", "--count", "2")
        with Server("--mode", "lockstep", program=CRATES) as server, Bots(server, *rollback, program=CRATES) as early:
            eventually(lambda: server.scrape()("tactus_ticks_total") > 180)
            with Bots(server, *rollback, "--seconds", "8", program=CRATES) as late:
                reports = [late.report(), early.stop()]
            self.assertEqual(server.scrape()("tactus_desyncs_total"), 0)
        for report in reports:
            self.assertEqual((report["connected"], report["disconnects"], report["prediction_errors"]), (2, 0, 0))
            self.assertGreater(report["resimulated_steps"], 100)
