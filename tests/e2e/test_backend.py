"""The backend API over HTTP, held to its OpenAPI description."""
import pathlib
import socket
import tempfile
import unittest
import urllib.parse
import urllib.request

import yaml
from stand_in_backend import KEY, Api
from support import ROOT, Bots, Server, eventually, tactus

DESCRIPTION = yaml.safe_load((ROOT / "docs/backend-api.yaml").read_text())


class BackendApi(unittest.TestCase):
    def setUp(self):
        self.key_file = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()), "key")
        self.key_file.write_text(KEY)
        self.server = self.enterContext(Server("--key-file", self.key_file, "--audience", "eu-1", "--max-load", "1",
                                               "--backend", "127.0.0.1:0"))
        self.api = Api(self.server, audience="eu-1")

    def call(self, route, **body):
        status, reply = self.api(route, **body)
        operation = DESCRIPTION["paths"]["/v1/" + route]["post"]
        schema = DESCRIPTION["components"]["schemas"]["Reply"]
        self.assertIn(str(status), operation["responses"])
        self.assertIn(reply["status"], schema["properties"]["status"]["enum"])
        self.assertLessEqual(set(reply), set(schema["properties"]))
        return status, reply["status"]

    def test_each_route_takes_the_example_of_its_description(self):
        replies = {}
        for path, methods in DESCRIPTION["paths"].items():
            example = methods["post"]["requestBody"]["content"]["application/json"]["example"]
            if "heir" in example:
                example["heir"] = self.server.address
            replies[path] = self.call(path.removeprefix("/v1/"), **example)
        # The samples take no messages, nobody has come, and there is no data folder.
        self.assertEqual(list(replies.values()), [(200, "done"), (400, "invalid"), (404, "no_such_player"),
                                                  (500, "store_failed"), (422, "unusable_save"), (409, "not_moved"),
                                                  (200, "done"), (200, "done")])
        self.assertEqual(self.server.process.wait(timeout=60), 0)

    def test_a_player_is_kicked_from_a_room_that_was_opened_for_them(self):
        room = '"../a b?é'
        self.assertEqual(self.call("open-room", room=room), (200, "done"))
        self.assertEqual(self.call("open-room", room=room), (200, "already_done"))
        token = tactus("token", "--key-file", self.key_file, "--audience", "eu-1", "--room", room, "--player", "ada")
        self.enterContext(Bots(self.server, "--token", token.stdout.strip()))
        eventually(lambda: "joined" in self.server.log())
        self.assertEqual(self.call("kick", room=room, player="ada"), (200, "done"))
        eventually(lambda: 'reason="kicked"' in self.server.log())
        self.assertEqual(self.call("close-room", room=room), (200, "done"))
        self.assertEqual(self.call("open-room", room=room), (409, "already_ended"))

    def test_bad_requests_are_told_why(self):
        def refusal(request):
            status, reply = self.api.send(request)
            return f"{status} {reply['error']}"

        request = self.api.sign("/v1/kick", b'{"room": "nowhere", "player": "ada"}')
        self.assertRegex(refusal(request), '404 no room named "nowhere"')
        self.assertRegex(refusal(request), "401 .*replay")
        self.assertRegex(refusal(urllib.request.Request(self.api.url + "/v1/drain", b"{}")), "401 .*not signed")
        self.assertRegex(refusal(self.api.sign("/v1/kick", bytes(3_000_000))), "413 .*at most 131072 bytes")
        self.assertRegex(refusal(self.api.url + "/metrics"), "405 .*POST")
        self.assertEqual(self.server.scrape()("tactus_backend_requests_total", "unauthorized"), 2)

    def test_callers_who_stall_keep_nobody_out(self):
        address = urllib.parse.urlsplit(self.api.url)
        for _ in range(600):
            self.enterContext(socket.create_connection((address.hostname, address.port))).sendall(b"POST /v1/")
        self.assertEqual(self.call("open-room", room="a"), (200, "done"))

    def test_its_key_is_replaced_without_a_restart(self):
        self.key_file.write_text(32 * "n")
        eventually(lambda: "keys reloaded" in self.server.log())
        self.assertEqual(self.call("open-room", room="a"), (401, "unauthorized"))
        self.api.key = 32 * "n"
        self.assertEqual(self.call("open-room", room="a"), (200, "done"))

    def test_it_needs_a_key(self):
        result = tactus("serve", "--backend", "127.0.0.1:0")
        self.assertEqual((result.returncode, "--backend needs --key-file" in result.stderr), (2, True))
