"""Real browsers, through the gateway. scripts/web must have run."""
import pathlib
import shutil
import tempfile
import time
import unittest
import urllib.parse

from browser import Browser, Firefox
from pages import blank_site, can_make_networks, losing, own_network, play_demo, port_of, probe, serve
from stand_in_backend import KEY
from support import BUILD, Bots, eventually, run, tactus


def hold(key, milliseconds=400):
    return {"type": "key", "actions": [{"type": "keyDown", "value": key}, {"type": "pause", "duration": milliseconds},
                                       {"type": "keyUp", "value": key}]}


def drag(pointer, start, end, milliseconds=400):
    def move(x, y):
        return {"type": "pointerMove", "x": x, "y": y}

    return {"type": "pointer", "parameters": {"pointerType": pointer},
            "actions": [move(*start), {"type": "pointerDown", "button": 0}, move(*end),
                        {"type": "pause", "duration": milliseconds}, {"type": "pointerUp", "button": 0}]}


class WithFiles(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.keys = ["--key-file", self.folder / "key"]
        self.keys[1].write_text(KEY)

    def token(self, key_file=None):
        key_file = key_file or self.keys[1]
        return tactus("token", "--key-file", key_file, "--player", "ada", "--room", "final").stdout.strip()


class Demo(WithFiles):
    def expect_to_move_and_fire(self, browser, *actions):
        def own(field):
            return browser.evaluate(f"client.frame().{field}")

        def has_moved_and_fired():
            before = own("own.fields.x"), own("own.fields.y")
            browser.act(*actions)
            has_moved = (own("own.fields.x"), own("own.fields.y")) != before
            return has_moved and own("player(client.match.player).fields.shots")

        eventually(has_moved_and_fired)

    def expect_to_play_arena_with_native_bots(self, browser):
        with serve("--game", "arena") as server, Bots(server, "--count", "4"):
            for fragment, transport in ("name=a", "WebTransport"), ("transport=websocket", "WebSocket"):
                play_demo(browser, server, fragment)
                eventually(lambda: browser.texts("#transport") == [transport])
                eventually(lambda: [room["players"] for room in server.rooms()] == [5])
                self.expect_to_move_and_fire(browser, hold("d"), drag("mouse", (300, 300), (310, 300)))

    def test_chromium_plays_over_each_transport(self):
        self.expect_to_play_arena_with_native_bots(self.enterContext(Browser()))

    @unittest.skipUnless(shutil.which("geckodriver"), "needs geckodriver")
    def test_firefox_plays_over_each_transport(self):
        self.expect_to_play_arena_with_native_bots(self.enterContext(Firefox()))

    def test_a_phone_plays_with_two_thumbs(self):
        with serve("--game", "arena") as server, Browser() as browser:
            browser.set_width(390, 800)
            play_demo(browser, server)
            self.expect_to_move_and_fire(browser, drag("touch", (80, 400), (130, 430)),
                                         drag("touch", (300, 400), (300, 340)))
            self.assertEqual(browser.evaluate("document.documentElement.scrollWidth"), 390)

    def test_it_plays_every_sample_and_draws_a_game_that_it_does_not_know(self):
        def is_drawn():
            return browser.evaluate("""new Set(new Uint32Array(stage.getContext("2d")
                .getImageData(0, 0, stage.width, stage.height).data.buffer)).size""") > 20

        with Browser() as browser:
            for arguments, options in [(["--game", "swarm"], {}), (["--game", "capture"], {}),
                                       (["--game", "hockey", "--mode", "lockstep", "--room-size", "4"], {}),
                                       ([], {"program": [BUILD / "tests/mirror"]}),
                                       (["--game", "skirmish", "--mode", "lockstep"], {})]:
                with serve(*arguments, **options) as server:
                    play_demo(browser, server)
                    eventually(is_drawn)
                    browser.act(hold("q"), drag("mouse", (400, 400), (401, 400), 50))
                    if "capture" in arguments or "skirmish" in arguments:
                        eventually(lambda: browser.evaluate("client.stats().commandsConfirmed") == 1)
                    self.assertEqual(browser.errors(), [])
                    browser.open("about:blank")

    def test_names_stay_text_and_an_invitation_leads_to_the_room_without_the_token(self):
        name, room = "<img src=x onerror=alert(1)>", "a&b #<i>"
        with serve("--game", "capture") as server, Browser() as browser:
            play_demo(browser, server, urllib.parse.urlencode({"name": name, "room": room, "token": "secret"}))
            browser.act(hold("\ue007", 10))
            browser.call(f"/element/{next(iter(browser.call('/element/active').values()))}/value",
                         {"text": "<b>hi</b>\ue007"})
            eventually(lambda: browser.texts("#news li") == [f"{name}: <b>hi</b>"])
            self.assertEqual(browser.texts("#scores td")[0], name)
            self.assertEqual(browser.texts("img, b, #match i"), [])

            link = browser.evaluate("new Promise((done) => (navigator.clipboard.writeText = done, invite.click()))")
            self.assertNotIn("secret", link)
            play_demo(browser, server, link.partition("#")[2])
            self.assertEqual(browser.evaluate("client.match.room"), room)

    def test_it_asks_for_a_token_and_names_what_is_wrong_with_one(self):
        other_key = self.folder / "other"
        other_key.write_text("x" * 32)
        with serve(*self.keys) as server, Browser() as browser:
            browser.open(server.web)
            for said, token in [("needs a token", "abc"), ("token", self.token(other_key)),
                                ("key", f" {self.token()} ")]:
                eventually(lambda: said in "".join(browser.texts("dialog[open] p")))
                browser.evaluate(f"(token.value = {token!r}, document.getElementById('dialog-button').click())")
                eventually(lambda: browser.evaluate("token.value === '' || !dialog.open"))
            eventually(lambda: browser.texts("#state") == ["Playing"])
            server.stop()
            eventually(lambda: browser.texts("dialog[open] h2") == ["Disconnected"])

    def test_a_browser_without_webassembly_is_told_so(self):
        with serve() as server, Browser() as browser:
            browser.command("Page.addScriptToEvaluateOnNewDocument", source="delete globalThis.WebAssembly")
            browser.open(server.web)
            eventually(lambda: "lacks WebAssembly" in "".join(browser.texts("dialog[open] p")))


class Package(WithFiles):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(blank_site())

    def serve(self, *arguments, **options):
        return self.enterContext(serve(*arguments, root=self.site, **options))

    def play(self, browser, page, **options):
        browser.open(page)
        self.assertIsNone(probe(browser, "join", options))
        probe(browser, "play")

    def expect_to_play_on(self, browser, **wanted):
        eventually(lambda: wanted.items() <= probe(browser, "report").items())
        tick = browser.evaluate("client.frame().renderTick")
        eventually(lambda: browser.evaluate("client.frame().renderTick") > tick + 60)
        self.assertEqual(probe(browser, "report")["state"], "playing")

    def test_skirmish_and_hockey_with_rollback_stay_in_sync_for_five_minutes(self):
        matches = []
        for game, options in ("skirmish", {}), ("hockey", {"maxRollbackMs": 200}):
            server = self.serve("--game", game, "--mode", "lockstep", "--room-size", "4")
            self.enterContext(Bots(server, "--count", "1" if game == "skirmish" else "3", "--display-hz", "0"))
            browser = self.enterContext(Browser(400, 300))
            self.play(browser, server.web, wasm="samples.wasm", **options)
            matches.append((server, browser))
        time.sleep(300)
        for server, browser in matches:
            self.expect_to_play_on(browser, desyncs=0)
            self.assertEqual(server.scrape()("tactus_desyncs_total"), 0)
        self.assertGreater(probe(matches[0][1], "report")["commandsConfirmed"], 400)
        self.assertGreater(probe(matches[1][1], "report")["resimulatedSteps"], 1000)

    def test_it_keeps_its_seat_through_a_hand_over_and_a_restart(self):
        with Browser() as browser:
            for transport, mode in ("webtransport", "snapshot"), ("websocket", "lockstep"):
                common = [*self.keys, "--game", "arena", "--mode", mode]
                recovering = [*common, "--accept-rooms", "--recover", "--data-dir", self.folder / mode]
                heir = self.serve(*recovering, web="0.0.0.0:0")
                giver = self.serve(*common, "--hand-over", heir.address)
                self.play(browser, giver.web, token=self.token(), transport=transport, wasm="samples.wasm")
                giver.process.terminate()
                self.assertEqual(giver.process.wait(timeout=30), 0)
                self.expect_to_play_on(browser, handOvers=1, transport=transport)

                heir.process.kill()
                heir.process.wait()
                again = self.serve(*recovering, web=f"0.0.0.0:{port_of(heir.web)}", listen=heir.address)
                self.expect_to_play_on(browser, recoveries=1, transport=transport, player=0, desyncs=0)
                self.assertEqual(again.scrape()("tactus_clients"), 1)

    def test_it_outlasts_a_hidden_tab_and_a_frozen_one(self):
        server = self.serve("--game", "hockey", "--mode", "lockstep", "--room-size", "4", "--client-timeout", "2")
        with Browser(flags=["--enable-features=IntensiveWakeUpThrottling:grace_period_seconds/1"]) as browser:
            self.play(browser, server.web, wasm="samples.wasm", maxRollbackMs=200)
            browser.evaluate("addEventListener('visibilitychange', () => (globalThis.wasHidden ||= document.hidden))")
            tab = browser.call("/window")
            browser.call("/window", {"handle": browser.call("/window/new", {"type": "tab"})["handle"]})
            time.sleep(20)
            browser.call("/window", {"handle": tab})
            self.assertTrue(browser.evaluate("wasHidden"))
            self.expect_to_play_on(browser, desyncs=0)
            self.assertNotIn(" away ", server.log())

            browser.evaluate("(() => { for (const end = Date.now() + 13000; Date.now() < end; ); })()")
            self.assertIn(" away ", server.log())
            self.expect_to_play_on(browser, desyncs=0, player=0)

    def test_another_site_plays_only_if_it_is_listed(self):
        site = self.serve().web.replace("127.0.0.1", "localhost")
        with Browser() as browser:
            browser.open(site)
            closed = self.serve().web
            self.assertEqual(probe(browser, "join", {"server": closed})["reason"], "wrong_origin")
            self.assertEqual(browser.evaluate(f"""fetch("{closed}/tactus/info").then((reply) => reply.json())
                .then((info) => new WebTransport("{closed.replace('http', 'https')}/tactus/play", {{
                  serverCertificateHashes: info.certificate_hashes.map((hash) => ({{ algorithm: "sha-256",
                    value: Uint8Array.fromBase64(hash, {{ alphabet: "base64url" }}) }})) }}).ready)
                .then(() => "open", () => "refused")"""), "refused")
            self.play(browser, site, server=self.serve("--web-origins", site).web, transport="webtransport")

    def test_a_page_on_https_uses_the_given_certificate_or_the_hashes_of_a_plain_server(self):
        run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-keyout", "tls.key",
            "-out", "tls.crt", cwd=self.folder)
        secure = self.serve("--web-cert", self.folder / "tls.crt", "--web-key", self.folder / "tls.key")
        plain = self.serve(*self.keys, "--web-origins", "*")
        named = plain.web.replace("127.0.0.1", "game.test")
        with Browser(flags=["--ignore-certificate-errors", "--host-resolver-rules=MAP game.test 127.0.0.1"]) as browser:
            self.play(browser, secure.web)
            self.expect_to_play_on(browser)
            hashes = browser.evaluate(f"fetch('{plain.web}/tactus/info').then((reply) => reply.json())")
            self.assertIn("HTTPS", probe(browser, "join", {"server": named, "token": self.token()})["message"])
            self.play(browser, secure.web, server=f"{named}#{','.join(hashes['certificate_hashes'])}",
                      token=self.token())
            self.expect_to_play_on(browser, transport="webtransport")

            # This page is no secure context.
            self.play(browser, named, token=self.token())
            self.expect_to_play_on(browser, transport="websocket")

    @unittest.skipUnless(can_make_networks(), "making network namespaces needs root")
    def test_it_plays_with_udp_blocked_and_changes_its_transport_both_ways_in_its_seat(self):
        set_rules = self.enterContext(own_network())
        server = self.serve("--game", "arena")
        blocked = f"udp dport {port_of(server.web)} drop"
        with Browser() as browser:
            set_rules(blocked)
            self.play(browser, server.web)
            self.expect_to_play_on(browser, transport="websocket")
            set_rules()
            self.expect_to_play_on(browser, transport="webtransport")
            set_rules(blocked)
            self.expect_to_play_on(browser, transport="websocket")

            set_rules(*losing(100, port_of(server.web)))
            time.sleep(17)
            set_rules(*losing(5, port_of(server.web)))
            self.expect_to_play_on(browser, resumes=1, state="playing")
        self.assertEqual(server.log().count(" joined "), 1)
