"""The Helm chart against a real API server, and the example backend against a real game server."""
import gzip
import json
import pathlib
import re
import shutil
import socket
import subprocess
import tempfile
import unittest
import urllib.error

from sidecar import JsonServer
from support import DIRECT, ROOT, Bots, Process, Server, eventually, fetch, tactus

DEFINITIONS = ROOT.parent / "shared/data/agones/crds.yaml.gz"
VALUES = ["--set", "image=example/coins:1", "--set", f"keys={{{'k' * 32}}}",
          "--set", "resultUrl=http://backend/results", "--set", "postUrl=http://backend/posts",
          "--set", "backendApi=true,recordings.enabled=true,data.volume.persistentVolumeClaim.claimName=matches",
          "--set-json", 'options={"tick-rate": 30, "player-bytes-per-second": 2000000, "merge-catch-up": true,'
                        ' "set": ["wanderers=3", "resting=4"]}']


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def render(*options):
    return subprocess.run(["helm", "template", "coins", ROOT / "deploy/helm/tactus", *options],
                          capture_output=True, text=True)


@unittest.skipUnless(all(map(shutil.which, ["etcd", "helm", "kube-apiserver", "kubectl"])) and DEFINITIONS.exists(),
                     "needs etcd, helm, kube-apiserver and kubectl, and the definitions of Agones")
