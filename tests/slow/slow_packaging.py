"""The starter, copied out of the checkout, builds and plays against each form of Tactus."""
import os
import pathlib
import shutil
import tempfile
import unittest

from container import ENGINE, IMAGE, LOCKED_DOWN, build_image, engine
from support import BUILD, ROOT, Bots, Server, run


class Packaging(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.starter = shutil.copytree(ROOT / "examples/starter", self.folder / "coins", ignore=lambda *_: ["build"])

    def build(self, source, *options):
        run("cmake", "-S", source, "-B", self.folder / "build", "-G", "Ninja", *options)
        run("cmake", "--build", self.folder / "build", "--parallel", os.cpu_count())
        return self.folder / "build"

    def play(self, *program):
        with Server(program=program) as server, Bots(server, "--seconds", "2", program=program) as bots:
            report = bots.report()
            self.assertEqual((report["connected"], report["disconnects"]), (10, 0))
            self.assertIn('game="coins"', server.scrape().text)
            self.assertEqual(server.stop(), 0)

    def build_test_and_play(self, *options):
        build = self.build(self.starter, *options)
        run("ctest", "--test-dir", build, "--no-tests=error")
        self.play(build / "coins")

    def test_from_an_install_prefix_that_was_moved(self):
        run("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        (self.folder / "first").rename(self.folder / "prefix")
        self.build_test_and_play(f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")

    def test_from_a_git_url(self):
        """Each source is compiled alone, as the presets' unity builds can hide a missing include."""
        commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        self.build_test_and_play(f"-DTACTUS_GIT_URL=file://{ROOT}", f"-DTACTUS_GIT_TAG={commit}",
                                 "-DCMAKE_BUILD_TYPE=None")

    @unittest.skipUnless(ENGINE, "needs Podman or Docker")
    def test_from_the_deb_on_a_clean_debian(self):
        run("cpack", "-B", self.folder, cwd=BUILD)
        script = """apt-get update && apt-get install -y --no-install-recommends /in/tactus_*.deb g++ cmake make &&
                    cmake -S /usr/share/tactus/starter -B /b && cmake --build /b -j 2 && ctest --test-dir /b &&
                    tactus --version && /b/coins demo --seconds 2"""
        output = run(ENGINE, "run", "--rm", "--network", "host", "--volume", f"{self.folder}:/in:ro",
                     "--env", "DEBIAN_FRONTEND=noninteractive", "docker.io/library/debian:bookworm-slim",
                     "sh", "-c", script)
        self.assertIn("20 of 20 connected", output)

    @unittest.skipUnless(ENGINE, "needs Podman or Docker")
    def test_in_an_image_of_its_own(self):
        build_image(ROOT, f"{IMAGE}-sdk", "--target", "sdk")
        build_image()
        build_image(self.starter, f"{IMAGE}-coins",
                    "--build-arg", f"SDK={IMAGE}-sdk", "--build-arg", f"RUNTIME={IMAGE}")
        output = engine("run", "--rm", *LOCKED_DOWN, f"{IMAGE}-coins", "demo", "--listen", "127.0.0.1:0", "--admin",
                        "127.0.0.1:0", "--seconds", "2").stdout
        self.assertIn("20 of 20 connected", output)
        self.assertIn("coins 1", engine("run", "--rm", *LOCKED_DOWN, f"{IMAGE}-coins", "--version").stdout)

    def test_a_c_project_needs_only_the_client_component(self):
        run("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(player C)
            find_package(tactus REQUIRED COMPONENTS client)
            add_executable(player {ROOT}/examples/clients/player.c)
            target_link_libraries(player tactus::c)""")
        build = self.build(self.folder, f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.assertNotRegex((build / "CMakeCache.txt").read_text(), "fmt_DIR|spdlog|httplib|prometheus")
        with Server() as server:
            run(build / "player", server.address, "1")
