"""The rules, the dashboards and the compose file of deploy/."""
import json
import math
import pathlib
import re
import shutil
import signal
import socket
import subprocess
import time
import unittest
import urllib.parse

from support import BINARY, ENVIRONMENT, Bots, Server, eventually, fetch

ROOT = pathlib.Path(__file__).parents[2]
RULES = (ROOT / "deploy/prometheus/rules.yml").read_text()


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return "127.0.0.1:%d" % probe.getsockname()[1]


def promtool(*arguments, **more):
    result = subprocess.run(["promtool", *arguments], text=True, capture_output=True, **more)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def ask(address, query):
    """The values of a query that are numbers. There are none while Prometheus is starting."""
    try:
        answer = json.loads(fetch(f"http://{address}/api/v1/query?query={urllib.parse.quote(query)}"))
    except OSError:
        return []
    return [value for series in answer["data"]["result"] if math.isfinite(value := float(series["value"][1]))]


class Monitoring(unittest.TestCase):
    def start(self, *command, **environment):
        process = self.enterContext(subprocess.Popen(command, env=ENVIRONMENT | environment, stdout=subprocess.DEVNULL))
        self.addCleanup(process.terminate)
        return process

    def test_promtool_finds_nothing_wrong(self):
        with Server() as server:
            self.assertEqual(promtool("check", "metrics", input=server.scrape().text), "")
        promtool("check", "config", ROOT / "deploy/prometheus/prometheus.yml")

    def test_each_alert_fires_for_its_fault_is_silent_without_and_has_its_runbook_section(self):
        cases = ROOT / "tests/slow/alerts.yml"
        promtool("test", "rules", cases)
        alerts = re.findall(r"alert: (\w+)", RULES)
        self.assertCountEqual(re.findall(r"alertname: (\w+)", cases.read_text()), alerts)
        headings = re.findall(r"^## (.*)", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)
        anchors = re.findall(r"runbook_url: docs/runbook.md#(.*)", RULES)
        self.assertEqual(len(anchors), len(alerts))
        self.assertLessEqual(set(anchors), {heading.lower().replace(" ", "-") for heading in headings})

    def test_every_dashboard_query_has_data_for_a_troubled_server(self):
        server = self.enterContext(Server("--mode", "lockstep", "--room-size", "4", "--set", "busy_ms=20",
                                          "--set", "drill_room=full", "--max-load", "1"))
        address = free_address()
        self.start(ROOT / "scripts/monitor", server.admin, TACTUS_MONITOR=address)
        self.enterContext(Bots(server, "--count", "2", "--room", "full", "--link", "wifi"))
        self.enterContext(Bots(server, "--count", "1", "--room", "light", "--link", "wifi", "--max-rollback", "0.4"))
        eventually(lambda: ask(address, "tactus_clients"))
        time.sleep(2)
        self.enterContext(Bots(server, "--count", "1", "--room", "full", "--desync-at", "1"))
        eventually(lambda: server.scrape()("tactus_clients") == 4)  # or the next bots may take its seat
        with Bots(server, "--count", "3", "--room", "full", "--seconds", "2") as bots:
            self.assertIn("room_full", bots.report()["failures"])

        eventually(lambda: sum(ask(address, 'increase(tactus_desyncs_total[1m])')) > 0)
        for file in (ROOT / "deploy/grafana/dashboards").glob("*.json"):
            for panel in json.loads(file.read_text())["panels"]:
                for target in panel["targets"]:
                    query = target["expr"].replace("$instance", server.admin).replace("$__rate_interval", "1m")
                    with self.subTest(file=file.name, query=query):
                        eventually(lambda: ask(address, query), 15)
        self.assertGreater(ask(address, "instance:tactus_lost_time:ratio_rate1m")[0], 0.1)
        self.assertTrue(ask(address, 'ALERTS{alertname="TactusLosingTime"}'))

        server.stop()
        for file in (ROOT / "deploy/grafana/dashboards").glob("*.json"):
            for panel in json.loads(file.read_text())["panels"]:
                if panel["type"] == "stat" and panel["title"] != "Servers down":
                    [target] = panel["targets"]
                    query = target["expr"].replace("$instance", server.admin).replace("$__rate_interval", "1m")
                    with self.subTest("a tile has no data once its server has gone", file=file.name, query=query):
                        self.assertTrue(target["instant"])
                        eventually(lambda: not ask(address, query), 90)

    @unittest.skipUnless(pathlib.Path(BINARY) == ROOT / "build/bin/tactus", "the script runs its own build")
    def test_the_demo_starts_a_prometheus_that_scrapes_it_and_ends_with_it(self):
        address = free_address()
        demo = self.start(ROOT / "scripts/demo", "--monitor", "--count", "3", "--seconds", "600",
                          TACTUS_MONITOR=address)
        eventually(lambda: ask(address, "tactus_clients") == [3], 600)
        demo.send_signal(signal.SIGTERM)
        demo.wait(60)
        eventually(lambda: not ask(address, "vector(1)"))

    @unittest.skipUnless(shutil.which("docker-compose"), "needs docker-compose")
    def test_the_compose_file_publishes_only_on_loopback_and_outlasts_the_drain(self):
        result = subprocess.run(["docker-compose", "config", "--format", "json"], cwd=ROOT / "deploy", text=True,
                                capture_output=True, check=True)
        services = json.loads(result.stdout)["services"]
        self.assertCountEqual(services, ["server", "bots", "arena", "arena-bots", "prometheus", "grafana"])
        for service in services.values():
            self.assertLessEqual({port["host_ip"] for port in service.get("ports", [])}, {"127.0.0.1"})
            for volume in service.get("volumes", []):
                self.assertTrue(volume["type"] == "volume" or pathlib.Path(volume["source"]).is_dir())
        server = services["server"]
        self.assertGreater(int(server["stop_grace_period"].rstrip("s")),
                           int(server["environment"]["TACTUS_DRAIN_SECONDS"]) + 20)
