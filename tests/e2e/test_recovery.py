"""Rooms that go on after their process was killed, or crashed."""
import pathlib
import signal
import subprocess
import tempfile
import unittest

from stand_in_backend import KEY, Api, Inbox
from support import BUILD, Bots, Server, eventually, tactus

FRAGILE = BUILD / "tests/fragile"


def kill(server):
    server.process.kill()
    server.process.wait()


class Recovery(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.data = self.folder / "data"
        self.key_file = self.folder / "key"
        self.key_file.write_text(KEY)

    def serve(self, *arguments, **options):
        return self.enterContext(Server("--key-file", self.key_file, "--backend", "127.0.0.1:0", "--max-load", "1",
                                        "--data-dir", self.data, *arguments, **options))

    def test_bots_play_on_after_a_kill_with_other_threads_and_in_both_modes(self):
        for game, mode in ("arena", "snapshot"), ("hockey", "lockstep"):
            options = ["--recover", "--game", game, "--mode", mode, "--room-size", "3"]
            server = self.serve(*options, "--threads", "2")
            bots = self.enterContext(Bots(server, "--count", "6", "--key-file", self.key_file))
            eventually(lambda: server.scrape()("tactus_clients") == 6)
            eventually(lambda: all(room["tick"] > 120 for room in server.rooms()))
            eventually(lambda: server.scrape()("tactus_checkpoint_lag_seconds") == 0)
            kill(server)

            heir = self.serve(*options, "--threads", "1", listen=server.address)
            eventually(lambda: heir.scrape()("tactus_clients") == 6)
            eventually(lambda: heir.scrape()("tactus_client_delay_seconds_count") >= 18)
            self.assertEqual(heir.scrape()("tactus_room_recoveries_total", "caught_up"), len(heir.rooms()))
            report = bots.stop()
            self.assertEqual((report["recoveries"], report["disconnects"], report["desyncs"]), (6, 0, 0))
            self.assertEqual(heir.stop(), 0)
        self.assertEqual((self.data / "tactus.db").stat().st_mode & 0o777, 0o600)

    def test_a_room_that_keeps_crashing_is_set_aside_and_its_crash_replays(self):
        backend = self.enterContext(Inbox())

        def start():
            return self.serve("--recover", "--result-url", backend.url, program=[FRAGILE])

        server = start()
        api = Api(server)
        api("open-room", room="healthy", wait_seconds=3600)
        self.assertEqual(api("send-message", room="healthy", id="first", data="")[0], 200)
        match_id = api("open-room", room="doomed", wait_seconds=3600)[1]["match_id"]
        self.assertEqual(server.process.wait(timeout=60), -signal.SIGABRT)
        again = subprocess.run(server.process.args, capture_output=True, timeout=60)
        self.assertEqual(again.returncode, -signal.SIGABRT)

        server = start()
        eventually(lambda: server.rooms())
        Api(server)("send-message", room="healthy", id="last", data="end")
        eventually(lambda: len(backend.taken) == 2)
        self.assertEqual({result["room"]: (result["reason"], result["result"]) for result in backend.taken},
                         {"doomed": ("room_crashed", ""), "healthy": ("match_over", "first last ")})
        replay = subprocess.run([FRAGILE, "replay", self.data / "saves" / f"{match_id}-crashed.room"],
                                capture_output=True, text=True, timeout=60)
        self.assertEqual((replay.returncode, "verified" in replay.stdout), (-signal.SIGABRT, True))

    def test_a_server_without_the_flag_keeps_the_checkpoints_as_saves(self):
        server = self.serve("--recover", program=[FRAGILE])
        match_id = Api(server)("open-room", room="a")[1]["match_id"]
        self.assertEqual(Api(server)("send-message", room="a", id="1", data="")[0], 200)
        kill(server)
        server = self.serve(program=[FRAGILE])
        self.assertEqual(Api(server)("open-save", room="b", save=match_id + "-crashed")[0], 200)
        self.assertEqual(server.stop(), 0)
        server = self.serve("--recover", program=[FRAGILE])
        self.assertEqual(Api(server)("open-room", room="a")[1]["status"], "done")

    def test_a_start_with_a_wrong_flag_leaves_the_rooms_for_the_right_one(self):
        server = self.serve("--recover", program=[FRAGILE])
        match_id = Api(server)("open-room", room="a")[1]["match_id"]
        self.assertEqual(Api(server)("send-message", room="a", id="1", data="")[0], 200)
        kill(server)
        server = self.serve("--recover", "--tick-rate", "30", program=[FRAGILE])
        eventually(lambda: "room left for another server" in server.log())
        self.assertRegex(Api(server)("open-room", room="a")[1]["error"], "its own game and tick rate")
        self.assertEqual(server.stop(), 0)
        server = self.serve("--recover", program=[FRAGILE])
        self.assertEqual(Api(server)("open-room", room="a")[1]["match_id"], match_id)

    def test_it_needs_a_data_folder(self):
        result = tactus("serve", "--recover")
        self.assertEqual((result.returncode, "--recover needs --data-dir" in result.stderr), (2, True))
