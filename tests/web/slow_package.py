"""The npm package and the C++ SDK for browsers, as a studio gets them. scripts/web must have run."""
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

from browser import Browser
from pages import serve
from support import BUILD, ROOT, eventually, run

MIRROR = BUILD / "tests/mirror"
TOOLS = ROOT / "web/node_modules"
EXAMPLES = re.findall(r"```js\n(.*?)```", (ROOT / "docs/web.md").read_text(), re.S)


class Installed(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "package.json").write_text('{"type": "module"}')
        self.npm("install", *BUILD.glob("tactus-*.tgz"), TOOLS / "ws")

    def npm(self, *arguments):
        run("npm", *arguments, "--no-audit", "--no-fund", cwd=self.folder)

    def test_its_own_tests_pass_under_node(self):
        shutil.copy(ROOT / "tests/web/package.test.js", self.folder)
        (self.folder / "mirror.json").write_text(run(MIRROR, "schema"))
        with serve(program=[MIRROR]) as server:
            output = run("node", "--test", "--test-reporter", "tap", cwd=self.folder, timeout=600,
                         env=os.environ | {"SERVER": server.web, "ADMIN": server.admin})
        self.assertIn("# fail 0", output)

    def test_the_manuals_first_example_plays_as_a_plain_module_and_under_a_bundler(self):
        self.assertLess(len(EXAMPLES[0].splitlines()), 20)
        (self.folder / "main.js").write_text(EXAMPLES[0])
        page = '<!doctype html><link rel=icon href=data:,>{}<canvas></canvas><script type=module src=main.js></script>'
        (self.folder / "index.html").write_text(page.format(""))
        self.npm("install", "vite@8.3.4")
        run("npx", "vite", "build", cwd=self.folder)
        (self.folder / "index.html").write_text(page.format(
            '<script type=importmap>{"imports": {"tactus": "./node_modules/tactus/dist/tactus.js"}}</script>'))
        with Browser() as browser:
            for root in self.folder, self.folder / "dist":
                with serve("--game", "arena", root=root) as server:
                    browser.open(server.web)
                    eventually(lambda: browser.evaluate("""document.querySelector("canvas").getContext("2d")
                        .getImageData(0, 0, 400, 400).data.some(Boolean)"""))
                    self.assertEqual(browser.errors(), [])
                    browser.open("about:blank")

    def test_a_games_types_catch_wrong_names_and_values_at_compile_time(self):
        (self.folder / "mirror.ts").write_text(run(MIRROR, "schema", "--format", "typescript"))
        (self.folder / "main.ts").write_text("""
            import { connect, type Entity } from "tactus";
            import { type Game, types } from "./mirror.js";
            const client = await connect({ types, predict(step) {
              if (step.own?.kind === "rider") step.edit(step.own, { gold: step.controls.speed });
            } });
            const frame = client.frame();
            const thing: Entity<Game, "everything"> = frame.ofKind("everything")[0];
            const colour: "red" | "green" | "blue" = thing.fields.stacks[0].colour;
            for (const event of frame.events) if (event.name === "everything") client.send("everything", event.fields);
            client.setControls({ speed: frame.column("rider", "gold")[0], pay: colour === "red" });
            frame.ofKind("cow");
            frame.ofKind("rider")[0].fields.level;
            thing.fields.far.z;
            client.setControls({ pay: 1 });
            client.send("everything", { ...thing.fields, colour: "pink" });
            client.send("everything");""")
        result = subprocess.run([TOOLS / ".bin/tsc", "--noEmit", "--strict", "--target", "es2022", "--module",
                                 "nodenext", "main.ts"], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(re.findall(r"^(\S+)\((\d+),", result.stdout, re.M),
                         [("main.ts", str(line)) for line in range(12, 18)], result.stdout)


class Starter(unittest.TestCase):
    def test_its_game_compiles_into_a_page_that_plays_in_lockstep(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "examples/starter", folder / "coins", ignore=lambda *_: ["build"])
        commands = re.search(r"```sh\n([^`]*emcmake[^`]*)```", (ROOT / "docs/web.md").read_text())[1]
        run("bash", "-ec", commands, cwd=folder / "coins", env=os.environ | {"TACTUS": str(ROOT)})
        with serve("--mode", "lockstep", root=folder / "coins/build-web",
                   program=[BUILD / "examples/starter/coins"]) as server, Browser() as browser:
            browser.open(server.web)
            eventually(lambda: browser.texts("#status") not in ([], ["Connecting"]))
            self.assertRegex(browser.texts("#status")[0], r"^Score: \d+$")  # a coin may lie where the runner starts
            browser.act({"type": "key", "actions": [{"type": "keyDown", "value": "d"}]})
            eventually(lambda: server.scrape()("tactus_client_delay_seconds_count") >= 4)
            self.assertEqual(server.scrape()("tactus_desyncs_total"), 0)
