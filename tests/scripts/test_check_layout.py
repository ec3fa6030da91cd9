import pathlib
import subprocess
import tempfile
import unittest

SCRIPT = pathlib.Path(__file__).resolve().parents[2] / "scripts/check-layout"
SOUND = {
    "server/src/room/room.hpp": '#include "session/seat.hpp"\n// Mode::lockstep is only mentioned here.',
    "server/src/room/choose_replication.hpp": "return settings.is_lockstep();",
    "server/src/session/seat.hpp": '#include "util/ring.hpp"',
    "server/src/util/ring.hpp": "#include <mutex>",
    "server/src/platform/socket.cpp": "#include <sys/socket.h>",
    **{f"tests/full/{number}.cpp": "" for number in range(24)},
}


def check(files):
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            path = pathlib.Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return subprocess.run([SCRIPT, root], capture_output=True, text=True)


class Layout(unittest.TestCase):
    def test_a_sound_tree_passes_and_an_empty_one_does_not(self):
        self.assertEqual((check(SOUND).returncode, check({}).returncode), (0, 1))

    def test_each_kind_of_fault_is_named(self):
        for name, text, message in [
            ("tests/full/more.cpp", "", "tests/full holds 25 files"),
            ("server/src/util/late.cpp", '#include "room/room.hpp"', "cycle.*util/late.cpp includes room/room.hpp"),
            ("server/src/util/late.cpp", '#include "../room/room.hpp"', "Give the path from src/"),
            ("proto/src/util/ring.hpp", "", "included by the same name"),
            ("server/src/room/clock.cpp", "#include <unistd.h>", "<unistd.h>, which belongs in platform/"),
            ("client-sdk/src/render/view.cpp", "#include <thread>", "<thread>, which belongs in platform/"),
            ("server/src/session/seat.cpp", "\nif (options.mode == other) {}", "seat.cpp:2 depends on the mode"),
            ("client-sdk/src/session/session.cpp", '#include "lockstep/a.hpp"', "session.cpp:1 depends on the mode"),
        ]:
            with self.subTest(message):
                result = check(SOUND | {name: text})
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, message)
