"""The self-contained libraries for Linux and macOS, and the other packages that hold them."""
import json
import os
import pathlib
import re
import shutil
import tempfile
import unittest

from container import ENGINE, engine
from packages import package, unpack
from support import BUILD, ROOT, Server, run

DECLARED = re.findall(r"^TACTUS_API .*?(\w+)\(", (ROOT / "client-sdk/include/tactus/tactus.h").read_text(), re.M)
GLIBC = {"ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0"}


class InAFolder(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def conda(self, name):
        run("micromamba", "create", "--yes", "--prefix", self.folder / "conda", "--channel", "conda-forge", name)
        return self.folder / "conda"

    def assert_walked(self, output):
        report = json.loads(output)
        self.assertEqual(report["ending"], "none")
        self.assertGreater(report["walked"], 1)


class Linux(InAFolder):
    def setUp(self):
        super().setUp()
        self.sdk = unpack("*-linux-x64.tar.gz", self.folder)
        self.player = self.sdk / "lib/player"
        run(run(ROOT / "scripts/find-tool", "zig").strip(), "cc", "-O2", "-target", "x86_64-linux-gnu.2.28",
            ROOT / "examples/clients/player.c", f"-I{self.sdk}/include", f"-L{self.sdk}/lib", "-ltactus_c",
            "-Wl,-rpath,$ORIGIN", "-o", self.player)

    def assert_self_contained(self, library):
        self.assertCountEqual(run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split(), DECLARED)
        listing = run("objdump", "--private-headers", library)
        self.assertLessEqual(set(re.findall(r"NEEDED +(\S+)", listing)), GLIBC)
        self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", listing))), 28)

    def test_each_exports_only_the_api_and_needs_only_glibc_2_28(self):
        for folder in ("lib", "samples"):
            self.assert_self_contained(self.sdk / folder / "libtactus_c.so")

    @unittest.skipUnless(ENGINE and shutil.which("micromamba"), "needs Podman or Docker, and micromamba")
    def test_it_plays_in_a_container_that_has_only_glibc_2_28(self):
        [glibc] = self.conda("sysroot_linux-64=2.28").glob("*/sysroot/lib64")
        (root := self.folder / "root/lib64").mkdir(parents=True)
        for file in [*(glibc / name for name in GLIBC), self.sdk / "lib/libtactus_c.so", self.player]:
            shutil.copy(file, root)
        engine("import", shutil.make_archive(self.folder / "bare", "tar", root.parent), "localhost/tactus-test-bare")
        self.addCleanup(engine, "rmi", "localhost/tactus-test-bare")
        with Server() as server:
            self.assert_walked(engine("run", "--rm", "--network", "host", "localhost/tactus-test-bare", "/lib64/player",
                                      server.address, "2").stdout)

    @unittest.skipUnless(shutil.which("micromamba"), "needs micromamba")
    def test_it_plays_in_a_process_that_has_another_protobuf(self):
        other = self.conda("libprotobuf>=5") / "lib/libprotobuf.so"
        environment = os.environ | {"LD_PRELOAD": str(other), "LD_DEBUG": "bindings", "LD_BIND_NOW": "1",
                                    "LD_DEBUG_OUTPUT": str(self.folder / "bindings")}
        with Server() as server:
            self.assert_walked(run(self.player, server.address, "2", env=environment))
        bindings = re.findall(r"binding file (\S+) .* to (\S+)", next(self.folder.glob("bindings.*")).read_text())
        self.assertIn(str(other), {user for user, _ in bindings})
        self.assertLessEqual({pathlib.Path(used).name for user, used in bindings if "tactus_c" in user},
                             {*GLIBC, "libtactus_c.so"})

    def test_the_starter_builds_into_such_a_library_and_plays_in_lockstep(self):
        starter = shutil.copytree(ROOT / "examples/starter", self.folder / "coins", ignore=lambda *_: ["build"])
        run("cmake", "-S", starter, "-B", starter / "build", "--toolchain", ROOT / "build-linux/sdk/toolchain.cmake")
        run("cmake", "--build", starter / "build")
        self.assert_self_contained(library := starter / "build/coins_c/libtactus_c.so")

        run("/usr/bin/python3", "-m", "venv", self.folder / "venv")
        run(self.folder / "venv/bin/pip", "install", "--no-index", package("*manylinux*.whl"))
        script = """if True:
            import sys, time, tactus
            if sys.argv[2:]: tactus.load(sys.argv[2])
            with tactus.Client(sys.argv[1]) as client:
                while client.state != "closed" and client.frame().verified_tick < 180: time.sleep(0.01)
                print(client.ending.reason if client.ending else client.stats["desyncs"])"""
        with Server("--mode", "lockstep", program=[BUILD / "examples/starter/coins"]) as server:
            play = [self.folder / "venv/bin/python", "-c", script, server.address]
            self.assertEqual([run(*play, timeout=60), run(*play, library, timeout=60)], ["needs_game\n", "0\n"])


class Macos(InAFolder):
    def test_each_is_for_arm64_exports_only_the_api_and_leaves_no_symbol_undefined(self):
        sdk = unpack("*-macos-arm64.tar.gz", self.folder)
        for library in (sdk / "lib/libtactus_c.dylib", sdk / "samples/libtactus_c.dylib"):
            headers = run("llvm-objdump", "--macho", "--private-headers", library)
            self.assertRegex(headers, "(?s)ARM64.*NOUNDEFS.*TWOLEVEL.*LC_CODE_SIGNATURE")
            self.assertEqual(re.findall(r"name (\S+\.dylib)", headers),
                             ["@rpath/libtactus_c.dylib", "/usr/lib/libSystem.B.dylib"])
            self.assertNotIn("flat-namespace", run("llvm-objdump", "--macho", "--bind", "--lazy-bind", library))
            exports = run("llvm-objdump", "--macho", "--exports-trie", library)
            self.assertCountEqual(re.findall(r"^0x\w+ +_(\S+)", exports, re.M), DECLARED)


class Unity(InAFolder):
    def test_its_package_has_the_version_a_meta_for_everything_and_a_library_for_each_desktop(self):
        folder = unpack("org.tactus.client-*.tgz", self.folder)
        manifest = json.loads((folder / "package.json").read_text())
        self.assertEqual(folder.name, "package")
        self.assertEqual(package("org.*.tgz").name, "{name}-{version}.tgz".format(**manifest))
        metas = [pathlib.Path(f"{path}.meta").read_text() for path in folder.rglob("*") if path.suffix != ".meta"]
        self.assertEqual(len({re.search(r"guid: (\w{32})\n", meta)[1] for meta in metas}), len(metas))
        self.assertCountEqual(re.findall(r"Standalone: (\w+)", "".join(metas)), ["Linux64", "OSXUniversal", "Win64"])
