"""The gateway's TCP port, with bots and plain sockets. tests/web has the browsers."""
import http.client
import json
import pathlib
import socket
import ssl
import tempfile
import unittest

from stand_in_backend import KEY, Api
from support import Bots, Server, eventually, fetch, run, tactus

UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13",
           "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}


def port_of(server):
    return "127.0.0.1", int(server.web.rsplit(":", 1)[1])


class Gateway(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.keys = ["--key-file", self.folder / "key"]
        self.keys[1].write_text(KEY)

    def serve(self, *arguments, web="127.0.0.1:0", **options):
        return self.enterContext(Server("--web", web, "--max-load", "1", *arguments, **options))

    def test_bots_on_websocket_and_on_udp_play_in_one_room_in_both_modes(self):
        for game, mode in ("capture", "snapshot"), ("skirmish", "lockstep"):
            server = self.serve("--game", game, "--mode", mode, "--threads", "2", "--room-size", "4")
            fleets = [self.enterContext(Bots(server, "--count", "2", "--room", "a", websocket=over))
                      for over in (True, False)]
            eventually(lambda: server.scrape()("tactus_client_delay_seconds_count") >= 8)
            self.assertEqual([room["players"] for room in server.rooms()], [4])
            self.assertEqual(server.scrape()("tactus_web_connections", "websocket"), 2)
            for report in [fleet.stop() for fleet in fleets]:
                self.assertEqual([report[key] for key in ("connected", "disconnects", "desyncs", "commands_sent")],
                                 [2, 0, 0, report["commands_confirmed"]])
            eventually(lambda: server.scrape()("tactus_web_connections") == 0)
            self.assertRegex(server.log(), r'joined .* address="127.0.0.1:\d+" transport="websocket"')
            self.assertEqual(server.stop(), 0)

    def test_they_keep_their_seats_through_a_hand_over_and_a_restart(self):
        recovering = [*self.keys, "--accept-rooms", "--recover", "--data-dir", self.folder / "data"]
        heir = self.serve(*recovering, web="0.0.0.0:0")
        giver = self.serve(*self.keys, "--hand-over", heir.address)
        bots = self.enterContext(Bots(giver, "--count", "3", *self.keys, websocket=True))
        eventually(lambda: giver.scrape()("tactus_clients") == 3)
        giver.process.terminate()
        self.assertEqual(giver.process.wait(timeout=30), 0)
        eventually(lambda: heir.scrape()("tactus_client_delay_seconds_count") >= 6)
        eventually(lambda: heir.scrape()("tactus_checkpoint_lag_seconds") == 0)
        heir.process.kill()
        heir.process.wait()

        again = self.serve(*recovering, web=f"0.0.0.0:{port_of(heir)[1]}", listen=heir.address)
        eventually(lambda: again.scrape()("tactus_client_delay_seconds_count") >= 6)
        report = bots.stop()
        self.assertEqual([report[key] for key in ("hand_overs", "recoveries", "disconnects")], [3, 3, 0])

    def test_a_backend_is_told_the_web_address_with_the_hashes(self):
        server = self.serve(*self.keys, "--backend", "127.0.0.1:0", "--web-url", "https://Play.example:443/a/",
                            web="0.0.0.0:0")
        self.assertRegex(Api(server)("open-room", room="final")[1]["web_address"],
                         r"^https://play.example/a#[\w-]{43},[\w-]{43}$")

    def test_callers_who_stall_keep_nobody_out_and_are_closed(self):
        (self.folder / "big.txt").write_text("x" * 3_000_000)
        server = self.serve("--web-root", self.folder, "--web-connections", "1")
        stalling = [self.enterContext(socket.create_connection(port_of(server), timeout=60)) for _ in range(300)]
        self.assertEqual(len(fetch(server.web + "/big.txt")), 3_000_000)
        statuses = []
        for _ in range(2):
            caller = http.client.HTTPConnection(*port_of(server), timeout=60)
            self.addCleanup(caller.close)
            caller.request("GET", "/tactus/play", headers=UPGRADE)
            statuses.append(caller.getresponse().status)
        self.assertEqual(statuses, [101, 503])
        self.assertEqual({each.recv(1) for each in stalling}, {b""})

    def test_it_takes_a_certificate_and_reads_it_again(self):
        def make_certificate():
            run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "tls.key", "-out", "tls.crt",
                cwd=self.folder)
            return ssl.create_default_context(cafile=self.folder / "tls.crt")

        def get(context, path):
            caller = http.client.HTTPSConnection(*port_of(server), context=context, timeout=60)
            self.addCleanup(caller.close)
            caller.request("GET", path)
            return caller.getresponse().read()

        (self.folder / "big.txt").write_text("x" * 300_000)
        first = make_certificate()
        files = ["--web-cert", self.folder / "tls.crt", "--web-key", self.folder / "tls.key"]
        server = self.serve(*files, "--web-root", self.folder)
        self.assertEqual(json.loads(get(first, "/tactus/info"))["certificate_hashes"], [])
        second = make_certificate()
        eventually(lambda: "the web certificate was replaced" in server.log())
        self.assertEqual(len(get(second, "/big.txt")), 300_000)
        self.assertRaises(ssl.SSLError, get, first, "/big.txt")

    def test_what_is_wrong_stops_the_start_and_is_named(self):
        taken = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        taken.bind(("127.0.0.1", 0))
        free = ["--web", "127.0.0.1:0"]
        for arguments, phrase in [(["--web", "0.0.0.0:0"], "anyone could join on 0.0.0.0:0"),
                                  (["--web", f"127.0.0.1:{taken.getsockname()[1]}"], "(UDP): Address already in use"),
                                  (["--web-root", "."], "--web-root needs --web"),
                                  ([*free, "--web-root", self.keys[1]], "is not a folder"),
                                  ([*free, "--web-origins", "example.com"], "https://example.com"),
                                  ([*free, "--web-proxies", "10.0.0.0/33"], "10.0.0.0/8"),
                                  ([*free, "--web-cert", self.keys[1]], "--web-key"),
                                  ([*free, "--web-cert", self.keys[1], "--web-key", self.keys[1]], "in PEM")]:
            result = tactus("serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", *arguments)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(phrase, result.stderr)
