"""Results through drains and kills, and rooms beside a slow one, at full size."""
import collections
import http.client
import json
import pathlib
import random
import re
import tempfile
import threading
import time
import unittest

from stand_in_backend import KEY, Api, Inbox
from support import BUILD, Bots, Server, eventually


class Durability(unittest.TestCase):
    def test_a_drain_of_one_second_delivers_every_result_to_a_slow_backend(self):
        backend = self.enterContext(Inbox(lambda _: time.sleep(0.2) or 200))
        server = self.enterContext(Server("--room-size", "1", "--max-load", "1", "--drain-seconds", "1",
                                          "--result-url", backend.url))
        self.enterContext(Bots(server, "--count", "60", "--display-hz", "0"))
        eventually(lambda: server.scrape()("tactus_rooms") == 60)
        began = time.monotonic()
        server.process.terminate()
        self.assertEqual(server.process.wait(timeout=60), 0)
        print(f"{len(backend.taken)} of 60 results, and the exit after {time.monotonic() - began:.1f} s")
        self.assertEqual((len(set(backend.rooms())), len(backend.bodies)), (60, 60))

    def test_all_that_was_stored_arrives_with_one_body_through_200_kills(self):
        dice = random.Random(1)
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "key").write_text(KEY)
        failing = threading.Event()
        failing.set()

        def status_for(_):
            time.sleep(dice.uniform(0, 0.05))
            return dice.choice([200, 200, 500, 503, 429]) if failing.is_set() else 200

        def end_matches(api, prefix):
            try:
                for number in range(1000):
                    api("open-room", room=f"{prefix}-{number}", wait_seconds=dice.uniform(0, 0.1))
            except (OSError, ValueError):
                pass  # the server has been killed

        backend = self.enterContext(Inbox(status_for))
        options = ["--key-file", folder / "key", "--backend", "127.0.0.1:0", "--max-load", "1",
                   "--data-dir", folder / "data", "--record", folder / "recordings", "--result-url", backend.url]
        stored = set()
        for number in range(200):
            with Server(*options) as server:
                load = threading.Thread(target=end_matches, args=[Api(server), number])
                load.start()
                time.sleep(dice.uniform(0, 0.5))
            load.join()
            stored |= set(re.findall(r'result stored room=".*" id="(.*)"', server.log()))
            self.assertNotIn("damaged", server.log())

        failing.clear()
        with Server(*options) as server:
            eventually(lambda: stored <= {result["id"] for result in backend.taken}, 120)
            eventually(lambda: server.scrape()("tactus_results_waiting") == 0)
        bodies = collections.Counter(json.loads(body)["id"] for body in set(backend.bodies))
        print(f"{len(stored)} stored, {len(backend.bodies)} attempts, {len(backend.taken)} taken")
        self.assertGreater(len(stored), 200)
        self.assertEqual(max(bodies.values()), 1)

    def test_matches_hear_each_message_once_and_end_once_through_100_kills(self):
        dice = random.Random(2)
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "key").write_text(KEY)
        results, posts = self.enterContext(Inbox()), self.enterContext(Inbox())
        options = ["--key-file", folder / "key", "--backend", "127.0.0.1:0", "--max-load", "1", "--recover",
                   "--checkpoint-seconds", "1", "--data-dir", folder / "data", "--result-url", results.url,
                   "--post-url", posts.url]
        ids = [str(number) for number in range(5)]
        progress = [0] * 4  # of each lane of matches, in messages that were answered

        def play(api, lane, until):
            try:
                while progress[lane] < until:
                    match, message = divmod(progress[lane], len(ids))
                    room = f"{lane}-{match}"
                    has_ended = api("open-room", room=room, wait_seconds=3600)[1]["status"] == "already_ended"
                    data = "end" if ids[message] == ids[-1] else ""
                    if has_ended or api("send-message", room=room, id=ids[message], data=data)[0] == 200:
                        progress[lane] += 1
            except (OSError, ValueError, http.client.HTTPException):
                pass  # the server has been killed

        for _ in range(100):
            with Server(*options, program=[BUILD / "tests/fragile"]) as server:
                lanes = [threading.Thread(target=play, args=[Api(server), lane, 10**6]) for lane in range(4)]
                for lane in lanes:
                    lane.start()
                time.sleep(dice.uniform(0, 0.8))
            for lane in lanes:
                lane.join()

        with Server(*options, program=[BUILD / "tests/fragile"]) as server:
            for lane in range(4):
                play(Api(server), lane, (progress[lane] // len(ids) + 1) * len(ids))
            matches = sum(progress) // len(ids)
            eventually(lambda: len(set(results.rooms())) == matches)
            self.assertEqual(server.stop(), 0)
        heard = collections.Counter((post["room"], post["data"]) for post in map(json.loads, set(posts.bodies)))
        print(f"{matches} matches, {len(set(results.bodies))} results, {heard.total()} posts")
        self.assertEqual(len(set(results.bodies)), matches)
        self.assertEqual({result["result"] for result in results.taken}, {"0 1 2 3 4 "})
        self.assertEqual((len(heard), max(heard.values())), (matches * len(ids), 1))

    def test_the_neighbours_of_a_room_that_sleeps_are_moved_away(self):
        server = self.enterContext(Server("--threads", "2", "--room-size", "2", "--set", "sleep_ms=100",
                                          "--set", "drill_room=slow"))
        bots = self.enterContext(Bots(server, "--count", "12"))
        eventually(lambda: server.scrape()("tactus_clients") == 12)
        self.enterContext(Bots(server, "--count", "1", "--room", "slow"))

        def is_alone():
            threads = {room["name"]: room["thread"] for room in server.rooms()}
            return len(threads) == 7 and list(threads.values()).count(threads["slow"]) == 1

        eventually(is_alone)
        server.scrape()
        report = bots.stop()
        self.assertEqual((report["disconnects"], report["commands_confirmed"]), (0, report["commands_sent"]))
