import json
import pathlib
import socket
import subprocess
import tempfile
import unittest
import urllib.parse

from support import Bots, Server, eventually, fetch


class Prometheus(unittest.TestCase):
    def test_promtool_finds_nothing_wrong(self):
        with Server() as server:
            result = subprocess.run(["promtool", "check", "metrics"], input=server.scrape().text, text=True,
                                    capture_output=True)
        self.assertEqual((result.returncode, result.stdout + result.stderr), (0, ""))

    def test_it_scrapes_a_troubled_server_and_answers_for_the_overrun_rate(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        server = self.enterContext(Server("--set", "busy_ms=25"))
        self.enterContext(Bots(server))
        (folder / "config.yml").write_text(json.dumps({"scrape_configs": [
            {"job_name": "tactus", "scrape_interval": "1s", "static_configs": [{"targets": [server.admin]}]}]}))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = "127.0.0.1:%d" % probe.getsockname()[1]
        prometheus = self.enterContext(subprocess.Popen(
            ["prometheus", f"--config.file={folder}/config.yml", f"--storage.tsdb.path={folder}/data",
             f"--web.listen-address={address}"], stderr=subprocess.DEVNULL))
        self.addCleanup(prometheus.terminate)

        def overrun_rate():
            query = urllib.parse.quote('sum(rate(tactus_tick_overruns_total{cause="game"}[5s]))')
            try:
                result = json.loads(fetch(f"http://{address}/api/v1/query?query={query}"))["data"]["result"]
            except OSError:
                return 0
            return float(result[0]["value"][1]) if result else 0

        eventually(lambda: overrun_rate() > 20)
        self.assertLessEqual(overrun_rate(), 41)
