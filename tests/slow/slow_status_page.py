import os
import pathlib
import signal
import time
import unittest

from browser import Browser
from support import AWKWARD_NAMES, Bots, Server, eventually


class StatusPage(unittest.TestCase):
    def test_it_follows_a_server_into_trouble_and_keeps_names_as_text(self):
        server = self.enterContext(Server("--threads", "1", "--set", "sleep_ms=25", "--set", "drill_room=heavy"))
        browser = self.enterContext(Browser())
        browser.open(f"http://{server.admin}/")

        def headline():
            return browser.texts("#headline")[0]

        def rooms():
            return browser.texts("#rooms td:first-child")

        eventually(lambda: headline() == "Idle")
        self.assertEqual(browser.texts("#build")[0].split(" · ")[:3], ["swarm", "snapshot", "60 Hz"])

        names = [*AWKWARD_NAMES, "<img src=x onerror=alert(1)>"]
        fleets = [self.enterContext(Bots(server, "--count", "1", "--room", name)) for name in names]
        eventually(lambda: sorted(rooms()) == sorted(names))
        self.assertEqual(browser.texts("#rooms img, #rooms script"), [])

        self.enterContext(Bots(server, "--count", "1", "--room", "heavy"))
        eventually(lambda: headline() == "Rooms are holding each other up" and rooms()[0] == "heavy")
        self.assertEqual(browser.texts("#rooms tbody tr:first-child td")[6], "blocked")
        for fleet in fleets:
            fleet.stop()
        eventually(lambda: headline() == "The game sleeps or waits in its step")
        self.assertIn("of the time was lost", browser.texts("#findings")[0])

        elapsed, *parts = (float(text[:-2]) for text in browser.texts("#ledger b"))
        self.assertAlmostEqual(elapsed, sum(parts), delta=0.3)
        self.assertGreater(parts[1], 1)
        self.assertEqual(browser.evaluate("performance.getEntriesByType('resource')"
                                          ".filter(entry => !entry.name.startsWith(location.origin))"), [])
        self.assertEqual(browser.errors(), [])

        server.stop()
        eventually(lambda: headline() == "The server does not answer")

    def test_it_tells_of_a_freeze_afterwards_and_shows_the_bad_link_at_any_width(self):
        room = 64 * "w"
        server = self.enterContext(Server("--threads", "1", "--room-size", "50", "--max-load", "1"))
        self.enterContext(Bots(server, "--count", "49", "--room", room, "--link", "broadband", "--display-hz", "30"))
        self.enterContext(Bots(server, "--count", "1", "--room", room, "--link", "bad"))
        eventually(lambda: server.scrape()("tactus_clients") == 50)
        server.process.send_signal(signal.SIGSTOP)
        frozen_at = time.time()
        time.sleep(2)
        server.process.send_signal(signal.SIGCONT)
        time.sleep(60)

        browser = self.enterContext(Browser())
        for width in (1240, 390):
            browser.set_width(width, 1500)
            browser.open(f"http://{server.admin}/")
            eventually(lambda: browser.texts("#players td") and "warn" in browser.evaluate("verdict.className"))
            self.assertRegex(browser.texts("#verdict")[0], f"Room {room} stood still for [23]\\.. s")
            browser.evaluate("document.getElementById('more-incidents').click()")
            clock = [time.strftime("%H:%M:%S", time.localtime(frozen_at + shift)) for shift in (-1, 0, 1)]
            eventually(lambda: any(row[:8] in clock and "process or its machine stood still" in row
                                   for row in browser.texts("#incidents tr")))
            worst_round_trip = browser.texts("#players tbody tr.troubled:first-child td")[3]
            self.assertGreater(int(worst_round_trip.split()[0]), 100)
            self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), width)
            if folder := os.environ.get("SCREENSHOTS"):
                pathlib.Path(folder, f"status-{width}.png").write_bytes(browser.screenshot())

        browser.evaluate("document.querySelector('#rooms a').click()")
        eventually(lambda: len(browser.texts("#players tbody tr")) == 50)
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 390)
        browser.evaluate("getSelection().selectAllChildren(document.querySelector('#players tbody tr'))")
        selected = browser.evaluate("String(getSelection())")
        time.sleep(2.5)
        self.assertEqual(browser.evaluate("String(getSelection())"), selected)
        self.assertEqual(browser.errors(), [])
