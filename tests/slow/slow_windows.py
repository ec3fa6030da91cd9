"""The client SDK, built for Windows, plays under Wine against a Linux server."""
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

from packages import unpack
from support import ROOT, Bots, Server, run

PROGRAMS = ROOT / "build-windows/sdk/bin"
WINE = os.environ | {"WINEPREFIX": str(ROOT / "build-windows/wine"), "WINEDEBUG": "-all",
                     "WINEDLLOVERRIDES": "mscoree,mshtml="}


def wine(program, *arguments):
    done = subprocess.run(["wine", PROGRAMS / program, *arguments],
                          capture_output=True, text=True, env=WINE, timeout=300)
    assert done.stdout, done.stderr
    print(program, done.stdout.strip())
    return json.loads(done.stdout)


class Windows(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run([ROOT / "scripts/windows"], check=True)
        subprocess.run(["wineboot", "--init"], env=WINE, check=True, stderr=subprocess.DEVNULL)
        cls.addClassCleanup(subprocess.run, ["wineserver", "--kill"], env=WINE)

    def play(self, program, *options):
        with Server(*options) as server, Bots(server, "--count", "3"):
            report = wine(program, server.address, "10")
            metrics = server.scrape()
        self.assertEqual(report["ending"], "none")
        self.assertEqual(metrics("tactus_desyncs_total"), 0)
        self.assertEqual(metrics("tactus_disconnects_total"), metrics("tactus_disconnects_total", '"left"'))
        self.assertGreater(report["frames"], 100)
        return report

    def test_it_plays_arena_in_snapshot_mode(self):
        self.play("tactus-player.exe", "--game", "arena")

    def test_it_plays_skirmish_in_lockstep_without_a_desync(self):
        self.assertGreater(self.play("tactus-player.exe", "--game", "skirmish", "--mode", "lockstep")["commands"], 5)

    def test_a_c_program_plays_through_the_dll(self):
        self.assertGreater(self.play("tactus-c-player.exe")["walked"], 10)

    def test_the_packaged_library_links_by_its_import_library_and_plays_with_a_network_thread(self):
        with tempfile.TemporaryDirectory() as folder:
            sdk = unpack("*-windows-x64.zip", pathlib.Path(folder))
            source = (ROOT / "examples/clients/player.c").read_text().replace(
                "options.predict =", "options.network_thread = 1; options.predict =")
            run("x86_64-w64-mingw32-gcc-posix", "-xc", "-", "-xnone", sdk / "lib/tactus_c.lib", f"-I{sdk}/include",
                "-o", sdk / "lib/player.exe", input=source)
            self.assertGreater(self.play(sdk / "lib/player.exe")["walked"], 10)

    def test_a_port_where_nothing_listens_is_unreachable_and_no_error(self):
        with Server() as server:
            server.stop()
        self.assertEqual(wine("tactus-player.exe", server.address)["ending"], "unreachable")

    def test_the_dll_exports_only_the_api_and_needs_only_windows(self):
        listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", PROGRAMS / "tactus_c.dll"], text=True)
        exported = listing.split("[Ordinal/Name Pointer] Table\n")[1].split("\n\n")[0].splitlines()
        self.assertEqual([line for line in exported if "] tactus_" not in line], [])
        needed = {line.split()[-1].lower() for line in listing.splitlines() if "DLL Name" in line}
        self.assertLessEqual(needed, {"advapi32.dll", "kernel32.dll", "msvcrt.dll", "ws2_32.dll"})
