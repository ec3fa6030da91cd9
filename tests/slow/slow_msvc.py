"""Stands in for MSVC, which cannot run here, with what other compilers can tell of its rules."""
import json
import pathlib
import shlex
import tempfile
import unittest

from support import ROOT, run

SOURCES = [path for target in ("core", "proto", "client-sdk") for path in (ROOT / target).rglob("*.[ch]pp")]


class Msvc(unittest.TestCase):
    def test_cmake_gives_a_compiler_with_its_command_line_no_flag_of_gccs(self):
        with tempfile.TemporaryDirectory() as folder:
            (compiler := pathlib.Path(folder) / "clang-cl").symlink_to("/usr/bin/clang")
            run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_MT=true",
                "-DCMAKE_RC_COMPILER=llvm-rc", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *(f"-DCMAKE_{name}_COMPILER={compiler}" for name in ("C", "CXX")))
            commands = json.loads((pathlib.Path(folder) / "compile_commands.json").read_text())
            self.assertNotIn("version-script", (pathlib.Path(folder) / "build.ninja").read_text())
        flags = {flag for command in commands for flag in shlex.split(command["command"])}
        self.assertIn("/fp:precise", flags)
        self.assertEqual({flag for flag in flags if flag.startswith(("-W", "-f", "-m"))}, set())

    def test_no_extension_of_gccs_is_used_unless_that_is_the_compiler(self):
        for path in SOURCES:
            with self.subTest(path):
                self.assertNotRegex(path.read_text(), r"(?s)\A(?!.*#ifdef __(GNUC|wasm)__).*"
                                                      r"(__builtin_|__attribute__|__int128|\basm\b|\bssize_t\b)")

    def test_no_iterator_of_an_array_or_a_string_view_is_taken_for_a_pointer(self):
        run(ROOT / "scripts/cross", "linux")
        build = ROOT / "build-linux/client"
        commands = json.loads(run("ninja", "-C", build, "-t", "compdb"))
        batches = [command["command"] for command in commands if command["file"].endswith("_cxx.cxx")]
        self.assertGreater(len(batches), 5)
        with tempfile.TemporaryDirectory() as folder:
            for command in batches:
                words = shlex.split(command)
                run(*words[:words.index("-MD")], "-O0", "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY",
                    "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW", "-c", words[-1], "-o", f"{folder}/batch.o",
                    cwd=build)
