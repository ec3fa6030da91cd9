"""Builds the image and plays against it, with Podman or Docker."""
import json
import os
import pathlib
import re
import shutil
import subprocess
import unittest

from support import eventually, tactus

ENGINE = shutil.which("podman") or shutil.which("docker")
PODMAN = ENGINE is not None and ENGINE.endswith("podman")
IMAGE = "localhost/tactus-test"
# The host's network needs no bridge and no port mapping, so this runs inside other containers too.
LOCKED_DOWN = ["--network", "host", "--read-only", "--cap-drop", "all", "--no-healthcheck"]


def engine(*arguments, check=True):
    return subprocess.run([ENGINE, *arguments], capture_output=True, text=True, check=check, timeout=3600)


@unittest.skipUnless(ENGINE, "needs Podman or Docker")
class Container(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        root = pathlib.Path(__file__).parents[2]
        result = engine("build", *(["--format", "docker"] if PODMAN else []), "--network", "host", "-t", IMAGE, root,
                        check=False)
        assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]

    def test_it_does_not_start_open_by_itself(self):
        result = engine("run", "--rm", *LOCKED_DOWN, IMAGE, check=False)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "(?s)--key-file.*--open")

    def test_bots_outside_and_inside_play_against_it(self):
        name = f"tactus-test-{os.getpid()}"
        self.addCleanup(engine, "rm", "--force", name)
        engine("run", "--detach", "--name", name, *LOCKED_DOWN, IMAGE,
               "serve", "--open", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0")
        address, admin = eventually(lambda: re.search(r"udp://(\S+),.*http://(\S+)", engine("logs", name).stderr)).groups()
        self.assertNotEqual(engine("exec", name, "id", "-u").stdout.strip(), "0")
        self.assertEqual(engine("exec", "--env", f"TACTUS_ADMIN={admin}", name, "tactus", "health").stdout, "ok\n")

        bots = ["bots", "--server", address, "--seconds", "5", "--json"]
        for result in (tactus(*bots), engine("run", "--rm", *LOCKED_DOWN, IMAGE, *bots)):
            report = json.loads(result.stdout)
            self.assertEqual((report["connected"], report["disconnects"]), (10, 0))
            self.assertEqual(report["commands_confirmed"], report["commands_sent"])

        engine("stop", name)
        self.assertEqual(engine("inspect", "--format", "{{.State.ExitCode}}", name).stdout.strip(), "0")
