"""What the tests and the benchmark of browsers share."""
import contextlib
import ctypes
import json
import os
import pathlib
import shutil
import tempfile

from support import ROOT, Server, eventually, run

DEMO = ROOT / "build/web"
CLONE_NEWNET = 0x40000000


@contextlib.contextmanager
def own_network():
    """As root, gives this thread and all that it starts a loopback of their own. It yields a way to filter that."""
    def set_rules(*rules):
        chain = "; ".join(["type filter hook input priority 0", *rules])
        run("nft", "-f", "-", input=f"flush ruleset\ntable inet test {{ chain in {{ {chain}; }}; }}\n")

    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as before:
        if libc.unshare(CLONE_NEWNET) != 0:
            raise OSError(ctypes.get_errno(), "network namespaces cannot be made here")
        try:
            run("ip", "link", "set", "lo", "up", "mtu", "1500")
            yield set_rules
        finally:
            libc.setns(before.fileno(), CLONE_NEWNET)


def losing(percent, *ports):
    """The rules that lose this share, each way, of all that goes through the ports."""
    some = f"numgen random mod 100 < {percent}" if percent < 100 else ""
    return [f"meta l4proto {{ tcp, udp }} th {end} {port} {some} drop" for port in ports for end in ("sport", "dport")]


def port_of(address):
    return int(address.rsplit(":", 1)[1])


def serve(*arguments, root=DEMO, web="127.0.0.1:0", **options):
    return Server("--web", web, "--web-root", root, "--max-load", "1", *arguments, **options)


@contextlib.contextmanager
def blank_site():
    """A web root with an empty page, the package's two files, the samples' module, and probe.js."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("tactus.js", "tactus.wasm", "samples.wasm"):
            shutil.copy(DEMO / name, folder)
        shutil.copy(pathlib.Path(__file__).with_name("probe.js"), folder)
        pathlib.Path(folder, "index.html").write_text("<!doctype html><title>Probe</title><link rel=icon href=data:,>")
        yield folder


def probe(browser, function, *arguments):
    """Calls a function of probe.js in the browser's page."""
    return browser.evaluate(f"import('/probe.js').then((probe) => probe.{function}(...{json.dumps(arguments)}))")


def play_demo(browser, server, fragment=""):
    browser.open("about:blank")
    browser.open(f"{server.web}/#{fragment}")
    eventually(lambda: browser.texts("#state") == ["Playing"] or browser.texts("dialog[open] p"))
    assert not browser.texts("dialog[open] p"), browser.texts("dialog[open] p")


def can_make_networks():
    return os.geteuid() == 0
