"""The results that a server posts, and what becomes of them when the backend or the server fails."""
import base64
import hmac
import json
import os
import pathlib
import tempfile
import threading
import time
import unittest

from sidecar import JsonServer
from stand_in_backend import KEY, Api, Inbox
from support import Bots, Server, eventually, tactus


class Results(unittest.TestCase):
    def play(self, answer):
        key = tactus("keygen").stdout.strip()
        file = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()), "key")
        file.write_text(key)
        backend = self.enterContext(JsonServer(answer)).start()
        server = self.enterContext(Server("--key-file", file, "--audience", "eu-1", "--set", "match_seconds=0.3",
                                          "--result-url", f"http://127.0.0.1:{backend.port}/results?a=%20"))
        token = tactus("token", "--key-file", file, "--audience", "eu-1", "--room", '"},{').stdout.strip()
        self.enterContext(Bots(server, "--token", token, "--seconds", "1"))
        eventually(lambda: "room closed" in server.log())
        return server, key

    def test_each_is_signed_and_posted_until_it_is_taken(self):
        posts = []
        server, key = self.play(lambda *post: posts.append(post) or (503 if len(posts) < 3 else 200, {}))
        eventually(lambda: len(posts) == 3)
        self.assertEqual(server.stop(), 0)
        self.assertEqual([post[3] for post in posts], 3 * [posts[0][3]])
        _, path, headers, body = posts[0]
        signature = base64.urlsafe_b64encode(hmac.digest(key.encode(), b"tactus-result\n" + body, "sha256"))
        self.assertEqual((path, headers["Tactus-Signature"]), ("/results?a=%20", signature.decode().rstrip("=")))
        result = json.loads(body)
        self.assertEqual((result["server"], result["room"], result["reason"]), ("eu-1", '"},{', "match_over"))
        self.assertNotIn("not delivered", server.log())

    def test_a_url_that_is_of_no_use_is_refused_at_the_start(self):
        for url in ("backend/results", "ftp://backend", "http://", "http://backend:99999",
                    "http://a:b@backend", "http://a/b c"):
            result = tactus("serve", "--result-url", url)
            self.assertEqual((result.returncode, "--result-url must be" in result.stderr), (2, True), url)

    def test_one_that_cannot_be_delivered_is_logged_whole(self):
        server, _ = self.play(lambda *_: (503, {}))
        self.assertEqual(server.stop(), 0)
        self.assertRegex(server.log(), "result not delivered.*match_over.*result_base64")


class Delivery(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "key").write_text(KEY)

    def serve(self, url, *options):
        server = self.enterContext(Server("--backend", "127.0.0.1:0", "--backend-key-file", self.folder / "key",
                                          "--max-load", "1", "--result-url", url, *options))
        self.api = Api(server)
        return server

    def end_matches(self, *rooms):
        for room in rooms:
            self.assertEqual(self.api("open-room", room=room, wait_seconds=0)[0], 200)

    def test_a_drain_posts_all_results_several_at_a_time(self):
        together = threading.Barrier(10, timeout=20)
        backend = self.enterContext(Inbox(lambda _: together.wait() * 0 + 200))
        server = self.serve(backend.url, "--drain-seconds", "0", "--set", "wanderers=0")
        for room in range(60):
            self.api("open-room", room=str(room))
        server.process.terminate()
        self.assertEqual(server.process.wait(timeout=60), 0)
        self.assertEqual(backend.rooms(), sorted(map(str, range(60))))

    def test_those_that_wait_survive_a_kill_and_keep_their_bodies(self):
        down = self.enterContext(Inbox(lambda _: 503))
        server = self.serve(down.url, "--data-dir", self.folder / "data")
        self.end_matches("a", "b")
        eventually(lambda: server.log().count("result stored") == 2 and len(set(down.bodies)) == 2)
        eventually(lambda: server.scrape()("tactus_results_waiting") == 2)
        second = tactus("serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0",
                        "--data-dir", self.folder / "data")
        self.assertRegex(second.stderr, "cannot use the data folder .*data.*another server")
        server.process.kill()
        server.process.wait()

        up = self.enterContext(Inbox())
        server = self.serve(up.url, "--data-dir", self.folder / "data")
        eventually(lambda: server.scrape()("tactus_results_delivered_total") == 2)
        self.assertEqual(set(up.bodies), set(down.bodies))
        self.assertEqual(server.scrape()("tactus_started_after_crash"), 1)

    def test_a_folder_that_cannot_be_written_stops_the_start_by_name(self):
        for folder in ("/proc/tactus", str(self.folder / "key")):
            result = tactus("serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--data-dir", folder)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(f'cannot use the data folder "{folder}"', result.stderr)

    def test_one_that_fails_holds_up_no_other_and_a_slow_one_is_posted_once(self):
        backend = self.enterContext(Inbox(lambda result: {"bad": 500}.get(result["room"]) or time.sleep(3) or 200))
        server = self.serve(backend.url)
        self.end_matches("bad", "slow")
        eventually(lambda: server.scrape()("tactus_results_delivered_total") == 1)
        self.assertEqual(sum(b'"slow"' in body for body in backend.bodies), 1)

    def test_a_redirect_is_followed_only_if_it_asks_for_the_same_post(self):
        backend = self.enterContext(Inbox())
        front = self.enterContext(JsonServer(lambda *post: (int(json.loads(post[3])["room"]), backend.url + "/new")))
        server = self.serve(f"http://127.0.0.1:{front.start().port}/old")
        self.end_matches("302", "307", "308")
        eventually(lambda: len(backend.taken) == 2 and "not delivered" in server.log())
        self.assertEqual((backend.rooms(), backend.taken[0]["path"]), (["307", "308"], "/new"))

    @unittest.skipUnless(os.path.exists("/proc/net/if_inet6"), "there is no IPv6")
    def test_the_backend_may_have_an_ipv6_address(self):
        backend = self.enterContext(Inbox(host="::1"))
        self.serve(f"http://[::0:1]:{backend.port}")
        self.end_matches("a")
        eventually(lambda: backend.rooms() == ["a"])