class Chart(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        store, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        cls.port = free_port()
        key, tokens = cls.folder / "accounts.key", cls.folder / "tokens.csv"
        subprocess.run(["openssl", "genrsa", "-out", key], check=True, capture_output=True)
        tokens.write_text("test,test,1,system:masters\n")
        cls.start("etcd", f"--data-dir={cls.folder}/etcd", f"--listen-client-urls={store}",
                  f"--advertise-client-urls={store}", f"--listen-peer-urls={peers}")
        cls.start("kube-apiserver", f"--etcd-servers={store}", f"--cert-dir={cls.folder}", "--bind-address=127.0.0.1",
                  f"--secure-port={cls.port}", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
                  f"--token-auth-file={tokens}", "--service-account-issuer=test", f"--service-account-key-file={key}",
                  f"--service-account-signing-key-file={key}", "--service-cluster-ip-range=10.0.0.0/24",
                  "--disable-admission-plugins=ServiceAccount")
        eventually(lambda: cls.kubectl("get", "namespace", "default").returncode == 0, 180)
        created = cls.kubectl("create", "-f", "-", text=gzip.decompress(DEFINITIONS.read_bytes()).decode())
        assert created.returncode == 0, created.stderr
        eventually(lambda: cls.kubectl("get", "fleets,fleetautoscalers").returncode == 0)

    @classmethod
    def start(cls, *command):
        process = cls.enterClassContext(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        cls.addClassCleanup(process.kill)

    @classmethod
    def kubectl(cls, *arguments, text=""):
        return subprocess.run(["kubectl", "--kubeconfig=/dev/null", f"--server=https://127.0.0.1:{cls.port}",
                               "--token=test",
                               f"--certificate-authority={cls.folder}/apiserver.crt", f"--cache-dir={cls.folder}/cache",
                               *arguments], input=text, capture_output=True, text=True)

    def create(self, text, *options):
        return self.kubectl("create", "--validate=strict", *options, "-f", "-", text=text)

    def test_its_objects_pass_strict_validation_and_its_arguments_start_a_server(self):
        objects = render(*VALUES, "--set", "monitoring.enabled=false").stdout
        self.assertIn("unknown field",
                      self.create(objects.replace("scheduling:", "schedule:"), "--dry-run=server").stderr)
        created = self.create(objects)
        self.assertEqual((created.stderr, len(created.stdout.splitlines())), ("", 3), created.stdout)

        fleet = json.loads(self.kubectl("get", "fleet", "coins", "-o", "json").stdout)
        pod = fleet["spec"]["template"]["spec"]["template"]
        pod |= {"apiVersion": "v1", "kind": "Pod", "metadata": pod["metadata"] | {"name": "coins"}}
        self.assertEqual(self.create(json.dumps(pod)).stderr, "")
        container = pod["spec"]["containers"][0]
        self.assertNotIn("cpu", container["resources"]["limits"])

        (self.folder / "keys").write_text("k" * 32)
        here = {"/etc/tactus": self.folder, "/data": self.folder / "data", "/recordings": self.folder / "recordings",
                "0.0.0.0:9778": "127.0.0.1:0"}
        with Server(*(re.sub("|".join(here), lambda found: str(here[found[0]]), word)
                      for word in container["args"][1:])) as server:
            self.assertAlmostEqual(server.scrape()("tactus_tick_budget_seconds"), 1 / 30)

    def test_it_keeps_a_server_ready_and_has_a_volume_by_default(self):
        objects = render("--set", "image=coins,existingSecret=keys,monitoring.labels.release=stack").stdout
        for text in ("bufferSize: 60", "minCapacity: 60", '{"emptyDir":{},"name":"data"}', '{"release":"stack"}'):
            self.assertIn(text, objects)

    def test_it_can_give_browsers_a_port_but_not_with_hand_overs(self):
        web = ["--set", "image=coins,existingSecret=keys,monitoring.enabled=false,web.enabled=true",
               "--set", "web.origins={https://a.example,https://b.example}"]
        objects = render(*web).stdout
        self.assertIn("--web-origins=https://a.example,https://b.example", objects)
        self.assertEqual(self.create(objects.replace('"coins', '"web'), "--dry-run=server").stderr, "")
        self.assertIn("cannot be used with heirUrl", render(*web, "--set", "heirUrl=http://backend").stderr)

    def test_its_alert_rules_are_those_of_deploy(self):
        rules = render(*VALUES, "--show-only", "templates/monitoring.yaml").stdout.split("kind: PrometheusRule")[1]
        wanted = (ROOT / "deploy/prometheus/rules.yml").read_text()
        self.assertEqual(rules.split("\nspec:\n")[1].split(), wanted.split())

    def test_it_names_a_value_that_is_missing_or_wrong(self):
        self.assertIn("set image", render("--set", "existingSecret=keys").stderr)
        self.assertIn("spareRooms <=", render(*VALUES, "--set", "autoscaler.spareRooms=100").stderr)
        self.assertIn("set keys", render("--set", "image=coins").stderr)


class Backend(unittest.TestCase):
    def setUp(self):
        self.keys = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()), "keys")
        self.keys.write_text(tactus("keygen").stdout)
        self.api_port = free_port()

    def start(self, *options):
        backend = self.enterContext(Process("--key-file", self.keys, "--listen", "127.0.0.1:0", *options,
                                            program=["/usr/bin/python3", "-B", ROOT / "examples/backend/backend.py"]))
        self.url = re.search("http://.*", backend.process.stdout.readline())[0]

    def serve(self, *options):
        return self.enterContext(Server("--key-file", self.keys, "--result-url", self.url + "/results", *options))

    def post(self, path, value):
        with DIRECT.open(self.url + path, json.dumps(value).encode(), timeout=30) as response:
            return json.load(response)

    def result_of(self, match):
        return eventually(lambda: json.loads(fetch(f"{self.url}/matches/{match['room']}")))

    def test_it_books_a_room_whose_tokens_fit_one_server_and_hears_the_result(self):
        def allocate(_method, path, _headers, body):
            asked.append((path, json.loads(body)))
            if len(asked) < 3:
                return (409, {}) if len(asked) == 1 else (201, {"status": {"state": "Contention"}})
            return 201, {"status": {"state": "Allocated", "gameServerName": "coins-a", "address": "127.0.0.1",
                                    "addresses": [{"type": "PodIP", "address": "127.0.0.1"}],
                                    "ports": [{"name": "game", "port": server.game_port[1]}]}}

        asked = []
        cluster = self.enterContext(JsonServer(allocate)).start()
        self.start("--kubernetes", f"http://127.0.0.1:{cluster.port}", "--api-port", str(self.api_port))
        server = self.serve("--audience", "coins-a", "--backend", f"127.0.0.1:{self.api_port}",
                            "--set", "match_seconds=4")
        other = self.serve("--audience", "coins-b")

        match = self.post("/matches", {"players": ["ada"]})
        self.assertEqual(match["server"], server.address)
        self.assertEqual(asked[0][1]["spec"]["counters"], {"rooms": {"action": "Increment", "amount": 1}})
        eventually(lambda: [room["name"] for room in server.rooms()] == [match["room"]])
        with Bots(other, "--token", match["tokens"]["ada"], "--seconds", "1") as bots:
            self.assertEqual(bots.report()["failures"], {"wrong_audience": 1})
        with self.assertRaisesRegex(urllib.error.HTTPError, "403"):
            self.post("/results", {"room": match["room"], "result": "forged"})
        result = self.result_of(match)
        self.assertEqual((result["server"], result["reason"]), ("coins-a", "match_over"))

    def test_it_kicks_and_closes_on_a_single_server(self):
        address = f"127.0.0.1:{free_port()}"
        self.start("--server", address, "--api-port", str(self.api_port))
        server = self.serve("--listen", address, "--backend", f"127.0.0.1:{self.api_port}")
        match = self.post("/matches", {"players": ["ada"]})
        self.enterContext(Bots(server, "--token", match["tokens"]["ada"]))
        eventually(lambda: "joined" in server.log())
        self.assertEqual(self.post(f"/matches/{match['room']}/kick", {"player": "ada"}), {"status": "done"})
        self.assertEqual(self.post(f"/matches/{match['room']}/close-room", {}), {"status": "done"})
        self.assertEqual(self.result_of(match)["id"], match["match_id"])

    def test_it_allocates_an_heir_and_follows_the_match_there(self):
        def allocate(_method, _path, _headers, body):
            asked.append(json.loads(body)["spec"]["counters"]["rooms"]["amount"])
            name, server = ("coins-a", giver) if len(asked) <= 3 else ("coins-b", heir)
            return 201, {"status": {"state": "Allocated", "gameServerName": name, "address": "127.0.0.1",
                                    "addresses": [{"type": "PodIP", "address": server.api_host}],
                                    "ports": [{"name": "game", "port": server.game_port[1]}]}}

        def serve(name, api_host):
            server = self.serve("--audience", name, "--backend", f"{api_host}:{self.api_port}", "--accept-rooms",
                                "--hand-over", self.url + "/heirs", "--post-url", self.url + "/posts")
            server.api_host = api_host
            return server

        asked = []
        cluster = self.enterContext(JsonServer(allocate)).start()
        self.start("--kubernetes", f"http://127.0.0.1:{cluster.port}", "--api-port", str(self.api_port))
        giver, heir = serve("coins-a", "127.0.0.1"), serve("coins-b", "127.0.0.2")
        match, _ = (self.post("/matches", {"players": ["ada"]}) for _ in range(2))
        self.enterContext(Bots(giver, "--token", match["tokens"]["ada"]))
        eventually(lambda: "joined" in giver.log())
        giver.process.terminate()
        self.assertEqual((giver.process.wait(timeout=20), asked), (0, [1, 1, 2, 2]))
        eventually(lambda: json.loads(fetch(f"{self.url}/matches/{match['room']}/posts")))
        self.assertEqual(self.post(f"/matches/{match['room']}/close-room", {}), {"status": "done"})
        result = self.result_of(match)
        self.assertEqual((result["id"], result["server"]), (match["match_id"], "coins-b"))
