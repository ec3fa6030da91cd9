import base64
import hashlib
import hmac
import json
import pathlib
import re
import tempfile
import time
import unittest

from support import ROOT, Bots, Server, tactus


class Options(unittest.TestCase):
    def write(self, content):
        path = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())) / "file"
        path.write_bytes(content.encode())
        return str(path)

    def assert_misuse(self, result, *phrases):
        self.assertEqual(result.returncode, 2, result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def test_a_wrong_option_exits_2_naming_it_and_what_is_allowed(self):
        for arguments, *phrases in [
            ("serve --tick-rate 0", "--tick-rate", "from 1 to 1000"),
            ("serve --send-rate 61", "--send-rate", "60"),
            ("serve --room-size many", "--room-size", "whole number from 1 to 1000"),
            ("serve --game chess", "--game", "swarm"),
            ("serve --listen 7777", "--listen", "HOST:PORT"),
            ("serve --tickrate 30", "--tickrate", "did you mean --tick-rate"),
            ("serve --set busy_ms", "--set", "KEY=VALUE"),
            ("serve --set busy=1", "busy", "busy_ms"),
            ("serve --set wanderers=-1", "wanderers", "from 0 to 100000"),
            ("serve --key-file /no/such/file", "--key-file", "No such file"),
            ("serve --tick-rate", "--tick-rate"),
            ("bots --link modem", "--link", "lan, broadband, wifi, bad"),
            ("bots --count 0", "--count", "from 1 to 10000"),
            ("bots --token nonsense", "token", "JWT"),
            ("token --player ada", "--key-file"),
            ("play", "play", "serve, bots"),
            ("", "serve, bots"),
        ]:
            with self.subTest(arguments):
                self.assert_misuse(tactus(*arguments.split()), *phrases)

    def test_a_public_address_needs_a_key_or_open(self):
        self.assert_misuse(tactus("serve", TACTUS_LISTEN="0.0.0.0:7777"), "--key-file", "--open")

    def test_flags_win_over_the_environment_and_that_over_the_file(self):
        config = self.write("\ufefftick_rate = 10\r\ncount = 3\r\n[set]\r\nwanderers = 5\r\n")
        for flags, environment, rate in [([], {}, 10), ([], {"TACTUS_TICK_RATE": "20"}, 20),
                                         (["--tick-rate=40"], {"TACTUS_TICK_RATE": "20"}, 40)]:
            with Server("--config", config, *flags, **environment) as server:
                self.assertAlmostEqual(server.scrape()("tactus_tick_budget_seconds"), 1 / rate)

    def test_a_wrong_option_of_the_game_is_refused_with_its_line_and_the_nearest_key(self):
        with tempfile.NamedTemporaryFile() as file:
            file.write(b"\xef\xbb\xbfpin-cpus = [0, 1]\r\n[set]\r\nresting = 1\r\nwanderes = 5\r\n")
            file.flush()
            self.assertRegex(tactus("serve", "--config", file.name).stderr,
                             "line 4: .*wanderes.*did you mean wanderers")

    def test_a_wrong_value_names_where_it_came_from(self):
        self.assert_misuse(tactus("serve", TACTUS_OPEN="maybe"), "TACTUS_OPEN", "true or false")
        self.assert_misuse(tactus("serve", "--config", self.write("\nroom-size = 0")), "line 2", "room-size")
        self.assert_misuse(tactus("serve", "--config", self.write("\n\nroom-sise = 2")), "line 3", "room-size?")
        self.assert_misuse(tactus("serve", "--config", self.write("room-size: 2")), "line 1", "TOML")

    def test_a_config_file_may_state_its_version(self):
        for quote in ("", '"'):
            config = self.write(f"version = {quote}1{quote}")
            self.assertEqual(tactus("token", "--key-file", self.write("k" * 32), "--config", config).returncode, 0)
            config = self.write(f"\nversion = {quote}2{quote}")
            self.assert_misuse(tactus("serve", "--config", config), "line 2", "version 1")

    def test_a_variable_that_names_no_option_gets_a_warning_with_the_nearest(self):
        self.assertRegex(tactus("keygen", TACTUS_TICKRATE="30").stderr, "warning.*TACTUS_TICKRATE.*TACTUS_TICK_RATE")
        with Server(TACTUS_TICKRATE="30", TACTUS_LOG_FORMAT="json") as server:
            warning, = (entry for entry in map(json.loads, server.lines) if entry["level"] == "warning"
                        and "variable" in entry)
        self.assertEqual((warning["variable"], warning["nearest"]), ("TACTUS_TICKRATE", "TACTUS_TICK_RATE"))

    def test_the_variables_of_other_commands_and_of_kubernetes_get_none(self):
        names = ("SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_GAME", "PORT", "PORT_7777_UDP_ADDR", "COUNT")
        done = tactus("keygen", TACTUS_EU_PORT="udp://10.0.0.1:7777", **{"TACTUS_" + name: "1" for name in names})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(tactus("keygen", TACTUS_ADMIN_PORT="9000").stderr, 'nearest="TACTUS_ADMIN"')

    def test_a_comment_after_a_key_is_part_of_it_and_a_warning_says_so(self):
        key = "k" * 32 + " # old key"
        keys = self.write(f"# current\n{key}\n")
        done = tactus("token", "--key-file", keys)
        text, signature = done.stdout.strip().rsplit(".", 1)
        self.assertEqual(base64.urlsafe_b64decode(signature + "=="), hmac.digest(key.encode(), text.encode(), "sha256"))
        with Server("--key-file", keys) as server:
            for output in (done.stderr, server.log()):
                self.assertRegex(output, "warning.*part of the key")
                self.assertNotIn("k" * 32, output)
        self.assertEqual(tactus("token", "--key-file", self.write("k" * 16 + "#" + "k" * 16)).stderr, "")

    def test_leeway_admits_a_token_that_has_just_expired(self):
        def encode(data):
            return base64.urlsafe_b64encode(data).decode().rstrip("=")

        key = "k" * 32
        claims = json.dumps({"sub": "ada", "exp": int(time.time()) - 2})
        text = encode(b'{"alg":"HS256"}') + "." + encode(claims.encode())
        token = text + "." + encode(hmac.digest(key.encode(), text.encode(), "sha256"))
        for leeway, connected in [("0", 0), ("10m", 1)]:
            with Server("--key-file", self.write(key), "--token-leeway", leeway) as server:
                with Bots(server, "--token", token, "--seconds", "0.2") as bots:
                    self.assertEqual(bots.report()["connected"], connected)

    def test_a_token_is_a_standard_hs256_jwt_under_the_key_as_written(self):
        key = tactus("keygen").stdout
        self.assertNotEqual(key, tactus("keygen").stdout)
        token = tactus("token", "--key-file", self.write(key), "--player", "ada", "--room", "final", "--ttl", "10m",
                       "--claims", '{"match": {"map": "dune"}}').stdout.strip()
        header, payload, signature = (base64.urlsafe_b64decode(part + "==") for part in token.split("."))
        self.assertEqual(signature, hmac.digest(key.strip().encode(), token.rsplit(".", 1)[0].encode(), hashlib.sha256))
        self.assertEqual(json.loads(header)["alg"], "HS256")
        claims = json.loads(payload)
        self.assertAlmostEqual(claims.pop("exp"), time.time() + 600, delta=60)
        self.assertEqual(claims, {"sub": "ada", "room": "final", "match": {"map": "dune"}})

    def test_schema_prints_what_a_game_declares(self):
        schema = json.loads(tactus("schema", "--game", "arena").stdout)
        self.assertEqual([schema[key] for key in ("version", "game", "game_version", "max_rewind_seconds")],
                         [1, "arena", "1", 0.5])
        self.assertEqual(schema["buttons"], [{"name": "fire"}])
        self.assertEqual([kind["name"] for kind in schema["kinds"]], ["fighter", "pillar"])
        self.assertEqual(schema["kinds"][0]["fields"][2:], [
            {"name": "radius", "type": "scalar", "min": 0, "max": 4, "precision": 0.01},
            {"name": "heading", "type": "angle", "steps": 4096},
            {"name": "health", "type": "integer", "min": 0, "max": 3}])
        self.assertEqual(schema["player"][0]["max"], 2**32 - 1)
        self.assertIn("arena", tactus("schema", "--game", "arenna").stderr)

    def test_the_manual_has_every_option_with_the_default_that_the_help_gives(self):
        sections = re.split(r"^## (.*)\n", (ROOT / "docs/options.md").read_text(), flags=re.MULTILINE)
        tables = {title: dict(re.findall(r"^\| `(--[a-z-]+)` \| (.*?) ?\|", text, re.MULTILINE))
                  for title, text in zip(sections[1::2], sections[2::2])}
        plain = ("check", "replay", "diff", "schema", "health")
        for command, documented in [("serve", tables["serve"]), ("demo", tables["serve"] | tables["demo"]),
                                    ("bots", tables["bots"]), ("token", tables["keygen and token"]),
                                    *((name, tables[name]) for name in plain)]:
            lines = re.findall(r"^  --.*", tactus(command, "--help").stdout, re.MULTILINE)
            self.assertGreater(len(lines), 1)
            for line in lines:
                with self.subTest(command=command, option=line.split()[0]):
                    default = re.search(r"\(([^()]*)\)$|$", line)[1] or ""
                    self.assertEqual(documented[line.split()[0]].strip("`"), default)
