"""What `scripts/package clients` makes, and a .NET program that uses it."""
import functools
import os
import pathlib
import shutil

from support import BINARY, BUILD, ROOT, run

DOTNET = ROOT / "scripts/dotnet"


@functools.cache
def make_packages():
    return [pathlib.Path(line) for line in run(ROOT / "scripts/package", "clients").splitlines()]


def package(pattern):
    [found] = [path for path in make_packages() if path.match(pattern)]
    return found


def unpack(pattern, folder):
    """Returns the one folder that is in the archive."""
    into = folder / package(pattern).stem
    shutil.unpack_archive(package(pattern), into)
    return next(into.iterdir())


class DotnetChecks:
    """tests/dotnet/checks, built in a folder outside the checkout from the NuGet and Unity packages."""

    def __init__(self, folder):
        self.project = pathlib.Path(shutil.copytree(ROOT / "tests/dotnet/checks", folder / "checks"))
        run("cmake", "--build", BUILD, "--target", "awkward", "mirror")
        games = {game: [BINARY, "schema", "--game", game] for game in ("arena", "hockey", "swarm")}
        for game, command in (games | {game: [BUILD / "tests" / game, "schema"]
                                       for game in ("awkward", "mirror")}).items():
            (self.project / f"{game}.cs").write_text(run(*command, "--format", "csharp"))
        shutil.copy(unpack("org.tactus.client-*.tgz", folder) / "Runtime/TactusWorld.cs", self.project)
        run(DOTNET, "build", self.project, "--configuration", "Release", "--output", self.project / "out",
            "--source", package("*.nupkg").parent, env=os.environ | {"NUGET_PACKAGES": str(folder / "nuget")})
        self.native = self.project / "out/runtimes/linux-x64/native/libtactus_c.so"
        self.own_library = shutil.copy(self.native, folder)

    def command(self, *arguments, library=None):
        shutil.copy(library or self.own_library, self.native)
        return [DOTNET, self.project / "out/Checks.dll", *arguments]
