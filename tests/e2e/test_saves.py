"""Saves and sleeping rooms, in real files and across real restarts."""
import pathlib
import tempfile
import unittest

from stand_in_backend import KEY, Api
from support import AWKWARD_NAMES, Bots, Server, eventually, tactus


class Saves(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.data = self.folder / "data"
        (self.folder / "key").write_text(KEY)

    def serve(self, *arguments):
        server = self.enterContext(Server("--key-file", self.folder / "key", "--backend", "127.0.0.1:0", "--max-load",
                                          "1", "--game", "arena", "--data-dir", self.data, *arguments))
        return server, Api(server)

    def play(self, server, room):
        joins = server.log().count("joined")
        token = tactus("token", "--key-file", self.folder / "key", "--room", room, "--player", "ada")
        bot = self.enterContext(Bots(server, "--token", token.stdout.strip()))
        eventually(lambda: server.log().count("joined") > joins)
        return bot

    @staticmethod
    def tick_of(server, room):
        return eventually(lambda: [each for each in server.rooms() if each["name"] == room])[0]["tick"]

    def test_a_save_outlasts_a_kill_and_the_recording_of_its_room_replays(self):
        server, api = self.serve()
        self.play(server, "first")
        eventually(lambda: self.tick_of(server, "first") > 120)
        for name in AWKWARD_NAMES:
            self.assertEqual(api("save-room", room="first", save=name), (200, {"status": "done"}))
        server.process.kill()
        server.process.wait()
        self.assertEqual([file.stat().st_mode & 0o777 for file in (self.data / "saves").iterdir()], 4 * [0o600])

        server, api = self.serve("--mode", "lockstep", "--record", self.folder / "recordings")
        self.assertEqual(api("open-save", room="second", save="../x")[0], 200)
        self.assertGreater(self.tick_of(server, "second"), 120)
        self.play(server, "second").stop()
        self.assertEqual(server.stop(), 0)
        [recording] = (self.folder / "recordings").iterdir()
        replay = tactus("replay", "--require-complete", recording)
        self.assertEqual(replay.returncode, 0, replay.stderr)

    def test_a_room_sleeps_through_a_restart_and_its_image_goes_with_its_match(self):
        server, api = self.serve("--empty-rooms", "sleep")
        match_id = api("open-room", room="a world", wait_seconds=3600)[1]["match_id"]
        eventually(lambda: self.tick_of(server, "a world") > 120)
        self.assertEqual(server.stop(), 0)
        image = self.data / "sleeping/a%20world.room"
        asleep = image.read_bytes()

        server, api = self.serve("--empty-rooms", "sleep")
        self.play(server, "a world")
        self.assertGreater(self.tick_of(server, "a world"), 120)
        self.assertEqual(api("open-room", room="a world"), (200, {"status": "already_done", "match_id": match_id}))
        self.assertEqual(api("close-room", room="a world")[0], 200)
        self.assertEqual(server.stop(), 0)
        self.assertFalse(image.exists())

        # As if that server had been killed before it removed the image.
        image.write_bytes(asleep)
        server, api = self.serve("--empty-rooms", "sleep")
        self.assertEqual(api("open-room", room="a world")[1]["status"], "already_ended")
        eventually(lambda: not image.exists())
        self.assertEqual((self.data / "saves" / f"{match_id}.room").read_bytes(), asleep)

    def test_a_file_that_is_no_save_is_refused_and_kept(self):
        server, api = self.serve()
        (self.data / "saves").mkdir()
        (self.data / "saves/notes.room").write_text("a shopping list")
        status, reply = api("open-save", room="a", save="notes")
        self.assertEqual((status, reply["status"]), (422, "unusable_save"))
        self.assertRegex(reply["error"], '"notes".*does not begin as a Tactus room image')
        self.assertEqual((self.data / "saves/notes.room").read_text(), "a shopping list")
        eventually(lambda: server.scrape()("tactus_room_image_errors_total", "load") == 1)

    def test_sleeping_needs_a_data_folder(self):
        result = tactus("serve", "--empty-rooms", "sleep")
        self.assertEqual((result.returncode, "needs --data-dir" in result.stderr), (2, True))
