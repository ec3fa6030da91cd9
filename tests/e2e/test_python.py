"""The Python package, on a library with the mirror game and the samples in it."""
import math
import re
import sys
import tempfile
import unittest

from support import BUILD, ROOT, Server, eventually, run

sys.path.insert(0, str(ROOT / "bindings/python"))
import tactus  # noqa: E402

LIBRARY = BUILD / "tests/mirror_c/libtactus_c.so"
SAMPLE = {"place": (1.25, -2, 63.75), "far": (-8, 0.5), "share": 0.375, "mass": 1.5e9, "heading": math.pi,
          "level": -30_000, "lit": True, "colour": "blue", "label": "naïve", "blob": b"\0\xff\0", "target": (1, 0),
          "stacks": [{"colour": "green", "count": 99, "note": "a"}], "laps": [{"seconds": -3.5}]}


def setUpModule():
    if re.search(rb"__[at]san_", LIBRARY.read_bytes()):
        raise unittest.SkipTest("Python cannot load a library that was built with a sanitizer")
    tactus.load(LIBRARY)


class Offline(unittest.TestCase):
    def setUp(self):
        self.room = self.enterContext(tactus.OfflineRoom("mirror", manual_clock=True, seed=1))
        self.client = self.enterContext(self.room.join("ada"))
        self.time = 0
        self.draw(3)

    def draw(self, count=1):
        for _ in range(count):
            self.time += 1 / 60
            self.room.set_time(self.time)
            frame = self.client.frame(self.time)
        return frame

    def test_every_type_of_field_comes_back_as_an_event_and_as_an_entity(self):
        self.client.send("everything", spin=(0, 0, 0, 1), **SAMPLE)
        frame = next(frame for frame in (self.draw() for _ in range(5)) if frame.events)
        [event], [entity] = frame.events, frame.of_kind("everything")
        self.assertEqual(event.name, "everything")
        for fields in (event.fields, dict(entity)):
            self.assertAlmostEqual(fields.pop("spin")[3], 1)
            self.assertEqual(fields, SAMPLE)
        self.assertEqual(frame.find(entity["target"])["mount"], (0, 0))
        self.assertEqual(([one.id.index for one in frame.spawned], frame.players[0].name), ([0, 1, 7], "ada"))

    def test_controls_go_by_name_and_chat_comes_back(self):
        self.client.set_input(speed=6, pay=True)
        self.draw(60)
        self.client.send_chat("good game", channel=2)
        frame = self.draw()
        self.assertAlmostEqual(frame.own_entity["position"][0], 6, delta=0.2)
        self.assertEqual((frame.own_entity["gold"], frame.chat), (1, [tactus.Chat(0, None, 2, "good game")]))

    def test_players_with_equal_fields_are_told_apart(self):
        self.enterContext(self.room.join("bob"))
        frame = self.draw(3)
        self.assertEqual((len(set(frame.players)), frame.entities.index(frame.own_entity)), (2, 0))

    def test_each_misuse_is_an_error_that_names_the_cause(self):
        old = self.draw().own_entity
        frame = self.draw()
        for code, words, misuse in [
                ("stale", "record is stale", lambda: old["gold"]),
                ("argument", "no 'silver'; it has position", lambda: frame.own_entity["silver"]),
                ("argument", "no axis or button 'jump'", lambda: self.client.set_input(jump=1)),
                ("argument", "'speed' cannot be None", lambda: self.client.set_input(speed=None)),
                ("argument", "'place' cannot be", lambda: self.client.send("everything", place=(1, 2))),
                ("argument", "'level' cannot be 0.5", lambda: self.client.send("everything", level=0.5)),
                ("argument", "'blob' cannot be 3", lambda: self.client.send("everything", blob=3)),
                ("argument", "no 'pink'", lambda: self.client.send("everything", colour="pink")),
                ("argument", "at most 3 elements", lambda: self.client.send("everything", stacks=[{}] * 4)),
                ("argument", "zero character", lambda: self.client.send_chat("a\0b")),
                ("argument", "out of range", lambda: self.client.send_chat("x", 2**32)),
                ("argument", "no entity's id", lambda: frame.find((2**32, 0))),
                ("argument", "'level' cannot be 1000", lambda: self.client.send("everything", level=10**400)),
                ("not_playing", "call set_time", lambda: self.room.join().wait_until_playing()),
                ("null", "path is null", lambda: tactus.Playback(None)),
                ("stale", "client is stale", lambda: (self.client.close(), self.client.poll()))]:
            with self.subTest(words), self.assertRaisesRegex(tactus.Error, words) as raised:
                misuse()
            self.assertEqual(raised.exception.code, code)


class Online(unittest.TestCase):
    def test_what_a_prediction_raises_comes_out_of_frame(self):
        def predict(step):
            if step.input["pay"]:
                raise ZeroDivisionError
            step.edit(step.own_entity, gold=41)

        server = self.enterContext(Server(program=[BUILD / "tests/mirror"]))
        with tactus.Client(server.address, predict=predict) as client:
            self.assertEqual(client.wait_until_playing().game, "mirror")
            eventually(lambda: client.frame().own_entity["gold"] == 41)
            client.set_input(pay=True)
            with self.assertRaises(ZeroDivisionError):
                eventually(lambda: not client.frame())

    def test_a_refused_join_says_why(self):
        with Server() as server, tactus.Client(server.address, game="chess") as client:
            self.assertRaisesRegex(tactus.Error, "wrong_game", client.wait_until_playing)

    def test_a_recording_of_the_first_release_plays(self):
        with tactus.Playback(ROOT / "tests/release/0.1/arena.tactus") as playback:
            self.assertEqual(len(playback.frame(100).of_kind("fighter")), 3)

    def test_a_library_of_an_earlier_level_is_refused_at_load(self):
        with tempfile.NamedTemporaryFile(suffix=".so") as old:
            run("cc", "-shared", "-xc", "-", "-o", old.name, input="int tactus_version(void) { return 0; }")
            said = run(sys.executable, "-Bc", f"import tactus\ntry: tactus.load({old.name!r})\n"
                       "except tactus.Error as error: print(error)", cwd=ROOT / "bindings/python")
        self.assertIn("is older than this package: it has level 1", said)
