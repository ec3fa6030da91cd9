"""What release 0.1 wrote, read and offered still holds for today's binary."""
import base64
import json
import pathlib
import tempfile
import time
import unittest

from observe import FIXTURES, KEYS, SECRETS, Backend, json_facts, observe, sign, unpadded_base64
from support import BINARY, Bots, Server, eventually, tactus

# The config file names the key file by a relative path.
AMONG_FIXTURES = ("env", "-C", FIXTURES, pathlib.Path(BINARY).resolve())


def signature_of(body):
    return sign(b"tactus-result\n" + body)


class Release(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_its_recordings_replay_to_the_same_end(self):
        for game in ("arena", "skirmish", "swarm"):
            with self.subTest(game):
                result = tactus("replay", FIXTURES / f"{game}.tactus")
                self.assertEqual(result.returncode, 0, result.stderr)
                for line in (FIXTURES / f"{game}.replay.txt").read_text().splitlines():
                    self.assertIn(line, result.stdout.splitlines())

    def test_its_config_file_sets_a_server_and_its_bots(self):
        with Server("--config", "config.toml", program=AMONG_FIXTURES) as server:
            with Bots(server, "--config", "config.toml", program=AMONG_FIXTURES) as bots:
                eventually(lambda: server.scrape()("tactus_clients") == 4)
                eventually(lambda: sorted(room["players"] for room in server.rooms()) == [1, 3])
                eventually(lambda: server.scrape()("game_wanderers") == 2 * 5)
                self.assertAlmostEqual(server.last("tactus_tick_budget_seconds"), 1001 / 60000)
                server.process.terminate()
                eventually(lambda: "draining" in server.log())
                self.assertEqual(bots.stop()["connected"], 4)
            server.stop()
        entries = {entry["message"]: entry for entry in map(json.loads, server.log().splitlines())}
        self.assertEqual((entries["serving"]["access"], entries["serving"]["threads"]), ("tokens", 3))
        self.assertEqual(entries["draining"]["seconds"], 120)

    def test_its_config_file_sets_a_token(self):
        before = time.time()
        token = tactus("token", "--config", FIXTURES / "config.toml", "--key-file", KEYS).stdout.strip()
        signed, signature = token.rsplit(".", 1)
        claims = json.loads(base64.urlsafe_b64decode(signed.split(".")[1] + "=="))
        self.assertEqual(signature, sign(signed.encode()))
        self.assertEqual(claims["aud"], "eu-1")
        self.assertTrue(before + 599 <= claims["exp"] <= time.time() + 602, claims)

    def test_its_token_and_every_key_of_its_key_file_admit_and_no_comment_does(self):
        def failures(*credentials):
            joins = server.log().count(" joined ")
            with Bots(server, "--count", "1", *credentials) as bots:
                eventually(lambda: server.log().count(" joined ") > joins or bots.process.poll() is not None)
                return bots.stop()["failures"]

        def signed_with(secret):
            (self.folder / "key").write_text(secret)
            return "--key-file", self.folder / "key", "--audience", "eu-1"

        self.assertEqual(len(SECRETS), 3)
        with Server("--key-file", KEYS, "--audience", "eu-1", "--max-load", "1") as server:
            self.assertEqual(failures("--token", (FIXTURES / "public-test-token.txt").read_text().strip()), {})
            self.assertIn('joined room="final" player="ada"', server.log())
            for secret in SECRETS:
                self.assertEqual(failures(*signed_with(secret)), {}, secret)
            self.assertEqual(failures(*signed_with(KEYS.read_text().splitlines()[0].lstrip("# "))), {"wrong_key": 1})

    def test_a_result_is_posted_and_signed_as_it_was(self):
        old_body = (FIXTURES / "result-body.json").read_bytes()
        old_headers = dict(line.split(": ") for line in (FIXTURES / "result-headers.txt").read_text().splitlines())
        self.assertEqual(old_headers["Tactus-Signature"], signature_of(old_body))

        with Backend() as backend, Server("--config", FIXTURES / "config-list.toml", "--key-file", KEYS, "--audience",
                                          "eu-1", "--record", self.folder, "--result-url", backend.url) as server:
            with Bots(server, "--count", "1", "--room", "final", "--key-file", KEYS, "--audience", "eu-1"):
                path, headers, body = backend.posts.get(timeout=60)
        self.assertEqual((path, headers["Content-Type"]), ("/results", old_headers["Content-Type"]))
        self.assertEqual(headers["Tactus-Signature"], signature_of(body))
        old, new = json.loads(old_body), json.loads(body)
        self.assertEqual(json_facts("post", [old]) - json_facts("post", [new]), set())
        for key in ("version", "server", "room", "reason"):
            self.assertEqual(new[key], old[key], key)
        self.assertEqual(json.loads(new["result"]).keys(), json.loads(old["result"]).keys())
        self.assertEqual(new["result_base64"], unpadded_base64(new["result"].encode()))
        self.assertTrue(new["id"] and pathlib.Path(new["recording"]).is_file(), new)

    def test_all_that_it_offered_to_scripts_is_still_there(self):
        lines = (FIXTURES / "surface.txt").read_text().splitlines()
        released = {line for line in lines if line and not line.startswith("#")}
        self.assertEqual({fact.split()[0] for fact in released}, {"csv", "exit", "flag", "json", "metric", "route"})
        missing = sorted(released - observe())
        self.assertFalse(missing, "\n".join(["These no longer hold:", *missing]))
