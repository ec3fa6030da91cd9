"""The viewer on a virtual screen, worked with real key presses and judged by its pixels."""
import os
import pathlib
import signal
import struct
import subprocess
import tempfile
import time
import unittest

from support import BINARY, ENVIRONMENT, Bots, Server, eventually

VIEWER = BINARY + "-viewer"
WIDTH, HEIGHT = 1024, 640
OWN, TRACER_RED, ALARM, ROCK = (80, 250, 160), 120, (255, 0, 0), (66, 76, 92)


class Screen:
    """An Xvfb whose frame buffer is a file."""

    def __init__(self, folder):
        self.file = folder / "Xvfb_screen0"
        self.process = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", folder,
                                         "-screen", "0", f"{WIDTH}x{HEIGHT}x24"],
                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.environment = ENVIRONMENT | {"DISPLAY": ":" + self.process.stdout.readline().strip(),
                                          "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def pixels(self):
        """Four bytes each: blue, green, red and one that is not used."""
        dump = self.file.read_bytes()
        header = struct.unpack(">25I", dump[:100])
        return dump[header[0] + 12 * header[19]:]

    def places(self, colour):
        """Where the stage has this colour."""
        pixels, wanted = self.pixels(), bytes(reversed(colour))
        at = -1
        while (at := pixels.find(wanted, at + 1)) >= 0:
            if at % 4 == 0 and at // 4 % WIDTH < HEIGHT:
                yield at // 4 % WIDTH, at // 4 // WIDTH

    def middle_of(self, colour):
        places = list(self.places(colour))
        return tuple(sum(axis) / len(places) for axis in zip(*places)) if places else None

    def do(self, *action):
        subprocess.run(["xdotool", *map(str, action)], env=self.environment, check=True)


class Viewer(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.screen = self.enterContext(Screen(self.folder))

    def view(self, *arguments):
        viewer = self.enterContext(subprocess.Popen([VIEWER, *arguments], env=self.screen.environment,
                                                    stderr=subprocess.PIPE, text=True))
        self.addCleanup(viewer.kill)
        self.screen.do("mousemove", 320, 320)
        return viewer

    def test_keys_move_the_player_and_the_pointer_aims_a_shot(self):
        server = self.enterContext(Server("--game", "arena", "--set", "pillars=0"))
        viewer = self.view("--server", server.address)
        eventually(lambda: self.screen.middle_of(OWN))
        for key, axis, sign in (("d", 0, 1), ("Up", 1, -1), ("a", 0, -1), ("s", 1, 1)):
            self.screen.do("keydown", key)
            eventually(lambda: sign * (self.screen.middle_of(OWN)[axis] - 320) > 40)
            self.screen.do("keyup", key)

        def lit_above():
            x = round(self.screen.middle_of(OWN)[0])
            row = self.screen.pixels()[4 * WIDTH * 200:]
            return any(row[4 * column + 2] > TRACER_RED for column in range(max(x - 25, 7), x + 25))

        time.sleep(0.5)
        self.screen.do("mousemove", round(self.screen.middle_of(OWN)[0]), 20)
        self.assertFalse(lit_above())
        self.screen.do("mousedown", 1)
        eventually(lit_above)
        self.screen.do("mouseup", 1, "key", "Escape")
        self.assertEqual(viewer.wait(30), 0)
        eventually(lambda: server.scrape()("tactus_disconnects_total", "left") == 1)

    def test_a_dropped_frame_shows_a_red_border_and_reaches_the_metrics(self):
        server = self.enterContext(Server())
        viewer = self.view("--server", server.address)
        eventually(lambda: server.scrape()("tactus_client_frames_total") > 60)

        def is_red():
            return self.screen.pixels()[:3] == bytes(reversed(ALARM))

        def red_after_a_hitch():
            viewer.send_signal(signal.SIGSTOP)
            time.sleep(0.3)
            viewer.send_signal(signal.SIGCONT)
            return any(is_red() or time.sleep(0.01) for _ in range(20))

        eventually(lambda: not is_red())
        dropped = server.scrape()("tactus_client_dropped_frames_total")
        eventually(red_after_a_hitch)
        eventually(lambda: not is_red())
        eventually(lambda: server.scrape()("tactus_client_dropped_frames_total") > dropped + 5)

    def test_it_watches_a_lockstep_match_and_then_plays_its_recording(self):
        recordings = self.folder / "recordings"
        with Server("--mode", "lockstep", "--record", recordings) as server, Bots(server, "--count", "2") as bots:
            eventually(lambda: server.scrape()("tactus_clients") == 2)
            viewer = self.view("--server", server.address, "--spectate")
            eventually(lambda: self.screen.middle_of(ROCK))
            self.assertEqual(server.scrape()("tactus_spectators"), 1)
            eventually(lambda: server.scrape()("tactus_ticks_total") > 400)
            bots.stop()
            self.assertEqual(viewer.wait(30), 0)
            self.assertIn("every player left", viewer.stderr.read())
            self.assertEqual(server.stop(), 0)

        self.view(*recordings.iterdir())
        eventually(lambda: self.screen.middle_of(ROCK))

        def stage():
            pixels = self.screen.pixels()
            return [pixels[4 * WIDTH * row + 40:4 * (WIDTH * row + HEIGHT)] for row in range(10, HEIGHT - 10)]

        def is_still():
            before = stage()
            time.sleep(0.3)
            return stage() == before

        self.screen.do("key", "space")
        eventually(is_still)
        paused = stage()
        self.screen.do("key", "Right")
        eventually(lambda: stage() != paused)

    def test_it_says_why_it_cannot_start(self):
        no_display = {name: value for name, value in ENVIRONMENT.items() if "DISPLAY" not in name}
        with Server() as server:
            for arguments, environment, code, words in (
                    (["--server", "nonsense"], self.screen.environment, 2, "HOST:PORT"),
                    ([os.devnull], self.screen.environment, 1, os.devnull),
                    (["--server", server.address, "--spectate"], self.screen.environment, 1, "no such room"),
                    (["--server", server.address], no_display, 1, "cannot open a window")):
                result = subprocess.run([VIEWER, *arguments], env=environment, capture_output=True, text=True,
                                        timeout=60)
                self.assertEqual(result.returncode, code, result.stderr)
                self.assertIn(words, result.stderr)
