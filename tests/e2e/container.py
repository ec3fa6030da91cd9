"""Builds and runs the image, with Podman or Docker."""
import os
import pathlib
import shutil
import subprocess

from support import Server

ENGINE = shutil.which("podman") or shutil.which("docker")
IMAGE = "localhost/tactus-test"
# The host's network needs no bridge and no port mapping, so this runs inside other containers too.
LOCKED_DOWN = ["--network", "host", "--read-only", "--cap-drop", "all", "--no-healthcheck"]


def engine(*arguments, check=True):
    return subprocess.run([ENGINE, *arguments], capture_output=True, text=True, check=check, timeout=3600)


def build_image(folder=pathlib.Path(__file__).parents[2], name=IMAGE, *options):
    result = engine("build", *(["--format", "docker"] if ENGINE.endswith("podman") else []), "--network", "host",
                    "-t", name, *options, folder, check=False)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]


class ContainedServer(Server):
    def __init__(self, limits, *arguments):
        self.name = f"tactus-test-{os.getpid()}"
        super().__init__("--open", *arguments,
                         program=[ENGINE, "run", "--name", self.name, *LOCKED_DOWN, *limits, IMAGE])

    def __exit__(self, *_):
        engine("rm", "--force", "--volumes", self.name)
        super().__exit__()
