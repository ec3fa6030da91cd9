"""A backend that takes a server's posts, and signs requests to its API as the manual says."""
import base64
import hmac
import json
import re
import time
import urllib.error
import urllib.request
import uuid

from sidecar import JsonServer
from support import DIRECT

KEY = 32 * "k"


def signature(key, text):
    return base64.urlsafe_b64encode(hmac.digest(key.encode(), text, "sha256")).rstrip(b"=").decode()


class Inbox(JsonServer):
    """`status_for(value)` may take its time. `bodies` has every attempt, and `taken` those that got a 200."""

    def __init__(self, status_for=lambda _: 200, host="127.0.0.1"):
        self.bodies, self.taken = [], []

        def answer(_, path, headers, body):
            self.bodies.append(body)
            status = status_for(json.loads(body))
            if status == 200:
                self.taken.append(json.loads(body) | {"path": path, "signature": headers["Tactus-Signature"]})
            return status, {}

        super().__init__(answer, host)
        self.url = f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"
        self.start()

    def rooms(self):
        return sorted(result["room"] for result in self.taken)


class Api:
    def __init__(self, server, key=KEY, audience=""):
        self.url = re.search(r'backend"?[=:]"(http://.*?)"', server.log())[1]
        self.key, self.audience = key, audience

    def sign(self, path, body):
        now, nonce = str(time.time()), uuid.uuid4().hex
        signed = f"tactus-request\n{self.audience}\n{path}\n{now}\n{nonce}\n".encode() + body
        return urllib.request.Request(self.url + path, body, {"Tactus-Time": now, "Tactus-Nonce": nonce,
                                                              "Tactus-Signature": signature(self.key, signed)})

    def send(self, request):
        try:
            with DIRECT.open(request, timeout=30) as response:
                return response.status, json.load(response)
        except urllib.error.HTTPError as error:
            with error:
                return error.status, json.load(error)

    def __call__(self, route, **body):
        return self.send(self.sign("/v1/" + route, json.dumps(body).encode()))
