"""Replays the same recordings under other compilers, optimisation levels and processors."""
import os
import platform
import subprocess
import unittest

from support import ROOT, run, tactus

BUILDS = ROOT / "build-portability"


def arm64_libraries():
    """Unpacks Debian's ARM64 builds beside the test, without adding that architecture to the system."""
    folder = BUILDS / "arm64-libraries"
    libraries = folder / "usr/lib/aarch64-linux-gnu"
    if not (libraries / "libzstd.a").exists():
        (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
        apt = ["apt-get", "-qq", "-o", "APT::Architecture=arm64", "-o", "APT::Architectures=arm64", "-o",
               f"Dir::State::Lists={folder}/lists", "-o", "Dir::State::status=/dev/null", "-o", f"Dir::Cache={folder}"]
        subprocess.run([*apt, "update"], capture_output=True)
        for package in ("libprotobuf-dev", "libzstd-dev"):
            run(*apt, "download", package, cwd=folder)
            run("dpkg-deb", "--extract", next(folder.glob(package + "_*.deb")), folder)
    return libraries


class Portability(unittest.TestCase):
    def check(self, name, compiler, flags, *more, launcher=()):
        build = BUILDS / name
        run("cmake", "-S", ROOT / "tests/portability", "-B", build, "-G", "Ninja", f"-DCMAKE_CXX_COMPILER={compiler}",
            f"-DCMAKE_CXX_FLAGS={flags}", *more)
        run("cmake", "--build", build, "--parallel", os.cpu_count())
        recordings = sorted((ROOT / "tests/fixtures").glob("*.tactus"))
        self.assertGreaterEqual(len(recordings), 3)
        for recording in recordings:
            final_hash = run(*launcher, build / "replay", recording).strip()
            self.assertIn(f"final hash {final_hash}\n", tactus("replay", recording).stdout)
            print(name, recording.name, final_hash)

    def test_gcc_without_optimisation(self):
        self.check("gcc-O0", "g++", "-O0")

    def test_gcc_with_every_instruction_of_this_processor(self):
        self.check("gcc-O3", "g++", "-O3 -march=native")

    def test_clang_with_every_instruction_of_this_processor(self):
        self.check("clang-O3", "clang++", "-O3 -march=native")

    @unittest.skipIf(platform.machine() == "aarch64", "the other tests have run on ARM64")
    def test_arm64(self):
        self.check("arm64", "aarch64-linux-gnu-g++", "-O3",
                   "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
                   f"-DCMAKE_EXE_LINKER_FLAGS=-static -L{arm64_libraries()}", launcher=["qemu-aarch64"])
