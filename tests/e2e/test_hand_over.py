"""Rooms that move from one process to another."""
import json
import pathlib
import tempfile
import unittest

from sidecar import JsonServer
from stand_in_backend import KEY, Api, Inbox, signature
from support import BUILD, Bots, Server, eventually, tactus


class HandOver(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.key_file = self.folder / "key"
        self.key_file.write_text(KEY)

    def serve(self, *arguments, **options):
        return self.enterContext(Server("--key-file", self.key_file, "--max-load", "1", *arguments, **options))

    def play(self, server, count, *arguments):
        bots = self.enterContext(Bots(server, "--count", str(count), "--key-file", self.key_file, *arguments))
        eventually(lambda: server.scrape()("tactus_clients") == count)
        return bots

    def expect_all_to_have_followed(self, bots, hand_overs):
        report = bots.stop()
        self.assertEqual([report[key] for key in ("hand_overs", "disconnects", "desyncs", "commands_sent")],
                         [hand_overs, 0, 0, report["commands_confirmed"]])

    def test_sigterm_moves_every_room_and_exits_in_both_modes(self):
        for game, mode in ("arena", "snapshot"), ("skirmish", "lockstep"):
            options = ["--game", game, "--mode", mode, "--room-size", "2", "--threads", "2", "--recover"]
            heir = self.serve(*options, "--accept-rooms", "--data-dir", self.folder / game / "heir")
            giver = self.serve(*options, "--hand-over", heir.address, "--data-dir", self.folder / game / "giver")
            bots = self.play(giver, 6)
            rooms = len(giver.rooms())
            giver.process.terminate()
            self.assertEqual(giver.process.wait(timeout=20), 0)
            eventually(lambda: heir.log().count("followed its room here") == 6)
            self.assertEqual(heir.scrape()("tactus_hand_overs_total", "taken"), rooms)
            eventually(lambda: heir.scrape()("tactus_client_delay_seconds_count") >= 12)
            self.expect_all_to_have_followed(bots, 6)

            again = self.serve(*options, "--data-dir", self.folder / game / "giver", "--backend", "127.0.0.1:0")
            self.assertEqual(Api(again)("open-room", room="auto-1")[1]["address"], heir.address)
            self.assertEqual(again.stop(), 0)
            self.assertNotRegex(again.log(), "recovered|set aside")

    def test_the_backend_moves_a_room_there_and_back_and_its_recordings_splice(self):
        backend = self.enterContext(Inbox())
        options = ["--accept-rooms", "--backend", "127.0.0.1:0", "--record", self.folder / "parts",
                   "--result-url", backend.url + "/results", "--post-url", backend.url + "/posts"]
        first, second = self.serve(*options), self.serve(*options)
        bots = self.play(first, 2, "--room", "final")
        for moves, (giver, heir) in enumerate([(first, second), (second, first)], 1):
            status, reply = Api(giver)("hand-over-room", room="final", heir=heir.address)
            self.assertEqual((status, reply["address"]), (200, heir.address))
            eventually(lambda: (first.log() + second.log()).count("followed its room here") == 2 * moves)
        status, reply = Api(second)("close-room", room="final")
        self.assertEqual((status, reply["status"], reply["address"]), (421, "moved", first.address))
        eventually(lambda: first.scrape()("tactus_client_delay_seconds_count") >= 6)
        self.expect_all_to_have_followed(bots, 4)

        eventually(lambda: len(backend.taken) == 3)
        self.assertEqual(sorted((post.get("number", 3), post.get("moved_to")) for post in backend.taken),
                         [(1, second.address), (2, first.address), (3, None)])
        parts, whole = sorted((self.folder / "parts").iterdir()), self.folder / "whole.tactus"
        self.assertEqual(tactus("splice", *parts, "--output", whole).returncode, 0)
        self.assertIn("exists", tactus("splice", *parts, "--output", whole).stderr)
        last = next(post["recording"] for post in backend.taken if "recording" in post)
        spliced, end = (json.loads(tactus("replay", "--json", path).stdout) for path in (whole, last))
        self.assertEqual((spliced["verified"], spliced["final_hash"]), (True, end["final_hash"]))
        self.assertGreater(spliced["ticks"], end["ticks"])

    def test_a_url_is_asked_for_the_heir_until_it_names_one(self):
        def answer(_method, _path, headers, body):
            asked.append((json.loads(body), headers["Tactus-Signature"] == signature(KEY, b"tactus-heir\n" + body)))
            return (503, {}) if len(asked) == 1 else (200, {"address": heir.address})

        asked = []
        heir = self.serve("--accept-rooms", listen="0.0.0.0:0")
        backend = self.enterContext(JsonServer(answer)).start()
        giver = self.serve("--hand-over", f"http://127.0.0.1:{backend.port}/heirs", "--audience", "eu-1")
        bots = self.play(giver, 1, "--audience", "eu-1")
        giver.process.terminate()
        self.assertEqual(giver.process.wait(timeout=20), 0)
        self.assertEqual(asked, 2 * [({"version": 1, "server": "eu-1", "rooms": 1}, True)])
        eventually(lambda: heir.scrape()("tactus_client_delay_seconds_count") >= 2)
        self.expect_all_to_have_followed(bots, 1)

    def test_rooms_drain_if_the_heir_does_not_accept_them(self):
        giver = self.serve("--hand-over", self.serve().address, "--drain-seconds", "1")
        bots = self.play(giver, 1)
        giver.process.terminate()
        self.assertEqual(bots.report()["hand_overs"], 0)
        self.assertEqual(giver.process.wait(timeout=20), 0)
        eventually(lambda: "it does not accept rooms" in giver.log())

    def test_a_room_stays_if_the_data_folder_cannot_note_that_it_has_gone(self):
        heir, stall = self.serve("--accept-rooms"), self.folder / "stall"
        giver = self.serve("--recover", "--data-dir", self.folder / "data", "--backend", "127.0.0.1:0",
                           LD_PRELOAD=str(BUILD / "tests/libstalling_disk.so"), STALL_WHILE=str(stall),
                           ASAN_OPTIONS="verify_asan_link_order=0")
        bots = self.play(giver, 1, "--room", "a")
        stall.touch()
        _, refusal = Api(giver)("hand-over-room", room="a", heir=heir.address)
        self.assertIn("data folder has not noted", refusal["error"])
        stall.unlink()
        eventually(lambda: Api(giver)("hand-over-room", room="a", heir=heir.address)[0] == 200)
        eventually(lambda: heir.scrape()("tactus_client_delay_seconds_count") >= 2)
        self.expect_all_to_have_followed(bots, 1)

    def test_wrong_flags_are_named(self):
        for flags, fault in ((["--accept-rooms"], "--accept-rooms needs --key-file"),
                             (["--hand-over", "localhost:1"], "--hand-over needs --key-file"),
                             (["--public-address", "localhost:1"], "--public-address needs --accept-rooms"),
                             (["--hand-over", "localhost"], "--hand-over must be HOST:PORT")):
            result = tactus("serve", *flags)
            self.assertEqual((result.returncode, fault in result.stderr), (2, True), result.stderr)
