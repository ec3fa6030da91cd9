"""Headless Chromium and Firefox, through their drivers' WebDriver ports."""
import base64
import json
import os
import re
import shutil
import subprocess
import urllib.error
import urllib.request

from support import DIRECT


class Browser:
    """Chromium. Its driver would keep it from slowing a hidden tab."""

    def __init__(self, width=1240, height=1000, flags=()):
        flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", *flags,
                 "--disable-component-update", "--disable-sync", "--no-proxy-server", "--hide-scrollbars",
                 f"--window-size={width},{height}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        unwanted = ["disable-background-timer-throttling", "disable-backgrounding-occluded-windows"]
        options = {"binary": shutil.which("chromium"), "args": flags, "excludeSwitches": unwanted}
        self.start(["chromedriver", "--port=0"], r"successfully on port (\d+)",
                   {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}})

    def start(self, driver, port_pattern, wanted):
        self.driver = subprocess.Popen(driver, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        port = next(found[1] for line in self.driver.stdout if (found := re.search(port_pattern, line)))
        self.url = f"http://127.0.0.1:{port}/session"
        wanted["timeouts"] = {"script": 100_000}
        self.url += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.call("", method="DELETE")
        self.driver.terminate()
        self.driver.communicate()

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Content-Type": "application/json"}, method=method)
        try:
            with DIRECT.open(request, timeout=120) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(json.load(error)["value"]["message"]) from None

    def command(self, name, **parameters):
        """Of Chromium's own protocol."""
        return self.call("/goog/cdp/execute", {"cmd": name, "params": parameters})

    def set_width(self, width, height=900):
        """A window cannot be as narrow as a phone."""
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                     mobile=False)

    def open(self, url):
        self.call("/url", {"url": url})

    def evaluate(self, expression):
        return self.call("/execute/sync", {"script": "return " + expression, "args": []})

    def act(self, *sources):
        self.call("/actions", {"actions": [{"id": f"{source['type']}-{number}", **source}
                                           for number, source in enumerate(sources)]})

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.textContent)")

    def errors(self):
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot"))


class Firefox(Browser):
    def __init__(self):
        options = {"binary": shutil.which("firefox-esr") or shutil.which("firefox"), "args": ["-headless"],
                   "prefs": {"network.proxy.type": 0, "network.manage-offline-status": False}}
        self.start(["geckodriver", "--port=0", "--websocket-port=0", "--log=info"], r"Listening on .*:(\d+)",
                   {"moz:firefoxOptions": options})
